// One run: live for as long as it lasts, and then in replay.

import { drive } from "./driving.js";
import { replay } from "./replay.js";
import { watch } from "./watching.js";

class BrowserScreen extends HTMLElement {
  static observedAttributes = ["data-run"];

  find = (selector) => this.querySelector(selector);

  connectedCallback() {
    this.find("[data-enlarge]").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : this.requestFullscreen());
    this.#open();
  }

  attributeChangedCallback() {
    if (this.showing) this.#open();
  }

  disconnectedCallback() {
    this.showing.abort();
  }

  async #open() {
    this.showing?.abort();
    const { signal } = (this.showing = new AbortController());
    if (!this.dataset.run) return;
    const response = await fetch(`${this.dataset.run}scenes/`).catch(() => null);
    const run = response?.ok && !response.redirected ? await response.json() : null;
    if (signal.aborted) return;
    this.hidden = !run;
    if (run?.scenes) return replay(this, run, signal);
    if (run) drive(this, watch(this, signal, () => this.#open()), signal);
  }
}

customElements.define("browser-screen", BrowserScreen);
