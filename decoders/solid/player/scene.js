// Where the pieces are at a moment of the timeline, and what the camera must hold.

import { scalesFor, shotBetween } from "./camera.js";
import {
  AXES,
  cornersAround,
  dot,
  largest,
  mean,
  minus,
  plus,
  rangeOf,
  scaled,
  unit,
  ZERO,
} from "./vectors.js";

/** @import { Camera, Room } from "./camera.js" */
/** @import { Body, Data, Line, Vector } from "./data.js" */
/** @import { Moment } from "./timeline.js" */

/** @typedef {Body & { corners: Vector[], cells: Vector[] }} Piece It has `cells` if there is a plan. */
/** @typedef {{ piece: Piece, shift: Vector, isNew?: boolean }} Pose The shift is from the packing. */
/** @typedef {ReturnType<Scene["at"]>} Picture */

const GROWTH = 0.65; // pulled fully apart, the packing grows by about this share, where room is scarce
const MOST_STRETCH = 4; // and up to this many times as much where the screen has room to spare
const MOST_CLOSE_UP = 2.2; // a piece alone is shown at most this many times as large as in the packing

/** @param {Pose[]} poses */
function cornersOf(poses) {
  return poses.flatMap(({ piece, shift }) => piece.corners.map((corner) => plus(corner, shift)));
}

/** @type {(middle: Vector, size: Vector) => Vector[]} */
const cornersOfBox = (middle, size) => cornersAround([plus(middle, size, -0.5), plus(middle, size, 0.5)]);

/**
 * Returns an arrow that points at the trailing end of a step's pieces, as they lie after it.
 * @type {(poses: Pose[], travel: Vector, length: number) => Line[]}
 */
function arrowOf(poses, travel, length) {
  const [x, y, z] = unit(travel);
  const from = [x, y, z];
  const points = poses.flatMap(({ piece, shift }) => piece.points.map((point) => plus(point, shift)));
  const furthest = largest(points, (point) => dot(point, from));
  const tip = mean(points.filter((point) => dot(point, from) > furthest - 0.001));
  const neck = plus(tip, from, 0.35 * length);
  /** @param {Vector} side */
  const barbsAlong = (side) => [0.16, -0.16].map((share) => plus(neck, side, share * length));
  return [plus(tip, from, length), ...barbsAlong([y, z, x]), ...barbsAlong([z, x, y])].map((it) => [it, tip]);
}

/** @type {(centre: Vector, radius: number, sides: number) => Line[]} */
function ringAround(centre, radius, sides) {
  const angles = Array.from({ length: sides }, (_, at) => (2 * Math.PI * at) / sides);
  const points = angles.map((angle) => plus(centre, [Math.cos(angle), Math.sin(angle), 0], radius));
  return points.map((point, at) => [point, points[(at + 1) % sides]]);
}

/**
 * Returns a ring for each ball of a board's lowest layer, and a dot for each other one.
 * @param {Vector[]} centres
 */
function linesOfBalls(centres) {
  const [lowest] = rangeOf(centres, 2);
  return centres.flatMap((at) => (at[2] === lowest ? ringAround(at, 0.4, 20) : ringAround(at, 0.04, 6)));
}

/**
 * Returns lines from the pieces' lowest cells down to the floor, which show that they lie above it.
 * @type {(poses: Pose[], floor: number) => Line[]}
 */
function plumbLines(poses, floor) {
  const cells = poses.flatMap(({ piece, shift }) => piece.cells.map((cell) => plus(cell, shift)));
  const [lowest] = rangeOf(cells, 2);
  const raised = cells.filter(([, , z]) => z === lowest && z > floor + 0.6);
  return raised.flatMap((at) => [[at, [at[0], at[1], floor]], ...ringAround([at[0], at[1], floor], 0.08, 8)]);
}

export class Scene {
  /** @type {Set<object>} The pieces that the reader has unticked, and perhaps the box. */
  hidden = new Set();
  apart = 0;

  /**
   * @param {Data} data
   * @param {Camera} camera
   */
  constructor(data, camera) {
    const { board, plan, size } = data;
    /** @type {(body: Body, cells?: Vector[]) => Piece} */
    const pieceOf = (body, cells = []) => ({ ...body, corners: cornersAround(body.points), cells });
    const floor = board?.balls ? rangeOf(board.balls, 2)[0] : (board?.floor?.points[0][2] ?? 0);
    this.data = data;
    this.camera = camera;
    this.pieces = data.pieces.map((body, at) => pieceOf(body, plan?.pieces[at]));
    this.whole = this.pieces.map((piece) => ({ piece, shift: ZERO }));
    this.takenBack = data.takenBack.map((body) => ({ piece: pieceOf(body), shift: ZERO, isNew: true }));
    this.outline = board?.balls ? linesOfBalls(board.balls) : (board?.outline ?? []);
    this.steps = data.steps.map((step) => {
      const poses = step.pieces.map((index, at) => ({ piece: this.pieces[index], shift: step.shifts[at] }));
      const arrow = step.hasArrow && step.travel ? arrowOf(poses, step.travel, 0.18 * Math.max(...size)) : [];
      return { ...step, poses, arrow, plumbLines: data.hint ? plumbLines(poses, floor) : [] };
    });
    this.frame = this.frameOfAllSteps();
    this.depth = 12 * Math.max(...size);
  }

