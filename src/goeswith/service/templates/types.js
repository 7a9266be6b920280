// Saves corrections to the types, then shows the page as it now is.
const boxes = [...document.querySelectorAll("[name=item]")];

document.getElementById("all").addEventListener("change", ({ target }) => {
  for (const box of boxes) box.checked = target.checked;
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.id) return;
  event.preventDefault();
  if (form.id === "again") return job.run(form, new FormData());
  const name = event.submitter?.name === "undo" ? "" : form.elements.name.value.trim();
  if (form.id === "rename") {
    const response = await service.call("/v1/types", "PATCH", { rename: { [form.dataset.old]: name } });
    // Another spelling of a type's name joins that type, under the spelling that it has.
    const known = (await response.json()).types.some((type) => type.name === name);
    return location.assign(known ? `/types?${new URLSearchParams({ of: name })}` : "/types");
  }
  const ticked = boxes.filter((box) => box.checked);
  if (!ticked.length) throw new Error("Tick the products to move first.");
  await service.call("/v1/types", "PATCH", { move: Object.fromEntries(ticked.map((box) => [box.value, name])) });
  location.reload();
});
