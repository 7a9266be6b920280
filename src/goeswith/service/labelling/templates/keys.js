// A button with data-key is pressed by that key.
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches(key === "Enter" ? "a, button, summary, input" : "input, textarea")) return;
  document.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`)?.click();
});
