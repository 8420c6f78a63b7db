// Puts the lesson together from its phrases, and keeps the ticks.

import { language, loadPhrases } from "../phrases.js";
import { pictures } from "./blocks.js";
import { followBoard, startAfresh } from "./live.js";
import { element, rich } from "./markup.js";

// `own` checks are ticked by the learner, `live` ones by the board.
const STEPS = [
  { name: "ready", minutes: 3, own: ["project"], live: ["plugged"] },
  { name: "tilt", minutes: 4, blocks: true, own: ["leans"], live: [] },
  { name: "buttons", minutes: 6, blocks: true, own: ["numbers"], live: [] },
  { name: "send", minutes: 3, blocks: true, own: ["data"], live: [] },
  { name: "arrow", minutes: 6, blocks: true, own: ["points"], live: [] },
  { name: "download", minutes: 4, blocks: true, own: [], live: ["lines", "fast", "left", "right", "a", "b"] },
  { name: "drive", minutes: 4, own: [], live: ["moving"] },
];

const say = await loadPhrases("/static/lesson");
const phrase = (name, look, key) => element(name, look, ...rich(say(key), say));
const find = (selector) => document.querySelector(selector);

/** The keys prefix.1, prefix.2 and so on, for as long as there are phrases. */
function numbered(prefix) {
  const keys = [];
  for (let key; say((key = `${prefix}.${keys.length + 1}`)) !== key; ) keys.push(key);
  return keys;
}

function check(name, isLive) {
  const box = Object.assign(element("input"), { type: "checkbox", name, disabled: isLive, onchange: keepTicks });
  return element("label", isLive ? "by-board" : "", box, phrase("span", "", `check.${name}`));
}

function section({ name, minutes, blocks, own, live }, index) {
  const time = element("span", "muted minutes", say("minutes", { minutes }));
  const title = element("h2", "", element("span", "number", index + 1), say(`${name}.title`), time);
  const work = element("div", "work", element("ol", "", ...numbered(name).map((key) => phrase("li", "", key))));
  if (blocks) {
    const loops = pictures(name, STEPS.map((each) => each.name));
    // The arrow's step changes only its own loop.
    work.append(element("figure", "", ...(name === "arrow" ? loops.slice(-1) : loops)));
  }
  const checks = element("div", "checks", element("h3", "", say(own.length ? "check_own" : "check_live")));
  checks.append(...own.map((each) => check(each, false)), ...live.map((each) => check(each, true)));
  const node = element("section", "panel step", title, phrase("p", "idea", `${name}.idea`), work, checks);
  return Object.assign(node, { id: name });
}

// They last as long as the tab, through a change of language, and the next learner starts afresh.
function keepTicks() {
  const ticked = [...document.querySelectorAll("input:checked")].map((box) => box.name);
  history.replaceState({ ticked }, "");
  for (const { name } of STEPS) {
    const isDone = !find(`#${name} input:not(:checked)`);
    for (const node of [find(`#${name}`), find(`#progress [href="#${name}"]`)]) node.classList.toggle("done", isDone);
  }
  const open = STEPS.filter(({ name }) => !find(`#${name}.done`));
  find("#finished").hidden = open.length > 0;
  find("#nearly").hidden = open.length === 0 || !find("#drive.done");
  const links = open.map(({ name }) => Object.assign(element("a", "", say(`${name}.title`)), { href: `#${name}` }));
  find("#nearly span:last-child").replaceChildren(...links.flatMap((link) => [" · ", link]).slice(1));
}

const isTicked = (name) => document.getElementsByName(name)[0].checked;

function tick(name) {
  const box = document.getElementsByName(name)[0];
  if (!box || box.checked) return;
  box.checked = true;
  keepTicks();
}

find("#steps").append(...STEPS.map(section));
for (const [index, { name }] of STEPS.entries()) {
  const link = Object.assign(element("a", "number", index + 1), { href: `#${name}`, title: say(`${name}.title`) });
  find("#progress").append(link);
}
for (const node of document.querySelectorAll("[data-rich]")) node.append(...rich(say(node.dataset.rich), say));
for (const list of ["try", "teacher"]) find(`#${list} ul`).append(...numbered(list).map((key) => phrase("li", "", key)));
for (const key of numbered("fault")) {
  find("#faults tbody").append(element("tr", "", phrase("td", "", key), phrase("td", "", `${key}.cure`)));
}

for (const button of document.querySelectorAll("[data-language]")) {
  button.setAttribute("aria-pressed", button.dataset.language === language);
  button.onclick = () => {
    history.replaceState(history.state, "", `?lang=${button.dataset.language}`);
    location.reload();
  };
}
find("#print").onclick = () => print();
find("#again").onclick = () => {
  for (const box of document.querySelectorAll("input")) box.checked = false;
  startAfresh();
  keepTicks();
};
addEventListener("hashchange", keepTicks); // a jump to a step is a new entry in the history
history.state?.ticked?.forEach(tick);
followBoard(say, { tick, isTicked });
