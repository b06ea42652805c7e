// Draws faces and lines with WebGL. It knows nothing of steps.

import { cross, minus, plus, unit, ZERO } from "./vectors.js";

/** @import { Line, Surface, Vector } from "./data.js" */

/**
 * @typedef {object} View
 * @property {{ left: number, top: number, width: number, height: number }} area Its part of the canvas.
 * @property {Vector[]} axes The directions in space that point right, up and towards the reader.
 * @property {Vector} centre The point that is drawn in the middle of the area, unless there is a `pan`.
 * @property {number[]} pan
 * @property {number} scale
 * @property {number} depth Nothing is further than this from the centre.
 */

/**
 * @typedef {object} FaceLook
 * @property {number} [wash] How much white is mixed in.
 * @property {number} [opacity]
 * @property {boolean} [solid] Only solid faces hide what is drawn after them.
 * @property {boolean} [through] If so, nothing hides these faces.
 */

/**
 * @typedef {object} LineLook
 * @property {number} width
 * @property {number} [grey] From 0 for black to 1.
 * @property {number[]} [colour] Red, green and blue from 0 to 1, in place of the grey.
 * @property {number} [opacity]
 * @property {boolean} [through] If so, nothing hides these lines.
 */

/** @typedef {{ program: WebGLProgram, slots: Record<string, WebGLUniformLocation | null> }} Shader */

// Both shaders take three vectors for each corner of a triangle, and the first is its place.
const SHARED_SHADER = `
  attribute vec3 place, second, third;
  uniform mat3 axes;
  uniform vec3 shift, scale;
  uniform vec2 pan, thickness;
  uniform vec4 ink;
  varying vec4 colour;
  vec3 projected(vec3 point) { return (point + shift) * axes * scale + vec3(pan, 0); }`;

// "second" is the normal, and "third" is the colour, which "wash" mixes with the ink.
// A thickness makes the body swell on the screen.
const FACE_SHADER = `${SHARED_SHADER}
  uniform float wash;
  void main() {
    float light = 0.72 + 0.33 * dot(second * axes, vec3(-0.36, 0.66, 0.66));
    colour = vec4(mix(third / 255.0, ink.rgb, wash) * light, ink.a);
    gl_Position = vec4(projected(place) + vec3((second * axes).xy * thickness, 0), 1);
  }`;

// WebGL's own lines are one pixel wide, so each line is drawn as a thin rectangle.
// "second" is the line's other end, and "third" says on which side of the line the corner lies.
const LINE_SHADER = `${SHARED_SHADER}
  void main() {
    vec3 end = projected(place);
    vec2 along = (end - projected(second)).xy / thickness;
    along /= max(length(along), 0.001);
    colour = ink;
    gl_Position = vec4(end.xy + (0.5 * along + third.x * vec2(-along.y, along.x)) * thickness, end.z, 1);
  }`;

const PIXEL_SHADER = `
  precision mediump float;
  varying vec4 colour;
  void main() { gl_FragColor = colour; }`;

/** @param {Surface} surface */
function faceCorners({ points, triangles, colour, shades, edges }) {
  /** @type {(from: number, to: number) => Vector} */
  const side = (from, to) => minus(points[to], points[from]);
  const normals = triangles.map(([a, b, c]) => cross(side(a, b), side(a, c)));
  // Balls have no edges. They look round if the triangles that meet at a point share a normal there.
  const shared = edges.length ? [] : points.map(() => ZERO);
  for (const [at, triangle] of shared.length ? triangles.entries() : []) {
    for (const point of triangle) shared[point] = plus(shared[point], normals[at]);
  }
  const corners = new Float32Array(27 * triangles.length);
  triangles.forEach((triangle, at) => {
    const shade = shades[at] ?? colour;
    /** @param {number} point */
    const corner = (point) => [...points[point], ...unit(shared[point] ?? normals[at]), ...shade];
    corners.set(triangle.flatMap(corner), 27 * at);
  });
  return corners;
}

/** @param {Line[]} lines */
function lineCorners(lines) {
  const corners = new Float32Array(54 * lines.length);
  lines.forEach(([start, end], at) => {
    const [a, b] = [1, -1].map((side) => [...start, ...end, side, 0, 0]);
    const [c, d] = [1, -1].map((side) => [...end, ...start, side, 0, 0]);
    corners.set([...a, ...c, ...b, ...a, ...d, ...c], 54 * at);
  });
  return corners;
}

export class Painter {
  /** @type {WeakMap<object, { buffer: WebGLBuffer, count: number }>} */
  buffers = new WeakMap();
  /** @type {View | null} */
  view = null;
  density = 1;

  /**
   * @param {WebGLRenderingContext} gl
   * @param {HTMLCanvasElement} canvas
   */
  constructor(gl, canvas) {
    this.gl = gl;
    this.canvas = canvas;
    this.faceProgram = this.compile(FACE_SHADER);
    this.lineProgram = this.compile(LINE_SHADER);
    for (const feature of [gl.BLEND, gl.CULL_FACE, gl.DEPTH_TEST, gl.SCISSOR_TEST]) gl.enable(feature);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(1, 1, 1, 1);
  }

