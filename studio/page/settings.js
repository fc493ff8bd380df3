// The values that the user has given a plugin's parameters, as text, and which of them count.

export class Settings {
  // Points that were moved by hand, and stand for a file:
  // {parameter, settings, points: [[x, y], ...], columns, rows, isSaved}.
  edited = null;
  setAside = null; // Those that a value has taken the place of, until that is undone.

  constructor(plugin) {
    this.parameters = new Map(plugin.parameters.map((one) => [one.name, one]));
    this.showcase = new Map(Object.entries(plugin.showcase));
    this.given = new Map(this.showcase);
  }

  // Whether they still go with a plugin that has been opened again.
  suit(plugin) {
    return JSON.stringify(plugin.parameters) === JSON.stringify([...this.parameters.values()]);
  }

  // An empty text leaves it to the plugin.
  set(name, text) {
    const { alternative } = this.parameters.get(name);
    if ([name, alternative].includes(this.edited?.parameter)) {
      this.setAside = text === "" ? null : this.edited;
      this.edited = null;
    }
    this.given.delete(name);
    if (text === "") return;
    this.given.set(name, text);
    this.given.delete(alternative);
  }

  undo(name) {
    const { alternative } = this.parameters.get(name);
    if (!this.edited && [name, alternative].includes(this.setAside?.parameter)) {
      return this.edit(this.setAside);
    }
    this.set(name, this.showcase.get(name) ?? "");
    if (this.showcase.has(alternative)) this.set(alternative, this.showcase.get(alternative));
  }

  edit(edited) {
    this.set(edited.parameter, "");
    this.given.delete(this.parameters.get(edited.parameter).alternative);
    this.edited = edited;
    this.setAside = null;
  }

  isEdited = (name) => this.edited?.parameter === name;
  isGiven = (name) => this.given.has(name) || this.isEdited(name);

  isChanged(name) {
    const { alternative } = this.parameters.get(name);
    if (this.isGiven(alternative)) return false;
    if ([name, alternative].includes(this.setAside?.parameter)) return true;
    return this.isEdited(name) || this.given.get(name) !== this.showcase.get(name);
  }

  // Whether it serves only the files that a case writes.
  isForExport({ writes, needs }) {
    return writes || (needs.length > 0 && needs.every((name) => this.parameters.get(name).writes));
  }

  // The runner refuses a value that has no effect. Edited points bring their own description.
  hasEffect(name, seen = []) {
    const isSet = (other) => {
      const parameter = this.parameters.get(other);
      const hasDefault = parameter.default !== null && !this.isGiven(parameter.alternative);
      const counts = seen.includes(other) || this.hasEffect(other, [...seen, name]);
      return counts && !this.isEdited(other) && (this.given.has(other) || hasDefault);
    };
    const { needs } = this.parameters.get(name);
    return needs.length === 0 || needs.some(isSet);
  }

  csv() {
    return `x,y\n${this.edited.points.join("\n")}\n`;
  }

  // For a request. `pointsFile` is where the edited points have been saved, if they have been.
  fields({ forExport = false, pointsFile = null } = {}) {
    const counts = ([name]) =>
      this.hasEffect(name) && (forExport || !this.isForExport(this.parameters.get(name)));
    const settings = { ...Object.fromEntries([...this.given].filter(counts)) };
    if (!this.edited) return { settings };
    const { parameter } = this.edited;
    Object.assign(settings, this.edited.settings);
    if (pointsFile) return { settings: { ...settings, [parameter]: pointsFile } };
    return { settings, edited: { parameter, csv: this.csv() } };
  }
}
