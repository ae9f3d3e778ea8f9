// A form for one entry of a data file, drawn from the game's JSON Schema. Where there is none, the values decide.

import { h } from "../core/dom.js";
import { focusNext, redraw } from "../core/store.js";
import { asOptions, button, chip, labelled, select, textInput } from "../core/widgets.js";

/** @typedef {import("./writing.js").Cursor} Cursor */

/**
 * By a table's place, the keys that the user has added and given no value yet. No value is made up for them.
 * @type {Map<string, string[]>}
 */
const unwrittenKeys = new Map();

/** @param {unknown} value */
function typeOf(value) {
  return Array.isArray(value) ? "array" : typeof value;
}

/** @param {Schema} schema */
function typesOf({ type = "string" }) {
  return [type].flat().map((name) => (name === "integer" ? "number" : name));
}

/**
 * The one schema, of those that `schema` allows, by which `value` is drawn. A missing value takes the fullest form.
 * @param {Schema | undefined} schema
 * @param {unknown} value
 * @returns {Schema}
 */
export function shapeOf(schema, value) {
  const forms = schema?.anyOf ?? (schema ? [schema] : []);
  const form = value === undefined ? forms.at(-1) : forms.find((each) => typesOf(each).includes(typeOf(value)));
  if (!form) return { type: value === undefined ? "string" : typeOf(value) };
  const isNames = typesOf(form).join() === "array,string";
  const type = isNames ? "array" : Array.isArray(form.type) ? typeOf(value ?? 0) : form.type;
  return { ...schema, ...form, description: schema?.description, anyOf: undefined, type };
}

/**
 * The schema of one key of a table.
 * @param {Schema | undefined} schema
 * @param {string} key
 */
export function schemaOfKey(schema, key) {
  const others = typeof schema?.additionalProperties === "object" ? schema.additionalProperties : undefined;
  return schema?.properties?.[key] ?? others;
}

/** @param {Schema} shape */
export function isPlain({ type }) {
  return type !== "object" && type !== "array";
}

/**
 * The names that may go at `cursor`: the entries of the sections that the schema names, and what other entries have.
 * @param {Cursor} cursor
 * @param {Schema} shape
 * @returns {string[]}
 */
function suggestions({ data, path }, shape) {
  const found = new Set((shape["x-names"] ?? []).flatMap((section) => data.names[section] ?? []));
  for (const entry of data.tables.flatMap(({ entries }) => Object.values(entries))) {
    const value = path.slice(1).reduce((table, step) => table?.[String(step)], entry);
    const names = typeOf(value) === "object" ? Object.keys(value) : [value].flat();
    for (const name of names) if (typeof name === "string") found.add(name);
  }
  return [...found];
}

/**
 * A text field that offers `names`, and takes any other.
 * @param {Cursor} cursor
 * @param {string} value
 * @param {string[]} names
 * @param {(text: string) => void} commit
 * @param {Fields} props
 */
function suggesting(cursor, value, names, commit, props) {
  const id = `names-${encodeURIComponent(cursor.place())}`;
  const options = names.map((name) => h("option", { value: name }));
  return h("div", null, textInput(value, commit, { list: id, ...props }), h("datalist", { id }, options));
}

/**
 * The control for a number, a text or a flag. An empty one leaves the key out.
 * @param {Cursor} cursor
 * @param {Schema} shape
 * @param {string} label
 */
export function plainControl(cursor, shape, label) {
  const props = { "aria-label": label, title: shape.description };
  if (shape.enum) return cursor.choice("default", asOptions(shape.enum), props);
  if (shape.type === "boolean") {
    const set = (/** @type {string} */ picked) => cursor.set(picked === "" ? null : picked === "true");
    /** @type {import("../core/widgets.js").Option[]} */
    const options = [
      ["", "default"],
      ["true", "yes"],
      ["false", "no"],
    ];
    return select(String(cursor.value ?? ""), options, set, props);
  }
  if (shape.type !== "string") {
    const step = shape.type === "integer" ? 1 : "any";
    return cursor.number({ ...props, step, min: shape.minimum, max: shape.maximum });
  }
  const commit = (/** @type {string} */ text) => cursor.set(text || null);
  if (!shape["x-names"]) return textInput(cursor.value ?? "", commit, props);
  return suggesting(cursor, cursor.value ?? "", suggestions(cursor, shape), commit, props);
}

/**
 * A table whose keys the author chooses, such as the chance of each status.
 * @param {Cursor} table
 * @param {Schema} shape
 * @param {string} label
 */
