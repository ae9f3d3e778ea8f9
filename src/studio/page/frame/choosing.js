// Starting the user's own fight.

import { act } from "../core/server.js";
import { store } from "../core/store.js";

/** @type {PartyChanges} */
export const NO_PARTY_CHANGES = { heroes: [], bag: {}, put_on: {}, take_off: {} };

/**
 * `change` is called when its turn in the queue comes, so that it builds on the changes before it.
 * @param {(choice: Choice) => Partial<Choice>} change
 */
export function start(change) {
  return act(() => {
    const choice = /** @type {State} */ (store.state).choice;
    return { op: "start", choice: { ...choice, ...change(choice) } };
  });
}

/** @param {string} fight */
export function chooseFight(fight) {
  return start(() => ({ fight, level: null, party: NO_PARTY_CHANGES, give: [] }));
}
