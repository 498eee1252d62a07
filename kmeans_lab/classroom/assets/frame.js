// What the players share: their place on the page, their keys, and their drawings.
// Python defines `data`, `words`, `colors` and `styles` above this.
const INK = "#222", GREY = "#666", BLUE = "#0072B2", RED = "#D55E00";

const format = (number, options) => number.toLocaleString("en", options);
const tag = (name, attributes, content = "") => {
  const pairs = Object.entries(attributes).map(([key, value]) => `${key}="${value}"`);
  return `<${name} ${pairs.join(" ")}>${content}</${name}>`;
};
const svg = (viewBox, label, parts) =>
  tag("svg", { viewBox, role: "img", "aria-label": label }, parts.flat(2).join(""));
const button = (name) => tag("button", { class: name }, words[name]);
const squared = (p, q) => (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2;
const color = (label) => (label < 0 ? "#888" : colors[label % colors.length]);

const host = Object.assign(document.createElement("div"), { className: "kmeans-player" });
const root = host.attachShadow({ mode: "open" });
const find = (selector) => root.querySelector(selector);

// Build the player in the place of its still, which is the last picture before this script.
// `step(1)` and `step(-1)` answer a presenter's keys, and return whether there was a step to take.
function mount(tools, controls, step) {
  root.innerHTML = `<style>${styles}</style><slot></slot>
    <div class="frame" tabindex="-1"><div class="panels">
      ${tools && tag("div", { class: "tools" }, tools)}
      <div class="scene"></div><div class="objective"></div>
      <div class="controls">${controls}</div><p class="status" role="status"></p>
    </div></div>`;
  host.dataset.lmSuppressShortcuts = true; // or Jupyter takes the keys
  host.followKey = (event) => {
    const direction = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 }[event.key];
    if (!direction || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return false;
    if (root.activeElement?.matches("select, input")) { // It keeps its arrows, and not the page keys.
      if (event.key.startsWith("Arrow")) return false;
      event.preventDefault();
      find(".frame").focus({ preventScroll: true });
    }
    if (step(direction)) event.preventDefault();
    return event.defaultPrevented;
  };
  // The report's page passes on the keys itself, to whichever player is in view.
  host.addEventListener("keydown", (event) => host.closest("[data-presenter]") || host.followKey(event));

  const output = document.currentScript ?? (typeof element === "object" ? element : document.body);
  setTimeout(() => { // JupyterLab runs a script before it puts the script's output in the cell.
    const still = pictureBefore(output, 3);
    if (!still) return output.append(host);
    still.replaceWith(host);
    host.append(still);
  });
}

function pictureBefore(node, levels) {
  if (!node || !levels) return null;
  for (let other = node; (other = other.previousElementSibling);) {
    const picture = other.matches("img") ? other : other.querySelector("img");
    if (picture) return picture;
  }
  return pictureBefore(node.parentElement, levels - 1);
}

function tell(headline, account) {
  find(".status").innerHTML = `<b>${headline}</b> ${account}`;
}

// The part of a polygon that is nearer to centre a than to centre b.
function nearerPart(polygon, a, b) {
  const excess = (p) => squared(p, a) - squared(p, b);
  return polygon.flatMap((p, i) => {
    const q = polygon[(i + 1) % polygon.length];
    const t = excess(p) / (excess(p) - excess(q));
    const crossing = t > 0 && t < 1 ? [[p[0] + t * (q[0] - p[0]), p[1] + t * (q[1] - p[1])]] : [];
    return excess(p) <= 0 ? [p, ...crossing] : crossing;
  });
}

// The plane from (-x, -y) to (x, y). A point is ringed if it had another label `before`.
function drawPlane([x, y], { points, centers, labels, before, trails, spokes }) {
  const unit = x / 500, radius = (points.length > 600 ? 5 : 9) * unit;
  const line = (places, stroke, width, more) =>
    tag("polyline", { points: places.join(" "), fill: "none", stroke, "stroke-width": width * unit, ...more });
  const box = [[-x, -y], [x, -y], [x, y], [-x, y]];
  const regions = centers.map((a, j) => tag("polygon", {
    points: centers.reduce((polygon, b) => nearerPart(polygon, a, b), box).join(" "),
    fill: color(j), "fill-opacity": 0.13, stroke: "#fff", "stroke-width": 5 * unit,
  }));
  const lines = points.map((point, i) =>
    (spokes && labels[i] >= 0 ? line([point, centers[labels[i]]], color(labels[i]), 2, { opacity: 0.35 }) : ""));
  const dots = points.map(([cx, cy], i) => {
    const moved = before?.[i] >= 0 && before[i] !== labels[i];
    const ring = moved ? { stroke: INK, "stroke-width": radius / 2, class: "moved" } : {};
    return tag("circle", { cx, cy, r: radius, fill: color(labels[i]), ...ring });
  });
  const crosses = centers.map(([cx, cy], j) => {
    const stroke = (paint, width) => tag("path", {
      d: "M-15-15l30 30m0-30l-30 30", transform: `translate(${cx} ${cy}) scale(${unit})`,
      stroke: paint, "stroke-width": width, "stroke-linecap": "square",
    });
    return [stroke("#fff", 24), stroke(INK, 16), stroke(color(j), 7)];
  });
  const parts = [regions, lines, dots, trails.map((trail) => line(trail, INK, 4)), crosses];
  const upright = tag("g", { transform: "scale(1 -1)" }, parts.flat(2).join(""));
  return svg(`${-x} ${-y} ${2 * x} ${2 * y}`, words.scene, [upright]);
}

// The SSE at each step, in colour as far as step `now`.
function drawObjective(sse, now) {
  const [left, right, top, bottom] = [52, 288, 30, 168], last = sse.length - 1;
  const [low, high] = [Math.min(...sse), Math.max(...sse)];
  const curve = sse.map((value, i) => [
    left + 8 + (right - left - 8) * i / (last || 1),
    top + 8 + (bottom - top - 16) * (high - value) / (high - low || 1),
  ]);
  const text = (x, y, anchor, content) =>
    tag("text", { x, y, "text-anchor": anchor, "font-size": 14, fill: GREY }, content);
  const line = (points, stroke) =>
    tag("polyline", { points: points.join(" "), fill: "none", stroke, "stroke-width": 2.5 });
  const notation = high > 1e14 || (high > 0 && high < 0.01) ? "scientific" : "compact";
  const ends = sse.length ? [...new Set([0, last])] : [];
  find(".objective").innerHTML = svg("0 0 300 206", words.objective, [
    tag("path", { d: `M${left} ${top - 6}V${bottom}H${right + 6}`, fill: "none", stroke: GREY }),
    text(0, 14, "start", words.objective),
    text((left + right) / 2, bottom + 32, "middle", words.step),
    ends.map((i) => [
      text(left - 5, curve[i][1] + 4, "end", format(sse[i], { notation, maximumSignificantDigits: 3 })),
      text(curve[i][0], bottom + 17, "middle", i + 1),
    ]),
    line(curve, "#ddd"),
    line(curve.slice(0, now + 1), BLUE),
    sse.length ? tag("circle", { cx: curve[now][0], cy: curve[now][1], r: 5.5, fill: RED }) : "",
  ]);
}
