// Puts the controller together.

import { loadPhrases } from "../phrases.js";
import { Gauge } from "./gauge.js";
import { Identity } from "./identity.js";
import { Link } from "./link.js";
import { keepAwake, offerFullScreen } from "./screen.js";
import { Tilt } from "./tilt.js";
import { Button, Stick } from "./touch.js";

const byId = (id) => document.getElementById(id);
const [say, offers] = await Promise.all([
  loadPhrases("/static/controller"),
  fetch("/offers.json").then((response) => response.json()),
]);

const identity = new Identity();
const gauge = new Gauge(say);
const changed = () => link.sendSample();
const steer = new Stick(byId("steer"), "x", changed);
const drive = new Stick(byId("drive"), "y", changed);
const buttons = Array.from(document.querySelectorAll("[data-button]"), (each) => new Button(each, changed));
const tilt = new Tilt(() => document.hidden || changed());
let hasPaired = false;
let paused = false;

const link = new Link(identity, {
  controls,
  onStatus: (status, roundTripMs) => gauge.showStatus(status, roundTripMs),
  onState(state) {
    gauge.showState(state);
    if (state === "code") askCode(hasPaired ? "code.changed" : identity.code ? "code.wrong" : "code.why");
    if (state === "code" || state === "connected") hasPaired = state === "connected";
  },
});

function controls() {
  const sample = {
    x: steer.value,
    y: drive.value,
    held: buttons.filter((button) => button.finger !== null).map((button) => button.name),
    presses: Object.fromEntries(buttons.map((button) => [button.name, button.presses])),
  };
  if (tilt.on && !paused && steer.finger === null && !document.querySelector(".sheet:not([hidden])")) {
    Object.assign(sample, tilt.read());
    steer.show(sample.x);
  }
  return sample;
}

/** Lets go of everything. Tilt has no finger to lift, so it rests until the next touch. */
function letGo() {
  paused = true;
  for (const control of [steer, drive, ...buttons]) control.release();
  changed();
}

function openSheet(id) {
  letGo();
  byId(id).hidden = false;
}

function askCode(reason) {
  byId("code-reason").textContent = say(reason);
  byId("code-reason").classList.toggle("wrong", reason === "code.wrong");
  byId("code").value = "";
  openSheet("code-sheet");
  byId("code").focus();
}

function onSubmit(id, changes) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    document.activeElement.blur();
    byId(id).hidden = true;
    identity.update(changes());
    showName();
    link.join();
  });
}

function showName() {
  byId("name").textContent = identity.name || say("name.title");
}

/** Shows the phrases `topic` and `topic.title`. With `accepted`, it also offers `topic.yes`. */
function notice(topic, accepted) {
  byId("notice-title").textContent = say(accepted ? `${topic}.title` : "tilt.off");
  byId("notice-text").textContent = say(topic);
  byId("notice-yes").hidden = !accepted;
  byId("notice-yes").textContent = say(`${topic}.yes`);
  byId("notice-no").textContent = say("tilt.touch");
  byId("notice-no").onclick = () => (byId("notice").hidden = true);
  byId("notice-yes").onclick = () => {
    byId("notice").hidden = true;
    accepted();
  };
  openSheet("notice");
}

function offerTilt() {
  if (window.isSecureContext) notice("tilt.level", startTilt);
  else notice("tilt.insecure", () => location.assign(identity.secureLink(offers.https_port)));
}

async function startTilt() {
  const reason = await tilt.start();
  if (reason) {
    tilt.stop();
    notice(`tilt.${reason}`);
  } else {
    tilt.calibrate();
    paused = false;
  }
  showTilt();
}

function showTilt() {
  byId("tilt").setAttribute("aria-pressed", tilt.on);
  byId("steer-caption").textContent = say(tilt.on ? "steer.tilt" : "steer");
  steer.show(0);
}

byId("tilt").addEventListener("click", () => {
  if (!tilt.on) return offerTilt();
  tilt.stop();
  showTilt();
});
byId("rename").addEventListener("click", () => {
  byId("new-name").value = identity.name;
  openSheet("name-sheet");
  byId("new-name").focus();
});
onSubmit("code-sheet", () => ({ code: byId("code").value }));
onSubmit("name-sheet", () => ({ name: byId("new-name").value.trim() }));

byId("pad").addEventListener("pointerdown", () => (paused = false), { capture: true });
byId("pad").addEventListener("contextmenu", (event) => event.preventDefault());
// Safari zooms on a second finger whatever touch-action says.
byId("pad").addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
document.addEventListener("visibilitychange", letGo);
for (const type of ["blur", "pagehide", "orientationchange"]) window.addEventListener(type, letGo);
screen.orientation?.addEventListener("change", letGo);

for (const each of document.querySelectorAll(".apk")) {
  each.hidden = !offers.apk;
  if (offers.apk) each.href = offers.apk;
}
showName();
keepAwake();
offerFullScreen(byId("full-screen"));
if (identity.code) link.join();
else link.enter("code");
if (identity.wantsTilt) offerTilt();
