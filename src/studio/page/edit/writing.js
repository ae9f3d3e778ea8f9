// Sending changes to a pack's TOML, and fields that do so.

import { h } from "../core/dom.js";
import { act } from "../core/server.js";
import { button, checkbox, numberInput, select } from "../core/widgets.js";

/**
 * The files as the user has seen them: as they were drawn, and then as this page's own edits left them.
 * @type {WeakMap<Data, Stamps>}
 */
const seen = new WeakMap();

/**
 * @param {Data} data what the user was looking at
 * @param {string} file
 * @param {Change[]} changes
 */
export async function write(data, file, changes) {
  const { error, state } = await act(() => ({ op: "edit", file, changes, stamps: seen.get(data) ?? data.stamps }));
  if (!error && state?.pack) seen.set(data, state.pack.stamps);
  return !error;
}

/** @param {State} state */
export function undoEdit({ undoable }) {
  return button("Undo edit", () => act({ op: "undo_edit" }), {
    class: "quiet",
    disabled: !undoable,
    title: undoable && `In ${undoable}`,
  });
}

/** One place in a TOML file, which need not be written yet. */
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

  /** @param {string | number} step */
  at(step) {
    return new Cursor(this.data, this.file, [...this.path, step], this.value?.[step]);
  }

  /** @returns {Cursor[]} */
  elements() {
    return (this.value ?? []).map((/** @type {unknown} */ _, /** @type {number} */ place) => this.at(place));
  }

  /** @param {unknown} value null removes it */
  set(value) {
    return write(this.data, this.file, [{ path: this.path, value }]);
  }

  /** @param {Fields} values keys of this table, set in one edit */
  setKeys(values) {
    return write(
      this.data,
      this.file,
      Object.entries(values).map(([key, value]) => ({ path: [...this.path, key], value })),
    );
  }

  /** @param {unknown} value */
  push(value) {
    return this.at(this.elements().length).set(value);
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
    return button(h("span", { "aria-hidden": true }, "✕"), () => this.set(null), {
      class: "quiet",
      "aria-label": label,
      title: label,
    });
  }
}
