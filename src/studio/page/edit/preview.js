// The data as it would be with the change that is being typed or dragged.

import { orLast, want } from "../core/jobs.js";
import { redraw } from "../core/store.js";

/** @type {{ data: Data, file: string, change: Change } | null} */
let pending = null;

/**
 * An `oninput` handler.
 * @param {import("./writing.js").Cursor} cursor
 * @param {(text: string) => unknown} read
 */
export function previewing({ data, file, path }, read) {
  return (/** @type {any} */ event) => {
    pending = event.target.value === "" ? null : { data, file, change: { path, value: read(event.target.value) } };
    redraw();
  };
}

/**
 * @param {Data} data as it is saved
 * @param {string} file
 * @returns {{ shown: Data, error?: Fault, change?: Change }}
 */
export function previewed(data, file) {
  if (pending?.data !== data || pending.file !== file) {
    orLast("preview", { answer: data });
    return { shown: data };
  }
  const { answer, error } = orLast("preview", want("look", { op: "preview", file, changes: [pending.change] }));
  return { shown: answer ?? data, error, change: pending.change };
}
