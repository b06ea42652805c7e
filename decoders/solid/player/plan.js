// The layers after a step, from above and side by side. Unlike a view from a corner, this hides nothing.

import { plus, rangeOf } from "./vectors.js";

/** @import { Plan, Vector } from "./data.js" */
/** @import { Pose } from "./scene.js" */
/** @typedef {{ at: Vector, fill: string, ink: string }} Mark A cell, by its centre. */

const LAYER_GAP = 6;
const NAME_HEIGHT = 12;
const LEAST_CELL = 3;
const LARGEST_CELL = 22;

/**
 * Returns the number of columns in which so many layers come out large, and the side of a cell then.
 * @type {(count: number, across: number, deep: number, room: HTMLElement) => { columns: number, side: number }}
 */
function arrangement(count, across, deep, { clientWidth, clientHeight }) {
  const choices = Array.from({ length: count }, (_, before) => {
    const columns = before + 1;
    const width = (clientWidth - 1 + LAYER_GAP) / columns - LAYER_GAP;
    const height = (clientHeight - 1) / Math.ceil(count / columns) - NAME_HEIGHT;
    return { columns, side: Math.min(width / across, height / deep, LARGEST_CELL) };
  });
  // Layers are easier to compare in one row, which is worth a little of their size.
  const enough = 0.85 * Math.max(...choices.map((choice) => choice.side));
  return choices.reduce((best, choice) => (choice.side >= enough ? choice : best));
}

/**
 * Returns the board's cells, and over them the pieces': grey for those that rest, and the new ones last.
 * @type {(ground: Vector[], poses: Pose[]) => Mark[]}
 */
function marksOf(ground, poses) {
  const inOrder = [...poses.filter((pose) => !pose.isNew), ...poses.filter((pose) => pose.isNew)];
  const covered = inOrder.flatMap(({ piece, shift, isNew }) => {
    const look = isNew ? { fill: `rgb(${piece.colour})`, ink: "black" } : { fill: "#ccc", ink: "#aaa" };
    return piece.cells.map((cell) => ({ at: plus(cell, shift), ...look }));
  });
  return [...ground.map((at) => ({ at, fill: "white", ink: "#bbb" })), ...covered];
}

/**
 * Draws nothing if the cells would be too small to count.
 * @param {HTMLCanvasElement} canvas
 * @param {Plan} plan
 * @param {boolean} hasBoard
 * @param {Pose[]} poses
 * @param {boolean} areBalls
 */
export function drawPlan(canvas, { board, layers }, hasBoard, poses, areBalls) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const marks = marksOf(hasBoard ? board : [], poses);
  const [lowest, highest] = rangeOf(board, 2);
  const centres = marks.map((mark) => mark.at);
  const heights = [...new Set(centres.map(([, , z]) => z))].sort((a, b) => a - b);
  const [[left, right], [front, back]] = [rangeOf(centres, 0), rangeOf(centres, 1)];
  const [across, deep] = [right - left + 1, back - front + 1];
  const { columns, side } = arrangement(heights.length, across, deep, canvas);
  const pen = canvas.getContext("2d");
  if (!pen || side < LEAST_CELL) return;
  const radius = areBalls ? side / 2 : 0;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "10px system-ui, sans-serif";
  for (const [layer, height] of heights.entries()) {
    const x = 0.5 + (layer % columns) * (across * side + LAYER_GAP);
    const y = 0.5 + Math.floor(layer / columns) * (deep * side + NAME_HEIGHT) + NAME_HEIGHT;
    pen.fillStyle = "#f3f3f3";
    if (!hasBoard) pen.fillRect(x, y, across * side, deep * side);
    pen.fillStyle = "#444";
    const number = 1 + Math.round(((height - lowest) / (highest - lowest)) * (layers - 1));
    pen.fillText(`layer ${number}`, x, y - 2, across * side);
    for (const { at, fill, ink } of marks.filter((mark) => mark.at[2] === height)) {
      Object.assign(pen, { fillStyle: fill, strokeStyle: ink });
      pen.beginPath();
      pen.roundRect(x + (at[0] - left) * side, y + (back - at[1]) * side, side, side, radius);
      pen.fill();
      pen.stroke();
    }
  }
}
