import { act, confirmed, tell } from "../actions.js";
import { t } from "../words.js";

export default function (card) {
  let shownTurn = null;

  card.turnForm.onsubmit = async (event) => {
    event.preventDefault();
    const seconds = card.turn.valueAsNumber;
    if (await act("set_turn", { seconds })) tell(seconds ? t("turn_set", { seconds }) : t("turn_off"));
  };
  card.codeForm.onsubmit = async (event) => {
    event.preventDefault();
    const unpair = card.unpair.checked;
    if (unpair && !(await confirmed(t("unpair_question"), t("unpair_detail"), t("change_code")))) return;
    const done = await act("set_code", { code: card.code.value || null, unpair });
    if (!done) return;
    card.codeForm.reset();
    tell(t("code_set", done));
  };
  card.clear.onclick = async () => {
    if (!(await confirmed(t("laps_question"), t("laps_detail"), t("laps_clear")))) return;
    if (await act("clear_laps")) tell(t("laps_cleared"));
  };

  return (info) => {
    // Only when it changes, or it would overwrite what the host is typing.
    if (info.turn_s !== shownTurn) card.turn.value = shownTurn = info.turn_s;
  };
}
