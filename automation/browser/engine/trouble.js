// Reports what stands in the way. From its first call on, the page also shows when it is waiting
// for the ledger, which its own spinner does only after a while, and draws no animation.
({ refusal, dismiss, inside }) => {
  const counting = Symbol.for("ledgerlane.requests");
  if (!window[counting]) {
    const requests = (window[counting] = { failed: false });
    const still = new CSSStyleSheet();
    still.replaceSync("*, ::before, ::after { transition: none !important; animation-duration: 0s !important; caret-animation: manual }");
    document.adoptedStyleSheets.push(still);
    let waiting = 0;
    const count = (change) => document.documentElement.toggleAttribute("data-waiting", (waiting += change) > 0);
    addEventListener("beforeunload", () => count(1));
    const { fetch } = window;
    const { send } = XMLHttpRequest.prototype;
    window.fetch = (...request) => (count(1), fetch(...request).finally(() => count(-1)));
    XMLHttpRequest.prototype.send = function (body) {
      send.call(this, body);
      count(1);
      this.addEventListener("error", () => (requests.failed = true), { once: true });
      this.addEventListener("loadend", () => ((requests.failed ||= this.status >= 500), count(-1)), { once: true });
    };
  }
  const showing = (css) => css && [...document.querySelectorAll(css)].find((node) => node.checkVisibility());
  return {
    refusal: showing(refusal)?.innerText ?? "",
    failed: window[counting].failed,
    dialog: Boolean(showing(dismiss)),
    outside: Boolean(inside) && document.readyState === "complete" && !document.querySelector(inside),
  };
}
