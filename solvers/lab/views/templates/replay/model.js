// A model: its picture if it has one, and what is left of each domain.
const { domains, picture, gap } = problem;
const symbols = problem.symbols.map((each) => each.map(escaped));
const symbolOf = (x, value) => problem.symbols[x][value];
const graph = picture?.kind === "graph" && labelledGraph(picture);
const paints = graph && paintsOf(new Map(domains.flatMap((domain, x) => domain.map((value, place) => [value, symbolOf(x, place + 1)]))));
const isVertex = (x) => graph && picture.vertices.includes(x);
const paint = (x, value) => paints.get(domains[x][value - 1]);

function candidates(x, values) {
  const taken = new Set(peers[x].map((y) => domains[y][values[y] - 1]));
  return domains[x].flatMap((value, place) => (taken.has(value) ? [] : [place + 1]));
}

const ruledOutByGivens = () => domains.flatMap((domain, x) => {
  const left = new Set(cells[x] ? [1] : candidates(x, cells));
  return domain.map((_, place) => [x, place + 1]).filter(([, value]) => !left.has(value));
});

// A column of weights for the objective, and for each limit beside it. A lone variable needs none.
const sums = problem.sums
  .map(([name, ...rest], n) => [n ? name : problem.subject, ...rest])
  .filter(([, weights]) => weights.filter(Boolean).join() !== "1");
const heading = ([name, , end]) => `<em title="${escaped(name)}">${escaped(`${name} ${end.replace("<=", "≤").replace(">=", "≥").replace(" ", "\u00a0")}`)}</em>`;
const weightsOf = (x) => sums.map(([, weights]) => `<em>${weights[x]}</em>`).join("");

// Each way to draw has the markup of the whole, with a `data-x` for each variable, and fills one in.
const LIST = {
  whole: () => (sums.length ? `<div class="headings"><i></i><span></span>${sums.map(heading).join("")}</div>` : "") +
    names.map((name, x) => `<div data-x="${x}"><i>${graph.isNumbered ? `${x + 1}. ` : ""}${escaped(name)}</i><span></span>${weightsOf(x)}</div>`).join(""),
  fill(element, x, { digit, second, kind, left, struck }) {
    const isPainted = isVertex(x);
    const mark = (symbol, value) => {
      const tag = value === digit || value === second ? "b" : struck.has(value) ? "s" : left.includes(value) ? "span" : "del";
      return `<${tag}${tag === "del" ? ' aria-hidden="true"' : ""}${isPainted ? ` style="${paint(x, value)}"` : ""}>${symbol}</${tag}>`;
    };
    element.children[1].innerHTML = symbols[x].map(mark).slice(1).join(gap) + (kind === "dry" ? " <b>!</b>" : "");
  },
};

// A label that is wider than its column stands on end.
function board(rows, columns, inside) {
  const [beside, above] = [rows, columns].map((each) => Math.max(...each.map((label) => widthOf(label))));
  const labels = [rows, columns].map((each) => each.map((label) => escaped(`${label}`)));
  const style = `--size:${columns.length};--rows:${rows.length};--row-label:${beside};--column-label:${above}`;
  const isUpright = above > 1.5 && above * columns.length > 20;
  return `<div class="frame${isUpright ? " upright" : ""}" style="${style}">${framed(...labels, inside.join(""))}</div>`;
}

// Text that shrinks to fit a cell. `shown` gives the markup of each word.
function fitted(tag, words, between, shown) {
  const { lines, width, height } = blockOf(words, "bold", between);
  const text = lines.map((line) => line.map(shown).join(between)).join(`${between.trim()}\n`);
  const extent = Math.max(width, height);
  return { extent, markup: `<${tag} style="--extent:${extent}">${text}</${tag}>` };
}

const PICTURES = {
  chess: {
    whole: () => board(problem.symbols[0].slice(1), names, names.map((_, x) => `<div data-x="${x}" style="grid-area:1/${x + 1}/-1"></div>`)),
    fill(element, x, { digit, second, left, struck, counts }) {
      const square = (_, value) => {
        const sign = value === digit || value === second ? "<b>♛</b>" : struck.has(value) ? "<s>×</s>" : digit || left.includes(value) ? "" : "<del>×</del>";
        const count = counts?.length ? `<small>${counts[value - 1]}</small>` : "";
        return `<span class="${(x + value) % 2 ? "" : "dark"}">${sign || count}</span>`;
      };
      element.innerHTML = symbols[x].map(square).slice(1).join("");
    },
  },
  board: {
    whole: () => board(picture.rows, picture.columns, picture.spots.map(([row, column], x) =>
      `<div data-x="${x}" title="${escaped(names[x])}" style="grid-area:${row + 1}/${column + 1}"></div>`)),
    fill(element, x, { digit, second, kind, left, struck }) {
      const spelt = (values) => values.filter(Boolean).map((value) => symbolOf(x, value) ?? "?");
      element.classList.add("cell");
      if (kind !== "blank") {
        element.innerHTML = fitted("b", (spelt([digit, second]).join(" / ") || "!").split(" "), " ", escaped).markup;
        return;
      }
      const [shown, gone] = [spelt([...left, ...struck].sort((a, b) => a - b)), spelt([...struck])];
      const marks = shown.length <= 16 && fitted("small", shown, gap, (word) => (gone.includes(word) ? `<s>${escaped(word)}</s>` : escaped(word)));
      // Those that would be too small to read are left to the list.
      element.innerHTML = marks.extent * Math.max(picture.rows.length, picture.columns.length) <= 40 ? marks.markup : "";
    },
  },
  graph: {
    whole: () => graphMarkup(graph, picture.vertices),
    fill(element, x, { digit, kind }) {
      element.style.cssText = (digit && kind !== "undo" && paint(x, digit)) || "";
    },
  },
};

class Board {
  constructor(part) {
    if (picture) part(".picture").classList.add(`${picture.kind}-picture`);
    else part(".picture").remove();
    this.list = part(".domains");
    if (sums.length) this.list.style.gridTemplateColumns = `fit-content(45%) 1fr repeat(${sums.length}, fit-content(${70 / sums.length}%))`;
    this.drawings = [[PICTURES[picture?.kind], part(".picture")], [LIST, part(".domains")]]
      .filter(([way, place]) => way && place)
      .map(([way, place]) => {
        place.innerHTML = way.whole();
        return [way, new Map([...place.querySelectorAll("[data-x]")].map((each) => [Number(each.dataset.x), each]))];
      });
  }

  draw(x, look) {
    for (const [way, elements] of this.drawings) {
      if (!elements.has(x)) continue; // a graph leaves out the variable that counts its colours
      elements.get(x).setAttribute("class", look.classes);
      way.fill(elements.get(x), x, look);
    }
  }

  // A long list scrolls to what the step is about, without moving the page.
  reveal() {
    const { list } = this;
    const marks = ["s", ".latest b", ".dry.named", ".named"].map((part) => [...list.querySelectorAll(part)]).find((found) => found.length);
    if (!marks) return;
    const covered = list.querySelector(".headings")?.offsetHeight ?? 0;
    const [top, bottom] = [marks[0].offsetTop - covered, marks.at(-1).offsetTop + marks.at(-1).offsetHeight];
    const isInView = list.scrollTop <= top && bottom <= list.scrollTop + list.clientHeight;
    if (!isInView) list.scrollTop = top - Math.max(2, (list.clientHeight - (bottom - top)) / 2);
  }
}
