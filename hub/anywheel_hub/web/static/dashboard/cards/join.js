import { act } from "../actions.js";
import { ask } from "../hub.js";
import { Field, Rows, setAttribute, setText } from "../view.js";

export default function (card) {
  let pictured = "";
  const adapter = new Field(card.adapter);

  const adapters = new Rows(card.adapter, "option", {
    key: ({ address }) => address,
    draw(row, { address, name }) {
      setAttribute(row.root, "value", address);
      setText(row.root, `${address} · ${name}`);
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

  card.adapter.onchange = () => adapter.send(act("choose_adapter", { address: card.adapter.value }));
  card.print.onclick = () => print();
  card.enlarge.hidden = !document.fullscreenEnabled;
  card.enlarge.onclick = () => card.poster.requestFullscreen();
  card.poster.onclick = () => document.fullscreenElement && document.exitFullscreen();

  return ({ join }) => {
    if (join.url !== pictured) picture(join.url);
    setText(card.code, join.code);
    setText(card.address, `${join.address}:${join.port}`);
    adapters.show(join.adapters);
    adapter.show(join.address);
    setAttribute(card.unreachable, "hidden", !join.address.startsWith("127.") && "");
  };
}
