// A finished run, step by step.

import { drawMode, drawPicture, drawScene, element } from "./drawing.js";

const PACE = 900;
const ENDINGS = { done: ["Replay", ""], failed: ["Failed", "bad"], aborted: ["Aborted", "warn"] };

const load = (url) => fetch(url).then((response) => response.blob()).then(createImageBitmap).catch(() => null);

export function replay(screen, { state, scenes }, signal) {
  const [slider, play, list] = ["[type=range]", "[data-play]", "[data-steps]"].map(screen.find);
  const last = scenes.length - 1;
  let at;
  let playing;

  async function show(index) {
    index = at = slider.value = Math.min(Math.max(index, 0), last);
    const scene = scenes[index];
    const bitmap = scene.picture ? await load(scene.picture) : null;
    if (at !== index || signal.aborted) return;
    drawPicture(screen, bitmap, "No picture was taken.");
    drawScene(screen, scene);
    slider.ariaValueText = scene.title;
    for (const [place, item] of [...list.children].entries()) item.ariaCurrent = place === index ? "step" : null;
    list.scrollTop = list.children[index].offsetTop - list.clientHeight / 2;
  }

  function stop() {
    playing = clearInterval(playing);
    play.textContent = "Play";
  }

  function start() {
    if (at === last) show(0);
    play.textContent = "Stop";
    playing = setInterval(() => (at < last ? show(at + 1) : stop()), PACE);
  }

  function goTo(index) {
    stop();
    show(index);
  }

  const item = ({ number, title, error }, index) => {
    const button = element("button", { type: "button", onclick: () => goTo(index) }, element("span", {}, number ?? ""), element("span", {}, title));
    return element("li", { className: error ? "failed" : "" }, button);
  };
  list.replaceChildren(...scenes.map(item));
  slider.max = last;
  slider.oninput = () => goTo(slider.valueAsNumber);
  play.onclick = () => (playing ? stop() : start());
  for (const button of screen.querySelectorAll("[data-move]")) button.onclick = () => goTo(at + Number(button.dataset.move));
  signal.addEventListener("abort", stop);
  drawMode(screen, "replay", ...ENDINGS[state]);
  show(last);
}
