// A local search: its full assignment, the counts behind each move, and its total of conflicts.
const LONGEST_RUN = 9; // of values with one count that are shown apart
const MOST_LISTED = 100; // conflicts
const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const toggle = (set, members) => members.forEach((each) => set.delete(each) || set.add(each));

class RepairPanel extends Panel {
  constructor(solver) {
    super(solver);
    const { start, atStart, sentences, repairs, steps } = solver.walk;
    // These two stand at step `at`. A repair can be played either way, so they move to any other.
    [this.values, this.present, this.at] = [[...start], new Set(atStart), 0];
    this.states = [{ words: ["Start from a full assignment"], runs: [], total: atStart.length }];
    for (const index of steps) {
      const [cell, digit, sentence, runs, ...toggled] = repairs[index];
      // In a search for the best, a step may have a whole assignment in place of a move.
      const was = cell === null ? [...this.values] : this.values[cell];
      const state = { cell, digit, was, words: [sentences[sentence]], runs, toggled };
      this.seek(this.states.push(state) - 1);
      state.total = this.present.size;
    }
    this.length = steps.length;
    this.part(".parts").append(byId("repairs").content.cloneNode(true));
    const totals = this.states.map((state) => state.total);
    this.chart = new Chart(this.part("canvas"), totals, 0);
    const range = [totals.reduce((a, b) => Math.min(a, b)), this.chart.highest].map(number).join(" and ");
    this.part(".axis").textContent = `Total, between ${range}, over ${solver.cut ? "the first " : ""}${plural(this.length, "step")}`;
  }

  seek(to) {
    while (this.at !== to) {
      const isForward = this.at < to;
      const { cell, digit, was, toggled } = this.states[isForward ? ++this.at : this.at--];
      if (cell === null) this.values = [...(isForward ? digit : was)];
      else this.values[cell] = isForward ? digit : was;
      toggle(this.present, toggled);
    }
  }

  show(position) {
    const { walk, cut, solution, wrong } = this.solver;
    this.seek(Math.min(position, this.length));
    const isPastCut = (cut || this.endsOnBest) && position > this.length;
    // After a cut, the values last recorded have nothing to do with the answer.
    const answer = isPastCut && !wrong && solution;
    const state = isPastCut ? { runs: [] } : this.states[this.at];
    const conflicts = answer ? [] : [...this.present].sort((a, b) => a - b).map((n) => walk.conflicts[n]);
    const marked = new Set(conflicts.flatMap(([, variables]) => variables));
    this.drawValues(answer || this.values, marked, state);
    this.say(position <= this.length && state, position >= this.end);
    this.showBest(position);
    const givens = [...marked].filter((x) => cells[x]).length;
    const involved = plural(marked.size - givens, problem.size ? "cell" : "variable") + (givens ? ` and ${plural(givens, "given")}` : "");
    this.part(".counters").textContent = `${isPastCut && !answer ? "At the cut: " : ""}Total ${number(conflicts.length)} · ${involved} in conflict`;
    this.drawCounts(state);
    const listed = conflicts.slice(0, MOST_LISTED).map(([name]) => name);
    if (conflicts.length > MOST_LISTED) listed.push(`and ${number(conflicts.length - MOST_LISTED)} more`);
    this.part(".conflicts").textContent = `Conflicts: ${listed.join("; ") || "none"}`;
    this.chart.draw(this.at);
  }

  drawValues(values, marked, state) {
    values.forEach((digit, x) => {
      const kind = cells[x] ? "given" : "forced";
      const classes = `${kind}${marked.has(x) ? " conflicted" : ""}${x === state.cell ? " latest" : ""}`;
      const counts = x === state.cell ? runsOf(state).flatMap(({ count, length }) => Array(length).fill(count)) : [];
      const look = `${classes} ${digit} ${counts}`;
      if (this.drawn[x] === look) return;
      this.board.draw(x, { digit, kind, classes, counts, left: problem.domains?.[x].map((_, place) => place + 1), struck: new Set() });
      this.drawn[x] = look;
    });
    if (state !== this.revealed) queueMicrotask(() => this.board.reveal?.());
    this.revealed = state;
  }

  drawCounts(state) {
    const runs = runsOf(state);
    const fewest = Math.min(...runs.map((run) => run.count));
    const apart = (run) => (run.length > LONGEST_RUN ? run : Array.from({ length: run.length }, (_, n) => ({ ...run, from: run.from + n, length: 1 })));
    const column = ({ from, length, count }) => {
      const label = [...new Set([from, from + length - 1])].map((value) => escaped(symbolOf(state.cell, value))).join(" to ");
      const isTaken = from <= state.digit && state.digit < from + length;
      return `<span class="${count === fewest ? "fewest" : ""}${isTaken ? " taken" : ""}"><i>${label}</i><b>${count}</b></span>`;
    };
    const counts = this.part(".counts");
    counts.innerHTML = runs.length ? `<span><i>${escaped(names[state.cell])}</i>conflicts</span>${runs.flatMap(apart).map(column).join("")}` : "";
    // To scroll lays the page out, so it waits until the other boards are drawn too.
    queueMicrotask(() => (counts.scrollLeft = counts.querySelector(".taken")?.offsetLeft - counts.clientWidth / 2));
  }
}

// Python gives a count of conflicts, then how many values in a row have it, and so on.
function runsOf({ runs }) {
  const found = [];
  for (let n = 0, from = 1; n < runs.length; from += runs[n + 1], n += 2) found.push({ from, count: runs[n], length: runs[n + 1] });
  return found;
}
