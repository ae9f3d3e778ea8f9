// Lines, bands and bars on two axes. The plot stretches to its box, so its text is HTML that is laid over it.

import { h } from "./dom.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} look a class, which gives a colour and a dash
 * @property {number[][]} points each an x and a y, and then perhaps a band's two ends
 * @property {"bars" | "dots"} [shape] a plain line by default
 *
 * @typedef {object} Chart
 * @property {string} label what it shows, for those who cannot see it
 * @property {[number, number]} x
 * @property {number} top of the y axis, which begins at 0
 * @property {(y: number) => string} yText
 * @property {Series[]} series
 * @property {[number, string][]} [xTicks]
 * @property {{ x: number, text: string, look?: string }[]} [marks]
 * @property {Child} [over] laid over the plot
 */

const MAX_TICKS = 10;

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

/** @param {{ name: string, look: string }[]} series */
export function legend(series) {
  const sample = (/** @type {string} */ look) =>
    h("svg", { class: look, "aria-hidden": true }, h("line.stroke", { x1: 1, x2: 21, y1: 5, y2: 5 }));
  return h(
    "div.legend",
    null,
    series.map(({ name, look }) => h("span", null, sample(look), name)),
  );
}

/** @param {Chart} chart */
export function chart({ label, x: [low, high], top, yText, series, xTicks, marks = [], over }) {
  const across = (/** @type {number} */ x) => ((x - low) / (high - low || 1)) * 100;
  const down = (/** @type {number} */ y) => 100 - (y / (top || 1)) * 100;
  const path = (/** @type {number[][]} */ points, /** @type {number} */ column) =>
    points.map((point) => `${across(point[0])},${down(point[column])}`).join(" ");

  /** @param {Series} series */
  function draw({ look, points, shape }) {
    if (shape === "bars") {
      const width = (across(1) - across(0)) * 0.8;
      const bars = points.map(([x, y]) =>
        h("rect.solid", { x: across(x) - width / 2, y: down(y), width, height: 100 - down(y) }),
      );
      return h("g", { class: look }, bars);
    }
    const band =
      points[0]?.length > 2 && h("polygon.band", { points: `${path(points, 2)} ${path(points.toReversed(), 3)}` });
    const dots =
      shape === "dots" &&
      points.map(([x, y]) => h("line.dot", { x1: across(x), x2: across(x), y1: down(y), y2: down(y) }));
    return h("g", { class: look }, band, h("polyline.stroke", { points: path(points, 1) }), dots);
  }

  const levels = [0, top / 2, top];
  const left = (/** @type {number} */ x) => ({ left: `${across(x)}%` });
  const grid = levels.map((y) => h("line.grid", { x1: 0, x2: 100, y1: down(y), y2: down(y) }));
  const picture = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label };
  const flags = marks.map(({ x, text, look }) =>
    h(
      "span.mark",
      { class: `${look ?? ""} ${across(x) > 85 ? "at-end" : ""}`, style: left(x), title: text },
      h("span", null, text),
    ),
  );
  const axes = [
    levels.map((y) => h("span.y", { style: { top: `${down(y)}%` } }, yText(y))),
    (xTicks ?? ticks([low, high])).map(([x, text]) => h("span.x", { style: left(x) }, text)),
  ];
  const plot = [
    h("svg", picture, grid, series.map(draw)),
    h("div", { "aria-hidden": true }, axes),
    h("div", null, flags),
    over,
  ];
  return h("div.chart", null, h("div.plot", null, plot));
}

/** The y axis of a share. */
export const SHARE = { top: 1, yText: (/** @type {number} */ y) => `${Math.round(y * 100)}%` };
