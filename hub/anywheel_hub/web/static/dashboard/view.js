// Changes the page in place, and only where it differs, so that focus, selection and clicks survive.

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Null or false takes the attribute away. */
export function setAttribute(element, name, value) {
  if (value === null || value === false) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

/** The elements marked data-part, by that name. */
export function partsOf(root) {
  const marked = [...root.querySelectorAll("[data-part]")];
  return { root, ...Object.fromEntries(marked.map((element) => [element.dataset.part, element])) };
}

/** Draws the bars of a source's steering and pedals. */
export function setBars(parts, { steer, throttle, brake }) {
  for (const [name, value] of Object.entries({ steer, throttle, brake })) {
    if (parts[name].getAttribute("aria-valuenow") === value.toFixed(2)) continue;
    parts[name].setAttribute("aria-valuenow", value.toFixed(2));
    parts[name].firstElementChild.style.transform = `scaleX(${value})`;
  }
}

/** Opens a <details> when its contents come into use. After that it stays as the host puts it. */
export function unfoldWhen(details, isInUse) {
  if (isInUse && !details.hasAttribute("data-in-use")) details.open = true;
  setAttribute(details, "data-in-use", isInUse && "");
}

/** A control for one of the hub's settings. It is set only when the two part, so typing and dragging survive. */
export class Field {
  #agreed = null; // the last value that the control took from the hub or sent to it
  #unanswered = 0;

  constructor(control) {
    Object.assign(this, { control, property: control.type === "checkbox" ? "checked" : "value" });
  }

  show(value) {
    if (this.#unanswered || String(value) === this.#agreed) return;
    this.#agreed = String(value);
    this.control[this.property] = value;
  }

  /** Awaits the `act` that sends the control's value. A refused choice goes back, and refused typing stays. */
  async send(acting) {
    const sent = String(this.control[this.property]);
    this.#unanswered += 1;
    const result = await acting;
    this.#unanswered -= 1;
    if (result || !["text", "number"].includes(this.control.type)) this.#agreed = sent;
    return result;
  }
}

const STILL_FOR_MS = { mouse: 5000, other: 1500 };

/** One copy of a template for each item, in the items' order. `draw` is given each copy's parts. */
export class Rows {
  #rows = new Map();
  #stillUntil = 0;

  constructor(list, templateId, { key = (_, index) => index, setUp = () => {}, draw }) {
    Object.assign(this, { list, template: document.getElementById(templateId), key, setUp, draw });
    for (const type of ["pointermove", "pointerdown", "pointerup"]) {
      list.addEventListener(type, ({ pointerType }) => {
        this.#stillUntil = performance.now() + (STILL_FOR_MS[pointerType] ?? STILL_FOR_MS.other);
      });
    }
    list.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && (this.#stillUntil = 0));
  }

  show(items, context) {
    const left = new Map(this.#rows);
    const wanted = items.map((item, index) => {
      const key = this.key(item, index);
      const row = this.#rows.get(key) ?? this.#add(key);
      left.delete(key);
      row.item = item;
      setAttribute(row.root, "inert", null);
      this.draw(row, item, context);
      return row.root;
    });
    for (const row of left.values()) setAttribute(row.root, "inert", "");
    // Moving a row would slide another's buttons under the pointer or the finger, so that waits.
    if (performance.now() < this.#stillUntil || this.list.matches(":active")) return;
    for (const [key, row] of left) {
      row.root.remove();
      this.#rows.delete(key);
    }
    if (wanted.some((root, index) => root !== this.list.children[index])) this.#arrange(wanted);
  }

  /** The row that has the focus stays in the page, or it would lose it. */
  #arrange(roots) {
    const at = Math.max(0, roots.findIndex((root) => root.contains(document.activeElement)));
    roots[at].before(...roots.slice(0, at));
    roots[at].after(...roots.slice(at + 1));
  }

  #add(key) {
    const row = partsOf(this.template.content.firstElementChild.cloneNode(true));
    this.list.append(row.root);
    this.#rows.set(key, row);
    this.setUp(row);
    return row;
  }
}
