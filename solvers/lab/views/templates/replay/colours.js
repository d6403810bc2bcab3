// A colour for each value: the one that it names, or else the farthest from all those in use.
const LEVELS = [45, 95, 145, 195, 240]; // of red, green and blue
const contrast = (a, b) => Math.hypot(1.7 * (a[0] - b[0]), 2 * (a[1] - b[1]), 1.2 * (a[2] - b[2]));

// A canvas knows every name in CSS, and keeps its old colour when given anything else.
function colourCalled(name) {
  ruler.fillStyle = "transparent";
  if (/^[a-z _-]+$/i.test(name)) ruler.fillStyle = name.replace(/[ _-]/g, "");
  return ruler.fillStyle.startsWith("#") && ruler.fillStyle.match(/\w\w/g).map((pair) => parseInt(pair, 16));
}

// From a map of values to their names, one of values to the style that paints them.
function paintsOf(named) {
  const spare = LEVELS.flatMap((r) => LEVELS.flatMap((g) => LEVELS.map((b) => ({ colour: [r, g, b], nearest: Infinity }))));
  const use = (colour) => {
    for (const each of spare) each.nearest = Math.min(each.nearest, contrast(each.colour, colour));
    return colour;
  };
  const own = [...named.values()].map(colourCalled);
  [[255, 255, 255], [0, 0, 0], ...own.filter(Boolean)].forEach(use); // an open vertex is white, and lines are black
  return new Map([...named.keys()].map((value, n) => {
    const [r, g, b] = own[n] || use(spare.reduce((best, each) => (each.nearest > best.nearest ? each : best)).colour);
    return [value, `--paint:rgb(${r} ${g} ${b});--ink:${0.3 * r + 0.6 * g + 0.1 * b < 125 ? "#fff" : "#000"}`];
  }));
}
