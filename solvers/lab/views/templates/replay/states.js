const { problem, solvers, remark, autoplay } = JSON.parse(byId("data").textContent);
const { cells, names, peers, width } = problem;
const [GUESS, FORCED, DEDUCTION, STRIKE, DEAD_END, UNDO, SKIP, JUMP, RESTART] = Array(9).keys();
const KINDS = ["guess", "forced", "deduction"];

// What is written and struck on a board forms a stack. Each state points to the one under it, so
// any step can be drawn at once, without replaying those before it.
function statesOf({ steps, sentences }) {
  const states = [{ counts: Array(9).fill(0), depth: 0, top: null, struck: [] }];
  for (const packed of steps) {
    const [above, cell] = divmod(packed, cells.length + 1);
    const [rest, digit] = divmod(above, width);
    const [sentence, kind] = divmod(rest, RESTART + 1);
    const [words, shaded, behind, ...pairs] = sentences[sentence];
    const struck = pairs.map((pair) => divmod(pair, width));
    let { counts, depth, top } = states.at(-1);
    counts = [...counts];
    // A contradiction before any choice is no leaf of the search.
    counts[kind] += kind === STRIKE ? struck.length : Number(kind !== DEAD_END || depth > 0);
    if (kind >= JUMP) {
      depth = cell;
      while (top?.depth > depth) top = top.under;
    } else if (kind >= UNDO) {
      while (top.kind > FORCED || top.cell !== cell) top = top.under;
      [depth, top] = [top.depth - 1, top.under];
    } else if (kind !== DEAD_END) {
      if (kind <= FORCED) depth++;
      top = { cell, digit, kind, depth, struck, under: top };
    }
    states.push({ counts, depth, top, cell: digit ? cell : null, digit, kind, words, shaded, behind, struck });
  }
  return states;
}

// What stands in a cell that shows no candidates.
function written(cell, { digit, second }) {
  const symbols = [digit, second].filter(Boolean).map((each) => escaped(symbolOf(cell, each) ?? "?"));
  return `<b>${symbols.join("/") || "!"}</b>`;
}
