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

/** One copy of a template for each item, in order of arrival. `draw` is given each copy's parts. */
export class Rows {
  #rows = new Map();

  constructor(list, templateId, { key = (_, index) => index, setUp = () => {}, draw }) {
    Object.assign(this, { list, template: document.getElementById(templateId), key, setUp, draw });
  }

  show(items, context) {
    const left = new Map(this.#rows);
    items.forEach((item, index) => {
      const key = this.key(item, index);
      const row = this.#rows.get(key) ?? this.#add(key);
      left.delete(key);
      row.item = item;
      setAttribute(row.root, "inert", null);
      this.draw(row, item, context);
    });
    // Closing a gap would slide another row's buttons under the pointer, so that waits until it has left.
    const isPointedAt = left.size > 0 && matchMedia("(hover)").matches && this.list.matches(":hover");
    for (const [key, row] of left) {
      setAttribute(row.root, "inert", "");
      if (isPointedAt) continue;
      row.root.remove();
      this.#rows.delete(key);
    }
  }

  #add(key) {
    const row = partsOf(this.template.content.firstElementChild.cloneNode(true));
    this.list.append(row.root);
    this.#rows.set(key, row);
    this.setUp(row);
    return row;
  }
}
