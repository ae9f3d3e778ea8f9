// The many fights behind each figure.

import { draftOf, orLast, want } from "../core/jobs.js";
import { act } from "../core/server.js";
import { tab } from "../core/store.js";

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
 * @param {Choice} choice
 * @param {string} player
 * @param {boolean} brief
 * @returns {Reply<Report> | undefined}
 */
export function simulate(choice, player, brief) {
  // The expert's other levels wait behind the review. Its figure at the chosen level does not hold the review up.
  return want(player === "expert" && brief ? "search" : "sim", { op: "sim", choice, player, brief });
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
 * @param {string} words
 * @param {Example} example
 */
export async function show(words, example) {
  if (!(await act({ op: "show", words, ...example })).error) tab.set("play");
}
