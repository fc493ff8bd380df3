// The variants side by side: which one is drawn, and the proved time of each.
import { byId, element, setText } from "./dom.js";
import { formatNumber, formatTime, isFault } from "./format.js";

const isExact = (result) => result?.status === "ok" && !result.bound;

function remarksOn(result) {
  if (!result) return "";
  const repeats = result.inputsRepeat && !result.message && "Every sample had the same inputs.";
  return [result.bound, result.message, repeats].filter(Boolean).join("; ");
}

class Card {
  result = null;

  constructor(variant, isUsable, changed) {
    Object.assign(this, { variant, isUsable });
    const { name, help } = variant;
    this.radio = element("input", { type: "radio", name: "variant", value: name });
    this.radio.onchange = () => changed("choice");
    this.check = element("input", { type: "checkbox", checked: isUsable, title: `Time ${name}` });
    this.check.onchange = () => changed("timing");
    this.radio.disabled = this.check.disabled = !isUsable;
    for (const part of ["time", "bar", "speedup"])
      this[part] = element("span", { className: part });
    this.message = element("small", { className: "message" });
    const parts = [element("b", {}, name), this.time, this.bar, this.speedup];
    const label = element(
      "label",
      {},
      this.radio,
      ...parts,
      element("small", {}, help),
      this.message,
    );
    this.row = element("li", { className: "variant" }, this.check, label);
    this.row.classList.toggle("unusable", !isUsable);
    this.row.dataset.name = name;
  }

  get shown() {
    return this.check.checked ? this.result : null;
  }

  // `fastest` and `slowest` are medians, and `baseline` is a card.
  refresh(pending, { fastest, slowest, baseline }) {
    const result = this.shown;
    const isTimed = result?.status === "ok";
    const waiting = this.check.checked ? pending : this.isUsable ? "not timed" : "no GPU";
    const time = isTimed && `${result.bound ? "≤ " : ""}${formatTime(result.median)}`;
    setText(this.time, time || (result?.status ?? waiting));
    setText(this.message, remarksOn(result));
    this.time.classList.toggle("pending", !result);
    this.row.classList.toggle("doubtful", Boolean(result?.bound));
    this.row.classList.toggle("timed", isTimed);
    this.row.classList.toggle("fault", Boolean(result) && isFault(result.status));
    this.row.classList.toggle("fastest", isExact(result) && result.median === fastest);
    this.time.title = "";
    if (!isTimed) return;
    const interval = result.interval.includes(null)
      ? ""
      : result.interval.map(formatTime).join("–");
    this.time.title = `The median of ${result.samples} proved samples. 95% interval: ${interval}`;
    const decades = Math.log10(slowest / fastest) + 0.5;
    this.bar.style.width = `${(100 * (Math.log10(result.median / fastest) + 0.5)) / decades}%`;
    const isFair = isExact(result) && isExact(baseline?.result);
    const speedup = isFair ? `${formatNumber(baseline.result.median / result.median)}×` : "";
    setText(this.speedup, baseline === this ? "baseline" : speedup);
  }
}

export class Variants {
  // Calls changed("choice") when another is to be drawn, and changed("timing") for the ticks.
  constructor(plugin, hasGpu, changed) {
    this.cards = plugin.variants.map((one) => new Card(one, hasGpu || !one.onGpu, changed));
    const merit = ({ isUsable, variant }) =>
      8 * isUsable + 4 * variant.isAdded + 2 * variant.isPreferred + variant.onGpu;
    this.cards.reduce((best, card) =>
      merit(card) > merit(best) ? card : best,
    ).radio.checked = true;
    byId("variants").replaceChildren(...this.cards.map((card) => card.row));
  }

  get chosen() {
    return this.cards.find((card) => card.radio.checked).variant;
  }

  get ticked() {
    return this.cards.filter((card) => card.check.checked);
  }

  // The plugin's own, or else the first that has not failed.
  get baseline() {
    const able = this.ticked.filter((card) => (card.result?.status ?? "ok") === "ok");
    return able.find((card) => card.variant.isBaseline) ?? able[0];
  }

  // The chosen one, and then the later ones, which tend to be faster.
  get due() {
    const untimed = this.ticked.filter((card) => !card.result);
    return untimed.find((card) => card.radio.checked) ?? untimed.at(-1);
  }

  // Forgets the times that depend on a parameter, or without one, all.
  forget(name) {
    for (const card of this.cards) if (!card.variant.ignored.includes(name)) card.result = null;
  }

  // `timing` is the card that is being measured, and `pending` is what the others wait for.
  refresh(timing, pending) {
    const medians = this.cards.map((card) => card.shown?.median).filter(Boolean);
    const among = {
      fastest: Math.min(...medians),
      slowest: Math.max(...medians),
      baseline: this.baseline,
    };
    for (const card of this.cards) card.refresh(card === timing ? "measuring…" : pending, among);
  }
}
