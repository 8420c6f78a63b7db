import { act, confirmed, tell } from "../actions.js";
import { Field, Rows, setAttribute, setText } from "../view.js";
import { t } from "../words.js";

const USUAL_BAUDS = [9600, 19200, 38400, 57600, 74880, 115200, 230400, 250000, 460800, 500000, 921600, 1000000];
const RELEASE_S = 60;

const nameOf = (board) => board.name || t("serial_unnamed");

function setUp(row) {
  const choose = (choice) => act("choose_board", { board: row.item.board, ...choice });
  row.rate = new Field(row.baud);
  row.bauds = new Rows(row.baud, "option", {
    key: (baud) => baud,
    draw(option, baud) {
      setAttribute(option.root, "value", baud);
      setText(option.root, t("serial_baud_option", { baud }));
    },
  });
  row.baud.onchange = async () => {
    row.pickedBaud = Number(row.baud.value);
    // Choosing a rate for a device that is only offered is no answer to the offer, so that waits for Use.
    if (row.item.state !== "offered") {
      await row.rate.send(choose({ baud: row.pickedBaud }));
      row.pickedBaud = null;
    }
  };
  row.use.onclick = async () => {
    const question = t("serial_use_question", { name: nameOf(row.item), port: row.item.port });
    if (!(await confirmed(question, t("serial_use_detail"), t("serial_use")))) return;
    if (await choose({ use: true, baud: Number(row.baud.value) })) row.pickedBaud = null;
  };
  row.ignore.onclick = () => choose({ use: false });
  row.release.onclick = async () => {
    const { port, state } = row.item;
    const seconds = state === "released" ? 0 : RELEASE_S;
    if ((await act("release_port", { port, seconds })) && seconds) tell(t("serial_was_released", { port }));
  };
}

function draw(row, board) {
  const isUsed = board.state !== "offered" && board.state !== "ignored";
  setAttribute(row.root, "data-state", board.state);
  setAttribute(row.root, "aria-label", nameOf(board));
  setText(row.name, nameOf(board));
  setText(row.port, board.port);
  setText(row.state, t(`serial_state_${board.state}`));
  row.bauds.show([...new Set([...USUAL_BAUDS, board.baud])].sort((a, b) => a - b));
  row.rate.show(row.pickedBaud ?? board.baud);
  setAttribute(row.use, "hidden", isUsed && "");
  row.use.classList.toggle("primary", board.state === "offered");
  setText(row.ignore, t(isUsed ? "serial_stop" : "serial_ignore"));
  setAttribute(row.ignore, "hidden", (board.given || board.state === "ignored") && "");
  setText(row.release, t(board.state === "released" ? "serial_take_back" : "serial_release"));
  setAttribute(row.release, "hidden", board.state !== "open" && board.state !== "released" && "");
}

export default function (card) {
  const rows = new Rows(card.list, "serial-board", { key: (board) => `${board.board} ${board.port}`, setUp, draw });
  return ({ boards = [] }) => {
    setAttribute(card.root, "hidden", boards.length === 0 && "");
    rows.show(boards);
  };
}
