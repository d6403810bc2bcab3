// The puzzle: an example, a pasted text, and digits typed into the board.
const puzzleNow = () => ({ text: state.text, cells: state.cells, ignore_words: state.ignore_words });
let inputs = []; // one for each cell
let drawnText = null;
let latest = 0; // counts the changes, so that an answer about an earlier puzzle is dropped

function tell(text, isBad = false) {
  byId("verdict").textContent = text;
  byId("verdict").classList.toggle("bad", isBad);
}

const examples = [...byId("example").options].map((option) => option.value);
const puzzleDrafts = new Drafts("a puzzle", ({ text, cells }) => examples.includes(text.trim()) && !/[^.]/.test(cells));

function changePuzzle(changes) {
  const before = puzzleNow();
  // All three are kept together, or a later visit might find one puzzle's cells with another's text.
  keep({ ...before, ...changes });
  puzzleDrafts.record(before, puzzleNow());
  reread();
}

const takeText = (text) => changePuzzle({ text, cells: "", ignore_words: "" });

function listDrafts() {
  const drafts = puzzleDrafts.all().filter(({ value }) => JSON.stringify(value) !== JSON.stringify(puzzleNow()));
  const label = ({ time, value }) => `${when(time)}: ${(value.cells || value.text).slice(0, 18)}`;
  byId("typed").replaceChildren(...drafts.map((draft) => Object.assign(new Option(label(draft)), { value: label(draft), draft: draft.value })));
  byId("typed").hidden = !drafts.length;
}

async function reread() {
  const turn = ++latest;
  if (!state.cells && byId("text").value !== state.text) byId("text").value = state.text;
  listDrafts();
  byId("example").value = state.cells ? "" : state.text;
  if (byId("example").selectedIndex < 0) byId("example").value = "";
  byId("ignore_words").checked = Boolean(state.ignore_words);
  showEditor();
  if (hasOwnModel()) return awaitOwnModel();
  tell("…");
  try {
    await ours.start();
    if (turn !== latest) return;
    const asked = state.solvers;
    const found = await ours.call("read", puzzleNow(), chosenSolvers());
    if (turn !== latest) return;
    showPuzzle(found);
    if (asked === state.solvers) takeFitted(found);
    if (found.clashes.length) return tell(`${found.clashes.join("; ")}.`, true);
    await new Promise((resolve) => setTimeout(resolve, 250)); // counting may be slow, so wait for a pause
    const counted = turn === latest && (await ours.call("count", puzzleNow()));
    if (turn !== latest) return;
    tell(counted.verdict);
    if (!counted.needsDiagnosis) return;
    const { verdict, givens } = await ours.call("conflict", puzzleNow());
    if (turn !== latest) return;
    tell(verdict, true);
    for (const cell of givens) inputs[cell].classList.add("clash");
  } catch (error) {
    if (turn !== latest) return;
    // Why Python did not load is said beside Run.
    tell(error.line === undefined ? "" : error.message, true);
    // The board keeps the last puzzle that could be read, and typing into it goes back to that.
    byId("board").classList.toggle("stale", error.line !== undefined && drawnText !== state.text);
  }
}

const withAim = (about, { sums, subject }) => (sums?.length ? `${about} ${sums[0][0]} ${subject}.` : about);

function showPuzzle({ problem, about, hasWords, written }, text = state.text) {
  if (state.cells) byId("text").value = written;
  byId("board").classList.remove("stale");
  byId("clear").hidden = !problem.size;
  byId("about").textContent = withAim(about, problem);
  byId("words").hidden = !hasWords;
  byId("board").hidden = !problem.size;
  if (!problem.size) return (byId("pasting").open = true);
  if (drawnText !== text) inputs = drawGrid(byId("board"), problem, "input").map((input, cell) => wired(input, cell, problem.size));
  drawnText = text;
  problem.cells.forEach((digit, cell) => {
    inputs[cell].value = inputs[cell].defaultValue = digit ? SYMBOLS[digit] : "";
    inputs[cell].className = `cell${digit ? " given" : ""}${problem.clashing.includes(cell) ? " clash" : ""}`;
    inputs[cell].ariaInvalid = problem.clashing.includes(cell);
  });
}

function takeBoard() {
  changePuzzle({ text: drawnText, cells: inputs.map((each) => each.value || ".").join("") });
}

// The board is one stop for Tab, and the arrow keys move within it. So does typing, as on a page.
function wired(input, cell, size) {
  Object.assign(input, { ariaLabel: input.title, tabIndex: cell ? -1 : 0, autocomplete: "off", inputMode: size > 9 ? "text" : "numeric" });
  input.onfocus = () => inputs.forEach((each) => (each.tabIndex = each === input ? 0 : -1));
  const write = (symbol, place = cell) => {
    inputs[place].value = inputs[place].defaultValue = symbol;
    takeBoard();
  };
  input.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -size, ArrowDown: size }[event.key];
    if (step) inputs[cell + step]?.focus();
    else if (event.key === "Backspace" && !input.value && cell) (write("", cell - 1), inputs[cell - 1].focus());
    else if (event.key === "Backspace" || event.key === "Delete") write("");
    else return;
    event.preventDefault();
  };
  input.oninput = (event) => {
    const symbol = (event.data ?? "").slice(-1).toUpperCase();
    const isBlank = " .0".includes(symbol);
    if (isBlank || SYMBOLS.slice(0, size + 1).includes(symbol)) {
      write(isBlank ? "" : symbol);
      return symbol && inputs[cell + 1]?.focus();
    }
    input.value = input.defaultValue;
    tell(`A cell takes 1 to ${SYMBOLS[size]}, not ${symbol}.`, true);
  };
  input.onpaste = (event) => {
    const text = event.clipboardData.getData("text");
    if (text.trim().length < 2) return;
    event.preventDefault();
    takeText(text);
  };
  return input;
}

byId("example").onchange = ({ target }) => {
  puzzleDrafts.setAside(puzzleNow());
  changePuzzle(target.selectedOptions[0].draft ?? { text: target.value, cells: "", ignore_words: "" });
};
onLink("clear", () => {
  puzzleDrafts.setAside(puzzleNow());
  for (const input of inputs) input.value = input.defaultValue = "";
  takeBoard();
  inputs[0].focus();
});
addEventListener("storage", listDrafts);
byId("text").oninput = (event) => takeText(event.target.value);
byId("ignore_words").onchange = (event) => changePuzzle({ ignore_words: event.target.checked ? "yes" : "" });
