// Sending changes to a pack's TOML and sheets, and fields that do so.
//
// An edit carries the stamp of the file as the user saw it. The server finds the same target in the file as it now is.

import { act } from "../core/server.js";
import { tell } from "../core/store.js";
import { button, checkbox, numberInput, removeButton, select } from "../core/widgets.js";

/**
 * The values that an unticked box or another kind took out of a file, by their place. Ticking again puts them back.
 * @type {Map<string, unknown>}
 */
const setAside = new Map();
/**
 * The removals that are on their way. Until the list is drawn again, another click would be for the same element.
 * @type {Set<string>}
 */
const removing = new Set();

/** @param {State} state */
export function undoEdit({ undoable }) {
  async function undo() {
    const { answer, error } = await act({ op: "undo_edit" });
    if (!error) tell(String(answer));
  }
  return button("Undo edit", undo, {
    class: "quiet",
    disabled: !undoable,
    title: undoable && `In ${undoable}`,
  });
}

/** One place in a file, which need not be written yet. */
export class Cursor {
  /**
   * @param {Data} data
   * @param {string} file
   * @param {Path} path
   * @param {any} value what is written there
   */
  constructor(data, file, path, value) {
    this.data = data;
    this.file = file;
    this.path = path;
    this.value = value;
  }

  /** @param {Path[number]} step */
  at(step) {
    return new Cursor(this.data, this.file, [...this.path, step], step === null ? undefined : this.value?.[step]);
  }

  /** @returns {Cursor[]} */
  elements() {
    return (this.value ?? []).map((/** @type {unknown} */ _, /** @type {number} */ place) => this.at(place));
  }

  /** @param {Change[]} changes */
  command(changes) {
    return { op: "edit", file: this.file, stamp: this.data.stamps[this.file], changes };
  }

  /**
   * @param {Change[]} changes
   * @returns {Promise<boolean>} whether they were written
   */
  async write(changes) {
    const { error } = await act(this.command(changes));
    if (error) tell(`${this.file} is unchanged.\n${error.text}`, true);
    return !error;
  }

  /** @param {unknown} value null removes it */
  set(value) {
    return this.write([{ path: this.path, value }]);
  }

  /** @param {Fields} values keys of this table, set in one edit. A key that is removed is set aside. */
  setKeys(values) {
    for (const [key, value] of Object.entries(values)) {
      const old = this.at(key);
      if (value === null && old.value !== undefined) setAside.set(old.place(), old.value);
    }
    return this.write(Object.entries(values).map(([key, value]) => ({ path: [...this.path, key], value })));
  }

  place() {
    return JSON.stringify([this.file, this.path]);
  }

  /** @param {unknown} otherwise what to give if no value of this place was set aside */
  formerValue(otherwise) {
    return setAside.get(this.place()) ?? otherwise;
  }

  /** @param {unknown} value */
  push(value) {
    return this.at(null).set(value);
  }

  /** @returns {Promise<boolean>} whether this call removed it */
  async remove() {
    const removal = this.data.stamps[this.file] + this.place();
    if (removing.has(removal)) return false;
    removing.add(removal);
    const isRemoved = await this.set(null);
    removing.delete(removal);
    return isRemoved;
  }

  /** @param {Fields} [props] */
  number(props) {
    return numberInput(this.value, (value) => this.set(value), props);
  }

  /**
   * @param {string} unset what it means to leave the key out
   * @param {import("../core/widgets.js").Option[]} options
   * @param {Fields} [props]
   */
  choice(unset, options, props) {
    return select(this.value ?? "", [["", unset], ...options], (value) => this.set(value || null), props);
  }

  /** @param {string} label */
  flag(label) {
    return checkbox(null, this.value === true, (isOn) => this.set(isOn || null), { "aria-label": label });
  }

  /** @param {string} label */
  remover(label) {
    return removeButton(label, () => this.remove());
  }
}
