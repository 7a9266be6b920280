// The task is over, so its drafts need not stay on what may be a shared computer.
for (const key of Object.keys(localStorage)) {
  if (key.startsWith(`draft ${location.pathname}/`)) localStorage.removeItem(key);
}
