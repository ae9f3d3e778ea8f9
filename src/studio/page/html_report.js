// Draws the charts of a page that `--html` wrote. That page holds this file, dom.js and chart.js as one script.

import { legend, plot } from "./core/chart.js";
import { h, patch } from "./core/dom.js";

for (const figure of document.querySelectorAll("[data-chart]")) {
  /** @type {import("./core/chart.js").ChartData} */
  const data = JSON.parse(figure.getAttribute("data-chart") ?? "");
  patch(figure, [h("figcaption", null, h("h2", null, data.title), legend(data.series)), plot(data)]);
}
