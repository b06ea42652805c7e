"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const [step, apart] = [byId("step"), byId("apart")];
const AXES = [0, 1, 2];
const arrowLength = data.steps.some((each) => each.from) ? 0.18 * Math.max(...data.size) : 0;

const css = (colour, paleness = 0) =>
  "rgb(" + colour.map((part) => Math.round(part + (255 - part) * paleness)) + ")";

// Plotly reads a few tags in its texts.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function coordinates(points, shift) {
  const [x, y, z] = AXES.map((axis) => points.map((point) => point && point[axis] + shift[axis]));
  return { x, y, z };
}

function lines(edges, color, width) {
  const points = edges.flatMap((edge) => [...edge, null]);
  const line = { color, width };
  return { type: "scatter3d", mode: "lines", hoverinfo: "skip", line, ...coordinates(points, [0, 0, 0]) };
}

function surface(piece, shift, paleness) {
  const [i, j, k] = AXES.map((corner) => piece.triangles.map((triangle) => triangle[corner]));
  return {
    type: "mesh3d", i, j, k, ...coordinates(piece.points, shift),
    facecolor: piece.shades.flatMap((shade) => Array(2).fill(css(shade, paleness))),
    flatshading: true, hoverinfo: "text", text: plain(piece.title),
    lighting: { ambient: 0.75, diffuse: 0.35, specular: 0, fresnel: 0, facenormalsepsilon: 0 },
  };
}

// For each piece, its shift and the part that holds it after so many steps. A piece that is to come has none.
function placesAfter(count) {
  const places = data.pieces.map(() => ({ shift: [0, 0, 0], part: 0 }));
  for (const { pieces } of data.steps) pieces.forEach((piece) => (places[piece] = null));
  for (const { pieces, shifts, part } of data.steps.slice(0, count)) {
    pieces.forEach((piece, at) => (places[piece] = { shift: shifts[at], part }));
  }
  return places;
}

// The box is drawn as glass, so that it hides no piece.
function glassBox() {
  const glass = { ...surface(data.walls, [0, 0, 0], 0), opacity: 0.12, hoverinfo: "skip" };
  return [glass, lines(data.walls.edges, "#567", 3)];
}

// An arrow that points at the trailing end of a piece. `from` is the direction from which the piece comes.
function arrow(piece, shift, from) {
  const axis = from.findIndex((part) => part !== 0);
  const reach = (point) => point[axis] * from[axis];
  const furthest = piece.points.map(reach).reduce((a, b) => Math.max(a, b));
  const end = piece.points.filter((point) => reach(point) === furthest);
  const tip = AXES.map((at) => end.reduce((sum, point) => sum + point[at], 0) / end.length + shift[at]);
  const behind = (share) => AXES.map((at) => tip[at] + share * arrowLength * from[at]);
  const barb = (across, side) => behind(0.35).map((at, a) => at + (a === across ? side * arrowLength : 0));
  const otherAxes = AXES.filter((at) => at !== axis);
  const barbs = otherAxes.flatMap((across) => [barb(across, 0.18), barb(across, -0.18)]);
  return [behind(1), ...barbs].map((start) => [start, tip]);
}

function traces(current) {
  const places = placesAfter(step.valueAsNumber);
  const part = current ? current.part : 0;
  const [surfaces, edges, seams, arrows] = [[], [], [], []];
  data.pieces.forEach((piece, index) => {
    if (places[index]?.part !== part || !switches[index].checked) return;
    const pulled = (axis) => (piece.middle[axis] - data.middle[axis]) * apart.valueAsNumber;
    const shift = AXES.map((axis) => places[index].shift[axis] + pulled(axis));
    const rests = current && !current.pieces.includes(index);
    surfaces.push(surface(piece, shift, rests ? 0.7 : 0));
    const moved = (edge) => edge.map((end) => AXES.map((axis) => end[axis] + shift[axis]));
    edges.push(piece.edges.map(moved));
    seams.push(piece.seams.map(moved));
    if (current?.from && !rests) arrows.push(...arrow(piece, shift, current.from));
  });
  const outline = apart.valueAsNumber ? [] : data.outline;
  const thin = lines([...seams.flat(), ...outline], "#888", 1.5);
  const box = boxSwitch?.checked && part === 0 && !apart.valueAsNumber ? glassBox() : [];
  const pointers = arrows.length ? [lines(arrows, "#c00000", 9)] : [];
  return [...surfaces, lines(edges.flat(), "#111", 5), thin, ...box, ...pointers];
}

// Fixed ranges keep the picture still while pieces come and go.
function layout() {
  const longest = Math.max(...data.size, 1);
  const core = data.size.map((side) => side * (1 + apart.valueAsNumber) + 0.04 * longest);
  const unit = 1.9 / Math.hypot(...core);
  const sides = core.map((side) => side + 2 * arrowLength);
  const [xaxis, yaxis, zaxis] = AXES.map((axis) => ({
    visible: false, showspikes: false,
    range: [data.middle[axis] - sides[axis] / 2, data.middle[axis] + sides[axis] / 2],
  }));
  const [x, y, z] = sides.map((side) => side * unit);
  const eye = data.size[2] === 1 ? { x: 0, y: -0.9, z: 2 } : { x: 1.15, y: -1.6, z: 1.15 };
  const scene = { xaxis, yaxis, zaxis, aspectmode: "manual", aspectratio: { x, y, z }, camera: { eye } };
  return { scene, showlegend: false, margin: { l: 0, r: 0, t: 0, b: 0 }, uirevision: "keep the camera" };
}

function draw() {
  const count = data.steps.length;
  const current = data.steps[step.valueAsNumber - 1];
  const finished = count ? "Finished. Move the slider to see the steps." : "";
  byId("caption").textContent = current ? current.text : finished;
  const modeBarButtons = [["toImage", "resetCameraLastSave3d"]];
  Plotly.react("view", traces(current), layout(), { responsive: true, displaylogo: false, modeBarButtons });
}

function addSwitch(body) {
  const label = byId("pieces").appendChild(document.createElement("label"));
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
  label.style.background = css(body.colour, 0.25);
  label.append(box, body.title);
  return box;
}

const switches = data.pieces.map(addSwitch);
const boxSwitch = data.walls && addSwitch(data.walls);
step.max = data.steps.length + 1;
step.value = step.max;
byId("stepper").hidden = !data.steps.length;
document.addEventListener("input", draw);
draw();
