// Draws faces and lines with WebGL. It knows nothing of steps.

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

function faceCorners({ points, triangles, colour, shades, edges }) {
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
    const corner = (point) => [...points[point], ...unit(shared[point] ?? normals[at]), ...shade];
    corners.set(triangle.flatMap(corner), 27 * at);
  });
  return corners;
}

function lineCorners(lines) {
  const corners = new Float32Array(54 * lines.length);
  lines.forEach(([start, end], at) => {
    const [a, b] = [1, -1].map((side) => [...start, ...end, side, 0, 0]);
    const [c, d] = [1, -1].map((side) => [...end, ...start, side, 0, 0]);
    corners.set([...a, ...c, ...b, ...a, ...d, ...c], 54 * at);
  });
  return corners;
}

class Painter {
  constructor(gl) {
    this.gl = gl;
    this.buffers = new Map();
    this.faceProgram = this.compile(FACE_SHADER);
    this.lineProgram = this.compile(LINE_SHADER);
    for (const feature of [gl.BLEND, gl.CULL_FACE, gl.DEPTH_TEST, gl.SCISSOR_TEST]) gl.enable(feature);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(1, 1, 1, 1);
  }

  compile(cornerShader) {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, cornerShader], [gl.FRAGMENT_SHADER, PIXEL_SHADER]]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    ["place", "second", "third"].forEach((name, slot) => gl.bindAttribLocation(program, slot, name));
    gl.linkProgram(program);
    const uniforms = ["axes", "shift", "scale", "pan", "ink", "wash", "thickness"];
    const slots = uniforms.map((name) => [name, gl.getUniformLocation(program, name)]);
    return { program, ...Object.fromEntries(slots) };
  }

  // Clears the part of the canvas that a view covers. What follows is drawn there.
  begin(view) {
    const { gl } = this;
    const { left, top, width, height } = view.area;
    this.view = view;
    this.density = gl.drawingBufferWidth / gl.canvas.clientWidth;
    const bottom = gl.canvas.clientHeight - top - height;
    const pixels = [left, bottom, width, height].map((length) => Math.round(length * this.density));
    gl.viewport(...pixels);
    gl.scissor(...pixels);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  // Only `solid` faces hide what is drawn after them. With `through`, nothing hides these faces.
  faces(body, shift, { wash = 0, opacity = 1, solid = true, through = false }) {
    const { gl, faceProgram } = this;
    this.use(faceProgram, shift, [1, 1, 1, opacity], 0);
    gl.uniform1f(faceProgram.wash, wash);
    gl.depthMask(solid);
    gl.depthFunc(through ? gl.ALWAYS : gl.LEQUAL);
    // The faces are pushed back a little, so that they do not cut into the lines that lie on them.
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(this.density, 2);
    this.draw(body, faceCorners);
    gl.disable(gl.POLYGON_OFFSET_FILL);
  }

  // `grey` goes from 0 for black to 1. With `through`, nothing hides these lines.
  lines(lines, shift, { width, grey = 0, colour = [grey, grey, grey], opacity = 1, through = false }) {
    const { gl, lineProgram } = this;
    this.use(lineProgram, shift, [...colour, opacity], width);
    gl.depthMask(false);
    gl.depthFunc(through ? gl.ALWAYS : gl.LEQUAL);
    this.draw(lines, lineCorners);
  }

  // Balls have no edges to draw. Their outline is the far side of a slightly swollen copy.
  silhouette(body, shift, { width, grey = 0, opacity = 1 }) {
    const { gl, faceProgram } = this;
    this.use(faceProgram, shift, [grey, grey, grey, opacity], 2 * width);
    gl.uniform1f(faceProgram.wash, 1);
    gl.depthMask(false);
    gl.depthFunc(gl.LEQUAL);
    gl.cullFace(gl.FRONT);
    this.draw(body, faceCorners);
    gl.cullFace(gl.BACK);
  }

  use(shader, shift, ink, thickness) {
    const { gl } = this;
    const { axes, centre, scale, depth, pan, area } = this.view;
    gl.useProgram(shader.program);
    gl.uniformMatrix3fv(shader.axes, false, axes.flat());
    gl.uniform3fv(shader.shift, minus(shift, centre));
    gl.uniform3f(shader.scale, (2 * scale) / area.width, (2 * scale) / area.height, -1 / depth);
    gl.uniform2f(shader.pan, (2 * pan[0]) / area.width, (-2 * pan[1]) / area.height);
    gl.uniform2f(shader.thickness, thickness / area.width, thickness / area.height);
    gl.uniform4fv(shader.ink, ink);
  }

  // The corners of each thing are worked out once, and then stay on the graphics card.
  draw(thing, toCorners) {
    const { gl, buffers } = this;
    if (!buffers.has(thing)) {
      const corners = toCorners(thing);
      buffers.set(thing, { buffer: gl.createBuffer(), count: corners.length / 9 });
      gl.bindBuffer(gl.ARRAY_BUFFER, buffers.get(thing).buffer);
      gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    }
    const { buffer, count } = buffers.get(thing);
    if (!count) return;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (const slot of [0, 1, 2]) {
      gl.enableVertexAttribArray(slot);
      gl.vertexAttribPointer(slot, 3, gl.FLOAT, false, 36, 12 * slot);
    }
    gl.drawArrays(gl.TRIANGLES, 0, count);
  }
}
