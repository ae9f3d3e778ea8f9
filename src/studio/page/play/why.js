// The explanation of one action or hit, with the source lines that it cites.

import { h } from "../core/dom.js";
import { act } from "../core/server.js";
import { source } from "../core/source.js";
import { focusNext, redraw } from "../core/store.js";
import { button, panel } from "../core/widgets.js";
import { stopHint } from "./draft.js";

/** @type {{ number: number, openings: number, line: string, found: Why } | null} */
let explained = null;

/**
 * @param {State} state
 * @param {number} number of an event
 */
export async function explain({ openings, fight }, number) {
  await stopHint();
  const { answer } = /** @type {Reply<Why>} */ (await act({ op: "why", event: number }));
  explained = answer ? { number, openings, line: JSON.stringify(fight?.log[number]), found: answer } : null;
  redraw(() => document.querySelector(".log [aria-pressed=true]")?.scrollIntoView({ block: "nearest" }));
}

/**
 * The event that is explained, unless the fight has lost it since.
 * @param {State} state
 */
export function explainedEvent({ openings, fight }) {
  const isCurrent = explained?.openings === openings && explained.line === JSON.stringify(fight?.log[explained.number]);
  return isCurrent ? explained?.number : undefined;
}

function close() {
  explained = null;
  focusNext('.log [tabindex="0"]');
}

/**
 * The citations whose lines are shown unasked: each line that had a part in a hit, or else the first line cited.
 * @param {Citation[]} citations
 */
function shownAtOnce(citations) {
  const ofHits = citations.filter(({ part }) => part === "hit");
  const firstOfEachLine = ofHits.filter(
    (citation) => citation === ofHits.find(({ file, line }) => file === citation.file && line === citation.line),
  );
  return ofHits.length > 0 ? firstOfEachLine : citations.slice(0, 1);
}

/**
 * The panel is narrow, so the indent that all the lines share is left out.
 * @param {Excerpt["lines"]} lines
 * @returns {Excerpt["lines"]}
 */
function dedented(lines) {
  const written = lines.filter(([, text]) => text.trim() !== "");
  const indent = Math.min(...written.map(([, text]) => text.length - text.trimStart().length));
  return written.map(([number, text]) => [number, text.slice(indent)]);
}

/**
 * @param {State} state
 * @param {Fight} fight
 */
export function why(state, fight) {
  if (!explained || explainedEvent(state) === undefined) return null;
  const { number, found } = explained;
  const { reasons, hits, misses, sources: citations } = found.why;
  const unopened = new Set(shownAtOnce(citations).map(({ reason }) => reason));
  let excerptCount = 0;

  /** @param {Excerpt} excerpt */
  function excerptView({ file, line, lines }) {
    excerptCount += 1;
    return source(state, { id: `why ${number} ${excerptCount}`, file, lines: dedented(lines), cited: line });
  }

  /** @param {string} text */
  function reasonView(text) {
    const excerpts = found.sources.filter(({ file, line }) =>
      citations.some((citation) => citation.reason === text && citation.file === file && citation.line === line),
    );
    if (excerpts.length === 0) return h("li", null, text);
    // Several hits may give one reason, and only the first shows its line unasked.
    const open = unopened.delete(text);
    return h("li", null, h("details", { open }, h("summary", null, text), excerpts.map(excerptView)));
  }

  const list = (/** @type {string[]} */ lines) => lines.length > 0 && h("ul.reasons", null, lines.map(reasonView));
  // Open source lines would push the arithmetic out of sight.
  const figuresFirst = (/** @type {string[]} */ lines) =>
    lines.toSorted((one, other) => Number(unopened.has(one)) - Number(unopened.has(other)));
  const told = (/** @type {Fields} */ hit) =>
    fight.log.find(({ event }) => JSON.stringify(event) === JSON.stringify(hit))?.text;
  const isHit = ["damage", "heal"].includes(fight.log[number].event.event);
  const body = h(
    "div.scroll",
    { key: number, tabindex: 0 },
    h("h3", null, fight.log[number].text),
    list(reasons),
    hits.map((hit) => [!isHit && h("h3", null, told(hit.hit)), list(figuresFirst(hit.reasons))]),
    list(misses),
  );
  return panel("Why", [h("span.spacer"), button("Close", close, { class: "quiet" })], body, { class: "why" });
}
