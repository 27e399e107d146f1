// A list of the browser's runs, above which one of them is on show.

import "./screen.js";

class BrowserRuns extends HTMLElement {
  #chosen;
  #asked = 0;

  connectedCallback() {
    this.gone = new AbortController();
    const { signal } = this.gone;
    for (const topic of ["runs", "reconnected"]) document.body.addEventListener(`live:${topic}`, () => this.#refresh(), { signal });
    this.addEventListener("click", (event) => this.#choose(event), { signal });
    // Its children may not have been upgraded yet.
    queueMicrotask(() => this.#show());
  }

  disconnectedCallback() {
    this.gone.abort();
  }

  #choose(event) {
    const row = event.target.closest(".run");
    if (!row || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#chosen = "running" in row.dataset ? null : row.pathname;
    this.#show();
    this.querySelector("browser-screen").scrollIntoView({ block: "nearest" });
  }

  async #refresh() {
    const turn = ++this.#asked;
    const response = await fetch(this.dataset.source).catch(() => null);
    if (!response?.ok || response.redirected) return;
    const rows = await response.text();
    if (turn !== this.#asked) return;
    this.querySelector("[data-rows]").innerHTML = rows;
    this.#show();
  }

  #show() {
    const screen = this.querySelector("browser-screen");
    const path = this.#chosen ?? this.querySelector("[data-shown]")?.pathname ?? screen.dataset.run;
    for (const row of this.querySelectorAll(".run")) row.ariaCurrent = row.pathname === path ? "true" : null;
    if (path && path !== screen.dataset.run) screen.dataset.run = path;
  }
}

customElements.define("browser-runs", BrowserRuns);
