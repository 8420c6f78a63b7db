// Draws blocks.json's program as MakeCode would. In that file a block is [kind, ...slots], and a slot is a
// number, the name of a choice, or a block. "from" and "only" name the steps whose pictures have it.

import { language } from "../phrases.js";

const LETTER = 9.6; // the width of one, in the blocks' monospaced type
const GAP = 8;
const INDENT = 16;
const FOOT = 32;
const SIGN = 32; // the room for a plus or a minus

const description = await (await fetch("/static/lesson/blocks.json")).json();

/** One picture for each loop, as it is after that step. `steps` names them all, in order. */
export function pictures(step, steps) {
  const isThere = (each) => (each.only ?? step) === step && steps.indexOf(each.from ?? step) <= steps.indexOf(step);
  return description.program.filter(isThere).map((loop) => {
    const { node, width, height } = statement({ ...loop, body: loop.body.filter(isThere) });
    const viewBox = `-1 -1 ${width + 2} ${height + 2}`;
    const picture = svg("svg", { class: "blocks", role: "img", viewBox, width: width * 0.8 }, node);
    picture.setAttribute("aria-label", [...node.querySelectorAll("text")].map((each) => each.textContent).join(" "));
    return picture;
  });
}

function svg(name, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

const at = (x, y, node) => svg("g", { transform: `translate(${x} ${y})` }, node);

function label(text, look = "") {
  const width = text.length * LETTER;
  return { node: svg("text", { y: 17, textLength: width, class: look }, text), width, height: 24 };
}

function sign(isPlus) {
  const ring = svg("circle", { cx: 12, cy: 12, r: 9 });
  const node = svg("g", { class: "sign" }, ring, svg("path", { d: `M7 12h10${isPlus ? "M12 7v10" : ""}` }));
  return { node, width: 24, height: 24 };
}

function choice(name) {
  const arrow = { node: svg("path", { class: "caret", d: "M0 9h10l-5 7z" }), width: 10, height: 24 };
  return row([label(description.choices[name][language]), arrow]);
}

function row(parts) {
  const height = Math.max(...parts.map((each) => each.height));
  const node = svg("g", {});
  let x = 0;
  for (const part of parts) {
    node.append(at(x, (height - part.height) / 2, part.node));
    x += part.width + GAP;
  }
  return { node, width: x - GAP, height };
}

/** Puts a rounded rectangle behind something. With no `corner`, its ends are half circles. */
function boxed(inside, side, look, corner) {
  const [width, height] = [Math.max(40, inside.width + 2 * side), inside.height + GAP];
  const back = svg("rect", { width, height, rx: corner ?? height / 2, class: look });
  return { node: svg("g", {}, back, at((width - inside.width) / 2, GAP / 2, inside.node)), width, height };
}

function slot(value) {
  if (typeof value === "number") return boxed(label(String(value), "typed"), 10, "blank");
  if (typeof value === "string") return boxed(choice(value), GAP, "field", 4);
  const { shape, drawer } = description.kinds[value[0]];
  if (shape === "menu") return boxed(choice(value[1]), 12, `body ${drawer}`);
  const inside = row(wording(value));
  if (shape === "round") return boxed(inside, 12, `body ${drawer}`);
  const height = inside.height + GAP;
  const tip = height / 2;
  const d = `M${tip} 0h${inside.width}l${tip} ${tip}l${-tip} ${tip}h${-inside.width}L0 ${tip}z`;
  const node = svg("g", {}, svg("path", { d, class: `body pointed ${drawer}` }), at(tip, GAP / 2, inside.node));
  return { node, width: inside.width + height, height };
}

function wording([kind, ...slots]) {
  const words = description.kinds[kind][language].split(/([%⊖⊕])/).map((each) => each.trim());
  return words.filter(Boolean).map((word) => {
    if (word === "%") return slot(slots.shift());
    return "⊖⊕".includes(word) ? sign(word === "⊕") : label(word);
  });
}

// The bump by which blocks join, drawn rightward (1) or leftward (-1).
const notch = (way) => `l${8 * way} 8h${16 * way}l${8 * way} -8`;

function statement(first) {
  const { shape, drawer } = description.kinds[first.block[0]];
  const arms = [first, ...(first.otherwise ?? [])].map((arm) => ({ head: row(wording(arm.block)), body: arm.body }));
  const margins = 2 * GAP + (first.otherwise ? SIGN : 0);
  const width = Math.max(shape === "statement" ? 64 : 160, ...arms.map(({ head }) => head.width + margins));
  const outline = svg("path", { class: `body ${drawer}` });
  const node = svg("g", {}, outline);
  const down = (y) => `H${width - 4}q4 0 4 4V${y - 4}q0 4 -4 4`;
  let d = `M0 4q0 -4 4 -4${shape === "loop" ? "" : `H12${notch(1)}`}`;
  let [y, widest] = [0, width];
  for (const { head, body } of arms) {
    const height = Math.max(48, head.height + GAP);
    node.append(at(GAP, y + (height - head.height) / 2, head.node));
    if (y > 0) node.append(at(width - SIGN, y + height / 2 - 12, sign(false).node));
    y += height;
    d += down(y);
    if (!body) continue;
    for (const inner of body.map(statement)) {
      node.append(at(INDENT, y, inner.node));
      y += inner.height;
      widest = Math.max(widest, INDENT + inner.width);
    }
    d += `H${INDENT + 44}${notch(-1)}H${INDENT}V${y}H${INDENT + 12}${notch(1)}`;
  }
  if (shape === "branch") node.append(at(GAP, y + 5, sign(true).node));
  if (shape !== "statement") d += down((y += FOOT));
  outline.setAttribute("d", `${d}${shape === "loop" ? "" : `H44${notch(-1)}`}H4q-4 0 -4 -4z`);
  return { node, width: widest, height: y };
}
