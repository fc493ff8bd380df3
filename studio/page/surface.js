// A panel with a caption and a WebGL canvas, which both kinds of view draw on.
import { element } from "./dom.js";

export class Surface {
  aspect = null; // Of the canvas; null to fill the panel.

  // `draw` is called in the next animation frame after `invalidate`.
  constructor(title, draw) {
    this.draw = draw;
    this.title = element("b", {}, title);
    this.readout = element("span", { className: "readout" });
    this.caption = element("figcaption", {}, this.title, this.readout);
    this.canvas = element("canvas", { tabIndex: 0, role: "img", ariaLabel: title });
    this.picture = element("div", { className: "picture" }, this.canvas);
    this.room = element("div", { className: "room" }, this.picture);
    this.panel = element("figure", { className: "panel" }, this.caption, this.room);
    const options = { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true };
    this.gl = this.canvas.getContext("webgl2", options);
    if (!this.gl) throw new Error("This browser has no WebGL 2, so it cannot draw the picture.");
    this.gl.enable(this.gl.BLEND);
    this.gl.blendFunc(this.gl.SRC_ALPHA, this.gl.ONE_MINUS_SRC_ALPHA);
    this.observer = new ResizeObserver(() => this.invalidate());
    this.observer.observe(this.room);
  }

  dispose() {
    this.observer.disconnect();
    this.gl.getExtension("WEBGL_lose_context")?.loseContext();
  }

  // Resolves when it has been drawn.
  invalidate() {
    this.drawn ??= new Promise(requestAnimationFrame).then(() => {
      this.drawn = null;
      if (this.fit()) this.draw();
    });
    return this.drawn;
  }

  fit() {
    const { clientWidth, clientHeight } = this.room;
    if (!clientWidth || !clientHeight || this.gl.isContextLost()) return false;
    const aspect = this.aspect ?? clientWidth / clientHeight;
    const width = Math.max(Math.round(Math.min(clientWidth, clientHeight * aspect)), 1);
    const height = Math.max(Math.round(Math.min(clientHeight, clientWidth / aspect)), 1);
    Object.assign(this.picture.style, { width: `${width}px`, height: `${height}px` });
    for (const [side, length] of Object.entries({ width, height })) {
      const pixels = Math.max(Math.round(length * devicePixelRatio), 1);
      if (this.canvas[side] !== pixels) this.canvas[side] = pixels;
    }
    this.gl.viewport(0, 0, this.canvas.width, this.canvas.height);
    return true;
  }

  // From 0 to 1 across and down the canvas.
  placeOf({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  }
}

// A pair of shaders, with buffers for their attributes.
export class Program {
  buffers = new Map();

  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [kind, source] of [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(
        shader,
        `#version 300 es\nprecision highp float; precision highp int;${source}`,
      );
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
        throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    this.vertices = gl.createVertexArray();
  }

  // From floats, or from bytes that stand for -1 to 1. Without values, it is zero.
  attribute(name, values, size) {
    const { gl } = this;
    const location = gl.getAttribLocation(this.program, name);
    gl.bindVertexArray(this.vertices);
    if (!values) return gl.disableVertexAttribArray(location);
    if (!this.buffers.has(name)) this.buffers.set(name, gl.createBuffer());
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers.get(name));
    gl.bufferData(gl.ARRAY_BUFFER, values, gl.STREAM_DRAW);
    gl.enableVertexAttribArray(location);
    const areBytes = values instanceof Int8Array;
    gl.vertexAttribPointer(location, size, areBytes ? gl.BYTE : gl.FLOAT, areBytes, 0, 0);
  }

  // Each uniform is a number, or an array for a vector.
  draw(mode, count, uniforms) {
    const { gl } = this;
    gl.useProgram(this.program);
    gl.bindVertexArray(this.vertices);
    for (const [name, value] of Object.entries(uniforms)) {
      const numbers = [value].flat().map(Number);
      gl[`uniform${numbers.length}fv`](gl.getUniformLocation(this.program, name), numbers);
    }
    gl.drawArrays(mode, 0, count);
  }
}
