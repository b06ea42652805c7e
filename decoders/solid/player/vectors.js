// Points and directions are lists of three numbers: x goes right, y back and z up.

const ZERO = [0, 0, 0];
const AXES = [0, 1, 2];

const plus = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
const minus = (a, b) => plus(a, b, -1);
const scaled = (a, times) => plus(ZERO, a, times);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => scaled(a, 1 / Math.hypot(...a));
const mean = (points) => scaled(points.reduce((sum, point) => plus(sum, point)), 1 / points.length);
const mix = (from, to, share) => from + (to - from) * share;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

// Math.max(...list) fails on long lists.
const largest = (list, measure) => list.reduce((most, each) => Math.max(most, measure(each)), -Infinity);

// The eight corners of the smallest box around some points.
function cornersAround(points) {
  const [xs, ys, zs] = AXES.map((axis) => [
    -largest(points, (point) => -point[axis]),
    largest(points, (point) => point[axis]),
  ]);
  return xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z])));
}
