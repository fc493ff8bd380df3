// Plays a trajectory that trajectory.py packed, and lets it be turned.

class Player {
  static FRAME_MS = 50;
  static NOWHERE = -32768;

  constructor(figure) {
    const bytes = Uint8Array.from(atob(figure.dataset.positions), (byte) => byte.charCodeAt(0));
    this.positions = new Int16Array(bytes.buffer);
    this.points = Number(figure.dataset.points);
    this.frames = this.positions.length / (3 * this.points);
    this.canvas = figure.querySelector("canvas");
    this.button = figure.querySelector("button");
    this.slider = figure.querySelector("input");
    this.counter = figure.querySelector("output");
    this.yaw = 0.5;
    this.pitch = 0.35;
    this.listen();
    this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  listen() {
    const { canvas } = this;
    this.button.addEventListener("click", () => this.play(!this.timer));
    this.slider.addEventListener("input", () => this.play(false));
    let last = null;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = event;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!last) return;
      this.turn((event.clientX - last.clientX) / 150, (event.clientY - last.clientY) / 150);
      last = event;
    });
    for (const end of ["pointerup", "pointercancel"]) {
      canvas.addEventListener(end, () => (last = null));
    }
    canvas.addEventListener("keydown", (event) => {
      const turns = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
      if (!(event.key in turns)) return;
      event.preventDefault();
      this.turn(...turns[event.key].map((direction) => direction / 10));
    });
    new ResizeObserver(() => this.draw()).observe(canvas);
    new IntersectionObserver((seen) => (this.inView = seen.at(-1).isIntersecting)).observe(canvas);
  }

  play(playing) {
    clearInterval(this.timer);
    this.timer = playing ? setInterval(() => this.advance(), Player.FRAME_MS) : null;
    this.button.textContent = playing ? "Pause" : "Play";
    this.draw();
  }

  advance() {
    if (!this.inView) return;
    this.slider.value = (Number(this.slider.value) + 1) % this.frames;
    this.draw();
  }

  turn(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + pitch));
    this.draw();
  }

  // From the cube of side 2, with y up, to [pixels across, pixels down, magnification].
  projection(side) {
    const [cosYaw, sinYaw] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    const [cosPitch, sinPitch] = [Math.cos(this.pitch), Math.sin(this.pitch)];
    return (x, y, z) => {
      const forward = z * cosYaw - x * sinYaw;
      const size = 6 / (6 - (y * sinPitch + forward * cosPitch));
      const across = (x * cosYaw + z * sinYaw) * size;
      const up = (y * cosPitch - forward * sinPitch) * size;
      return [side * (0.5 + 0.27 * across), side * (0.5 - 0.27 * up), size];
    };
  }

  drawCube(context, project) {
    const corner = (bits) => project(...[1, 2, 4].map((bit) => (bits & bit ? 1 : -1)));
    context.strokeStyle = "#46525f";
    context.beginPath();
    for (let from = 0; from < 8; ++from) {
      for (const bit of [1, 2, 4].filter((bit) => !(from & bit))) {
        context.moveTo(...corner(from));
        context.lineTo(...corner(from | bit));
      }
    }
    context.stroke();
  }

  draw() {
    const { canvas, positions, points } = this;
    const side = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.width = canvas.height = side; // This also clears it.
    const context = canvas.getContext("2d");
    const project = this.projection(side);
    this.drawCube(context, project);

    const frame = Number(this.slider.value);
    const earlier = Math.max(0, Math.min(frame, this.frames - 2));
    const later = Math.min(earlier + 1, this.frames - 1);
    const at = (frame, point) => positions.subarray(3 * (frame * points + point)).slice(0, 3);
    const dot = side / (points > 300 ? 230 : 110);
    for (let point = 0; point < points; ++point) {
      const [x, y, z] = at(frame, point);
      if (x === Player.NOWHERE) continue;
      const [from, to] = [at(earlier, point), at(later, point)];
      const step = [0, 1, 2].map((axis) => to[axis] - from[axis]);
      const length = Math.hypot(...step) || 1;
      context.fillStyle = `rgb(${step.map((part) => Math.round(165 + (90 * part) / length))})`;
      const [across, down, size] = project(x / 32767, y / 32767, z / 32767);
      context.fillRect(across - (dot * size) / 2, down - (dot * size) / 2, dot * size, dot * size);
    }
    this.counter.value = `${frame + 1} / ${this.frames}`;
  }
}

for (const figure of document.querySelectorAll(".player")) new Player(figure);
