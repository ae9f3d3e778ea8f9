// Lines, bands and bars on two axes. The plot stretches to its box, so its text is HTML that is laid over it.
// A page that `--html` writes holds this file too, so it may import only dom.js.

import { h } from "./dom.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} look a class, which gives a colour and a dash
 * @property {number[][]} points each an x and a y, and then the two ends of each band
 * @property {"line" | "dots" | "bars" | "rings"} [shape] a plain line by default
 *
 * @typedef {object} Chart
 * @property {string} label what it shows, for those who cannot see it
 * @property {[number, number]} x
 * @property {number} top of the y axis, which begins at 0
 * @property {(y: number) => string} yText
 * @property {Series[]} series
 * @property {[number, string][]} [xTicks]
 * @property {{ x: number, text: string, look?: string }[]} [marks]
 * @property {{ y: number, text: string }[]} [goals] level lines
 * @property {string} [xName]
 * @property {Child} [over] laid over the plot
 *
 * @typedef {object} ChartData a chart of a report, as analysis/report/chart.rs builds it
 * @property {string} title
 * @property {string} x_name
 * @property {[number, number]} x
 * @property {[number, string][] | null} x_ticks
 * @property {number} top
 * @property {"share" | "count"} unit
 * @property {Series[]} series an earlier one is drawn over a later one
 * @property {{ x: number, text: string }[]} marks
 * @property {{ y: number, text: string }[]} goals
 */

const MAX_TICKS = 10;
/** A mark that is within this percentage of the plot's width from the one before has its label a row lower. */
const CROWDED = 12;
const LABEL_ROWS = 4;

/**
 * Round whole numbers within a range.
 * @param {[number, number]} range
 * @returns {[number, string][]}
 */
function ticks([low, high]) {
  const step = [1, 2, 5, 10, 20, 50].find((step) => (high - low) / step <= MAX_TICKS) ?? 100;
  const found = [];
  for (let at = Math.ceil(low / step) * step; at <= high; at += step) found.push(at);
  return found.map((at) => [at, String(at)]);
}

/** @param {Pick<Series, "name" | "look" | "shape">} series */
function sample({ look, shape }) {
  const middle = { x1: 11, x2: 11, y1: 5, y2: 5 };
  let picture = [h("line.stroke", { x1: 1, x2: 21, y1: 5, y2: 5 })];
  if (shape === "bars") picture = [h("rect.solid", { x: 10, y: 0, width: 10, height: 10 })];
  if (shape === "rings") picture = [h("line.ring", middle), h("line.hole", middle)];
  return h("svg", { class: look, "aria-hidden": true }, picture);
}

/** @param {Pick<Series, "name" | "look" | "shape">[]} series */
export function legend(series) {
  return h(
    "div.legend",
    null,
    series.map((entry) => h("span", null, sample(entry), entry.name)),
  );
}

/**
 * @param {Series} series
 * @param {(x: number) => number} across
 * @param {(y: number) => number} down
 */
function drawSeries({ look, points, shape }, across, down) {
  if (shape === "bars") {
    const width = (across(1) - across(0)) * 0.8;
    const bars = points.map(([x, y]) =>
      h("rect.solid", { x: across(x) - width / 2, y: down(y), width, height: 100 - down(y) }),
    );
    return h("g", { class: look }, bars);
  }
  // A line of no length with round ends stays round when the plot stretches.
  const spots = (/** @type {string} */ name) =>
    points.map(([x, y]) => h(name, { x1: across(x), x2: across(x), y1: down(y), y2: down(y) }));
  if (shape === "rings") return h("g", { class: look }, spots("line.ring"), spots("line.hole"));

  const path = (/** @type {number[][]} */ along, /** @type {number} */ column) =>
    along.map((point) => `${across(point[0])},${down(point[column])}`).join(" ");
  const bands = [];
  for (let column = 2; column < (points[0]?.length ?? 0); column += 2)
    bands.push(h("polygon.band", { points: `${path(points, column)} ${path(points.toReversed(), column + 1)}` }));
  const line = h("polyline.stroke", { points: path(points, 1) });
  return h("g", { class: look }, bands, line, shape === "dots" && spots("line.dot"));
}

/**
 * @param {NonNullable<Chart["marks"]>} marks
 * @param {(x: number) => number} across
 */
function drawMarks(marks, across) {
  const flags = [];
  let row = 0;
  let lastLeft = -Infinity;
  for (const { x, text, look } of marks.toSorted((left, right) => left.x - right.x)) {
    row = across(x) - lastLeft < CROWDED ? (row + 1) % LABEL_ROWS : 0;
    lastLeft = across(x);
    const style = { left: `${across(x)}%`, "--row": String(row) };
    const looks = `${look ?? ""} ${across(x) > 85 ? "at-end" : ""}`;
    flags.push(h("span.mark", { class: looks, style, title: text }, h("span", null, text)));
  }
  return flags;
}

/** @param {Chart} chart */
export function chart({ label, x: [low, high], top, yText, series, xTicks, marks = [], goals = [], xName, over }) {
  const across = (/** @type {number} */ x) => ((x - low) / (high - low || 1)) * 100;
  const down = (/** @type {number} */ y) => 100 - (y / (top || 1)) * 100;
  const level = (/** @type {string} */ name, /** @type {number} */ y) =>
    h(name, { x1: 0, x2: 100, y1: down(y), y2: down(y) });

  const heights = [0, top / 2, top];
  const picture = h(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
    heights.map((y) => level("line.grid", y)),
    goals.map(({ y }) => level("line.goal", y)),
    series.map((entry) => drawSeries(entry, across, down)),
  );
  const axes = [
    heights.map((y) => h("span.y", { style: { top: `${down(y)}%` } }, yText(y))),
    goals.map(({ y, text }) => h("span.y.of-goal", { style: { top: `${down(y)}%` } }, text)),
    (xTicks ?? ticks([low, high])).map(([x, text]) => h("span.x", { style: { left: `${across(x)}%` } }, text)),
    xName && h("span.x-name", null, xName),
  ];
  const layers = [picture, h("div", { "aria-hidden": true }, axes), h("div", null, drawMarks(marks, across)), over];
  return h("div.chart", { class: xName && "has-x-name" }, h("div.plot", null, layers));
}

/** The y axis of a share. */
export const SHARE = { top: 1, yText: (/** @type {number} */ y) => `${Math.round(y * 100)}%` };

const COUNT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * Draws a report's chart, without its title and legend.
 * @param {ChartData} data
 */
export function plot({ title, x_name, x, x_ticks, top, unit, series, marks, goals }) {
  return chart({
    label: title,
    x,
    xName: x_name,
    xTicks: x_ticks ?? undefined,
    top,
    yText: unit === "share" ? SHARE.yText : COUNT.format,
    series: series.toReversed(),
    marks,
    goals,
  });
}
