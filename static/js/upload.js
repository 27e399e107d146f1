// Sends each file in a request of its own, so that one that fails does not stop the rest.

const AT_ONCE = 3;
const form = document.querySelector("[data-upload]");
const waiting = [];
const failed = [];
let cause = "";
let total = 0;
let sent = 0;
let senders = 0;

function report() {
  const left = total - sent - failed.length;
  const progress = left ? `Sending ${sent + 1} of ${total}…` : `Sent ${sent} of ${total}.`;
  const failures = failed.length ? ` Not sent, so try again: ${failed.join(", ")}` : "";
  form.querySelector("output").textContent = progress + failures + (cause && `. ${cause}`);
}

async function send(file) {
  const body = new FormData();
  body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.append("file", file);
  const options = { method: "POST", body, headers: { Accept: "application/json" } };
  const response = await fetch(form.action, options).catch(() => null);
  if (response?.status === 204) sent += 1;
  else {
    failed.push(file.name);
    cause = (await response?.json().catch(() => null))?.detail ?? cause;
  }
}

async function sendWaiting() {
  senders += 1;
  while (waiting.length) {
    await send(waiting.shift());
    report();
  }
  senders -= 1;
}

function add(files) {
  waiting.push(...files);
  total += files.length;
  report();
  while (senders < AT_ONCE && waiting.length) sendWaiting();
}

if (form) {
  form.addEventListener("change", ({ target }) => {
    add([...target.files]);
    target.value = "";
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      event.preventDefault();
      form.classList.toggle("over", name === "dragover");
      if (name === "drop") add([...event.dataTransfer.files]);
    });
  }
  addEventListener("beforeunload", (event) => senders && event.preventDefault());
}
