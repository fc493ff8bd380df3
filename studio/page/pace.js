// Keeps a motion to 60 frames a second on any screen, and counts what it reaches.
import { sleep } from "./dom.js";

const FRAME_MS = 1000 / 60;

export class Pace {
  due = 0;
  recent = [];

  async wait() {
    const now = performance.now();
    this.due = Math.max(this.due + FRAME_MS, now - FRAME_MS);
    if (this.due - now > FRAME_MS / 2) await sleep(this.due - now - FRAME_MS / 2);
  }

  // `steps` are those since the motion began.
  count(steps) {
    const now = performance.now();
    if (steps <= this.recent.at(-1)?.steps) this.forget();
    this.recent.push({ at: now, steps });
    while (this.recent.length > 2 && this.recent[1].at < now - 1000) this.recent.shift();
  }

  forget() {
    this.recent = [];
  }

  // Null until there are two frames.
  get rates() {
    const [first, last] = [this.recent[0], this.recent.at(-1)];
    if (first === last) return null;
    const seconds = (last.at - first.at) / 1000;
    return {
      frames: (this.recent.length - 1) / seconds,
      steps: (last.steps - first.steps) / seconds,
    };
  }
}
