// Runs in every frame before its own scripts, and hides passwords before they can be painted.
// It changes no element or attribute, so the page and the agent both see it as it was.
(host, passwords, distinctive) => {
  const state = (globalThis[Symbol.for("ledgerlane.passwords")] ??= {});
  const told = location.hostname.replace(/^\[|\]$/g, "") === host ? passwords : [];
  if (state.learn) return told.forEach(state.learn);

  const known = new Set(told);
  // What each field that has ever been a password field last held.
  const fields = new Map();
  const covers = new Map();
  const highlight = new Highlight();
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("::highlight(password), ::selection { color: transparent; background: #888; text-shadow: none }");
  CSS.highlights.set("password", highlight);

  const places = (text) => {
    const typed = [...fields.values()].filter((each) => each.length > 3);
    return [...known, ...typed].flatMap((password) => {
      const found = [];
      for (let at = text.indexOf(password); at >= 0; at = text.indexOf(password, at + 1)) {
        const end = at + password.length;
        const isInWord = /\w/.test((text[at - 1] ?? "") + (text[end] ?? ""));
        if (password.length >= distinctive || !isInWord) found.push([at, end]);
      }
      return found;
    });
  };

  function coverField(field) {
    const isSecret = field.type === "password" || field.autocomplete.includes("password");
    if (isSecret || fields.has(field)) fields.set(field, field.value || (fields.get(field) ?? ""));
    const isShown = field.type !== "password" && (fields.has(field) || places(field.value).length > 0);
    if (isShown && !covers.has(field)) {
      const blank = { color: "transparent", textShadow: "none", backgroundColor: "#888", filter: "contrast(0)" };
      covers.set(field, field.animate([blank, blank], { fill: "both" }));
    } else if (!isShown && covers.has(field)) {
      covers.get(field).cancel();
      covers.delete(field);
    }
  }

  function coverText(node) {
    for (const [start, end] of places(node.data)) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      highlight.add(range);
      for (let root = node.getRootNode(); root; root = root.host?.getRootNode()) {
        if (root.adoptedStyleSheets?.includes(sheet) === false) root.adoptedStyleSheets.push(sheet);
      }
    }
  }

  function cover(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = root; node; node = walker.nextNode()) {
      if (node.nodeType === Node.TEXT_NODE) coverText(node);
      else if (node.localName === "input" || node.localName === "textarea") coverField(node);
    }
  }

  const observer = new MutationObserver((changes) => {
    for (const { type, target, addedNodes, oldValue } of changes) {
      if (type === "attributes" && oldValue === "password") fields.set(target, target.value);
      for (const node of type === "childList" ? addedNodes : [target]) cover(node);
    }
  });
  const observe = (root) =>
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ["type", "value"], attributeOldValue: true });
  observe(document);

  // A value set by a script, and what is in a shadow tree, are hidden from the observer.
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    observe(root);
    return root;
  };
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
    const value = Object.getOwnPropertyDescriptor(prototype, "value");
    const set = function (text) {
      value.set.call(this, text);
      coverField(this);
    };
    Object.defineProperty(prototype, "value", { ...value, set });
  }

  // The worker is told of a password when it is whole: as its field is left, or sent with Enter.
  const report = (field) => fields.get(field) && globalThis.ledgerlanePassword(fields.get(field));
  const onField = (name, handle) => addEventListener(name, (event) => handle(event.composedPath()[0], event), true);
  onField("input", (field) => typeof field.value === "string" && coverField(field));
  onField("change", report);
  onField("keydown", (field, { key }) => key === "Enter" && report(field));
  addEventListener("ledgerlane:handed-back", () => [...fields.keys()].forEach(report));

  state.learn = (password) => known.add(password);
}