function openTable(table, shape, label) {
  const writtenKeys = Object.keys(table.value ?? {});
  const unwritten = (unwrittenKeys.get(table.place()) ?? []).filter((key) => !writtenKeys.includes(key));
  unwrittenKeys.set(table.place(), unwritten);
  const keys = [...writtenKeys, ...unwritten];

  /** @param {string} key */
  function remove(key) {
    if (writtenKeys.includes(key)) table.at(key).remove();
    else unwritten.splice(unwritten.indexOf(key), 1);
    redraw();
  }

  /** @param {string} key */
  function add(key) {
    if (key === "") return;
    if (!keys.includes(key) && !unwrittenKeys.get(table.place())?.includes(key))
      unwrittenKeys.get(table.place())?.push(key);
    // A click elsewhere commits the key too, and then the focus is already where the user wants it.
    const isByKey = document.activeElement?.ariaLabel === `Add to ${label}`;
    if (isByKey) focusNext(`.form input[aria-label^="${CSS.escape(`${label} ${key}`)}"]`);
    else redraw();
  }

  /**
   * Tab leads to the new key's value, as Enter does.
   * @param {any} event
   */
  function onkeydown(event) {
    const key = event.target.value.trim();
    if (event.key !== "Tab" || event.shiftKey || key === "") return;
    event.preventDefault();
    event.target.value = "";
    add(key);
  }

  const rows = keys.map((key) => {
    const control = field(table.at(key), schemaOfKey(shape, key), key, `${label} ${key}`);
    const needed = schemaOfKey(shape, key)?.title ?? "value";
    const warning = unwritten.includes(key) && h("span.pill.warn", null, `not saved until it has a ${needed}`);
    return chip([control, warning], `Remove ${label} ${key}`, () => remove(key));
  });
  const unused = suggestions(table, shape).filter((name) => !keys.includes(name));
  const adder = suggesting(table, "", unused, add, { "aria-label": `Add to ${label}`, placeholder: "add…", onkeydown });
  return [h("span.chips", null, rows), shape.additionalProperties ? adder : null];
}

/**
 * A list, which may be written as its only name.
 * @param {Cursor} list
 * @param {Schema} shape
 * @param {string} label
 */
function listOf(list, shape, label) {
  const isOneName = typeof list.value === "string";
  const values = [list.value ?? []].flat();
  const rows = values.map((value, place) => {
    const element = isOneName ? list : list.at(place);
    const name = String(place + 1);
    const content = typeof value === "string" ? value : field(element, shape.items, name, `${label} ${name}`);
    return chip(content, `Remove ${label} ${typeof value === "string" ? value : name}`, () => element.remove());
  });
  /** @param {string} name */
  function add(name) {
    if (name === "") return;
    if (isOneName) list.set([list.value, name]);
    else list.push(name);
  }
  const unused = suggestions(list, shape).filter((name) => !values.includes(name));
  const adder = values.every((value) => typeof value === "string")
    ? suggesting(list, "", unused, add, { "aria-label": `Add to ${label}`, placeholder: "add…" })
    : button("Add", () => list.push(values.at(-1)), { class: "quiet", "aria-label": `Add to ${label}` });
  return [h("span.chips", null, rows), adder];
}

/**
 * A table whose keys the schema lists. Its plain values come first.
 * @param {Cursor} table
 * @param {Schema} shape
 * @param {string} [label] of the table, unless it is the entry itself
 */
export function record(table, shape, label) {
  const keys = [...new Set([...Object.keys(shape.properties ?? {}), ...Object.keys(table.value ?? {})])];
  keys.sort((one, other) => Number(other === "name") - Number(one === "name"));
  const draw = (/** @type {string} */ key) =>
    field(table.at(key), schemaOfKey(shape, key), key, label ? `${label} ${key}` : key);
  const isPlainKey = (/** @type {string} */ key) => isPlain(shapeOf(schemaOfKey(shape, key), table.value?.[key]));
  const compound = keys.filter((key) => !isPlainKey(key));
  return [h("div.fields", null, keys.filter(isPlainKey).map(draw)), h("div.compounds", null, compound.map(draw))];
}

/**
 * @param {Cursor} cursor
 * @param {Schema | undefined} schema
 * @param {string} name what stands beside the field
 * @param {string} label its whole path, for those who cannot see where it stands
 * @returns {Child}
 */
function field(cursor, schema, name, label) {
  const shape = shapeOf(schema, cursor.value);
  if (isPlain(shape)) {
    const fullForm = Object.keys(schema?.anyOf?.at(-1)?.properties ?? {})[0];
    const expand = () => cursor.set({ [fullForm]: cursor.value });
    const expander = fullForm && button("More", expand, { class: "quiet", "aria-label": `More terms for ${label}` });
    return h("span.row-of", { key: name }, labelled(name, plainControl(cursor, shape, label)), expander);
  }
  const isFreeForm = shape.type === "object" && !shape.properties && !shape.additionalProperties;
  if (isFreeForm && cursor.value === undefined) return [];
  const draw = shape.type === "array" ? listOf : shape.properties || isFreeForm ? record : openTable;
  // A table further in is removed by its own chip.
  const canClear = shape.properties && cursor.value !== undefined && cursor.path.length === 2;
  return h(
    "div.compound",
    { key: name, role: "group", "aria-label": label },
    h("span.soft", { title: shape.description }, name),
    draw(cursor, shape, label),
    canClear && cursor.remover(`Remove ${label}`),
  );
}
