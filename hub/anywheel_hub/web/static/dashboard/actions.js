// What follows a press: the question, the command, and a word on how it went.

import { command, NoHub } from "./hub.js";
import { partsOf } from "./view.js";
import { t } from "./words.js";

const NOTICE_MS = 6000;

const notice = document.getElementById("notice");
const question = partsOf(document.getElementById("question"));
let noticeTimer;

question.no.onclick = () => question.root.close();
question.yes.onclick = () => question.root.close("yes");

export function tell(text, tone = "good") {
  notice.textContent = text;
  notice.dataset.tone = tone;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
}

/** Resolves to the command's result, or to null once the host has been told why there is none. */
export async function act(name, args) {
  try {
    return await command(name, args);
  } catch (error) {
    tell(error instanceof NoHub ? t("not_sent") : t("hub_refused", { reason: error.message }), "bad");
    return null;
  }
}

export function confirmed(title, detail, verb) {
  question.title.textContent = title;
  question.detail.textContent = detail;
  question.yes.textContent = verb;
  question.root.returnValue = "";
  question.root.showModal();
  return new Promise((answer) => {
    question.root.onclose = () => answer(question.root.returnValue === "yes");
  });
}
