// The questions that cover the controller: the code, the name, and notices about tilt.

import { digitsOf } from "./identity.js";

const byId = (id) => document.getElementById(id);

export class Sheets {
  /** `changed()` is called whenever one opens or closes. */
  constructor(say, changed) {
    this.say = say;
    this.changed = changed;
    this.open = null;
    for (const id of ["name-cancel", "notice-no"]) byId(id).addEventListener("click", () => this.show(null));
    for (const id of ["name-sheet", "notice"]) {
      byId(id).addEventListener("click", (event) => event.target === byId(id) && this.show(null));
    }
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && this.open !== "code-sheet") this.show(null);
    });
  }

  show(id) {
    document.activeElement?.blur();
    this.open = id;
    for (const sheet of document.querySelectorAll("div.sheet")) sheet.hidden = sheet.id !== id;
    document.body.classList.toggle("covered", id !== null);
    this.changed();
  }

  askCode(reason, given) {
    byId("code").value = "";
    this.explainCode(reason);
    this.ask("code-sheet", byId("code"), (typed) => {
      const code = digitsOf(typed);
      if (code === null) return this.explainCode("code.digits");
      this.show(null);
      given(code);
    });
  }

  explainCode(reason) {
    byId("code-reason").textContent = this.say(reason);
    byId("code-reason").classList.toggle("wrong", reason === "code.wrong" || reason === "code.digits");
    byId("code").select();
  }

  askName(name, given) {
    byId("new-name").value = name;
    this.ask("name-sheet", byId("new-name"), (typed) => {
      this.show(null);
      given(typed.trim());
    });
  }

  ask(id, input, submitted) {
    byId(id).onsubmit = (event) => {
      event.preventDefault();
      submitted(input.value);
    };
    this.show(id);
    input.focus();
  }

  /** Shows the phrase `topic`. With `accepted`, it also shows `topic.title` and offers `topic.yes`. */
  notice(topic, accepted) {
    byId("notice-title").textContent = this.say(accepted ? `${topic}.title` : "tilt.off");
    byId("notice-text").textContent = this.say(topic);
    byId("notice-yes").hidden = !accepted;
    byId("notice-yes").textContent = this.say(`${topic}.yes`);
    byId("notice-yes").onclick = accepted;
    this.show("notice");
  }
}
