// Sends the example beside each operation, and shows the answer.
document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const key = document.getElementById("key").value.trim();
  const shown = form.querySelector("pre");
  try {
    const response = await fetch(form.elements.path.value, {
      method: form.dataset.method,
      headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
      credentials: "omit", // or an empty key would act as the signed-in owner
      body: form.elements.body?.value,
    });
    shown.textContent = `${response.status}\n${JSON.stringify(await response.json(), null, 2)}`;
  } catch (error) {
    shown.textContent = error.message;
  }
  shown.hidden = false;
});
