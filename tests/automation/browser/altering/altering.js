// Alters a form as a ledger's redesign might. Which control is which is kept where no locator looks.
({ things, words, renamed, stripped, drawn, order }) => {
  const all = (css, root = document) => [...root.querySelectorAll(css)];
  // A copy has no framework behind it to put things back.
  window.pristine ??= document.body.cloneNode(true);
  document.body.replaceWith(window.pristine.cloneNode(true));

  const textNode = (root, text) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) if (walker.currentNode.data.trim() === text) return walker.currentNode;
  };
  const widest = (node, without) => (node.parentElement.contains(without) ? node : widest(node.parentElement, without));
  const swap = (places, nodes) => {
    const marks = places.map((node) => node.parentNode.insertBefore(new Comment(), node));
    marks.forEach((mark, index) => mark.replaceWith(nodes[index]));
  };

  const parts = things.map(({ area, label, selector }, index) => {
    const control = document.querySelector(selector);
    const caption = area === "button" ? control : all(area === "column" ? "th" : "label").find((node) => textNode(node, label));
    const blocks = {
      button: () => [control],
      field: () => [widest(caption, control), widest(control, caption)],
      column: () => [caption, ...all(selector).map((node) => node.closest("td"))],
    }[area]();
    all(selector).forEach((node) => (node.thing = index));
    return { area, blocks, text: textNode(caption, label), place: order?.[index] };
  });
  window.hide = (index, hidden) =>
    parts[index]?.blocks.forEach((node) => node.style.setProperty("display", hidden ? "none" : "", "important"));

  parts.forEach(({ text }, index) => (text.data = words[index]));
  for (const area of order ? ["field", "column", "button"] : []) {
    const before = parts.filter((part) => part.area === area);
    const after = before.toSorted((one, other) => one.place - other.place);
    before[0]?.blocks.forEach((_, n) => swap(...[before, after].map((list) => list.map((part) => part.blocks[n]))));
  }
  for (const node of all("body *")) {
    for (const name of node.getAttributeNames()) {
      if (renamed && /^(id|for|name)$/.test(name)) node.setAttribute(name, btoa(node.getAttribute(name)));
      if (stripped && /^(id|for|name|role|title|placeholder|inputmode|aria-.*|data-.*)$/.test(name)) node.removeAttribute(name);
    }
  }
  for (const { text } of drawn ? parts.filter((part) => part.area !== "column") : []) {
    const canvas = document.createElement("canvas");
    const pen = canvas.getContext("2d");
    const { fontSize, fontFamily, color } = getComputedStyle(text.parentElement);
    const font = (pen.font = `${fontSize} ${fontFamily}`);
    Object.assign(canvas, { width: pen.measureText(text.data).width + 2, height: 20 });
    Object.assign(pen, { font, fillStyle: color }).fillText(text.data, 1, 15);
    text.replaceWith(canvas);
  }
}
