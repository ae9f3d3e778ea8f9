// What `review` says.

import { h } from "../core/dom.js";
import { button, capitalised, diagnostic, panel, prose, working } from "../core/widgets.js";
import { show } from "./reports.js";

/** @param {Verdict["findings"][number]} finding */
function finding({ kind, text, command, example }) {
  const opener =
    example && button("Open the fight", () => show(`a fight that shows the finding “${capitalised(kind)}”`, example));
  return h(
    "li",
    null,
    h(
      "div.row-of",
      null,
      h("span.pill.bad", null, capitalised(kind)),
      h("span.spacer", { title: command }, prose(text)),
      opener,
    ),
  );
}

/** @param {import("../core/jobs.js").Result<Verdict>} result */
export function verdict({ answer, error, isFresh }) {
  const clean = h(
    "li",
    null,
    h("span.pill.good", null, "✓ No findings"),
    " No cheat was found, and it is neither trivial nor unwinnable.",
  );
  const remarks = answer?.remarks.map(([label, text]) => [h("dt", null, label), h("dd", null, prose(text))]);
  const body = answer && [
    h("ul.list", null, answer.findings.length > 0 ? answer.findings.map(finding) : clean),
    h("dl", null, remarks),
  ];
  const waiting =
    !answer &&
    !error &&
    h("p.soft", null, "The review looks for each player's level, the expert's strategy and any cheat.");
  return panel(
    "Verdict",
    !isFresh && working("Reviewing"),
    [error && diagnostic(error.text), waiting, h("div", { "aria-busy": !isFresh }, body)],
    { class: "wide" },
  );
}
