// Plays back steps that the real solvers took. Nothing here searches.
"use strict";
const byId = (id) => document.getElementById(id);
const { cells, box, peers, solvers } = JSON.parse(byId("data").textContent);
const size = box[0] * box[1];
const SYMBOLS = ".123456789ABCDEFGHIJKLMNOP";
const [GUESS, DEDUCTION, UNDO] = [0, 1, 2];
const KINDS = ["guess", "deduction", "undo"];
const MARKS_ACROSS = size > 9 || size === 4 ? 2 : 3;
document.body.style.setProperty("--marks", MARKS_ACROSS);
const number = (n) => n.toLocaleString("en");
const nameOf = (cell) => `r${Math.floor(cell / size) + 1}c${(cell % size) + 1}`;

// The digits on a board form a stack. Each state points to the one under it, so any step can be
// drawn at once, without replaying those before it.
function statesOf({ steps, sentences }) {
  const start = { guesses: 0, deductions: 0, undos: 0, depth: 0, top: null };
  const states = [start];
  for (const packed of steps) {
    const [cell, digit] = [packed % 1024, Math.floor(packed / 1024) % 32];
    const kind = Math.floor(packed / 32768) % 4;
    const words = sentences[Math.floor(packed / 131072)];
    let { guesses, deductions, undos, depth, top } = states.at(-1);
    if (kind === UNDO) {
      while (top.kind !== GUESS || top.cell !== cell) top = top.under;
      [depth, top] = [top.depth - 1, top.under];
      undos++;
    } else {
      if (kind === GUESS) [guesses, depth] = [guesses + 1, depth + 1];
      else deductions++;
      top = { cell, digit, kind, depth, under: top };
    }
    states.push({ guesses, deductions, undos, depth, top, cell, digit, kind, words });
  }
  return states;
}

function marks(candidates) {
  if (candidates.length > MARKS_ACROSS ** 2) return "";
  const all = Array.from({ length: size }, (_, index) => index + 1);
  const slots = size > 9 ? candidates : all.map((digit) => candidates.includes(digit) && digit);
  // One piece of text, not an element for each: laying those out made scrubbing lag.
  const text = slots.map((digit) => (digit ? SYMBOLS[digit] : " ")).join("");
  const rows = text.padEnd(MARKS_ACROSS ** 2).match(new RegExp(`.{${MARKS_ACROSS}}`, "g"));
  return `<small>${rows.map((row) => [...row].join(" ")).join("\n")}</small>`;
}

class Panel {
  constructor(section, solver) {
    this.solver = solver;
    this.states = statesOf(solver);
    this.length = this.states.length - 1;
    this.part = (selector) => section.querySelector(selector);
    this.drawn = [];
    this.squares = cells.map((_, cell) => {
      const square = this.part(".board").appendChild(document.createElement("div"));
      const [row, column] = [Math.floor(cell / size) + 1, (cell % size) + 1];
      square.title = nameOf(cell);
      square.toggleAttribute("data-right", column % box[1] === 0 && column < size);
      square.toggleAttribute("data-below", row % box[0] === 0 && row < size);
      return square;
    });
    this.canvas = this.part("canvas");
    if (!this.canvas) return;
    this.deepest = this.states.reduce((most, state) => Math.max(most, state.depth), 0);
    this.part(".axis").textContent = `Depth, up to ${this.deepest}, over ${number(this.length)} steps`;
    this.canvas.onpointerdown = this.canvas.onpointermove = (event) => {
      if (event.buttons) jump(Math.round((event.offsetX / this.canvas.clientWidth) * this.length));
    };
  }

  show(position) {
    const at = Math.min(position, this.length);
    const state = this.states[at];
    // A search with no steps to show gives its answer at the first step.
    const ended = position >= Math.max(this.length, 1);
    this.drawBoard(state, ended && !this.solver.cut);
    const words = state.words ? `${state.words.replace("\0", nameOf(state.cell))}.` : "";
    const outcome = this.solver.outcome;
    const ending = this.solver.cut ? `The recording is cut here. In the end: ${outcome}` : outcome;
    const latest = position > this.length ? "" : words;
    this.part(".reason").textContent = ended ? `${latest} ${ending}`.trim() : latest || "Ready.";
    if (this.solver.watched) {
      const { guesses, deductions, undos } = state;
      this.part(".counters").textContent =
        `${number(guesses)} guessed · ${number(deductions)} deduced · ${number(undos)} undone`;
    }
    if (this.canvas) this.drawDepth(at);
  }

