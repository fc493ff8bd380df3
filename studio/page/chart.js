// One chart in SVG: a line and markers for each series.
import { svgElement as svg } from "./dom.js";

const [WIDTH, HEIGHT] = [480, 270];
const MARGIN = { left: 66, right: 24, top: 12, bottom: 38 };

function roundTicks(low, high) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

// {ticks, shareOf(value)}, where the share is from 0 to 1. Unless `isMeasured`, the values are
// settings, which make the best ticks.
export function scaleFor(values, isMeasured) {
  const distinct = [...new Set(values)];
  if (typeof distinct[0] === "string") {
    return {
      ticks: distinct,
      isNominal: true,
      shareOf: (value) => (distinct.indexOf(value) + 0.5) / distinct.length,
    };
  }
  distinct.sort((left, right) => left - right);
  const [least, most] = [distinct[0], distinct.at(-1)];
  const isLog = least > 0 && most / least >= 15;
  const bend = isLog ? Math.log10 : (value) => value;
  let ticks = distinct;
  if (isMeasured && isLog) {
    const first = Math.floor(bend(least));
    ticks = Array.from(
      { length: Math.ceil(bend(most)) - first + 1 },
      (_, at) => 10 ** (first + at),
    );
  } else if (isMeasured) {
    const low = Math.min(least, 0);
    ticks = roundTicks(low, most > low ? most : low + 1);
  }
  const [start, span] = [bend(ticks[0]), bend(ticks.at(-1)) - bend(ticks[0])];
  return { ticks, shareOf: (value) => (span ? (bend(value) - start) / span : 0.5) };
}

// Those whose labels have room.
function spaced(ticks, position, room) {
  let last = -Infinity;
  return ticks.filter((tick) => {
    const hasRoom = Math.abs(position(tick) - last) >= room(tick);
    if (hasRoom) last = position(tick);
    return hasRoom;
  });
}

// Through the median of each x's points, as from several seeds.
function lineThrough(points) {
  const exact = points.filter((point) => !point.isBound);
  const xs = [...new Set(exact.map((point) => point.x))].sort((left, right) => left - right);
  return xs.map((x) => {
    const ys = exact.filter((point) => point.x === x).map((point) => point.y);
    return { x, y: ys.sort((left, right) => left - right)[ys.length >> 1] };
  });
}

// An axis is {scale, format}, and x has a title. A series is {colour, points: [{x, y, isBound, title}]}.
export function drawChart(x, y, series, joinsPoints) {
  const [right, bottom] = [WIDTH - MARGIN.right, HEIGHT - MARGIN.bottom];
  const across = (value) => MARGIN.left + x.scale.shareOf(value) * (right - MARGIN.left);
  const down = (value) => bottom - y.scale.shareOf(value) * (bottom - MARGIN.top);
  const text = (words, at, level, anchor) =>
    svg("text", { x: at, y: level, "text-anchor": anchor }, words);
  const chart = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
  for (const tick of spaced(y.scale.ticks, down, () => 18)) {
    const level = down(tick);
    chart.append(
      svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: level, y2: level }),
      text(y.format(tick), MARGIN.left - 8, level + 4, "end"),
    );
  }
  for (const tick of spaced(x.scale.ticks, across, (one) => 6.2 * x.format(one).length + 4)) {
    chart.append(text(x.format(tick), across(tick), bottom + 17, "middle"));
  }
  chart.append(text(x.title, (MARGIN.left + right) / 2, HEIGHT - 4, "middle"));
  for (const { colour, points } of series) {
    if (joinsPoints && !x.scale.isNominal) {
      const path = lineThrough(points).map((point) => [across(point.x), down(point.y)]);
      chart.append(
        svg("polyline", {
          points: path.join(" "),
          fill: "none",
          stroke: colour,
          "stroke-width": 2,
        }),
      );
    }
    for (const point of points) {
      const look = { r: 3.5, stroke: colour, fill: point.isBound ? "none" : colour };
      const title = svg("title", {}, point.title);
      chart.append(svg("circle", { cx: across(point.x), cy: down(point.y), ...look }, title));
    }
  }
  return chart;
}
