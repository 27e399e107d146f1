// The keys and the folding forms on the page of a bank line.

import { shortcut } from "./keys.js";

const press = (key) => () => document.querySelector(`[data-key="${key}"]`)?.click();
const follow = (name) => () => {
  const address = document.querySelector("[data-queue]").dataset[name];
  if (address) location.assign(address);
};

if (document.querySelector("[data-queue]")) {
  shortcut("c", "Confirm the first hypothesis", press("c"));
  shortcut("2", "Confirm the second", press("2"));
  shortcut("3", "Confirm the third", press("3"));
  shortcut("x", "Correct", press("x"));
  shortcut("r", "Reject", press("r"));
  shortcut("n", "Not for a supplier", press("n"));
  shortcut("j", "Next exception", follow("next"));
  shortcut("q", "Back to the queue", follow("queue"));
}

document.addEventListener("click", ({ target }) => {
  const wanted = target.closest("[data-opens]")?.dataset.opens;
  if (!wanted) return;
  for (const { dataset } of document.querySelectorAll("[data-opens]")) {
    const form = document.getElementById(dataset.opens);
    form.hidden = dataset.opens !== wanted || !form.hidden;
    if (!form.hidden) form.querySelector("select").focus();
  }
});
