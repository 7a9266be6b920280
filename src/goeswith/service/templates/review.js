// Saves each decision through the API, then swaps in the card as the service now draws it.
const dialog = document.getElementById("editor");
let queue = Promise.resolve();
let pointerUp = Promise.resolve();
// What is typed but not saved yet, by field. It outlasts a refusal, a redraw and a reload.
const draft = JSON.parse(sessionStorage.getItem("draft")) ?? { id: null, typed: {} };
const keepDraft = () => sessionStorage.setItem("draft", JSON.stringify(draft));
const sent = {};
const refusals = {};

// Leaving a field saves it and redraws the editor, which must not swallow the click that did so.
addEventListener("pointerdown", () => {
  pointerUp = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => setTimeout(resolve), { once: true });
    }
  });
});

/** Changes go one at a time, each on top of the revision that the last one showed. */
function save(id, change, field = Object.keys(change)[0], typed = undefined) {
  queue = queue.then(async () => {
    const card = document.getElementById(id);
    const revision = Number(card.querySelector("[data-revision]").dataset.revision);
    const path = `/v1/bundles/${encodeURIComponent(id)}`;
    const failure = await service.call(path, "PATCH", { ...change, revision }).then(() => null, (error) => error);
    // After a clash, the field shows what the other person wrote.
    const clash = failure?.cause === 409;
    if ((!failure || clash) && draft.typed[field] === (typed ?? draft.typed[field])) delete draft.typed[field];
    keepDraft();
    let problem = failure ? failure.message + (clash && typed ? ` You wrote “${typed}”.` : "") : "";
    await redraw(id).catch((error) => (problem ||= error.message));
    // A refusal stays up while its field is still to be put right.
    refusals[field] = problem;
    service.tell(problem || Object.keys(draft.typed).map((name) => refusals[name]).find(Boolean) || "");
  });
}

async function redraw(id, opening = false) {
  const [card, editor] = await Promise.all([
    service.fragment("/card", id),
    (opening || (dialog.open && draft.id === id)) && service.fragment("/editor", id),
  ]);
  await pointerUp;
  const old = document.getElementById(id);
  const focused = old.contains(document.activeElement);
  old.replaceWith(card);
  if (focused) Object.assign(card, { tabIndex: -1 }).focus({ preventScroll: true });
  if (editor && (opening || dialog.open)) showEditor(editor);
  for (const count of document.querySelectorAll("[data-count]")) {
    count.textContent = document.querySelectorAll(`.bundle[data-status=${count.dataset.count}]`).length;
  }
  document.getElementById("filters").dispatchEvent(new Event("input"));
}

/** Swap the editor in, with the focus and the caret where they were, or as near as can be. */
function showEditor(editor) {
  const active = dialog.contains(document.activeElement) && document.activeElement;
  const group = ["name", "remove", "pick"].find((key) => active?.dataset?.[key]);
  const among = (holder) => [...holder.querySelectorAll(`[data-${group}]:enabled`)];
  const place = group && among(dialog).indexOf(active);
  const near = active?.closest?.(".picker") ? "#picker" : active?.id && `#${active.id}`;
  const caret = [active?.selectionStart, active?.selectionEnd];
  for (const [name, value] of Object.entries(draft.typed)) {
    const field = editor.querySelector(`input[name=${name}]`);
    if (field) field.value = value;
    else delete draft.typed[name];
  }
  const open = dialog.open ? [...dialog.querySelectorAll("ul[id], select")] : [];
  const places = open.map(({ id, scrollTop, value }) => ({ id, scrollTop, value }));
  dialog.replaceChildren(editor);
  for (const { id, scrollTop, value } of places) {
    const twin = editor.querySelector(`#${id}`);
    if (twin?.querySelector(`option[value="${value}"]`)) twin.value = value;
    else if (twin) twin.scrollTop = scrollTop;
  }
  if (!dialog.open) dialog.showModal();
  const twin = near ? editor.querySelector(near) : group && (among(editor)[place] ?? among(editor).at(-1));
  const fallback = editor.querySelector(group === "remove" ? "#picker" : "#edit-name");
  (twin || (group && fallback) || editor.querySelector("[data-close]")).focus({ preventScroll: true });
  if (twin?.name) twin.setSelectionRange(...caret);
}

function saveField({ name }) {
  const typed = draft.typed[name];
  if (typed === undefined || sent[name] === typed) return;
  sent[name] = typed;
  const [field, slot] = name.split("-");
  const value = field === "label" ? typed : Number(typed) || 0;
  const change = slot ? { slot: Number(slot), [field]: value } : { [field]: typed.trim() || null };
  save(draft.id, change, name, typed);
}

/** The editor stays open while it holds something that was refused. */
async function finish() {
  for (const name of Object.keys(draft.typed)) {
    delete sent[name];
    await queue;
    saveField({ name });
  }
  await queue;
  const [refused] = Object.keys(draft.typed);
  if (refused) dialog.querySelector(`input[name=${refused}]`).focus();
  else dialog.close();
}

function slotFor(button) {
  const slot = button.closest("[data-slot]")?.dataset.slot ?? document.getElementById("edit-slot").value;
  return slot ? { slot: Number(slot) } : {};
}

function openEditor(id) {
  if (draft.id !== id) Object.assign(draft, { id, typed: {} });
  keepDraft();
  queue.then(() => redraw(id, true));
}

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  const holder = button?.closest(".bundle, .editor");
  // The second click of a double click would land on whatever has taken the first one's place.
  if (!holder || detail > 1) return;
  const id = holder.dataset.id ?? holder.id;
  const { status, name, pick, remove, price, edit, close } = button.dataset;
  if (pick || remove) Object.keys(draft.typed).forEach((name) => saveField({ name }));
  if (status) save(id, { status });
  else if (name) save(id, { name });
  else if (pick) save(id, { add: [pick], ...slotFor(button) });
  else if (remove) save(id, { remove: [remove] });
  else if (price !== undefined) save(id, { price: price || null });
  else if (edit !== undefined) openEditor(id);
  else if (close !== undefined) finish();
});

dialog.addEventListener("input", ({ target }) => {
  if (!target.name) return;
  draft.typed[target.name] = target.value;
  delete sent[target.name];
  delete refusals[target.name];
  keepDraft();
});
// A field that loses the focus only because the editor is redrawn is still being typed in.
dialog.addEventListener("focusout", ({ target }) => setTimeout(() => target.isConnected && saveField(target)));
dialog.addEventListener("keydown", ({ key, target }) => key === "Enter" && saveField(target));
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  finish();
});
dialog.addEventListener("close", () => {
  document.getElementById(draft.id).querySelector("[data-edit]")?.focus();
  const lost = Object.entries(draft.typed).map(([name, value]) => `The ${name} “${value}” was not saved.`);
  Object.assign(draft, { id: null, typed: {} });
  keepDraft();
  if (lost.length) service.tell(lost.join(" "));
});

if (Object.keys(draft.typed).length && document.getElementById(draft.id)) openEditor(draft.id);
