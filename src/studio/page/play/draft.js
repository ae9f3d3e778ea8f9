// The order being put together, and giving it once, to the hero whose menu was clicked.

import { ask, post } from "../core/server.js";
import { focusNext, redraw, store, tell } from "../core/store.js";
import { playOn } from "./playback.js";

/** The keys of a listed order that only describe it. */
const DETAILS = ["kind", "name", "cost", "targets"];

/**
 * What has been chosen so far, at one moment of one fight. Each control keeps the draft that it was drawn for.
 * @typedef {object} Draft
 * @property {string} moment
 * @property {number} openings
 * @property {string | null} opening see `openingOf`
 * @property {MenuEntry | null} entry the order that still needs a target or a point
 * @property {Spot | null} point where `entry` is aimed
 * @property {{ area: Area | null, point: Spot } | null} preview what the map shows under the pointer or the focus
 * @property {number} tabStop which of the choices Tab reaches
 * @property {boolean} showsUnavailable the orders that cannot be given are listed in place of the menu
 * @property {Hint | null} hint
 * @property {boolean} isSearching a hint has been asked for, and has not come
 * @property {boolean} isSent
 */

/** @type {Draft | null} */
let current = null;

/** @param {State | null} state */
function momentOf(state) {
  return [state?.openings, state?.fight?.log.length, state?.fight?.awaiting].join();
}

/**
 * Who is awaited in the first round of the user's own fight, or null at any other moment. A value that is typed above
 * starts the fight again, and the order that is clicked straight after it is still for that hero.
 * @param {State | null} state
 */
function openingOf(state) {
  const fight = state?.origin ? null : state?.fight;
  return fight?.awaiting && fight.round <= 1 ? [state?.choice.fight, fight.awaiting].join() : null;
}

/**
 * Whether `state` still asks the question that `draft` answers.
 * @param {Draft} draft
 * @param {State | null} state
 */
function isStillAsked({ moment, openings, opening }, state) {
  const hasStartedAgain = openings !== state?.openings && opening !== null && opening === openingOf(state);
  return moment === momentOf(state) || hasStartedAgain;
}

/**
 * @param {State} state
 * @returns {Draft}
 */
export function draftAt(state) {
  const moment = momentOf(state);
  if (current?.moment === moment) return current;
  const begun = current && !current.isSent && isStillAsked(current, state) ? current : null;
  const entry = state.fight?.menu.find(({ order }) => !order.reason && order.name === begun?.entry?.order.name) ?? null;
  const chosen = { entry, point: entry && begun && begun.point, preview: null, tabStop: 0, hint: null };
  const place = { moment, openings: state.openings, opening: openingOf(state) };
  current = { ...place, ...chosen, showsUnavailable: false, isSearching: false, isSent: false };
  return current;
}

/** Ends a hint's search, which would hold up the next command. Await it, or it might end that command instead. */
export async function stopHint() {
  if (!current?.isSearching) return;
  current.isSearching = false;
  await post("stop", {});
}

/** Waits for the replies to the commands that are on their way. */
async function earlierCommands() {
  while (store.pending > 0) await new Promise((drawn) => redraw(() => drawn(null)));
}

/**
 * @param {Draft} draft
 * @param {Fields} command
 */
export async function send(draft, command) {
  // A second click on one hero's menu would become the next hero's order.
  if (draft.isSent) return;
  draft.isSent = true;
  await stopHint();
  await earlierCommands();
  if (isStillAsked(draft, store.state)) {
    await playOn(command);
  } else {
    tell("The fight moved on before that order's turn came, so the order was not given.", true);
  }
  // After a refusal the moment is the same, and its menu works again.
  if (draft.moment === momentOf(store.state)) draft.isSent = false;
  else if (current === draft) current = null;
  redraw();
}

/**
 * @param {Draft} draft
 * @param {Fields} order as it is listed, with its aim
 */
export function give(draft, order) {
  const action = Object.fromEntries(Object.entries(order).filter(([key]) => !DETAILS.includes(key)));
  send(draft, { op: "order", action });
}

/** @param {Draft} draft */
export async function askForHint(draft) {
  if (draft.isSearching || draft.isSent) return;
  draft.isSearching = true;
  const { answer, error } = /** @type {Reply<{ hint: Hint }>} */ (await ask({ op: "hint" }));
  // Another command has stopped the search, which is no fault.
  if (!draft.isSearching) return;
  draft.isSearching = false;
  if (error) tell(error.text, true);
  draft.hint = answer?.hint ?? null;
  focusNext(".orders .hint button");
}
