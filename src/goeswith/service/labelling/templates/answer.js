// The form holds the whole answer. This adds picking by tap, the keyboard, and early warnings.
const form = document.querySelector("form.answer");
const products = [...document.querySelectorAll(".product")];
const subsets = [...form.querySelectorAll(".subset")];
const add = form.querySelector(".add");
let active = subsets.findLast((subset) => !subset.hidden);

const shown = () => subsets.filter((subset) => !subset.hidden);
const boxes = (subset) => [...subset.querySelectorAll("[type=checkbox]")];
const picked = (subset) => boxes(subset).filter((box) => box.checked);
const intentOf = (subset) => subset.querySelector("[name^=intent]");
const said = (question) => form.elements[question]?.value;
const picking = () => said("whole") === "no" && said("some") === "yes";

function refresh() {
  document.body.classList.toggle("picking", picking());
  products.forEach((product, n) => {
    const holders = picking() ? shown().filter((subset) => boxes(subset)[n].checked) : [];
    product.classList.toggle("picked", said("whole") === "yes" || holders.includes(active));
    product.style.setProperty("--tone", picking() ? toneOf(active) : "");
    product.querySelector(".badges").replaceChildren(...holders.map(badgeOf));
  });
  for (const subset of subsets) {
    subset.classList.toggle("active", subset === active);
    subset.querySelector(".remove").hidden = shown().length < 2;
    const begun = subset === shown()[0] || picked(subset).length || intentOf(subset).value.trim();
    const counts = Boolean(picking() && !subset.hidden && begun);
    const tooFew = counts && picked(subset).length < 2;
    boxes(subset)[0].setCustomValidity(tooFew ? "Pick at least two products." : "");
    intentOf(subset).required = counts;
  }
  form.elements.intent.required = said("whole") === "yes";
  if (add) {
    add.hidden = shown().length === subsets.length;
    form.elements.some[0].required = said("whole") === "no";
  }
}

const toneOf = (subset) => getComputedStyle(subset).getPropertyValue("--tone");

function badgeOf(subset) {
  const badge = subset.querySelector(".badge").cloneNode(true);
  badge.style.setProperty("--tone", toneOf(subset));
  return badge;
}

function activate(subset) {
  subset.hidden = false;
  active = subset;
  refresh();
  subset.focus();
}

function addSubset() {
  const next = subsets.find((subset) => subset.hidden);
  if (next) activate(next);
}

function removeSubset(subset) {
  boxes(subset).forEach((box) => (box.checked = false));
  intentOf(subset).value = "";
  subset.hidden = true;
  activate(shown().at(-1));
}

function reply(question, value) {
  form.elements[question].value = value;
  moveOn();
}

function moveOn() {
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
  if (event.shiftKey && picking()) addSubset();
  else if (picking() && !typing && picked(active).length && !intentOf(active).value) intentOf(active).focus();
  else form.requestSubmit();
}

// Whether the key was used up.
function press(event) {
  const { key, target } = event;
  const typing = target.matches("input:not([type])");
  if (key === "Escape") stepBack(typing);
  else if (key === "Enter" && !target.matches("a, button, summary")) enter(event, typing);
  else if (typing || key.length > 1 || key === " ") return false;
  else if (/\d/.test(key)) pick((Number(key) + 9) % 10);
  else if (picking() || said("whole") === "yes") {
    (picking() ? intentOf(active) : form.elements.intent).focus();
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
form.addEventListener("input", refresh);
for (const radio of form.querySelectorAll("[type=radio]")) {
  // An arrow key also clicks a radio button (with no `detail`), and must leave the focus there.
  radio.addEventListener("click", (event) => event.detail && moveOn());
}
products.forEach((product, n) => product.addEventListener("click", () => pick(n)));
add?.addEventListener("click", addSubset);
for (const subset of subsets) {
  subset.querySelector(".remove").addEventListener("click", () => removeSubset(subset));
  subset.addEventListener("focusin", () => {
    active = subset;
    refresh();
  });
}
refresh();
