// Starts the main job and follows it, with its steps in place of the form.
window.job = {
  progress: async () => (await service.call("/upload/progress")).json(),

  show(form, steps) {
    const working = document.getElementById("working");
    form.querySelector("fieldset").disabled = Boolean(steps);
    const appearing = working.hidden && steps;
    working.hidden = !steps;
    const lines = (steps ?? []).map((step) => Object.assign(document.createElement("li"), { textContent: step }));
    working.querySelector("ol").replaceChildren(...lines);
    if (appearing) working.scrollIntoView({ block: "center" });
  },

  /** Ends on the list, or throws an error that carries the failed job. */
  async follow(form, started) {
    try {
      let now = await started;
      while (now.state === "running") {
        this.show(form, now.steps);
        await new Promise((resolve) => setTimeout(resolve, 250));
        now = await this.progress();
      }
      if (now.state === "done") return location.assign("/");
      throw new Error(now.error || "goeswith was restarted: send the files again.", { cause: now });
    } finally {
      this.show(form, null);
    }
  },

  run(form, data) {
    service.tell("");
    this.show(form, ["Starting"]);
    return this.follow(form, service.call("/upload", "POST", data).then((response) => response.json()));
  },
};
