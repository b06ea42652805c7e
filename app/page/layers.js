// Layers of cells from above, which can be pressed, dragged over, and walked with the arrow keys.

import { dot, minus, plus, scaled } from "../../decoders/solid/player/vectors.js";
import { centreOf, cssColour, frameAround, keyOf, keysOf, nearestFirst, sidesOf, sortOf } from "./cells.js";
import { fill, html, svg, withAttributes } from "./elements.js";

/** @import { Cell, Colour, Grid, Vector } from "./data.js" */

/**
 * @typedef {object} Look How one cell is shown.
 * @property {string} says What is there, for a screen reader.
 * @property {string} [className]
 * @property {Colour} [colour]
 * @property {Colour} [dot] The colour that the puzzle gives the cell.
 * @property {string} [text]
 * @property {unknown} [owner] A line runs between cells of different owners.
 */

/**
 * @typedef {object} Handlers A key presses and releases at once.
 * @property {(cell: Cell) => void} press
 * @property {(cells: Cell[]) => void} drag They are those that the pointer has passed.
 * @property {(cell: Cell | null) => void} release
 * @property {(cell: Cell | null) => void} [point]
 */

/**
 * @typedef {object} Mark It lies over the cells.
 * @property {Cell[]} cells
 * @property {string} className
 * @property {Colour} [colour]
 * @property {number} [depth] It is shown so many layers above its cells.
 */

/** @typedef {Record<"notes" | "outline" | "marks", SVGElement> & { cells: Cell[] }} Sheet */

/** @type {Record<string, Vector>} */
const DIRECTIONS = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  PageUp: [0, 0, 1],
  PageDown: [0, 0, -1],
};
const PIXELS_BETWEEN_TESTS = 5; // of a quick drag, which must skip no cell
let lastId = 0;

/** @type {(point: Vector) => string} In a picture, y runs downwards. */
const spot = ([x, y]) => `${x.toFixed(3)} ${(-y).toFixed(3)}`;

/** @type {(grid: Grid, cell: Cell) => string} */
function shapePath(grid, cell) {
  const centre = centreOf(grid, cell);
  if (grid.has_balls) return `M${spot(plus(centre, [-0.47, 0, 0]))}a.47 .47 0 1 0 .94 0a.47 .47 0 1 0-.94 0`;
  const top = sortOf(grid, cell).faces.find((face) => face.step[2] > 0);
  return `M${top?.corners.map((corner) => spot(plus(centre, corner))).join("L")}z`;
}

/**
 * Returns the lines around cells, wherever the next cell has another owner.
 * @type {(grid: Grid, cells: Cell[], ownerOf: (key: string) => unknown) => string}
 */
function outlinePath(grid, cells, ownerOf) {
  if (grid.has_balls) return cells.map((cell) => shapePath(grid, cell)).join("");
  const lines = cells.flatMap((cell) =>
    sidesOf(grid, cell)
      .filter(({ step }) => ownerOf(keyOf(plus(cell, step))) !== ownerOf(keyOf(cell)))
      .map(({ corners }) => corners.filter((corner) => corner[2] > 0))
      .map((ends) => `M${ends.map((end) => spot(plus(centreOf(grid, cell), end))).join("L")}`),
  );
  return lines.join("");
}

export class Layers {
  /** @type {Map<string, { cell: Cell, shape: SVGElement, place: string }>} */
  #cells = new Map();
  /** @type {Map<Element | null, Cell>} */
  #cellOfShape = new Map();
  /** @type {Sheet[]} */
  #sheets = [];
  /** @type {Cell | null} Where the keyboard is. */
  #cursor = null;
  #cursorPath = svg("path", { class: "cursor" });

  /**
   * @param {Grid} grid
   * @param {string} label
   * @param {Handlers} [handlers] Without them, it is only a picture.
   */
  constructor(grid, label, handlers) {
    this.grid = grid;
    const role = handlers ? { role: "application", tabIndex: 0 } : { role: "img" };
    this.element = html("div", { className: "layers", "aria-label": label, ...role });
    if (handlers) this.#followPointer(handlers);
    if (handlers) this.#followKeys(handlers);
  }

