// Quantities for people, with three significant digits.

export function formatNumber(value) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) return value.toExponential(2);
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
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
