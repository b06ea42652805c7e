// Where the reader looks from, and the gestures that change it. There is no perspective.
// Lengths on the screen are in CSS pixels, measured rightwards and downwards.

const TURN_PER_PIXEL = 0.008;
const FILLED_SHARE = 0.92;

// The directions in space that point right, up and towards the reader.
function axesAt({ turn, tilt }) {
  const right = [Math.cos(turn), Math.sin(turn), 0];
  const towards = [Math.sin(turn) * Math.cos(tilt), -Math.cos(turn) * Math.cos(tilt), Math.sin(tilt)];
  return [right, cross(towards, right), towards];
}

class Camera {
  constructor(isFlat) {
    this.home = isFlat ? { turn: 0.15, tilt: 1.05 } : { turn: 0.5, tilt: 0.55 };
    this.reset();
  }

  reset() {
    Object.assign(this, this.home, { zoom: 1, pan: [0, 0], isMoved: false });
  }

  // The point that lies in the middle of the others, in the first view.
  centreOf(points) {
    const axes = axesAt(this.home);
    const middle = mean(cornersAround(points.map((point) => axes.map((axis) => dot(point, axis)))));
    return axes.reduce((sum, axis, at) => plus(sum, axis, middle[at]), ZERO);
  }

  // How many pixels a unit of length may take if the points are to fit: by the width, and by the height.
  scalesFor(points, { width, height }, angles = this.home, centre = this.centreOf(points)) {
    const [right, up] = axesAt(angles);
    const span = (axis) => 2 * largest(points, (point) => Math.abs(dot(minus(point, centre), axis))) || 1;
    return [(FILLED_SHARE * width) / span(right), (FILLED_SHARE * height) / span(up)];
  }

  // A shot holds all the points. Turning shrinks it where it must but never enlarges it, so it stays calm.
  shotOf(points, room) {
    const centre = this.centreOf(points);
    const scales = [this.home, this].flatMap((angles) => this.scalesFor(points, room, angles, centre));
    return { centre, scale: Math.min(...scales) };
  }

  turnBy(right, down) {
    this.turn -= right * TURN_PER_PIXEL;
    this.tilt = clamp(this.tilt + down * TURN_PER_PIXEL, -Math.PI / 2, Math.PI / 2);
    this.isMoved = true;
  }

  // What was at the spot `from` goes to the spot `to`. Both are measured from the middle of the picture.
  zoomBy(factor, from, to = from) {
    const zoom = clamp(this.zoom * factor, 0.3, 100);
    this.pan = this.pan.map((pan, axis) => to[axis] + ((pan - from[axis]) * zoom) / this.zoom);
    this.zoom = zoom;
    this.isMoved = true;
  }
}

function shotBetween(from, to, share) {
  const centre = plus(from.centre, minus(to.centre, from.centre), share);
  return { centre, scale: 1 / mix(1 / from.scale, 1 / to.scale, share) };
}

// `spotOf` measures a pointer's place from the middle of the picture.
function followGestures(canvas, camera, spotOf, changed) {
  const fingers = new Map();
  const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;
  const midway = (a, b) => a.map((part, axis) => (part + b[axis]) / 2);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, spotOf(event));
  });
  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => fingers.delete(event.pointerId));
  }
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [fingers.get(event.pointerId), spotOf(event)];
    if (!from) return;
    fingers.set(event.pointerId, to);
    const other = [...fingers.values()].find((spot) => spot !== to);
    if (other) camera.zoomBy(gap(to, other) / gap(from, other), midway(from, other), midway(to, other));
    else if (event.shiftKey) camera.zoomBy(1, from, to);
    else camera.turnBy(to[0] - from[0], to[1] - from[1]);
    changed();
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A pinch on a touchpad arrives as small turns of the wheel with the Ctrl key.
    const rate = event.ctrlKey ? 0.01 : 0.002;
    camera.zoomBy(Math.exp(clamp(-event.deltaY * rate, -0.3, 0.3)), spotOf(event));
    changed();
  }, { passive: false });
}
