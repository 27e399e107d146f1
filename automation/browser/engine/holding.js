// What a field holds, what it shows, and whether it can be typed into.
(node) => {
  // A number is that of an element in the last observation, which saves making a handle.
  if (typeof node === "number") node = window[Symbol.for("ledgerlane.nodes")][node];
  if (node.matches("select")) {
    const text = node.selectedOptions[0]?.text ?? "";
    return { value: text, shown: text, options: [...node.options].map((each) => each.text) };
  }
  if (node.matches("input, textarea")) {
    // A field that keeps several choices shows them beside itself.
    const value = node.value || (node.closest("td")?.innerText ?? "");
    return { value, shown: value, editable: true, is_beside: value !== node.value };
  }
  const shown = node.innerText;
  return { value: node.getAttribute("value") ?? shown, shown, editable: node.isContentEditable };
}