  drawBoard(state, finished) {
    const digits = [...cells];
    const kinds = cells.map((digit) => (digit ? "given" : ""));
    for (let step = state.top; step; step = step.under) {
      if (!digits[step.cell]) [digits[step.cell], kinds[step.cell]] = [step.digit, KINDS[step.kind]];
    }
    this.squares.forEach((square, cell) => {
      let [digit, kind] = [digits[cell], kinds[cell]];
      if (!digit && finished && this.solver.solution) [digit, kind] = [this.solver.solution[cell], "answer"];
      if (!digit && cell === state.cell && !finished) [digit, kind] = [state.digit, "undo"];
      let html = `<b>${SYMBOLS[digit]}</b>`;
      if (!digit) {
        const taken = peers[cell].reduce((mask, peer) => mask | (1 << digits[peer]), 0);
        const candidates = [];
        for (let each = 1; each <= size; each++) if (!(taken & (1 << each))) candidates.push(each);
        [html, kind] = candidates.length ? [marks(candidates), "blank"] : ["<b>!</b>", "dry"];
      }
      const classes = `cell ${kind}${cell === state.cell && !finished ? " latest" : ""}`;
      if (this.drawn[cell] === classes + html) return;
      this.drawn[cell] = classes + html;
      [square.className, square.innerHTML] = [classes, html];
    });
  }

  drawDepth(at) {
    const { canvas, states, length } = this;
    const scale = devicePixelRatio;
    // Asking for the size forces a layout, so ask only after a resize.
    this.extent ??= [canvas.clientWidth, canvas.clientHeight].map((n) => Math.round(n * scale));
    const [width, height] = this.extent;
    if (this.columns?.length !== width) {
      this.columns = Array.from({ length: width }, (_, x) => {
        const [from, to] = [x, x + 1].map((edge) => Math.floor((edge / width) * length) + 1);
        const depths = states.slice(from, Math.max(to, from + 1)).map((state) => state.depth);
        return depths.reduce(([low, high], d) => [Math.min(low, d), Math.max(high, d)], [Infinity, 0]);
      });
    }
    [canvas.width, canvas.height] = [width, height];
    const pen = canvas.getContext("2d");
    const now = (at / length) * width;
    const y = (depth) => (height - 2 * scale) * (1 - depth / Math.max(this.deepest, 1));
    this.columns.forEach(([low, high], x) => {
      pen.fillStyle = x < now ? "#cfe3f3" : "#eee";
      pen.fillRect(x, y(low), 1, height);
      pen.fillStyle = x < now ? "#0060a0" : "#999";
      pen.fillRect(x, y(high), 1, y(low) - y(high) + 2 * scale);
    });
    pen.fillStyle = "#b34700";
    pen.fillRect(Math.min(now, width - 2 * scale), 0, 2 * scale, height);
  }
}

const panels = [...document.querySelectorAll(".solver")].map((part, n) => new Panel(part, solvers[n]));
const total = Math.max(1, ...panels.map((panel) => panel.length));
let position = 0; // fractional while playing
let frame = null;

function show(target) {
  position = Math.max(0, Math.min(total, target));
  const step = Math.floor(position);
  panels.forEach((panel) => panel.show(step));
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
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.next,
  End: actions.last,
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key](event);
});
// Or Space would also press the button that was clicked last.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
byId("scrubber").max = total;
byId("scrubber").oninput = (event) => jump(Number(event.target.value));
addEventListener("resize", () => {
  panels.forEach((panel) => (panel.extent = null));
  show(position);
});
show(0);
// In a notebook, fit the frame to the page.
const fit = () => (frameElement.style.height = `${document.documentElement.offsetHeight + 4}px`);
if (frameElement) new ResizeObserver(fit).observe(document.documentElement);
