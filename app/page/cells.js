// Where cells lie, on any grid. The server describes each grid, so nothing here names one.

import { minus, plus, rangeOf } from "../../decoders/solid/player/vectors.js";
import { basics } from "./server.js";

/** @import { Cell, Colour, Face, Grid, Part, Vector } from "./data.js" */
/** @typedef {{ left: number, right: number, bottom: number, top: number }} Frame */

/** @type {Colour} */
export const BOARD_COLOUR = [196, 190, 178];

const LONGEST_DRAWN_SIDE = 10; // of a box that is too large for its cells to be drawn

/** @type {(name: string, layers?: string | null) => Grid} */
export const gridNamed = (name, layers) =>
  basics.grids[name] ?? basics.grids[`${name} ${layers ?? "square"}`];

/** @type {(cell: Cell) => string} */
export const keyOf = (cell) => cell.join();

/** @type {(cells: Cell[]) => Set<string>} */
export const keysOf = (cells) => new Set(cells.map(keyOf));

/**
 * Returns the word of each cell that has one, by the cell's key.
 * @type {(cells: Cell[], words?: string[]) => Map<string, string>}
 */
export const wordsOf = (cells, words = []) =>
  new Map(words.flatMap((word, at) => (word ? [[keyOf(cells[at]), word]] : [])));

/** @type {(grid: Grid, cell: Cell) => Grid["sorts"][number]} */
export const sortOf = ({ sorts }, [x, y]) => sorts[Math.abs(x + y) % sorts.length];

/** @type {(grid: Grid, cell: Cell) => Vector} */
export const centreOf = (grid, cell) =>
  grid.axes.reduce((sum, axis, at) => plus(sum, axis, cell[at]), sortOf(grid, cell).offset);

/**
 * Returns the faces that part a cell from the others of its layer.
 * @type {(grid: Grid, cell: Cell) => Face[]}
 */
export const sidesOf = (grid, cell) => sortOf(grid, cell).faces.filter((face) => face.step[2] === 0);

/**
 * Returns the rectangle around the cells' centres as seen from above, with a margin.
 * @type {(grid: Grid, cells: Cell[], margin?: number) => Frame}
 */
export function frameAround(grid, cells, margin = 0) {
  const centres = cells.map((cell) => centreOf(grid, cell));
  const [[left, right], [bottom, top]] = [rangeOf(centres, 0), rangeOf(centres, 1)];
  return { left: left - margin, right: right + margin, bottom: bottom - margin, top: top + margin };
}

/**
 * Returns the cells of one layer whose centres lie in the frame.
 * @type {(grid: Grid, frame: Frame, z: number) => Cell[]}
 */
export function cellsWithin(grid, { left, right, bottom, top }, z) {
  const [[across], [, rise]] = grid.axes;
  const cells = [];
  const firstRow = Math.floor((bottom - centreOf(grid, [0, 0, z])[1]) / rise) - 1;
  for (let y = firstRow; y < firstRow + (top - bottom) / rise + 3; y++) {
    const first = Math.floor((left - centreOf(grid, [0, y, z])[0]) / across) - 1;
    for (let x = first; x < first + (right - left) / across + 3; x++) cells.push([x, y, z]);
  }
  return cells.filter((cell) => {
    const [x, y] = centreOf(grid, cell);
    return x > left - 0.01 && x < right + 0.01 && y > bottom - 0.01 && y < top + 0.01;
  });
}

/**
 * Returns the cells in the order of their distance from a point.
 * @type {(grid: Grid, cells: Cell[], point: Vector) => Cell[]}
 */
export function nearestFirst(grid, cells, point) {
  const measured = cells.map((cell) => ({
    cell,
    distance: Math.hypot(...minus(centreOf(grid, cell), point)),
  }));
  return measured.sort((a, b) => a.distance - b.distance).map(({ cell }) => cell);
}

/**
 * Returns a part's cells. For a large box they are those of a smaller one that looks like it.
 * @type {(part: Part) => Cell[]}
 */
export function cellsToDraw({ cells = [], box }) {
  if (!Array.isArray(box)) return cells;
  const scale = LONGEST_DRAWN_SIDE / Math.max(...box, LONGEST_DRAWN_SIDE);
  const [xs, ys, zs = [0]] = box.map((side) => [...Array(Math.ceil(side * scale)).keys()]);
  return xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z])));
}

/** @type {(colour: Colour, light?: number, opacity?: number) => string} */
export const cssColour = (colour, light = 1, opacity = 1) =>
  `rgb(${colour.map((part) => Math.round(part * light)).join(" ")} / ${opacity})`;
