// Quantities for people, with three significant digits.

export function formatNumber(value) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return value.toExponential(2);
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

// With enough digits to tell a part in so many of the span, up to those of a float.
export function formatWithin(value, span, parts) {
  const needed = Math.ceil(Math.log10((parts * Math.abs(value)) / (span || 1)));
  const rounded = Number(value.toPrecision(Math.min(Math.max(needed || 0, 3), 7)));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e9);
  return isPlain ? String(rounded) : rounded.toExponential();
}

export const formatCount = (count) => count.toLocaleString("en");

export function formatQuantity(value, units) {
  if (!["s", "B", "B/s", "1/s"].includes(units) || value === 0) {
    return `${formatNumber(value)} ${units}`.trim();
  }
  const rounded = Number(value.toPrecision(3));
  const [least, most] = units === "s" ? [-3, 0] : [0, 4];
  const power = Math.min(Math.max(Math.floor(Math.log10(Math.abs(rounded)) / 3), least), most);
  const prefix = ["n", "µ", "m", "", "k", "M", "G", "T"][power + 3];
  return `${formatNumber(rounded / 1000 ** power)} ${prefix}${units.replace("1/", "/")}`;
}

export const formatTime = (seconds) => formatQuantity(seconds, "s");

// `infeasible` and `skipped` are findings.
export const isFault = (status) => !["ok", "infeasible", "skipped"].includes(status);
