// Steering by tilt. It reads the orientation's angles, since iOS and Android give acceleration opposite signs.

import { clamp } from "./touch.js";

const DEGREE = Math.PI / 180;
const FULL_LOCK = 40 * DEGREE;
const DEAD_ZONE = 1.5 * DEGREE;
const FIRST_EVENT_MS = 2000;

/** How far the screen's right edge and top edge dip below level. Steady whether the phone is upright or flat. */
export function attitude(beta, gamma, screenAngle) {
  const [b, g, turn] = [beta * DEGREE, gamma * DEGREE, screenAngle * DEGREE];
  const down = { x: Math.cos(b) * Math.sin(g), y: -Math.sin(b), back: Math.cos(b) * Math.cos(g) };
  const right = down.x * Math.cos(turn) - down.y * Math.sin(turn);
  const top = down.x * Math.sin(turn) + down.y * Math.cos(turn);
  return { roll: Math.asin(clamp(right)), pitch: Math.atan2(top, down.back) };
}

export class Tilt {
  constructor(changed) {
    this.angles = null;
    this.level = null;
    this.listen = (event) => {
      if (!Number.isFinite(event.beta) || !Number.isFinite(event.gamma)) return;
      this.angles = [event.beta, event.gamma];
      this.heard();
      if (this.on) changed();
    };
  }

  get on() {
    return this.level !== null;
  }

  /** Call from a tap, which iOS requires. Resolves to null, or to the reason why tilt cannot work. */
  async start() {
    if (!window.DeviceOrientationEvent) return "silent";
    try {
      if (((await DeviceOrientationEvent.requestPermission?.()) ?? "granted") !== "granted") return "denied";
    } catch {
      return "denied";
    }
    return new Promise((resolve) => {
      this.heard = () => resolve(null);
      setTimeout(() => resolve("silent"), FIRST_EVENT_MS);
      window.addEventListener("deviceorientation", this.listen);
    });
  }

  stop() {
    window.removeEventListener("deviceorientation", this.listen);
    this.angles = this.level = null;
  }

  calibrate(level) {
    this.level = level ?? this.attitude();
  }

  read() {
    const now = this.attitude();
    const roll = now.roll - this.level.roll;
    const steer = (Math.sign(roll) * Math.max(0, Math.abs(roll) - DEAD_ZONE)) / (FULL_LOCK - DEAD_ZONE);
    return { x: clamp(steer), tilt: [Math.sin(roll), Math.sin(now.pitch - this.level.pitch) * Math.cos(now.roll)] };
  }

  attitude() {
    // window.orientation comes first because older iPhones have nothing else.
    return attitude(...this.angles, window.orientation ?? screen.orientation?.angle ?? 0);
  }
}
