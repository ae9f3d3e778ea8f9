// A Lua file of the pack, to read and to trace. The lines that no simulated fight reached are marked.

import { report } from "../balance/reports.js";
import { h } from "../core/dom.js";
import { source } from "../core/source.js";
import { panel, working } from "../core/widgets.js";

/**
 * The numbers of the file's lines that no fight reached. A hook that was never called is marked at its first line.
 * @param {Report["summary"]} summary
 * @param {string} file its path within the pack
 * @param {string[]} texts
 */
function unreachedLines({ never_ran }, file, texts) {
  const numbers = /** @type {Set<number>} */ (new Set());
  for (const { kind, source: first, last_line } of never_ran) {
    if (!first || !["line", "hook"].includes(kind)) continue;
    // Another loaded pack may have a file of this name, so the line's text must agree too.
    const isHere = `/${first.file}`.endsWith(`/${file}`) && texts[first.line - 1]?.includes(first.text);
    if (!isHere) continue;
    for (let number = first.line; number <= (last_line ?? first.line); number++) numbers.add(number);
  }
  return numbers;
}

/**
 * What the marks were measured over.
 * @param {Report["summary"]} summary
 * @param {string} fight
 * @param {number} markCount
 */
function measure({ runs, level }, fight, markCount) {
  const fights = `${runs} fights of auto-play against ${fight}${level === null ? "" : ` at level ${level}`}`;
  const marks =
    markCount > 0
      ? `A line marked “never reached” ran in none of ${fights}.`
      : `No line is marked “never reached” after ${fights}.`;
  return `${marks} Only the functions that belong to that fight are judged.`;
}

/**
 * @param {State} state
 * @param {{ file: string, text: string }} lua
 */
export function luaListing(state, { file, text }) {
  const texts = text.trimEnd().split(/\r?\n/);
  // Tests run outside the fight, so they have no trace and no coverage to show.
  const isTest = file.startsWith("tests/");
  const coverage = state.fight && !isTest ? report(state, "auto", []) : null;
  // An older report would mark lines that an edit has moved.
  const summary = coverage?.isFresh ? coverage.answer?.summary : undefined;
  const unreached = summary ? unreachedLines(summary, file, texts) : new Set();
  let note = null;
  if (summary) {
    note = measure(summary, state.choice.fight, unreached.size);
  } else if (coverage?.error) {
    note = `No line is marked, because the simulated fights stopped: ${coverage.error.brief}`;
  } else if (coverage) {
    note = working("Playing many fights, to find the lines that are never reached");
  }
  const lines = texts.map((line, place) => /** @type {[number, string]} */ ([place + 1, line]));
  const advice = `${isTest ? "" : "Click a line for its trace. "}Edit it in your own editor. Each save plays at once.`;
  return panel("Lua", h("span.soft", null, advice), [
    note && h("p.soft.coverage", null, note),
    source(state, { id: `listing ${file}`, file, lines, unreached }),
  ]);
}
