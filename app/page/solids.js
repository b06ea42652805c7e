// Cells in three dimensions, on a plain canvas: a page may have hundreds of these, but few WebGL contexts.

import { axesAt, Camera, followGestures } from "../../decoders/solid/player/camera.js";
import { dot, minus, plus, scaled, unit } from "../../decoders/solid/player/vectors.js";
import { centreOf, cssColour, keyOf, keysOf, sortOf } from "./cells.js";
import { html } from "./elements.js";

/** @import { Angles } from "../../decoders/solid/player/data.js" */
/** @import { Cell, Colour, Grid, Vector } from "./data.js" */

/**
 * @typedef {object} Body
 * @property {Cell[]} cells
 * @property {Colour} colour
 * @property {boolean} [isRoom] Whether it is empty space, of which only the far walls are drawn.
 * @property {(Colour | undefined)[]} [dots] For each cell, the colour of a dot on it.
 */

/** @type {Angles} */
const FROM_ABOVE = { turn: 0, tilt: Math.PI / 2 };
/** @type {Angles} */
const FROM_A_CORNER = { turn: 0.42, tilt: 0.55 };

const LIGHT = unit([-0.15, -0.5, 0.85]);
const TURNS_BY_KEY = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };

/**
 * Draws the far cells first. That hides just what it should, since each cell is all the space that is
 * nearest to its centre.
 * @param {HTMLCanvasElement} canvas
 * @param {{ width: number, height: number }} room In CSS pixels.
 * @param {Grid} grid
 * @param {Body[]} bodies
 * @param {Camera} camera
 * @param {number} largestCell In CSS pixels.
 */
function draw(canvas, room, grid, bodies, camera, largestCell) {
  const density = Math.max(devicePixelRatio, 2);
  Object.assign(canvas, { width: room.width * density, height: room.height * density });
  // This keeps the canvas off the graphics card, which is slow with many small paths and many canvases.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  const [right, up, towards] = axesAt(camera.angles);
  const cells = bodies.flatMap((body) =>
    body.cells.map((cell, at) => ({ cell, body, spot: body.dots?.[at], centre: centreOf(grid, cell) })),
  );
  if (!context || !cells.length) return;
  const reach = [right, up].flatMap((axis) => [scaled(axis, 0.62), scaled(axis, -0.62)]);
  const shot = camera.shotOf(
    cells.flatMap(({ centre }) => reach.map((way) => plus(centre, way))),
    { width: room.width - 4, height: room.height - 4 },
  );
  const scale = Math.min(shot.scale, largestCell) * camera.zoom;
  /** @type {(point: Vector) => [number, number]} */
  const seen = (point) => [
    room.width / 2 + camera.pan[0] + scale * dot(minus(point, shot.centre), right),
    room.height / 2 + camera.pan[1] - scale * dot(minus(point, shot.centre), up),
  ];
  const painter = new CellPainter(context, seen, scale);
  const [filled, all] = [bodies.filter((body) => !body.isRoom), bodies].map((some) =>
    keysOf(some.flatMap((body) => body.cells)),
  );
  context.scale(density, density);
  cells.sort((a, b) => dot(a.centre, towards) - dot(b.centre, towards));
  for (const { cell, body, spot, centre } of cells) {
    if (grid.has_balls) painter.ball(centre, body, spot);
    for (const face of grid.has_balls ? [] : sortOf(grid, cell).faces) {
      const facing = dot(face.normal, towards) * (body.isRoom ? -1 : 1);
      const isHidden = (body.isRoom ? all : filled).has(keyOf(plus(cell, face.step)));
      if (facing > 0.01 && !isHidden) painter.face(centre, face, body, spot);
    }
  }
}

