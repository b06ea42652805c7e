// How the pieces, the board and the box look, and the card that shows a step's pieces by themselves.

const PALE = 0.72; // how much white is mixed into the pieces that a step does not move
const FAINT = 0.3;
const GLASS = 0.12;
const RED = [0.75, 0, 0];
const STEEL = [0.33, 0.4, 0.47];

// How near to the reader a piece is at a spot on the screen, or -Infinity if it is not there.
function nearnessAt([x, y], { piece, shift }, { axes, centre }) {
  const offset = minus(shift, centre);
  const seen = (point) => minus(axes.map((axis) => dot(plus(point, offset), axis)), [x, y, 0]);
  const corners = cornersAround(piece.corners.map(seen));
  if ([0, 1].some((axis) => corners.at(0)[axis] > 0 || corners.at(-1)[axis] < 0)) return -Infinity;
  const points = piece.points.map(seen);
  return largest(piece.triangles, (triangle) => {
    const [a, b, c] = triangle.map((at) => points[at]);
    const weights = [cross(b, c)[2], cross(c, a)[2], cross(a, b)[2]];
    const total = weights[0] + weights[1] + weights[2];
    return total > 0 && Math.min(...weights) >= 0 ? dot(weights, [a[2], b[2], c[2]]) / total : -Infinity;
  });
}

class Stage {
  constructor(canvas, card, scene, camera) {
    Object.assign(this, { canvas, card, scene, camera });
    this.room = this.roomAt(0);
    // Keeping the drawing lets the browser's own menu save or copy the picture.
    this.gl = canvas.getContext("webgl", { alpha: false, preserveDrawingBuffer: true });
    this.restart();
  }

  restart() {
    this.painter = this.gl && new Painter(this.gl);
  }

  // The part of the canvas that the packing may take. Until the finish it leaves out a strip for the card,
  // at the left or at the top, whichever keeps the packing larger.
  roomAt(stop) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (stop > this.scene.steps.length) return { width, height };
    const beside = { width: width - this.card.offsetLeft - this.card.offsetWidth, height };
    const below = { width, height: height - this.card.offsetHeight };
    const scaleIn = (room) => Math.min(...this.camera.scalesFor(this.scene.frame, room));
    return scaleIn(beside) > scaleIn(below) ? beside : below;
  }

  // Where a pointer is, measured from the middle of the room.
  spotOf({ clientX, clientY }) {
    const { right, bottom } = this.canvas.getBoundingClientRect();
    return [clientX - right + this.room.width / 2, clientY - bottom + this.room.height / 2];
  }

  pieceAt(pointer) {
    if (!this.view) return null;
    const [x, y] = this.spotOf(pointer).map((part, axis) => (part - this.camera.pan[axis]) / this.view.scale);
    const nearness = this.picture.poses.map((pose) => nearnessAt([x, -y], pose, this.view));
    const nearest = Math.max(...nearness);
    return nearest > -Infinity ? this.picture.poses[nearness.indexOf(nearest)].piece : null;
  }

  draw(moment) {
    this.room = this.roomAt(moment.stop);
    const { canvas, camera, room } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!this.painter || room.width <= 0 || room.height <= 0) return;
    const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    this.picture = this.scene.at(moment, room);
    const { centre, scale } = this.picture.shot;
    this.view = {
      area: { left: 0, top: 0, width, height },
      axes: axesAt(camera),
      depth: this.scene.depth,
      centre,
      scale: scale * camera.zoom,
      pan: [camera.pan[0] + (width - room.width) / 2, camera.pan[1] + (height - room.height) / 2],
    };
    this.painter.begin(this.view);
    this.drawPicture(this.picture);
    const hasCard = this.picture.step && moment.alone < 0.5;
    this.card.style.visibility = hasCard ? "visible" : "hidden";
    if (hasCard) this.drawCard(this.picture.arrived);
  }

  drawPicture({ step, moment, poses, board, walls, arrow }) {
    const { painter } = this;
    const opacity = 1 - moment.alone;
    const newOpacity = step?.isSlide ? 1 : 1 - moment.gone;
    const fresh = poses.filter((pose) => pose.isNew);
    const others = poses.filter((pose) => !pose.isNew);
    if (board?.floor) {
      painter.faces(board.floor, ZERO, { wash: 0.5, opacity, solid: false });
      painter.lines(board.floor.seams, ZERO, { width: 1, grey: 0.65, opacity });
      painter.lines(board.floor.edges, ZERO, { width: 1.5, grey: 0.45, opacity });
    }
    // While the other pieces fade in, the new ones must be there first to show through them.
    if (opacity < 1) this.drawFaces(fresh, {});
    this.drawFaces(others, { opacity, wash: step ? PALE : 0 });
    // Where the new pieces are hidden, a faint image still shows their place.
    for (const { piece, shift } of fresh) {
      const faint = { opacity: FAINT * opacity * newOpacity, through: true };
      painter.faces(piece, shift, { ...faint, solid: false });
      painter.lines(piece.edges, shift, { ...faint, width: 1.2 });
    }
    this.drawFaces(fresh, { opacity: newOpacity });
    if (board) painter.lines(board.outline, ZERO, { width: 1.2, grey: 0.55, opacity });
    if (board?.dots && moment.stop === 0) painter.lines(board.dots, ZERO, { width: 2, grey: 0.55 });
    this.drawLines(others, step ? { width: 1.2, grey: 0.5, opacity } : { width: 1.6, grey: 0.1, opacity });
    if (walls) {
      painter.faces(walls, ZERO, { opacity: GLASS * opacity, solid: false });
      painter.lines(walls.edges, ZERO, { width: 1.3, colour: STEEL, opacity });
    }
    this.drawLines(fresh, { width: 2.4, opacity: newOpacity });
    if (arrow.length && fresh.length) {
      painter.lines(arrow, ZERO, { width: 6, grey: 1, through: true });
      painter.lines(arrow, ZERO, { width: 3.5, colour: RED, through: true });
    }
  }

  drawCard(poses) {
    const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = this.card;
    const area = { left, top, width, height };
    this.painter.begin({ ...this.view, ...this.camera.shotOf(cornersOf(poses), area), area, pan: [0, 0] });
    this.drawFaces(poses, {});
    this.drawLines(poses, { width: 1.5 });
  }

  drawFaces(poses, look) {
    for (const { piece, shift } of poses) this.painter.faces(piece, shift, look);
  }

  drawLines(poses, look) {
    const seam = { ...look, width: 1, opacity: 0.3 * (look.opacity ?? 1) };
    for (const { piece, shift } of poses) {
      this.painter.lines(piece.seams, shift, seam);
      this.painter.lines(piece.edges, shift, look);
      if (!piece.edges.length) this.painter.silhouette(piece, shift, look);
    }
  }
}
