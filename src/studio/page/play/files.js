// Replays and tests, into the studio and out of it.

import { h } from "../core/dom.js";
import { freshName, promptForName } from "../core/prompt.js";
import { act } from "../core/server.js";
import { tell } from "../core/store.js";
import { button } from "../core/widgets.js";

/** @param {any} event */
async function openReplay({ target }) {
  const [file] = target.files;
  const text = await file?.text().catch(() => tell(`${file.name} could not be read.`, true));
  if (text !== undefined) act({ op: "open_replay", name: file.name, text });
  target.value = "";
}

/** @param {string} name */
async function downloadReplay(name) {
  const { answer } = /** @type {Reply<string>} */ (await act({ op: "replay" }));
  if (!answer) return;
  const href = URL.createObjectURL(new Blob([answer], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.json` }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {string} stem
 * @param {string[]} files those of the pack
 */
function saveTest(stem, files) {
  const about = "The test gives the same orders, and expects the fight to stand as it does now.";
  const tests = files.flatMap((file) => file.match(/^tests\/(.*)\.luau?$/)?.[1] ?? []);
  promptForName(
    { title: "Save as test", about, name: freshName(stem, tests), verb: "Save" },
    (name) => ({ op: "save_test", name }),
    (file) => tell(`Wrote ${file}.`),
  );
}

/**
 * @param {State} state
 * @param {Fight} fight
 */
export function fileButtons(state, fight) {
  const name = `${
    fight.status.title
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("_") ?? "fight"
  }_${fight.seed}`;
  return [
    h("input", { id: "replay-file", type: "file", hidden: true, onchange: openReplay }),
    button("Open replay…", () => document.getElementById("replay-file")?.click(), { class: "quiet" }),
    button("Download replay", () => downloadReplay(name), { class: "quiet" }),
    state.writable && button("Save as test…", () => saveTest(name, state.pack?.files ?? []), { class: "quiet" }),
  ];
}
