// A page can load between the two clicks of a double click. So that the second does not answer a
// question that nobody has seen, the spot where the last page was clicked is covered for a moment.
const DOUBLE_CLICK_MS = 500;
const PAGE_LOAD_MS = 5000;

const last = JSON.parse(sessionStorage.getItem("click"));
sessionStorage.removeItem("click");
if (last && performance.timeOrigin - last.time < PAGE_LOAD_MS) {
  const cover = Object.assign(document.createElement("div"), { className: "cover" });
  Object.assign(cover.style, { left: `${last.x}px`, top: `${last.y}px` });
  cover.addEventListener("mousedown", (event) => event.preventDefault());
  document.body.append(cover);
  setTimeout(() => cover.remove(), DOUBLE_CLICK_MS);
}
addEventListener("click", ({ clientX: x, clientY: y, detail, target }) => {
  if (detail && target.closest("a, button")) {
    sessionStorage.setItem("click", JSON.stringify({ x, y, time: Date.now() }));
  }
});
// Nor may Enter, held down, press a button on the next page.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
});
