import { raceTime } from "../../race_time.js";
import { act, confirmed, tell } from "../actions.js";
import { ask, save } from "../hub.js";
import { shortName } from "../names.js";
import { Rows, setAttribute, setText } from "../view.js";
import { t } from "../words.js";

function progress({ round, results }) {
  if (!round) return t("heats_off");
  const stage = round.held ? "racing" : "calling";
  const now = round.final ? t(`final_${stage}`) : t(`heat_${stage}`);
  return results.final_next ? `${now} ${t("final_is_next")}` : now;
}

async function download(day) {
  try {
    const response = await ask(`results.csv?day=${day}`);
    const [, file] = response.headers.get("Content-Disposition").match(/filename="(.+)"/);
    tell(t("board_exported", { file: await save(response, file) }));
  } catch {
    tell(t("microbit_no_answer"), "bad");
  }
}

export default function (card) {
  const rows = new Rows(card.list, "standing", {
    key: (each) => each.player,
    setUp(row) {
      row.hide.onclick = async () => {
        const { player, name, short_name: short } = row.item;
        if (!(await confirmed(t("name_question", { name }), t("name_detail", { short }), t("name_remove")))) return;
        if (await act("hide_name", { player })) tell(t("name_removed", { short }));
      };
    },
    draw(row, each) {
      const marks = (each.marks ?? []).map((mark) => (mark === "beginner" ? t("mark_beginner") : mark));
      setText(row.rank, String(each.rank ?? "–"));
      setText(row.name, each.name);
      setText(row.about, [shortName(each), t(`kind_${each.kind}`), ...marks].filter(Boolean).join(" · "));
      setText(row.time, raceTime(each.seconds ?? null));
      setAttribute(row.hide, "disabled", !shortName(each) && "");
    },
  });

  let isWanted = false;
  card.final.onclick = async () => {
    const wanted = !isWanted;
    if (await act("final", { wanted })) tell(t(wanted ? "final_wanted" : "final_unwanted"));
  };
  card.automatic.onchange = () => act("final", { automatic: card.automatic.checked });
  card.export.onclick = () => download("today");
  card.earlier.onclick = () => download("earlier");
  card.newDay.onclick = async () => {
    if (!(await confirmed(t("day_question"), t("day_detail"), t("day_new")))) return;
    if (await act("new_day")) tell(t("day_begun"));
  };

  return (info) => {
    const { round, results } = info;
    const ranked = results.standings.map((each, index) => ({ ...each, rank: index + 1 }));
    const players = new Set(ranked.map((each) => each.player));
    // A rude name is on the screen before it has a time.
    const untimed = info.sources.filter((each) => shortName(each) && !each.removed && !players.has(each.player));
    isWanted = results.final_wanted;
    setAttribute(card.root, "hidden", !(round || ranked.length || results.has_earlier_day) && "");
    rows.show([...ranked, ...untimed]);
    setText(card.count, String(ranked.length));
    setText(card.progress, progress(info));
    setText(card.champion, results.champion ? t("champion", results.champion) : "");
    setText(card.final, t(isWanted ? "final_cancel" : "final_call"));
    setAttribute(card.final, "disabled", (!round || round.final || !ranked.length) && "");
    setAttribute(card.earlier, "hidden", !results.has_earlier_day && "");
    setText(card.error, info.results_error && t("board_unsaved", { reason: info.results_error }));
    card.automatic.checked = results.automatic_finals;
  };
}
