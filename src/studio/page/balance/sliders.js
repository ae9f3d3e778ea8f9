// Trying other figures without touching the files, and then writing one.

import { h, resetFields } from "../core/dom.js";
import { orLast, want } from "../core/jobs.js";
import { act } from "../core/server.js";
import { focusNext, redraw, setting, tell } from "../core/store.js";
import { button, diagnostic, numberInput, panel, prose } from "../core/widgets.js";
import { undoEdit } from "../edit/writing.js";
import { measured } from "./reports.js";

/** While a slider is dragged, the fights start again no more often than this, so that some finish. */
const RESTART_MS = 150;

/** By path, the value of each slider that has moved, in any fight or route. It outlasts the tab. */
const stored = setting("sliders", "{}", true);
/** @type {Record<string, number | undefined>} */
const moved = JSON.parse(stored.get());
/** The same as of the last restart of the fights. */
let tried = { ...moved };
let timer = 0;
let lastTry = 0;
/** The path of the slider whose box is being typed in. */
let typedPath = "";

function tryNow() {
  tried = { ...moved };
  lastTry = performance.now();
  redraw();
}

/**
 * @param {Slider} slider
 * @param {number | null} value
 */
function move({ path, value: saved }, value) {
  if (value === null || value === saved) delete moved[path];
  else moved[path] = value;
  stored.set(JSON.stringify(moved));
  clearTimeout(timer);
  timer = setTimeout(tryNow, lastTry + RESTART_MS - performance.now());
}

/** @param {Slider[]} shown */
function reset(shown) {
  for (const slider of shown) move(slider, null);
  resetFields();
  tryNow();
}

/**
 * The sliders of a route, or with no route those of the chosen fight.
 * @param {State} state
 * @param {string} route
 * @returns {import("../core/jobs.js").Result<Slider[]>}
 */
export function offeredSliders(state, route) {
  if (route !== "") return orLast(`route sliders ${route}`, want("look", { op: "route_sliders", route }));
  return orLast(`sliders ${state.choice.fight}`, want("look", { op: "sliders", choice: measured(state, []) }));
}

/**
 * Those of the sliders that have moved, as `--set` takes them.
 * @param {import("../core/jobs.js").Result<Slider[]>} offered
 */
export function triedSets({ answer = [], isFresh }) {
  for (const slider of answer) {
    // Once the file has a slider's value, the slider follows the file again.
    if (isFresh && moved[slider.path] === slider.value) {
      move(slider, null);
      delete tried[slider.path];
    }
  }
  return answer.filter(({ path }) => path in tried).map(({ path }) => `${path}=${tried[path]}`);
}

/**
 * Says which figures the reports have that the files do not, since their sliders may be scrolled out of sight.
 * @param {State} state
 * @param {boolean} hasChangedParty the reports play a party that the party sheet has changed
 * @param {import("../core/jobs.js").Result<Slider[]>} offered
 */
export function unsavedNotice(state, hasChangedParty, { answer = [] }) {
  const unsaved = answer.filter(({ path }) => moved[path] !== undefined);
  const changes = unsaved.map(({ path, owner, name, value }) => `${owner} ${name} ${moved[path]} (saved: ${value})`);
  const files = state.is_loaded ? "As saved" : "As the files were before the fault";
  const words = unsaved.length > 0 ? `With sliders that are not applied: ${changes.join("; ")}` : files;
  const party = hasChangedParty && ", and with your changes to the party";
  // It is always there, so that nothing moves when a slider does.
  return h("p.unsaved", { class: unsaved.length > 0 ? "warn" : "soft", role: "status" }, words, party);
}

/**
 * Reads the value at the click, since the box beside the button commits only then.
 * @param {State} state
 * @param {Slider} slider
 */
async function apply(state, { path }) {
  const value = moved[path];
  if (value === undefined) return;
  focusNext(`.slider[data-path="${CSS.escape(path)}"] [type=range]`);
  const reply = await act({ op: "apply", choice: measured(state, []), path, value });
  if (!reply.error) tell(`Wrote ${path} = ${value} to ${reply.answer}.`);
}

/**
 * Apply, or why the value cannot be written.
 * @param {State} state
 * @param {Slider} slider
 * @param {string} label
 */
function applyControl(state, slider, label) {
  if (!state.writable) return h("span.soft", null, "copy the pack to apply it");
  const { path } = slider;
  const value = tried[path];
  const request = { op: "destination", choice: measured(state, []), path, value };
  const destination = value === undefined || typedPath === path ? undefined : want("look", request);
  if (destination?.error) return h("span.refusal", null, prose(destination.error.brief));
  const title = destination && `Write it to ${destination.answer}`;
  return button("Apply", () => apply(state, slider), { class: "primary", "aria-label": `Apply ${label}`, title });
}

/**
 * @param {State} state
 * @param {Slider} slider
 */
function row(state, slider) {
  const { path, owner, name, min, max, step, allowed, product } = slider;
  const value = moved[path] ?? slider.value;
  const label = `${owner} ${name}`;
  const drag = (/** @type {any} */ event) => move(slider, Number(event.target.value));

  /** @param {string} typed */
  function noteTyping(typed) {
    typedPath = typed;
    redraw();
  }

  const box = numberInput(value, (typed) => move(slider, typed), {
    min: allowed[0],
    max: allowed[1],
    // A `param` may take a fraction, though its default is whole.
    step: path.startsWith("params.") && step === 1 ? "any" : step,
    "aria-label": `${label}, exactly`,
    oninput: () => noteTyping(path),
    onblur: () => noteTyping(""),
  });
  const was = h("span.soft", null, `was ${slider.value}`);
  return h(
    "div.slider",
    { key: path, "data-path": path },
    h("span.name", { title: path }, name, product !== null && h("span.soft", null, ` (${product} as saved)`)),
    (value !== slider.value || typedPath === path) && h("span.row-of", null, was, applyControl(state, slider, label)),
    h("input", { type: "range", min, max, step, value, oninput: drag, "aria-label": label }),
    box,
  );
}

/**
 * @param {State} state
 * @param {import("../core/jobs.js").Result<Slider[]>} offered
 */
export function sliders(state, { answer = [], error }) {
  const owners = [...new Set(answer.map(({ owner }) => owner))];
  const groups = owners.map((owner) =>
    h(
      "fieldset",
      null,
      h("legend", null, owner),
      answer.filter((slider) => slider.owner === owner).map((slider) => row(state, slider)),
    ),
  );
  const hasMoved = answer.some(({ path }) => moved[path] !== undefined);
  const heading = [
    h("span.spacer"),
    button("Reset", () => reset(answer), { class: "quiet", disabled: !hasMoved }),
    undoEdit(state),
  ];
  return panel("Figures", heading, h("div.scroll", null, error && diagnostic(error.text), groups), {
    class: "sliders",
  });
}