  /** @param {Cell[]} cells They may be of several layers, which then stand side by side. */
  layOut(cells) {
    const { grid } = this;
    const heights = [...new Set(cells.map((cell) => cell[2]))].sort((a, b) => a - b);
    const margin = grid.sorts.length > 1 || grid.axes[1][0] ? 0.64 : 0.56;
    const whole = frameAround(grid, cells, margin);
    this.#cells.clear();
    this.#cellOfShape.clear();
    this.#sheets = [];
    const figures = heights.map((z, at) => {
      const own = cells.filter((cell) => cell[2] === z);
      const name = heights.length > 1 ? (at ? `Layer ${z + 1}` : "Bottom") : "";
      return this.#figure(own, grid.has_balls ? frameAround(grid, own, margin) : whole, name);
    });
    fill(this.element, ...figures);
    this.element.style.setProperty("--side", String(Math.sqrt(cells.length)));
    this.element.classList.toggle("several", heights.length > 1);
    this.element.classList.toggle("fine", grid.sorts.length > 1);
    if (this.#cursor) this.#moveCursor(this.#nearest(centreOf(grid, this.#cursor), () => true));
  }

  /** @type {(cells: Cell[], frame: import("./cells.js").Frame, name: string) => HTMLElement} */
  #figure(cells, { left, right, bottom, top }, name) {
    const picture = svg("svg", { viewBox: `${left} ${-top} ${right - left} ${top - bottom}` });
    const rows = [...new Set(cells.map((cell) => cell[1]))].sort((a, b) => b - a);
    for (const cell of cells) {
      const shape = svg("path", { id: `cell-${++lastId}`, d: shapePath(this.grid, cell), role: "button" });
      const column = Math.floor((centreOf(this.grid, cell)[0] - left - 0.5) / this.grid.axes[0][0]) + 1;
      const place = `${name && `Layer ${cell[2] + 1}, `}row ${rows.indexOf(cell[1]) + 1}, column ${column}`;
      picture.append(withAttributes(shape, { "data-cell": keyOf(cell) }));
      this.#cells.set(keyOf(cell), { cell, shape, place });
      this.#cellOfShape.set(shape, cell);
    }
    const [outline, notes, marks] = [svg("path", { class: "outline" }), svg("g"), svg("g")];
    picture.append(outline, notes, marks);
    this.#sheets.push({ cells, outline, notes, marks });
    const figure = html("figure", {}, picture, name && html("figcaption", {}, name));
    figure.style.setProperty("--across", String(right - left));
    figure.style.setProperty("--down", String(top - bottom));
    return figure;
  }

