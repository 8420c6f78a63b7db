// Every output and source that can be turned on: ours, with words of their own, and other packages'.

import { act, confirmed, isValid } from "../actions.js";
import { Field, Rows, setAttribute, setText, unfoldWhen } from "../view.js";
import { t } from "../words.js";

// Ours, in the card's order, each with the argument that it has when it is given none.
const USUAL = {
  output_gamepad: "racing",
  output_osc: "127.0.0.1:9000",
  source_osc: "8000",
  output_outgauge: "127.0.0.1:4444",
  output_outsim: "127.0.0.1:4123",
};
const ADDRESS = /^(?:([a-z0-9][\w.-]*) *: *)?(\d{1,5}) *(?:[,;] *[a-z].*)?$/i;
const ECHO_MS = 2000; // how long a switch stays as it was put, before the hub has reported it

const keyOf = ({ role, name }) => `${role}_${name}`;
const placeOf = (plugin) => Object.keys(USUAL).indexOf(keyOf(plugin)) >>> 0; // other packages' come last
const isOn = ({ status }) => status !== "off";
const isOpen = (argument) => !/^(localhost|127\..*)$/i.test(ADDRESS.exec(argument)?.[1] ?? "localhost");

function isAddress(argument) {
  const port = Number(ADDRESS.exec(argument)?.[2]);
  return port >= 1 && port <= 65535;
}

function setUp(row, key) {
  const usual = USUAL[key];
  const isPad = key === "output_gamepad";
  const field = (row.field = isPad ? row.layout : row.argument);
  row.setting = new Field(field);
  (isPad ? row.argument : row.layout).remove();
  if (key !== "source_osc") row.openLabel.remove();
  row.argument.placeholder = usual ?? t("plugin_argument");

  async function turn(on) {
    const argument = field.value.trim() || (usual ?? "");
    const isGood = !usual || isPad || isAddress(argument);
    if (on && !isValid(field, t("plugin_bad_address", { usual }), isGood)) return;
    row.asked = { on, until: performance.now() + ECHO_MS };
    const args = { plugin: row.item.name, on, argument: isGood ? argument : null };
    if (!(await row.setting.send(act(`set_${row.item.role}`, args)))) row.asked = null;
  }

  row.on.onchange = () => turn(row.on.checked);
  row.retry.onclick = () => turn(true);
  row.form.onsubmit = (event) => {
    event.preventDefault();
    turn(true);
  };
  field.onchange = () => isOn(row.item) && turn(true);
  row.open.onchange = async () => {
    const opens = row.open.checked;
    if (opens && !(await confirmed(t("osc_open_question"), t("osc_open_detail"), t("osc_open_verb")))) return;
    field.value = (opens ? "0.0.0.0:" : "") + (field.value.trim() || usual).replace(/^[^,;]*: */, "");
    turn(opens || isOn(row.item));
  };
}

function draw(row, plugin) {
  const key = keyOf(plugin);
  if (!row.field) setUp(row, key);
  const title = key in USUAL ? t(key) : t(`plugin_${plugin.role}`, plugin);
  setText(row.title, title);
  setText(row.help, key in USUAL ? t(`${key}_help`) : plugin.summary);
  setAttribute(row.field, "aria-label", t("plugin_setting", { title }));
  if (row.asked && (row.asked.on === isOn(plugin) || performance.now() > row.asked.until)) row.asked = null;
  row.on.checked = row.asked ? row.asked.on : isOn(plugin);
  row.setting.show(plugin.argument || (USUAL[key] ?? ""));
  row.open.checked = isOpen(row.field.value.trim());
  setAttribute(row.root, "data-plugin", key);
  setAttribute(row.root, "data-status", plugin.status);
  setText(row.status, t(`plugin_${plugin.status}`));
  setText(row.note, plugin.error ?? plugin.note);
  setAttribute(row.retry, "hidden", !plugin.error && "");
}

export default function (card) {
  const rows = new Rows(card.list, "plugin", { key: keyOf, draw });
  return ({ plugins }) => {
    const switchable = plugins.filter(({ status }) => status !== "built-in");
    rows.show(switchable.sort((one, other) => placeOf(one) - placeOf(other)));
    unfoldWhen(card.fold, switchable.some(isOn));
  };
}
