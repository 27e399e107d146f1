// The queue: a cursor and a selection that survive the list's live refreshes.

import { shortcut } from "./keys.js";

const form = document.querySelector("#selection");
const bar = form.querySelector(".selection");
const rows = () => [...form.querySelectorAll("[data-bill]")];
const boxOf = (row) => row.querySelector("[name=bills]");
const selected = new Set();
let cursor = { id: null, index: 0 };

const current = () => rows().find((row) => row.dataset.bill === cursor.id);

function draw() {
  const all = rows();
  // When the cursor's bill has left the list, the one that took its place has the cursor.
  const row = current() ?? all[Math.min(cursor.index, all.length - 1)];
  cursor = { id: row?.dataset.bill, index: Math.max(0, all.indexOf(row)) };
  for (const each of all) each.classList.toggle("cursor", each === row);
  if (!bar) return;
  // A selection is of one revision, so a bill that has changed drops out of it.
  for (const each of all) boxOf(each).checked = selected.has(boxOf(each).value);
  const count = form.querySelectorAll("[name=bills]:checked").length;
  bar.hidden = !count;
  bar.querySelector("[data-selected]").textContent = `${count} selected`;
}

function move(step) {
  const row = rows()[cursor.index + step];
  if (!row) return;
  cursor.id = row.dataset.bill;
  row.scrollIntoView({ block: "nearest" });
  draw();
}

function select(row, wanted) {
  selected[wanted ? "add" : "delete"](boxOf(row).value);
}

function act(action) {
  if (!current()) return;
  if (bar.hidden) select(current(), true);
  draw();
  bar.querySelector(`[value=${action}]`).click();
}

const open = (hash) => current() && location.assign(current().querySelector(".row-link").href + hash);

form.addEventListener("change", ({ target }) => {
  if (target.matches("[data-select-all]")) for (const row of rows()) select(row, target.checked);
  else if (target.name === "bills") select(target.closest("tr"), target.checked);
  draw();
});
form.addEventListener("htmx:afterRequest", ({ target }) => {
  if (target === form) selected.clear();
  draw();
});
document.addEventListener("htmx:afterSettle", draw);

shortcut("j", "Next bill", () => move(1));
shortcut("k", "Previous bill", () => move(-1));
shortcut("Enter", "Open it", () => open(""));
shortcut("/", "Search", () => document.querySelector("[name=q]").select());
if (bar) {
  shortcut("e", "Open it to edit", () => open("#edit"));
  shortcut("x", "Select it", () => current() && boxOf(current()).click());
  shortcut("a", "Approve it, or the selection, if low risk", () => act("approve"));
  shortcut("r", "Reject it, or the selection", () => act("reject"));
  shortcut("z", "Undo", () => document.querySelector("[data-undo]")?.click());
}
if (location.hash === "#search") document.querySelector("[name=q]").focus();
draw();
