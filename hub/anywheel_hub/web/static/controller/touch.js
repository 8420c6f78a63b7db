// Sticks and buttons. Each follows one finger, wherever that finger goes until it lifts.

const TRAVEL = 0.3; // of the base's width, each way; the knob's transform in controller.css matches it
const DEAD_ZONE = 0.06;

export const clamp = (value) => (Number.isFinite(value) ? Math.max(-1, Math.min(1, value)) : 0);

class Touchable {
  constructor(element, changed) {
    this.element = element;
    this.changed = changed;
    this.finger = null;
    element.addEventListener("pointerdown", (event) => {
      if (this.finger !== null) return;
      event.preventDefault();
      this.finger = event.pointerId;
      element.setPointerCapture(event.pointerId);
      element.classList.add("down");
      this.pressed(event);
      changed();
    });
    for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) {
      element.addEventListener(type, (event) => {
        if (event.pointerId !== this.finger) return;
        this.release();
        changed();
      });
    }
  }

  /** Forgets the finger, which does nothing more until it lifts and comes down again. */
  release() {
    this.finger = null;
    this.element.classList.remove("down");
  }
}

export class Stick extends Touchable {
  constructor(element, axis, changed) {
    super(element, changed);
    this.axis = axis;
    this.value = 0;
    element.addEventListener("pointermove", (event) => {
      if (event.pointerId !== this.finger) return;
      this.pressed(event);
      changed();
    });
  }

  pressed(event) {
    const box = this.element.querySelector(".base").getBoundingClientRect();
    const offset =
      this.axis === "x" ? event.clientX - box.left - box.width / 2 : box.top + box.height / 2 - event.clientY;
    const reach = clamp(offset / (box.width * TRAVEL));
    this.value = (Math.sign(reach) * Math.max(0, Math.abs(reach) - DEAD_ZONE)) / (1 - DEAD_ZONE);
    this.show(reach);
  }

  release() {
    super.release();
    this.value = 0;
    this.show(0);
  }

  show(reach) {
    this.element.style.setProperty("--value", reach);
  }
}

export class Button extends Touchable {
  constructor(element, changed) {
    super(element, changed);
    this.name = element.dataset.button;
    this.presses = 0;
    // A keyboard or a screen reader clicks with no pointer.
    element.addEventListener("click", (event) => {
      if (event.detail !== 0 || event.pointerType) return;
      this.pressed();
      changed();
    });
  }

  pressed() {
    this.presses += 1;
  }
}
