// Where the reader looks from, and the gestures that change it. There is no perspective.
// Lengths on the screen are in CSS pixels, measured rightwards and downwards.

import { clamp, cornersAround, cross, dot, largest, mean, minus, mix, plus, ZERO } from "./vectors.js";

/** @import { Angles, Vector } from "./data.js" */
/** @typedef {{ width: number, height: number }} Room */
/** @typedef {{ centre: Vector, scale: number }} Shot The scale is in pixels for a unit of length. */
/** @typedef {number[]} Spot A place on the screen, measured from the middle of the picture. */

const TURN_PER_PIXEL = 0.008;
const FILLED_SHARE = 0.92;

/**
 * Returns the directions in space that point right, up and towards the reader.
 * @param {Angles} angles
 */
export function axesAt({ turn, tilt }) {
  const right = [Math.cos(turn), Math.sin(turn), 0];
  const towards = [Math.sin(turn) * Math.cos(tilt), -Math.cos(turn) * Math.cos(tilt), Math.sin(tilt)];
  return [right, cross(towards, right), towards];
}

/**
 * Returns the point that is seen in the middle of the others.
 * @type {(points: Vector[], angles: Angles) => Vector}
 */
function centreOf(points, angles) {
  const axes = axesAt(angles);
  const middle = mean(cornersAround(points.map((point) => axes.map((axis) => dot(point, axis)))));
  return axes.reduce((sum, axis, at) => plus(sum, axis, middle[at]), ZERO);
}

/**
 * Returns the largest scale at which the points fit the room's width, and the same for its height.
 * @type {(points: Vector[], room: Room, angles: Angles, centre?: Vector) => number[]}
 */
export function scalesFor(points, { width, height }, angles, centre = centreOf(points, angles)) {
  const [right, up] = axesAt(angles);
  /** @param {Vector} axis */
  const span = (axis) => 2 * largest(points, (point) => Math.abs(dot(minus(point, centre), axis))) || 1;
  return [(FILLED_SHARE * width) / span(right), (FILLED_SHARE * height) / span(up)];
}

/**
 * Returns the shot that holds all the points from each of the angles, and is centred for the first.
 * @type {(points: Vector[], room: Room, ...allAngles: Angles[]) => Shot}
 */
export function shotFrom(points, room, ...allAngles) {
  const centre = centreOf(points, allAngles[0]);
  const scales = allAngles.flatMap((angles) => scalesFor(points, room, angles, centre));
  return { centre, scale: Math.min(...scales) };
}

/** @type {(from: Shot, to: Shot, share: number) => Shot} */
export function shotBetween(from, to, share) {
  const centre = plus(from.centre, minus(to.centre, from.centre), share);
  return { centre, scale: 1 / mix(1 / from.scale, 1 / to.scale, share) };
}

export class Camera {
  /** @type {Angles | null} Once the reader has turned the picture, the steps no longer do. */
  turned = null;
  zoom = 1;
  pan = [0, 0];
  isMoved = false;

  /** @param {Angles} usual */
  constructor(usual) {
    this.usual = usual;
    this.suggested = usual; // by the step that is shown
  }

  get angles() {
    return this.turned ?? this.suggested;
  }

  reset() {
    Object.assign(this, { turned: null, zoom: 1, pan: [0, 0], isMoved: false });
  }

  /**
   * Turning shrinks a shot where it must but never enlarges it, so the picture stays calm.
   * @param {Vector[]} points
   * @param {Room} room
   */
  shotOf(points, room) {
    return shotFrom(points, room, this.usual, this.angles);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  turnBy(right, down) {
    const tilt = clamp(this.angles.tilt + down * TURN_PER_PIXEL, -Math.PI / 2, Math.PI / 2);
    this.turned = { turn: this.angles.turn - right * TURN_PER_PIXEL, tilt };
    this.isMoved = true;
  }

  /**
   * What was at the spot `from` goes to the spot `to`.
   * @param {number} factor
   * @param {Spot} from
   */
  zoomBy(factor, from, to = from) {
    const zoom = clamp(this.zoom * factor, 0.3, 100);
    this.pan = this.pan.map((pan, axis) => to[axis] + ((pan - from[axis]) * zoom) / this.zoom);
    this.zoom = zoom;
    this.isMoved = true;
  }
}

/** @type {(a: Spot, b: Spot) => number} */
const gapBetween = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;
/** @type {(a: Spot, b: Spot) => Spot} */
const midway = (a, b) => a.map((part, axis) => (part + b[axis]) / 2);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {(event: MouseEvent) => Spot} spotOf
 * @param {() => void} changed
 */
export function followGestures(canvas, camera, spotOf, changed) {
  /** @type {Map<number, Spot>} */
  const fingers = new Map();
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, spotOf(event));
  });
  canvas.addEventListener("pointerup", (event) => fingers.delete(event.pointerId));
  canvas.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [fingers.get(event.pointerId), spotOf(event)];
    if (!from || (from[0] === to[0] && from[1] === to[1])) return;
    fingers.set(event.pointerId, to);
    const other = [...fingers.values()].find((spot) => spot !== to);
    if (other) {
      camera.zoomBy(gapBetween(to, other) / gapBetween(from, other), midway(from, other), midway(to, other));
    } else if (event.shiftKey) camera.zoomBy(1, from, to);
    else camera.turnBy(to[0] - from[0], to[1] - from[1]);
    changed();
  });
  /** @param {WheelEvent} event */
  function onWheel(event) {
    event.preventDefault();
    // A pinch on a touchpad arrives as small turns of the wheel with the Ctrl key.
    const rate = event.ctrlKey ? 0.01 : 0.002;
    camera.zoomBy(Math.exp(clamp(-event.deltaY * rate, -0.3, 0.3)), spotOf(event));
    changed();
  }
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
