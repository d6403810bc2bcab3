// Up to three solvers, each with a menu for each of its switches. A solver is written as on the
// command line, such as csp:order=first; the visitor's own is "mine".
const MOST_SOLVERS = 3;
const chosenSolvers = () => state.solvers.split(",").filter(Boolean).slice(0, MOST_SOLVERS);
let standIns = new Map(); // for those that do not take this puzzle, and only while it is shown
const solversNow = () => chosenSolvers().map((solver) => standIns.get(solver) ?? solver);
const made = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function menu(choices, value) {
  const select = made("select", {}, ...choices.map(([each, label]) => new Option(label ?? each, each)));
  // A link may name what no menu has. It shows as it is, and Run says what is wrong with it.
  if (!choices.some(([each]) => each === value)) select.append(new Option(value, value));
  select.value = value;
  return select;
}

function drawSlot(slot, solver) {
  const [name, ...parts] = solver.split(":");
  const given = Object.fromEntries(parts.map((part) => part.split("=")));
  const [idea, options] = [site.solvers[name]?.idea ?? "", Object.entries(site.solvers[name]?.options ?? {})];
  const choices = [...Object.keys(site.solvers).map((each) => [each]), ["mine", "Your solver"], ["", slot ? "No other solver" : "No solver"]];
  const which = Object.assign(menu(choices, name), { className: "which", ariaLabel: `Solver ${slot + 1}`, id: `solver-${slot}` });
  which.onchange = () => choose(slot, which.value);
  const switches = options.map(([key, words]) => {
    const value = given[key] ?? words[0];
    const control = words.length > 1 ? menu(words.map((word) => [word]), value) : made("input", { type: "number", min: 0, value });
    control.id = `${key}-${slot}`;
    control.onchange = () => {
      const altered = options.map(([each, [usual]]) => [each, byId(`${each}-${slot}`).value, usual]).filter(([, now, usual]) => now && now !== usual);
      choose(slot, [name, ...altered.map(([each, now]) => `${each}=${now}`)].join(":"), false);
    };
    return made("label", {}, key, control);
  });
  return made("div", { className: "slot" }, which, made("span", { className: "note" }, idea), made("div", { className: "switches" }, ...switches));
}

function drawMenus() {
  const [solvers, focused] = [solversNow(), document.activeElement.id];
  byId("slots").replaceChildren(...[...solvers, ""].slice(0, MOST_SOLVERS).map((solver, slot) => drawSlot(slot, solver)));
  if (focused) byId(focused)?.focus();
  showEditor();
}

function showEditor() {
  byId("editor").hidden = !usesCode();
  byId("foreign").hidden = !(usesCode() && state.foreignCode);
  if (usesCode()) theirs.start().catch(() => {}); // to be ready; Run would say what failed
}

function choose(slot, solver, redraws = true) {
  const solvers = chosenSolvers();
  solvers[slot] = solver;
  keep({ solvers: solvers.filter(Boolean).join(",") });
  byId("better").hidden = false;
  if (redraws) drawMenus();
  reread();
}

function takeFitted({ solvers, swapped }) {
  const before = String(solversNow());
  standIns = new Map(chosenSolvers().map((solver, slot) => [solver, solvers[slot]]));
  byId("swapped").textContent = swapped;
  if (String(solversNow()) !== before) drawMenus();
}
