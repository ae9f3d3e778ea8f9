// The data as it would be with the change that is being typed or dragged.

import { orLast, want } from "../core/jobs.js";
import { redraw } from "../core/store.js";

/** @type {{ file: string, stamp: string, change: Change } | null} */
let pending = null;

/**
 * An `oninput` handler.
 * @param {import("./writing.js").Cursor} cursor
 * @param {(text: string) => unknown} read
 */
export function previewing({ data, file, path }, read) {
  return (/** @type {any} */ { target }) => {
    const change = { path, value: read(target.value) };
    pending = target.value === "" ? null : { file, stamp: data.stamps[file], change };
    redraw();
  };
}

/**
 * @param {Data} data as it is saved
 * @param {Expansion} saved its part for the expansion-pack format
 * @param {string} file
 * @returns {{ shown: Expansion, error?: Fault, change?: Change }}
 */
export function previewed(data, saved, file) {
  if (pending?.file !== file || pending.stamp !== data.stamps[file]) {
    // Otherwise an undo, which brings the old stamp back, would bring the preview back too.
    pending = null;
    orLast("preview", { answer: data });
    return { shown: saved };
  }
  const { answer, error } = orLast("preview", want("look", { op: "preview", file, changes: [pending.change] }));
  return { shown: answer?.expansion ?? saved, error, change: pending.change };
}
