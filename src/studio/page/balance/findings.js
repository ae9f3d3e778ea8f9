// The findings of a review or of a playtest.

import { h } from "../core/dom.js";
import { button, prose } from "../core/widgets.js";

/** @typedef {(example: Fields, heading: string) => void} Opener */

/**
 * @param {FindingCard} finding
 * @param {boolean} isStale
 * @param {Opener} open
 */
function card({ heading, text, rules, source, command, example }, isStale, open) {
  const opener = example && button("Open the fight", () => open(example, heading), { disabled: isStale });
  const steps = rules.map((rule, index) => h("div", null, `${index + 1}. ${rule}`));
  const body = [
    prose(text),
    source && h("span.soft", null, ` ${source}`),
    steps,
    !example && command && h("div", null, h("code.command", null, command)),
  ];
  return h(
    "li",
    null,
    h("div.row-of", null, h("span.pill.bad", null, heading), h("div.spacer", { title: command }, body), opener),
  );
}

/**
 * Only a whole report of the present figures may say that it has no findings.
 * @param {FindingCard[]} findings
 * @param {import("./reports.js").Filling<unknown>} report
 * @param {string} cleanBill what it means to have no findings
 * @param {Opener} open opens the fight that shows a finding
 */
export function findingList(findings, { isFresh, isStale }, cleanBill, open) {
  const clean = isFresh && h("li", null, h("span.pill.good", null, "✓ No findings"), ` ${cleanBill}`);
  const cards = findings.map((finding) => card(finding, isStale, open));
  let unfinished = "Not finished: more may be found, and these may change.";
  if (findings.length === 0) unfinished = "Not finished: findings appear here as they are found.";
  if (isStale) unfinished = "Not finished: what is dimmed is of the earlier figures.";
  return [
    !isFresh && h("p.soft", null, unfinished),
    h("ul.list", { "aria-busy": isStale }, cards.length > 0 ? cards : clean),
  ];
}
