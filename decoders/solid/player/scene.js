// Where the pieces are at a moment of the timeline, and what the camera must hold.

const GROWTH = 0.65; // pulled fully apart, the packing grows by about this share, where room is scarce
const MOST_STRETCH = 4; // and up to this many times as much where the screen has room to spare
const MOST_CLOSE_UP = 2.2; // a piece alone is shown at most this many times as large as in the packing

// A pose is a piece, and its shift from its place in the packing.
function cornersOf(poses) {
  return poses.flatMap(({ piece, shift }) => piece.corners.map((corner) => plus(corner, shift)));
}

const cornersOfBox = (middle, size) => cornersAround([plus(middle, size, -0.5), plus(middle, size, 0.5)]);

// An arrow that points at the trailing end of a step's pieces, as they lie after it.
function arrowOf({ poses, travel }, length) {
  const from = unit(travel);
  const points = poses.flatMap(({ piece, shift }) => piece.points.map((point) => plus(point, shift)));
  const furthest = largest(points, (point) => dot(point, from));
  const tip = mean(points.filter((point) => dot(point, from) > furthest - 0.001));
  const across = [[from[1], from[2], from[0]], [from[2], from[0], from[1]]];
  const neck = plus(tip, from, 0.35 * length);
  const barbs = across.flatMap((side) => [0.16, -0.16].map((share) => plus(neck, side, share * length)));
  return [plus(tip, from, length), ...barbs].map((start) => [start, tip]);
}

function ringAround(centre, radius, sides) {
  const angle = (at) => (2 * Math.PI * at) / sides;
  const point = (at) => plus(centre, [Math.cos(angle(at)), Math.sin(angle(at)), 0], radius);
  return Array.from({ length: sides }, (_, at) => [point(at), point(at + 1)]);
}

// An empty board of balls has a ring for each ball of its lowest layer, and a dot for each other one.
function linesOfBalls(centres) {
  const lowest = -largest(centres, (centre) => -centre[2]);
  const onFloor = centres.filter((centre) => centre[2] === lowest);
  const above = centres.filter((centre) => centre[2] > lowest);
  return {
    outline: onFloor.flatMap((centre) => ringAround(centre, 0.4, 20)),
    dots: above.flatMap((centre) => ringAround(centre, 0.04, 6)),
  };
}

class Scene {
  constructor(data, camera) {
    Object.assign(this, data, { camera, hidden: new Set(), apart: 0 });
    const longest = Math.max(...data.size);
    for (const piece of this.pieces) piece.corners = cornersAround(piece.points);
    for (const step of this.steps) {
      step.poses = step.pieces.map((index, at) => ({ piece: this.pieces[index], shift: step.shifts[at] }));
      step.arrow = step.hasArrow ? arrowOf(step, 0.18 * longest) : [];
    }
    if (this.board?.balls) Object.assign(this.board, linesOfBalls(this.board.balls));
    this.whole = this.pieces.map((piece) => ({ piece, shift: ZERO }));
    this.frame = this.frameOfAllSteps();
    this.depth = 12 * longest;
  }

  // What the camera holds from step to step, so that the packing stays still while pieces come and go.
  frameOfAllSteps() {
    const { board, steps } = this;
    const arrows = steps.flatMap((step) => step.arrow.flat());
    if (board?.balls) return board.balls.flatMap((centre) => cornersOfBox(centre, [0.7, 0.7, 0.7]));
    if (board?.stays) return [...cornersOfBox(this.middle, this.size), ...arrows];
    const poses = [...this.whole, ...steps.flatMap((step) => step.poses)];
    return [...cornersOf(poses), ...arrows, ...(board?.outline.flat() ?? []), ...(board?.floor.points ?? [])];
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

  // `pull` says, for each axis, by what share of its distance from the middle a piece moves out.
  pulled(poses, pull) {
    return poses.map((pose) => {
      const out = AXES.map((axis) => (pose.piece.middle[axis] - this.middle[axis]) * pull[axis]);
      return { ...pose, shift: plus(pose.shift, out) };
    });
  }

  // A modest pull along every axis, and more along one that has room on the screen, where it costs no size.
  fullPull(room) {
    const offsets = this.pieces.map((piece) => minus(piece.middle, this.middle));
    const offCentre = AXES.map((axis) => largest(offsets, (offset) => Math.abs(offset[axis])));
    // The middles of a burr's sticks lie close together, so they need a stronger pull than small pieces do.
    const longest = Math.max(...this.size);
    const modest = (GROWTH * longest) / 2 / Math.max(...offCentre, longest / 8);
    const pull = [modest, modest, modest];
    const [byWidth, byHeight] = this.camera.scalesFor(cornersOf(this.pulled(this.whole, pull)), room);
    const [axis, side] = byWidth > byHeight ? [0, room.width] : [this.isFlat ? 1 : 2, room.height];
    const spare = side * Math.abs(1 / byWidth - 1 / byHeight);
    if (offCentre[axis]) pull[axis] = Math.min(modest + spare / 2 / offCentre[axis], MOST_STRETCH * modest);
    return pull;
  }

  // All that is needed to draw a moment. `room` is the width and height that the picture may take.
  at(moment, room) {
    const step = this.steps[moment.stop - 1];
    const pull = this.apart ? scaled(this.fullPull(room), this.apart) : ZERO;
    const travelled = (pose, away) => ({ ...pose, shift: plus(pose.shift, step.travel ?? ZERO, away) });
    const placed = this.pulled(this.posesAfter(moment.stop), pull);
    const arrived = placed.filter((pose) => pose.isNew);
    const held = this.apart ? cornersOf([...this.pulled(this.whole, pull), ...placed]) : this.frame;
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
