// Choosing a grid, and a board of a regular shape on it.

import { BOARD_COLOUR, gridNamed } from "./cells.js";
import { box, field, fill, html, menu, numberInput } from "./elements.js";
import { call } from "./server.js";
import { thumbnail } from "./solids.js";

/** @import { Sketch } from "./data.js" */

/** The sorts of puzzle to start with. Each has a few cells for its picture. */
const STARTS = [
  { name: "Squares", grid: "square", flat: true, sample: "0,0,0 1,0,0 1,1,0 2,1,0" },
  { name: "Cubes", grid: "square", flat: false, sample: "0,0,0 1,0,0 1,1,0 1,1,1" },
  { name: "Hexagons", grid: "hexagon", flat: true, sample: "0,0,0 1,0,0 0,1,0 1,1,0" },
  { name: "Triangles", grid: "triangle", flat: true, sample: "0,0,0 1,0,0 2,0,0 1,1,0" },
  { name: "Balls", grid: "sphere", flat: false, sample: "0,0,0 1,0,0 0,1,0 1,1,0 0,0,1" },
];

/** @type {Record<string, Record<string, number>>} The sides of each figure, with their first lengths. */
const SIDES = {
  rectangle: { Width: 6, Height: 5 },
  box: { Width: 3, Depth: 3, Height: 3 },
  hexagon: { Side: 3 },
  triangle: { Side: 5 },
  parallelogram: { Width: 5, Height: 4 },
  pyramid: { Side: 4 },
  tetrahedron: { Side: 4 },
};

/** @type {(grid: string, flat: boolean) => string[]} */
function figuresOn(grid, flat) {
  if (grid === "square") return flat ? ["rectangle"] : ["box"];
  return grid === "sphere" ? ["pyramid", "tetrahedron"] : ["hexagon", "parallelogram", "triangle"];
}

/**
 * Returns the fields for a board on this grid. Their `sketch()` has that board, and nothing else.
 * @type {(grid: string, flat: boolean) => { element: HTMLElement, sketch: () => Promise<Sketch> }}
 */
export function figureFields(grid, flat) {
  const figures = figuresOn(grid, flat);
  const figure = menu(Object.fromEntries(figures.map((it) => [it, it[0].toUpperCase() + it.slice(1)])));
  const sides = box("fields");
  const longest = grid === "square" ? 1e9 : 100; // a sheet for a cut list is measured in mm
  figure.onchange = () => {
    const lengths = Object.entries(SIDES[figure.value]);
    fill(sides, ...lengths.map(([name, length]) => field(name, numberInput(length, 1, longest))));
  };
  figure.dispatchEvent(new Event("change"));
  function sketch() {
    const size = [...sides.querySelectorAll("input")].map((input) => input.valueAsNumber).join("x");
    const [key, value] = grid === "square" ? ["box", size] : ["shape", `${figure.value} ${size}`];
    return call("expand", { grid, section: "board", key, value });
  }
  return { element: box("stack", figures.length > 1 && field("Shape", figure), sides), sketch };
}

/** Returns the fields for a grid and a board, as `figureFields` does. */
export function boardFields() {
  const place = box("");
  let figure = figureFields(STARTS[0].grid, STARTS[0].flat);
  const choices = STARTS.map(({ name, grid, flat, sample }, at) => {
    const cells = sample.split(" ").map((cell) => cell.split(",").map(Number));
    function onchange() {
      figure = figureFields(grid, flat);
      fill(place, figure.element);
    }
    const picture = thumbnail(gridNamed(grid), { cells, colour: BOARD_COLOUR }, flat, 52);
    const radio = html("input", { type: "radio", name: "grid", checked: at === 0, onchange });
    return html("label", { className: "tile" }, radio, picture, name);
  });
  fill(place, figure.element);
  const grids = html("fieldset", {}, html("legend", {}, "Made of"), box("grids", ...choices));
  const board = html("fieldset", {}, html("legend", {}, "The board"), place);
  return { element: box("stack", grids, board), sketch: () => figure.sketch() };
}
