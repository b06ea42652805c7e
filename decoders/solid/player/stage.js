// How the pieces, the board and the box look, and the cards that show a step's pieces by themselves.

import { axesAt, scalesFor, shotFrom } from "./camera.js";
import { Overlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { drawPlan } from "./plan.js";
import { cornersAround, cross, dot, largest, minus, plus, scaled, ZERO } from "./vectors.js";

/** @import { Camera, Room } from "./camera.js" */
/** @import { Angles, Vector } from "./data.js" */
/** @import { Parts } from "./markup.js" */
/** @import { FaceLook, LineLook, View } from "./painter.js" */
/** @import { Picture, Pose, Scene } from "./scene.js" */
/** @import { Moment } from "./timeline.js" */

const PALE = 0.72; // how much white is mixed into the pieces that a step does not move
const FAINT = 0.45;
const GLASS = 0.25;
const DARK_GLASS = 0.75; // around the solid board of an unsolved puzzle, where there is nothing to see inside
const CARD_CAPTION_HEIGHT = 13;
const RED = [0.75, 0, 0];
const STEEL = [0.33, 0.4, 0.47];

/**
 * Returns how much nearer to the reader than a point a piece is, or -Infinity if it lies beside the point.
 * @type {(point: Vector, pose: Pose, axes: Vector[]) => number}
 */
function nearnessAt(point, { piece, shift }, axes) {
  const offset = minus(shift, point);
  /** @param {Vector} at */
  const seen = (at) => axes.map((axis) => dot(plus(at, offset), axis));
  const corners = cornersAround(piece.corners.map(seen));
  if ([0, 1].some((axis) => corners[0][axis] > 0 || corners[7][axis] < 0)) return -Infinity;
  const points = piece.points.map(seen);
  return largest(piece.triangles, (triangle) => {
    const [a, b, c] = triangle.map((at) => points[at]);
    const weights = [cross(b, c)[2], cross(c, a)[2], cross(a, b)[2]];
    const total = weights[0] + weights[1] + weights[2];
    return total > 0 && Math.min(...weights) >= 0 ? dot(weights, [a[2], b[2], c[2]]) / total : -Infinity;
  });
}

/** @type {(painter: Painter, poses: Pose[], look: FaceLook) => void} */
function drawFaces(painter, poses, look) {
  for (const { piece, shift } of poses) painter.faces(piece, shift, look);
}

/** @type {(painter: Painter, poses: Pose[], look: LineLook) => void} */
function drawLines(painter, poses, look) {
  const seam = { ...look, width: 1, opacity: 0.4 * (look.opacity ?? 1) };
  for (const { piece, shift } of poses) {
    painter.lines(piece.seams, shift, seam);
    painter.lines(piece.edges, shift, look);
    if (!piece.edges.length) painter.silhouette(piece, shift, look);
  }
}

export class Stage {
  /** @type {Painter | null} */
  painter = null;
  /** @type {{ picture: Picture, view: View } | null} */
  drawn = null;
  room = { width: 0, height: 0 };

  /**
   * @param {Parts} parts
   * @param {Scene} scene
   * @param {Camera} camera
   */
  constructor(parts, scene, camera) {
    this.parts = parts;
    this.scene = scene;
    this.camera = camera;
    this.overlay = new Overlay(parts, scene);
    // Keeping the drawing lets the browser's own menu save or copy the picture.
    this.gl = parts.view.getContext("webgl", { alpha: false, preserveDrawingBuffer: true });
    this.restart();
  }

  restart() {
    this.painter = this.gl && new Painter(this.gl, this.parts.view);
  }

  /** A page may have only a few canvases with WebGL at a time. */
  release() {
    this.gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }

  /**
   * Returns the part of the canvas that the packing may take. Until the finish it leaves out a strip for
   * the cards and the plan, and puts that at the left or at the top, whichever keeps the packing larger.
   * @param {number} stop
   */
  makeRoom(stop) {
    const { view, guide, stage } = this.parts;
    const { clientWidth: width, clientHeight: height } = view;
    const { steps, frame } = this.scene;
    const strip = steps.length && stop <= steps.length ? Math.min(guide.offsetWidth, guide.offsetHeight) : 0;
    const beside = { width: width - strip, height };
    const below = { width, height: height - strip };
    /** @param {Room} room */
    const scaleIn = (room) => Math.min(...scalesFor(frame, room, this.camera.usual));
    const isBeside = scaleIn(beside) > scaleIn(below);
    stage.classList.toggle("beside", isBeside);
    return isBeside ? beside : below;
  }

  /**
   * Returns where a pointer is, measured from the middle of the room.
   * @param {MouseEvent} pointer
   */
  spotOf({ clientX, clientY }) {
    const { right, bottom } = this.parts.view.getBoundingClientRect();
    return [clientX - right + this.room.width / 2, clientY - bottom + this.room.height / 2];
  }

  /** @param {MouseEvent} pointer */
  pieceAt(pointer) {
    if (!this.drawn) return null;
    const { picture, view } = this.drawn;
    const [x, y] = this.spotOf(pointer).map((part, axis) => (part - this.camera.pan[axis]) / view.scale);
    const point = plus(plus(view.centre, view.axes[0], x), view.axes[1], -y);
    const nearness = picture.poses.map((pose) => nearnessAt(point, pose, view.axes));
    const nearest = Math.max(...nearness);
    return nearest > -Infinity ? picture.poses[nearness.indexOf(nearest)].piece : null;
  }

  /** @param {Moment} moment */
  draw(moment) {
    const { painter, camera, scene } = this;
    const { view: canvas } = this.parts;
    const { clientWidth: width, clientHeight: height } = canvas;
    const room = this.makeRoom(moment.stop);
    this.room = room;
    if (!painter || room.width <= 0 || room.height <= 0) return;
    const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    camera.suggested = scene.viewAt(moment.stop);
    const picture = scene.at(moment, room);
    const view = {
      area: { left: 0, top: 0, width, height },
      axes: axesAt(camera.angles),
      depth: scene.depth,
      centre: picture.shot.centre,
      scale: picture.shot.scale * camera.zoom,
      pan: [camera.pan[0] + (width - room.width) / 2, camera.pan[1] + (height - room.height) / 2],
    };
    this.drawn = { picture, view };
    painter.begin(view);
    this.drawPicture(painter, picture);
    this.drawGuide(painter, picture);
    const solids = picture.poses.filter(({ piece }) => !piece.isBoard);
    this.overlay.draw(picture, view, (at) => solids.some((pose) => nearnessAt(at, pose, view.axes) > 0));
  }

  /**
   * @param {Painter} painter
   * @param {Picture} picture
   */
  drawPicture(painter, { step, moment, poses, arrived, board, box, arrow, plumbLines }) {
    const opacity = 1 - moment.alone;
    const newOpacity = step?.isSlide ? 1 : 1 - moment.gone;
    const fresh = poses.filter((pose) => pose.isNew);
    const others = poses.filter((pose) => !pose.isNew);
    const arePale = arrived.length > 0;
    if (board?.floor) {
      painter.faces(board.floor, ZERO, { wash: 0.5, opacity, solid: false });
      painter.lines(board.floor.seams, ZERO, { width: 1, grey: 0.65, opacity });
      painter.lines(board.floor.edges, ZERO, { width: 1.5, grey: 0.45, opacity });
    }
    // While the other pieces fade in, the new ones must be there first to show through them.
    if (opacity < 1) drawFaces(painter, fresh, {});
    drawFaces(painter, others, { opacity, wash: arePale ? PALE : 0 });
    // Where the new pieces are hidden, a faint image still shows their place.
    for (const { piece, shift } of fresh) {
      const faint = { opacity: FAINT * opacity * newOpacity, through: true };
      painter.faces(piece, shift, { ...faint, solid: false });
      painter.lines(piece.edges, shift, { ...faint, width: 1.2 });
    }
    drawFaces(painter, fresh, { opacity: newOpacity });
    if (board) painter.lines(this.scene.outline, ZERO, { width: 1.2, grey: 0.55, opacity });
    painter.lines(plumbLines, ZERO, { width: 1.5, grey: 0.3, opacity });
    drawLines(painter, others, { opacity, width: arePale ? 1.2 : 1.6, grey: arePale ? 0.5 : 0.1 });
    if (box) {
      painter.faces(box.glass, ZERO, { opacity: (board ? GLASS : DARK_GLASS) * opacity, solid: false });
      painter.lines(box.glass.edges, ZERO, { width: 1.5, colour: STEEL, opacity });
    }
    drawLines(painter, fresh, { width: 2.4, opacity: newOpacity });
    if (box) painter.lines(box.rim, ZERO, { width: 4, colour: scaled(box.rimColour, 1 / 255), opacity });
    if (fresh.length) {
      painter.lines(arrow.lines, arrow.shift, { width: 6, grey: 1, through: true });
      painter.lines(arrow.lines, arrow.shift, { width: 3.5, colour: RED, through: true });
    }
  }

  /**
   * Draws the strip with the cards and the plan.
   * @param {Painter} painter
   * @param {Picture} picture
   */
  drawGuide(painter, { step, moment, arrived, board }) {
    const { guide, card, second, plan } = this.parts;
    const { data } = this.scene;
    guide.classList.toggle("shown", Boolean(step));
    if (!step) return;
    second.hidden = !step.secondView;
    this.drawCard(painter, card, arrived, this.camera.angles);
    if (step.secondView) {
      second.textContent = step.secondView.tilt < 0 ? "from below" : "from behind";
      this.drawCard(painter, second, arrived, step.secondView);
    }
    plan.hidden = !data.plan;
    const poses = this.scene.posesAfter(moment.stop);
    if (data.plan) drawPlan(plan, data.plan, Boolean(board), poses, Boolean(data.board?.balls));
  }

  /**
   * @param {Painter} painter
   * @param {HTMLElement} card
   * @param {Pose[]} poses
   * @param {Angles} angles
   */
  drawCard(painter, card, poses, angles) {
    const height = card.offsetHeight - (card.textContent ? CARD_CAPTION_HEIGHT : 0);
    const area = { left: card.offsetLeft, top: card.offsetTop, width: card.offsetWidth, height };
    const points = poses.flatMap(({ piece, shift }) => piece.points.map((point) => plus(point, shift)));
    const shot = shotFrom(points, area, angles);
    painter.begin({ ...shot, area, axes: axesAt(angles), depth: this.scene.depth, pan: [0, 0] });
    drawFaces(painter, poses, {});
    drawLines(painter, poses, { width: 1.5 });
  }
}
