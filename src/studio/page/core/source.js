// Lines of a pack's file. A line of Lua opens its trace: every time that it has run in the fight under Play.

import { h } from "./dom.js";
import { ask } from "./server.js";
import { redraw } from "./store.js";
import { prose, working } from "./widgets.js";

/** How many lines each key moves the focus by. */
const STEPS = /** @type {Record<string, number>} */ ({ ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20 });

/**
 * The one trace that is open.
 * @type {{ view: string, line: number, moment: string, reply: Reply<{ trace: Trace }> | null } | null}
 */
let opened = null;

/**
 * Changes whenever a trace could.
 * @param {State} state
 */
function momentOf({ loads, openings, fight }) {
  return JSON.stringify([loads, openings, fight?.log.length, fight?.log.at(-1)]);
}

/**
 * Opens a line's trace, or closes the trace if it is open and up to date.
 * @param {State} state
 * @param {SourceView} view
 * @param {number} line
 */
async function toggleTrace(state, { id, file }, line) {
  const moment = momentOf(state);
  if (opened?.view === id && opened.line === line && opened.moment === moment) {
    opened = null;
    redraw();
    return;
  }
  const request = { view: id, line, moment, reply: /** @type {Reply<{ trace: Trace }> | null} */ (null) };
  opened = request;
  request.reply = await ask({ op: "trace", file, line });
  redraw(() => document.querySelector(".source .trace")?.scrollIntoView({ block: "nearest" }));
}

/** @param {Trace} trace */
function summary({ line, count, runs }) {
  if (count === 0) return `Line ${line} has not run in this fight so far.`;
  const times = count === 1 ? "once" : `${count} times`;
  const cut = count > runs.length ? ` These are the last ${runs.length}.` : "";
  return `Line ${line} has run ${times} in this fight.${cut}`;
}

/** @param {Trace["runs"][number]} run */
function runEntry({ round, turn, locals }) {
  const when = round === 0 ? "Before round 1" : `Round ${round}, turn ${turn}`;
  const values = locals.map(({ name, value }) => h("code", null, `${name} = ${value}`));
  return h("li", null, h("b", null, when), values.length > 0 ? values : h("span.soft", null, "no locals"));
}

/**
 * @param {State} state
 * @param {NonNullable<typeof opened>} request
 */
function traceContent(state, { moment, reply }) {
  if (moment !== momentOf(state)) return h("p.soft", null, "The fight has changed. Click the line to trace it again.");
  if (!reply) return working("Playing the fight again");
  if (!reply.answer) return h("p.soft", null, prose(reply.error?.brief ?? ""));
  const { trace } = reply.answer;
  const runs = h("ol", { tabindex: 0, "aria-label": "Runs, with the locals as each began" }, trace.runs.map(runEntry));
  return [h("p", null, summary(trace)), trace.runs.length > 0 && runs];
}

/**
 * A listing is one stop for Tab, and the arrow keys move within it.
 * @param {any} event
 */
function onkeydown(event) {
  const rows = [...event.currentTarget.querySelectorAll(".row[role=button]")];
  const place = rows.indexOf(event.target);
  if (place < 0) return;
  if (event.key === "Enter" || event.key === " ") {
    event.target.click();
  } else if (event.key in STEPS) {
    rows[Math.max(0, Math.min(rows.length - 1, place + STEPS[event.key]))].focus();
  } else {
    return;
  }
  event.preventDefault();
}

/**
 * Whether a line could hold a statement. The server says why, if a fight cannot run the line.
 * @param {string} file
 * @param {string} text
 */
function isTraceable(file, text) {
  return /\.luau?$/.test(file) && !file.startsWith("tests/") && !/^\s*(--|$)/.test(text);
}

/**
 * @param {State} state
 * @param {SourceView} view
 */
export function source(state, view) {
  const { id, file, lines, cited, unreached } = view;
  const request = opened?.view === id ? opened : null;
  const tabStop = request?.line ?? cited ?? lines.find(([, text]) => isTraceable(file, text))?.[0];

  /**
   * @param {MouseEvent} event
   * @param {number} number
   */
  function click(event, number) {
    // A drag that selects text ends in a click too.
    const isSelecting = event.detail > 0 && getSelection()?.isCollapsed === false;
    if (!isSelecting) toggleTrace(state, view, number);
  }

  /** @param {[number, string]} line */
  function row([number, text]) {
    const isOpen = request?.line === number;
    const isUnreached = unreached?.has(number) ?? false;
    // A real button would be disabled along with the editors of a read-only pack, and its text could not be selected.
    const control = isTraceable(file, text) && {
      role: "button",
      tabindex: number === tabStop ? 0 : -1,
      "aria-expanded": isOpen,
      onclick: (/** @type {MouseEvent} */ event) => click(event, number),
    };
    return [
      h(
        number === cited ? "mark.row" : "div.row",
        { ...control, class: isUnreached && "unreached", "data-line": number },
        h("span.number", null, number === cited ? `▸ ${number}` : number),
        h("span.text", null, text),
        isUnreached && h("span.note", null, "never reached"),
      ),
      request && isOpen && h("div.trace", { role: "status" }, traceContent(state, request)),
    ];
  }

  return h("figure.source", null, h("figcaption", null, file), h("div.lines", { onkeydown }, lines.map(row)));
}
