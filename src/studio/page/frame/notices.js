// What the user must know whichever tab is open.

import { h } from "../core/dom.js";
import { redraw, store } from "../core/store.js";
import { button, diagnostic, prose } from "../core/widgets.js";

/**
 * @param {string} title
 * @param {Child} body
 */
function alarm(title, body) {
  return h("div.notice.bad", { role: "alert" }, h("strong", null, title), body);
}

/** @param {State} state */
function problem({ problem, fight }) {
  const title = fight ? "The saved files do not play, so the last good fight is kept." : "The pack has a fault.";
  return (
    problem &&
    alarm(title, [
      fight ? " Mend them and save, or choose another fight." : " Mend it and save.",
      diagnostic(problem.text),
    ])
  );
}

/** @param {string[]} found */
function warnings(found) {
  const summary = h("summary", null, found.length === 1 ? "1 warning" : `${found.length} warnings`);
  return found.length > 0 && h("details.notice.warn", null, summary, diagnostic(found.join("\n\n")));
}

/** @param {Recorded} recorded */
function recording({ note, log }) {
  const text = log.map(([depth, sentence]) => "  ".repeat(depth) + sentence).join("\n");
  const summary = h("summary", null, `This replay was ${note}. See the fight as it was recorded.`);
  return h("details.notice.warn.recording", null, summary, diagnostic(text));
}

/** @param {State | null} state */
export function notices(state) {
  return h(
    "div.notices",
    null,
    !store.isConnected && alarm("The server has stopped.", " Run bosswright studio again, and open its new address."),
    state?.unwatched && alarm("Saved files will not be noticed: ", state.unwatched),
    state && problem(state),
    state?.notice && h("div.notice.warn", { role: "status" }, state.notice),
    state?.replayed?.recorded && recording(state.replayed.recorded),
    warnings(state?.pack?.warnings ?? []),
  );
}

function dismiss() {
  store.message = null;
  redraw();
}

/** The outcome of the last command. */
export function message() {
  const { text, isError } = store.message ?? {};
  const toast =
    text &&
    h(
      "div.toast",
      { class: isError && "bad" },
      isError ? diagnostic(text) : h("p", null, prose(text)),
      button("Dismiss", dismiss),
    );
  return h("div", { role: "status" }, toast);
}
