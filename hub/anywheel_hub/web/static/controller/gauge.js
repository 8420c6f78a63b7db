// Shows the connection, the seat, the speed, the queue and what to do next, and buzzes for a crash or a call.

export const COLOURS = 8;
const ENDING_S = 10;
const CRASH_GAP_MS = 400;
const ROUND_TRIPS = 5;
const CALL_BUZZ = [200, 100, 200, 100, 200];

const byId = (id) => document.getElementById(id);

export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text; // screen readers repeat every rewrite
}

export function buzz(pattern) {
  if (navigator.userActivation?.hasBeenActive ?? true) navigator.vibrate?.(pattern);
}

export class Gauge {
  constructor(say) {
    this.say = say;
    this.prompt = null;
    this.crashedAt = -Infinity;
    this.roundTrips = [];
    byId("gauge").addEventListener("animationend", () => byId("gauge").classList.remove("crashed"));
  }

  showState(state) {
    byId("pad").dataset.link = state;
    write("connection", this.say(`link.${state}`));
    if (state === "connected") return;
    this.roundTrips = [];
    write("round-trip", "");
    this.fill({ title: this.say("seat.none"), figure: "–", footer: this.say(`link.${state}.hint`) });
  }

  /** `instead` has the arguments of `fill` that differ during heats. */
  showStatus(status, roundTripMs, instead) {
    if (Number.isFinite(roundTripMs)) {
      this.roundTrips = [roundTripMs, ...this.roundTrips].slice(0, ROUND_TRIPS);
      const median = [...this.roundTrips].sort((a, b) => a - b)[this.roundTrips.length >> 1];
      write("round-trip", `${Math.max(1, Math.round(median))} ms`);
    }
    const { seat, prompt } = status;
    const footer = this.say(`prompt.${prompt}`);
    this.fill({ seat, prompt, footer, ...(seat === null ? this.waiting(status) : this.seated(status)), ...instead });
    if (prompt !== this.prompt && (prompt === "start" || prompt === "still_there")) buzz(CALL_BUZZ);
    if (prompt === "drive" && status.rumble > 0) this.crash(status.rumble);
    this.prompt = prompt;
  }

  waiting({ queue_place: place }) {
    if (place === null) return { title: this.say("seat.none"), figure: "–" };
    return { title: this.say("queue"), figure: String(place), unit: this.say("queue.unit") };
  }

  seated({ seat, prompt, name, turn_left_s: left, idle_left_s: deadline, speed_mps: speed }) {
    const title = this.say("seat", { number: seat + 1, car: this.say(`car.${seat % COLOURS}`) });
    if (prompt !== "drive") {
      return { title, who: prompt === "start" ? name : "", figure: deadline === null ? "" : minutes(deadline) };
    }
    const turn = left === null ? {} : { footer: this.say("turn", { time: minutes(left) }), ending: left <= ENDING_S };
    return { title, figure: String(Math.round(Math.abs(speed) * 3.6)), unit: "km/h", ...turn };
  }

  fill({ seat = null, prompt = "", stage = "", title, who = "", figure = "", unit = "", footer, ending = false }) {
    const shown = document.body.dataset;
    if (seat === null) delete shown.colour;
    else shown.colour = seat % COLOURS;
    Object.assign(shown, { prompt, stage });
    for (const [id, text] of Object.entries({ seat: title, who, figure, unit, turn: footer })) write(id, text);
    write("call", prompt === "start" ? [footer, figure].filter(Boolean).join(" · ") : "");
    byId("turn").classList.toggle("ending", ending);
  }

  crash(strength) {
    if (performance.now() - this.crashedAt < CRASH_GAP_MS) return;
    this.crashedAt = performance.now();
    buzz(Math.round(60 + 240 * strength));
    byId("gauge").classList.add("crashed"); // iPhones cannot vibrate from a page
  }
}

export function minutes(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
