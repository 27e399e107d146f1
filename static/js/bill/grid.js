// The line grid. Its sums are a guide while typing: the server's decimal arithmetic decides.

import { bill, find } from "./page.js";
import { fill } from "./paper.js";

const rows = () => [...bill().querySelectorAll("[data-lines] [data-line]")];
const cells = (row) => [...row.querySelectorAll("input:not([type=hidden])")];
const cell = (row, name) => row.querySelector(`[data-name=${name}]`);

function places() {
  const currency = find("[name=currency]").value;
  if (!/^[a-z]{3}$/i.test(currency)) return 2;
  return new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits;
}

// In the currency's smallest unit, rounded half away from zero.
const units = (number) => Math.sign(number) * Math.round(Math.abs(number) * 10 ** places() + 1e-6);
const unitsIn = (input) => units(Number(input.value));
const written = (amount) => (amount / 10 ** places()).toFixed(places());
const netOf = (some) => some.reduce((sum, row) => sum + unitsIn(cell(row, "net")), 0);

/** Names each cell as Django's formset expects. */
export function numberRows() {
  rows().forEach((row, index) => {
    for (const input of row.querySelectorAll("input")) input.name = `lines-${index}-${input.dataset.name}`;
  });
  find("[name=lines-TOTAL_FORMS]").value = rows().length;
}

function checkSum() {
  const [tax, rounding, total] = ["tax", "rounding", "total"].map((name) => unitsIn(find(`[name=${name}]`)));
  const net = netOf(rows());
  const gap = total - net - tax - rounding;
  const output = find("[data-sum]");
  const hasTotal = find("[name=total]").value !== "";
  const agrees = Math.abs(gap) <= Math.ceil(rows().length / 2);
  output.className = !hasTotal || Number.isNaN(gap) ? "" : agrees ? "agrees" : "disagrees";
  if (Number.isNaN(gap)) output.value = "Write amounts as 1234.50.";
  else if (!hasTotal) output.value = `The lines come to ${written(net)}.`;
  else if (agrees) output.value = `The lines, ${written(net)}, and the tax make the total.`;
  else output.value = `The lines and tax are ${written(Math.abs(gap))} ${gap > 0 ? "short of" : "over"} the total.`;
}

const changed = () => find("[data-lines]").dispatchEvent(new Event("input", { bubbles: true }));

function addRow() {
  find("[data-lines]").append(find("[data-new-line]").content.cloneNode(true));
  return rows().at(-1);
}

function split(row) {
  const twin = row.cloneNode(true);
  const whole = unitsIn(cell(row, "net"));
  row.after(twin);
  for (const [part, net] of [[row, whole - Math.trunc(whole / 2)], [twin, Math.trunc(whole / 2)]]) {
    cell(part, "net").value = written(net);
    const quantity = cell(part, "quantity");
    if (quantity.value) quantity.value = Number(quantity.value) / 2;
  }
  // Typing one half's amount leaves the rest to the other.
  row.splitFrom = { twin, whole };
  cell(row, "net").select();
}

function merge() {
  const key = (row) => JSON.stringify(cells(row).slice(4).map((input) => input.value));
  for (const [first, ...rest] of Map.groupBy(rows(), key).values()) {
    if (!rest.length) continue;
    const group = [first, ...rest];
    const description = [...new Set(group.map((row) => cell(row, "description").value))].filter(Boolean).join("; ");
    const merged = { net: written(netOf(group)), description: description.slice(0, 500), quantity: "", unit_price: "", origin: "" };
    for (const [name, value] of Object.entries(merged)) cell(first, name).value = value;
    for (const row of rest) row.remove();
  }
}

function follow(row, name) {
  const [quantity, price, net] = ["quantity", "unit_price", "net"].map((each) => cell(row, each));
  const product = quantity.value && price.value ? quantity.value * price.value : NaN;
  if (["quantity", "unit_price"].includes(name) && !Number.isNaN(product)) net.value = written(units(product));
  if (row.splitFrom && !Number.isNaN(unitsIn(net)) && ["quantity", "net"].includes(name)) {
    const { twin, whole } = row.splitFrom;
    cell(twin, "net").value = written(whole - unitsIn(net));
    for (const part of name === "net" ? [row, twin] : [twin]) {
      const each = Number(cell(part, "unit_price").value);
      if (each) cell(part, "quantity").value = Number((cell(part, "net").value / each).toFixed(4));
    }
  }
}

/** On leaving a cell, a part of one name becomes the whole name. */
function complete(input) {
  const typed = input.value.trim().toLowerCase();
  const options = [...input.list.options].filter((each) => each.value.toLowerCase().includes(typed));
  if (!typed || options.length !== 1) return;
  input.value = options[0].value;
  const taxCode = cell(input.closest("tr"), "tax_code_id");
  const usual = find(`#tax-codes [data-id="${options[0].dataset.taxCode}"]`);
  if (usual && taxCode && !taxCode.value) taxCode.value = usual.value;
}

function paste(input, text) {
  const row = input.closest("tr");
  const [top, left] = [rows().indexOf(row), cells(row).indexOf(input)];
  text.trimEnd().split(/\r?\n/).forEach((line, down) => {
    const targets = cells(rows()[top + down] ?? addRow()).slice(left);
    line.split("\t").forEach((value, across) => targets[across] && fill(targets[across], value));
  });
}

export function fillDown() {
  const input = document.activeElement;
  const row = input.closest("[data-line]");
  if (!row) return;
  if (input.list) complete(input);
  for (const below of rows().slice(rows().indexOf(row) + 1)) fill(cell(below, input.dataset.name), input.value);
}

document.addEventListener("keydown", (event) => {
  const { key, target, shiftKey, ctrlKey, metaKey } = event;
  const row = target.matches("input") && target.closest("[data-line]");
  // In a cell with suggestions the arrows belong to those.
  const steps = { Enter: shiftKey ? -1 : 1, ...(target.list ? {} : { ArrowUp: -1, ArrowDown: 1 }) };
  if (!row || ctrlKey || metaKey || !steps[key]) return;
  event.preventDefault();
  const next = rows()[rows().indexOf(row) + steps[key]];
  if (next) cell(next, target.dataset.name).select();
  else if (target.list) complete(target);
});

document.addEventListener("input", ({ target }) => {
  if (!target.closest("#fields")) return;
  if (target.dataset.name) follow(target.closest("tr"), target.dataset.name);
  checkSum();
});

document.addEventListener("change", ({ target }) => target.dataset.name && target.list && complete(target));

document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!event.target.dataset?.name || !/[\t\n]/.test(text.trimEnd())) return;
  event.preventDefault();
  paste(event.target, text);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-remove-line]")) target.closest("tr").remove();
  else if (target.matches("[data-split-line]")) split(target.closest("tr"));
  else if (target.matches("[data-add-line]")) cells(addRow())[0].focus();
  else if (target.matches("[data-merge-lines]")) merge();
  else return;
  changed();
});

document.addEventListener("bill:shown", checkSum);
