// A reviewer's controls, and their mouse and keyboard during a take-over.

const MOVING = /^(Tab|Enter|Home|End|Arrow\w+)$/;
const EDITING = /^(Backspace|Delete|Escape|PageUp|PageDown)$/;

/** Null for a key that arrives as text, such as an accented letter or a paste. */
function keyOf({ key, ctrlKey, metaKey, shiftKey, altKey, isComposing }) {
  if (isComposing || altKey) return null;
  if (ctrlKey || metaKey) return key === "a" ? "Control+a" : null;
  if (MOVING.test(key)) return (shiftKey ? "Shift+" : "") + key;
  return EDITING.test(key) || /^[ -~]$/.test(key) ? key : null;
}

export function drive(screen, send, signal) {
  const [canvas, keyboard] = [screen.find("canvas"), screen.find("[data-keyboard]")];
  const on = (target, name, handle) => target.addEventListener(name, handle, { signal, passive: false });
  const whileDriving = (target, name, handle) => on(target, name, (event) => screen.dataset.mode === "driving" && handle(event));
  const within = (value, most) => Math.min(Math.max(value, 0), most);

  function point(action, event, more) {
    event.preventDefault();
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const x = within((event.clientX - left) / width, 1) * canvas.width;
    const y = within((event.clientY - top) / height, 1) * canvas.height;
    send({ do: action, x, y, clicks: within(event.detail - 1, 2) + 1, ...more });
  }

  on(screen, "click", ({ target }) => {
    const { order } = target.dataset;
    if (target.matches("button.screen-tab")) send({ do: "switch", tab: target.textContent });
    if (order && (order !== "abort" || confirm("Stop this run where it stands?"))) send({ do: order });
  });

  let isPressed = false;
  let movedAt = 0;
  whileDriving(canvas, "mousedown", (event) => {
    if (event.button) return;
    isPressed = true;
    keyboard.focus({ preventScroll: true });
    point("down", event);
  });
  whileDriving(window, "mouseup", (event) => {
    if (isPressed) point("up", event);
    isPressed = false;
  });
  whileDriving(canvas, "mousemove", (event) => {
    if (event.timeStamp - movedAt < 50) return;
    movedAt = event.timeStamp;
    point("move", event);
  });
  whileDriving(canvas, "wheel", (event) => point("wheel", event, { across: event.deltaX, down: event.deltaY }));

  whileDriving(keyboard, "keydown", (event) => {
    // The page's own shortcuts would approve or reject the bill.
    event.stopPropagation();
    if (event.key === "Escape" && event.shiftKey) return screen.find("[data-order=hand_back]").focus();
    const key = keyOf(event);
    if (!key) return;
    event.preventDefault();
    send({ do: "key", key });
  });
  const sendText = ({ isComposing }) => {
    if (isComposing || !keyboard.value) return;
    send({ do: "text", text: keyboard.value.slice(0, 2000) });
    keyboard.value = "";
  };
  whileDriving(keyboard, "input", sendText);
  whileDriving(keyboard, "compositionend", sendText);
}
