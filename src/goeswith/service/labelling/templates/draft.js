// Keeps what is typed into a form in this browser, until the server has it. A draft is dropped when
// the form's revision changes, not when it is sent, since the sending may fail.
const form = document.querySelector("form[data-revision]");
const { revision } = form.dataset;
const key = `draft ${new URL(form.action).pathname}`;

function restore(entries) {
  const values = new URLSearchParams(entries);
  form.dispatchEvent(new CustomEvent("restoring", { detail: values }));
  for (const field of form.querySelectorAll("input:not([type=hidden]), textarea")) {
    if (field.matches("[type=radio], [type=checkbox]")) field.checked = values.getAll(field.name).includes(field.value);
    else field.value = values.get(field.name) ?? "";
  }
  form.dispatchEvent(new Event("input"));
}

const entries = () => [...new FormData(form)];
const draft = JSON.parse(localStorage.getItem(key));
if (draft?.revision === revision) restore(draft.entries);
else localStorage.removeItem(key);

let kept = JSON.stringify(entries());
function keep() {
  if (JSON.stringify(entries()) === kept) return;
  kept = JSON.stringify(entries());
  localStorage.setItem(key, JSON.stringify({ revision, entries: entries() }));
}
// Scripts change the form too, on a click or a key, and that fires no input event.
for (const type of ["input", "click", "keydown"]) addEventListener(type, keep);