  /** Returns what the camera holds from step to step, so that the packing stays still as pieces come. */
  frameOfAllSteps() {
    const { board, labels, middle, size } = this.data;
    const marks = [
      ...this.steps.flatMap((step) => step.arrow.flat()),
      ...labels.flatMap(({ at }) => cornersOfBox(at, [1, 1, 0])),
    ];
    if (board?.balls) return [...board.balls.flatMap((at) => cornersOfBox(at, [0.7, 0.7, 0.7])), ...marks];
    if (board?.stays) return [...cornersOfBox(middle, size), ...marks];
    const poses = [...this.whole, ...this.steps.flatMap((step) => step.poses)];
    return [...cornersOf(poses), ...marks, ...this.outline.flat(), ...(board?.floor?.points ?? [])];
  }

  /** @param {number} stop */
  viewAt(stop) {
    return (stop ? this.steps[stop - 1]?.view : this.data.takeBackView) ?? this.data.view;
  }

  /**
   * Returns the pieces in the picture after a stop. A sub-assembly is a `part` of its own until it goes in.
   * @param {number} stop
   * @returns {Pose[]}
   */
  posesAfter(stop) {
    const poses = this.whole.map((pose) => ({ ...pose, part: 0, isNew: false }));
    // A hint begins with the reader's position, even if its steps then build that anew.
    const isPosition = stop ? this.steps[stop - 1]?.isPreview : this.data.hint;
    const coming = isPosition ? this.data.added : this.steps.flatMap((step) => step.pieces);
    for (const index of coming) poses[index].part = -1;
    for (const [before, { pieces, shifts, part, isPreview }] of this.steps.slice(0, stop).entries()) {
      if (isPreview && !isPosition) continue;
      for (const [at, index] of pieces.entries()) {
        Object.assign(poses[index], { shift: shifts[at], part, isNew: before + 1 === stop });
      }
    }
    const present = poses.filter(({ part }) => part === (this.steps[stop - 1]?.part ?? 0));
    return stop === 0 ? [...present, ...this.takenBack] : present;
  }

  /**
   * @param {Pose[]} poses
   * @param {Vector} pull For each axis, by what share of its distance from the middle a piece moves out.
   */
  pulled(poses, pull) {
    return poses.map((pose) => {
      const out = AXES.map((axis) => (pose.piece.middle[axis] - this.data.middle[axis]) * pull[axis]);
      return { ...pose, shift: plus(pose.shift, out) };
    });
  }

  /**
   * Returns a modest pull along every axis, and more along one that has room to spare on the screen.
   * @param {Room} room
   */
  fullPull(room) {
    const { middle, size, isFlat, view } = this.data;
    const offsets = this.pieces.map((piece) => minus(piece.middle, middle));
    const offCentre = AXES.map((axis) => largest(offsets, (offset) => Math.abs(offset[axis])));
    // The middles of a burr's sticks lie close together, so they need a stronger pull than small pieces do.
    const longest = Math.max(...size);
    const modest = (GROWTH * longest) / 2 / Math.max(...offCentre, longest / 8);
    const pull = [modest, modest, modest];
    const [byWidth, byHeight] = scalesFor(cornersOf(this.pulled(this.whole, pull)), room, view);
    const [axis, side] = byWidth > byHeight ? [0, room.width] : [isFlat ? 1 : 2, room.height];
    const spare = side * Math.abs(1 / byWidth - 1 / byHeight);
    if (offCentre[axis] > 0) {
      pull[axis] = Math.min(modest + spare / 2 / offCentre[axis], MOST_STRETCH * modest);
    }
    return pull;
  }

  /**
   * Returns all that is needed to draw a moment.
   * @param {Moment} moment
   * @param {Room} room
   */
  at(moment, room) {
    const { board, box } = this.data;
    const step = moment.stop ? this.steps.at(moment.stop - 1) : undefined;
    const travel = step?.travel ?? ZERO;
    /** @type {(pose: Pose, away: number) => Pose} */
    const travelled = (pose, away) => ({ ...pose, shift: plus(pose.shift, travel, away) });
    const pull = this.apart ? scaled(this.fullPull(room), this.apart) : ZERO;
    const placed = this.pulled(this.posesAfter(moment.stop), pull);
    const arrived = placed.filter((pose) => pose.isNew);
    const held = this.apart ? cornersOf([...this.pulled(this.whole, pull), ...placed]) : this.frame;
    const arrow = step && !this.apart ? step.arrow : [];
    const start = [...cornersOf(arrived), ...arrow.flat()].map((point) => plus(point, travel));
    const poses = placed.map((pose) => (pose.isNew ? travelled(pose, moment.away) : pose));
    const isOnBoard = !this.apart && !step?.part;
    const hasBoard = isOnBoard && (!board || board.stays || moment.stop === 0);
    return {
      step,
      moment,
      poses: poses.filter(({ piece, isNew }) => !this.hidden.has(piece) && (isNew || moment.alone < 1)),
      arrived,
      shot: this.shotOf(moment, held, start, room),
      board: hasBoard ? board : null,
      labels: hasBoard ? this.data.labels : [],
      box: isOnBoard && box && !this.hidden.has(box.glass) ? box : null,
      arrow: { lines: arrow, shift: scaled(travel, moment.away) },
      plumbLines: step && hasBoard && !moment.away ? step.plumbLines : [],
    };
  }

  /**
   * The camera goes from the pieces alone at their start, to the whole of their way, to the packing.
   * @param {Moment} moment
   * @param {Vector[]} held
   * @param {Vector[]} start
   * @param {Room} room
   */
  shotOf({ alone, wide }, held, start, room) {
    const usual = this.camera.shotOf(held, room);
    if (!wide) return usual;
    const wholeWay = this.camera.shotOf([...held, ...start], room);
    const closeUp = this.camera.shotOf(start, room);
    closeUp.scale = Math.min(closeUp.scale, MOST_CLOSE_UP * usual.scale);
    return shotBetween(shotBetween(usual, wholeWay, wide), closeUp, alone);
  }
}
