// The build and cart pages keep their products in the address, so a change is a new visit.
const form = document.getElementById("trying");

form.addEventListener("change", ({ target }) => target.name === "item" && form.submit());

// Going back must show the products of the address, and not the changes that led away from it.
addEventListener("pageshow", () => {
  for (const added of form.querySelectorAll("[type=hidden]")) added.remove();
  for (const box of form.querySelectorAll("[type=checkbox]")) box.checked = true;
});

document.addEventListener("click", async ({ target, detail }) => {
  if (detail > 1) return;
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
