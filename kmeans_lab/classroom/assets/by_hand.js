// k-means by hand. Each action makes a new state, so Back only has to forget the last one.
// A state is { set, points, centers, labels, done }: a label is -1 until its point is assigned,
// and `done` is "assign" or "update", or nothing after a change by hand.
const [WIDTH, HEIGHT] = data.board;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const states = [];
let tool, cursor = [0, 0];

const now = () => states.at(-1);
const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const isLabelled = ({ labels }) => labels.length > 0 && !labels.includes(-1);
const isOnBoard = ([x, y]) => Math.abs(x) <= WIDTH / 2 && Math.abs(y) <= HEIGHT / 2;
const distinct = (points) => [...new Map(points.map((point) => [`${point}`, point])).values()];
const nChanged = () => now().labels.filter((label, i) => label !== states.at(-2).labels[i]).length;
const hasConverged = () => now().done === "assign" && states.at(-2).done === "update" && !nChanged();

function change(parts, done) {
  states.push({ ...now(), ...parts, done });
  draw();
}

// ---- The steps

function obstacle() {
  const { points, centers } = now();
  if (!points.length) return words.needPoints;
  if (!centers.length) return words.needCenters;
  return distinct(points).length < centers.length && words.tooFew;
}

const canAssign = () => !obstacle() && now().done !== "assign";
const canUpdate = () => !obstacle() && isLabelled(now()) && now().done !== "update" && !hasConverged();

function assign() {
  if (!canAssign()) return false;
  change({ labels: nearest(now().points, now().centers) }, "assign");
  return true;
}

function update() {
  if (!canUpdate()) return false;
  const { points, centers } = now(), labels = refilled(points, centers, now().labels);
  change({ labels, centers: means(points, labels, centers.length) }, "update");
  return true;
}

function back() {
  if (states.length === 1) return false;
  states.pop();
  draw();
  return true;
}

// ---- Changes by hand

const restart = (points, centers, more) => change({ points, centers, labels: points.map(() => -1), ...more });

function choose(set) {
  tool = data.sets[set].points.length ? "addCenter" : "addPoint";
  restart(data.sets[set].points, data.sets[set].centers, { set });
}

function startAtRandom() {
  const pool = distinct(now().points), k = Math.min(now().centers.length || 3, pool.length);
  const take = () => pool.splice(Math.floor(Math.random() * pool.length), 1)[0];
  restart(now().points, Array.from({ length: k }, take));
}

function add(place) {
  const { points, centers, labels } = now();
  if (tool === "addPoint") change({ points: [...points, place], labels: [...labels, -1] });
  else if (centers.length < colors.length) change({ centers: [...centers, place] });
  else tell("", fill(words.tooMany, { n: colors.length }));
}

const move = (j, place) => change({ centers: now().centers.map((old, i) => (i === j ? place : old)) });

function remove(j) {
  const labels = now().labels.map((label) => (label === j ? -1 : label - (label > j)));
  change({ labels, centers: now().centers.filter((_, i) => i !== j) });
  find(".board").focus({ preventScroll: true });
}

// ---- Mouse, touch and keys

function placeOf(event) {
  const { left, top, width, height } = find(".board").getBoundingClientRect();
  const place = [((event.clientX - left) / width - 0.5) * WIDTH, (0.5 - (event.clientY - top) / height) * HEIGHT];
  return place.map((value) => Math.round(100 * value) / 100);
}

// Where an arrow key takes a place, or nothing for another key.
function nudged(place, event) {
  if (!ARROWS[event.key]) return null;
  event.preventDefault();
  const next = place.map((value, axis) => value + ARROWS[event.key][axis] * (event.shiftKey ? 2 : 0.5));
  return isOnBoard(next) ? next : place;
}

