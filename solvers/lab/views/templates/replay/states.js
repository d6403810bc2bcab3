const { problem, solvers, remark, autoplay, faulty } = JSON.parse(byId("data").textContent);
const { cells, names, peers, width } = problem;
// The first of `sums` is the objective, under the name "Minimize" or "Maximize".
const aim = problem.sums?.length ? `${problem.sums[0][0]} ${problem.subject}` : "";
const KIND_COUNT = 12;
const [GUESS, FORCED, DEDUCTION, STRIKE, DEAD_END, UNDO, SKIP, JUMP, RESTART, SOLUTION, CUT, AGAIN] = Array(KIND_COUNT).keys();
const KINDS = ["guess", "forced", "deduction"];
const isChoice = (kind) => kind === GUESS || kind === FORCED;
const isDead = (kind) => kind === DEAD_END || kind === CUT;
const isJump = (kind) => kind === JUMP || kind === RESTART;

// Python packs a step into one number, whose four parts come out by division, last part first.
function unpack(packed, sentences) {
  const [withoutTarget, target] = divmod(packed, cells.length + 1);
  const [withoutDigit, digit] = divmod(withoutTarget, width);
  const [sentence, kind] = divmod(withoutDigit, KIND_COUNT);
  const [words, shaded, behind, ...strikes] = sentences[sentence];
  const struck = strikes.map((strike) => divmod(strike, width)); // each a cell and a digit
  // The target is a cell, except that for a jump or a restart it is the depth to return to.
  const [cell, depthKept] = isJump(kind) ? [null, target] : [target, null];
  return { kind, cell, depthKept, digit, words, shaded, behind, struck };
}

// What is written and struck on a board forms a stack, in which each entry points to the one under
// it. A state holds the top entry, so any step can be drawn without replaying those before it.
function stateAfter(before, { kind, cell, depthKept, digit, words, shaded, behind, struck }) {
  let { depth, top } = before;
  if (isJump(kind)) {
    depth = depthKept;
    while (top && top.depth > depth) top = top.under;
  } else if (kind === AGAIN) {
    [depth, top] = [0, null];
  } else if (kind === UNDO || kind === SKIP) {
    // Take back the choice in this cell, and all that followed from it.
    while (!isChoice(top.kind) || top.cell !== cell) top = top.under;
    depth = top.depth - 1;
    top = top.under;
  } else if (!isDead(kind) && kind !== SOLUTION) {
    if (isChoice(kind)) depth++;
    top = { cell, digit, kind, depth, struck, under: top };
  }
  const counts = [...before.counts];
  if (kind === STRIKE) counts[kind] += struck.length;
  // A contradiction before any choice is no leaf of the search.
  else if (!isDead(kind) || depth > 0) counts[kind]++;
  // A step with no digit has no cell to mark.
  return { counts, depth, top, cell: digit ? cell : null, digit, kind, words, shaded, behind, struck };
}

const START = { counts: Array(KIND_COUNT).fill(0), depth: 0, top: null, struck: [] };

// The state before the first step, and then the one after each.
function statesOf({ steps, sentences }) {
  const states = [problem.opening ? { ...START, words: [problem.opening], struck: ruledOutByGivens() } : START];
  for (const packed of steps) states.push(stateAfter(states.at(-1), unpack(packed, sentences)));
  return states;
}
