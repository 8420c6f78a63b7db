// Loads the page again, once the hub answers, if one of its scripts or style sheets did not arrive.

window.addEventListener(
  "error",
  ({ target }) => {
    if (!target.matches?.("script, link[rel=stylesheet]")) return;
    setInterval(() => fetch("/").then(() => location.reload(), () => {}), 2000);
  },
  { capture: true },
);
