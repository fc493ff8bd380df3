// An experiment's cases so far, as charts and a table.
import { drawChart, scaleFor } from "./chart.js";
import { byId, element } from "./dom.js";
import { formatCount, formatNumber, formatQuantity, formatTime, isFault } from "./format.js";

const COLOURS = [
  "#5eead4",
  "#fbbf24",
  "#f472b6",
  "#60a5fa",
  "#a3e635",
  "#c4b5fd",
  "#fb923c",
  "#e2e8f0",
];
const TITLES = new Map([
  ["median_s", "median time"],
  ["speedup", "speed-up"],
  ["items_per_s", "throughput"],
  ["bytes_per_s", "bandwidth"],
]);
const MOST_CHARTS = 12;
const MOST_ROWS = 200;

const titleOf = (name) => TITLES.get(name) ?? name;
const formatSetting = (value) =>
  Number.isInteger(value) ? formatCount(value) : String(value ?? "");

// Keeps the user's choice, if it is still on offer.
function offer(select, names, usual) {
  const kept = select.dataset.chosen;
  const chosen = [kept, usual, names[0]].find((name) => names.includes(name));
  const offered = [...select.options].map((option) => option.value);
  if (String(offered) !== String(names)) {
    select.replaceChildren(...names.map((name) => new Option(titleOf(name), name)));
  }
  select.value = chosen;
  return chosen;
}

function groupBy(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(keyOf(row))) groups.set(keyOf(row), []);
    groups.get(keyOf(row)).push(row);
  }
  return groups;
}

export class Results {
  // `sweep` has the axes, the plot and isSearch.
  constructor(sweep, columns) {
    Object.assign(this, { sweep, columns });
    this.rows = (columns[0]?.values ?? []).map((_, index) =>
      Object.fromEntries(columns.map(({ name, values }) => [name, values[index]])),
    );
  }

  draw() {
    byId("chart-axes").hidden = this.rows.length === 0;
    for (const id of ["charts", "legend", "cases"]) byId(id).replaceChildren();
    if (this.rows.length === 0) return;
    this.drawCharts();
    this.drawTable();
  }

  chooseAxes() {
    const { axes, plot, isSearch } = this.sweep;
    const isFigure = ({ name, role, values }) =>
      name === plot.y || ((TITLES.has(name) || role === "metric") && values.some(Number.isFinite));
    const xs = new Set([...(isSearch ? ["case"] : []), ...axes, "variant", plot.x ?? "variant"]);
    return [
      offer(byId("chart-x"), [...xs], plot.x),
      offer(
        byId("chart-y"),
        this.columns.filter(isFigure).map(({ name }) => name),
        plot.y,
      ),
    ];
  }

  // Each value of the other axes gets a chart, unless it only follows x.
  facetsBeside(x) {
    const byX = [...groupBy(this.rows, (row) => row[x]).values()];
    const varies = (axis) => byX.some((rows) => rows.some((row) => row[axis] !== rows[0][axis]));
    return this.sweep.isSearch
      ? []
      : this.sweep.axes.filter((axis) => axis !== "seed" && varies(axis));
  }

  drawCharts() {
    const [x, y] = this.chooseAxes();
    const rows = this.rows.filter(
      (row) => row.status === "ok" && Number.isFinite(row[y]) && (row[x] ?? null) !== null,
    );
    if (rows.length === 0) return;
    const { units } = this.columns.find(({ name }) => name === y);
    const format = (value) =>
      y === "speedup" ? `${formatNumber(value)}×` : formatQuantity(value, units);
    const across = {
      scale: scaleFor(
        rows.map((row) => row[x]),
        x === "case",
      ),
      format: formatSetting,
      title: x,
    };
    const up = {
      scale: scaleFor(
        rows.map((row) => row[y]),
        true,
      ),
      format,
    };
    const variants = [...new Set(this.rows.map((row) => row.variant))];
    const colourOf = (variant) => COLOURS[variants.indexOf(variant) % COLOURS.length];
    for (const variant of new Set(rows.map((row) => row.variant))) {
      byId("legend").appendChild(element("span", {}, `● ${variant}`)).style.color =
        colourOf(variant);
    }
    if (rows.some((row) => row.run_upper_bound)) byId("legend").append("○ disturbed");
    const pointOf = (row) => {
      const isBound = Boolean(row.run_upper_bound);
      const title = `case ${row.case}, ${row.variant}: ${format(row[y])}${isBound ? ", disturbed" : ""}`;
      return { x: row[x], y: row[y], isBound, title };
    };
    const facets = this.facetsBeside(x);
    const captionOf = (row) =>
      facets.map((axis) => `${axis} ${formatSetting(row[axis])}`).join(", ");
    const charts = [...groupBy(rows, captionOf)];
    for (const [caption, some] of charts.slice(0, MOST_CHARTS)) {
      const series = [...groupBy(some, (row) => row.variant)].map(([variant, own]) => ({
        colour: colourOf(variant),
        points: own.map(pointOf),
      }));
      const chart = drawChart(across, up, series, !this.sweep.isSearch);
      byId("charts").append(element("figure", {}, element("figcaption", {}, caption), chart));
    }
    if (charts.length > MOST_CHARTS) {
      byId("charts").append(
        `These are ${MOST_CHARTS} of ${charts.length} charts; runner report has the rest.`,
      );
    }
  }

  drawTable() {
    const { axes } = this.sweep;
    const line = (tag, cells, className = "") =>
      element("tr", { className }, ...cells.map((cell) => element(tag, {}, String(cell))));
    const lineOf = (row) => {
      const time =
        row.median_s === null
          ? ""
          : `${row.run_upper_bound ? "≤ " : ""}${formatTime(row.median_s)}`;
      const speedup = row.speedup === null ? "" : `${formatNumber(row.speedup)}×`;
      const remarks = [
        row.status,
        row.run_best === 1 && "the winner",
        row.run_inputs === "same" && "same inputs",
        row.message,
      ];
      const settings = axes.map((axis) => formatSetting(row[axis]));
      const cells = [
        row.case,
        row.variant,
        ...settings,
        time,
        speedup,
        remarks.filter(Boolean).join("; "),
      ];
      return line("td", cells, isFault(row.status) ? "fault" : "");
    };
    const rows = this.rows.filter((row) => !row.message.startsWith("no GPU"));
    const skipped = this.rows.length - rows.length;
    const remarks = [
      rows.length > MOST_ROWS ? `These are the last ${MOST_ROWS} cases. ` : "",
      skipped ? `Skipped for want of a GPU: ${skipped}.` : "",
    ];
    byId("cases").append(element("caption", {}, ...remarks));
    byId("cases").append(
      element(
        "thead",
        {},
        line("th", ["case", "variant", ...axes, "median", "speed-up", "status"]),
      ),
      element("tbody", {}, ...rows.slice(-MOST_ROWS).map(lineOf)),
    );
  }
}
