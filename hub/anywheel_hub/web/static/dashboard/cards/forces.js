import { act } from "../actions.js";
import { Field, Rows, setAttribute, setText } from "../view.js";
import { t } from "../words.js";

const SLIDERS = ["centring", "torque_gain", "torque_damping"];
const SWITCHES = ["tyre_forces", "invert_force"];

export default function (card) {
  const fields = Object.fromEntries([...SLIDERS, ...SWITCHES].map((key) => [key, new Field(card[key])]));
  let defaults = {};
  let tested = null;

  const showPercent = (key) => setText(card[`${key}Value`], `${Math.round(card[key].valueAsNumber * 100)}\u00a0%`);

  const tune = (changes) => act("tune", { kind: "gamepad", ...changes });
  for (const key of SLIDERS) {
    card[key].oninput = () => showPercent(key);
    card[key].onchange = () => fields[key].send(tune({ [key]: card[key].valueAsNumber }));
  }
  for (const key of SWITCHES) card[key].onchange = () => fields[key].send(tune({ [key]: card[key].checked }));
  // The limit and the direction suit the wheel, and a reset of those could hurt.
  card.reset.onclick = () => {
    const { tyre_forces, torque_gain, torque_damping } = defaults;
    tune({ tyre_forces, torque_gain, torque_damping });
  };
  card.cure.onclick = () => tune({ invert_force: !tested.invert_force });

  const wheels = new Rows(card.wheels, "force-wheel", {
    key: (wheel) => wheel.device,
    setUp: (row) => (row.test.onclick = () => act("test_force", { device: row.item.device })),
    draw: (row, wheel) => setText(row.name, wheel.name),
  });

  function showTest(plugged, { invert_force }) {
    const name = plugged.find(({ device }) => device === tested?.device)?.name;
    const state = !name ? "idle" : tested.invert_force !== invert_force ? "again" : (tested.outcome ?? "running");
    setText(card.verdict, t(`force_test_${state}`, { name }));
    setAttribute(card.verdict, "data-verdict", state);
    setAttribute(card.cure, "hidden", state !== "reversed" && "");
  }

  return (info) => {
    const { devices, calibration, force_test } = info.gamepads;
    const plugged = devices.filter(({ role }) => role === "wheel");
    const shaping = info.shaping.gamepad;
    defaults = info.default_shaping.gamepad;
    tested = force_test;
    setAttribute(card.root, "hidden", (plugged.length === 0 || calibration !== null) && "");
    wheels.show(plugged);
    showTest(plugged, shaping);
    for (const key in fields) fields[key].show(shaping[key]);
    SLIDERS.forEach(showPercent);
    for (const key of ["torque_gain", "torque_damping"]) card[key].disabled = !shaping.tyre_forces;
    const { saving, error } = info.settings_file;
    setText(card.saved, t(saving ? "saving" : error ? "not_saved" : "saves_itself"));
  };
}
