// Calling the service, for the page's other scripts.
window.service = {
  /** The response, or an error that carries the service's own sentence. */
  async call(path, method = "GET", body = undefined) {
    const json = body && !(body instanceof FormData);
    const response = await fetch(path, {
      method,
      headers: json ? { "Content-Type": "application/json" } : {},
      body: json ? JSON.stringify(body) : body,
    }).catch(() => {
      throw new Error("goeswith does not answer, so nothing was changed. Is it still running?");
    });
    if (response.ok) return response;
    const { detail } = await response.json().catch(() => ({}));
    throw new Error(detail ?? `goeswith answered with error ${response.status}.`, { cause: response.status });
  },

  /** A piece of the page, as the service draws it. */
  async fragment(path, id) {
    const response = await this.call(`${path}?${new URLSearchParams({ id })}`);
    const holder = document.createElement("template");
    holder.innerHTML = await response.text();
    return holder.content.firstElementChild;
  },

  /** Show a sentence in the alert nearest to the person's attention; "" clears it. */
  tell(sentence) {
    const alert = document.querySelector("dialog[open] [role=alert], form [role=alert]");
    const shown = Object.assign(alert ?? document.getElementById("problem"), { textContent: sentence });
    if (sentence) shown.scrollIntoView({ block: "center" });
  },
};

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  service.tell(event.reason.message);
});
