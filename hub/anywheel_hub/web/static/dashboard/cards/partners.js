import { act, tell } from "../actions.js";
import { carName, sourceName } from "../names.js";
import { Rows, setAttribute, setText, unfoldWhen } from "../view.js";
import { t } from "../words.js";

const PARTS = ["steering", "pedals", "buttons"];

const placeName = ({ seat, follows }, info) =>
  follows ? t("share_with", { name: sourceName(follows, info) }) : t("share_seat", { car: carName(seat) });

function describe(rule, info) {
  const parts = [...(rule.gives ?? []), "channels"].map((part) => t(`share_part_${part}`));
  const list = new Intl.ListFormat(document.documentElement.lang).format(parts);
  return `${placeName(rule, info)} · ${t("share_gives", { parts: list })}`;
}

/** Why it adds nothing at the moment, if so. */
function trouble(id, info) {
  if (info.sources.find(({ source }) => source === id)?.status !== "live") return t("seat_lost");
  const seat = info.seat_states.find(({ partners }) => partners.some(({ source }) => source === id));
  return seat?.status === "live" ? "" : t("share_waiting");
}

function options(select) {
  return new Rows(select, "option", {
    key: ([value]) => value,
    draw(row, [value, text]) {
      setAttribute(row.root, "value", value);
      setText(row.root, text);
    },
  });
}

export default function (card) {
  const devices = options(card.device);
  const places = options(card.place);
  const rules = new Rows(card.list, "partner", {
    key: ([id]) => id,
    setUp: (row) => (row.stop.onclick = () => act("share_seat", { source: row.item[0] })),
    draw(row, [id, rule], info) {
      setText(row.name, sourceName(id, info));
      setText(row.note, describe(rule, info));
      setText(row.trouble, trouble(id, info));
    },
  });

  let isChosen = false; // until the host chooses a device, the likeliest is offered
  card.device.onchange = () => (isChosen = true);

  card.form.onsubmit = async (event) => {
    event.preventDefault();
    const name = card.device.selectedOptions[0].textContent;
    const gives = PARTS.filter((part) => card[part].checked);
    const args = { source: card.device.value, gives, ...JSON.parse(card.place.value) };
    if (await act("share_seat", args)) tell(t("share_done", { name }));
  };

  return (info) => {
    const own = info.sources.filter(({ kind, samples }) => kind !== "phone" && samples > 0);
    // The likeliest partner comes first: a board, and hardly ever the keyboard.
    const rank = ({ kind }) => (kind === "board" ? 0 : kind === "keyboard" ? 2 : 1);
    own.sort((a, b) => rank(a) - rank(b));
    devices.show(own.map(({ source, name }) => [source, name]));
    if (!isChosen && own.length && document.activeElement !== card.device) card.device.value = own[0].source;
    const leads = own.filter(({ source }) => source !== card.device.value && !(source in info.partners));
    const choices = [...info.seat_states.map(({ seat }) => ({ seat })), ...leads.map(({ source }) => ({ follows: source }))];
    places.show(choices.map((choice) => [JSON.stringify(choice), placeName(choice, info)]));
    rules.show(Object.entries(info.partners), info);
    const canShare = own.some((source) => rank(source) < 2);
    setAttribute(card.form, "hidden", !canShare && "");
    const isSharing = Object.keys(info.partners).length > 0;
    setAttribute(card.root, "hidden", !canShare && !isSharing && "");
    unfoldWhen(card.fold, isSharing || own.some(({ kind }) => kind === "board"));
  };
}