class CellPainter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {(point: Vector) => [number, number]} seen Returns where a point is on the canvas.
   * @param {number} scale
   */
  constructor(context, seen, scale) {
    this.context = Object.assign(context, { lineJoin: "round", lineWidth: Math.min(1, scale / 9) });
    this.seen = seen;
    this.scale = scale;
  }

  /** @type {(centre: Vector, face: import("./data.js").Face, body: Body, spot?: Colour) => void} */
  face(centre, { corners, normal }, { colour, isRoom }, spot) {
    const { context } = this;
    const light = Math.min(1, 0.76 + 0.3 * dot(normal, LIGHT) * (isRoom ? -1 : 1));
    context.beginPath();
    for (const corner of corners) context.lineTo(...this.seen(plus(centre, corner)));
    context.closePath();
    context.fillStyle = cssColour(colour, light, isRoom ? 0.3 : 1);
    context.strokeStyle = cssColour(colour, 0.66 * light, isRoom ? 0.6 : 1);
    context.fill();
    context.stroke();
    if (spot) this.#disc(plus(centre, normal, dot(corners[0], normal)), 0.17, cssColour(spot));
  }

  /** @type {(centre: Vector, body: Body, spot?: Colour) => void} */
  ball(centre, { colour, isRoom }, spot) {
    const [[x, y], { scale }] = [this.seen(centre), this];
    const shine = this.context.createRadialGradient(x - 0.15 * scale, y - 0.2 * scale, 0, x, y, 0.55 * scale);
    shine.addColorStop(0, cssColour(colour, 1.15));
    shine.addColorStop(1, cssColour(colour, 0.72));
    this.#disc(centre, isRoom ? 0.11 : 0.5, isRoom ? cssColour(colour, 0.8, 0.8) : shine);
    if (spot) this.#disc(centre, 0.17, cssColour(spot));
  }

  /** @type {(centre: Vector, radius: number, fill: string | CanvasGradient) => void} */
  #disc(centre, radius, fill) {
    const { context } = this;
    context.beginPath();
    context.arc(...this.seen(centre), radius * this.scale, 0, 2 * Math.PI);
    context.fillStyle = fill;
    context.fill();
  }
}

/**
 * Returns a small picture, which a screen reader skips.
 * @type {(grid: Grid, body: Body, isFlat: boolean, width: number, height?: number) => HTMLCanvasElement}
 */
export function thumbnail(grid, body, isFlat, width, height = width) {
  const canvas = html("canvas", { "aria-hidden": true });
  canvas.style.width = `${width}px`;
  const largestCell = (height / 3.6) * grid.sorts.length;
  draw(canvas, { width, height }, grid, [body], new Camera(isFlat ? FROM_ABOVE : FROM_A_CORNER), largestCell);
  return canvas;
}

/** A picture that the person can turn, by dragging or with the arrow keys. */
export class SolidView {
  #camera = new Camera(FROM_A_CORNER);
  /** @type {{ grid: Grid, bodies: Body[] } | null} */
  #shown = null;
  /** @type {number | null} */
  #frame = null;

  constructor() {
    const label = "In three dimensions. Drag it, or use the arrow keys, to turn it";
    const canvas = html("canvas", { className: "solid", role: "img", tabIndex: 0, "aria-label": label });
    this.element = canvas;
    /** @param {MouseEvent} event */
    const spotOf = (event) => [
      event.offsetX - canvas.clientWidth / 2,
      event.offsetY - canvas.clientHeight / 2,
    ];
    followGestures(canvas, this.#camera, spotOf, () => this.#refresh());
    canvas.onkeydown = (event) => {
      const [, turn] = Object.entries(TURNS_BY_KEY).find(([key]) => key === event.key) ?? [];
      if (!turn) return;
      event.preventDefault();
      this.#camera.turnBy(turn[0], turn[1]);
      this.#refresh();
    };
    new ResizeObserver(() => this.#refresh()).observe(canvas);
  }

  /** @type {(grid: Grid, bodies: Body[]) => void} */
  show(grid, bodies) {
    this.#shown = { grid, bodies };
    this.#refresh();
  }

  #refresh() {
    this.#frame ??= requestAnimationFrame(() => {
      const room = { width: this.element.clientWidth, height: this.element.clientHeight };
      this.#frame = null;
      if (this.#shown && room.width)
        draw(this.element, room, this.#shown.grid, this.#shown.bodies, this.#camera, 48);
    });
  }
}
