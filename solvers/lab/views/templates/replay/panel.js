// One solver's board, sentence, tree and depth.
class Panel {
  constructor(solver) {
    this.solver = solver;
    this.states = statesOf(solver);
    this.length = this.states.length - 1;
    // A search for the best goes on past it, so the last recorded step is not that solution.
    this.endsOnBest = Boolean(solver.solution && solver.improvements.length);
    this.section = byId("solver").content.firstElementChild.cloneNode(true);
    document.querySelector("main").append(this.section);
    this.part = (selector) => this.section.querySelector(selector);
    this.part("h2").textContent = this.part("h2").title = solver.name;
    if (solver.caveat) this.part(".caveat").textContent = solver.caveat;
    else this.part(".caveat").remove();
    if (!this.length) this.part(".search").remove();
    this.drawn = [];
    this.board = new Board(this.part);
    if (!this.length) return;
    this.tree = new Tree(this.part(".tree"), this.states, solver.solution && !solver.cut && !solver.wrong && !this.endsOnBest, new Map(solver.improvements));
    this.chart = new Chart(this.part("canvas"), this.states.slice(1).map((state) => state.depth), 1);
    this.part(".axis").textContent = `Depth, up to ${this.chart.highest}, over ${number(this.length)} steps`;
  }

  // One more step shows how it ended, where the last recorded one does not.
  get end() {
    return this.length + Number(this.solver.cut || !this.length || this.endsOnBest);
  }

  show(position) {
    const { solver } = this;
    const at = Math.min(position, this.length);
    const state = this.states[at];
    const ended = position >= this.end;
    // After a cut, the digits last recorded have nothing to do with the answer.
    const answered = ended && solver.solution;
    this.drawBoard((answered && (solver.cut || this.endsOnBest)) || (ended && !at) ? START : state, answered);
    this.say(position <= this.length && state, ended);
    this.showBest(position);
    if (solver.watched) {
      const deadEnds = state.counts[DEAD_END] + state.counts[CUT];
      const nouns = ["guessed", "forced", "deduced", "struck", deadEnds === 1 ? "dead end" : "dead ends"];
      const used = (_, kind) => kind === GUESS || kind === DEAD_END || this.states.at(-1).counts[kind];
      const counts = nouns.map((noun, kind) => `${number(kind === DEAD_END ? deadEnds : state.counts[kind])} ${noun}`).filter(used);
      const cuts = state.counts[CUT] ? ` (${number(state.counts[CUT])} by bound)` : "";
      this.part(".counters").textContent = (ended && solver.cut ? "Up to the cut: " : "") + counts.join(" · ") + cuts;
    }
    if (!this.chart) return;
    this.chart.draw(at);
    if (at !== this.tree.at) this.tree.draw(at);
  }

  showBest(position) {
    if (!aim) return;
    const { improvements, status, wrong } = this.solver;
    const isOver = this.endsOnBest && position >= this.end;
    const [, best] = improvements.findLast(([step]) => isOver || (this.length && step <= Math.min(position, this.length))) ?? [];
    const title = isOver && wrong ? "its answer" : isOver && status === "optimal" ? "optimal" : "best so far";
    this.part(".best").innerHTML = `<span>${escaped(aim)}</span> <span>${title}: <b>${escaped(best ?? "none")}</b></span>`;
  }

  say(state, ended) {
    const { cut, outcome, wrong } = this.solver;
    const parts = state.words ? [...state.words, ended ? ". " : "."] : [];
    if (ended && cut) parts.push("The steps after the cut are not shown. ");
    if (ended && !wrong) parts.push(outcome);
    const reason = this.part(".reason");
    // A screen reader says each change, so there must be none without need, nor any while playing.
    reason.ariaLive = frame === null ? "polite" : "off";
    if (this.said?.state === state && this.said.ended === ended) return;
    this.said = { state, ended };
    const link = (step) => Object.assign(document.createElement("button"), { textContent: number(step), onclick: () => jump(step) });
    const shown = parts.map((part) => (typeof part === "number" ? link(part) : part.replace("\0", () => names[state.cell])));
    if (ended && wrong) shown.push(Object.assign(document.createElement("strong"), { className: "fault", textContent: wrong }));
    reason.replaceChildren(...(shown.length ? shown : ["Ready."]));
  }

  drawBoard(state, answered) {
    const [digits, seconds] = [[...cells], []];
    const kinds = cells.map((digit) => (digit ? "given" : ""));
    const [gone, fresh] = [cells.map(() => new Set()), cells.map(() => new Set())];
    for (let step = state.top; step; step = step.under) {
      for (const [cell, digit] of step.struck) gone[cell].add(digit);
      if (!step.digit || cells[step.cell]) continue;
      // Clause learning may give a filled cell a second digit before it notices the conflict.
      if (digits[step.cell] && digits[step.cell] !== step.digit) seconds[step.cell] = digits[step.cell];
      [digits[step.cell], kinds[step.cell]] = [step.digit, seconds[step.cell] ? "twice" : KINDS[step.kind]];
    }
    for (const [cell, digit] of state.struck) fresh[cell].add(digit);
    // A solver that reports what a digit strikes from its peers is left to do so itself.
    const seen = this.solver.strikesPeers ? cells : digits;
    const [inReason, behind] = [new Set(state.shaded), new Set(state.behind)];
    cells.forEach((_, cell) => {
      let [digit, kind] = [digits[cell], kinds[cell]];
      const latest = cell === state.cell;
      if (!digit && answered) [digit, kind] = [this.solver.solution[cell], "answer"];
      if (!digit && latest) [digit, kind] = [state.digit, "undo"];
      const left = digit && kind !== "undo" ? [] : candidates(cell, seen).filter((each) => !gone[cell].has(each) && !fresh[cell].has(each));
      kind ||= left.length || (fresh[cell].size && !isDead(state.kind)) ? "blank" : "dry";
      const classes = `${kind}${latest ? " latest" : ""}${fresh[cell].size ? " losing" : ""}${inReason.has(cell) ? " named" : behind.has(cell) ? " behind" : ""}`;
      const look = `${classes} ${digit} ${seconds[cell]} ${left} ${[...fresh[cell]]}`;
      if (this.drawn[cell] !== look) this.board.draw(cell, { digit, second: seconds[cell], kind, classes, left, struck: fresh[cell] });
      this.drawn[cell] = look;
    });
    // To scroll lays the page out, so it waits until the other boards are drawn too.
    if (state !== this.revealed) queueMicrotask(() => this.board.reveal?.());
    this.revealed = state;
  }
}
