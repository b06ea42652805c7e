"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const [step, apart] = [byId("step"), byId("apart")];
const AXES = [0, 1, 2];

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

function traces(current) {
  const later = new Set(data.steps.slice(step.valueAsNumber).map((next) => next.piece));
  const [surfaces, edges, seams] = [[], [], []];
  data.pieces.forEach((piece, index) => {
    if (later.has(index) || !switches[index].checked) return;
    const shift = AXES.map((axis) => (piece.middle[axis] - data.middle[axis]) * apart.valueAsNumber);
    surfaces.push(surface(piece, shift, current && current.piece !== index ? 0.7 : 0));
    const moved = (edge) => edge.map((end) => AXES.map((axis) => end[axis] + shift[axis]));
    edges.push(piece.edges.map(moved));
    seams.push(piece.seams.map(moved));
  });
  const outline = apart.valueAsNumber ? [] : data.outline;
  const thin = lines([...seams.flat(), ...outline], "#888", 1.5);
  return [...surfaces, lines(edges.flat(), "#111", 5), thin];
}

// Fixed ranges keep the picture still while pieces come and go.
function layout() {
  const longest = Math.max(...data.size, 1);
  const sides = data.size.map((side) => side * (1 + apart.valueAsNumber) + 0.04 * longest);
  const [xaxis, yaxis, zaxis] = AXES.map((axis) => ({
    visible: false, showspikes: false,
    range: [data.middle[axis] - sides[axis] / 2, data.middle[axis] + sides[axis] / 2],
  }));
  const [x, y, z] = sides.map((side) => (1.9 * side) / Math.hypot(...sides));
  const eye = data.size[2] === 1 ? { x: 0, y: -0.9, z: 2 } : { x: 1.15, y: -1.6, z: 1.15 };
  const scene = { xaxis, yaxis, zaxis, aspectmode: "manual", aspectratio: { x, y, z }, camera: { eye } };
  return { scene, showlegend: false, margin: { l: 0, r: 0, t: 0, b: 0 }, uirevision: "keep the camera" };
}

function draw() {
  const count = data.steps.length;
  const current = data.steps[step.valueAsNumber - 1];
  const finished = count ? "Finished. Move the slider to see the steps." : "";
  const caption = current ? "Step " + step.value + " of " + count + ": " + current.text : finished;
  byId("caption").textContent = caption;
  const modeBarButtons = [["toImage", "resetCameraLastSave3d"]];
  Plotly.react("view", traces(current), layout(), { responsive: true, displaylogo: false, modeBarButtons });
}

const switches = data.pieces.map((piece) => {
  const label = byId("pieces").appendChild(document.createElement("label"));
  const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
  label.style.background = css(piece.colour, 0.25);
  label.append(box, piece.title);
  return box;
});
step.max = data.steps.length + 1;
step.value = step.max;
byId("stepper").hidden = !data.steps.length;
document.addEventListener("input", draw);
draw();
