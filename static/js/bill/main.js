// The bill's page: its keys, and saving.

import { shortcut } from "../keys.js";
import { fillDown, numberRows } from "./grid.js";
import { arrive, bill, catchUp, find, go, isUnsaved, showResponse } from "./page.js";
import { zoomBy } from "./paper.js";
import { act, decide, say } from "./verdicts.js";

async function save(form, submitter) {
  if (form.inert) return;
  document.activeElement.blur();
  numberRows();
  const body = new URLSearchParams(new FormData(form, submitter));
  form.inert = true;
  try {
    const response = await fetch(form.action, { method: "POST", body });
    if (response.status >= 500) say((await response.json()).detail, "error");
    else await showResponse(response);
  } catch {
    say("That was not saved: Ledgerlane did not answer, or you have been signed out.", "error");
  }
  form.inert = false;
}

function edit() {
  if (find("#fields fieldset").disabled) return find("[data-correct]")?.click();
  const uncoded = [...bill().querySelectorAll("[data-name$=_id]")].find((input) => !input.value);
  const first = find("[data-unsure]") ?? uncoded ?? find("[name=supplier_name]");
  first.closest("details")?.setAttribute("open", "");
  first.focus();
  first.select();
}

function approve() {
  // An approval is of what the preview shows, so changes are saved and previewed first.
  if (isUnsaved()) return find("[data-save]").click();
  const button = find("button[value=approve]");
  if (button?.disabled) say(find(".attention .error, [data-problems]")?.textContent ?? "You have approved this.", "warning");
  button?.click();
}

function leaveFor(link) {
  if (link && (!isUnsaved() || confirm("Leave without saving your changes?"))) go(link.href);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const handler = { fields: save, verdict: decide }[form.getAttribute("id")] ?? (form.matches("[data-action]") && act);
  if (!handler) return;
  event.preventDefault();
  // Enter in the verdict's note must not choose a verdict.
  if (handler === decide && form.contains(document.activeElement)) return document.activeElement.blur();
  handler(form, submitter);
});

document.addEventListener("input", ({ target }) => {
  if (!target.closest("#fields")) return;
  bill().dataset.unsaved = "";
  target.removeAttribute("data-unsure");
  find("[data-correction]")?.remove();
});

document.addEventListener("change", ({ target }) => target.form?.matches("[data-on-change]") && target.form.requestSubmit());

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-next], [data-previous]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  leaveFor(link);
});

document.addEventListener("bill:shown", () => {
  for (const input of bill().querySelectorAll("[data-unsure]")) input.closest("details")?.setAttribute("open", "");
});

let catchingUp;
for (const topic of ["bills", "notes", "reconnected"]) {
  document.body.addEventListener(`live:${topic}`, () => {
    catchingUp ??= setTimeout(() => {
      catchingUp = null;
      catchUp();
    }, 400);
  });
}
addEventListener("popstate", () => location.pathname !== bill().dataset.address && go(location.href, { remember: false }));
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

shortcut("j", "Next bill", () => leaveFor(find("[data-next]")));
shortcut("k", "Previous bill", () => leaveFor(find("[data-previous]")));
shortcut("a", "Approve, or first save your changes", approve);
shortcut("r", "Reject", () => find("button[value=reject]")?.click());
shortcut("z", "Undo the last verdict", () => document.querySelector("[data-undo]")?.click());
shortcut("e", "Edit, from the first unsure field", edit);
shortcut("Ctrl+Enter", "Save and check", () => isUnsaved() && find("[data-save]").click());
shortcut("Ctrl+d", "Copy this cell to the lines below", fillDown);
shortcut("+", "Zoom in", () => zoomBy(1));
shortcut("=", "", () => zoomBy(1));
shortcut("-", "Zoom out", () => zoomBy(-1));
shortcut("/", "Search", () => location.assign(`${find("[data-queue]").href}#search`));
shortcut("q", "Back to the queue", () => find("[data-queue]").click());

arrive();
if (location.hash === "#edit" || location.search.includes("correct=")) edit();
