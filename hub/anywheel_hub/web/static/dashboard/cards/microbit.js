import { isValid, tell } from "../actions.js";
import { ask, save } from "../hub.js";
import { whileBusy } from "../presses.js";
import { t } from "../words.js";

const PATIENCE_MS = 120_000; // a school laptop's virus scanner can make the first build slow

export default function (card) {
  const download = async (role) => {
    const group = card.group.valueAsNumber;
    const query = new URLSearchParams(role === "wired" ? { role } : { role, group });
    const response = await ask(`microbit.hex?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return save(response, role === "wired" ? "anywheel-wired.hex" : `anywheel-${role}-group-${group}.hex`);
  };

  card.form.onsubmit = (event) => event.preventDefault();
  for (const role of ["wired", "remote", "bridge"]) {
    card[role].onclick = async () => {
      if (role !== "wired" && !isValid(card.group, t("microbit_group_invalid"))) return;
      tell(t("microbit_building"));
      try {
        tell(t("microbit_downloaded", { file: await whileBusy(download(role)) }));
      } catch (error) {
        tell(t(error.state === "failed" ? "microbit_failed" : "microbit_no_answer"), "bad");
      }
    };
  }

  return () => {};
}
