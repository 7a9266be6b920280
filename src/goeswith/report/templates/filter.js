// Searches, filters and sorts the cards by their data attributes.
const form = document.getElementById("filters");
const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f'’‘`´ʼ]/g, "").toLowerCase();
// What is left of a word is in both its singular and its plural.
const stem = (word) => word.replace(/(?<=...)(ies|ves|es|fe|s|y)$/, "");
const places = new Map();

function apply() {
  const { text, sort, ...facets } = Object.fromEntries(new FormData(form));
  const words = plain(text).split(/\s+/).map(stem);
  const matches = ({ dataset }) =>
    words.every((word) => plain(dataset.text).includes(word)) &&
    Object.entries(facets).every(([name, value]) => !value || dataset[name].includes(value));

  for (const section of document.querySelectorAll("[data-cards]")) {
    const cards = [...section.querySelectorAll(".bundle")];
    for (const card of cards) {
      if (!places.has(card.id)) places.set(card.id, places.size);
      card.hidden = !matches(card);
    }
    section.hidden = cards.every((card) => card.hidden);
    const sorted = [...cards].sort(
      (a, b) => (sort && b.dataset[sort] - a.dataset[sort]) || places.get(a.id) - places.get(b.id),
    );
    // Moving a card takes the focus off its buttons, so they stay put unless the order differs.
    if (sorted.some((card, at) => card !== cards[at])) cards[0].parentNode.append(...sorted);
  }
  const all = document.querySelectorAll("[data-cards] .bundle").length;
  const shown = document.querySelectorAll("[data-cards] .bundle:not([hidden])").length;
  document.getElementById("shown").value =
    shown === all ? "" : shown ? `${shown} of ${all} shown` : "Nothing matches.";
}

if (form) {
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  // A link to a card must reach it even when the card is filtered out.
  document.addEventListener("click", ({ target }) => {
    const card = document.getElementById(target.closest("a")?.hash.slice(1));
    if (card?.hidden) {
      form.reset();
      apply();
    }
  });
  apply();
}
