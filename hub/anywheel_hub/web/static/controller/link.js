// The talk with the hub: pairing, samples, and finding the hub again when it has gone.

import { byPost, bySocket } from "./carriers.js";

const REPEAT_MS = 33;
const RETRY_MS = 500;
const SILENCE_MS = 2500;
const REFUSED_WAIT_MS = 3000;
const REMEMBERED_SAMPLES = 256;

export class Link {
  /** `controls()` gives a sample's fields. `onState(name)` and `onStatus(status, roundTripMs)` tell the page. */
  constructor(identity, { controls, onState, onStatus }) {
    Object.assign(this, { identity, controls, onState, onStatus });
    this.carrier = this.token = this.state = null;
    this.carry = bySocket;
    this.greeting = false;
    this.seq = this.heardAt = 0;
    this.sentAt = [];
    this.connectAt = Infinity;
    setInterval(() => this.tick(), REPEAT_MS);
  }

  /** Pairs, or pairs afresh with a new code or name. The hub keeps a known phone's seat. */
  join() {
    this.token = null;
    if (this.state !== "connected") this.enter("connecting");
    this.hangUp(0);
    this.tick();
  }

  sendSample() {
    if (!this.carrier || !this.token || this.greeting) return;
    this.seq += 1;
    this.sentAt[this.seq % REMEMBERED_SAMPLES] = performance.now();
    this.send({ type: "sample", token: this.token, seq: this.seq, ...this.controls() });
  }

  tick() {
    const now = performance.now();
    if (document.hidden) {
      this.heardAt = now; // a hidden page stays silent, so that a phone in a pocket gives up its seat
    } else if (!this.carrier) {
      if (now >= this.connectAt) this.connect();
    } else if (now - this.heardAt > SILENCE_MS) {
      this.lose();
    } else {
      this.sendSample();
    }
  }

  connect() {
    this.heardAt = performance.now();
    this.greeting = this.answered = false;
    this.carrier = this.carry({
      opened: () => this.token || this.greet(),
      received: (message) => this.receive(message),
      closed: () => this.lose(),
    });
  }

  greet() {
    if (this.greeting) return;
    this.greeting = true;
    const { code, id, name } = this.identity;
    this.send({ type: "hello", code, id, name });
  }

  receive(message) {
    this.heardAt = performance.now();
    this.answered = true;
    if (message.type === "welcome") {
      this.token = message.token;
      this.greeting = false;
      this.enter("connected");
      this.sendSample();
    } else if (message.type === "refused") {
      this.refused(message.reason);
    } else if (message.type === "status" && !this.greeting) {
      if (message.seq > this.seq) return this.greet(); // another tab of this phone has counted further
      this.enter("connected");
      const recent = this.seq - message.seq < REMEMBERED_SAMPLES;
      this.onStatus(message, recent ? this.heardAt - this.sentAt[message.seq % REMEMBERED_SAMPLES] : NaN);
    }
  }

  refused(reason) {
    if (reason === "unknown token") return this.greet();
    this.token = null;
    const state = { "wrong code": "code", "too many tries": "busy", "hub is full": "full" }[reason] ?? "removed";
    this.hangUp(state === "code" ? Infinity : REFUSED_WAIT_MS);
    this.enter(state);
  }

  lose() {
    if (!this.answered && location.protocol === "https:") this.carry = this.carry === bySocket ? byPost : bySocket;
    else this.carry = bySocket;
    this.hangUp(RETRY_MS);
    if (this.state !== "connecting") this.enter("reconnecting");
  }

  hangUp(waitMs) {
    this.carrier?.close();
    this.carrier = null;
    this.connectAt = performance.now() + waitMs;
  }

  send(message) {
    this.carrier?.send(JSON.stringify({ v: 1, ...message }));
  }

  enter(state) {
    if (state === this.state) return;
    this.state = state;
    this.onState(state);
  }
}
