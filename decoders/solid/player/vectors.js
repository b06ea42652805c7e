// Arithmetic on numbers, points and directions.

/** @import { Vector } from "./data.js" */

export const ZERO = [0, 0, 0];
export const AXES = [0, 1, 2];

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => plus(a, b, -1);
/** @type {(a: Vector, times: number) => Vector} */
export const scaled = (a, times) => plus(ZERO, a, times);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = ([a, b, c], [d, e, f]) => [b * f - c * e, c * d - a * f, a * e - b * d];
/** @type {(a: Vector) => Vector} */
export const unit = (a) => scaled(a, 1 / Math.hypot(...a));
/** @type {(points: Vector[]) => Vector} */
export const mean = (points) => points.reduce((sum, point) => plus(sum, point, 1 / points.length), ZERO);
/** @type {(from: number, to: number, share: number) => number} */
export const mix = (from, to, share) => from + (to - from) * share;
/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * Math.max(...list) fails on long lists.
 * @type {<T>(list: T[], measure: (each: T) => number) => number}
 */
export const largest = (list, measure) => list.reduce((most, it) => Math.max(most, measure(it)), -Infinity);

/**
 * Returns the least and the greatest coordinate of the points along an axis.
 * @type {(points: Vector[], axis: number) => number[]}
 */
export const rangeOf = (points, axis) => [
  -largest(points, (point) => -point[axis]),
  largest(points, (point) => point[axis]),
];

/**
 * Returns the eight corners of the smallest box around some points, the lowest first and the highest last.
 * @param {Vector[]} points
 */
export function cornersAround(points) {
  const [xs, ys, zs] = AXES.map((axis) => rangeOf(points, axis));
  return xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z])));
}
