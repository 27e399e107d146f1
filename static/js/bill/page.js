// The bill that is on show, and swapping in another without loading the whole page.

import { socketAt } from "../live.js";

export const bill = () => document.querySelector("#bill");
export const find = (selector) => bill().querySelector(selector);
export const isUnsaved = () => "unsaved" in bill().dataset;
const address = () => bill().dataset.address + bill().dataset.query;

const loaded = new Map();
let presence;

// Work that the reviewer is not waiting for goes behind the bill's first frame.
const oncePainted = (work) => requestAnimationFrame(() => setTimeout(work, 50));

async function parse(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.querySelector("#bill")) throw new Error(`No bill at ${response.url}`);
  const picture = page.querySelector(".sheet img");
  if (picture) new Image().src = picture.getAttribute("src");
  return page;
}

export function preload(url) {
  if (!loaded.has(url)) loaded.set(url, fetch(url).then(parse).catch(() => null));
  return loaded.get(url);
}

/** Pages loaded ahead may name a neighbour that has since been decided. */
export const forget = (url) => (url ? loaded.delete(url) : loaded.clear());

function show(page, { keepPlace = false } = {}) {
  const places = [".panel", ".scroller"].map((part) => [part, find(part).scrollTop]);
  const isSame = page.querySelector("#bill").dataset.address === bill().dataset.address;
  bill().replaceWith(document.importNode(page.querySelector("#bill"), true));
  document.querySelector("#messages").append(...page.querySelectorAll("#messages > *"));
  document.title = page.title;
  if (keepPlace) for (const [part, top] of places) find(part).scrollTop = top;
  htmx.process(bill());
  arrive({ isSame });
}

export function arrive({ isSame = false } = {}) {
  if (!isSame) watchPresence();
  drawPresence();
  document.dispatchEvent(new CustomEvent("bill:shown"));
  const next = find("[data-next]");
  if (next) oncePainted(() => preload(next.href));
}

export async function go(url, { remember = true } = {}) {
  const page = await preload(url);
  forget(url);
  if (!page) return location.assign(url);
  if (remember) history.pushState(null, "", url);
  show(page);
  // What was loaded ahead may be a little old.
  oncePainted(catchUp);
}

export async function showResponse(response) {
  history.replaceState(null, "", address());
  show(await parse(response), { keepPlace: response.redirected });
}

/** Brings the page up to date, unless that would lose something that is being typed. */
export async function catchUp() {
  const shown = bill();
  const response = await fetch(`${shown.dataset.address}version/`);
  if (!response.ok || (await response.json()).version === shown.dataset.version) return;
  const page = await fetch(address()).then(parse);
  // What has been put on show meanwhile may be older than this, or another bill.
  if (shown !== bill()) return catchUp();
  const fresh = page.querySelector("#bill").dataset;
  const isDrafting = [...shown.querySelectorAll("textarea, [name=note], [name=reason]")].some((x) => x.value);
  if (!isUnsaved() && !isDrafting && !shown.querySelector("#fields :focus, [data-keyboard]:focus")) return show(page, { keepPlace: true });
  const revisionOf = ({ version }) => version.split(" ")[0];
  const isOvertaken = revisionOf(fresh) !== revisionOf(shown.dataset) || fresh.state !== shown.dataset.state;
  if (isOvertaken && fresh.state !== "checking") find("[data-overtaken]").hidden = false;
}

function watchPresence() {
  if (presence) presence.onmessage = null;
  presence?.close();
  presence = Object.assign(socketAt(`/ws${bill().dataset.address}`), { names: [] });
  presence.onmessage = ({ data }) => {
    presence.names = JSON.parse(data);
    drawPresence();
  };
}

function drawPresence() {
  const badge = find("[data-presence]");
  badge.hidden = !presence.names.length;
  badge.textContent = `Also here: ${presence.names.join(", ")}`;
}
