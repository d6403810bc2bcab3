// Plays back steps that the real solvers took. Nothing here searches.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { cells, names, peers, width, solvers } = data;
const [GUESS, FORCED, DEDUCTION, STRIKE, DEAD_END, UNDO, SKIP, JUMP, RESTART] = Array(9).keys();
const KINDS = ["guess", "forced", "deduction"];
const number = (n) => n.toLocaleString("en");
const divmod = (n, by) => [Math.floor(n / by), n % by];
const escaped = (text) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

// What is written and struck on a board forms a stack. Each state points to the one under it, so
// any step can be drawn at once, without replaying those before it.
function statesOf({ steps, sentences }) {
  const states = [{ counts: Array(9).fill(0), depth: 0, top: null, struck: [] }];
  for (const packed of steps) {
    const [above, cell] = divmod(packed, cells.length + 1);
    const [rest, digit] = divmod(above, width);
    const [sentence, kind] = divmod(rest, RESTART + 1);
    const [words, shaded, source, ...pairs] = sentences[sentence];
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
    states.push({ counts, depth, top, cell: digit ? cell : null, digit, kind, words, shaded, source, struck });
  }
  return states;
}

{% include "grid.js" if grid else "model.js" %}

{% include "tree.js" %}

class Panel {
  constructor(section, solver) {
    this.solver = solver;
    this.states = statesOf(solver);
    this.length = this.states.length - 1;
    // One more step shows how it ended, where the last recorded one does not.
    this.end = this.length + Number(solver.cut || !this.length);
    this.section = section;
    this.part = (selector) => section.querySelector(selector);
    this.drawn = [];
    this.board = new Board(this.part);
    this.canvas = this.part("canvas");
    if (!this.canvas) return;
    this.tree = new Tree(this.part(".tree"), this.states, solver.solution && !solver.cut);
    this.deepest = this.states.reduce((most, state) => Math.max(most, state.depth), 0);
    this.part(".axis").textContent = `Depth, up to ${this.deepest}, over ${number(this.length)} steps`;
    const jumpTo = (event) => jump(Math.round((event.offsetX / this.canvas.clientWidth) * this.length));
    // A tap jumps, and a mouse drags. A finger that moves is scrolling the page.
    this.canvas.onclick = jumpTo;
    this.canvas.onpointermove = (event) => event.pointerType === "mouse" && event.buttons && jumpTo(event);
  }

  show(position) {
    const { solver } = this;
    const at = Math.min(position, this.length);
    const state = this.states[at];
    const ended = position >= this.end;
    // After a cut, the digits last recorded have nothing to do with the answer.
    const answered = ended && solver.solution;
    this.drawBoard(answered && solver.cut ? this.states[0] : state, answered);
    const words = state.words && position <= this.length ? `${state.words.replace("\0", () => names[state.cell])}.` : "";
    const ending = solver.cut ? `The steps after the cut are not shown. ${solver.outcome}` : solver.outcome;
    const sentence = ended ? `${words} ${ending}`.trim() : words || "Ready.";
    // A screen reader says each change, so there must be none without need, nor any while playing.
    this.part(".reason").ariaLive = frame === null ? "polite" : "off";
    if (this.part(".reason").textContent !== sentence) this.say(sentence, words && state.source);
    if (solver.watched) {
      const nouns = ["guessed", "forced", "deduced", "struck", state.counts[DEAD_END] === 1 ? "dead end" : "dead ends"];
      const used = (_, kind) => kind === GUESS || kind === DEAD_END || this.states.at(-1).counts[kind];
      const counts = nouns.map((noun, kind) => `${number(state.counts[kind])} ${noun}`).filter(used);
      this.part(".counters").textContent = (ended && solver.cut ? "Up to the cut: " : "") + counts.join(" · ");
    }
    if (!this.canvas) return;
    this.drawDepth(at);
    if (at !== this.tree.at) this.tree.draw(at);
  }

  // Where a learnt clause is used, the step that learnt it is a link.
  say(sentence, source) {
    if (!source) return this.part(".reason").replaceChildren(sentence);
    const link = document.createElement("button");
    link.textContent = `step ${number(source)}`;
    link.onclick = () => jump(source);
    const [before, after] = sentence.split(link.textContent);
    this.part(".reason").replaceChildren(before, link, after);
  }

  drawBoard(state, answered) {
    const digits = [...cells];
    const kinds = cells.map((digit) => (digit ? "given" : ""));
    const [gone, fresh] = [cells.map(() => new Set()), cells.map(() => new Set())];
    for (let step = state.top; step; step = step.under) {
      for (const [cell, digit] of step.struck) gone[cell].add(digit);
      if (step.digit && !digits[step.cell]) [digits[step.cell], kinds[step.cell]] = [step.digit, KINDS[step.kind]];
    }
    for (const [cell, digit] of state.struck) fresh[cell].add(digit);
    // A solver that reports what a digit strikes from its peers is left to do so itself.
    const seen = this.solver.strikesPeers ? cells : digits;
    const inReason = new Set(state.shaded);
    cells.forEach((_, cell) => {
      let [digit, kind] = [digits[cell], kinds[cell]];
      const latest = cell === state.cell;
      if (!digit && answered) [digit, kind] = [this.solver.solution[cell], "answer"];
      if (!digit && latest) [digit, kind] = [state.digit, "undo"];
      const left = digit && kind !== "undo" ? [] : candidates(cell, seen).filter((each) => !gone[cell].has(each));
      kind ||= left.length || fresh[cell].size ? "blank" : "dry";
      const classes = `${kind}${latest ? " latest" : ""}${inReason.has(cell) ? " named" : ""}`;
      const look = `${classes} ${digit} ${left} ${[...fresh[cell]]}`;
      if (this.drawn[cell] !== look) this.board.draw(cell, { digit, kind, classes, left, struck: fresh[cell] });
      this.drawn[cell] = look;
    });
  }

