// Follows a board's values over time: what is wrong with its program now, and which checks it passes.

import { Faults } from "./faults.js";

const STILL_MS = 8000;
const MOVING_MPS = 3;
const PORT_TROUBLES = ["busy", "denied", "failed"];
// A value has reached an end at `far`, and has left it at `near`. One that varies by `noise` has not moved.
const TILT = { name: "tilt", low: "left", high: "right", far: 400, near: 200, noise: 150 };
const BUTTONS = { name: "buttons", low: "a", high: "b", far: 1, near: 0, noise: 0 };

export const isPlugged = ({ ports }) => ports.includes("found") || ports.includes("silent");

/** What to say while no port is open. */
export const portTrouble = ({ ports }) => PORT_TROUBLES.find((each) => ports.includes(each)) ?? "unplugged";

/**
 * One number of one run of a program, which should swing both ways.
 *
 * A wrong program reaches an end too: the y axis reads 1000 whenever the board is upright, and a copied
 * block sends 1 for both buttons. So an end counts only if the value moved there, and the high one only
 * together with the low one.
 */
class Swing {
  #least = Infinity;
  #most = -Infinity;
  #first;
  #side;
  #visits = new Map(); // of each end, -1 and 1: how many, and when the first was

  constructor(kind, since) {
    Object.assign(this, { kind, since });
  }

  see(value, now) {
    this.#least = Math.min(this.#least, value);
    this.#most = Math.max(this.#most, value);
    const size = Math.abs(value);
    const side = size >= this.kind.far ? Math.sign(value) : size <= this.kind.near ? 0 : this.#side;
    if (side && side !== this.#side) {
      const { count, at } = this.#visits.get(side) ?? { count: 0, at: now };
      this.#visits.set(side, { count: count + 1, at });
    }
    this.#side = side;
    this.#first ??= side;
  }

  #movedTo(end) {
    return this.#visits.has(end) && (this.#first !== end || this.#visits.has(-end));
  }

  checks(isTicked) {
    const { low, high } = this.kind;
    return { [low]: this.#movedTo(-1), [high]: this.#movedTo(1) && (this.#movedTo(-1) || isTicked(low)) };
  }

  /** The key of a hint, if it needs one. */
  hint(now, isTicked) {
    const { name, low, high, noise } = this.kind;
    if (this.#most - this.#least <= noise) return now - this.since > STILL_MS ? `hint.${name}_still` : null;
    if (this.#visits.size !== 1) return null;
    const [[end, { count, at }]] = this.#visits;
    const missing = end > 0 ? low : high;
    return !isTicked(missing) && (count > 1 || now - at > STILL_MS) ? `hint.never_${missing}` : null;
  }
}

export class Watch {
  #swings = null; // since its program last started
  #faults = new Faults();

  /** Returns the hints, as text, and the names of the checks that these values pass. */
  see(board, now, say, isTicked) {
    const hints = this.#faults.see(board, now).flatMap((name) => {
      const { hint } = board.faults[name];
      return name === "bad_buttons" ? [hint, say("hint.bad_buttons")] : [hint];
    });
    if (!board.live) {
      this.#swings = null;
      return { hints, passed: [] };
    }
    const swings = (this.#swings ??= [new Swing(TILT, now), new Swing(BUTTONS, now)]);
    for (const swing of swings) swing.see(board[swing.kind.name], now);
    if (board.slow) hints.push(board.slow, say("hint.slow"));
    for (const swing of hints.length ? [] : swings) {
      const key = swing.hint(now, isTicked);
      if (key) hints.push(say(key, { value: board.buttons }));
    }
    const checks = {
      lines: true,
      fast: board.rate_hz >= 10 && !board.slow,
      moving: board.speed_mps >= MOVING_MPS && board.buttons === 1, // not a car that another set rolling
      ...swings[0].checks(isTicked),
      ...swings[1].checks(isTicked),
    };
    return { hints, passed: Object.keys(checks).filter((name) => checks[name]) };
  }
}
