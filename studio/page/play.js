// One open plugin: its controls, its picture and its variants, and which request is due.
import { Controls } from "./controls.js";
import { byId, say, setText } from "./dom.js";
import { Picture } from "./picture.js";
import { call, upload } from "./server.js";
import { Variants } from "./variants.js";

const QUIET_MS = 400; // Measuring waits until the controls have been left alone for so long.
const FRAME_PATIENCE_MS = 300;
const MANY_PARAMETERS = 24;

export class Play {
  isDragging = false;
  isQuiet = true;
  inEffect = {};
  problem = "";
  changes = 0;
  heldBy = ""; // Why nothing can run for now.

  // `name` is what the runner finds the plugin by, and `jobs` asks this for its `nextJob`.
  constructor(name, plugin, settings, hasGpu, jobs) {
    Object.assign(this, { name, plugin, settings, jobs });
    this.picture = new Picture(plugin, this);
    this.variants = new Variants(plugin, hasGpu, (what) =>
      what === "choice" ? this.follow() : this.outdate(),
    );
    const shown = plugin.parameters.filter((one) => !this.settings.isForExport(one));
    // Among many, those that the plugin has chosen values for come first, with its data.
    const hasMany = shown.length >= MANY_PARAMETERS;
    const rank = ({ name, isInFolder }) => Number(!isInFolder && !settings.showcase.has(name));
    if (hasMany) shown.sort((one, other) => rank(one) - rank(other));
    this.controls = new Controls(byId("controls"), shown, this.settings, {
      changed: (parameter) => this.changed(parameter),
      chose: (parameter, file) => this.load(file, parameter),
    });
    setText(byId("plugin-name"), plugin.name);
    setText(byId("plugin-help"), plugin.help);
    const choose = plugin.draws ? " Choose the one to draw." : "";
    setText(
      byId("variants-help"),
      `Each time is proved: every sample's answer is verified. Bars are logarithmic.${choose}`,
    );
    Object.assign(byId("filter"), { value: "", hidden: !hasMany });
    byId("play").classList.toggle("plain", !plugin.draws);
    byId("export").hidden = shown.length === plugin.parameters.length;
    this.refresh();
  }

  close() {
    this.isClosed = true;
    this.picture.close();
  }

  refresh() {
    if (this.isClosed) return;
    const { inEffect, problem } = this;
    const { ignored } = this.variants.chosen;
    this.controls.refresh({ inEffect, problem, ignored, filter: byId("filter").value });
    const pending = this.isRefused ? "" : this.picture.isMoving ? "pause to measure" : "waiting";
    this.variants.refresh(this.timing, pending);
    say(byId("problem"), this.heldBy || problem);
    if (this.heldBy && this.picture.isStale) this.picture.fail();
  }

  changed(parameter) {
    this.variants.forget(parameter.name);
    this.picture.restarts ||= parameter.restarts;
    this.follow();
  }

  // The settings or the variant are others now.
  follow() {
    setText(byId("done"), "");
    this.picture.isHeldStill ? this.outdate() : this.redraw();
  }

  // With an empty reason, it goes on, and tries again what the runner has refused.
  hold(reason) {
    this.heldBy = reason;
    this.isRefused ? this.redraw() : this.outdate();
  }

  pointsEdited() {
    this.changed(this.settings.parameters.get(this.settings.edited.parameter));
  }

  endDrag() {
    this.isDragging = false;
    this.jobs.wake();
  }

  redraw() {
    this.picture.isStale = true;
    this.outdate();
  }

  // A measurement in flight no longer goes with the page, nor does a frame if another is due.
  outdate() {
    this.changes += 1;
    this.isQuiet = this.isRefused = false;
    clearTimeout(this.quietTimer);
    this.quietTimer = setTimeout(() => {
      this.isQuiet = true;
      this.jobs.wake();
    }, QUIET_MS);
    this.timing || this.picture.isStale ? this.jobs.interrupt() : this.jobs.wake();
    this.refresh();
  }

  setPlaying(isPlaying) {
    this.picture.play(isPlaying);
    isPlaying ? this.redraw() : this.outdate();
  }

  step() {
    this.picture.play(false);
    this.redraw();
  }

  reset() {
    this.picture.restarts = true;
    this.redraw();
  }

  // A file from the user's own disk. Without a parameter, it goes to the likeliest.
  async load(file, parameter) {
    const files = this.plugin.parameters.filter((one) => one.reads && !one.isFolder);
    const target = parameter ?? files.find((one) => one.isInFolder) ?? files[0];
    try {
      if (!target) throw new Error(`${this.plugin.name} reads no file.`);
      const name = await upload(file.name, file, "number");
      // What was said of another file's folder or columns does not hold for this one.
      const replaces = this.settings.isGiven(target.name);
      for (const { name: other, isFolder, reads, needs } of this.plugin.parameters) {
        const isItsFolder = target.isInFolder && isFolder && reads;
        if (isItsFolder || (replaces && needs.includes(target.name))) this.settings.set(other, "");
      }
      this.settings.set(target.name, name);
      this.changed(target);
    } catch (error) {
      this.problem = error.message;
      this.refresh();
    }
  }

  fields(options) {
    return { variant: this.variants.chosen.name, ...this.settings.fields(options) };
  }

  // The runner closes a tab that has been silent for long.
  async whileOpen(request) {
    try {
      return await request();
    } catch (refusal) {
      if (refusal.kind !== "closed") throw refusal;
      await call("open", { plugin: this.name });
      return request();
    }
  }

  nextJob() {
    if (this.picture.isDue)
      return { run: () => this.attempt(this.drawFrame), patience: FRAME_PATIENCE_MS };
    const mayMeasure = this.isQuiet && !this.isDragging && !this.isRefused;
    return mayMeasure && this.variants.due
      ? { run: () => this.attempt(this.measure), patience: 0 }
      : null;
  }

  async attempt(job) {
    const { changes } = this;
    const isCurrent = () => changes === this.changes;
    try {
      await this.whileOpen(() => job.call(this, isCurrent));
    } catch (error) {
      if (error.kind !== "cancelled" && isCurrent()) {
        Object.assign(this, { problem: error.message, isRefused: Boolean(error.kind) });
        if (!this.isClosed) this.picture.fail();
      }
      this.timing = null;
      this.refresh();
    }
  }

  async drawFrame() {
    const { isStale } = this.picture;
    const fields = this.fields();
    const { status, message, inEffect } = await this.picture.next(fields);
    if (!isStale && status === "ok") return;
    this.problem = status === "ok" ? "" : `${fields.variant}: ${status}: ${message}`;
    this.inEffect = inEffect;
    this.refresh();
  }

  async measure(isCurrent) {
    const card = this.variants.due;
    this.timing = card;
    if (!this.plugin.draws) this.problem = "";
    this.refresh();
    await this.picture.drawn;
    const fields = { ...this.fields(), variant: card.variant.name };
    const result = this.jobs.current.isOutdated ? null : await call("measure", fields);
    this.timing = null;
    if (result && isCurrent()) {
      card.result = result;
      if (card.radio.checked && result.status === "ok") this.inEffect = result.inEffect;
    }
    this.refresh();
  }
}
