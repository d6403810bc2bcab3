// The search tree so far. Its nodes are the guesses: a run of forced digits is only a count.
const [TALL, DOWN, GUTTER] = [28, 42, 12]; // pixels: a node's height, that of a row, and between columns
const FONT = 11; // pixels, as in player.css
const UNFOLDED = 30; // nodes of finished subtrees that are drawn in full
const SIBLINGS = 4; // the finished branches of a node that are drawn apart
const brief = (name) => (name.length > 18 ? `${name.slice(0, 10)}…${name.slice(-7)}` : name);

class Tree {
  constructor(element, states, isSolved, improvements) {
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
      if (kind === GUESS) node = add(open[depth - 1], step, "choice", `${brief(names[cell])}=${symbolOf(cell, digit)}`);
      if (kind === FORCED) node = open[depth - 1];
      if (isChoice(kind)) open[depth] = node;
      if ((kind === FORCED || kind === DEDUCTION) && !node.children.length) node.forced.push(step);
      if (kind === DEAD_END) node = leaf = add(node, step, "dead-end", "×");
      if (kind === CUT) node = leaf = add(node, step, "cut", "bound");
      if (kind === SOLUTION) node = add(node, step, "solution", `✓ ${improvements.get(step) ?? ""}`.trim());
      if (improvements.has(step)) node.improves = true;
      if ((kind === SKIP || kind === JUMP) && leaf) leaf.jump = { step, to: node };
      if (kind === RESTART) node = add(open[0], step, "restart", "↺");
      if (kind === AGAIN) node = open[0] = add(this.root, step, "new-search", "↺ again");
      this.nodeAt.push(node);
    });
    const last = states.length - 1;
    if (isSolved) this.nodeAt[last] = add(open[states[last].depth], last, "solution", "✓");
    for (const node of all) [node.size, node.deadEnds] = [1, Number(node.kind === "dead-end" || node.kind === "cut")];
    this.nodes = [this.root, ...all];
    // Half the width of a node, which the longest label decides.
    this.half = [...new Set(all.map((node) => node.label))].reduce((most, label) => Math.max(most, (FONT * widthOf(label)) / 2 + 5), 35);
    for (const node of all.reverse()) {
      node.parent.size += node.size;
      node.parent.deadEnds += node.deadEnds;
      node.parent.improves ||= node.improves;
    }
    // What the reader has unfolded: subtrees, and the nodes whose every branch is drawn apart.
    [this.opened, this.spread] = [new Set(), new Set()];
    element.onclick = (event) => this.choose(this.placed[event.target.closest(".node")?.dataset.spot]);
    element.onkeydown = (event) => this.press(event);
  }

  choose(spot) {
    if (!spot) return;
    if (!spot.isFolded) return jump(spot.node.step);
    if (spot.branches) this.spread.add(spot.node.parent);
    else this.opened.add(spot.node);
    this.draw(this.at, spot.node);
  }

  press(event) {
    const goTo = (node) => node && jump(node.step);
    const action = {
      Enter: () => this.choose(this.placed.find((spot) => spot.isFolded)),
      ArrowUp: () => goTo(this.present.step < this.at ? this.present : this.present.parent),
      ArrowDown: () => goTo(this.nodes.find((node) => node.step > this.at)),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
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
    const hang = (parent, above) => {
      const finished = parent.children.filter((node) => node.step <= this.at && !onPath.has(node));
      const apart = this.spread.has(parent) || finished.length === SIBLINGS + 1 ? finished.length : SIBLINGS;
      for (const node of finished.splice(-apart).reverse()) {
        const isFolded = node.size > Math.max(budget, 1) && !this.opened.has(node);
        const spot = place(node, above, { isFolded });
        if (isFolded) continue;
        budget--;
        hang(node, spot);
      }
      if (finished.length) place(finished.at(-1), above, { isFolded: true, branches: finished.length });
    };
    for (const node of path) hang(node, spots.get(node));
    return placed;
  }

  // All of a node's text is inside its box, and every line keeps to the gaps between the boxes.
  drawNode({ node, isFolded, branches }, index, x, y) {
    const forced = node.forced.filter((step) => step <= this.at).length;
    let [kind, label, note, what] = [node.kind, node.label, forced ? `+${forced}` : "", node.kind.replace("-", " ")];
    if (isFolded) [kind, note, what] = ["folded", `▸ ${number(node.deadEnds)} ×${node.improves ? " ✓" : ""}`, `finished with ${number(node.deadEnds)} dead ends`];
    // These are no subtree, so they get no size that could be taken for that of one.
    if (branches) [kind, label, note, what] = ["folded several", `${number(branches)} more`, "▸ branches", "earlier branches"];
    const half = label.length > 1 ? this.half : TALL / 2;
    return `<g class="node ${kind}" transform="translate(${x} ${y})" data-spot="${index}" data-step="${node.step}"
      ${node === this.present ? 'aria-current="step"' : ""}><title>${escaped(label)}: ${what}, at step ${number(node.step)}</title
      ><rect x="${-half}" y="${-TALL / 2}" width="${2 * half}" height="${TALL}" rx="8"/><text y="${note ? -6 : 0}">${escaped(label)}</text
      ><text class="note" y="7">${note}</text></g>`;
  }

  draw(at, inView = this.nodeAt[at]) {
    [this.at, this.present] = [at, this.nodeAt[at]];
    const placed = (this.placed = this.layOut());
    const [across, aside] = [2 * this.half + GUTTER, this.half + GUTTER * 0.7];
    const columns = Math.max(...placed.map((spot) => spot.column)) + 1;
    const x = (spot) => (columns - spot.column - 0.5) * across;
    const y = (spot) => (spot.node.depth + 0.5) * DOWN;
    const spots = new Map(placed.map((spot) => [spot.node, spot]));
    let [lines, nodes] = ["", ""];
    placed.forEach((spot, index) => {
      const { node, above } = spot;
      if (above) lines += `<path d="M${x(above)} ${y(above) + TALL / 2}L${x(spot)} ${y(spot) - TALL / 2}"/>`;
      const to = !spot.isFolded && node.jump?.step <= at && spots.get(node.jump.to);
      // Only a jump past a choice stays drawn: an arrow from every dead end would hide the tree.
      if (to && (node.depth - to.node.depth > 2 || node.jump.step === at)) {
        const route = `M${x(spot) + TALL / 2} ${y(spot)}H${x(spot) + aside}V${y(to) + DOWN / 2}H${x(to) + aside}V${y(to)}H${x(to) + this.half}`;
        lines += `<path class="jump" d="${route}"/><path class="head" d="M${x(to) + this.half} ${y(to)}l7 -4v8z"/>`;
      }
      nodes += this.drawNode(spot, index, x(spot), y(spot));
    });
    const [width, height] = [columns * across + GUTTER, Math.max(...placed.map(y)) + DOWN / 2];
    this.element.innerHTML = `<svg width="${width}" height="${height}">${lines}${nodes}</svg>`;
    // To scroll lays the page out, so it waits until the other boards are drawn too.
    const spot = spots.get(inView);
    queueMicrotask(() => this.element.scrollTo(x(spot) - this.element.clientWidth / 2, y(spot) - this.element.clientHeight / 2));
  }
}
