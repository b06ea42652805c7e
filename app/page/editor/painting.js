// Painting the cells of the board or of a piece, layer by layer, beside a view in three dimensions.

import { largest } from "../../../decoders/solid/player/vectors.js";
import { cellsToDraw, cellsWithin, frameAround, gridNamed, keyOf, keysOf, wordsOf } from "../cells.js";
import { box, counted, fill, remark, switches } from "../elements.js";
import { Layers } from "../layers.js";
import { SolidView } from "../solids.js";

/** @import { Frame } from "../cells.js" */
/** @import { Cell, Colour, Part, Sketch } from "../data.js" */
/** @import { Look } from "../layers.js" */

const LABEL = "The cells to paint. The arrow keys choose a cell, and Enter paints or erases it";
const LEAST_SPAN = 5;
const MOST_CELLS_IN_SIGHT = 12000;
const MOST_CELLS_FOLLOWING_THE_BRUSH = 200; // a larger 3D view would slow the stroke, so it waits for its end

/**
 * Returns the part with other cells. A cell that stays keeps its colour and its label.
 * @type {(part: Part, cells: Cell[], optional: Set<string>) => Part}
 */
function withCells(part, cells, optional) {
  /** @param {string[]} [words] */
  function kept(words) {
    const byCell = wordsOf(part.cells ?? [], words);
    return words && cells.map((cell) => byCell.get(keyOf(cell)) ?? "");
  }
  const mayStayEmpty = cells.filter((cell) => optional.has(keyOf(cell)));
  return {
    ...part,
    cells,
    colours: kept(part.colours),
    labels: kept(part.labels),
    optional: mayStayEmpty.length ? mayStayEmpty : undefined,
  };
}

