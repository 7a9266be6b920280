// Sends the files, then follows the job. A page that is opened midway follows it too.
const form = document.getElementById("upload");

const PARTS = {
  order: "Order number", item: "Product code", title: "Product name", time: "Date", price: "Price of one",
  total: "Line total", stock: "Stock", cost: "Cost of one",
};
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Show a table's first rows with a menu over each column. The menus fill the `columns` field. */
function ask({ table, headers, rows, parts, guess }) {
  const prefix = table === "orders" ? "" : `${table}.`;
  const label = (part) => PARTS[part] ?? part[0].toUpperCase() + part.slice(1).replaceAll("_", " ");
  const menus = headers.map((header) => {
    const menu = make("select", { ariaLabel: `What “${header}” holds` });
    const options = parts.map((part) => new Option(label(part), part, false, guess[part] === header));
    menu.append(new Option("Not needed", ""), ...options);
    return menu;
  });
  const preview = make("table", { className: "preview" });
  for (const cells of [menus, headers.map((header) => make("b", { textContent: header })), ...rows]) {
    const row = preview.insertRow();
    for (const cell of cells) row.insertCell().append(cell ?? "");
  }
  const others = form.elements.columns.value.split("\n").filter((line) => line && !parts.some((part) => line.startsWith(`${prefix}${part}=`)));
  preview.addEventListener("change", ({ target }) => {
    for (const menu of menus) if (menu !== target && menu.value === target.value) menu.value = "";
    const chosen = Object.fromEntries(Object.keys(guess).map((part) => [part, ""]));
    menus.forEach((menu, at) => menu.value && (chosen[menu.value] = headers[at]));
    const lines = Object.entries(chosen).map(([part, header]) => `${prefix}${part}=${header}`);
    form.elements.columns.value = [...others, ...lines].join("\n");
  });
  form.querySelector(".preview").replaceWith(preview);
  preview.dispatchEvent(new Event("change"));
  document.getElementById("asking").hidden = false;
}

/** Open the fields that would settle a failure, and say so. */
function explain(error) {
  if (error.cause?.table) {
    ask(error.cause.table);
    throw error;
  }
  const fields = (error.cause?.options ?? []).map((name) => form.elements[name === "column" ? "columns" : name]);
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  if (!fields.some(Boolean)) throw error;
  for (const field of fields) field?.setAttribute("aria-invalid", "true");
  form.querySelector("details").open = true;
  throw new Error(`${error.message} Answer in the marked field under “More options”, and try again.`);
}

// Answers about one file's columns say nothing of another's.
form.addEventListener("change", ({ target }) => {
  const asking = document.getElementById("asking");
  if (target.type !== "file" || asking.hidden) return;
  asking.hidden = true;
  form.elements.columns.value = form.elements.columns.defaultValue;
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const data = new FormData();
  let bytes = 0;
  for (const [name, value] of new FormData(form)) {
    if (value instanceof File ? value.name : value) data.append(name, value);
    bytes += value.size ?? 0;
  }
  if (bytes > form.dataset.limit) throw new Error("These files are too large to upload: zip them first.");
  await job.run(form, data).catch(explain);
});

job.progress().then((now) => now.state === "running" && job.follow(form, now).catch(explain));
