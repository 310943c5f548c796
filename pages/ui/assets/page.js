// The few things that Streamlit cannot do from Python.
if (!window.glassloop) {
  window.glassloop = true;

  // A panel that you opened stays open when new events redraw it.
  const opened = new Set();
  document.addEventListener("toggle", ({ target }) => {
    if (target.matches(".gl-panel")) opened[target.open ? "add" : "delete"](target.id);
  }, true);
  new MutationObserver((changes) => {
    if (!opened.size) return;
    for (const node of changes.flatMap((change) => [...change.addedNodes])) {
      node.querySelectorAll?.(".gl-panel").forEach((panel) => { panel.open ||= opened.has(panel.id); });
    }
  }).observe(document.body, { childList: true, subtree: true });

  // Links to our own pages switch page without a reload. Links in answers open a new tab.
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.(".gl a");
    if (!link || event.ctrlKey || event.metaKey) return;
    if (link.matches(".gl-link")) {
      event.preventDefault();
      history.pushState({}, "", link.href);
      dispatchEvent(new PopStateEvent("popstate"));
    } else {
      Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    }
  });

  // In Safari, the Enter that picks a Chinese character would also send the message.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.keyCode === 229) event.stopPropagation();
  }, true);
}
