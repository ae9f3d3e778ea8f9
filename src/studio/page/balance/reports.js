// The many fights behind each figure.

import { orLast, want } from "../core/jobs.js";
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
  return want(player === "expert" ? "search" : "sim", { op: "sim", choice, player, brief });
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
 * Opens one of the counted fights in the Play tab.
 * @param {string} words
 * @param {Example} example
 */
export async function show(words, example) {
  if (!(await act({ op: "show", words, ...example })).error) tab.set("play");
}
