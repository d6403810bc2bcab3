// Run, Stop and "Is it better?"
const PATIENCE = 60_000; // milliseconds, after which a comparison makes do with the trials so far
let job = null; // the one that is running

let staged = null; // what the replay or the ranking is of
let reported = null; // and what the last error is of
const choices = () => ({ puzzle: JSON.stringify(puzzleNow()), solvers: state.solvers, code: usesCode() && state[codeKey()] });
const changedSince = (then) => Object.keys(then ?? {}).filter((key) => then[key] !== choices()[key]);

function markStale() {
  const changed = changedSince(staged);
  byId("stale").textContent = changed.length ? `This is out of date: you have since changed the ${changed.join(" and the ")}.` : "";
  byId("error").classList.toggle("stale", changedSince(reported).length > 0);
}
addEventListener("statechange", markStale);

// Shows what it is doing and what went wrong. `task` gets a way to call Python, which Stop ends.
async function perform(task) {
  // The visitor may go on typing, so a job keeps to what was chosen when it began.
  const own = (job = reported = choices());
  const ask = async (engine, doing, ...request) => {
    byId("status").textContent = "Starting Python…";
    await engine.start();
    if (job !== own) throw new Stopped();
    byId("status").textContent = doing;
    const hint = setTimeout(() => job === own && byId("status").append(" If it is in an endless loop, press Stop."), 15_000);
    return engine.call(...request).finally(() => clearTimeout(hint));
  };
  const solve = (call, puzzle, name) =>
    name === "mine" ? ask(theirs, "Running your solver…", call, puzzle, name, own.code) : ask(ours, `Running ${name}…`, call, puzzle, name);
  byId("run").textContent = "Stop";
  byId("better").disabled = true;
  byId("error").textContent = byId("printed").textContent = "";
  codeDrafts.setAside(codeNow()); // what was run is a version to come back to
  numberLines();
  markStale();
  try {
    if (!chosenSolvers().length) throw Error("Choose a solver first.");
    const read = async (puzzle) => [puzzle, await ask(ours, "Reading…", "read", puzzle, chosenSolvers())];
    const [puzzle, found] = await (hasOwnModel() ? readOwnModel(ask, own.code) : read(puzzleNow()));
    putOnStage(await task(ask, solve, puzzle, found), own);
  } catch (error) {
    if (job === own) report(error);
  }
  if (job === own) finish("");
}

function report(error) {
  byId("error").textContent = error.line ? `Line ${error.line}: ${error.message}` : error.message;
  if (error.line) numberLines(error.line);
}

function finish(status) {
  job = null;
  byId("run").textContent = "Run";
  byId("better").disabled = byId("better").hidden = false;
  byId("progress").hidden = true;
  byId("status").textContent = status;
}

function stop() {
  finish("Stopped.");
  for (const engine of [ours, theirs]) engine.stop();
  if (byId("printed").textContent) byId("printed").scrollIntoView({ block: "center" });
  if (byId("verdict").textContent === "…") reread();
}

function putOnStage(id, of) {
  for (const part of ["welcome", "ranking", "player"]) byId(part).hidden = part !== id;
  staged = of;
  markStale();
  // Someone at the editor goes on typing. Otherwise the keys now belong to the replay.
  if (document.activeElement !== editor) byId(id).focus({ preventScroll: true });
  byId("stage").scrollIntoView();
}

// The replay in which the visitor's solver loses a solution, if it does. It may have been watched already.
async function lossOfMine(ask, solve, puzzle, { status, values }) {
  const listed = { unsolvable: [], optimal: [values] }[status] ?? (await solve("listed", puzzle, "mine"));
  const lost = listed && (await ask(ours, "Checking…", "lost", puzzle, listed));
  if (!lost) return null;
  const replay = await solve("losing", { puzzle, values: lost.values }, "mine");
  // It ends on the step at fault, and not on the best solution that it did find.
  return { ...replay, solution: null, wrong: `${lost.fault} ${replay.loss}` };
}

