// Saves each decision through the API, then swaps in the card as the service now draws it.
const dialog = document.getElementById("editor");
let queue = Promise.resolve();
let pointerUp = Promise.resolve();

// Leaving a field saves it and redraws the editor, which must not swallow the click that did so.
addEventListener("pointerdown", () => {
  pointerUp = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => setTimeout(resolve), { once: true });
    }
  });
});

/** Changes go one at a time, each on top of the revision that the last one showed. */
function save(id, change) {
  queue = queue.then(async () => {
    const card = document.getElementById(id);
    const revision = Number(card.querySelector("[data-revision]").dataset.revision);
    let problem = "";
    await service
      .call(`/v1/bundles/${encodeURIComponent(id)}`, "PATCH", { ...change, revision })
      .catch((error) => (problem = error.message));
    await redraw(id).catch((error) => (problem ||= error.message));
    const typed = change.name ?? change.intent;
    service.tell(problem && typed ? `${problem} You wrote “${typed}”.` : problem);
  });
}

async function redraw(id, opening = false) {
  const [card, editor] = await Promise.all([
    service.fragment("/card", id),
    (opening || (dialog.open && dialog.firstElementChild.dataset.id === id)) && service.fragment("/editor", id),
  ]);
  await pointerUp;
  const old = document.getElementById(id);
  const focused = old.contains(document.activeElement);
  old.replaceWith(card);
  if (focused) card.querySelector("button").focus({ preventScroll: true });
  if (editor && (opening || dialog.open)) showEditor(editor);
  for (const count of document.querySelectorAll("[data-count]")) {
    count.textContent = document.querySelectorAll(`.bundle[data-status=${count.dataset.count}]`).length;
  }
  document.getElementById("filters").dispatchEvent(new Event("input"));
}

function showEditor(editor) {
  // A field that is being typed in keeps its text and its caret.
  const typing = dialog.contains(document.activeElement) && document.activeElement;
  const twin = typing?.id && editor.querySelector(`#${typing.id}`);
  const [value, start, end] = [typing.value, typing.selectionStart, typing.selectionEnd];
  const unsaved = twin && typing.dataset.unsaved;
  if (unsaved) delete typing.dataset.unsaved;
  dialog.replaceChildren(editor);
  if (!dialog.open) dialog.showModal();
  (twin || editor.querySelector("[data-close]")).focus({ preventScroll: true });
  if (unsaved) {
    Object.assign(twin, { value }).dataset.unsaved = "yes";
    if (start !== null) twin.setSelectionRange(start, end);
  }
}

function saveField(field) {
  if (!field.name || !field.dataset?.unsaved || !field.reportValidity()) return;
  delete field.dataset.unsaved;
  const text = field.value.trim();
  const value = field.type === "number" ? Number(text) : text;
  save(field.closest(".editor").dataset.id, { [field.name]: text ? value : null });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const holder = button?.closest(".bundle, .editor");
  if (!holder) return;
  const id = holder.dataset.id ?? holder.id;
  const { status, name, pick, remove, edit, close } = button.dataset;
  if (status) save(id, { status });
  else if (name) save(id, { name });
  else if (pick) save(id, { add: [pick] });
  else if (remove) save(id, { remove: [remove] });
  else if (edit !== undefined) queue.then(() => redraw(id, true));
  else if (close !== undefined) dialog.close();
});

dialog.addEventListener("input", ({ target }) => (target.dataset.unsaved = target.name && "yes"));
dialog.addEventListener("focusout", ({ target }) => saveField(target));
dialog.addEventListener("keydown", ({ key, target }) => key === "Enter" && saveField(target));
dialog.addEventListener("close", () => {
  document.getElementById(dialog.firstElementChild.dataset.id).querySelector("[data-edit]")?.focus();
});
