// A Sudoku grid.
const { size, box, clashing, labelled } = data;
const SYMBOLS = ".123456789ABCDEFGHIJKLMNOP";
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

class Board {
  constructor(part) {
    this.squares = cells.map((_, cell) => {
      const square = part(".board").appendChild(document.createElement("div"));
      const [row, column] = [Math.floor(cell / size) + 1, (cell % size) + 1];
      square.title = names[cell];
      square.toggleAttribute("data-right", column % box[1] === 0 && column < size);
      square.toggleAttribute("data-below", row % box[0] === 0 && row < size);
      return square;
    });
  }

  draw(cell, { digit, kind, classes, left, struck }) {
    const square = this.squares[cell];
    square.className = `cell ${classes}${clashing.includes(cell) ? " clash" : ""}`;
    square.innerHTML = kind === "blank" ? marks(left, struck, labelled.includes(cell)) : `<b>${digit ? SYMBOLS[digit] : "!"}</b>`;
  }
}
