// Follows a board's values over time: what is wrong with its program now, and which checks it passes.

const STILL_MS = 8000;
const TURNED_MG = 400;
const MOVING_MPS = 3;
// A program that never ends its lines takes several seconds to show it each time.
const FAULT_LASTS_MS = { live: 2500, silent: 15000 };
const PORT_TROUBLES = ["busy", "denied", "failed"];

export const isPlugged = ({ ports }) => ports.includes("found") || ports.includes("silent");

/** What to say while no port is open. */
export const portTrouble = ({ ports }) => PORT_TROUBLES.find((each) => ports.includes(each)) ?? "unplugged";

export class Watch {
  #run = null; // since its program last started
  #faults = new Map();

  /** Returns the hints, as text, and the names of the checks that these values pass. */
  see(board, now, say) {
    const faults = this.#recentFaults(board, now).flatMap(([name, hint]) =>
      name === "bad_buttons" ? [hint, say("hint.bad_buttons")] : [hint],
    );
    if (!board.live) {
      this.#run = null;
      return { hints: faults, passed: [] };
    }
    const run = (this.#run ??= { since: now, tilt: board.tilt, buttons: board.buttons });
    run.tilted ||= board.tilt !== run.tilt;
    run.pressed ||= board.buttons !== run.buttons;
    const hints = board.slow ? [...faults, board.slow, say("hint.slow")] : faults;
    if (!hints.length && now - run.since > STILL_MS) {
      if (!run.tilted) hints.push(say("hint.tilt_still"));
      if (!run.pressed) hints.push(say("hint.buttons_still", { value: board.buttons }));
    }
    const checks = {
      lines: true,
      fast: board.rate_hz >= 10 && !board.slow,
      left: run.tilted && board.tilt <= -TURNED_MG,
      right: run.tilted && board.tilt >= TURNED_MG,
      b: run.pressed && board.buttons === 1,
      a: run.pressed && board.buttons === -1,
      moving: board.speed_mps >= MOVING_MPS,
    };
    return { hints, passed: Object.keys(checks).filter((name) => checks[name]) };
  }

  #recentFaults(board, now) {
    const recent = [];
    for (const [name, { count, hint }] of Object.entries(board.faults)) {
      // One that is there when the page opens, on a board that works, was mended long ago.
      const known = this.#faults.get(name) ?? { count, at: board.live ? -Infinity : now };
      const at = count === known.count ? known.at : now;
      this.#faults.set(name, { count, at });
      const isStopped = name === "program_stopped" && !board.live;
      if (isStopped || now - at < FAULT_LASTS_MS[board.live ? "live" : "silent"]) recent.push([name, hint]);
    }
    return recent;
  }
}
