// A control for each of a plugin's parameters.
import { element, setText } from "./dom.js";
import { sliderFor } from "./slider.js";

const isTrue = (text) => /^(true|yes|on|1)$/i.test(text ?? "");

// Large ones as they may be typed.
function formatLimit(text) {
  const value = Number(text);
  if (value > 1e4 && Number.isInteger(Math.log2(value))) return `2^${Math.log2(value)}`;
  const isRound = value !== 0 && /^-?\de/.test(value.toExponential());
  const isExtreme = Math.abs(Math.log10(Math.abs(value))) > 4;
  return isRound && isExtreme ? value.toExponential().replace("+", "") : text;
}

function limitsOf({ type, choices, ...declared }) {
  const [minimum, maximum] = [declared.minimum, declared.maximum].map(
    (text) => text && formatLimit(text),
  );
  if (type === "list") return `${choices.length ? choices.join(", ") : "several"}, with commas`;
  if (choices.length || (minimum ?? maximum) === null) return "";
  if (maximum === null) return `at least ${minimum}`;
  return minimum === null ? `at most ${maximum}` : `${minimum} to ${maximum}`;
}

class Control {
  // `actions` has changed(parameter), and chose(parameter, file) for a file from the user's disk.
  constructor(parameter, settings, actions) {
    Object.assign(this, { parameter, settings, actions });
    const { name, help } = parameter;
    this.input = this.makeInput();
    this.input.id = `parameter-${name}`;
    this.input.onchange = () =>
      this.set(this.input.type === "checkbox" ? String(this.input.checked) : this.input.value);
    this.undo = element(
      "button",
      { type: "button", className: "undo", title: `Reset ${name}` },
      "↺",
    );
    this.undo.onclick = () => {
      settings.undo(name);
      actions.changed(parameter);
    };
    this.range = element("input", { type: "range", hidden: true, ariaLabel: `${name}, by slider` });
    this.range.oninput = () => this.set(this.slider.textAt(this.range.valueAsNumber));
    const limits = limitsOf(parameter);
    this.row = element(
      "div",
      { className: "control" },
      element("label", { htmlFor: this.input.id }, name),
      this.undo,
      parameter.reads || parameter.writes ? this.makePath() : this.input,
      this.range,
      element(
        "small",
        {},
        `${help} `,
        element("span", { className: "limits" }, limits && `(${limits})`),
      ),
    );
  }

  makeInput() {
    const { type, choices } = this.parameter;
    if (type === "boolean") return element("input", { type: "checkbox" });
    if (choices.length === 0 || type === "list") {
      return element("input", { type: "text", spellcheck: false, autocomplete: "off" });
    }
    const offered = this.parameter.default === null ? ["", ...choices] : choices;
    return element("select", {}, ...offered.map((choice) => new Option(choice, choice)));
  }

  makePath() {
    const path = element("div", { className: "path" }, this.input);
    if (!this.parameter.reads || this.parameter.isFolder) return path;
    this.input.setAttribute("list", "files");
    const picker = element("input", { type: "file", hidden: true });
    picker.onchange = () => {
      if (picker.files.length) this.actions.chose(this.parameter, picker.files[0]);
      picker.value = "";
    };
    const button = element("button", { type: "button", onclick: () => picker.click() }, "Upload…");
    path.append(button, picker);
    return path;
  }

  set(text) {
    const { name } = this.parameter;
    if (text === this.settings.given.get(name)) return;
    this.settings.set(name, text.trim() === "" ? "" : text);
    this.actions.changed(this.parameter);
  }

  // `inEffect` is what the plugin has made of it in the latest run.
  refresh(inEffect) {
    const { parameter, settings, input } = this;
    const given = settings.given.get(parameter.name);
    const usual = settings.isEdited(parameter.name) ? "edited by hand" : inEffect;
    const otherwise = usual ?? parameter.default ?? "";
    if (input.type === "checkbox") {
      input.checked = isTrue(given ?? parameter.default);
    } else if (input.type === "text") {
      // Only when it changes, so as not to undo what is being typed.
      if (given !== this.shown) input.value = given ?? "";
      input.placeholder = otherwise;
    } else {
      if (parameter.default === null) setText(input.options[0], `(${inEffect ?? "not set"})`);
      input.value = given ?? parameter.default ?? "";
    }
    this.shown = given;
    this.undo.disabled = !settings.isChanged(parameter.name);
    const numbers = [given, otherwise].map((text) => Number(text || NaN)); // It may be typed as 2^10.
    this.refreshSlider(numbers.find(Number.isFinite) ?? NaN);
  }

  refreshSlider(value) {
    const { name, type, choices } = this.parameter;
    if (!["integer", "real"].includes(type) || choices.length || name === "seed") return;
    if (!Number.isNaN(value)) this.slider ??= sliderFor(this.parameter, value);
    this.range.hidden = !this.slider;
    if (!this.slider || Number.isNaN(value)) return;
    this.range.max = this.slider.stops;
    // Neighbouring stops may round alike, and the arrow keys must get past them.
    const isThere = Number(this.slider.textAt(this.range.valueAsNumber)) === value;
    if (!isThere) this.range.value = this.slider.stopOf(value);
  }
}

export class Controls {
  constructor(parent, parameters, settings, actions) {
    this.settings = settings;
    this.all = parameters.map((parameter) => new Control(parameter, settings, actions));
    parent.replaceChildren(...this.all.map((control) => control.row));
  }

  // `problem` is the runner's message, which starts with the name of a parameter that it refuses.
  refresh({ inEffect = {}, ignored = [], filter = "", problem = "", showsAll = false } = {}) {
    const values = new Map(Object.entries(inEffect));
    for (const control of this.all) {
      const { name, help } = control.parameter;
      const matches = `${name} ${help}`.toLowerCase().includes(filter.toLowerCase());
      control.row.hidden = !matches || !(showsAll || this.settings.hasEffect(name));
      control.row.classList.toggle("ignored", ignored.includes(name));
      control.row.title = ignored.includes(name) ? "The chosen variant ignores this." : "";
      control.input.ariaInvalid = problem.startsWith(`${name}:`);
      control.refresh(values.get(name));
    }
  }
}
