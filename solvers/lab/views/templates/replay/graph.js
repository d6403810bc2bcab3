// A graph whose vertices each have room for their label. All sizes are in em.
const [SMALLEST, PADDING, RING] = [2.3, 0.8, 0.35]; // a vertex; around its label; around the vertex
const LEGIBLE = 60; // across a picture, past which its labels are too small to read

function graphOf(spots, labels) {
  const boxes = labels.map((label) => {
    const { lines, width, height } = blockOf(label.split(" "));
    return { lines, size: [width, height].map((side) => Math.max(SMALLEST, side + PADDING)) };
  });
  const [across, down] = [0, 1].map((axis) => Math.max(...spots.map((spot) => spot[axis])) + 0.8);
  const area = boxes.reduce((sum, { size }) => sum + size[0] * size[1], 0);
  const air = 1.5 + 4 / spots.length; // a small graph can afford longer edges
  const scale = air * Math.sqrt(area / Math.min(across * down, spots.length));
  boxes.forEach((box, x) => (box.at = spots[x].map((place) => place * scale)));
  while (pushApart(boxes)) for (const box of boxes) box.at = box.at.map((place) => place * 1.005); // so that it ends
  const ends = (sign) => [0, 1].map((axis) => Math.max(...boxes.map(({ at, size }) => sign * at[axis] + size[axis] / 2)) + 2 * RING);
  const [[left, top], [right, bottom]] = [ends(-1), ends(1)];
  return { boxes, view: [-left, -top, left + right, top + bottom], extent: Math.max(left + right, 1.4 * (top + bottom)) };
}

// Move each two boxes that overlap, by the shorter way. Return whether any did.
function pushApart(boxes) {
  let hasMoved = false;
  boxes.forEach((a, n) => boxes.slice(0, n).forEach((b) => {
    const overlap = [0, 1].map((axis) => (a.size[axis] + b.size[axis]) / 2 + RING - Math.abs(a.at[axis] - b.at[axis]));
    const axis = overlap[0] < overlap[1] ? 0 : 1;
    if (overlap[axis] <= 0) return;
    const move = (overlap[axis] / 2 + 0.05) * (a.at[axis] < b.at[axis] ? -1 : 1);
    [a.at[axis], b.at[axis], hasMoved] = [a.at[axis] + move, b.at[axis] - move, true];
  }));
  return hasMoved;
}

// Where the names would be too small to read, the vertices get numbers instead.
function labelledGraph({ spots, vertices }) {
  const named = graphOf(spots, vertices.map((x) => names[x]));
  if (named.extent <= LEGIBLE) return named;
  const numbered = graphOf(spots, vertices.map((x) => `${x + 1}`));
  return numbered.extent < 0.8 * named.extent ? { ...numbered, isNumbered: true } : named;
}

function graphMarkup({ boxes, view }, vertices) {
  const centre = (x) => boxes[vertices.indexOf(x)].at;
  const px = (...sizes) => sizes.map((size) => (16 * size).toFixed(1)).join(" ");
  const edges = peers.flatMap((others, x) => others.filter((y) => y > x).map((y) => `M${px(...centre(x))}L${px(...centre(y))}`));
  const vertex = ({ at, size: [width, height], lines }, place) => {
    const x = vertices[place];
    const shape = (kind, margin) => `<rect class="${kind}" x="${px(-width / 2 - margin)}" y="${px(-height / 2 - margin)}"
      width="${px(width + 2 * margin)}" height="${px(height + 2 * margin)}" rx="${px(SMALLEST / 2 + margin)}"/>`;
    const line = (words, n) => `<text y="${px((n - (lines.length - 1) / 2) * LEADING)}">${escaped(words.join(" "))}</text>`;
    return `<g data-x="${x}" transform="translate(${px(...at)})"><title>${escaped(names[x])}</title>${shape("ring", RING)}${shape("vertex", 0)}${lines.map(line).join("")}</g>`;
  };
  return `<svg viewBox="${px(...view)}" style="--height:${view[3]}"><path d="${edges.join("")}"/>${boxes.map(vertex).join("")}</svg>`;
}
