import { act } from "../actions.js";
import { carName } from "../cars.js";
import { Rows, setAttribute, setBars, setText } from "../view.js";
import { t } from "../words.js";

function describe(seat) {
  if (seat.status === "lost") return t("seat_lost");
  if (seat.status === "waiting") return seat.pinned ? t("seat_kept", { kind: t(`kind_${seat.pinned}`) }) : "";
  if (seat.turn_left_s === null) return t(`kind_${seat.kind}`);
  const left = Math.ceil(seat.turn_left_s);
  return t("seat_turn", { time: `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` });
}

export default function (card) {
  const seats = new Rows(card.seats, "seat", {
    setUp(row) {
      row.lock.onclick = () => act("lock", { seat: row.item.seat, locked: !row.item.locked, host: true });
      row.skip.onclick = () => act("skip_turn", { seat: row.item.seat });
    },
    draw(row, seat, info) {
      const car = carName(seat.seat);
      setAttribute(row.root, "data-seat", seat.seat);
      setAttribute(row.root, "data-status", seat.status);
      setAttribute(row.root, "aria-label", car);
      setText(row.number, String(seat.seat + 1));
      setText(row.car, car);
      setText(row.name, seat.source === null ? t("seat_free") : seat.name);
      setText(row.note, describe(seat));
      setBars(row, seat);
      setText(row.lock, t(seat.locked ? "unlock" : "lock"));
      setAttribute(row.lock, "data-on", seat.locked);
      setAttribute(row.skip, "disabled", (seat.locked || info.queue.length === 0) && "");
    },
  });
  const queue = new Rows(card.queue, "waiting", { draw: (row, name) => setText(row.name, name) });

  return (info) => {
    const names = new Map(info.sources.map((source) => [source.source, source.name]));
    seats.show(info.seat_states, info);
    queue.show(info.queue.map((source) => names.get(source)));
    setText(card.count, String(info.queue.length));
    setAttribute(card.nobody, "hidden", info.queue.length > 0 && "");
  };
}