export class Painting {
  /** @type {Part} It changes during a stroke, before the sketch does. */
  #part = {};
  #z = 0;
  #marksOptional = false;
  /** @type {boolean | null} Whether the stroke that is going on adds or takes away. */
  #adds = null;
  /** @type {Frame} */
  #frame = { left: 0, right: 0, bottom: 0, top: 0 };
  /** @type {{ colour: Colour, paints: Record<string, Colour> }} */
  #colours = { colour: [], paints: {} };
  #layers = new Layers(gridNamed("square"), LABEL);
  #isFlat = true;
  #heights = box("");
  #tools = box("");
  #sheet = box("sheet");
  #count = remark();
  solid = new SolidView();
  element = box("stack", box("row spread", this.#heights, this.#tools), this.#sheet, this.#count);

  /** @param {(part: Part) => void} onStroke */
  constructor(onStroke) {
    this.onStroke = onStroke;
  }

  /** @type {(sketch: Sketch, part: Part, isBoard: boolean) => void} */
  open(sketch, part, isBoard) {
    const grid = gridNamed(sketch.grid, part.layers);
    this.#layers = new Layers(grid, LABEL, {
      press: (cell) => this.#press(cell),
      drag: (cells) => this.#paint(cells),
      release: () => this.#release(),
    });
    const tools = switches("The brush", { cells: "Cells", optional: "May stay empty" }, (tool) => {
      this.#marksOptional = tool === "optional";
    });
    const cells = part.cells?.length ? part.cells : [[0, 0, 0]];
    const { left, right, bottom, top } = frameAround(grid, cells);
    const [across, up] = [right - left, top - bottom].map((span) =>
      Math.max(1, Math.ceil((LEAST_SPAN / grid.sorts.length - span) / 2)),
    );
    this.#frame = { left: left - across, right: right + across, bottom: bottom - up, top: top + up };
    [this.#part, this.#isFlat, this.#marksOptional] = [part, sketch.flat, false];
    this.#z = -largest(cells, (cell) => -cell[2]);
    fill(this.#tools, isBoard && !part.box && tools.element);
    this.#layOut();
  }

  /**
   * Shows a later state of the part that is open.
   * @type {(part: Part, colour: Colour, paints: Record<string, Colour>) => void}
   */
  show(part, colour, paints) {
    this.#colours = { colour, paints };
    if (this.#adds === null) this.#part = part;
    if (this.#widen()) this.#layOut();
    else this.#draw();
  }

  /** Keeps a free cell around the drawing. Only the side that needs it grows, and only between strokes. */
  #widen() {
    if (!this.#part.cells?.length || this.#adds !== null) return false;
    const [was, { left, right, bottom, top }] = [
      this.#frame,
      frameAround(this.#layers.grid, this.#part.cells, 0.8),
    ];
    this.#frame = {
      left: left < was.left ? left - 1.2 : was.left,
      right: right > was.right ? right + 1.2 : was.right,
      bottom: bottom < was.bottom ? bottom - 1.2 : was.bottom,
      top: top > was.top ? top + 1.2 : was.top,
    };
    return JSON.stringify(was) !== JSON.stringify(this.#frame);
  }

  #layOut() {
    const { left, right, bottom, top } = this.#frame;
    const isShown = !this.#part.box && (right - left) * (top - bottom) <= MOST_CELLS_IN_SIGHT;
    const words =
      this.#part.box === "any"
        ? "Any rectangle or box that the pieces fill."
        : "This is too large to paint cell by cell.";
    if (isShown) this.#layers.layOut(cellsWithin(this.#layers.grid, this.#frame, this.#z));
    if (!isShown || !this.#layers.element.isConnected)
      fill(this.#sheet, isShown ? this.#layers.element : box("blank", words));
    this.#draw();
  }

  #draw() {
    const [{ grid }, part, { colour, paints }] = [this.#layers, this.#part, this.#colours];
    const cells = part.cells ?? [];
    const [filled, optional] = [keysOf(cells), keysOf(part.optional ?? [])];
    const [colours, labels] = [wordsOf(cells, part.colours), wordsOf(cells, part.labels)];
    const below = cells.filter((cell) => cell[2] === this.#z - 1);
    /** @type {(key: string) => Look} */
    function lookOf(key) {
      if (!filled.has(key)) return { says: "empty", className: "empty" };
      const look = optional.has(key)
        ? { says: "may stay empty", className: "optional" }
        : { says: "painted", colour };
      return { ...look, owner: "part", text: labels.get(key), dot: paints[colours.get(key) ?? ""] };
    }
    this.#layers.paint(lookOf);
    this.#layers.mark([{ cells: below, className: "below", depth: 1 }]);
    this.solid.element.hidden = part.box === "any";
    const dots = part.colours?.map((name) => paints[name]);
    if (this.#adds === null || cells.length <= MOST_CELLS_FOLLOWING_THE_BRUSH)
      this.solid.show(grid, [{ cells: cellsToDraw(part), colour, dots }]);
    const how = `Click or drag to paint, and again to erase.${below.length ? " The layer below is dotted." : ""}`;
    this.#count.textContent = part.box ? "" : `${counted(cells.length, "cell")}. ${how}`;
    this.#showHeights(Math.max(largest(cells, (cell) => cell[2]) + 1, this.#z));
  }

  /** @param {number} highest It is the one above the drawing, which may be painted next. */
  #showHeights(highest) {
    const lowest = Math.min(0, -largest(this.#part.cells ?? [], (cell) => -cell[2]));
    const heights = Array.from({ length: Math.max(highest, 0) - lowest + 1 }, (_, at) => lowest + at);
    const isShown = !this.#part.box && (!this.#isFlat || heights.length > 2);
    const key = `${isShown} ${heights} ${this.#z}`;
    if (this.#heights.dataset.key === key) return;
    const hadFocus = this.#heights.contains(document.activeElement);
    const labels = Object.fromEntries(
      heights.map((z, at) => [`z${z}`, at ? String(z + 1) : `Layer ${z + 1}`]),
    );
    const layers = switches("Layers, from the bottom", labels, (value) => {
      this.#z = Number(value.slice(1));
      this.#layOut();
    });
    layers.choose(`z${this.#z}`);
    this.#heights.dataset.key = key;
    fill(this.#heights, isShown && layers.element);
    if (hadFocus) layers.element.querySelectorAll("button")[heights.indexOf(this.#z)].focus();
  }

  /** @param {Cell} cell */
  #press(cell) {
    this.#adds = !keysOf((this.#marksOptional ? this.#part.optional : this.#part.cells) ?? []).has(
      keyOf(cell),
    );
    this.#paint([cell]);
  }

  /** @param {Cell[]} passed */
  #paint(passed) {
    const cells = new Map((this.#part.cells ?? []).map((cell) => [keyOf(cell), cell]));
    const optional = keysOf(this.#part.optional ?? []);
    const before = [cells.size, optional.size].join();
    for (const cell of passed) {
      if (this.#adds) cells.set(keyOf(cell), cell);
      if (this.#marksOptional && this.#adds) optional.add(keyOf(cell));
      if (!this.#adds) (this.#marksOptional ? optional : cells).delete(keyOf(cell));
    }
    if (before === [cells.size, optional.size].join()) return;
    this.#part = withCells(this.#part, [...cells.values()], optional);
    this.#draw();
  }

  #release() {
    this.#adds = null;
    this.onStroke(this.#part);
  }
}
