// Puts a picture, a step and a mode on the screen, for the live view and the replay alike.

export const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

/** With no bitmap, the screen shows these words. */
export function drawPicture(screen, bitmap, words = "") {
  const canvas = screen.find("canvas");
  const pen = canvas.getContext("2d");
  screen.find("[data-blank]").textContent = bitmap ? "" : words;
  if (!bitmap) return pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
}

export function drawMode(screen, mode, label, tone) {
  screen.dataset.mode = mode;
  const badge = screen.find("[data-mode]");
  if (badge.textContent !== label) Object.assign(badge, { textContent: label, className: `badge ${tone}` });
  for (const part of screen.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(mode);
}

export function drawScene(screen, scene) {
  const { found, tabs = [], progress = [] } = scene;
  const words = {
    number: scene.number && `Step ${scene.number}`,
    title: scene.title,
    reason: scene.reason !== scene.question && scene.reason,
    question: scene.question,
    error: scene.error,
    address: tabs.find((tab) => tab.current)?.address,
    element: found?.element,
    way: found?.way,
    confidence: found && `${Math.floor(found.confidence * 100)}% sure`,
    following: scene.following,
  };
  for (const [name, text] of Object.entries(words)) {
    const part = screen.find(`[data-${name}]`);
    if (part.textContent !== (text || "")) part.textContent = text || "";
    if (part.matches(".notice, .badge")) part.hidden = !text;
  }
  screen.find("[data-confidence]").className = `badge ${found?.confidence >= 0.9 ? "good" : "warn"}`;
  // While a run stands still, its last step is over and the page may have moved on.
  drawOutline(screen, scene.held ? null : found?.box);
  screen.find("[data-tabs]").replaceChildren(...tabs.map((tab) => tabButton(tab, screen.dataset.mode === "driving")));
  screen.find("[data-progress]").replaceChildren(...progress.map(lane));
}

function drawOutline(screen, box) {
  const outline = screen.find("[data-outline]");
  outline.hidden = !box;
  if (!box) return;
  const { width: across, height: down } = screen.find("canvas");
  const [left, top, width, height] = box.map((value, index) => `${(100 * value) / (index % 2 ? down : across)}%`);
  Object.assign(outline.style, { left, top, width, height });
}

const tabButton = ({ name, address, current }, canSwitch) =>
  element(canSwitch ? "button" : "span", { className: "screen-tab", title: address, ariaCurrent: current ? "true" : null }, name);

const lane = ([system, done, total]) =>
  element(
    "label",
    {},
    element("span", {}, system),
    element("span", { className: "muted figure" }, `${done} of ${total}`),
    element("progress", { max: total, value: done }),
  );
