// Plays the passes of one run, which Python has made.
const MILLISECONDS_A_PASS = 700;
const last = data.sse.length - 1;
let pass = 0, timer;

function planeScene() {
  const reach = [Math.max(data.span[0] / 2, 500) + 45, Math.max(data.span[1] / 2, 250) + 45];
  return () => {
    find(".scene").innerHTML = drawPlane(reach, {
      points: data.points,
      centers: data.centers[pass],
      labels: data.labels[pass],
      before: data.labels[pass - 1],
      trails: data.centers[0].map((_, j) => data.centers.slice(0, pass + 1).map((earlier) => earlier[j])),
    }) + data.remark;
  };
}

function imageScene() {
  const [height, width] = data.shape, k = data.sizes[0].length;
  const columns = Math.max(5, Math.ceil(Math.sqrt(1.6 * k)));
  const tile = tag("div", {}, tag("canvas", { width, height }) + "<span></span>");
  const style = `grid-template-columns: repeat(${columns}, minmax(0, 1fr))`;
  find(".scene").innerHTML = tag("div", { class: "tiles", style }, tile.repeat(k));
  const sheet = Object.assign(new Image(), { src: data.sheet });
  const loaded = new Promise((resolve) => { sheet.onload = resolve; });
  return () => loaded.then(() => root.querySelectorAll("canvas").forEach((canvas, j) => {
    canvas.getContext("2d").drawImage(sheet, -j * width, -pass * height);
    canvas.nextSibling.textContent = `n=${format(data.sizes[pass][j])}`;
  }));
}

function show(wanted) {
  pass = wanted;
  drawScene();
  drawObjective(data.sse, pass);
  tell(...data.story[pass]);
  find("input").value = pass + 1;
  find(".back").ariaDisabled = pass === 0;
  find(".next").ariaDisabled = pass === last;
  if (pass === last) pause();
}

function step(by) {
  pause();
  const isThere = pass + by in data.sse;
  if (isThere) show(pass + by);
  return isThere;
}

function play() {
  find(".play").textContent = words.pause;
  timer = setInterval(() => show(pass + 1), Math.min(MILLISECONDS_A_PASS, 15000 / last));
  show(pass === last ? 0 : pass + 1);
}

function pause() {
  timer = clearInterval(timer);
  find(".play").textContent = words.play;
}

const slider = tag("input", { type: "range", min: 1, max: last + 1, "aria-label": words.step });
mount("", ["play", "back", "next"].map(button).join("") + slider, step);
const drawScene = data.sheet ? imageScene() : planeScene();
find(".play").classList.add("main");
find(".play").onclick = () => (timer ? pause() : play());
find(".back").onclick = () => step(-1);
find(".next").onclick = () => step(1);
find("input").oninput = (event) => step(event.target.value - 1 - pass);
show(0);
