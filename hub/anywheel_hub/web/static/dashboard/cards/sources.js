import { act, tell } from "../actions.js";
import { carName, shortName } from "../names.js";
import { Rows, setAttribute, setBars, setText } from "../view.js";
import { t } from "../words.js";

const LAGGING_MS = 150;

function whereabouts(source, info) {
  if (source.removed) return t("source_removed");
  const place = info.queue.indexOf(source.source) + 1;
  if (place) return t(source.status === "live" ? "source_queued" : "source_away", { place });
  if (source.status !== "live") return t(`source_${source.status}`);
  if (source.source in info.partners) return t("source_partner");
  if (source.seat === null) return t(source.kind === "phone" ? "source_out" : "source_spare");
  return carName(source.seat);
}

const isAbsent = ({ kind, status, seat, removed }) => kind === "phone" && status !== "live" && seat === null && !removed;

/** Drivers first, then this computer's devices, the queue in its order, and last those who cannot drive now. */
function inOrder(sources, info) {
  const rank = (source) => {
    const place = info.queue.indexOf(source.source);
    if (source.seat !== null) return [0, source.seat];
    if (source.removed) return [4, 0];
    if (source.status === "live" && place >= 0) return [2, place];
    if (source.kind !== "phone" && source.status !== "lost") return [1, 0];
    return source.status === "live" ? [3, 0] : [5, place < 0 ? info.queue.length : place];
  };
  const ranked = sources.map((source) => [...rank(source), source]);
  return ranked.sort((a, b) => a[0] - b[0] || a[1] - b[1]).map((each) => each[2]);
}

function seatButtons(row) {
  return new Rows(row.seats, "seat-button", {
    setUp(button) {
      button.root.onclick = () => act("assign", { seat: button.item.seat, source: row.item.source });
    },
    draw(button, seat, { source, isFixed }) {
      const label = t("assign", { name: source.name, car: carName(seat.seat) });
      setText(button.root, String(seat.seat + 1));
      setAttribute(button.root, "data-seat", seat.seat);
      setAttribute(button.root, "aria-label", label);
      setAttribute(button.root, "title", seat.locked ? t("seat_locked") : label);
      setAttribute(button.root, "aria-pressed", String(source.seat === seat.seat));
      setAttribute(button.root, "disabled", (isFixed || seat.locked) && "");
    },
  });
}

function channelChips(row) {
  return new Rows(row.channels, "channel", {
    key: ([name]) => name,
    draw(chip, [name, value]) {
      setText(chip.name, name);
      setText(chip.value, String(Number.isInteger(value) ? value : Number(value.toPrecision(6))));
    },
  });
}

export default function (card) {
  const rows = new Rows(card.list, "source", {
    // Ids start again with each run of the hub, so a row must not pass to a stranger with the same one.
    key: (source) => `${source.hub} ${source.source}`,
    setUp(row) {
      row.seatButtons = seatButtons(row);
      row.channelChips = channelChips(row);
      row.remove.onclick = async () => {
        const { source, name, removed } = row.item;
        const done = await act("remove", { source, removed: !removed });
        if (done) tell(t(removed ? "was_readmitted" : "was_removed", { name }));
      };
    },
    draw(row, source, info) {
      const isMeasured = source.status === "live" && source.rate_hz > 0;
      setAttribute(row.root, "data-status", source.removed ? "removed" : source.status);
      setAttribute(row.root, "aria-label", source.name);
      setText(row.name, source.name);
      setText(row.where, `${shortName(source) || t(`kind_${source.kind}`)} · ${whereabouts(source, info)}`);
      setBars(row, source);
      setText(row.rate, isMeasured ? `${source.rate_hz.toFixed(source.rate_hz < 1 ? 1 : 0)} Hz` : "–");
      setText(row.delay, isMeasured ? `${Math.round(source.gap_ms)} ms` : "–");
      setAttribute(row.delay, "data-warn", source.gap_ms > LAGGING_MS);
      setText(row.dropped, String(source.dropped));
      setAttribute(row.dropped, "data-warn", source.dropped > 0);
      row.channelChips.show(Object.entries(source.channels));
      setText(row.hints, source.hints.join("\n"));
      setText(row.remove, t(source.removed ? "readmit" : "remove"));
      const isFixed = source.removed || Boolean(info.seat_states[source.seat]?.locked);
      row.seatButtons.show(info.seat_states, { source, isFixed });
    },
  });

  let showsAbsent = false;
  card.absent.onclick = () => (showsAbsent = !showsAbsent);

  return (info) => {
    const here = info.sources.filter((source) => !isAbsent(source));
    const absent = info.sources.length - here.length;
    const shown = inOrder(showsAbsent ? info.sources : here, info);
    rows.show(shown.map((source) => ({ ...source, hub: info.hub })), info);
    setText(card.count, String(here.length));
    setText(card.absent, t(showsAbsent ? "absent_hide" : "absent_show", { count: absent }));
    setAttribute(card.absent, "hidden", absent === 0 && "");
    setAttribute(card.root, "data-empty", shown.length === 0);
  };
}