async function run(ask, solve, puzzle, found) {
  const solvers = [];
  for (const name of found.solvers) solvers.push(await solve("watch", puzzle, name));
  const { remark, faults } = await ask(ours, "Checking…", "check", puzzle, solvers.map(({ name, values }) => [name, values]));
  solvers.forEach((solver, index) => (solver.wrong = faults[index]));
  const mine = found.solvers.indexOf("mine");
  if (mine >= 0 && !faults[mine]) solvers[mine] = (await lossOfMine(ask, solve, puzzle, solvers[mine])) ?? solvers[mine];
  return play(found.problem, solvers, remark);
}

function play(problem, solvers, remark = "") {
  // A fault is what matters most, so the replay opens on it.
  const faulty = solvers.findIndex((solver) => solver.wrong);
  const autoplay = faulty < 0 && !matchMedia("(prefers-reduced-motion)").matches;
  const data = JSON.stringify({ problem, solvers, remark, autoplay, faulty }).replaceAll("<", "\\u003c");
  // A new frame, since to change the page of an old one would add to the Back button's history.
  const player = byId("player").cloneNode();
  player.srcdoc = site.players[problem.size ? "grid" : "model"].replace('"THE REPLAY"', () => data);
  byId("player").replaceWith(player);
  byId("error").textContent = faulty < 0 ? "" : `${solvers[faulty].name}: ${solvers[faulty].wrong}`;
  return "player";
}

async function compare(ask, solve, puzzle, found) {
  // To prune too much saves dead ends, and must not win.
  const hasMine = found.solvers.includes("mine");
  // With an objective, only a search for the best can show what is lost.
  const watched = hasMine && found.problem.sums?.length ? await solve("watch", puzzle, "mine") : {};
  const loss = hasMine && (await lossOfMine(ask, solve, puzzle, watched));
  if (loss) return play(found.problem, [loss]);
  const { what, trials } = await ask(ours, "Reading…", "trials", puzzle, site.families);
  const [names, claims, start] = [found.solvers, [], Date.now()];
  Object.assign(byId("progress"), { hidden: false, value: 0, max: trials.length });
  for (const trial of trials) {
    const each = [];
    for (const name of names) each.push(await solve("trial", trial, name));
    byId("progress").value = claims.push(each);
    if (claims.length >= 10 && Date.now() - start > PATIENCE) break;
  }
  const { rows, verdict, hasWinner, basis, marks } = await ask(ours, "Checking…", "rank", trials.slice(0, claims.length), claims, what);
  const most = Math.max(...rows.map((row) => row.mean));
  const lines = rows.map(({ rank, name, right, mean, figure, note }) => {
    const bar = note || made("div", { className: "bar", style: `width:${(100 * mean) / (most || 1)}%` });
    return made("tr", {}, ...[rank, name, right, figure, bar].map((part) => made("td", {}, part)));
  });
  Object.assign(byId("winner"), { textContent: verdict, className: hasWinner ? "verdict" : "verdict open" });
  const aim = found.problem.sums?.length ? "A run is right once it has proved the best solution. " : "";
  byId("basis").textContent = `${basis} Every answer was checked. ${aim}${marks}`;
  byId("ranking").querySelector("tbody").replaceChildren(...lines);
  return "ranking";
}

// The second click of a double click must not stop what the first began.
byId("run").onclick = (event) => event.detail > 1 || (job ? stop() : perform(run));
byId("better").onclick = () => perform(compare);
addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && !job && perform(run));
// It is a real link too, for those who would rather drag it or use its menu.
byId("link").onpointerenter = byId("link").onfocus = () => (byId("link").href = linkToThis());
onLink("link", async () => {
  history.replaceState(null, "", (byId("link").href = linkToThis()));
  const isCopied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  byId("status").textContent = `The link is in the address bar${isCopied ? ", and has been copied" : ""}.`;
});

if (state.text === site.defaults.text && !state.cells) showPuzzle(site.opening);
byId("better").hidden = state.solvers === site.defaults.solvers;
drawMenus();
byId("status").textContent = "Starting Python…";
ours.start().then(() => job || (byId("status").textContent = ""), (error) => error instanceof Stopped || (finish(""), report(error)));
reread();
