// htmx says nothing when a request fails, and what was typed would seem to have been saved.

function report({ detail: { xhr, requestConfig } }) {
  if (requestConfig.verb === "get") return; // A live region tries again by itself.
  const isExplained = xhr.getResponseHeader("Content-Type") === "application/json";
  const textContent = isExplained ? JSON.parse(xhr.responseText).detail : "That was not saved. Reload the page and try again.";
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent });
  document.querySelector("#messages").replaceChildren(notice);
}

document.addEventListener("htmx:responseError", report);
document.addEventListener("htmx:sendError", report);
