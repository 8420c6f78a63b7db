import { act } from "../actions.js";
import { carName, shortName } from "../names.js";
import { Rows, setAttribute, setBars, setText } from "../view.js";
import { t } from "../words.js";

const IDLE_WARNING_S = 5;

function clock(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

const isIdle = (seat) => seat.idle_left_s !== null && seat.idle_left_s <= IDLE_WARNING_S;

function describe(seat) {
  if (seat.status === "waiting") return seat.pinned ? t("seat_kept", { kind: t(`kind_${seat.pinned}`) }) : "";
  if (seat.status === "lost") return t("seat_lost");
  if (seat.locked) return t("seat_is_locked");
  if (seat.called) return seat.idle_left_s === null ? t("seat_ready") : t("seat_called", { time: clock(seat.idle_left_s) });
  if (isIdle(seat)) return t("seat_idle", { time: clock(seat.idle_left_s) });
  return seat.turn_left_s === null ? t(`kind_${seat.kind}`) : t("seat_turn", { time: clock(seat.turn_left_s) });
}

export default function (card) {
  const seats = new Rows(card.seats, "seat", {
    setUp(row) {
      row.lock.onclick = () => act("lock", { seat: row.item.seat, locked: !row.item.locked, host: true });
      row.skip.onclick = () => act("skip_turn", { seat: row.item.seat, source: row.item.source });
    },
    draw(row, seat, isWaitedFor) {
      const car = carName(seat.seat);
      setAttribute(row.root, "data-seat", seat.seat);
      setAttribute(row.root, "data-status", seat.status);
      setAttribute(row.root, "aria-label", car);
      setText(row.number, String(seat.seat + 1));
      setText(row.car, car);
      setText(row.name, seat.source === null ? t(seat.locked ? "seat_is_locked" : "seat_free") : seat.name);
      setText(row.shortName, shortName(seat));
      setAttribute(row.note, "data-warn", !seat.locked && (seat.called || isIdle(seat)));
      setText(row.note, describe(seat));
      const partners = seat.partners.map(({ name, live }) => t(live ? "seat_partner" : "seat_partner_lost", { name }));
      setText(row.partners, partners.join(" "));
      row.partners.classList.toggle("warning", seat.partners.some(({ live }) => !live));
      setBars(row, seat);
      setText(row.lock, t(seat.locked ? "unlock" : "lock"));
      setAttribute(row.lock, "data-on", seat.locked);
      setAttribute(row.skip, "disabled", (seat.locked || !isWaitedFor) && "");
    },
  });
  const queue = new Rows(card.queue, "waiting", {
    draw(row, source) {
      setAttribute(row.root, "data-place", source.place);
      setText(row.name, source.name);
      setText(row.away, source.status === "live" ? "" : t("queue_away"));
      setAttribute(row.root, "data-status", source.status);
    },
  });

  return (info) => {
    const sources = new Map(info.sources.map((source) => [source.source, source]));
    const waiting = info.queue.map((source, index) => ({ ...sources.get(source), place: index + 1 }));
    const present = waiting.filter((source) => source.status === "live");
    const away = waiting.filter((source) => source.status !== "live");
    seats.show(info.seat_states, present.length > 0 && !info.round?.held);
    queue.show([...present, ...away]); // in the order in which they would be called now
    setText(card.count, String(present.length));
    setAttribute(card.nobody, "hidden", waiting.length > 0 && "");
  };
}
