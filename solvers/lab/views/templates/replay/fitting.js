// The room that a text needs, in em. It is measured, since fonts differ widely.
const LEADING = 1.2;
const ruler = document.createElement("canvas").getContext("2d");
const { fontFamily } = getComputedStyle(document.body);

function widthOf(text, weight = "normal") {
  ruler.font = `${weight} 100px ${fontFamily}`;
  return ruler.measureText(text).width / 100;
}

// Break a list of words into lines that make about a square.
function blockOf(words, weight, gap = " ") {
  const across = (line) => widthOf(line.join(gap) + gap.trim(), weight);
  const most = Math.max(Math.sqrt(1.4 * LEADING * across(words)), ...words.map((word) => across([word])));
  const lines = [];
  for (const word of words) {
    if (lines.length && across([...lines.at(-1), word]) <= most) lines.at(-1).push(word);
    else lines.push([word]);
  }
  return { lines, width: Math.max(0, ...lines.map(across)), height: LEADING * lines.length };
}
