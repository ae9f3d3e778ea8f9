// The explanation of one action or hit, with the source lines that it cites.

import { h } from "../core/dom.js";
import { act } from "../core/server.js";
import { focusNext, redraw } from "../core/store.js";
import { button, panel, source } from "../core/widgets.js";

/** @type {{ number: number, openings: number, line: string, found: Why } | null} */
let explained = null;

/**
 * @param {State} state
 * @param {number} number of an event
 */
export async function explain({ openings, fight }, number) {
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
 * @param {State} state
 * @param {Fight} fight
 */
export function why(state, fight) {
  if (!explained || explainedEvent(state) === undefined) return null;
  const { why, sources } = explained.found;
  const list = (/** @type {string[]} */ lines) =>
    lines.length > 0 &&
    h(
      "ul.reasons",
      null,
      lines.map((line) => h("li", null, line)),
    );
  const told = (/** @type {Fields} */ hit) =>
    fight.log.find(({ event }) => JSON.stringify(event) === JSON.stringify(hit))?.text;
  const isHit = ["damage", "heal"].includes(fight.log[explained.number].event.event);
  const body = h(
    "div.scroll",
    { key: explained.number, tabindex: 0 },
    h("h3", null, fight.log[explained.number].text),
    list(why.reasons),
    sources.map(source),
    why.hits.map(({ hit, reasons }) => [!isHit && h("h3", null, told(hit)), list(reasons)]),
    list(why.misses),
  );
  return panel("Why", [h("span.spacer"), button("Close", close, { class: "quiet" })], body, { class: "why" });
}
