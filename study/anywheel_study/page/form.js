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
  if (localStorage.getItem(here) === null) return;
  const kept = new URLSearchParams(localStorage.getItem(here));
  for (const field of form.querySelectorAll("[name]")) {
    if (field.matches(".typed")) field.value = kept.get(field.name) ?? "";
    else field.checked = kept.getAll(field.name).includes(field.value);
  }
});

let drafts = Promise.resolve();
let isDraftDue = false;

/** Gives the runner the answers so far, one request at a time, so that they outlast a crash. */
function sendDraft() {
  if (isDraftDue || !form.matches(".drafted")) return;
  isDraftDue = true;
  drafts = drafts.then(() => {
    isDraftDue = false;
    return ifAllowed(() => fetch(`${here}?draft`, { method: "POST", body: answers() }));
  });
}

form.oninput = (event) => {
  event.target.closest(".wrong")?.classList.remove("wrong");
  if (!form.querySelector(".wrong")) problem.textContent = "";
  ifAllowed(() => localStorage.setItem(here, answers()));
  sendDraft();
};

// A second click takes back an answer that is optional.
form.onpointerdown = ({ target }) => {
  if (!target.matches(":optional:checked[type=radio]")) return;
  target.onclick = () => {
    target.onclick = null;
    target.checked = false;
    form.oninput({ target });
  };
};

// Enter in a number would send the whole form.
form.onkeydown = (event) => {
  if (event.key === "Enter" && event.target.matches("input.typed")) event.preventDefault();
};

const pageOf = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");

function markWrong(checked) {
  for (const { id } of checked.querySelectorAll(".wrong")) document.getElementById(id).classList.add("wrong");
  form.querySelector(".wrong [name]")?.focus();
}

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
    problem.textContent = problem.dataset[{ 400: "wrong", 500: "unsaved" }[reply?.status] ?? "stopped"];
    if (reply?.status === 400) markWrong(await pageOf(reply));
    button.disabled = false;
    return;
  }
  await keepForReloads(reply.clone());
  await ifAllowed(() => localStorage.removeItem(here));
  document.body = (await pageOf(reply)).body;
};
