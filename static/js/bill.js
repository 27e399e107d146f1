// The bill's page: lights the box of the field in focus, and adds and removes lines.

const find = (selector) => document.querySelector(selector);

function light(box) {
  find(".lit")?.remove();
  const [page, left, top, right, bottom] = box ?? [];
  const sheet = find(`[data-page="${page}"]`);
  if (!sheet) return;
  const mark = sheet.appendChild(Object.assign(document.createElement("div"), { className: "lit" }));
  mark.style.inset = [top, 1 - right, 1 - bottom, left].map((edge) => `${edge * 100}%`).join(" ");
  mark.scrollIntoView({ block: "nearest" });
}

function renumber() {
  const rows = document.querySelectorAll("[data-lines] [data-line]");
  rows.forEach((row, index) => {
    for (const input of row.querySelectorAll("input")) {
      input.name = input.name.replace(/^lines-\w+-/, `lines-${index}-`);
    }
  });
  find("[name=lines-TOTAL_FORMS]").value = rows.length;
  find("[name=lines-INITIAL_FORMS]").value = 0;
  markUnsaved();
}

// An approval is of what was saved and checked, so it waits for that.
function markUnsaved() {
  find("[data-approve]").disabled = true;
  find("[data-save]").classList.add("primary");
}

document.addEventListener("focusin", ({ target }) => {
  const line = target.closest("[data-line]");
  light(JSON.parse(find("#boxes").textContent)[line ? `lines-${line.dataset.line}` : target.name]);
});

document.addEventListener("input", ({ target }) => target.closest("#fields") && markUnsaved());

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-remove-line]")) target.closest("tr").remove();
  else if (target.matches("[data-add-line]")) {
    find("[data-lines]").append(find("[data-new-line]").content.cloneNode(true));
  } else return;
  renumber();
});
