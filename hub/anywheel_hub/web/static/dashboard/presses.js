// A double tap acts once. After a press, a control rests: it ignores presses until the hub has answered, and
// for a moment more. This covers every button, link and checkbox, so a card needs no guard of its own.

const REST_MS = 600;

const resting = new Map(); // each control's timer, or null while its work is under way
let lastPressed = null;
let lastKey = null;

function wake(control) {
  clearTimeout(resting.get(control));
  resting.delete(control);
  control.removeAttribute("aria-disabled");
}

export function rest(control) {
  clearTimeout(resting.get(control));
  resting.set(control, setTimeout(wake, REST_MS, control));
  control.setAttribute("aria-disabled", "true");
}

/** Keeps the control that was just pressed at rest until this promise settles. Returns its result. */
export async function whileBusy(work) {
  const control = lastPressed;
  if (!resting.get(control)) return work;
  clearTimeout(resting.get(control));
  resting.set(control, null);
  try {
    return await work;
  } finally {
    rest(control);
  }
}

/** Typing, or another key, shows that the next press is meant. */
function wakeAll() {
  for (const [control, timer] of resting) if (timer) wake(control);
}

function onClick(event) {
  const control = event.target.closest("button, a, [type=checkbox], :fullscreen.poster");
  if (!control) return;
  // The second click of a double may land on something else, which the first one brought under the pointer.
  if (resting.has(control) || event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    rest((lastPressed = control));
  }
}

function onKey(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.key !== lastKey) wakeAll();
  lastKey = event.key;
}

addEventListener("click", onClick, true);
addEventListener("keydown", onKey, true);
addEventListener("pointerdown", () => (lastKey = null), true);
addEventListener("input", (event) => event.target.type !== "checkbox" && wakeAll(), true);
