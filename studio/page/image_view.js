// Labels or a field, and any points that lie on them.
import { element, setText } from "./dom.js";
import { formatWithin } from "./format.js";
import { rangeOf } from "./frame.js";
import { DOT_FRAGMENT, DOT_VERTEX, IMAGE_FRAGMENT, IMAGE_VERTEX, SCALE } from "./image_shaders.js";
import { PointEditor } from "./point_editor.js";
import { Program, Surface } from "./surface.js";

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class ImageView {
  // `owner` is the PointEditor's.
  constructor(title, owner) {
    this.surface = new Surface(title, () => this.draw());
    const { gl, canvas, caption, picture } = this.surface;
    this.imageProgram = new Program(gl, IMAGE_VERTEX, IMAGE_FRAGMENT);
    this.dotProgram = new Program(gl, DOT_VERTEX, DOT_FRAGMENT);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    }
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
      gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
    }
    this.ends = [element("span"), element("span")];
    const ramp = element("i");
    ramp.style.background = `linear-gradient(90deg, ${SCALE.map((stop) => `rgb(${stop})`)})`;
    this.scale = element("span", { className: "scale" }, this.ends[0], ramp, this.ends[1]);
    this.corners = ["first", "last"].map((end) => element("span", { className: `edge ${end}` }));
    caption.append(this.scale);
    picture.append(...this.corners);
    this.editor = new PointEditor(this.surface, owner);
    canvas.addEventListener("pointermove", (event) => this.read(this.surface.placeOf(event)));
    canvas.addEventListener("pointerleave", () => this.read(null));
  }

  get hint() {
    return this.editor.isOffered
      ? "Click to add a point, drag to move it, right-click to remove it"
      : "";
  }

  show(layers) {
    const image = layers.findLast((layer) => layer.kind !== "points");
    this.image = image;
    this.dots = layers.filter((layer) => layer.kind === "points" && layer.columns === 2);
    this.editor.offer(
      this.dots.find((layer) => layer.file),
      image,
    );
    this.surface.aspect = image.columns / image.rows;
    const { gl } = this.surface;
    const { width, height, words } = image;
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.R32UI,
      width,
      height,
      0,
      gl.RED_INTEGER,
      gl.UNSIGNED_INT,
      words,
    );

    this.scale.hidden = image.kind !== "field";
    this.range = this.scale.hidden ? [0, 1] : rangeOf(image);
    this.hasEdges = image.edges.some(Boolean);
    for (const end of [0, 1]) {
      setText(this.ends[end], formatWithin(this.range[end], this.range[1] - this.range[0], 30));
      setText(this.corners[end], this.coordinatesOf([end, end]));
      this.corners[end].hidden = !this.hasEdges;
    }
    this.read(this.pointer);
    return this.surface.invalidate();
  }

  coordinatesOf([across, down]) {
    const { edges, columns, rows } = this.image;
    if (!this.hasEdges) return `${Math.floor(across * columns)}, ${Math.floor(down * rows)}`;
    const [left, right, top, bottom] = edges;
    return [left + across * (right - left), top + down * (bottom - top)]
      .map((along) => formatWithin(along, Math.abs(right - left), 1e3))
      .join(", ");
  }

  read(place) {
    this.pointer = place;
    if (!place) return setText(this.surface.readout, "");
    const { width, height, values, kind } = this.image;
    const [across, down] = place.map((along) => clamp(along, 0, 0.999999));
    const value = values[Math.floor(down * height) * width + Math.floor(across * width)];
    const text =
      kind === "labels"
        ? value
        : Number.isNaN(value)
          ? "missing"
          : formatWithin(value, this.range[1] - this.range[0], 1e4);
    setText(this.surface.readout, `${this.coordinatesOf([across, down])}: ${text}`);
  }

  draw() {
    const { gl, canvas } = this.surface;
    const { kind, meanRun, width, columns, rows } = this.image;
    // Outlines would blacken cells that are only a few pixels wide.
    const cellWidth = meanRun < 2 ? 0 : (meanRun * canvas.width) / width;
    const [low, high] = this.range;
    this.imageProgram.draw(gl.TRIANGLE_STRIP, 4, {
      isField: kind === "field",
      outline: clamp((cellWidth - 2) / 20, 0, kind === "field" ? 0.35 : 0.85),
      range: [low, high - low || 1],
      reach: [0.7 / canvas.clientWidth, 0.7 / canvas.clientHeight],
    });
    for (const layer of this.dots) {
      const isEditable = layer === this.editor.layer;
      const places = (isEditable && this.editor.places()) || layer.values;
      const spacing = Math.sqrt((2 * canvas.clientWidth * canvas.clientHeight) / places.length);
      this.dotProgram.attribute("pixel", places, 2);
      this.dotProgram.draw(gl.POINTS, spacing < 6 ? 0 : places.length / 2, {
        pixels: [columns, rows],
        size: clamp(spacing / 6, 2, 11) * devicePixelRatio,
        lit: isEditable ? this.editor.lit : -1,
      });
    }
  }
}
