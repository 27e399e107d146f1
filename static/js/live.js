// Turns what the server announces into `live:TOPIC` events on the body.

const fire = (topic) => document.body.dispatchEvent(new CustomEvent(`live:${topic}`));

export const socketAt = (path) => new WebSocket(location.origin.replace("http", "ws") + path);

function connect(failures) {
  const socket = socketAt("/ws/live/");
  socket.onopen = () => {
    failures = 0;
    // Something may have changed between the page's rendering and now.
    fire("reconnected");
  };
  socket.onmessage = ({ data }) => JSON.parse(data).forEach(fire);
  socket.onclose = () => setTimeout(connect, Math.min(30_000, 500 * 2 ** failures), failures + 1);
}

// To replace a link or a button while it is pressed would swallow the click.
document.addEventListener("htmx:beforeSwap", (event) => {
  const region = event.detail.requestConfig.elt;
  if (!region.matches("[data-live]:active")) return;
  event.preventDefault();
  setTimeout(() => region.dispatchEvent(new Event("refresh")), 300);
});

// Not before htmx is listening, or the first events would be lost.
document.addEventListener("DOMContentLoaded", () => connect(0));
