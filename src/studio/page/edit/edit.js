// The Edit tab: a list of what the pack has, and an editor for the one that is chosen.

import { h, holdFields } from "../core/dom.js";
import { orLast, want } from "../core/jobs.js";
import { setting } from "../core/store.js";
import { button, capitalised, diagnostic, panel } from "../core/widgets.js";
import { artsEditor } from "./arts.js";
import { curveEditor } from "./curve.js";
import { luaListing } from "./lua.js";
import { scriptEditor } from "./script.js";
import { tableEditor } from "./table.js";
import { undoEdit } from "./writing.js";

const chosen = setting("edited", "");

/** @typedef {{ group: string, id: string, name: string, draw: () => Child }} Entry */

/**
 * @param {Data} data
 * @param {Expansion} pack
 * @returns {Entry[]}
 */
function expansionEntries(data, pack) {
  return [
    ...pack.monsters.map((monster) => ({
      group: "Monsters",
      id: `monster ${monster.key}`,
      name: monster.name || monster.key,
      draw: () => scriptEditor(data, monster),
    })),
    { group: "Heroes", id: "curve", name: "XP curve", draw: () => curveEditor(data, pack) },
    { group: "Heroes", id: "arts", name: "Arts", draw: () => artsEditor(data, pack) },
  ];
}

/**
 * @param {State} state
 * @param {Data} data
 * @returns {Entry[]}
 */
function entries(state, data) {
  return [
    ...(data.expansion ? expansionEntries(data, data.expansion) : []),
    ...data.tables.map((source) => ({
      group: "Data",
      id: source.file,
      name: source.section ? capitalised(source.section) : source.file,
      draw: () => tableEditor(state, data, source),
    })),
    ...data.lua.map((lua) => ({ group: "Lua", id: lua.file, name: lua.file, draw: () => luaListing(state, lua) })),
  ];
}

/** @param {State} state */
export function edit(state) {
  /** @type {import("../core/jobs.js").Result<Data | null>} */
  const { answer: data, error, isFresh } = orLast("data", want("look", { op: "data" }));
  if (!data)
    return error
      ? diagnostic(error.text)
      : isFresh && h("p.empty", null, "No pack is loaded. Start one with bosswright new.");
  if (!isFresh) holdFields();
  const all = entries(state, data);
  const monsters = data.tables.find(({ section }) => section === "monsters");
  const likelyIds = [chosen.get(), `monster ${state.choice.fight}`, monsters?.file];
  const open = likelyIds.flatMap((likely) => all.filter(({ id }) => id === likely))[0] ?? all[0];
  if (!open) return h("p.empty", null, "This pack has no monster, data file or script yet.");
  const links = all.map(({ group, id, name }, place) => [
    group === all[place - 1]?.group ? [] : h("h3", null, group),
    button(name, () => chosen.set(id), { "aria-current": id === open.id, title: name }),
  ]);
  const locked = !state.writable && h("p.notice", null, "This pack is read-only. Press Copy to edit, at the top.");
  return [
    panel("Pack", [h("span.spacer"), undoEdit(state)], h("nav.scroll", { "aria-label": "What to edit" }, links), {
      class: "contents",
    }),
    h(
      "div.scroll",
      { key: open.id },
      h("fieldset.stack", { disabled: !state.writable, "data-fresh": isFresh }, locked, open.draw()),
    ),
  ];
}
