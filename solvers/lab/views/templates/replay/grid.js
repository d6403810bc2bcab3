// A Sudoku grid.
const { size, clashing, drawing } = problem;
const DIGITS = Array.from({ length: size }, (_, index) => index + 1);
const symbolOf = (cell, digit) => SYMBOLS[digit];

function candidates(cell, board) {
  const taken = peers[cell].reduce((mask, peer) => mask | (1 << board[peer]), 0);
  return DIGITS.filter((digit) => !((taken >> digit) & 1));
}

// `low` keeps clear of a cage's total.
function marks(left, struck, low) {
  let slots = DIGITS.filter((digit) => left.includes(digit) || struck.has(digit));
  // A large grid has no room for many candidates, but a strike is always shown.
  if (size > 9 && slots.length > 4) slots = slots.filter((digit) => struck.has(digit));
  if (size <= 9) slots = DIGITS.map((digit) => slots.includes(digit) && digit);
  const side = Math.max(2, Math.ceil(Math.sqrt(slots.length)));
  const [across, gap] = low ? [Math.ceil(slots.length / (side - 1)), ""] : [side, " "];
  const mark = (digit) => (struck.has(digit) ? `<s>${SYMBOLS[digit]}</s>` : SYMBOLS[digit]);
  // One piece of text, not an element for each: laying those out made scrubbing lag.
  let text = "";
  for (let slot = 0; slot < across * (side - low); slot++) {
    text += (slot % across ? gap : slot ? "\n" : "") + (slots[slot] ? mark(slots[slot]) : " ");
  }
  return slots.length ? `<small class="${low ? "low" : ""}" style="--marks:${side}">${text}</small>` : "";
}

// What stands in a cell that shows no candidates.
function written(cell, { digit, second }) {
  const symbols = [digit, second].filter(Boolean).map((each) => escaped(symbolOf(cell, each) ?? "?"));
  return `<b>${symbols.join("/") || "!"}</b>`;
}

class Board {
  constructor(part) {
    this.squares = drawGrid(part(".frame"), problem, "div");
    byId("rules").textContent = drawing.caption && `Extra rules: ${drawing.caption}.`;
  }

  draw(cell, look) {
    const square = this.squares[cell];
    square.className = `cell ${look.classes}${clashing.includes(cell) ? " clash" : ""}`;
    square.innerHTML = look.kind === "blank" ? marks(look.left, look.struck, drawing.labelled.includes(cell)) : written(cell, look);
  }
}
