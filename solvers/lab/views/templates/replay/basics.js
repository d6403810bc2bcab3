const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en");
const divmod = (n, by) => [Math.floor(n / by), n % by];
const escaped = (text) => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
const SYMBOLS = ".123456789ABCDEFGHIJKLMNOP";

// A board with its rows and columns numbered. `inside` and `over` are markup.
const framed = (rows, columns, inside, over = "") => `
  <div class="columns" aria-hidden="true">${columns.map((each) => `<i>${each}</i>`).join("")}</div>
  <div class="rows" aria-hidden="true">${rows.map((each) => `<i>${each}</i>`).join("")}</div>
  <div class="square"><div class="board">${inside}</div>${over}</div>`;

// Draw an empty Sudoku grid with its extra rules, and return an element for each cell.
function drawGrid(frame, { size, box, names, drawing }, tag) {
  const numbers = Array.from({ length: size }, (_, index) => index + 1);
  const layer = (name) => `<svg class="rules ${name}" viewBox="0 0 ${size} ${size}" aria-hidden="true">${drawing[name]}</svg>`;
  frame.classList.toggle("margin", drawing.has_margin);
  frame.style.setProperty("--size", size);
  frame.innerHTML = framed(numbers, numbers, "", ["shading", "marks"].filter((name) => drawing[name]).map(layer).join(""));
  return names.map((name, cell) => {
    const square = frame.querySelector(".board").appendChild(document.createElement(tag));
    const [row, column] = divmod(cell, size).map((index) => index + 1);
    square.title = name;
    square.toggleAttribute("data-right", column % box[1] === 0 && column < size);
    square.toggleAttribute("data-below", row % box[0] === 0 && row < size);
    return square;
  });
}
