import { act } from "../actions.js";
import { ask } from "../hub.js";
import { Rows, setAttribute, setText } from "../view.js";

export default function (card) {
  let pictured = "";
  let shownAddress = "";

  const adapters = new Rows(card.adapter, "option", {
    key: (adapter) => adapter.address,
    draw(row, adapter) {
      setAttribute(row.root, "value", adapter.address);
      setText(row.root, `${adapter.address} · ${adapter.name}`);
    },
  });

  async function picture(url) {
    pictured = url;
    const svg = await ask("qr.svg").then((response) => response.blob()).catch(() => null);
    if (pictured !== url) return;
    if (!svg) {
      pictured = ""; // so that the next state tries again
      return;
    }
    URL.revokeObjectURL(card.qr.src);
    card.qr.src = URL.createObjectURL(svg);
  }

  card.adapter.onchange = async () => {
    await act("choose_adapter", { address: card.adapter.value });
    shownAddress = "";
  };
  card.print.onclick = () => print();
  card.enlarge.hidden = !document.fullscreenEnabled;
  card.enlarge.onclick = () => card.poster.requestFullscreen();
  card.poster.onclick = () => document.fullscreenElement && document.exitFullscreen();

  return ({ join }) => {
    if (join.url !== pictured) picture(join.url);
    setText(card.code, join.code);
    setText(card.address, `${join.address}:${join.port}`);
    adapters.show(join.adapters);
    if (join.address !== shownAddress) card.adapter.value = shownAddress = join.address;
    setAttribute(card.unreachable, "hidden", !join.address.startsWith("127.") && "");
  };
}
