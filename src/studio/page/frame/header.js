// The top bar: the pack, the tabs and whether the page is live.

import { h } from "../core/dom.js";
import { promptForName } from "../core/prompt.js";
import { stop } from "../core/server.js";
import { setting, store, tab, tell } from "../core/store.js";
import { button, capitalised, select } from "../core/widgets.js";
import { testBadge } from "./tests.js";

export const theme = setting("theme", "system");

function copyPack() {
  const about = "The copy is a new folder in the one where the studio was started. The studio then works on it.";
  promptForName(
    { title: "Copy this pack", about, name: "my-copy", verb: "Copy" },
    (name) => ({ op: "copy_pack", name }),
    (_, name) => tell(`The studio now works on the folder ${name}.`),
  );
}

/** @param {State} state */
function standing(state) {
  if (!store.isConnected) return h("span.pill.bad", null, "✕ Stopped");
  if (state.problem) return h("span.pill.bad", null, "✕ Error");
  if (!state.writable)
    return h(
      "span.row-of",
      null,
      h("span.pill", null, "Read-only"),
      state.pack?.files.includes("pack.toml") && button("Copy to edit…", copyPack),
    );
  return state.unwatched
    ? h("span.pill.bad", null, "✕ Not watching")
    : h("span.pill.good", null, "● Watching for saves");
}

/** @param {State} state */
export function header(state) {
  const tabs = ["play", "balance", "edit", "tests"].map((name) =>
    button([capitalised(name), name === "tests" && testBadge(state)], () => tab.set(name), {
      "aria-current": tab.get() === name && "page",
    }),
  );
  /** @type {[string, string][]} */
  const themes = [
    ["system", "System theme"],
    ["light", "Light"],
    ["dark", "Dark"],
  ];
  return h(
    "header.top",
    null,
    h("img", { src: "icon.svg", alt: "Bosswright", width: 24, height: 24 }),
    h("h1", { title: state.label }, state.pack?.name ?? state.label),
    h("nav", { "aria-label": "Views" }, tabs),
    store.pending > 0 && h("span.busy", null, h("span.working", null, "Working"), button("Stop", stop)),
    h("span.spacer"),
    standing(state),
    select(theme.get(), themes, theme.set, { "aria-label": "Theme" }),
  );
}
