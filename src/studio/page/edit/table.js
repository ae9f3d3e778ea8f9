// A file under `data/`, in TOML or CSV: its entries as a table, and the chosen one as a form.

import { h } from "../core/dom.js";
import { freshName, promptForName } from "../core/prompt.js";
import { redraw, setting, store, tab, tell } from "../core/store.js";
import { button, capitalised, panel, singleClickButton, table, textInput } from "../core/widgets.js";
import { chooseFight } from "../frame/choosing.js";
import { isPlain, plainControl, record, schemaOfKey, shapeOf } from "./form.js";
import { luaNote } from "./lua_note.js";
import { Cursor } from "./writing.js";

/** A longer file is narrowed with the filter. */
const MAX_ROWS = 60;
/** The form has the rest. */
const MAX_COLUMNS = 14;

const chosen = setting("entry", "");
/** @type {Record<string, string>} */
const filters = {};
/** A new entry, whose row is scrolled into view once it is drawn. */
let awaitedKey = "";

/** @param {unknown} value */
function isTable(value) {
  return typeof value === "object" && !Array.isArray(value);
}

/**
 * The keys with plain values that most entries have, in the file's order.
 * @param {Fields} entries
 */
function commonKeys(entries) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const entry of Object.values(entries)) {
    for (const [key, value] of Object.entries(entry)) {
      if (typeof value !== "object") counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  const commonest = [...counts].sort(([, one], [, other]) => other - one).slice(0, MAX_COLUMNS);
  return [...counts.keys()].filter((key) => commonest.some(([common]) => common === key));
}

/**
 * @param {Cursor} file
 * @param {Schema | undefined} schema of one entry
 * @param {string[]} keys of the entries to show
 * @param {string} openKey
 */
function grid(file, schema, keys, openKey) {
  const columns = commonKeys(file.value);
  const sample = (/** @type {string} */ column) => Object.values(file.value).find((entry) => column in entry)[column];
  const rows = keys.map((key) => {
    const cells = columns.map((column) => {
      const cell = file.at(key).at(column);
      const shape = shapeOf(schemaOfKey(schema, column), cell.value ?? sample(column));
      // Only the form offers names, since a list of them in each row would be slow.
      return isPlain(shape) ? plainControl(cell, { ...shape, "x-names": undefined }, `${key} ${column}`) : "…";
    });
    return [button(key, () => chosen.set(key), { class: "quiet", "aria-current": key === openKey }), ...cells];
  });
  return h("div.grid", null, table(["key", ...columns], rows));
}

/**
 * @param {string} file
 * @param {string} key of an entry that the editor will have once it has read the file again
 */
function openNew(file, key) {
  delete filters[file];
  awaitedKey = key;
  chosen.set(key);
}

/**
 * A copy always loads, which an empty entry might not.
 * @param {Cursor} file
 * @param {string | undefined} model the key of the entry to copy
 */
function addEntry(file, model) {
  const taken = Object.keys(file.value);
  const about = model ? `It begins as a copy of ${model}. Scripts and other entries call it by this key.` : "";
  const copied = model ? file.value[model] : {};
  promptForName(
    { title: "New entry", about, name: freshName(model ?? "new", taken), verb: "Add", taken, noun: "Key" },
    (key) => file.command([{ path: [key], value: "name" in copied ? { ...copied, name: capitalised(key) } : copied }]),
    (_, key) => openNew(file.file, key),
  );
}

/**
 * @param {Cursor} entry
 * @param {string} key
 */
async function removeEntry(entry, key) {
  if (await entry.remove()) tell(`Removed ${key} from ${entry.file}. Undo edit brings it back.`);
}

/** @param {string} key */
async function fight(key) {
  const isBeingFought = store.state?.choice.fight === key && !store.state.origin;
  if (isBeingFought || !(await chooseFight(key)).error) tab.set("play");
}

/**
 * @param {State} state
 * @param {Data} data
 * @param {DataTable} source
 */
export function tableEditor(state, data, source) {
  const file = new Cursor(data, source.file, [], source.entries);
  const schema = source.schema ?? undefined;
  if (!Object.values(source.entries).every(isTable)) return panel(source.file, null, record(file, { type: "object" }));

  const filter = filters[source.file] ?? "";
  const everyKey = Object.keys(source.entries);
  const matches = (/** @type {string} */ key) =>
    `${key} ${source.entries[key].name ?? ""}`.toLowerCase().includes(filter.toLowerCase());
  const keys = everyKey.filter(matches);
  const openKey = everyKey.includes(chosen.get()) ? chosen.get() : keys[0];
  if (openKey === awaitedKey) {
    awaitedKey = "";
    redraw(() => document.querySelector('.grid [aria-current="true"]')?.scrollIntoView({ block: "nearest" }));
  }

  /** @param {any} event */
  function oninput({ target }) {
    filters[source.file] = target.value;
    redraw();
  }

  const heading = [
    h("span.soft", null, keys.length > MAX_ROWS && `the first ${MAX_ROWS} of ${keys.length}`),
    h("span.spacer"),
    textInput(filter, () => {}, { type: "search", oninput, placeholder: "Filter", "aria-label": "Filter" }),
    state.writable && button("New…", () => addEntry(file, openKey)),
  ];
  const list = panel(source.file, heading, grid(file, schema, keys.slice(0, MAX_ROWS), openKey));
  if (openKey === undefined) return list;

  const entry = file.at(openKey);
  const isFight = source.section === "monsters" && state.pack?.fights.some(({ key }) => key === openKey);
  const actions = [
    h("span.spacer"),
    isFight && button("Fight it", () => fight(openKey), { class: "quiet" }),
    singleClickButton("Remove", () => removeEntry(entry, openKey), {
      class: "quiet",
      "aria-label": `Remove ${openKey}`,
    }),
  ];
  const form = [luaNote(source.keys_in_lua[openKey]), record(entry, schema ?? { type: "object" })];
  return [list, panel(openKey, actions, form, { key: openKey, class: "form" })];
}
