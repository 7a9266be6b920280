// Finds products as their title is typed. Each match is a button with `data-pick`.
async function search(box) {
  const words = box.value.trim();
  const response = await service.call(`/v1/products?${new URLSearchParams({ q: words })}`);
  const { products } = await response.json();
  if (words !== box.value.trim()) return;
  const buttons = products.map(({ id, title }) => {
    const button = Object.assign(document.createElement("button"), { type: "button" });
    button.dataset.pick = id;
    button.append(title, Object.assign(document.createElement("small"), { textContent: id }));
    return button;
  });
  const matches = buttons.length ? buttons : ["No product on sale matches."];
  box.closest(".picker").querySelector(".matches").replaceChildren(...(words ? matches : []));
}

document.addEventListener("input", ({ target }) => target.matches(".picker input") && search(target));
document.addEventListener("keydown", async (event) => {
  if (!event.target.matches(".picker input") || event.key !== "Enter") return;
  event.preventDefault();
  await search(event.target);
  event.target.closest(".picker").querySelector("[data-pick]")?.click();
});
