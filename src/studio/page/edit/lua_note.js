// Telling the user of a form which parts of the monster its Lua decides.

import { h } from "../core/dom.js";
import { prose } from "../core/widgets.js";

/** The keys of a `monster` block that choose the monster's moves. */
const CHOOSE_MOVES = ["phases", "timeline", "on_turn"];

/** @param {Record<string, string>} [keysInLua] where Lua sets each key */
export function luaNote(keysInLua = {}) {
  const keys = Object.entries(keysInLua).map(([key, source]) => `\`${key}\` (${source})`);
  const subject = CHOOSE_MOVES.some((key) => key in keysInLua) ? "Lua chooses its moves, and sets" : "Lua sets";
  return keys.length > 0 && h("p.soft", null, prose(`${subject} ${keys.join(", ")}. Change those in your own editor.`));
}
