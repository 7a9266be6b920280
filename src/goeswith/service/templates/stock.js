// Updates stock from a file, or one product at a time.
const form = document.getElementById("stock-file");

/** Redraw what the stock decides, and leave the fields alone: one may be in use. */
async function redraw(fields) {
  const page = new DOMParser().parseFromString(await (await service.call(location.href)).text(), "text/html");
  document.querySelector(".lede").replaceWith(page.querySelector(".lede"));
  if (fields) return document.querySelector("tbody").replaceWith(page.querySelector("tbody"));
  const fresh = new Map([...page.querySelectorAll("[data-item]")].map((field) => [field.dataset.item, field]));
  for (const field of document.querySelectorAll("[data-item]")) {
    const cells = [field, fresh.get(field.dataset.item)].map((one) => one?.closest("tr").cells[0]);
    if (cells[1]) cells[0].replaceWith(cells[1]);
    else cells[0].querySelector(".tag")?.remove();
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const status = Object.assign(document.getElementById("updated"), { textContent: "" });
  service.tell("");
  const { updated, unknown } = await (await service.call("/stock", "POST", new FormData(form))).json();
  await redraw(true);
  const others = unknown.length ? ` Not in this shop: ${unknown.slice(0, 10).join(", ")}${unknown.length > 10 ? "…" : "."}` : "";
  status.textContent = `Updated ${updated.toLocaleString()} of the file's ${(updated + unknown.length).toLocaleString()} products.${others}`;
});

document.addEventListener("change", async ({ target }) => {
  if (!target.dataset.item) return;
  if (!target.value) throw new Error("Type a number for the stock; 0 means sold out.");
  await service.call("/v1/stock", "POST", { stock: { [target.dataset.item]: Number(target.value) } });
  service.tell("");
  await redraw(false);
});
