// A model: its picture if it has one, and what is left of each domain.
const { domains, picture } = problem;
const symbols = problem.symbols.map((each) => each.map(escaped));
const symbolOf = (x, value) => problem.symbols[x][value];
const PAINTS = { red: "#f4a09a", green: "#94dbb0", blue: "#9cc7f5", yellow: "#f7e37c" };
const paint = (x, value) => PAINTS[symbolOf(x, value)] ?? `hsl(${(domains[x][value - 1] * 137.5) % 360} 65% 76%)`;

function candidates(x, values) {
  const taken = new Set(peers[x].map((y) => domains[y][values[y] - 1]));
  return domains[x].flatMap((value, place) => (taken.has(value) ? [] : [place + 1]));
}

const ruledOutByGivens = () => domains.flatMap((domain, x) => {
  const left = new Set(cells[x] ? [1] : candidates(x, cells));
  return domain.map((_, place) => [x, place + 1]).filter(([, value]) => !left.has(value));
});

// Each way to draw has the markup of the whole, with a `data-x` for each variable, and fills one in.
const LIST = {
  whole: () => names.map((name, x) => `<div data-x="${x}"><i>${escaped(name)}</i><span></span></div>`).join(""),
  fill(element, x, { digit, second, kind, left, struck }) {
    const mark = (symbol, value) => {
      if (value === digit || value === second) return `<b>${symbol}</b>`;
      if (struck.has(value)) return `<s>${symbol}</s>`;
      return left.includes(value) ? `<span>${symbol}</span>` : `<del aria-hidden="true">${symbol}</del>`;
    };
    element.lastChild.innerHTML = symbols[x].map(mark).slice(1).join(" ") + (kind === "dry" ? " <b>!</b>" : "");
  },
};

const board = (rows, columns, inside) =>
  `<div class="frame" style="--size:${columns.length};--rows:${rows.length}">${framed(rows, columns, inside.join(""))}</div>`;

const PICTURES = {
  chess: {
    whole: () => board(symbols[0].slice(1), names.map(escaped), names.map((_, x) => `<div data-x="${x}" style="grid-area:1/${x + 1}/-1"></div>`)),
    fill(element, x, { digit, second, left, struck }) {
      const square = (_, value) => {
        const sign = value === digit || value === second ? "<b>♛</b>" : struck.has(value) ? "<s>×</s>" : digit || left.includes(value) ? "" : "<del>×</del>";
        return `<span class="${(x + value) % 2 ? "" : "dark"}">${sign}</span>`;
      };
      element.innerHTML = symbols[x].map(square).slice(1).join("");
    },
  },
  board: {
    whole: () => board(picture.rows, picture.columns, picture.spots.map(([row, column], x) =>
      `<div data-x="${x}" title="${escaped(names[x])}" style="grid-area:${row + 1}/${column + 1}"></div>`)),
    fill(element, x, look) {
      const { kind, left, struck } = look;
      const shown = [...left, ...struck].sort((a, b) => a - b);
      const marks = shown.map((value) => (struck.has(value) ? `<s>${symbols[x][value]}</s>` : symbols[x][value]));
      element.classList.add("cell");
      element.innerHTML = kind === "blank" ? `<small>${marks.length > 16 ? "" : marks.join(" ")}</small>` : written(x, look);
    },
  },
  graph: {
    whole() {
      const { spots } = picture;
      const [across, down] = [0, 1].map((axis) => Math.max(...spots.map((spot) => spot[axis])) + 0.8);
      const edges = peers.flatMap((others, x) => others.filter((y) => y > x).map((y) => `M${spots[x]}L${spots[y]}`));
      const radius = Math.min(0.33, 0.3 * Math.sqrt((across * down) / spots.length));
      const vertex = (spot, x) => `<g data-x="${x}" transform="translate(${spot}) scale(${radius / 20})"><circle r="20"/><text>${escaped(names[x])}</text></g>`;
      return `<svg viewBox="-.4 -.4 ${across} ${down}"><path d="${edges.join("")}"/>${spots.map(vertex).join("")}</svg>`;
    },
    fill(element, x, { digit, kind }) {
      element.firstChild.style.fill = digit && kind !== "undo" ? paint(x, digit) : "";
    },
  },
};

class Board {
  constructor(part) {
    if (picture) part(".picture").classList.add(`${picture.kind}-picture`);
    else part(".picture").remove();
    this.drawings = [[PICTURES[picture?.kind], part(".picture")], [LIST, part(".domains")]]
      .filter(([way, place]) => way && place)
      .map(([way, place]) => {
        place.innerHTML = way.whole();
        return [way, place.querySelectorAll("[data-x]"), place];
      });
  }

  draw(x, look) {
    for (const [way, elements, place] of this.drawings) {
      elements[x].setAttribute("class", look.classes);
      way.fill(elements[x], x, look);
      // A long list scrolls by itself, without moving the page.
      if (way === LIST && look.classes.includes("latest")) place.scrollTop = elements[x].offsetTop - place.clientHeight / 2;
    }
  }
}
