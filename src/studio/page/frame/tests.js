// The pack's tests, which run again whenever it loads.

import { h } from "../core/dom.js";
import { orLast, want } from "../core/jobs.js";
import { act } from "../core/server.js";
import { tab } from "../core/store.js";
import { button, diagnostic, panel, prose, working } from "../core/widgets.js";

/** @returns {import("../core/jobs.js").Result<TestResult[]>} */
function results() {
  return orLast("tests", want("tests", { op: "tests" }));
}

/** @param {State} state */
export function testBadge(state) {
  if (!state.pack) return null;
  if (!state.is_loaded) return h("span.pill.warn", null, "not run");
  const { answer = [], error, isFresh } = results();
  const failed = answer.filter((result) => !result.passed).length;
  const [look, text] = error ? ["bad", "✕"] : failed ? ["bad", `✕ ${failed} failed`] : ["good", `✓ ${answer.length}`];
  return (error || answer.length > 0) && h("span.pill", { class: look, "aria-busy": !isFresh }, text);
}

/** @param {string} name */
async function open(name) {
  if (!(await act({ op: "open_test", name })).error) tab.set("play");
}

/** @param {TestResult} result */
function row({ file, test, passed, error, has_fight }) {
  const verdict = h("span.pill", { class: passed ? "good" : "bad" }, passed ? "✓ passed" : "✕ failed");
  const opener = button("Open its fight", () => open(test), { "aria-label": `Open its fight: ${test}` });
  return h(
    "li",
    null,
    h("div.row-of", null, verdict, test, h("span.spacer"), h("code.soft", null, file), has_fight && opener),
    error && diagnostic(error),
  );
}

/** @param {State} state */
export function tests(state) {
  if (!state.is_loaded) return panel("Tests", null, h("p.soft", null, "The tests run again once the pack loads."));
  const { answer = [], error, isFresh } = results();
  const none = prose("This pack has no tests. Write some under `tests/`, or play a fight and press Save as test.");
  const failedFirst = answer.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  return panel("Tests", isFresh ? h("span.soft", null, "They run again on every save.") : working("Running"), [
    error && diagnostic(error.text),
    isFresh && !error && answer.length === 0 && h("p.soft", null, none),
    h("ul.list", { "aria-busy": !isFresh }, failedFirst.map(row)),
  ]);
}
