// The frames of the chosen variant: when one is due, and what is said about it.
import { byId, say, setText } from "./dom.js";
import { formatCount, formatNumber } from "./format.js";
import { Pace } from "./pace.js";
import { callForFrame } from "./server.js";
import { Stage } from "./stage.js";

export class Picture {
  isStale = true;
  restarts = false;
  hasFailed = false;
  pace = new Pace();
  drawn = null;
  count = 0;
  step = 0;

  constructor(plugin, owner) {
    this.plugin = plugin;
    this.isPlaying = plugin.moves;
    this.stage = new Stage(owner);
    this.stage.clear(
      plugin.draws
        ? ""
        : `${plugin.name} draws no picture. A plugin gets one from a step named show, as ` +
            "docs/studio.md explains. Its variants are timed all the same.",
    );
    byId("motion").hidden = !plugin.moves;
    byId("thinning").hidden = true;
    this.setStatus("");
  }

  get isMoving() {
    return this.isPlaying && !this.hasFailed;
  }

  get isDue() {
    return this.plugin.draws && (this.isStale || this.isMoving);
  }

  // Then a change waits for the next step, since every frame is one.
  get isHeldStill() {
    return this.plugin.moves && !this.isPlaying && !this.hasFailed && !this.restarts;
  }

  play(isPlaying) {
    this.isPlaying = isPlaying;
    this.pace.forget();
    if (!this.hasFailed) this.describeMotion();
  }

  fail() {
    this.hasFailed = true;
    this.stage.fade();
    this.setStatus("");
  }

  // Returns the frame. `fields` choose the case.
  async next(fields) {
    const { restarts, isStale } = this;
    this.isStale = this.restarts = false;
    const slow = setTimeout(() => isStale && this.setStatus(`Running ${fields.variant}…`), 400);
    const mostPoints = Number(byId("most-points").value);
    let frame;
    try {
      frame = await callForFrame({ ...fields, restarts, mostPoints });
    } catch (refusal) {
      this.restarts ||= restarts;
      this.isStale ||= isStale && ["cancelled", "closed"].includes(refusal.kind);
      throw refusal;
    } finally {
      clearTimeout(slow);
    }
    if (this.plugin.moves) await Promise.all([this.drawn, this.pace.wait()]);
    if (!this.isClosed) this.show(frame, fields.variant);
    return frame;
  }

  show(frame, variant) {
    this.hasFailed = frame.status !== "ok";
    if (frame.layers.length === 0)
      return this.hasFailed ? this.fail() : this.stage.clear("Nothing is drawn.");
    this.drawn = this.stage.show(frame.layers).then(() => {
      byId("stage").dataset.frames = ++this.count;
    });
    const points = frame.layers.filter((layer) => layer.kind === "points");
    byId("thinning").hidden = points.every((layer) => layer.rows <= 10_000);
    const thinned = frame.layers.find((layer) => layer.stride > 1);
    const what = thinned?.kind === "points" ? "points" : "rows and columns";
    this.thinning = thinned ? ` · 1 in ${formatCount(thinned.stride)} ${what} drawn` : "";
    if (this.hasFailed) return this.setStatus(`The wrong answer of ${variant}${this.thinning}`);
    if (!this.plugin.moves)
      return this.setStatus(`✓ Verified answer of ${variant}${this.thinning}`, true);
    this.step = frame.step;
    this.pace.count(frame.step);
    this.describeMotion();
  }

  describeMotion() {
    const { rates } = this.pace;
    const speed =
      this.isPlaying && rates
        ? `${formatNumber(rates.steps)} steps/s · ${formatNumber(rates.frames)} frames/s · `
        : "";
    this.setStatus(
      `Step ${formatCount(this.step)} · ${speed}live, not verified${this.thinning ?? ""}`,
    );
  }

  setStatus(text, isVerified = false) {
    if (this.isClosed) return;
    say(byId("status"), text);
    byId("status").classList.toggle("verified", isVerified);
    setText(byId("pause"), this.isPlaying ? "Pause" : "Play");
  }

  close() {
    this.stage.clear("");
    this.setStatus("");
    this.isClosed = true;
  }
}