function handleOf(j) {
  const handle = Object.assign(document.createElement("button"), { className: "handle" });
  handle.ariaLabel = fill(words.center, { n: j + 1 });
  handle.onpointerdown = (down) => {
    const nStates = states.length, from = now().centers[j], grip = placeOf(down);
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = (event) => {
      const isTap = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 3;
      if (isTap && states.length === nStates) return;
      states.length = nStates; // one drag is one change
      move(j, placeOf(event).map((value, axis) => from[axis] + value - grip[axis]));
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
      if (isOnBoard(now().centers[j])) return;
      states.length = nStates;
      remove(j);
    };
  };
  handle.onclick = (event) => event.stopPropagation();
  handle.onkeydown = (event) => {
    const place = nudged(now().centers[j], event);
    if (place) move(j, place);
    if (event.key === "Delete" || event.key === "Backspace") remove(j);
  };
  return handle;
}

function onBoardKey(event) {
  if (event.target !== find(".board")) return;
  cursor = nudged(cursor, event) ?? cursor;
  position(find(".cursor"), cursor);
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  add(cursor);
}

// ---- Drawing

function position(node, [x, y]) {
  Object.assign(node.style, { left: `${50 + 100 * x / WIDTH}%`, top: `${50 - 100 * y / HEIGHT}%` });
}

function account() {
  if (!now().done) return obstacle() || (now().labels[0] < 0 ? words.ready : words.edited);
  if (now().done === "update") return nChanged() ? words.refilled : words.updated;
  if (!isLabelled(states.at(-2))) return words.first;
  return hasConverged() ? words.converged : fill(words.assigned, { n: nChanged() });
}

function draw() {
  const state = now(), run = states.slice(states.findLastIndex(({ done }) => !done));
  find(".picture").innerHTML = drawPlane([WIDTH / 2, HEIGHT / 2], {
    ...state,
    before: state.done && states.at(-2).labels,
    trails: state.centers.map((_, j) => run.map(({ centers }) => centers[j])),
    spokes: true,
  });
  root.querySelectorAll(".handle").forEach((handle, j) => {
    handle.hidden = j >= state.centers.length;
    position(handle, state.centers[j] ?? [0, 0]);
  });
  const curve = run.filter(isLabelled).map(sse), digits = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  drawObjective(curve, curve.length - 1);
  tell(curve.length ? fill(words.sse, { sse: format(curve.at(-1), digits) }) : "", account());

  find("select").value = state.set;
  for (const name of ["addCenter", "addPoint"]) find(`.${name}`).ariaPressed = tool === name;
  find(".assign").ariaDisabled = !canAssign();
  find(".update").ariaDisabled = !canUpdate();
  find(".back").ariaDisabled = states.length === 1;
  find(".assign").classList.toggle("main", canAssign());
  find(".update").classList.toggle("main", canUpdate() && !canAssign());
}

const options = data.sets.map(({ name }, value) => tag("option", { value }, name)).join("");
mount(
  tag("select", { "aria-label": words.set }, options) + ["addCenter", "addPoint"].map(button).join(""),
  ["assign", "update", "back", "random", "clear"].map(button).join(""),
  (by) => (by > 0 ? assign() || update() : Boolean(now().done) && back()),
);
find(".scene").innerHTML = tag(
  "div",
  { class: "board", tabindex: 0, role: "application", "aria-label": words.board },
  '<div class="picture"></div><div class="cursor"></div>',
);
find(".board").append(...colors.map((_, j) => handleOf(j)));
find(".board").onclick = (event) => add(placeOf(event));
find(".board").onkeydown = onBoardKey;
find("select").onchange = (event) => choose(Number(event.target.value));
const actions = {
  assign, update, back,
  random: startAtRandom,
  clear: () => { tool = "addCenter"; restart(now().points, []); },
  addCenter: () => { tool = "addCenter"; draw(); },
  addPoint: () => { tool = "addPoint"; draw(); },
};
for (const [name, action] of Object.entries(actions)) find(`.${name}`).addEventListener("click", action);
position(find(".cursor"), cursor);
choose(0);
