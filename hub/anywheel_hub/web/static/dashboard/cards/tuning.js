import { act } from "../actions.js";
import { Rows, setAttribute, setText } from "../view.js";
import { t } from "../words.js";

const PLOT_STEPS = 200;
const TIMES = ["delay_ms", "jitter_ms"];

/** The hub's shape_axis. The dots are the hub's own figures, so they would show up any difference. */
function shape(value, { dead_zone, curve, invert }) {
  const size = (Math.max(0, Math.abs(value) - dead_zone) / (1 - dead_zone)) ** curve;
  return (invert ? -1 : 1) * Math.sign(value) * size;
}

const clamp = (value) => Math.max(-1, Math.min(1, value));
const figure = (value) => value.toLocaleString(document.documentElement.lang, { minimumFractionDigits: 2 });

export default function (card) {
  let shapings = {};
  let isKindChosen = false;
  let hub = "";
  let tunedOn = null; // the run of the hub that took the last change
  let plotted = "";
  const unsent = new Map(); // changes by kind: while one is on its way, only the newest waits
  let isSending = false;

  const kinds = new Rows(card.kind, "option", {
    draw(row, kind) {
      setAttribute(row.root, "value", kind);
      setText(row.root, t(`kind_${kind}`));
    },
  });
  const dots = new Rows(card.dots, "dot", {
    draw(row, source) {
      setAttribute(row.root, "data-seat", source.seat);
      row.root.style.left = `${50 + 50 * clamp(source.unshaped_steer)}%`;
      row.root.style.top = `${50 - 50 * source.steer}%`;
    },
  });

  function showShaping(shaping) {
    const { dead_zone, curve, invert } = shaping;
    const signature = JSON.stringify([dead_zone, curve, invert]);
    setText(card.dead_zoneValue, `${Math.round(dead_zone * 100)} %`);
    setText(card.curveValue, figure(curve));
    for (const key of TIMES) {
      setText(card[`${key}Value`], `${shaping[key]}\u00a0ms`);
      if (card[key].valueAsNumber !== shaping[key]) card[key].value = shaping[key];
    }
    if (signature === plotted) return;
    plotted = signature;
    card.dead_zone.value = dead_zone;
    card.curve.value = curve;
    card.invert.checked = invert;
    const inputs = Array.from({ length: PLOT_STEPS + 1 }, (_, step) => (2 * step) / PLOT_STEPS - 1);
    card.line.setAttribute("points", inputs.map((x) => `${x},${-shape(x, shaping)}`).join(" "));
    card.band.setAttribute("x", -dead_zone);
    card.band.setAttribute("width", 2 * dead_zone);
  }

  async function tune(change) {
    const kind = card.kind.value;
    isKindChosen = true;
    showShaping(Object.assign(shapings[kind], change));
    unsent.set(kind, { ...unsent.get(kind), ...change });
    setText(card.saved, t("saving"));
    if (isSending) return;
    isSending = true;
    for (const [each, changes] of unsent) {
      unsent.delete(each);
      tunedOn = (await act("tune", { kind: each, ...changes })) && hub;
    }
    isSending = false;
  }

  card.kind.onfocus = () => (isKindChosen = true);
  card.kind.onchange = () => {
    isKindChosen = true;
    showShaping(shapings[card.kind.value]);
  };
  card.dead_zone.oninput = () => tune({ dead_zone: card.dead_zone.valueAsNumber });
  card.curve.oninput = () => tune({ curve: card.curve.valueAsNumber });
  for (const key of TIMES) card[key].oninput = () => tune({ [key]: card[key].valueAsNumber });
  card.invert.onchange = () => tune({ invert: card.invert.checked });
  let defaults = {};
  card.reset.onclick = () => {
    const { dead_zone, curve, invert, delay_ms, jitter_ms } = defaults[card.kind.value];
    tune({ dead_zone, curve, invert, delay_ms, jitter_ms });
  };

  return (info) => {
    const live = info.sources.filter((source) => source.status === "live" && source.kind in info.shaping);
    hub = info.hub;
    defaults = info.default_shaping;
    kinds.show(Object.keys(info.shaping));
    if (!isKindChosen) {
      const likeliest = live.find((source) => source.kind !== "keyboard");
      card.kind.value = likeliest?.kind ?? "phone";
      isKindChosen = Boolean(likeliest);
    }
    const ofKind = live.filter((source) => source.kind === card.kind.value);
    dots.show(ofKind);
    setText(card.caption, t(ofKind.length ? "plot_dots" : "plot_no_dots"));
    if (isSending) return;
    shapings = info.shaping;
    showShaping(shapings[card.kind.value]);
    const { saving, error, path } = info.settings_file;
    setText(card.saved, t(saving ? "saving" : error ? "not_saved" : tunedOn === hub ? "saved" : "saves_itself"));
    setAttribute(card.saved, "title", path);
  };
}
