import { act, confirmed, isValid, tell } from "../actions.js";
import { Field } from "../view.js";
import { t } from "../words.js";

const SHORTEST_TURN_S = 5;

export default function (card) {
  const turn = new Field(card.turn);
  let code = "";

  card.turnForm.onsubmit = async (event) => {
    event.preventDefault();
    const seconds = card.turn.valueAsNumber;
    const advice = t("turn_invalid", { least: SHORTEST_TURN_S, most: card.turn.max });
    if (!isValid(card.turn, advice, seconds === 0 || seconds >= SHORTEST_TURN_S)) return;
    if (await turn.send(act("set_turn", { seconds }))) tell(seconds ? t("turn_set", { seconds }) : t("turn_off"));
  };
  card.codeForm.onsubmit = async (event) => {
    event.preventDefault();
    if (!isValid(card.code, t("code_invalid"))) return;
    const unpair = card.unpair.checked;
    if (unpair && !(await confirmed(t("unpair_question"), t("unpair_detail"), t("change_code")))) return;
    const old = code;
    const done = await act("set_code", { code: card.code.value || null, unpair });
    if (!done) return;
    card.codeForm.reset();
    if (done.code !== old) tell(t("code_set", { code: done.code, old }));
    else tell(t(unpair ? "code_same_unpaired" : "code_same", done));
  };
  card.clear.onclick = async () => {
    if (!(await confirmed(t("laps_question"), t("laps_detail"), t("laps_clear")))) return;
    if (await act("clear_laps")) tell(t("laps_cleared"));
  };

  return (info) => {
    code = info.join.code;
    turn.show(info.turn_s);
  };
}
