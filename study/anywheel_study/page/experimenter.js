// Asks the runner for the state of the study several times a second, shows it, and sends the experimenter's wishes.

const POLL_MS = 150;
const PATIENCE_MS = 5000;
const language = document.documentElement.lang;
const byId = (id) => document.getElementById(id);
const words = JSON.parse(byId("words").textContent);
const say = (key, values = {}) => (words[key] ?? key).replace(/{(\w+)}/g, (_, name) => values[name]);
const dialog = document.querySelector("dialog");
const shown = {};
let refusal = "";

function figure(value, unit = "", digits = 0) {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative" };
  return value == null ? "–" : `${value.toLocaleString(language, options)} ${unit}`;
}

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function setAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

/** A list is rebuilt only when it changes, so that a click or a selection in it is not lost. */
function hasChanged(name, value) {
  const before = shown[name];
  shown[name] = JSON.stringify(value);
  return before !== shown[name];
}

const ask = (query, options) =>
  fetch(`${location.pathname}?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS), ...options });

async function send(wish, body = "") {
  const reply = await ask(wish, { method: "POST", body }).catch(() => null);
  refusal = reply?.ok ? "" : say({ 409: "too_late", 500: "unsaved" }[reply?.status] ?? "unsent");
  return reply?.ok;
}

function showNow({ participant, steps, progress, paused, link }) {
  const step = steps.find((one) => one.is_current);
  const count = steps.filter((one) => one.trial).length;
  const phase = progress?.phase ?? (link ? "asking" : paused ? "paused" : "waiting");
  write("participant", participant || "…");
  write("title", step?.title ?? say(participant ? "finished" : "starting"));
  write("place", [step?.trial && say("trial", { number: step.trial, count }), step?.condition].filter(Boolean).join(" · "));
  write("phase", say(`phase.${phase}`));
  byId("phase").dataset.state = phase;
  write("pause", say(paused ? "resume" : "pause"));
  byId("pause").onclick = () => send(paused ? "resume" : "pause");
  byId("done").value = progress?.done ?? 0;
  byId("link").href = link;
  byId("view").className = progress ? "driving" : link ? "asking" : "";
  write("time", progress ? clock(progress.time_s) : "–");
  write("speed", figure(progress?.speed_kmh, "km/h"));
  write("offset", figure(progress?.lane_offset_m, "m", 2));
  write("frames", figure(progress?.frame_rate_hz, "/s"));
  write("events", (progress?.events ?? []).map(([seconds, name]) => `${clock(seconds)} ${name}`).join(" · "));
}

/** The car points to the right, since the map is wide. Places are taken from the car, as SVG's numbers are coarse. */
function showMap({ car, others, cones, lines, route }) {
  const near = ([east, north]) => `${east - car.centre[0]},${north - car.centre[1]}`;
  const path = (some) => some.map((line) => `M${line.map(near).join(" ")}`).join("");
  const [right, left] = [lines[0], lines.at(-1)];
  byId("world").setAttribute("transform", `translate(-15) scale(2 -2) rotate(${-car.yaw_deg})`);
  byId("road").setAttribute("points", [...right, ...left.toReversed()].map(near).join(" "));
  byId("edges").setAttribute("d", path([right, left]));
  byId("lanes").setAttribute("d", path(lines.slice(1, -1)));
  byId("cones").setAttribute("d", path(cones.map((cone) => [cone, cone])));
  byId("shapes").replaceChildren(
    ...[...others, car].map(({ centre, yaw_deg, length_m, width_m }) => {
      const [width, height] = [Math.max(length_m, 1), Math.max(width_m, 1)];
      const transform = `translate(${near(centre)}) rotate(${yaw_deg})`;
      const box = document.createElementNS(byId("map").namespaceURI, "rect");
      return setAttributes(box, { x: -width / 2, y: -height / 2, width, height, rx: 0.5, transform });
    }),
  );
  const northUp = ([east, north]) => `${east - route[0][0]},${route[0][1] - north}`;
  byId("route").setAttribute("points", route.map(northUp).join(" "));
  byId("spot").setAttribute("d", `M${northUp(car.centre)}h0.1`);
  const { x, y, width, height } = byId("route").getBBox();
  byId("overview").setAttribute("viewBox", `${x - 1} ${y - 1} ${width + 2} ${height + 2}`);
}

function showDevice({ name, status = "waiting", rate_hz, gap_ms, dropped, hints, ...controls }) {
  write("device", name || say("device"));
  write("health", say(`health.${status}`));
  byId("health").dataset.state = status;
  write("rate", figure(rate_hz, "Hz"));
  write("gap", figure(gap_ms, "ms"));
  write("dropped", figure(dropped));
  write("hints", (hints ?? []).join(" "));
  for (const id of ["steer", "throttle", "brake"]) byId(id).style.scale = `${controls[id] ?? 0} 1`;
}

function confirmRepeat(number) {
  write("question", say("repeat_question", { number }));
  byId("confirm").onclick = () => send("repeat", number);
  dialog.showModal();
}

function stepRow({ title, condition, trial, is_current, flags, can_repeat, will_repeat }) {
  const marks = [...(flags ?? []).map((flag) => words[`flag.${flag}`] ?? flag), ...(will_repeat ? [say("will_repeat")] : [])];
  const text = element("p", "", title, element("small", "muted", condition, element("b", "", marks.join(", "))));
  const row = element("li", is_current ? "current" : flags ? "done" : "", element("span", "number", trial ?? "?"), text);
  if (can_repeat) {
    row.append(Object.assign(element("button", "quiet", say("repeat")), { onclick: () => confirmRepeat(trial) }));
  }
  return row;
}

function noteRow({ written, kind, trial, time_s, text }) {
  const place = [written.slice(11, 19), trial && say("note_trial", { number: trial }), time_s && clock(time_s)];
  const what = kind === "note" ? text : element("em", "", say(`kind.${kind}`));
  return element("li", "", element("small", "muted", place.filter(Boolean).join(" · ")), what);
}

function show(state) {
  showNow(state);
  showDevice(state.device);
  if (state.progress) showMap(state.progress);
  if (hasChanged("notes", state.notes)) byId("notes").replaceChildren(...state.notes.map(noteRow).reverse());
  if (hasChanged("steps", state.steps)) {
    const list = byId("steps");
    list.replaceChildren(...state.steps.map(stepRow));
    list.scrollTop = (list.querySelector(".current")?.offsetTop ?? 0) - list.clientHeight / 2;
  }
}

const notebook = byId("note").form;
notebook.onsubmit = async (event) => {
  event.preventDefault();
  const [text, button] = [byId("note").value, notebook.querySelector("button")];
  if (!text.trim()) return;
  button.disabled = true;
  if (await send("note", text)) byId("note").value = byId("note").value.replace(text, "");
  button.disabled = false;
};

for (;;) {
  const state = await ask(`state=${language}`).then((reply) => reply.json()).catch(() => null);
  if (state) show(state);
  write("problem", state ? refusal : say("gone"));
  document.body.classList.toggle("gone", !state);
  await new Promise((done) => setTimeout(done, state ? POLL_MS : PATIENCE_MS / 5));
}