  drawDepth(at) {
    const { canvas, states, length } = this;
    const scale = devicePixelRatio;
    // Asking for the size forces a layout, so ask only after a resize.
    this.extent ??= [canvas.clientWidth, canvas.clientHeight].map((n) => Math.round(n * scale));
    const [across, height] = this.extent;
    if (this.columns?.length !== across) {
      this.columns = Array.from({ length: across }, (_, x) => {
        const [from, to] = [x, x + 1].map((edge) => Math.floor((edge / across) * length) + 1);
        const depths = states.slice(from, Math.max(to, from + 1)).map((state) => state.depth);
        return depths.reduce(([low, high], d) => [Math.min(low, d), Math.max(high, d)], [Infinity, 0]);
      });
    }
    [canvas.width, canvas.height] = [across, height];
    const pen = canvas.getContext("2d");
    const now = (at / length) * across;
    const y = (depth) => (height - 2 * scale) * (1 - depth / Math.max(this.deepest, 1));
    this.columns.forEach(([low, high], x) => {
      pen.fillStyle = x < now ? "#cfe3f3" : "#eee";
      pen.fillRect(x, y(low), 1, height);
      pen.fillStyle = x < now ? "#0060a0" : "#999";
      pen.fillRect(x, y(high), 1, y(low) - y(high) + 2 * scale);
    });
    pen.fillStyle = "#b34700";
    pen.fillRect(Math.min(now, across - 2 * scale), 0, 2 * scale, height);
  }
}

const panels = [...document.querySelectorAll(".solver")].map((part, n) => new Panel(part, solvers[n]));
const total = Math.max(...panels.map((panel) => panel.end));
let deadEnds = []; // the steps that are one, on the boards that are shown
let position = 0; // fractional while playing
let frame = null;

function show(target) {
  position = Math.max(0, Math.min(total, target));
  const step = Math.floor(position);
  panels.forEach((panel) => panel.section.hidden || panel.show(step));
  byId("scrubber").value = step;
  byId("position").value = `step ${number(step)} of ${number(total)}`;
}

function pause() {
  cancelAnimationFrame(frame);
  frame = null;
  byId("play").textContent = "Play";
}

function play() {
  if (position >= total) show(0);
  byId("play").textContent = "Pause";
  let before = null;
  frame = requestAnimationFrame(function tick(time) {
    // Capped, so that a hidden tab does not leap ahead when it returns.
    show(position + (Math.min(time - (before ?? time), 200) / 1000) * byId("speed").value);
    before = time;
    if (position < total) frame = requestAnimationFrame(tick);
    else pause();
  });
}

function jump(target) {
  pause();
  show(target);
}

function redraw() {
  panels.forEach((panel) => panel.tree && (panel.extent = panel.tree.at = null));
  show(position);
}

function follow() {
  const chosen = byId("follow").selectedIndex;
  panels.forEach((panel, n) => (panel.section.hidden = chosen > 0 && chosen !== n + 1));
  deadEnds = panels
    .filter((panel) => !panel.section.hidden)
    .flatMap((panel) => panel.states.flatMap((state, step) => (state.kind === DEAD_END ? [step] : [])))
    .sort((a, b) => a - b);
  for (const button of byId("dead-ends").children) button.disabled = !deadEnds.length;
  redraw();
}

function changeSpeed(by) {
  const speed = byId("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
}

const actions = {
  first: () => jump(0),
  back: (event) => jump(Math.floor(position) - (event.shiftKey ? 100 : 1)),
  play: () => (frame === null ? play() : pause()),
  next: (event) => jump(Math.floor(position) + (event.shiftKey ? 100 : 1)),
  last: () => jump(total),
  "previous-dead-end": () => jump(deadEnds.findLast((step) => step < Math.floor(position)) ?? position),
  "next-dead-end": () => jump(deadEnds.find((step) => step > position) ?? position),
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.next,
  End: actions.last,
  p: actions["previous-dead-end"],
  n: actions["next-dead-end"],
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("follow").onchange = follow;
// A button that was clicked must not keep the focus, or Space would press it again and not play.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  const pressesAControl = event.key === " " && event.target.matches("button, select");
  if (!action || pressesAControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});
byId("scrubber").max = total;
byId("scrubber").oninput = (event) => jump(Number(event.target.value));
addEventListener("resize", redraw);
follow();
// In a notebook, fit the frame to the page.
const fit = () => (frameElement.style.height = `${document.documentElement.offsetHeight + 4}px`);
if (frameElement) new ResizeObserver(fit).observe(document.documentElement);
