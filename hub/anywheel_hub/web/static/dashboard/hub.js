// The line to the hub. The page asks and the hub only answers, so a page that is hidden, stuck or closed
// costs the hub nothing.

const LOOK_EVERY_MS = 66;
const RETRY_AFTER_MS = 1000;
const PATIENCE_MS = 5000;
const SAVING_MS = 120_000;
const COMMAND_LAPSES_MS = 4000; // before the page gives up, so that the hub never acts after that

/** `state` is "offline", "refused" for a wrong key, or "failed" for a hub that answered with an error. */
export class NoHub extends Error {
  constructor(state) {
    super(state);
    this.state = state;
  }
}

/** The hub did not carry out a command. `key` and `values` say why, and the message says it in English. */
export class Refusal extends Error {
  constructor({ error, refusal }) {
    super(error);
    Object.assign(this, refusal);
  }
}

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

let key = "";
let lastCommand = Promise.resolve();
let commandsDone = 0;
let seen = { hub: "", aheadMs: 0 }; // the run of the hub that the page shows, and how its clock compares

/** Moves the key out of the address bar, which visitors may see. */
function takeKey() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given) key = given.replace(/\W/g, "");
  try {
    if (given) sessionStorage.setItem("host-key", key);
    key = sessionStorage.getItem("host-key") ?? "";
    history.replaceState(null, "", location.pathname + location.search);
  } catch {
    // With storage blocked, the key must stay in the address to outlast a reload.
  }
}
takeKey();
addEventListener("hashchange", takeKey);

/** Fetches /dashboard/<path> with the host's key. */
export async function ask(path, options = {}) {
  if (!key) throw new NoHub("refused");
  const response = await fetch(`/dashboard/${path}`, {
    signal: AbortSignal.timeout(PATIENCE_MS),
    ...options,
    headers: { Authorization: `Bearer ${key}` },
    cache: "no-store",
  }).catch(() => null);
  if (!response) throw new NoHub("offline");
  if (!response.ok) throw new NoHub(response.status === 403 ? "refused" : "failed");
  return response;
}

/** Commands reach the hub in the order given. Resolves to the result, or rejects with a Refusal. */
export function command(name, args = {}) {
  const body = JSON.stringify({ v: 1, type: "command", id: 0, name, args });
  const lapses = Math.round(performance.now() + seen.aheadMs + COMMAND_LAPSES_MS);
  const path = `command?${new URLSearchParams({ hub: seen.hub, lapses_ms: lapses })}`;
  const done = lastCommand.then(async () => {
    const reply = await (await ask(path, { method: "POST", body })).json();
    commandsDone += 1;
    if (!reply.ok) throw new Refusal(reply);
    return reply.result;
  });
  lastCommand = done.catch(() => {});
  return done;
}

/** Calls `show("live", info)`, or `show(state)` while there is no hub, for as long as the page is seen. */
export async function watch(show) {
  for (;;) {
    await new Promise(requestAnimationFrame); // which never comes in a hidden tab
    const doneBefore = commandsDone;
    let info;
    try {
      info = await (await ask(`state?lang=${document.documentElement.lang}`)).json();
    } catch (error) {
      show(error.state === "refused" ? "refused" : "offline");
      await pause(RETRY_AFTER_MS);
      continue;
    }
    seen = { hub: info.hub, aheadMs: info.time_ms - performance.now() };
    // A state from before the last command would flick its control back.
    if (commandsDone === doneBefore) show("live", info);
    await pause(LOOK_EVERY_MS);
  }
}

/** Saves an answer of `ask` as a file. A plain link could not carry the host's key. */
export async function save(response, file) {
  const link = Object.assign(document.createElement("a"), { download: file });
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVING_MS);
  return file;
}
