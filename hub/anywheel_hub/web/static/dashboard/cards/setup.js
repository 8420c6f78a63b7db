// The choices that a program offers through the hub. They come with their own words; this knows none of them.

import { language } from "../../phrases.js";
import { act, confirmed } from "../actions.js";
import { setAttribute, setText } from "../view.js";
import { t } from "../words.js";

const ECHO_MS = 2000; // how long a new value is shown before the program has reported it

const wording = (words) => words[language] ?? words.en ?? "";

function element(tag, text, ...children) {
  const made = document.createElement(tag);
  made.append(text, ...children);
  return made;
}

/** Puts these children in the parent, and leaves alone those that are in place, so that they keep the focus. */
function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null));
}

export default function (card) {
  const made = new Map();
  const asked = new Map();

  /** The element for this description, made anew only when the description changes. */
  function kept(key, description, make) {
    const json = JSON.stringify(description);
    if (made.get(key)?.json !== json) made.set(key, { json, element: make() });
    return made.get(key).element;
  }

  function makeChoice({ key, group, label, options }) {
    const select = element("select", "", ...options.map((option) => new Option(wording(option.label), option.key)));
    select.prepend(Object.assign(new Option(t("setup_choose"), ""), { hidden: true }));
    select.name = key;
    select.ariaLabel = wording(label);
    select.onchange = async () => {
      asked.set(key, { option: select.value, until: performance.now() + ECHO_MS });
      if (!(await act("choose", { key, option: select.value }))) asked.delete(key);
    };
    return element("label", wording(label) === wording(group) ? "\u00a0" : wording(label), select);
  }

  function showChoice(choice, option) {
    const label = kept(`choice ${choice.key}`, choice, () => makeChoice(choice));
    if (performance.now() < asked.get(choice.key)?.until) option = asked.get(choice.key).option;
    const value = choice.options.some((each) => each.key === option) ? option : "";
    if (label.control.value !== value) label.control.value = value;
    return label;
  }

  function makeButton({ key, label, question }, place) {
    const button = element("button", wording(label));
    button.name = key;
    button.className = place === 0 ? "primary" : "";
    button.onclick = async () => {
      if (!wording(question) || (await confirmed(wording(label), wording(question), wording(label)))) act("choose", { key });
    };
    return button;
  }

  return ({ offer }) => {
    setAttribute(card.root, "hidden", !offer && "");
    if (!offer) return;
    setText(card.status, wording(offer.status));
    setText(card.trouble, wording(offer.trouble));
    setAttribute(card.trouble, "hidden", !wording(offer.trouble) && "");
    const choices = offer.choices.filter((choice) => choice.options.length);
    const groups = [...new Set(choices.map((choice) => wording(choice.group)))].map((name) => {
      const group = kept(`group ${name}`, name, () => element("fieldset", "", element("legend", name)));
      const members = choices.filter((choice) => wording(choice.group) === name);
      arrange(group, [group.firstElementChild, ...members.map((each) => showChoice(each, offer.chosen[each.key]))]);
      return group;
    });
    arrange(card.groups, groups);
    arrange(card.buttons, offer.buttons.map((each, at) => kept(`button ${each.key}`, each, () => makeButton(each, at))));
  };
}
