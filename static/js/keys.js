// Keyboard shortcuts. A page declares its own with `shortcut`, and `?` lists them.

const shortcuts = new Map();
const dialog = document.querySelector("#keys");

const isTyping = (target) =>
  target.matches("textarea, select, input:not([type=checkbox], [type=radio])");

/** `key` is as in KeyboardEvent.key, such as "j" or "Ctrl+Enter". Only those with Ctrl work in a field. */
export function shortcut(key, description, run) {
  shortcuts.set(key, run);
  if (!description) return;
  const term = document.createElement("dt");
  term.appendChild(document.createElement("kbd")).textContent = key.length === 1 ? key.toUpperCase() : key;
  const meaning = Object.assign(document.createElement("dd"), { textContent: description });
  dialog.querySelector("dl").append(term, meaning);
}

document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (!key || event.defaultPrevented || altKey || document.querySelector("dialog[open]")) return;
  if (key === "Escape" && isTyping(target)) return target.blur();
  const plain = key.length === 1 ? key.toLowerCase() : key;
  const withCtrl = ctrlKey || metaKey;
  const run = shortcuts.get(withCtrl ? `Ctrl+${plain}` : plain);
  if (!run || (!withCtrl && isTyping(target))) return;
  if (key === "Enter" && !withCtrl && target.matches("a, button, summary")) return;
  event.preventDefault();
  // A key held down moves through a list, but must not decide one bill after another.
  if (!event.repeat || "jk".includes(plain)) run();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-show-keys]")) dialog.showModal();
});

shortcut("?", "List these keys", () => dialog.showModal());
