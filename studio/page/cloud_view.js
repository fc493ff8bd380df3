// Points or darts in a box, which the user can turn and come closer to.
import { rangeOf } from "./frame.js";
import { Program, Surface } from "./surface.js";

// The box is from -1 to 1, and y is up.
const CAMERA = `
uniform vec2 turn, lens;
uniform float eye;
vec4 project(vec3 p) {
  p.xz = mat2(cos(turn.x), -sin(turn.x), sin(turn.x), cos(turn.x)) * p.xz;
  p.yz = mat2(cos(turn.y), sin(turn.y), -sin(turn.y), cos(turn.y)) * p.yz;
  float depth = eye - p.z;
  return vec4(p.xy * lens, depth - 0.1, depth);
}`;

const DART_VERTEX = `${CAMERA}
in vec3 place, heading;
uniform vec3 middle;
uniform float scale, size, opacity;
out vec4 tint;
out vec3 shape; // Its direction on the screen, and its length in pixels.
void main() {
  vec3 p = (place - middle) * scale;
  gl_Position = project(p);
  vec4 ahead = project(p + 0.01 * heading);
  vec2 along = (ahead.xy / ahead.w - gl_Position.xy / gl_Position.w) / lens * gl_Position.w * 100.0;
  gl_PointSize = clamp(size / gl_Position.w, 1.5, 64.0);
  shape = vec3(along.x, -along.y, gl_PointSize);
  float near = clamp(0.72 + 0.3 * (eye - gl_Position.w), 0.3, 1.0);
  vec3 hue = heading == vec3(0) ? vec3(0.37, 0.92, 0.83) : 0.58 + 0.58 * heading;
  tint = vec4(hue / max(hue.r, max(hue.g, hue.b)), near * opacity);
}`;

const DART_FRAGMENT = `
in vec4 tint;
in vec3 shape;
out vec4 colour;
void main() {
  vec2 at = gl_PointCoord - 0.5;
  float stretch = length(shape.xy);
  float inside = 0.25 - length(at);
  if (stretch > 0.01) {
    vec2 along = shape.xy / stretch;
    float forward = dot(at, along) / clamp(stretch, 0.5, 1.0);
    float sideways = abs(at.x * along.y - at.y * along.x);
    inside = min(0.27 * (0.5 - forward) - sideways, forward + 0.25 + 0.7 * sideways);
  }
  float cover = shape.z < 4.0 ? 0.7 : clamp(inside * shape.z + 0.5, 0.0, 1.0);
  colour = vec4(tint.rgb, tint.a * cover);
}`;

const BOX_VERTEX = `${CAMERA}
uniform float depth;
void main() {
  int axis = gl_VertexID / 8;
  vec3 corner = 2.0 * vec3(gl_VertexID & 1, gl_VertexID >> 1 & 1, gl_VertexID >> 2 & 1) - 1.0;
  gl_Position = project((axis == 0 ? corner : axis == 1 ? corner.yxz : corner.yzx) * vec3(1, 1, depth));
}`;

const BOX_FRAGMENT = "out vec4 colour; void main() { colour = vec4(0.24, 0.3, 0.45, 1); }";

const LENS = 2.6;
const KEYS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };

export class CloudView {
  turn = [-0.5, 0.3];
  zoom = 1;

  constructor(title) {
    this.surface = new Surface(title, () => this.draw());
    const { gl, canvas } = this.surface;
    this.darts = new Program(gl, DART_VERTEX, DART_FRAGMENT);
    this.box = new Program(gl, BOX_VERTEX, BOX_FRAGMENT);
    canvas.style.cursor = "grab";
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.held = event;
    };
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      this.orbit(event.clientX - this.held.clientX, event.clientY - this.held.clientY);
      this.held = event;
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.approach(-event.deltaY * (event.deltaMode ? 0.04 : 0.0012));
    };
    canvas.onkeydown = (event) => {
      if (Object.hasOwn(KEYS, event.key)) this.orbit(...KEYS[event.key]);
      if (["+", "=", "-"].includes(event.key)) this.approach(event.key === "-" ? -0.15 : 0.15);
    };
  }

  get hint() {
    return this.isFlat ? "Scroll to zoom" : "Drag to orbit, scroll to zoom";
  }

  orbit(across, down) {
    this.turn = [
      this.turn[0] + across / 150,
      Math.min(Math.max(this.turn[1] + down / 150, -1.55), 1.55),
    ];
    this.surface.invalidate();
  }

  approach(by) {
    this.zoom = Math.min(Math.max(this.zoom * Math.exp(by), 0.3), 20);
    this.surface.invalidate();
  }

  show(layers) {
    this.layers = layers;
    this.isFlat = layers.every((layer) => layer.columns === 2);
    const ranges = [0, 1, 2].map((axis) => {
      const ends = layers.flatMap((layer) => (axis < layer.columns ? rangeOf(layer, axis) : [0]));
      return [Math.min(...ends), Math.max(...ends)];
    });
    this.middle = ranges.map(([low, high]) => (low + high) / 2);
    this.side = Math.max(...ranges.map(([low, high]) => high - low)) || 1;
    return this.surface.invalidate();
  }

  draw() {
    const { gl, canvas } = this.surface;
    const side = Math.min(canvas.width, canvas.height);
    const camera = {
      turn: this.isFlat ? [0, 0] : this.turn,
      lens: [(LENS * side) / canvas.width, (LENS * side) / canvas.height],
      eye: (this.isFlat ? 2.7 : 4.9) / this.zoom,
    };
    gl.clearColor(0.02, 0.03, 0.06, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.box.draw(gl.LINES, 24, { ...camera, depth: !this.isFlat });
    for (const { values, headings, columns } of this.layers) {
      const count = values.length / columns;
      this.darts.attribute("place", values, columns);
      this.darts.attribute("heading", headings, columns);
      this.darts.draw(gl.POINTS, count, {
        ...camera,
        middle: this.middle,
        scale: 2 / this.side,
        size: side * Math.min(1.2 / Math.cbrt(count), 0.12),
        opacity: count > 100_000 ? 0.5 : 1,
      });
    }
  }
}
