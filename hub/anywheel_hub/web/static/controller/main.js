// Puts the controller together.

import { fetchJson, loadPhrases } from "../phrases.js";
import { Gauge, write } from "./gauge.js";
import { Heats } from "./heats.js";
import { Identity } from "./identity.js";
import { Link } from "./link.js";
import { keepAwake, offerFullScreen } from "./screen.js";
import { Sheets } from "./sheets.js";
import { Tilt } from "./tilt.js";
import { Button, Stick } from "./touch.js";

const byId = (id) => document.getElementById(id);
const offers = fetchJson("/offers.json"); // driving does not wait for these
const say = await loadPhrases("/static/controller");

const identity = new Identity();
const gauge = new Gauge(say);
const sheets = new Sheets(say, () => letGo(false));
const changed = () => link.sendSample();
const steer = new Stick(byId("steer"), "x", changed);
const drive = new Stick(byId("drive"), "y", changed);
const buttons = Array.from(document.querySelectorAll("[data-button]"), (each) => new Button(each, changed));
const tilt = new Tilt(() => document.hidden || changed());
const action = buttons.find((button) => button.name === "action");
const heats = new Heats(say, sheets, { touch: () => action.pressed(), askName });
let hasPaired = false;
let tiltRests = false;
let shortName = "";

const link = new Link(identity, {
  controls,
  onStatus(status, roundTripMs) {
    gauge.showStatus(status, roundTripMs, heats.follow(status));
    shortName = status.short_name;
    if (status.prompt === "drive") stopAskingName();
    showName();
  },
  onState(state) {
    gauge.showState(state);
    if (state === "code") askCode();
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
  if (sheets.open) {
    sample.busy = true; // the hub then keeps the seat, even while the browser warns of the certificate
  } else if (tilt.on && !tiltRests && steer.finger === null) {
    Object.assign(sample, tilt.read());
    steer.show(sample.x);
  }
  return sample;
}

/** Lets go of everything. Tilt has no finger to lift, so it may be told to rest. */
function letGo(restTilt) {
  for (const control of [steer, drive, ...buttons]) control.release();
  showTilt(restTilt);
  changed();
}

function askCode() {
  const why = identity.code ? "code.wrong" : identity.hadBadCode ? "code.digits" : "code.why";
  sheets.askCode(hasPaired ? "code.changed" : why, (code) => rejoin({ code }));
}

function askName() {
  stopAskingName();
  sheets.askName(identity.name, (name) => rejoin({ name }));
}

function stopAskingName() {
  if (!identity.wasAskedName) identity.update({ wasAskedName: true });
  showName();
}

function rejoin(changes) {
  identity.update(changes);
  showName();
  link.join();
}

function showName() {
  const name = identity.name;
  write("name", name || shortName || say("name.title"));
  write("short-name", name ? shortName : ""); // the big screen falls back on it for letters that it cannot draw
  byId("pad").classList.toggle("asking", !identity.wasAskedName && shortName !== "");
}

function offerTilt() {
  if (window.isSecureContext) sheets.notice("tilt.level", () => startTilt(null));
  else sheets.notice("tilt.insecure", async () => location.assign(identity.secureLink((await offers).https_port)));
}

/** With the level from before a reload, or else with the phone's pose now. */
async function startTilt(level) {
  if (!level) sheets.show(null);
  const reason = await tilt.start();
  if (!reason) {
    tilt.calibrate(level);
    identity.update({ level: tilt.level });
    showTilt(false);
    return;
  }
  stopTilt();
  if (sheets.open) return;
  if (level && reason === "denied") offerTilt(); // an iPhone grants it only after a tap
  else sheets.notice(`tilt.${reason}`);
}

function stopTilt() {
  tilt.stop();
  identity.update({ level: null });
  showTilt(false);
}

function showTilt(rests) {
  tiltRests = rests;
  byId("tilt").setAttribute("aria-pressed", tilt.on);
  write("steer-caption", say(!tilt.on ? "steer" : rests ? "steer.resting" : "steer.tilt"));
  if (steer.finger === null) steer.show(0);
}

byId("tilt").addEventListener("click", () => (tilt.on ? stopTilt() : offerTilt()));
for (const id of ["rename", "ask-yes"]) byId(id).addEventListener("click", askName);
byId("ask-no").addEventListener("click", stopAskingName);

byId("pad").addEventListener("pointerdown", () => showTilt(false), { capture: true });
byId("pad").addEventListener("contextmenu", (event) => event.preventDefault());
// Safari zooms on a second finger whatever touch-action says.
byId("pad").addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
document.addEventListener("visibilitychange", () => letGo(document.hidden));
for (const type of ["blur", "pagehide", "orientationchange"]) window.addEventListener(type, () => letGo(true));
screen.orientation?.addEventListener("change", () => letGo(true));
window.addEventListener("focus", () => showTilt(false));

offers.then(({ apk }) => {
  for (const each of apk ? document.querySelectorAll(".apk") : []) Object.assign(each, { href: apk, hidden: false });
});
showName();
keepAwake();
offerFullScreen(byId("full-screen"));
if (identity.wantsTilt) offerTilt();
else if (identity.level && window.isSecureContext) startTilt(identity.level);
if (identity.code) link.join();
else link.enter("code");