  /** @param {(key: string) => Look} lookOf */
  paint(lookOf) {
    const looks = new Map([...this.#cells.keys()].map((key) => [key, lookOf(key)]));
    for (const [key, { shape, place }] of this.#cells) {
      const { says, className = "", colour } = looks.get(key) ?? { says: "" };
      withAttributes(shape, {
        class: `cell ${className} ${colour ? "" : "plain"}`,
        fill: colour ? cssColour(colour) : "none",
        "aria-label": `${place}: ${says}`,
      });
    }
    for (const { cells, outline, notes } of this.#sheets) {
      const owned = cells.filter((cell) => looks.get(keyOf(cell))?.owner);
      withAttributes(outline, { d: outlinePath(this.grid, owned, (key) => looks.get(key)?.owner) });
      fill(notes, ...cells.flatMap((cell) => this.#notesOn(cell, looks.get(keyOf(cell)))));
    }
  }

  /** @type {(cell: Cell, look?: Look) => SVGElement[]} */
  #notesOn(cell, look) {
    if (!look?.text && !look?.dot) return [];
    const [x, y] = centreOf(this.grid, cell);
    const room = this.grid.sorts.length > 1 ? 0.6 : 1;
    const notes = look.dot
      ? [svg("circle", { cx: x, cy: -y, r: 0.3 * room, fill: cssColour(look.dot) })]
      : [];
    if (!look.text) return notes;
    const text = [...look.text].length > 6 ? `${[...look.text].slice(0, 5).join("")}…` : look.text;
    // Browsers draw tiny fonts badly, so the text is scaled down instead.
    const scale = (room * Math.min(0.4, 1.15 / text.length)) / 16;
    const className = look.dot ? "on-dot" : look.colour ? "on-colour" : (look.className ?? "");
    const label = svg("text", { class: className, transform: `translate(${x} ${-y}) scale(${scale})` });
    return [...notes, Object.assign(label, { textContent: text })];
  }

  /** @param {Mark[]} marks */
  mark(marks) {
    for (const sheet of this.#sheets) {
      const paths = marks.flatMap(({ cells, className, colour, depth = 0 }) => {
        const own = cells.filter((cell) => cell[2] === sheet.cells[0][2] - depth);
        const keys = keysOf(own);
        const inside = own.map((cell) => shapePath(this.grid, cell)).join("");
        return [
          svg("path", { class: `mark ${className}`, d: inside, fill: colour ? cssColour(colour) : "none" }),
          svg("path", { class: `rim ${className}`, d: outlinePath(this.grid, own, (key) => keys.has(key)) }),
        ];
      });
      fill(sheet.marks, ...paths);
    }
  }

  /** @param {Handlers} handlers */
  #followPointer({ press, drag, release, point }) {
    const { element } = this;
    /** @type {Vector | null} Where the pressed pointer was last. */
    let last = null;
    /** @param {Vector} place */
    const cellAt = ([x, y]) => this.#cellOfShape.get(document.elementFromPoint(x, y)) ?? null;
    /** @param {PointerEvent} event */
    const placeOf = (event) => [event.clientX, event.clientY, 0];
    element.onpointerdown = (event) => {
      const cell = cellAt(placeOf(event));
      if (!cell || event.button !== 0 || !event.isPrimary) return;
      last = placeOf(event);
      element.setPointerCapture(event.pointerId);
      element.classList.remove("keyed");
      this.#moveCursor(cell);
      press(cell);
    };
    element.onpointermove = (event) => {
      if (!event.isPrimary) return;
      if (!last) return point?.(cellAt(placeOf(event)));
      const [from, way] = [last, minus(placeOf(event), last)];
      const steps = Math.ceil(Math.hypot(...way) / PIXELS_BETWEEN_TESTS);
      const passed = Array.from({ length: steps }, (_, at) => cellAt(plus(from, way, (at + 1) / steps)));
      last = placeOf(event);
      drag([...new Set(passed)].filter((cell) => cell !== null));
    };
    element.onpointerup = element.onpointercancel = (event) => {
      if (!last || !event.isPrimary) return;
      last = null;
      release(event.type === "pointerup" ? cellAt(placeOf(event)) : null);
    };
    element.onpointerleave = () => point?.(null);
  }

  /** @param {Handlers} handlers */
  #followKeys({ press, release, point }) {
    const { element, grid } = this;
    element.onfocus = () => {
      if (!element.matches(":focus-visible")) return;
      element.classList.add("keyed");
      const { left, right, bottom, top } = frameAround(grid, this.#sheets[0].cells);
      const middle = [(left + right) / 2, (bottom + top) / 2, centreOf(grid, this.#sheets[0].cells[0])[2]];
      this.#moveCursor(this.#cursor ?? this.#nearest(middle, () => true));
      point?.(this.#cursor);
    };
    element.onkeydown = (event) => {
      const [cursor, direction] = [this.#cursor, DIRECTIONS[event.key]];
      if (!cursor || !(direction || event.key === " " || event.key === "Enter")) return;
      event.preventDefault();
      element.classList.add("keyed");
      if (!direction) {
        press(cursor);
        return release(cursor);
      }
      const axis = direction.findIndex(Boolean);
      /** @param {Cell} cell */
      const isAhead = (cell) =>
        dot(minus(cell, cursor), direction) > 0 &&
        cell.every((part, at) => at <= axis || part === cursor[at]);
      this.#moveCursor(
        this.#nearest(plus(centreOf(grid, cursor), scaled(direction, 0.1)), isAhead) ?? cursor,
      );
      point?.(this.#cursor);
    };
  }

  /** @type {(place: Vector, isAllowed: (cell: Cell) => boolean) => Cell | null} */
  #nearest(place, isAllowed) {
    const cells = [...this.#cells.values()].map((each) => each.cell).filter(isAllowed);
    return nearestFirst(this.grid, cells, place)[0] ?? null;
  }

  /** @param {Cell | null} cell */
  #moveCursor(cell) {
    const shape = cell && this.#cells.get(keyOf(cell))?.shape;
    this.#cursor = cell;
    if (!shape) return;
    shape.parentNode?.append(withAttributes(this.#cursorPath, { d: shape.getAttribute("d") }));
    this.element.setAttribute("aria-activedescendant", shape.id);
  }
}
