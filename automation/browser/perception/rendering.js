// True once the page has painted words, nothing is busy, and two frames have passed unchanged.
async (busy) => {
  let changed = false;
  const observer = new MutationObserver(() => (changed = true));
  observer.observe(document, { childList: true, subtree: true, characterData: true });
  // A tab in the background may be given no frames.
  const frame = () => new Promise((done) => (requestAnimationFrame(done), setTimeout(done, 100)));
  await frame();
  await frame();
  observer.disconnect();
  const waiting = document.querySelectorAll(["[aria-busy=true]", busy].filter(Boolean).join());
  return (
    !changed &&
    document.readyState === "complete" &&
    document.fonts.status === "loaded" &&
    Boolean(document.body?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) &&
    /\S/.test(document.body.innerText) &&
    ![...waiting].some((node) => node.checkVisibility())
  );
}
