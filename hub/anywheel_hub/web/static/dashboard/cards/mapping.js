import { act, confirmed, tell } from "../actions.js";
import { sourceName } from "../names.js";
import { Rows, setAttribute, setBars, setText } from "../view.js";
import { t } from "../words.js";

const POSES = ["rest", "left", "right", "throttle", "brake"];
const AT_REST = { steer: 0, throttle: 0, brake: 0 };

const figure = (value) =>
  value.toLocaleString(document.documentElement.lang, { maximumSignificantDigits: 6, useGrouping: false });
const way = (channel, from, to) => `${channel}: ${figure(from)} → ${figure(to)}`;
const unsent = (mapping, source) => [...new Set(Object.values(mapping).map(({ channel }) => channel))]
  .filter((channel) => !Object.hasOwn(source.channels, channel));

/** Those that have sent channels, and those that have a mapping, connected or not. */
function devicesOf(info) {
  const sources = new Map(info.sources.map((source) => [source.source, source]));
  const heard = new Map(info.sources.map(({ source, channels }) => [source, info.last_channels[source] ?? channels]));
  for (const [id, channels] of heard) if (Object.keys(channels).length === 0) heard.delete(id);
  const ids = new Set([...heard.keys(), ...Object.keys(info.mappings)]);
  return [...ids].sort().map((id) => {
    const source = sources.get(id)?.status === "live" ? sources.get(id) : null;
    const mapping = info.mappings[id];
    // A board with no serial number is known by its port, so on another port it is a stranger.
    const suits = ([other, each]) => sources.get(other)?.status !== "live" && unsent(each, source).length === 0;
    const offer = source && !mapping ? Object.entries(info.mappings).findLast(suits) : null;
    return { id, name: sourceName(id, info), source, channels: heard.get(id), mapping, offer };
  });
}

function describe({ source, mapping }) {
  if (!mapping) return t("map_none");
  if (!source) return t("map_absent");
  const missing = unsent(mapping, source);
  return missing.length ? t("map_missing", { channels: missing.join(", ") }) : t("map_in_use");
}

export default function (card) {
  let progress = null;
  let seen = { hub: "", learnt: 0, name: "" };
  let wantsFocus = false;

  const learn = (action, more) => act("learn_mapping", { action, step: progress?.step ?? null, ...more });
  for (const action of ["next", "back", "skip", "drop", "finish", "cancel"]) card[action].onclick = () => learn(action);

  const devices = new Rows(card.list, "mapped-device", {
    key: (device) => device.id,
    setUp(row) {
      row.travels = new Rows(row.controls, "mapped-control", {
        draw(line, [control, { channel, rest, full }], held) {
          setText(line.control, t(`map_control_${control}`));
          setText(line.way, way(channel, rest, full));
          setAttribute(line.root, "data-held", held.includes(control));
        },
      });
      row.start.onclick = async () => (wantsFocus = Boolean(await learn("start", { source: row.item.id })));
      row.copy.onclick = () => act("set_mapping", { source: row.item.id, mapping: row.item.offer[1] });
      row.forget.onclick = async () => {
        const { id, name } = row.item;
        if (await confirmed(t("map_forget_question", { name }), t("map_forget_detail"), t("pad_forget"))) {
          await act("set_mapping", { source: id, mapping: null });
        }
      };
    },
    draw(row, device, info) {
      const { id, name, source, mapping, offer } = device;
      const isLearnt = progress?.source === id;
      setAttribute(row.root, "aria-label", name);
      setText(row.name, name);
      setText(row.note, isLearnt ? t("map_learning") : describe(device));
      setAttribute(row.note, "data-warn", Boolean(!isLearnt && source && mapping && unsent(mapping, source).length));
      setText(row.start, t(mapping ? "map_again" : "map_start"));
      row.start.classList.toggle("primary", !mapping);
      setText(row.copy, offer ? t("map_copy", { name: sourceName(offer[0], info) }) : "");
      setAttribute(row.start, "hidden", (isLearnt || !device.channels) && "");
      setAttribute(row.copy, "hidden", (isLearnt || !offer) && "");
      setAttribute(row.forget, "hidden", (isLearnt || !mapping) && "");
      setAttribute(row.bars, "hidden", (isLearnt || !mapping || !source) && "");
      setBars(row, source ?? AT_REST);
      row.travels.show(isLearnt ? [] : Object.entries(mapping ?? {}), source?.held ?? []);
    },
  });

  const pickable = new Rows(card.channels, "mapped-channel", {
    key: ([name]) => name,
    setUp(row) {
      row.root.onclick = () => learn("choose", { channel: row.item[0] === progress.chosen ? null : row.item[0] });
    },
    draw(row, [name, value]) {
      const jobs = Object.keys(progress.mapping).filter((control) => progress.mapping[control].channel === name);
      setText(row.name, name);
      setText(row.value, figure(value));
      setText(row.jobs, jobs.map((control) => t(`map_control_${control}`)).join(", "));
      setAttribute(row.root, "data-guess", progress.guess?.channel === name);
      setAttribute(row.root, "aria-pressed", String(progress.chosen === name));
      setAttribute(row.root, "disabled", progress.step === "rest" && "");
    },
  });

  function remark({ step, measuring, guess, problem }, source) {
    if (measuring) return t(step === "rest" ? "map_measuring_rest" : "map_measuring");
    if (guess) return way(guess.channel, guess.rest, guess.held);
    if (problem && !source) return t("map_problem_silent");
    const { key, values } = problem ?? {};
    return key ? t(`map_problem_${key}`, { ...values, control: t(`map_control_${values.control}`) }) : "";
  }

  function showStep({ source, channels: values }) {
    const { step, measuring, guess, mapping } = progress;
    const number = POSES.indexOf(step) + 1;
    const hasEarlier = step in mapping;
    setText(card.stage, number ? t("pad_stage", { number, count: POSES.length }) : t("pad_optional"));
    setText(card.ask, t(`map_step_${step}`));
    setText(card.remark, remark(progress, source));
    setAttribute(card.remark, "data-good", Boolean(measuring || guess));
    setText(card.help, t(step === "rest" ? "map_help_rest" : "map_help"));
    setText(card.skip, t(hasEarlier ? "map_keep" : "pad_skip"));
    setAttribute(card.skip, "disabled", step === "rest" && "");
    setAttribute(card.back, "disabled", step === "rest" && "");
    setAttribute(card.finish, "disabled", (["rest", "right"].includes(step) || !Object.keys(mapping).length) && "");
    setAttribute(card.drop, "hidden", !hasEarlier && "");
    pickable.show(Object.entries(values ?? {}).sort(([a], [b]) => a.localeCompare(b)));
  }

  return (info) => {
    progress = info.learning;
    const shown = devicesOf(info);
    const learnt = shown.find(({ id }) => id === progress?.source);
    if (info.hub === seen.hub && info.mappings_learnt > seen.learnt && seen.name) tell(t("map_done", { name: seen.name }));
    seen = { hub: info.hub, learnt: info.mappings_learnt, name: learnt?.name ?? "" };
    setAttribute(card.root, "hidden", shown.length === 0 && "");
    devices.show(learnt ? [learnt] : shown, info);
    setAttribute(card.steps, "hidden", !learnt && "");
    if (!learnt) return;
    showStep(learnt);
    if (wantsFocus) card.next.focus(); // so that Enter moves on, with one hand on the wheel
    wantsFocus = false;
  };
}
