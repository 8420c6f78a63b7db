// The panel beside the steps. It goes on asking while hidden, since the last check is passed in the car's window.

import { language } from "../phrases.js";
import { element, rich } from "./markup.js";
import { Watch, isPlugged, portTrouble } from "./watch.js";

const EVERY_MS = 80;
const RETRY_MS = 1000;
const FULL_TILT_MG = 1024;

const panel = document.querySelector("#live");
const part = (name) => panel.querySelector(`[data-part="${name}"]`);
const watches = new Map();
let shownHints = "";

/** What the boards have done so far no longer counts. */
export const startAfresh = () => watches.clear();

/** Calls `checks.tick` with the name of each check that the board passes. */
export async function followBoard(say, checks) {
  for (;;) {
    const feed = await ask();
    if (feed.boards) showFeed(feed, say, checks);
    else show(feed.trouble, null, [say(`advice.${feed.trouble}`)], say);
    await new Promise((resume) => setTimeout(resume, feed.boards ? EVERY_MS : RETRY_MS));
  }
}

async function ask() {
  try {
    const answer = await fetch(`/lesson/live?lang=${language}`, { signal: AbortSignal.timeout(5000) });
    return answer.status === 403 ? { trouble: "elsewhere" } : await answer.json();
  } catch {
    return { trouble: "no_hub" };
  }
}

function showFeed(feed, say, { tick, isTicked }) {
  if (!isPlugged(feed)) {
    startAfresh();
    const trouble = portTrouble(feed);
    return show(trouble, null, [say(`advice.${trouble}`)], say);
  }
  tick("plugged");
  if (!feed.boards.length) return show("silent", null, [say("advice.silent")], say); // a radio bridge, alone
  const board = chosen(feed.boards);
  if (!watches.has(board.name)) watches.set(board.name, new Watch());
  const { hints, passed } = watches.get(board.name).see(board, performance.now(), say, isTicked);
  passed.forEach(tick);
  if (board.live) show("sending", board, hints, say);
  else if (hints.length) show("unreadable", null, hints, say);
  else show("silent", null, [say("advice.silent")], say);
}

/** The board picked in the menu, which appears once there are several; until then, one that shows life. */
function chosen(boards) {
  const menu = part("boards");
  const names = boards.map((each) => each.name);
  if (menu.dataset.names !== names.join()) {
    menu.dataset.names = names.join();
    menu.replaceChildren(...names.map((name) => new Option(name)));
    menu.hidden = names.length < 2;
    menu.onchange = () => (menu.dataset.picked = menu.value);
  }
  const board =
    boards.find((each) => each.name === menu.dataset.picked) ??
    boards.find((each) => each.live) ??
    boards.find((each) => Object.keys(each.faults).length) ??
    boards.at(-1);
  if (document.activeElement !== menu) menu.value = board.name;
  return board;
}

function show(state, board, hints, say) {
  if (panel.dataset.state !== state) {
    panel.dataset.state = state;
    part("state").textContent = say(`state.${state}`);
  }
  part("tilt").textContent = board?.tilt ?? "–";
  part("buttons").textContent = board?.buttons ?? "–";
  part("rate").textContent = board ? Math.round(board.rate_hz) : "–";
  const turn = Math.asin(Math.max(-1, Math.min(1, (board?.tilt ?? 0) / FULL_TILT_MG)));
  part("board").style.rotate = `${turn}rad`;
  part("a").classList.toggle("down", board?.buttons === -1);
  part("b").classList.toggle("down", board?.buttons === 1);
  if (shownHints !== hints.join()) {
    shownHints = hints.join();
    part("hints").replaceChildren(...hints.map((hint) => element("p", "", ...rich(hint, say))));
  }
}
