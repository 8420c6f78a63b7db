// Keeps the answers through a reload or a change of language, sends them once, and shows the runner's reply.

const form = document.querySelector("form");
const button = form.querySelector("button");
const problem = document.querySelector("#problem");
const here = location.pathname;
const answers = () => new URLSearchParams(new FormData(form));

/** A browser may refuse storage and workers. The form works without them. */
async function ifAllowed(work) {
  try {
    return await work();
  } catch {
    return null;
  }
}

ifAllowed(() => {
  for (const [item, rating] of new URLSearchParams(localStorage.getItem(here) ?? "")) form.elements[item].value = rating;
});
form.onchange = () => ifAllowed(() => localStorage.setItem(here, answers()));

const worker = ifAllowed(() => navigator.serviceWorker.register(`${here}?worker`, { scope: here }));
const keepForReloads = (reply) => ifAllowed(async () => (await caches.open(here)).put(here, await reply));
const formKept = keepForReloads(ifAllowed(() => fetch(location.href)));

form.onsubmit = async (event) => {
  event.preventDefault();
  button.disabled = true;
  problem.textContent = "";
  await Promise.all([worker, formKept]); // the runner may end as soon as it has the answers
  const reply = await fetch(location.href, { method: "POST", body: answers() }).catch(() => null);
  if (!reply?.ok) {
    problem.textContent = reply?.status === 500 ? problem.dataset.unsaved : problem.dataset.stopped;
    button.disabled = false;
    return;
  }
  await keepForReloads(reply.clone());
  await ifAllowed(() => localStorage.removeItem(here));
  document.body = new DOMParser().parseFromString(await reply.text(), "text/html").body;
};