  /**
   * @param {string} cornerShader
   * @returns {Shader}
   */
  compile(cornerShader) {
    const { gl } = this;
    const program = gl.createProgram();
    for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const shader = gl.createShader(type);
      if (!shader) continue; // the graphics card has been taken away, and a new painter follows its return
      gl.shaderSource(shader, type === gl.VERTEX_SHADER ? cornerShader : PIXEL_SHADER);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    for (const [slot, name] of ["place", "second", "third"].entries())
      gl.bindAttribLocation(program, slot, name);
    gl.linkProgram(program);
    const uniforms = ["axes", "shift", "scale", "pan", "ink", "wash", "thickness"];
    const slots = uniforms.map((name) => [name, gl.getUniformLocation(program, name)]);
    return { program, slots: Object.fromEntries(slots) };
  }

  /**
   * Clears the part of the canvas that a view covers. What follows is drawn there.
   * @param {View} view
   */
  begin(view) {
    const { gl } = this;
    const { left, top, width, height } = view.area;
    this.view = view;
    this.density = gl.drawingBufferWidth / this.canvas.clientWidth;
    const bottom = this.canvas.clientHeight - top - height;
    const [x, y, across, up] = [left, bottom, width, height].map((length) =>
      Math.round(length * this.density),
    );
    gl.viewport(x, y, across, up);
    gl.scissor(x, y, across, up);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /**
   * @param {Surface} body
   * @param {Vector} shift
   * @param {FaceLook} look
   */
  faces(body, shift, { wash = 0, opacity = 1, solid = true, through = false }) {
    const { gl, faceProgram } = this;
    this.use(faceProgram, shift, [1, 1, 1, opacity], 0);
    gl.uniform1f(faceProgram.slots.wash, wash);
    gl.depthMask(solid);
    gl.depthFunc(through ? gl.ALWAYS : gl.LEQUAL);
    // Solid faces are pushed back a little, so that they do not cut into the lines and the glass on them.
    if (solid) gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(this.density, 2);
    this.draw(body, faceCorners);
    gl.disable(gl.POLYGON_OFFSET_FILL);
  }

  /**
   * @param {Line[]} lines
   * @param {Vector} shift
   * @param {LineLook} look
   */
  lines(lines, shift, { width, grey = 0, colour = [grey, grey, grey], opacity = 1, through = false }) {
    const { gl, lineProgram } = this;
    if (!lines.length) return;
    this.use(lineProgram, shift, [...colour, opacity], width);
    gl.depthMask(false);
    gl.depthFunc(through ? gl.ALWAYS : gl.LEQUAL);
    this.draw(lines, lineCorners);
  }

  /**
   * Balls have no edges to draw. Their outline is the far side of a slightly swollen copy.
   * @param {Surface} body
   * @param {Vector} shift
   * @param {LineLook} look
   */
  silhouette(body, shift, { width, grey = 0, opacity = 1 }) {
    const { gl, faceProgram } = this;
    this.use(faceProgram, shift, [grey, grey, grey, opacity], 2 * width);
    gl.uniform1f(faceProgram.slots.wash, 1);
    gl.depthMask(false);
    gl.depthFunc(gl.LEQUAL);
    gl.cullFace(gl.FRONT);
    this.draw(body, faceCorners);
    gl.cullFace(gl.BACK);
  }

  /**
   * @param {Shader} shader
   * @param {Vector} shift
   * @param {number[]} ink
   * @param {number} thickness
   */
  use({ program, slots }, shift, ink, thickness) {
    if (!this.view) throw new Error("begin() must come before any drawing");
    const { gl } = this;
    const { axes, centre, scale, depth, pan, area } = this.view;
    gl.useProgram(program);
    gl.uniformMatrix3fv(slots.axes, false, axes.flat());
    gl.uniform3fv(slots.shift, minus(shift, centre));
    gl.uniform3f(slots.scale, (2 * scale) / area.width, (2 * scale) / area.height, -1 / depth);
    gl.uniform2f(slots.pan, (2 * pan[0]) / area.width, (-2 * pan[1]) / area.height);
    gl.uniform2f(slots.thickness, thickness / area.width, thickness / area.height);
    gl.uniform4fv(slots.ink, ink);
  }

  /**
   * The corners of each thing are worked out once, and then stay on the graphics card.
   * @template {object} T
   * @param {T} thing
   * @param {(thing: T) => Float32Array} toCorners
   */
  draw(thing, toCorners) {
    const { gl, buffers } = this;
    let stored = buffers.get(thing);
    if (!stored) {
      const corners = toCorners(thing);
      stored = { buffer: gl.createBuffer(), count: corners.length / 9 };
      buffers.set(thing, stored);
      gl.bindBuffer(gl.ARRAY_BUFFER, stored.buffer);
      gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    }
    const { buffer, count } = stored;
    if (!count) return;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (const slot of [0, 1, 2]) {
      gl.enableVertexAttribArray(slot);
      gl.vertexAttribPointer(slot, 3, gl.FLOAT, false, 36, 12 * slot);
    }
    gl.drawArrays(gl.TRIANGLES, 0, count);
  }
}
