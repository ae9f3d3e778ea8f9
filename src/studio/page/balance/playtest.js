// What `playtest` says of a route, as it fills in.

import { h } from "../core/dom.js";
import { setting } from "../core/store.js";
import { button, diagnostic, panel, prose, working } from "../core/widgets.js";
import { chartPanel } from "./charts.js";
import { findingList } from "./findings.js";
import { filling, show } from "./reports.js";

const WHAT_APPLIES = "The route's own party plays it, so Level, Party and Seed do not apply.";
const CLEAN_BILL = "No stop is deadly, dry or met off its level.";

/** The style whose findings and tables are drawn. */
const watched = setting("style", "straight");

/**
 * @param {Playtest["styles"][number]} report
 * @param {boolean} isWatched
 * @param {boolean} isStale
 */
function tile({ style, name, finished, headline }, isWatched, isStale) {
  const figures = [h("b.rate", null, finished), h("span.soft", null, headline)];
  const content = [h("b", null, name), h("span.figures", { "aria-busy": isStale }, figures)];
  return button(content, () => watched.set(style), { class: "tile", "data-style": style, "aria-pressed": isWatched });
}

/**
 * A table without its empty columns, or nothing if it has no rows.
 * @param {ReportTable} table
 * @param {Child} note what stands beside the title
 * @param {boolean} isStale
 */
function tablePanel({ title, headings, rows }, note, isStale) {
  const columns = [...headings.keys()].filter((column) => rows.some((row) => row[column]));
  const cells = (/** @type {string} */ tag, /** @type {string[]} */ texts) =>
    columns.map((column) => h(tag, { class: headings[column].startsWith("#") && "number" }, texts[column]));
  const labels = headings.map((heading) => heading.replace(/^#/, ""));
  const head = h("thead", null, h("tr", null, cells("th", labels)));
  const body = rows.map((row) => h("tr", null, cells("td", row)));
  const table = h("table", null, head, h("tbody", null, body));
  return rows.length > 0 && panel(title, note, table, { class: "wide", "aria-busy": isStale });
}

/**
 * @param {string} route
 * @param {string[]} sets
 */
export function playtest(route, sets) {
  /** @type {import("./reports.js").Filling<Playtest>} */
  const result = filling(`playtest ${route}`, { op: "playtest", route, sets }, true);
  const { answer, error, isFresh, isStale } = result;
  const progress = !isFresh && working(answer?.stage ? `Playtesting: ${answer.stage}` : "Playtesting");
  if (!answer) return panel("Playtest", progress, error && diagnostic(error.text), { class: "wide" });

  const shown = answer.styles.find(({ style }) => style === watched.get()) ?? answer.styles[0];
  const whose = h("span.soft", null, shown.style);
  const [arrivals, ...otherTables] = shown.tables.map((table) => tablePanel(table, whose, isStale));
  const tiles = answer.styles.map((report) => tile(report, report === shown, isStale));
  const open = (/** @type {Fields} */ example) =>
    show({ op: "show_from_route", route, style: shown.style, sets, ...example });
  return [
    h("div.tiles.wide", { role: "group", "aria-label": "Finish rates" }, tiles),
    h("p.soft.wide", null, WHAT_APPLIES),
    panel("Playtest", [whose, progress], findingList(shown.findings, result, CLEAN_BILL, open), { class: "wide" }),
    arrivals,
    answer.charts.map((data) => chartPanel(data, null, { "aria-busy": isStale })),
    otherTables,
    answer.notes.map((note) => h("p.soft.wide", null, prose(note))),
  ];
}
