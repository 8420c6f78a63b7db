// The little markup in the lesson's phrases: *a button's name*, <basic> for a drawer, [basic|a block].

const MARK = /(\*[^*]+\*|<[a-z]+>|\[[a-z]+\|[^\]]+\])/;

export function element(name, look, ...children) {
  const node = document.createElement(name);
  if (look) node.className = look;
  node.append(...children);
  return node;
}

/** Returns nodes and strings for `append`, so nothing is ever read as HTML. */
export function rich(text, say) {
  return text.split(MARK).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const [inside, words] = piece.slice(1, -1).split("|");
    if (piece[0] === "*") return element("b", "", inside);
    if (piece[0] === "<") return element("span", `drawer ${inside}`, say(`drawer.${inside}`));
    return element("span", `block ${inside}`, words);
  });
}
