// The document: zoom, the box of the field in focus, and filling that field from the page.

import { bill, find } from "./page.js";

const ZOOMS = [1, 1.5, 2, 3];
let zoom = 0;
let field = null;

export function zoomBy(step) {
  zoom = Math.max(0, Math.min(ZOOMS.length - 1, zoom + step));
  find(".sheets").style.width = `${ZOOMS[zoom] * 100}%`;
}

function light(box, { reveal = true } = {}) {
  find(".lit")?.remove();
  const [page, left, top, right, bottom] = box ?? [];
  const sheet = find(`[data-pickable] [data-page="${page}"]`);
  if (!sheet) return;
  const mark = sheet.appendChild(Object.assign(document.createElement("div"), { className: "lit" }));
  mark.style.inset = [top, 1 - right, 1 - bottom, left].map((edge) => `${edge * 100}%`).join(" ");
  if (reveal) mark.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function fill(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function askWhichDate(input, days) {
  const question = find("[data-dates]");
  const buttons = days.map((value) => {
    const textContent = new Date(value).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
    return Object.assign(document.createElement("button"), { type: "button", className: "small", value, textContent });
  });
  question.replaceChildren(question.firstElementChild, ...buttons);
  question.dataset.dates = input.name;
  question.hidden = false;
}

async function pick(input, [page, left, top, right, bottom], { append }) {
  const kind = input.type === "date" ? "date" : input.inputMode === "decimal" ? "amount" : "text";
  const query = new URLSearchParams({ page, left, top, right, bottom, kind });
  const { values, box } = await (await fetch(`${bill().dataset.address}words/?${query}`)).json();
  light(box, { reveal: false });
  if (values.length > 1) askWhichDate(input, values);
  else if (values.length) fill(input, append && kind === "text" ? `${input.value} ${values[0]}`.trim() : values[0]);
}

document.addEventListener("focusin", ({ target }) => {
  if (!target.matches("#fields input")) return;
  field = target;
  const origin = target.closest("[data-line]")?.querySelector("[data-name=origin]");
  light(JSON.parse(find("#boxes").textContent)[origin ? `line-${origin.value}` : target.name]);
});

// A click takes a word, a drag takes all that it touches, and Shift adds to what is there.
document.addEventListener("mousedown", (start) => {
  const sheet = start.target.closest("[data-pickable] .sheet");
  if (!sheet || start.button || !field?.isConnected || document.activeElement !== field) return;
  start.preventDefault();
  const areaTo = (end) => {
    const { x, y, width, height } = sheet.getBoundingClientRect();
    const across = [start, end].map((at) => (at.clientX - x) / width).sort((a, b) => a - b);
    const down = [start, end].map((at) => (at.clientY - y) / height).sort((a, b) => a - b);
    return [Number(sheet.dataset.page), across[0], down[0], across[1], down[1]];
  };
  const dragging = new AbortController();
  addEventListener("mousemove", (to) => light(areaTo(to), { reveal: false }), dragging);
  addEventListener("mouseup", (end) => {
    dragging.abort();
    pick(field, areaTo(end), { append: end.shiftKey });
  }, dragging);
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.zoom) zoomBy(Number(target.dataset.zoom));
  const question = target.matches("button") && target.closest("[data-dates]");
  if (!question) return;
  fill(find(`[name=${question.dataset.dates || "date"}]`), target.value);
  question.hidden = true;
});

document.addEventListener("bill:shown", () => zoomBy(0));
