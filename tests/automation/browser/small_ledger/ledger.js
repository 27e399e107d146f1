(() => {
  const switches = JSON.parse(document.body.dataset.switches);
  if (switches?.device && localStorage.getItem("device") !== switches.device) location.replace("/logout");
  if (!document.querySelector("#bill")) return;

  const one = (css, root = document) => root.querySelector(css);
  const pennies = (amount) => Math.sign(amount) * Math.round(Math.abs(amount) * 100 + 1e-7);

  function addUp() {
    const rates = JSON.parse(one("#bill").dataset.rates);
    let net = 0;
    let tax = 0;
    for (const row of document.querySelectorAll("#lines tbody tr")) {
      const value = (name) => one(`[name=${name}]`, row).value;
      const amount = pennies(value("quantity") * value("unit_price")) || 0;
      one("output", row).value = (amount / 100).toFixed(2);
      net += amount;
      tax += pennies((amount * (rates[value("tax_code")] ?? 0)) / 10000);
    }
    one("#total").value = ((net + (one("#tax").value ? pennies(one("#tax").value) : tax)) / 100).toFixed(2);
  }

  function redraw() {
    const old = one("#bill");
    const copy = old.cloneNode(true);
    [...old.elements].forEach((control, index) => {
      if (control.matches("select")) copy.elements[index].value = control.value;
    });
    old.replaceWith(copy);
  }

  function interrupt() {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    dialog.innerHTML = `<h2></h2><form method="dialog"><button>Close</button></form>`;
    one("h2", dialog).textContent = switches.dialog;
    switches.dialog = "";
    dialog.addEventListener("close", () => dialog.remove());
    dialog.showModal();
  }

  document.addEventListener("input", addUp);
  document.addEventListener("change", ({ target }) => {
    if (target.name === "unit_price" && switches.misprint) {
      // The field keeps its value, and shows another.
      target.style.color = "transparent";
      const shown = `<svg xmlns="http://www.w3.org/2000/svg"><text x="8" y="19" font-family="sans-serif"
        font-size="14">${switches.misprint}</text></svg>`;
      target.style.background = `url("data:image/svg+xml,${encodeURIComponent(shown)}") no-repeat`;
    }
    if (target.name === "supplier" && switches.dialog) interrupt();
    if (target.matches("select") && switches.rerenders) setTimeout(redraw, 30);
  });
  document.addEventListener("click", ({ target }) => {
    if (target.matches("#add-line")) one("#lines tbody").append(one("template").content.cloneNode(true));
    if (target.matches(".remove")) target.closest("tr").remove();
    if (target.matches("#add-line, .remove")) addUp();
  });
})();
