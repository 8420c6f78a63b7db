// What follows a press: the question, the command, and a word on how it went.

import { carName } from "./names.js";
import { command, Refusal } from "./hub.js";
import { rest, whileBusy } from "./presses.js";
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
    return await whileBusy(command(name, args));
  } catch (error) {
    tell(error instanceof Refusal ? explain(error) : t("not_confirmed"), "bad");
    return null;
  }
}

function explain({ key, values, message }) {
  if (!key) return `${t("refusal")} ${t("detail", { reason: message })}`;
  return t(`refusal_${key}`, { ...values, car: "seat" in values ? carName(values.seat) : "" });
}

/** Whether a field's value can be sent. If not, says what can, in the page's language and not the browser's. */
export function isValid(input, advice, isAllowed = true) {
  if (isAllowed && input.validity.valid) return true;
  tell(advice, "bad");
  input.focus();
  return false;
}

export function confirmed(title, detail, verb) {
  question.title.textContent = title;
  question.detail.textContent = detail;
  question.yes.textContent = verb;
  question.root.returnValue = "";
  question.root.showModal();
  rest(question.yes); // it may have opened under a finger that is about to tap again
  return new Promise((answer) => {
    question.root.onclose = () => answer(question.root.returnValue === "yes");
  });
}
