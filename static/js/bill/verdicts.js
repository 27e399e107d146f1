// Verdicts and the page's other small actions.

import { bill, catchUp, find, forget, go, isUnsaved, preload } from "./page.js";

// Bills decided from this page. The server may not have heard of the latest yet.
const decided = new Set();

export function say(text, tone, button) {
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });
  if (button) {
    const control = notice.appendChild(document.createElement("button"));
    Object.assign(control, { className: "small", textContent: button.label });
    control.toggleAttribute("data-undo", button.label === "Undo");
    control.onclick = () => {
      notice.remove();
      button.run();
    };
  }
  const messages = document.querySelector("#messages");
  // A refusal stays until it is acted on, so that the next keystroke does not hide it.
  for (const old of messages.querySelectorAll(".notice:not(.error:has(button))")) old.remove();
  messages.append(notice);
}

async function post(url, body) {
  const headers = { Accept: "application/json", "X-CSRFToken": document.body.dataset.csrf };
  try {
    const response = await fetch(url, { method: "POST", body, headers, keepalive: true });
    return { ok: response.ok, detail: (await response.json()).detail };
  } catch {
    return { ok: false, detail: "Ledgerlane did not answer, or you have been signed out." };
  }
}

export async function act(form, submitter) {
  const { ok, detail } = await post(form.action, new FormData(form, submitter));
  say(detail, ok ? "success" : "error");
  if (!ok) return;
  form.reset();
  await catchUp();
}

/** The next bill that is still undecided, if there is one. */
async function following() {
  let url = find("[data-next]")?.href;
  for (let hops = 0; url && hops < 5; hops += 1) {
    if (!decided.has(new URL(url).pathname)) return url;
    const link = (await preload(url))?.querySelector("[data-next]");
    url = link && new URL(link.getAttribute("href"), location).href;
  }
  return null;
}

/** Moves on at once, and reports the server's answer when it comes. */
export async function decide(form, submitter) {
  const { address, query } = bill().dataset;
  if (submitter.value === "withdraw") decided.delete(address);
  if (submitter.value === "withdraw" || isUnsaved()) return act(form, submitter);
  if (decided.has(address)) return;
  decided.add(address);
  const title = find("h1").textContent;
  const answer = post(form.action, new FormData(form, submitter));
  const next = await following();
  if (next) go(next);
  const { ok, detail } = await answer;
  const comeBack = () => {
    forget();
    return go(location.origin + address + query);
  };
  const undo = async () => {
    decided.delete(address);
    const taken = await post(form.action, new URLSearchParams({ verdict: "withdraw" }));
    say(taken.detail, taken.ok ? "success" : "error");
    if (taken.ok) await comeBack();
  };
  if (!ok) {
    decided.delete(address);
    say(`${title}: ${detail}`, "error", { label: "Open it", run: comeBack });
  } else {
    say(next ? detail : `${detail} That was the last one.`, "success", { label: "Undo", run: undo });
  }
  if (!next) await catchUp();
}
