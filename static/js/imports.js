// A table is sent as soon as it is chosen or dropped: the preview is where it is confirmed.

for (const form of document.querySelectorAll(".table-drop")) {
  const note = form.querySelector("output");
  form.addEventListener("change", ({ target }) => {
    if (!target.files.length) return;
    note.value = `Reading ${target.files[0].name}…`;
    form.submit();
  });
  for (const name of ["dragenter", "dragleave", "drop"]) {
    form.addEventListener(name, () => form.classList.toggle("over", name === "dragenter"));
  }
  addEventListener("pageshow", () => form.reset());
}
