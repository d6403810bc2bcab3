// The search tree so far. Its nodes are the guesses: a run of forced digits is only a count.
const DOWN = 34; // pixels between nodes
const UNFOLDED = 30; // nodes of finished subtrees that are drawn in full
const SIBLINGS = 4; // the finished branches of a node that are drawn apart

class Tree {
  constructor(element, states, isSolved) {
    this.element = element;
    this.root = { step: 0, kind: "root", label: "start", depth: 0, children: [], forced: [] };
    this.nodeAt = [this.root]; // for each step
    const open = [this.root]; // by the number of choices: the latest guess among them
    const all = [];
    const add = (parent, step, kind, label) => {
      all.push({ step, kind, label, parent, depth: parent.depth + 1, children: [], forced: [] });
      parent.children.push(all.at(-1));
      return all.at(-1);
    };
    let leaf = null; // the latest dead end
    states.forEach(({ kind, cell, digit, depth }, step) => {
      if (!step) return;
      let node = open[depth];
      if (kind === GUESS) node = add(open[depth - 1], step, "choice", `${names[cell]}=${symbolOf(cell, digit)}`);
      if (kind === FORCED) node = open[depth - 1];
      if (kind <= FORCED) open[depth] = node;
      if ((kind === FORCED || kind === DEDUCTION) && !node.children.length) node.forced.push(step);
      if (kind === DEAD_END) node = leaf = add(node, step, "dead-end", "×");
      if ((kind === SKIP || kind === JUMP) && leaf) leaf.jump = { step, to: node };
      if (kind === RESTART) node = add(this.root, step, "restart", "↺");
      this.nodeAt.push(node);
    });
    const last = states.length - 1;
    if (isSolved) this.nodeAt[last] = add(open[states[last].depth], last, "solution", "✓");
    for (const node of all) [node.size, node.deadEnds] = [1, Number(node.kind === "dead-end")];
    this.nodes = [this.root, ...all];
    // Half the width of a node, which the longest label decides.
    this.half = all.reduce((most, node) => Math.max(most, 3.4 * node.label.length + 4), 26);
    for (const node of all.reverse()) {
      node.parent.size += node.size;
      node.parent.deadEnds += node.deadEnds;
    }
    element.onclick = (event) => this.goTo(event.target.closest("[data-step]")?.dataset.step);
    element.onkeydown = (event) => this.press(event);
  }

  goTo(step) {
    if (step !== undefined) jump(Number(step));
  }

  press(event) {
    const targets = {
      Enter: () => event.target.dataset.step,
      ArrowUp: () => (this.present.step < this.at ? this.present : this.present.parent)?.step,
      ArrowDown: () => this.nodes.find((node) => node.step > this.at)?.step,
    };
    if (!targets[event.key]) return;
    event.preventDefault();
    this.goTo(targets[event.key]());
  }

  // The path to the present node runs down the right. What is finished hangs to its left.
  layOut() {
    const path = [];
    for (let node = this.present; node; node = node.parent) path.push(node);
    const [onPath, placed, free] = [new Set(path), [], []];
    const place = (node, above, more = {}) => {
      const column = Math.max(above?.column ?? 0, free[node.depth] ?? 0);
      free[node.depth] = column + 1;
      placed.push({ node, above, column, ...more });
      return placed.at(-1);
    };
    const spots = new Map();
    for (const node of [...path].reverse()) spots.set(node, place(node, spots.get(node.parent)));
    let budget = UNFOLDED;
    const unfold = (node, above) => {
      const spot = place(node, above);
      budget--;
      for (const child of [...node.children].reverse()) unfold(child, spot);
    };
    for (const parent of path) {
      const finished = parent.children.filter((node) => node.step <= this.at && !onPath.has(node));
      for (const node of finished.splice(-SIBLINGS - (finished.length === SIBLINGS + 1)).reverse()) {
        if (node.size > Math.max(budget, 1)) place(node, spots.get(parent), { folded: node.deadEnds });
        else unfold(node, spots.get(parent));
      }
      const folded = finished.reduce((sum, node) => sum + node.deadEnds, 0);
      if (finished.length) place(finished[0], spots.get(parent), { folded, label: `${number(finished.length)} earlier` });
    }
    return placed;
  }

  draw(at) {
    [this.at, this.present] = [at, this.nodeAt[at]];
    const placed = this.layOut();
    const [across, edge] = [2 * this.half + 6, this.half + 4];
    const columns = Math.max(...placed.map((spot) => spot.column));
    const x = (spot) => edge + (columns - spot.column) * across;
    const y = (spot) => 15 + spot.node.depth * DOWN;
    const spots = new Map(placed.map((spot) => [spot.node, spot]));
    let [lines, nodes] = ["", ""];
    for (const spot of placed) {
      const { node, above, folded, label = node.label } = spot;
      if (above) lines += `<path d="M${x(above)} ${y(above) + 8}L${x(spot)} ${y(spot) - 8}"/>`;
      const to = node.jump?.step <= at && spots.get(node.jump.to);
      // Only a jump past a choice stays drawn: an arrow from every dead end would hide the tree.
      if (to && (node.depth - to.node.depth > 2 || node.jump.step === at)) lines += `<path class="jump" d="M${x(spot)} ${y(spot)}Q${x(spot) - 2 * this.half} ${y(to)} ${x(to) - this.half} ${y(to)}m-6 -4l6 4l-6 4"/>`;
      const forced = node.forced.filter((step) => step <= at).length;
      const note = folded === undefined ? (forced ? `+${forced}` : "") : `▲ ${number(folded)} ×`;
      const what = folded === undefined ? node.kind.replace("-", " ") : `finished with ${number(folded)} dead ends`;
      const half = label.length > 1 ? this.half : 9;
      nodes += `<g class="node ${folded === undefined ? node.kind : "folded"}" transform="translate(${x(spot)} ${y(spot)})"
        data-step="${node.step}" role="button" tabindex="0" ${node === this.present ? 'aria-current="step"' : ""}
        ><title>${escaped(label)}: ${what}, at step ${number(node.step)}</title
        ><rect x="${-half}" y="-9" width="${2 * half}" height="18" rx="9"/><text>${escaped(label)}</text
        ><text class="note" x="${folded === undefined ? 15 : 0}" y="16">${note}</text></g>`;
    }
    const [width, height] = [columns * across + 2 * edge, Math.max(...placed.map(y)) + 30];
    const hadFocus = this.element.contains(document.activeElement);
    this.element.innerHTML = `<svg width="${width}" height="${height}">${lines}${nodes}</svg>`;
    if (hadFocus) this.element.querySelector("[aria-current]").focus({ preventScroll: true });
    // To scroll lays the page out, so it waits until the other boards are drawn too.
    const middle = y(spots.get(this.present));
    queueMicrotask(() => this.element.scrollTo(width, middle - this.element.clientHeight / 2));
  }
}
