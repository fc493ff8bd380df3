// Adds, drags and removes the points on an image.

const GRIP = 11; // In CSS pixels.

export class PointEditor {
  lit = -1; // The point under the pointer.

  // `owner` has `settings`, whose edited points these become, `pointsEdited()`, and `isDragging`.
  constructor(surface, owner) {
    Object.assign(this, { surface, owner });
    const listen = (type, act) =>
      surface.canvas.addEventListener(type, (event) => this.isOffered && act(event));
    listen("pointerdown", (event) => this.press(event));
    listen("pointermove", (event) => (owner.isDragging ? this.drag(event) : this.hover(event)));
    listen("pointerleave", () => owner.isDragging || this.light(-1));
    listen("contextmenu", (event) => event.preventDefault());
    listen("keydown", ({ key }) => ["Delete", "Backspace"].includes(key) && this.remove());
    for (const type of ["pointerup", "pointercancel"]) {
      surface.canvas.addEventListener(type, () => owner.endDrag());
    }
  }

  // Thinned points cannot be edited, since the others would be lost.
  offer(layer, image) {
    Object.assign(this, { layer, image });
    if (!this.owner.isDragging && !this.edited) this.lit = -1; // They may be other points.
    const parameter = this.owner.settings.parameters.get(layer?.file);
    this.isOffered = Boolean(parameter) && layer.stride === 1;
    this.surface.canvas.style.cursor = this.isOffered && this.lit < 0 ? "crosshair" : "";
    const edited = this.edited;
    if (!edited || (edited.columns === image.columns && edited.rows === image.rows)) return;
    // Always from the size at which they were last edited, since a small image rounds them.
    edited.original ??= { ...edited };
    const { original } = edited;
    const stretch = (along, side) => Math.floor(((along + 0.5) * image[side]) / original[side]);
    edited.points = original.points.map(([x, y]) => [stretch(x, "columns"), stretch(y, "rows")]);
    Object.assign(edited, { columns: image.columns, rows: image.rows });
    this.changed();
  }

  get edited() {
    const { settings } = this.owner;
    return this.layer && settings.isEdited(this.layer.file) ? settings.edited : null;
  }

  // These follow the pointer at once, while the image follows when it has been solved.
  places() {
    return this.edited && Float32Array.from(this.edited.points.flat());
  }

  points() {
    if (this.edited) return this.edited.points;
    const { values, rows } = this.layer;
    return Array.from({ length: rows }, (_, index) => [values[2 * index], values[2 * index + 1]]);
  }

  // Takes over the plugin's own points, if it has not yet.
  pointsToEdit() {
    const { file: parameter, fileSettings: settings } = this.layer;
    const { columns, rows } = this.image;
    if (!this.edited) {
      this.owner.settings.edit({ parameter, settings, points: this.points(), columns, rows });
    }
    return Object.assign(this.edited, { original: null, isSaved: false }).points;
  }

  pixelOf(event) {
    const sides = [this.image.columns, this.image.rows];
    return this.surface
      .placeOf(event)
      .map((along, axis) =>
        Math.min(Math.max(Math.floor(along * sides[axis]), 0), sides[axis] - 1),
      );
  }

  hover(event) {
    const [x, y] = this.pixelOf(event);
    let least = (GRIP * this.image.columns) / this.surface.canvas.clientWidth;
    let nearest = -1;
    for (const [index, point] of this.points().entries()) {
      const distance = Math.hypot(point[0] - x, point[1] - y);
      if (distance < least) [least, nearest] = [distance, index];
    }
    this.light(nearest);
  }

  light(index) {
    if (index === this.lit) return;
    this.lit = index;
    this.surface.canvas.style.cursor = index < 0 ? "crosshair" : "grab";
    this.surface.invalidate();
  }

  press(event) {
    this.hover(event);
    if (event.button === 2 || event.shiftKey || event.ctrlKey) return this.remove();
    if (event.button !== 0) return;
    this.surface.canvas.setPointerCapture(event.pointerId);
    this.owner.isDragging = true;
    if (this.lit >= 0) return;
    this.light(this.pointsToEdit().push(this.pixelOf(event)) - 1);
    this.changed();
  }

  drag(event) {
    if (!event.buttons) return this.owner.endDrag(); // It was let go out of our sight.
    const pixel = this.pixelOf(event);
    if (this.lit < 0 || String(pixel) === String(this.edited?.points[this.lit])) return;
    this.pointsToEdit()[this.lit] = pixel;
    this.changed();
  }

  // The last point takes its place, so that the others keep their colours.
  remove() {
    if (this.lit < 0 || this.points().length < 2) return;
    const points = this.pointsToEdit();
    points[this.lit] = points.at(-1);
    points.pop();
    this.light(-1);
    this.changed();
  }

  // A quick solver's image comes in time to be drawn with the points.
  changed() {
    this.owner.pointsEdited();
    clearTimeout(this.late);
    this.late = setTimeout(() => this.surface.invalidate(), 100);
  }
}
