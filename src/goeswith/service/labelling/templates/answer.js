// The form holds the whole answer. This adds picking by tap, the keyboard, and early warnings.
const form = document.querySelector("form.answer");
const products = [...document.querySelectorAll(".product")];
const add = form.querySelector(".add");
const subsets = () => [...form.querySelectorAll(".subset")];
let active = subsets().at(-1);
let literal = false; // whether the intent was entered on purpose, so that N is just a letter
let takenBack = null; // a Yes that N has just taken back, with the keys pressed since
const PAUSE_MS = 1000;

const freeLetter = () => [...add.dataset.letters].find((letter) => !form.elements[`intent-${letter}`]);
const boxes = (subset) => [...subset.querySelectorAll("[type=checkbox]")];
const picked = (subset) => boxes(subset).filter((box) => box.checked);
const intentOf = (subset) => subset.querySelector("[name^=intent]");
const said = (question) => form.elements[question]?.value;
const picking = () => said("whole") === "no" && said("some") === "yes";
const openIntent = () => (picking() ? intentOf(active) : form.elements.intent);

function refresh() {
  products.forEach((product, n) => {
    const holders = picking() ? subsets().filter((subset) => boxes(subset)[n].checked) : [];
    product.classList.toggle("picked", said("whole") === "yes" || holders.includes(active));
    product.style.setProperty("--tone", picking() ? toneOf(active) : "");
    product.querySelector(".badges").replaceChildren(...holders.map(badgeOf));
  });
  for (const subset of subsets()) {
    subset.classList.toggle("active", subset === active);
    subset.querySelector(".remove").hidden = subsets().length < 2;
    subset.querySelector(".members").replaceChildren(...picked(subset).map(titleOf));
    const begun = subset === subsets()[0] || picked(subset).length || intentOf(subset).value.trim();
    const counts = Boolean(picking() && begun);
    const tooFew = counts && picked(subset).length < 2;
    boxes(subset)[0].setCustomValidity(tooFew ? "Pick at least two products." : "");
    intentOf(subset).required = counts;
  }
  form.elements.intent.required = said("whole") === "yes";
  if (add) {
    add.hidden = !freeLetter();
    form.elements.some[0].required = said("whole") === "no";
  }
}

const toneOf = (subset) => getComputedStyle(subset).getPropertyValue("--tone");

const titleOf = (box) => Object.assign(document.createElement("li"), { textContent: box.ariaLabel });

function badgeOf(subset) {
  const badge = subset.querySelector(".badge").cloneNode(true);
  badge.style.setProperty("--tone", toneOf(subset));
  return badge;
}

function activate(subset) {
  active = subset;
  refresh();
  subset.focus();
}

function addSubset(letter = freeLetter()) {
  if (!letter) return;
  const subset = active.cloneNode(true);
  subset.className = `subset series-${add.dataset.letters.indexOf(letter) % 6}`;
  subset.ariaLabel = `Bundle ${letter}`;
  subset.querySelector(".badge").textContent = letter;
  for (const box of boxes(subset)) Object.assign(box, { name: `items-${letter}`, checked: false });
  Object.assign(intentOf(subset), { name: `intent-${letter}`, value: "" });
  add.before(subset);
  activate(subset);
}

function removeSubset(subset) {
  subset.remove();
  activate(subsets().at(-1));
}

function reply(question, value) {
  form.elements[question].value = value;
  document.activeElement.blur();
  moveOn();
}

function moveOn() {
  literal = false;
  refresh();
  if (said("whole") === "yes") form.elements.intent.focus();
  else if (picking()) active.focus();
}

// Picking a product says "not all of them, but some", so those two replies need no keys.
function pick(n) {
  if (!active || !products[n]) return;
  form.elements.whole.value = "no";
  form.elements.some.value = "yes";
  boxes(active)[n].checked = !boxes(active)[n].checked;
  refresh();
  active.focus({ preventScroll: true });
}

function stepBack(typing) {
  if (typing && picking()) return active.focus();
  const question = said("whole") === "no" && said("some") ? "some" : "whole";
  form.elements[question].forEach((radio) => (radio.checked = false));
  document.activeElement.blur();
  refresh();
}

function enter(event, typing) {
  const unnamed = !openIntent().value && (picking() ? !typing && picked(active).length : said("whole") === "yes" && !literal);
  if (event.shiftKey && picking()) addSubset();
  else if (unnamed) {
    openIntent().focus();
    literal = true;
  } else form.requestSubmit();
}

// The question whose Yes an N would take back now, if any.
function correctable(typing) {
  if (typing && (literal || openIntent().value || matchMedia("(hover: none)").matches)) return null;
  if (said("whole") === "yes") return "whole";
  return picking() && !subsets().some((subset) => picked(subset).length) ? "some" : null;
}

// If a word goes on after the N, as in "nuts" or "nylon", it was the start of the intent after all.
function resumeWord({ key, timeStamp }) {
  const { question, keys, time } = takenBack;
  takenBack = null;
  if (!/^[^\d\s]$/.test(key) || (keys.length > 1 && timeStamp - time > PAUSE_MS)) return;
  if (/[yn]/i.test(key)) {
    takenBack = { question, keys: keys + key, time: timeStamp };
    return;
  }
  if (question === "whole") form.elements.some?.forEach((radio) => (radio.checked = false));
  reply(question, "yes");
  openIntent().focus();
  openIntent().value += keys;
}

// Whether the key was used up.
function press(event) {
  const { key, timeStamp } = event;
  if (takenBack && key !== "Shift") resumeWord(event);
  const typing = document.activeElement.matches("input:not([type])");
  const question = /^n$/i.test(key) && correctable(typing);
  if (event.repeat && (key === "Enter" || question || (!typing && key.length === 1 && key !== " "))) return true;
  if (key === "Escape") stepBack(typing);
  else if (key === "Enter" && !event.target.matches("a, button, summary")) enter(event, typing);
  else if (question) {
    takenBack ??= { question, keys: key, time: timeStamp };
    reply(question, "no");
  } else if (typing || key.length > 1 || key === " ") return false;
  else if (/\d/.test(key)) pick((Number(key) + 9) % 10);
  else if (picking() || said("whole") === "yes") {
    openIntent().focus();
    return false;
  } else if (/[yn]/i.test(key)) {
    reply(said("whole") && add ? "some" : "whole", /y/i.test(key) ? "yes" : "no");
  } else return false;
  return true;
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (press(event)) event.preventDefault();
});
addEventListener("pointerdown", ({ target }) => {
  takenBack = null;
  literal = target.matches("input:not([type])");
});
form.addEventListener("input", refresh);
form.addEventListener("restoring", ({ detail: draft }) => {
  if (!add) return;
  const shown = subsets();
  for (const letter of add.dataset.letters) {
    if (draft.has(`intent-${letter}`) && !form.elements[`intent-${letter}`]) addSubset(letter);
  }
  shown.filter((subset) => !draft.has(intentOf(subset).name)).forEach(removeSubset);
});
for (const radio of form.querySelectorAll("[type=radio]")) {
  // An arrow key also clicks a radio button (with no `detail`), and must leave the focus there.
  radio.addEventListener("click", (event) => event.detail && moveOn());
}
products.forEach((product, n) => product.addEventListener("click", () => pick(n)));
add?.addEventListener("click", () => addSubset());
form.addEventListener("click", ({ target }) => {
  if (target.matches(".remove")) removeSubset(target.closest(".subset"));
});
form.addEventListener("focusin", ({ target }) => {
  active = target.closest(".subset") ?? active;
  refresh();
});
refresh();
