// The fight in the library's words, round by round, and where a reload changed it.

import { h } from "../core/dom.js";
import { redraw } from "../core/store.js";
import { button, panel } from "../core/widgets.js";
import { explain, explainedEvent } from "./why.js";

/** Earlier events are drawn only on request, so that a long fight stays quick. */
const RECENT_EVENTS = 600;

let wholeLogOf = -1;
/** What the log has now, and what it had when it was last scrolled. */
const scrolled = { wanted: "", done: "", list: /** @type {Element | null} */ (null) };

/** Scrolls to the first difference, or else to the end, once for each change. */
export function followLog() {
  const list = document.querySelector(".log .scroll");
  if (!list || (scrolled.done === scrolled.wanted && scrolled.list === list)) return;
  Object.assign(scrolled, { done: scrolled.wanted, list });
  const mark = /** @type {HTMLElement | null} */ (list.querySelector(".difference"));
  list.scrollTop = mark ? mark.offsetTop - list.clientHeight / 3 : list.scrollHeight;
}

/**
 * The log is one stop for Tab, and the arrow keys move within it.
 * @param {any} event
 */
function onkeydown(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[String(event.key)];
  if (!step) return;
  const entries = [...event.currentTarget.querySelectorAll("button")];
  entries[entries.indexOf(event.target) + step]?.focus();
  event.preventDefault();
}

/** @param {State["replayed"]} replayed */
function departures(replayed) {
  if (!replayed) return null;
  const sameReplay = replayed.recorded
    ? "The replay's orders give the same events under today's rules."
    : "The replay plays as it was recorded.";
  const same = replayed.cause === "reload" ? "Reloaded. The same orders play the same fight." : sameReplay;
  const lines = replayed.lines.map((line) => h("div", null, line));
  return h("div.departures", { role: "status", class: lines.length > 0 && "warn" }, lines.length > 0 ? lines : same);
}

/**
 * @param {State} state
 * @param {Line[]} lines
 */
export function log(state, lines) {
  const [difference, explained] = [state.replayed?.first ?? Infinity, explainedEvent(state)];
  const start = wholeLogOf === state.openings ? 0 : Math.max(0, Math.min(lines.length - RECENT_EVENTS, difference));
  const hasWhy = (/** @type {Line} */ { event }) => ["action", "cancel", "damage", "heal"].includes(event.event);
  const tabStop = explained ?? lines.findLastIndex(hasWhy);
  const mark = h("li.difference", null, "First difference");
  let round = 0;

  /**
   * @param {Line} line
   * @param {number} number
   */
  function entry(line, number) {
    const { event, depth, text } = line;
    if (text === null) return [];
    const heading = event.round > round ? h("li.round", null, `Round ${(round = event.round)}`) : [];
    const props = { "aria-pressed": number === explained, tabindex: number === tabStop ? 0 : -1 };
    const content = hasWhy(line) ? button(text, () => explain(state, number), props) : text;
    return [
      heading,
      number === difference ? mark : [],
      h("li", { "data-event": event.event, "data-depth": depth }, content),
    ];
  }

  function showAll() {
    wholeLogOf = state.openings;
    redraw();
  }

  scrolled.wanted = [state.openings, lines.length].join();
  const entries = lines.slice(start).map((line, place) => entry(line, start + place));
  const list = h(
    "ol.scroll",
    { onkeydown },
    start > 0 && h("li", null, button("Show earlier rounds", showAll)),
    entries,
    difference === lines.length && mark,
  );
  return panel(
    "Log",
    h("span.soft", null, "Click an action or a hit for its why."),
    [departures(state.replayed), list],
    { class: "log" },
  );
}
