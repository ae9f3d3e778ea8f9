// What `review` says, as it fills in.

import { h } from "../core/dom.js";
import { diagnostic, panel, prose, working } from "../core/widgets.js";
import { findingList } from "./findings.js";
import { show } from "./reports.js";

const SAMPLE_NOTE = "Its rates come from fewer fights than those above, so they differ by a few points.";
const CLEAN_BILL = "No cheat was found, and it is neither trivial nor unwinnable.";

/**
 * The author's own answer has no tile, so its figures are a remark.
 * @param {Verdict} verdict
 */
function remarks({ players, remarks }) {
  const lines = [...remarks];
  for (const [player, rate, interval, levelNeeded] of players) {
    if (player !== "intended") continue;
    const words = [`the pack's own answer wins ${rate} (${interval})`, levelNeeded].filter(Boolean).join(", and ");
    lines.push(["Intended", words]);
  }
  return lines.map(([label, text]) => [h("dt", null, label), h("dd", null, prose(text))]);
}

/** @type {import("./findings.js").Opener} */
function open(example, heading) {
  show({ op: "show", words: `a fight that shows the finding “${heading}”`, ...example });
}

/** @param {import("./reports.js").Filling<Verdict>} review */
export function verdict(review) {
  const { answer, error, isFresh, isStale } = review;
  const body = answer
    ? [findingList(answer.findings, review, CLEAN_BILL, open), h("dl", { "aria-busy": isStale }, remarks(answer))]
    : h("p.soft", null, "The review looks for each player's level, the expert's strategy and any cheat.");
  const progress = !isFresh && working(answer?.stage ? `Reviewing: ${answer.stage}` : "Reviewing");
  return panel("Verdict", progress || h("span.soft", null, SAMPLE_NOTE), error ? diagnostic(error.text) : body, {
    class: "wide",
  });
}
