// Saves the rules, then makes the list again under them.
const form = document.getElementById("rules");

function tick(list, value, title) {
  const name = list.dataset.list;
  const same = [...list.querySelectorAll("[type=checkbox]")].find((box) => box.value === value);
  if (same) return void (same.checked = true);
  const chip = Object.assign(document.createElement("label"), { className: "chip" });
  const box = Object.assign(document.createElement("input"), { type: "checkbox", name, value, checked: true });
  chip.append(box, title);
  list.querySelector(".chips").append(chip);
}

form.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-pick]");
  if (!button) return;
  const list = button.closest("[data-list]");
  tick(list, button.dataset.pick, button.firstChild.textContent);
  list.querySelector(".matches").replaceChildren();
  Object.assign(list.querySelector("[type=search]"), { value: "" }).focus();
});

form.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-add]") || !target.value) return;
  tick(target.closest("[data-list]"), target.value, target.value);
  target.value = "";
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  for (const group of form.querySelectorAll("[data-some]")) {
    if (!group.querySelector(":checked")) throw new Error(`Tick at least one under “${group.firstChild.textContent}”.`);
  }
  const rules = {};
  for (const { name, type, value, checked, dataset } of form.querySelectorAll("[name]")) {
    if (type === "checkbox") checked && (rules[name] ??= []).push(value);
    else if (name === "recipes") rules[name] = value.split("\n").filter((line) => line.trim());
    else if (value.trim()) rules[name] = dataset.scale ? Number(value.replace(",", ".")) / dataset.scale : value;
  }
  await service.call("/v1/rules", "PUT", rules);
  await job.run(form, new FormData());
});
