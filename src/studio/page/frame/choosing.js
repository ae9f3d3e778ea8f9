// Starting the user's own fight.

import { act, ask } from "../core/server.js";
import { setting, store } from "../core/store.js";

/** @type {PartyChanges} */
export const NO_PARTY_CHANGES = { heroes: [], bag: {}, put_on: {}, take_off: {} };

/** @param {Choice} choice */
export function isPartyChanged({ give, party }) {
  return [give, ...Object.values(party)].some((change) => Object.keys(change).length > 0);
}

/** By fight, the level and the party that the user last chose for it. They outlast the tab. */
const lastChoices = setting("choices", "{}", true);

/**
 * The command is made when its turn in the queue comes, so that it builds on the changes before it.
 * @param {(choice: Choice) => Partial<Choice>} change
 */
function startCommand(change) {
  return () => {
    const choice = /** @type {State} */ (store.state).choice;
    return { op: "start", choice: { ...choice, ...change(choice) } };
  };
}

/** @param {(choice: Choice) => Partial<Choice>} change */
export function start(change) {
  return act(startCommand(change));
}

/**
 * Starts `fight` with the level and the party that it had when it was last chosen.
 * @param {string} fight
 */
export async function chooseFight(fight) {
  const usual = { fight, level: null, party: NO_PARTY_CHANGES, give: [] };

  /** @param {Choice} left */
  function switchFrom({ fight: leftFight, level, party, give }) {
    const byFight = { ...JSON.parse(lastChoices.get()), [leftFight]: { level, party, give } };
    lastChoices.set(JSON.stringify(byFight));
    return { ...usual, ...byFight[fight] };
  }

  const reply = await ask(startCommand(switchFrom));
  // The pack may have lost an item or a hero that the earlier choice names.
  return reply.error ? start(() => usual) : reply;
}
