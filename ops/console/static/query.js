// Ctrl+Enter runs the query.

document.querySelector("textarea")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    document.forms.namedItem("editor")?.requestSubmit();
  }
});
