// Records, moves and forgets launches.
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const path = `/v1/launches/${encodeURIComponent(form.dataset.id)}`;
  service.tell("");
  if (submitter?.name === "forget") await service.call(path, "DELETE");
  else await service.call(path, "PUT", { day: form.elements.day.value });
  const page = new DOMParser().parseFromString(await (await service.call("/results")).text(), "text/html");
  document.getElementById("results").replaceWith(page.getElementById("results"));
  document.getElementById(form.dataset.id)?.focus();
});
