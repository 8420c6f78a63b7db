// Shows the connection, the seat, the speed and the queue, and buzzes for a crash or a new turn.

const COLOURS = 4;
const ENDING_S = 10;
const CRASH_GAP_MS = 400;
const ROUND_TRIPS = 5;

const byId = (id) => document.getElementById(id);

function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text; // screen readers repeat every rewrite
}

function buzz(pattern) {
  if (navigator.userActivation?.hasBeenActive ?? true) navigator.vibrate?.(pattern);
}

export class Gauge {
  constructor(say) {
    this.say = say;
    this.queued = false;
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
    this.fill(null, this.say("seat.none"), "–", "", this.say(`link.${state}.hint`));
  }

  showStatus({ seat, queue_place: place, turn_left_s: left, speed_mps: speed, rumble }, roundTripMs) {
    const say = this.say;
    if (Number.isFinite(roundTripMs)) {
      this.roundTrips = [roundTripMs, ...this.roundTrips].slice(0, ROUND_TRIPS);
      const median = [...this.roundTrips].sort((a, b) => a - b)[this.roundTrips.length >> 1];
      write("round-trip", `${Math.max(1, Math.round(median))} ms`);
    }
    if (seat !== null) {
      const title = say("seat", { number: seat + 1, car: say(`car.${seat % COLOURS}`) });
      const turn = left === null ? "" : say("turn", { time: minutes(left) });
      this.fill(seat, title, String(Math.round(Math.abs(speed) * 3.6)), "km/h", turn);
      if (this.queued) buzz([80, 60, 80]);
      if (rumble > 0) this.crash(rumble);
    } else if (place !== null) {
      this.fill(null, say("queue"), String(place), say("queue.unit"), say(place === 1 ? "queue.next" : "queue.wait"));
    } else {
      this.fill(null, say("seat.none"), "–", "", "");
    }
    this.queued = seat === null && place !== null;
    byId("turn").classList.toggle("ending", left !== null && left <= ENDING_S);
  }

  fill(seat, title, figure, unit, footer) {
    if (seat === null) delete byId("pad").dataset.colour;
    else byId("pad").dataset.colour = seat % COLOURS;
    write("seat", title);
    write("figure", figure);
    write("unit", unit);
    write("turn", footer);
  }

  crash(strength) {
    if (performance.now() - this.crashedAt < CRASH_GAP_MS) return;
    this.crashedAt = performance.now();
    buzz(Math.round(60 + 240 * strength));
    byId("gauge").classList.add("crashed"); // iPhones cannot vibrate from a page
  }
}

function minutes(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
