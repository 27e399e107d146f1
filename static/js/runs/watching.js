// A run as it happens.

import { socketAt } from "../live.js";
import { drawMode, drawPicture, drawScene } from "./drawing.js";

const REFUSED = 4403;

function modeOf({ driver, held, paused, question }, member) {
  if (driver?.member === member) return held ? ["driving", "You have control", "warn"] : ["arriving", "Finishing this step…", "warn"];
  if (driver) return ["driven", `${driver.name} has control`, "warn"];
  if (question) return ["asking", "Needs a person", "warn"];
  if (paused) return held ? ["paused", "Paused", ""] : ["pausing", "Pausing…", ""];
  return ["live", "Live", "accent"];
}

/** Returns a function that sends the run a message. `lookAgain` is called when it may be over. */
export function watch(screen, signal, lookAgain) {
  let socket;
  let status = {};
  let drawing = Promise.resolve();

  async function draw(data) {
    if (data instanceof Blob) {
      const bitmap = await createImageBitmap(data);
      if (!signal.aborted) drawPicture(screen, bitmap);
      return;
    }
    if (signal.aborted) return;
    status = JSON.parse(data);
    if (status.ended) return lookAgain();
    const [was, keyboard] = [screen.dataset.mode, screen.find("[data-keyboard]")];
    drawMode(screen, ...modeOf(status, Number(screen.dataset.member)));
    drawScene(screen, status);
    if (was !== "driving" && !keyboard.hidden) keyboard.focus({ preventScroll: true });
  }

  function hangUp() {
    if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  }

  // A hidden page is no viewer, and the worker makes no frames for it.
  function connect() {
    hangUp();
    if (document.hidden) return;
    const opened = (socket = socketAt(`/ws${screen.dataset.run}`));
    opened.onmessage = ({ data }) => {
      drawing = drawing.then(() => draw(data)).catch(reportError).then(() => opened.readyState === WebSocket.OPEN && opened.send("seen"));
    };
    opened.onclose = ({ code }) => {
      drawMode(screen, "connecting", "Connecting…", "");
      setTimeout(() => signal.aborted || lookAgain(), code === REFUSED ? 0 : 1000);
    };
  }

  drawMode(screen, "connecting", "Connecting…", "");
  drawScene(screen, {});
  drawPicture(screen, null, "Waiting for the page…");
  document.addEventListener("visibilitychange", connect, { signal });
  signal.addEventListener("abort", hangUp);
  connect();

  // The question goes along, so that a click cannot answer one that was not yet on the screen.
  return (message) => socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify({ ...message, question: status.question }));
}
