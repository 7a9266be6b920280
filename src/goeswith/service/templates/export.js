// Shows what publishing will change, and publishes once the owner agrees.
const form = document.getElementById("publish");

form?.addEventListener("change", () => document.getElementById("plan").replaceChildren());

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const seen = event.submitter?.value ?? "";
  const status = form.querySelector("[role=status]");
  const controls = [...form.elements];
  service.tell("");
  status.textContent = seen ? "Publishing. A large shop can take some minutes." : "Reading the shop.";
  for (const control of controls) control.disabled = true;
  try {
    const body = { links: form.elements.links.checked, seen };
    const response = await service.call(seen ? "/export/publish" : "/export/plan", "POST", body);
    document.getElementById("plan").outerHTML = await response.text();
  } catch (error) {
    document.getElementById("plan").replaceChildren();
    // With no answer, there is no telling how far it got.
    throw seen && !error.cause ? new Error("goeswith stopped answering. Publish again to finish.") : error;
  } finally {
    status.textContent = "";
    for (const control of controls) control.disabled = false;
  }
});
