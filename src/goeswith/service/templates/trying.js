// The build and cart pages keep their products in the address, so a change is a new visit.
const form = document.getElementById("trying");

form.addEventListener("change", ({ target }) => target.name === "item" && form.submit());

document.addEventListener("click", async ({ target }) => {
  const { pick, create } = target.closest("button")?.dataset ?? {};
  if (pick) {
    const field = { type: "hidden", name: "item", value: pick };
    form.append(Object.assign(document.createElement("input"), field));
    form.submit();
  } else if (create) {
    const response = await service.call("/v1/bundles", "POST", JSON.parse(create));
    location.assign(`/#${(await response.json()).id}`);
  }
});
