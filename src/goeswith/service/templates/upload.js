// Sends the files, then follows the job. A page that is opened midway follows it too.
const form = document.getElementById("upload");
const working = document.getElementById("working");

function show(steps) {
  form.querySelector("fieldset").disabled = Boolean(steps);
  working.hidden = !steps;
  const lines = (steps ?? []).map((step) =>
    Object.assign(document.createElement("li"), { textContent: step }),
  );
  working.querySelector("ol").replaceChildren(...lines);
}

const progress = async () => (await service.call("/upload/progress")).json();

async function follow(job) {
  while (job.state === "running") {
    show(job.steps);
    await new Promise((resolve) => setTimeout(resolve, 250));
    job = await progress();
  }
  if (job.state === "done") return location.assign("/");
  if (!job.error) throw new Error("goeswith was restarted: send the files again.");
  // Messages name the command's options, which on this page are fields.
  if (!/\s\(?--[a-z]/.test(job.error)) throw new Error(job.error);
  form.querySelector("details").open = true;
  throw new Error(`${job.error} On this page, that is under “More options”.`);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const data = new FormData();
  let bytes = 0;
  for (const [name, value] of new FormData(form)) {
    if (value instanceof File ? value.name : value) data.append(name, value);
    bytes += value.size ?? 0;
  }
  if (bytes > form.dataset.limit) {
    throw new Error("These files are too large to upload: zip them, or use `goeswith discover`.");
  }
  service.tell("");
  show(["Sending the files"]);
  try {
    await follow(await (await service.call("/upload", "POST", data)).json());
  } finally {
    show(null);
  }
});

progress().then((job) => job.state === "running" && follow(job).finally(() => show(null)));
