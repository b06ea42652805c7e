// The words over the picture: the board's labels, and a compass that says where the front is.

import { dot, minus } from "./vectors.js";

/** @import { Vector } from "./data.js" */
/** @import { Parts } from "./markup.js" */
/** @import { View } from "./painter.js" */
/** @import { Picture, Scene } from "./scene.js" */

const LEAST_FONT = 6;
const LARGEST_FONT = 22;
const FONT_PER_CELL = 0.42; // this suits a label of up to three letters
const NEEDLE_LENGTH = 20;
/** @type {Record<string, Vector>} */
const NEEDLES = { front: [0, -1, 0], right: [1, 0, 0], up: [0, 0, 1] };

/** @type {(element: Element, attributes: Record<string, number>) => void} */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value.toFixed(1));
}

export class Overlay {
  /**
   * @param {Parts} parts
   * @param {Scene} scene
   */
  constructor({ labels, compass }, { data, camera }) {
    this.camera = camera;
    // A flat board that lies as it is drawn needs no compass, unless pieces go in sideways.
    this.needsCompass = data.steps.some((step) => step.hasArrow || !data.isFlat);
    this.compass = compass;
    this.labels = data.labels.map(({ text, at }) => {
      const element = Object.assign(document.createElement("span"), { textContent: text, hidden: true });
      return { element: labels.appendChild(element), at, share: Math.min(1, 3.5 / text.length) };
    });
  }

  /**
   * @param {Picture} picture
   * @param {View} view
   * @param {(point: Vector) => boolean} isBehindAPiece
   */
  draw({ labels, moment }, { area, axes, centre, pan, scale }, isBehindAPiece) {
    const [right, up] = axes;
    for (const { element, at, share } of this.labels) {
      const size = Math.min(FONT_PER_CELL * scale * share, LARGEST_FONT);
      element.hidden = !labels.length || moment.alone > 0 || size < LEAST_FONT || isBehindAPiece(at);
      Object.assign(element.style, {
        left: `${area.width / 2 + pan[0] + scale * dot(minus(at, centre), right)}px`,
        top: `${area.height / 2 + pan[1] - scale * dot(minus(at, centre), up)}px`,
        fontSize: `${size}px`,
      });
    }
    this.drawCompass(right, up);
  }

  /**
   * @param {Vector} right
   * @param {Vector} up
   */
  drawCompass(right, up) {
    const { camera, compass } = this;
    compass.hidden = !(camera.turned || this.needsCompass);
    // Seen from the left, the packing takes the corner in which the compass usually stands.
    compass.classList.toggle("at-right", !camera.isMoved && camera.angles.turn < 0);
    for (const needle of compass.querySelectorAll("g")) {
      const [line, name] = needle.children;
      const direction = NEEDLES[name.textContent ?? ""];
      const [x, y] = [NEEDLE_LENGTH * dot(direction, right), -NEEDLE_LENGTH * dot(direction, up)];
      const length = Math.hypot(x, y) || 1;
      setAttributes(line, { x2: x, y2: y });
      setAttributes(name, { x: x + (16 * x) / length, y: y + (8 * y) / length });
    }
  }
}
