// Lists the elements that could be the target, and the page's loose words. Keeps the nodes, so that
// the chosen one can be fetched by its number. It reads no field's value.
({ role, selector, scope, row }) => {
  const KINDS = {
    field: `input:not([type=hidden],[type=checkbox],[type=radio],[type=file],[type=button],
      [type=submit],[type=reset],[type=image]), textarea, select, [contenteditable=true],
      [role=textbox], [role=searchbox], [role=spinbutton]`,
    button: `button, a[href], summary, input[type=button], input[type=submit], input[type=image],
      [role=button], [role=link], [role=tab], [role=menuitem]`,
    checkbox: "input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch]",
    file: "input[type=file]",
    option: "[role=option], [role=menuitem], [role=listbox] li, [role=menu] li",
    text: "output, dd, td, [role=status], [role=alert], h1, h2",
  };
  const all = (css, root = document) => [...root.querySelectorAll(css)];
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim().slice(0, 200);
  const rect = (node) => node.getBoundingClientRect();
  const boxOf = (r) => [r.x, r.y, r.width, r.height].map(Math.round);
  const shown = (node) =>
    node.checkVisibility({ visibilityProperty: true }) && rect(node).width > 0 && rect(node).height > 0;

  const modal = all(":modal, [aria-modal=true], [role=dialog], [role=alertdialog]").findLast(
    (node) => shown(node) && (node.matches(":modal, [aria-modal=true]") || rect(node).width >= innerWidth - 20),
  );
  const reachable = (node) => {
    if (!modal || modal.contains(node)) return true;
    const r = rect(node);
    return node.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2));
  };

  const tables = new Map();
  const placeOf = (node) => {
    const cell = node.closest("td, [role=gridcell]");
    const table = cell?.closest("table, [role=grid]");
    if (!table) return {};
    if (!tables.has(table)) {
      const heads = all("thead th, th[scope=col], [role=columnheader]", table).filter(shown);
      // Headings, notes and "Add a line" span the table, and are no data rows.
      const rows = all("tbody tr, [role=row]", table).filter(
        (tr) => all("td, [role=gridcell]", tr).length > Math.max(heads.length / 2, 1) && shown(tr),
      );
      tables.set(table, { heads, rows: new Map(rows.map((tr, index) => [tr, index])) });
    }
    const { heads, rows } = tables.get(table);
    const index = rows.get(cell.parentElement);
    if (!heads.length || index === undefined) return {};
    const middle = rect(cell).x + rect(cell).width / 2;
    const head = heads.find((th) => rect(th).left <= middle && middle < rect(th).right);
    return { column: tidy(head?.innerText), row: index, fromEnd: index - rows.size };
  };

  const wordsOf = (label) => {
    const copy = label.cloneNode(true);
    all("select, textarea, sup", copy).forEach((node) => node.remove());
    return copy.textContent;
  };
  const nameOf = (node) => {
    const named = (node.getAttribute("aria-labelledby") ?? "").split(" ").map((id) => document.getElementById(id));
    const labels = [...named, ...(node.labels ?? [])].filter(Boolean);
    const own = node.matches("[type=button], [type=submit]") ? node.innerText || node.value : node.innerText;
    return (
      (["button", "option"].includes(role) && !node.matches(KINDS.field) && tidy(own)) ||
      tidy(labels[0] && wordsOf(labels[0])) ||
      tidy(node.ariaLabel || node.title)
    );
  };
  const kindOf = (node) => {
    if (node.matches("select, [role=combobox], [list], [aria-autocomplete]")) return "choice";
    if (node.matches("[type=number], [inputmode=decimal], [inputmode=numeric]")) return "number";
    if (node.matches("[role=tab]")) return "tab";
    if (node.matches("a")) return "link";
    return node.matches("input") ? node.type : node.localName;
  };

  const selected = new Set(selector ? all(selector) : []);
  // Some forms draw a filled date as a button, which turns into a field when it is clicked.
  const dormant = (node) => node.labels.length || /\d\W+\w|\w\W+\d/.test(node.textContent);
  const offered = all([KINDS[role], selector, role === "field" && "button"].filter(Boolean).join()).filter(
    (node) => selected.has(node) || node.matches(KINDS[role]) || dormant(node),
  );
  const nodes = [];
  const elements = [];
  for (const node of offered) {
    if (scope && !node.closest(scope)) continue;
    // A file input is usually hidden behind a button of the page's own.
    if (role !== "file" && !(shown(node) && reachable(node))) continue;
    if (role === "option" && !selected.has(node) && node.querySelector(KINDS.option)) continue;
    const { fromEnd, ...place } = placeOf(node);
    if (row !== null && row !== place.row && row !== fromEnd) continue;
    const wrapper = node.parentElement?.closest("[name]:not(form)");
    elements.push({
      number: nodes.push(node) - 1,
      role,
      box: boxOf(rect(node)),
      name: nameOf(node),
      ...place,
      placeholder: tidy(node.getAttribute("placeholder")),
      kind: kindOf(node),
      attributes: tidy([node.id, node.getAttribute("name"), wrapper?.getAttribute("name")].join(" ")),
      selected: selected.has(node),
    });
  }
  window[Symbol.for("ledgerlane.nodes")] = nodes;

  const phrases = [];
  if (!["button", "option"].includes(role) && elements.some((each) => !each.name && !each.column)) {
    const walker = document.createTreeWalker(modal ?? document.body, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (walker.nextNode() && phrases.length < 2000) {
      const { data, parentElement: parent } = walker.currentNode;
      if (!/\p{L}/u.test(data) || parent.closest(`${KINDS.field}, ${KINDS.button}`) || !shown(parent)) continue;
      const ticks = parent.control ?? parent.previousElementSibling;
      if (role !== "checkbox" && ticks?.matches(KINDS.checkbox)) continue;
      range.selectNodeContents(walker.currentNode);
      phrases.push([tidy(data), boxOf(rect(range))]);
    }
  }
  // One string crosses to Python many times faster than a tree of objects.
  return JSON.stringify({ elements, phrases });
}
