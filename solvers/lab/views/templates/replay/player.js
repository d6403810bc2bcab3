// The controls, which move every board through its steps together.
const panels = solvers.map((solver) => (solver.walk ? new RepairPanel(solver) : new Panel(solver)));
let total = 0; // the last step of the boards that are shown
let deadEnds = []; // the steps that are one, on the boards that are shown
let position = 0; // fractional while playing
let frame = null;

function show(target) {
  position = Math.max(0, Math.min(total, target));
  const step = Math.floor(position);
  panels.forEach((panel) => panel.section.hidden || panel.show(step));
  byId("scrubber").value = step;
  byId("position").value = `step ${number(step)} of ${number(total)}`;
}

function pause() {
  cancelAnimationFrame(frame);
  frame = null;
  byId("play").textContent = "Play";
  document.body.classList.remove("playing");
}

function play() {
  if (position >= total) show(0);
  byId("play").textContent = "Pause";
  document.body.classList.add("playing");
  let before = null;
  frame = requestAnimationFrame(function tick(time) {
    // Capped, so that a hidden tab does not leap ahead when it returns.
    show(position + (Math.min(time - (before ?? time), 200) / 1000) * byId("speed").value);
    before = time;
    if (position < total) frame = requestAnimationFrame(tick);
    else pause();
  });
}

function jump(target) {
  pause();
  show(target);
}

function redraw() {
  for (const { chart, tree } of panels) {
    if (chart) chart.extent = null;
    if (tree) tree.at = null;
  }
  show(position);
}

function follow() {
  const chosen = byId("follow").selectedIndex;
  panels.forEach((panel, n) => (panel.section.hidden = chosen > 0 && chosen !== n + 1));
  const shown = panels.filter((panel) => !panel.section.hidden);
  byId("scrubber").max = total = Math.max(...shown.map((panel) => panel.end));
  deadEnds = shown.flatMap((panel) => panel.states.flatMap((state, step) => (isDead(state.kind) ? [step] : []))).sort((a, b) => a - b);
  for (const button of document.querySelectorAll(".dead-ends")) button.disabled = !deadEnds.length;
  redraw();
}

function changeSpeed(by) {
  const speed = byId("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
}

const actions = {
  first: () => jump(0),
  back: (event) => jump(Math.floor(position) - (event.shiftKey ? 100 : 1)),
  play: () => (frame === null ? play() : pause()),
  next: (event) => jump(Math.floor(position) + (event.shiftKey ? 100 : 1)),
  last: () => jump(total),
  "previous-dead-end": () => jump(deadEnds.findLast((step) => step < Math.floor(position)) ?? position),
  "next-dead-end": () => jump(deadEnds.find((step) => step > position) ?? position),
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.next,
  End: actions.last,
  p: actions["previous-dead-end"],
  n: actions["next-dead-end"],
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
byId("follow").onchange = () => {
  follow();
  scrollTo(0, 0); // on a phone, the reader may have been far down among the other boards
};
// A button that was clicked must not keep the focus, or Space would press it again and not play.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  const pressesAButton = event.key === " " && event.target.matches("button");
  if (!action || pressesAButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});
byId("scrubber").oninput = (event) => jump(Number(event.target.value));
addEventListener("resize", redraw);
byId("follow").append(...solvers.map((solver) => new Option(solver.name)));
byId("follow").hidden = solvers.length < 2;
byId("difference").textContent = remark;
for (const part of document.querySelectorAll(".of-trees")) part.hidden = solvers.every((solver) => solver.walk);
for (const part of document.querySelectorAll(".of-repairs")) part.hidden = !solvers.some((solver) => solver.walk);
for (const part of document.querySelectorAll(".of-bounds")) part.hidden ||= !aim;
byId("behind").hidden = !solvers.some((solver) => solver.sentences.some(([, , behind]) => behind.length));
follow();
if (autoplay) play();
if (panels[faulty]) {
  show(panels[faulty].end);
  const fault = panels[faulty].part(".reason");
  scrollBy(0, Math.max(0, fault.getBoundingClientRect().bottom - innerHeight + 8));
}
