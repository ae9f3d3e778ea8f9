// Trying other figures without touching the files, and then writing one.

import { h, resetFields } from "../core/dom.js";
import { orLast, want } from "../core/jobs.js";
import { act } from "../core/server.js";
import { redraw, tell } from "../core/store.js";
import { button, diagnostic, numberInput, panel } from "../core/widgets.js";
import { undoEdit } from "../edit/writing.js";
import { measured } from "./reports.js";

/** While a slider is dragged, the fights start again no more often than this, so that some finish. */
const RESTART_MS = 150;

/** @type {Map<string, number>} */
const moved = new Map();
/** @type {Map<string, number>} */
let tried = new Map();
let [movedIn, timer, lastTry] = ["", 0, 0];

function tryNow() {
  [tried, lastTry] = [new Map(moved), performance.now()];
  redraw();
}

/**
 * @param {Slider} slider
 * @param {number | null} value
 */
function move({ path, value: saved }, value) {
  if (value === null || value === saved) moved.delete(path);
  else moved.set(path, value);
  clearTimeout(timer);
  timer = setTimeout(tryNow, lastTry + RESTART_MS - performance.now());
  redraw();
}

function resetAll() {
  moved.clear();
  resetFields();
  tryNow();
}

/**
 * @param {State} state
 * @returns {import("../core/jobs.js").Result<Slider[]>}
 */
function offered(state) {
  return orLast(`sliders ${state.choice.fight}`, want("look", { op: "sliders", choice: measured(state, []) }));
}

/**
 * The sliders that have moved, as `--set` takes them.
 * @param {State} state
 */
export function triedSets(state) {
  if (movedIn !== state.choice.fight) resetAll();
  movedIn = state.choice.fight;
  const { answer = [] } = offered(state);
  // Once the file has a slider's value, the slider follows the file again.
  for (const { path } of answer.filter(({ path, value }) => moved.get(path) === value)) {
    moved.delete(path);
    tried.delete(path);
  }
  return answer.filter(({ path }) => tried.has(path)).map(({ path }) => `${path}=${tried.get(path)}`);
}

/**
 * @param {State} state
 * @param {Slider} slider
 * @param {number} value
 */
async function apply(state, { path }, value) {
  const reply = await act({ op: "apply", choice: measured(state, []), path, value, stamps: state.pack?.stamps });
  if (!reply.error) tell(`Wrote ${path} = ${value} to ${reply.state?.undoable}.`);
}

/**
 * @param {State} state
 * @param {Slider} slider
 */
function row(state, slider) {
  const { path, owner, name, min, max, step } = slider;
  const [value, label] = [moved.get(path) ?? slider.value, `${owner ?? "param"} ${name}`];
  const oninput = (/** @type {any} */ event) => move(slider, Number(event.target.value));
  const cannot = !state.writable ? "Copy the pack first" : !slider.has_file && "No file of this pack has it";
  const applying = { class: "primary", "aria-label": `Apply ${label}`, disabled: Boolean(cannot), title: cannot };
  return h(
    "div.slider",
    { key: path },
    h("span.name", { title: path }, name),
    value !== slider.value &&
      h(
        "span.row-of",
        null,
        h("span.soft", null, `was ${slider.value}`),
        button("Apply", () => apply(state, slider, value), applying),
      ),
    h("input", { type: "range", min, max, step, value, oninput, "aria-label": label }),
    numberInput(value, (typed) => move(slider, typed), { step: "any", "aria-label": `${label}, exactly` }),
  );
}

/** @param {State} state */
export function sliders(state) {
  const { answer = [], error } = offered(state);
  const owners = [...new Set(answer.map(({ owner }) => owner))];
  const groups = owners.map((owner) =>
    h(
      "fieldset",
      null,
      h("legend", null, owner ?? "Params"),
      answer.filter((it) => it.owner === owner).map((it) => row(state, it)),
    ),
  );
  const heading = [
    h("span.spacer"),
    button("Reset", resetAll, { class: "quiet", disabled: moved.size === 0 }),
    undoEdit(state),
  ];
  return panel("Figures", heading, h("div.scroll", null, error && diagnostic(error.text), groups), {
    class: "sliders",
  });
}
