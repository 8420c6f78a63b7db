// What the phone shows while the simulator runs heats: the call, the lights, and the result with its question.

import { raceTime } from "../race_time.js";
import { language } from "../phrases.js";
import { buzz, COLOURS, minutes, write } from "./gauge.js";

const LIGHTS = 3;
const GO_MS = 1200;
const LIGHT_BUZZ = 60;
const GO_BUZZ = 300;
const RESULT_BUZZ = [80, 60, 80];
const DEAF_MS = 1500; // a thumb that is still driving must not answer the question

const byId = (id) => document.getElementById(id);
const ordinals = new Intl.PluralRules(language, { type: "ordinal" });

export class Heats {
  /** `touch()` tells the hub that the phone wants to race. `askName()` opens that sheet. */
  constructor(say, sheets, { touch, askName }) {
    Object.assign(this, { say, sheets, touch });
    this.lit = null;
    this.wentAt = -Infinity;
    this.shownRound = this.answeredRound = null;
    this.wantsAgain = false;
    byId("again-yes").addEventListener("click", () => this.answer(true));
    byId("again-no").addEventListener("click", () => this.answer(false));
    byId("result-name").addEventListener("click", askName);
  }

  /** Follows a status. Returns what the gauge should show in the place of its usual words. */
  follow(status) {
    const { round, result, prompt, seat } = status;
    const isOut = Boolean(round) && prompt === "join";
    this.wantsAgain &&= isOut;
    if (this.wantsAgain) this.touch(); // until the hub has heard
    this.ask(isOut && result && result.round !== this.answeredRound ? status : null);
    this.showLights(round?.held && seat !== null ? round.go_in_s : null);
    if (!round) return {};
    if (seat !== null) return this.seated(status);
    if (isOut) return this.out(result);
    if (prompt === "paused") return {};
    if (prompt === "missed") return { footer: this.say("heat.missed") };
    const key = ["heat.next", "heat.after_one"][round.rounds_ahead] ?? "heat.after";
    return { title: this.say("heat.queue"), footer: this.say(key, { count: round.rounds_ahead }) };
  }

  seated({ round, prompt, name, seat }) {
    const title = this.say(`car.${seat % COLOURS}`);
    if (prompt === "start") return { title, footer: this.say(round.final ? "heat.final_call" : "heat.call") };
    const shown = { title, stage: "ready", unit: "" };
    if (this.lit !== null) return { ...shown, figure: "", footer: this.say("heat.lights") };
    if (performance.now() - this.wentAt < GO_MS) return { ...shown, figure: this.say("heat.go"), footer: "" };
    if (round.held) return { title };
    const figure = round.starts_in_s === null ? "" : minutes(round.starts_in_s);
    return { ...shown, who: name, figure, footer: this.say("heat.ready") };
  }

  out(result) {
    if (!result) return { title: this.say("heat.kept"), footer: this.say("heat.return") };
    const rank = result.rank === null ? {} : { figure: this.ordinal(result.rank), unit: this.say("heat.today") };
    return { title: raceTime(result.best_s) || this.say("seat.none"), ...rank, footer: this.say("heat.again") };
  }

  showLights(goInS) {
    const lit = goInS ? Math.max(0, LIGHTS + 1 - Math.ceil(goInS)) : null;
    if (lit === this.lit) return;
    if (lit === null) this.wentAt = performance.now();
    if (lit !== 0) buzz(lit === null ? GO_BUZZ : LIGHT_BUZZ);
    this.lit = lit;
    byId("lights").hidden = lit === null;
    byId("lights").dataset.lit = lit;
  }

  /** Shows the result and the question; or, given null, takes them away. */
  ask(status) {
    if (!status) return this.sheets.open === "result" && this.sheets.show(null);
    const { result, name, short_name: shortName } = status;
    const finished = result.seconds !== null;
    const place = finished && result.place !== null ? this.ordinal(result.place) : "";
    const title = result.champion ? "champion" : !finished ? "unfinished" : result.final ? "final" : "heat";
    write("result-title", this.say(`result.${title}`));
    write("result-place", place || "–");
    write("result-of", place && result.of ? this.say("result.place_of", result) : this.say("result.place"));
    write("result-time", raceTime(result.seconds) || "–");
    const isBest = result.best_s === result.seconds || result.best_s === null;
    write("result-best", isBest ? this.say("result.time") : this.say("result.best", { time: raceTime(result.best_s) }));
    write("result-rank", result.rank === null ? "–" : this.ordinal(result.rank));
    write("result-ranked", result.rank === null ? this.say("heat.today") : this.say("result.rank_of", result));
    byId("result-name").hidden = name !== shortName;
    byId("result").classList.toggle("won", finished && (result.place === 1 || result.champion));
    if (this.sheets.open === null) this.sheets.show("result");
    if (result.round === this.shownRound) return;
    this.shownRound = result.round;
    buzz(RESULT_BUZZ);
    const buttons = byId("result").querySelectorAll("button");
    for (const each of buttons) each.disabled = true;
    setTimeout(() => buttons.forEach((each) => (each.disabled = false)), DEAF_MS);
  }

  answer(again) {
    this.answeredRound = this.shownRound;
    this.wantsAgain = again;
    this.sheets.show(null);
  }

  ordinal(number) {
    return this.say(`ordinal.${ordinals.select(number)}`, { number });
  }
}
