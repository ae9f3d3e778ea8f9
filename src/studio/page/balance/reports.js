// The many fights behind each figure.

import { draftOf, orLast, want } from "../core/jobs.js";
import { act } from "../core/server.js";
import { store, tab } from "../core/store.js";

export const PLAYERS = ["novice", "auto", "expert"];

/**
 * The chosen fight as the reports play it: from the seed that `sim` and `review` begin with.
 * @param {State} state
 * @param {string[]} sets
 * @returns {Choice}
 */
export function measured({ choice, guessed_level }, sets) {
  return { ...choice, level: choice.level ?? guessed_level, seed: "1", sets };
}

/**
 * Fights that stop at a script's fault are answered with that fault and its seed, in place of a report.
 * @param {Reply<any> | undefined} reply
 * @returns {Reply<Report> | undefined}
 */
function reportOrFault(reply) {
  return reply?.answer?.halt ? { error: { ...reply.answer.halt, seed: reply.answer.seed } } : reply;
}

/**
 * @param {Choice} choice
 * @param {string} player
 * @param {boolean} brief
 * @returns {Reply<Report> | undefined}
 */
export function simulate(choice, player, brief) {
  return reportOrFault(want("sim", { op: "sim", choice, player, brief }));
}

/**
 * The chosen fight at another level. A few fights come first, and then as many as `sim --html` plays of each level.
 * @param {Choice} choice
 * @param {string} player
 * @param {number} beside
 * @param {boolean} brief
 * @returns {Reply<Report> | undefined}
 */
export function simulateAtLevel(choice, player, beside, brief) {
  // What takes long waits behind the review, so that it holds up no tile.
  const lane = player === "expert" || !brief ? "search" : "sim";
  return reportOrFault(want(lane, { op: "sim", choice, player, brief, beside }));
}

/**
 * @param {State} state
 * @param {string} player
 * @param {string[]} sets
 * @param {boolean} [isWanted] if not, the last answer will do for now
 * @returns {import("../core/jobs.js").Result<Report>}
 */
export function report(state, player, sets, isWanted = true) {
  return orLast(
    `${player} ${state.choice.fight}`,
    isWanted ? simulate(measured(state, sets), player, false) : undefined,
  );
}

/**
 * A report that fills in. `isFresh` is false until it is whole. Until its first draft has come, the answer is that of
 * the earlier figures, and `isStale` is true.
 * @template T
 * @typedef {import("../core/jobs.js").Result<T> & { isStale: boolean }} Filling
 */

/**
 * @param {string} slot
 * @param {Fields} request
 * @param {boolean} isWanted if not, the last answer will do for now
 * @returns {Filling<any>}
 */
export function filling(slot, request, isWanted) {
  const result = orLast(slot, isWanted ? want("search", request) : undefined);
  const draft = isWanted && !result.isFresh ? draftOf("search", request) : undefined;
  return { ...result, answer: draft ?? result.answer, isStale: !result.isFresh && !draft };
}

/**
 * Opens one of the counted fights in the Play tab.
 * @param {Fields} command
 */
export async function show(command) {
  const openings = store.state?.openings;
  await act(command);
  // A fight that stops at a fault is opened as far as it went.
  if (store.state?.openings !== openings) tab.set("play");
}
