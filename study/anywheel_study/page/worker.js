// The runner ends with the last questionnaire. A reload after that gets the page that form.js kept.

addEventListener("fetch", (event) => {
  if (event.request.mode !== "navigate") return;
  event.respondWith(fetch(event.request).catch(() => caches.match(new URL(event.request.url).pathname)));
});
