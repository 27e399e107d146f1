// Where each node's text is drawn, line by line, and whether some of it is cut off.
(nodes) =>
  nodes.map((node) => {
    const field = node.matches("input, textarea, select") ? node : node.querySelector("input, textarea, select");
    const holder = field?.checkVisibility() ? field : node;
    const outer = holder.getBoundingClientRect();
    const style = getComputedStyle(holder);
    const pad = (side) => parseFloat(style[`padding${side}`]);
    const left = outer.x + holder.clientLeft;
    const top = outer.y + holder.clientTop;
    let lines = [];
    if (holder === field) {
      // Chromium draws a list's arrow and a date's calendar inside the box.
      const icon = field.matches("[type=date]") ? 22 : field.matches("select") && style.appearance !== "none" ? 16 : 0;
      const x = left + Math.max(pad("Left") - 2, 0);
      const width = left + field.clientWidth - Math.max(pad("Right") - 2, 0) - icon - x;
      const height = field.clientHeight - pad("Top") - pad("Bottom");
      const pitch = parseFloat(style.lineHeight) || parseFloat(style.fontSize) * 1.15;
      const count = field.matches("textarea") ? Math.max(Math.round(height / pitch), 1) : 1;
      lines = Array.from({ length: count }, (_, n) => [x, top + pad("Top") + (n * height) / count, width, height / count]);
    } else {
      const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
      const range = document.createRange();
      while (walker.nextNode()) {
        if (!walker.currentNode.data.trim()) continue;
        range.selectNodeContents(walker.currentNode);
        for (const r of range.getClientRects()) {
          const right = style.overflowX === "visible" ? r.right + 1 : Math.min(r.right + 1, outer.right);
          const last = lines.at(-1);
          if (last && Math.abs(last[1] - r.y) < r.height / 2) last[2] = right - last[0];
          else lines.push([r.x - 1, r.y, right - r.x + 1, r.height]);
        }
      }
    }
    const cut = [holder, ...holder.querySelectorAll("*")].some(
      (each) => each.scrollWidth > each.clientWidth + 1 && getComputedStyle(each).overflowX !== "visible",
    );
    const hit = ([x, y, , height]) => document.elementFromPoint(x + 3, y + height / 2);
    const inView = lines.every(
      (line) => line[1] >= 0 && line[1] + line[3] <= innerHeight && line[0] + line[2] <= innerWidth + 1 && node.contains(hit(line)),
    );
    return { lines, cut, inView };
  })
