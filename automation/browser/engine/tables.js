// The cells of the largest table that the selector matches. A list of terms is a table of one row.
// A cell that spans columns is followed by nulls.
(selector) => {
  const text = (node) => node.innerText.replace(/\s+/g, " ").trim();
  const cells = (node) =>
    node.matches("dl")
      ? ["dt", "dd"].map((tag) => [...node.querySelectorAll(tag)].map(text))
      : [...node.rows].map((row) => [...row.cells].flatMap((cell) => [text(cell), ...Array(cell.colSpan - 1).fill(null)]));
  const tables = [...document.querySelectorAll(selector)].map(cells);
  return JSON.stringify(tables.sort((a, b) => b.length - a.length)[0] ?? []);
}
