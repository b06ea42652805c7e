// Where the pieces are at a moment of the timeline, and what the camera must hold.

const GROWTH = 0.75; // pulled fully apart, the packing is about this much larger, where room is scarce
const MOST_STRETCH = 3; // and it grows up to this many times as fast where the screen has room to spare
const MOST_CLOSE_UP = 2.2; // a piece alone is shown at most this many times as large as in the packing

const cornersOf = (poses) => poses.flatMap(({ piece, shift }) => piece.corners.map((corner) => plus(corner, shift)));

const cornersOfBall = (centre) => cornersAround([plus(centre, [1, 1, 1], -0.35), plus(centre, [1, 1, 1], 0.35)]);

// An arrow that points at the trailing end of a step's pieces, as they lie after it.
function arrowOf({ pieces, shifts, travel }, bodies, length) {
  const from = unit(travel);
  const points = pieces.flatMap((index, at) => bodies[index].points.map((point) => plus(point, shifts[at])));
  const furthest = largest(points, (point) => dot(point, from));
  const tip = mean(points.filter((point) => dot(point, from) > furthest - 0.001));
  const across = [[from[1], from[2], from[0]], [from[2], from[0], from[1]]];
  const neck = plus(tip, from, 0.35 * length);
  const barbs = across.flatMap((side) => [plus(neck, side, 0.16 * length), plus(neck, side, -0.16 * length)]);
  return [plus(tip, from, length), ...barbs].map((start) => [start, tip]);
}

function ringAround(centre, radius, sides) {
  const angle = (at) => (2 * Math.PI * at) / sides;
  const point = (at) => plus(centre, [Math.cos(angle(at)), Math.sin(angle(at)), 0], radius);
  return Array.from({ length: sides }, (_, at) => [point(at), point(at + 1)]);
}

// An empty board of balls has a ring for each ball of its lowest layer, and a dot for each of the others.
function linesOfBalls(centres) {
  const lowest = -largest(centres, (centre) => -centre[2]);
  return {
    outline: centres.filter((centre) => centre[2] === lowest).flatMap((centre) => ringAround(centre, 0.4, 20)),
    dots: centres.filter((centre) => centre[2] > lowest).flatMap((centre) => ringAround(centre, 0.04, 6)),
  };
}

class Scene {
  constructor(data, camera) {
    Object.assign(this, data, { camera, hidden: new Set(), apart: 0 });
    const longest = Math.max(...data.size);
    for (const piece of this.pieces) piece.corners = cornersAround(piece.points);
    for (const step of this.steps) step.arrow = step.hasArrow ? arrowOf(step, this.pieces, 0.18 * longest) : [];
    if (this.board?.balls) Object.assign(this.board, linesOfBalls(this.board.balls));
    this.box = cornersAround([plus(data.middle, data.size, -0.5), plus(data.middle, data.size, 0.5)]);
    this.frame = this.frameOfAllSteps();
    this.depth = 12 * longest;
    // The middles of a burr's sticks lie close together, so they must move further than those of small pieces.
    const offCentre = largest(this.pieces, (piece) => Math.max(...minus(piece.middle, data.middle).map(Math.abs)));
    this.fullPull = (GROWTH * longest) / 2 / Math.max(offCentre, longest / 8);
  }

  // What the camera holds from step to step, so that the packing stays still while pieces come and go.
  frameOfAllSteps() {
    const arrows = this.steps.flatMap((step) => step.arrow.flat());
    if (this.board?.stays) return [...(this.board.balls?.flatMap(cornersOfBall) ?? this.box), ...arrows];
    const posesOf = ({ pieces, shifts }) => pieces.map((index, at) => ({ piece: this.pieces[index], shift: shifts[at] }));
    return [...this.pieces.flatMap((piece) => piece.corners), ...cornersOf(this.steps.flatMap(posesOf)), ...arrows];
  }

  // The pieces in the picture after a stop. A sub-assembly is a `part` of its own until it goes in.
  posesAfter(stop) {
    const poses = this.pieces.map((piece) => ({ piece, shift: ZERO, part: 0, isNew: false }));
    for (const { pieces } of this.steps) pieces.forEach((index) => (poses[index].part = null));
    this.steps.slice(0, stop).forEach(({ pieces, shifts, part }, before) => {
      const isNew = before + 1 === stop;
      pieces.forEach((index, at) => Object.assign(poses[index], { shift: shifts[at], part, isNew }));
    });
    return poses.filter(({ part }) => part === (this.steps[stop - 1]?.part ?? 0));
  }

  // For each axis, by what share of its distance from the middle a piece is pulled out.
  pullIn(room) {
    const [byWidth, byHeight] = this.camera.scalesFor(this.box, room);
    const [wider, taller] = [byWidth / byHeight, byHeight / byWidth].map((spare) => clamp(spare ** 2, 1, MOST_STRETCH));
    const stretch = this.isFlat ? [wider, taller, 0] : [wider, 1, taller];
    return scaled(stretch, this.apart * this.fullPull);
  }

  // All that is needed to draw a moment. `room` is the width and height that the picture may take.
  at(moment, room) {
    const step = this.steps[moment.stop - 1];
    const pull = this.pullIn(room);
    const pulled = (pose) => {
      const out = AXES.map((axis) => (pose.piece.middle[axis] - this.middle[axis]) * pull[axis]);
      return { ...pose, shift: plus(pose.shift, out) };
    };
    const travelled = (pose, away) => ({ ...pose, shift: plus(pose.shift, step.travel ?? ZERO, away) });
    const placed = this.posesAfter(moment.stop).map(pulled);
    const arrived = placed.filter((pose) => pose.isNew);
    const whole = this.pieces.map((piece) => pulled({ piece, shift: ZERO }));
    const frame = moment.stop === 0 && !this.board.stays ? this.box : this.frame;
    const held = this.apart ? cornersOf([...whole, ...placed]) : frame;
    const start = cornersOf(arrived.map((pose) => travelled(pose, 1)));
    const poses = placed.map((pose) => (pose.isNew ? travelled(pose, moment.away) : pose));
    const hasBox = !this.apart && !step?.part;
    return {
      step,
      moment,
      poses: poses.filter(({ piece, isNew }) => !this.hidden.has(piece) && (isNew || moment.alone < 1)),
      arrived,
      shot: this.shotOf(moment, held, start, room),
      board: hasBox && (moment.stop === 0 || this.board?.stays) ? this.board : null,
      walls: hasBox && !this.hidden.has(this.walls) ? this.walls : null,
      arrow: step && !this.apart && !moment.away ? step.arrow : [],
    };
  }

  // The camera goes from the pieces alone at their start, to the whole of their way, to the packing.
  shotOf({ alone, wide }, held, start, room) {
    const usual = this.camera.shotOf(held, room);
    if (!wide) return usual;
    const wholeWay = this.camera.shotOf([...held, ...start], room);
    const closeUp = this.camera.shotOf(start, room);
    closeUp.scale = Math.min(closeUp.scale, MOST_CLOSE_UP * usual.scale);
    return shotBetween(shotBetween(usual, wholeWay, wide), closeUp, alone);
  }
}
