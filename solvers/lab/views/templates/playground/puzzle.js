// The puzzle: an example, a pasted text, and digits typed into the board.
const puzzleNow = () => ({ text: state.text, cells: state.cells, ignore_words: state.ignore_words });
let inputs = []; // one for each cell
let drawnText = null;
let latest = 0; // counts the changes, so that an answer about an earlier puzzle is dropped

function tell(text, isBad = false) {
  byId("verdict").textContent = text;
  byId("verdict").classList.toggle("bad", isBad);
}

function changePuzzle(changes) {
  // All three are kept together, or a later visit might find one puzzle's cells with another's text.
  keep({ ...puzzleNow(), ...changes });
  reread();
}

const takeText = (text) => changePuzzle({ text, cells: "", ignore_words: "" });

async function reread() {
  const turn = ++latest;
  if (byId("text").value !== state.text) byId("text").value = state.text;
  byId("example").value = state.cells ? "" : state.text;
  if (byId("example").selectedIndex < 0) byId("example").value = "";
  byId("ignore_words").checked = Boolean(state.ignore_words);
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
    const verdict = turn === latest && (await ours.call("count", puzzleNow()));
    if (turn === latest) tell(verdict);
  } catch (error) {
    if (turn !== latest) return;
    // Why Python did not load is said beside Run.
    tell(error.line === undefined ? "" : error.message, true);
    if (error.line !== undefined && drawnText !== state.text) showPuzzle({ problem: {}, about: "", hasWords: false });
  }
}

function showPuzzle({ problem, about, hasWords }, text = state.text) {
  byId("about").textContent = about;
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

// The board is one stop for Tab, and the arrow keys move within it.
function wired(input, cell, size) {
  Object.assign(input, { ariaLabel: input.title, tabIndex: cell ? -1 : 0, autocomplete: "off", inputMode: size > 9 ? "text" : "numeric" });
  input.onfocus = () => inputs.forEach((each) => (each.tabIndex = each === input ? 0 : -1));
  const write = (symbol) => {
    input.value = input.defaultValue = symbol;
    changePuzzle({ text: drawnText, cells: inputs.map((each) => each.value || ".").join("") });
  };
  input.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -size, ArrowDown: size }[event.key];
    if (step) inputs[cell + step]?.focus();
    else if (event.key === "Backspace" || event.key === "Delete") write("");
    else return;
    event.preventDefault();
  };
  input.oninput = (event) => {
    const symbol = (event.data ?? "").slice(-1).toUpperCase();
    if (" .0".includes(symbol)) return write("");
    if (SYMBOLS.slice(0, size + 1).includes(symbol)) return write(symbol);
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

byId("example").onchange = (event) => takeText(event.target.value);
byId("text").oninput = (event) => takeText(event.target.value);
byId("ignore_words").onchange = (event) => changePuzzle({ ignore_words: event.target.checked ? "yes" : "" });
