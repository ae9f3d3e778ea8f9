// The Play tab.

import { PLAYERS } from "../balance/reports.js";
import { h } from "../core/dom.js";
import { act } from "../core/server.js";
import { setting } from "../core/store.js";
import { asOptions, button, labelled, select } from "../core/widgets.js";
import { fileButtons } from "./files.js";
import { log } from "./log.js";
import { orders } from "./orders.js";
import { playOn, scene, skip, speed, SPEEDS } from "./playback.js";
import { stage } from "./stage.js";
import { timeline } from "./timeline.js";
import { why } from "./why.js";

const player = setting("player", "auto");

function undo() {
  skip();
  act({ op: "undo" });
}

/**
 * @param {State} state
 * @param {Fight} fight
 * @param {boolean} isPlaying
 */
function controls(state, fight, isPlaying) {
  const policies = (state.pack?.policies ?? []).filter(({ key }) => key !== "auto").map(({ key }) => `policy:${key}`);
  const handOver = (/** @type {string} */ text, /** @type {string} */ span, /** @type {boolean} */ disabled) =>
    button(text, () => playOn({ op: "hand_over", player: player.get(), span }), { disabled });
  const isOver = fight.outcome !== null;
  const spans = [
    handOver("Order", "order", !fight.awaiting),
    handOver("Turn", "turn", isOver),
    handOver("Round", "round", isOver),
    handOver("To the end", "fight", isOver),
  ];
  return [
    button("Undo", undo),
    labelled("Hand over to", select(player.get(), asOptions([...PLAYERS, ...policies]), player.set)),
    h("div.joined", { role: "group", "aria-label": "How much the player plays" }, spans),
    labelled("Speed", select(speed.get(), asOptions(Object.keys(SPEEDS)), speed.set)),
    isPlaying && button("Skip", skip),
    h("span.spacer"),
    fileButtons(state, fight),
  ];
}

/**
 * @param {State} state
 * @param {Fight} fight
 */
function origin({ origin }, { seed, status }) {
  if (!origin) return null;
  const details = [
    status.level && `level ${status.level}`,
    `seed ${seed}`,
    ...origin.sets,
    origin.has_own_packs && "under the packs that it carries",
  ];
  return h(
    "p.notice.origin",
    null,
    "This is ",
    h("b", null, origin.words),
    ` (${details.filter(Boolean).join(", ")}). Restart goes back to your own fight.`,
  );
}

/** @param {State} state */
export function play(state) {
  const { fight } = state;
  if (!fight) return h("p.empty", null, "No fight has begun. Add a boss to the pack, or choose a fight above.");
  const shown = scene(state, fight);
  // The menu comes before the map, which shows the order being aimed.
  const menu = orders(state, fight);
  return [
    h("div.field-column", null, origin(state, fight), stage(fight, shown), menu),
    h("div.log-column", null, log(state, shown.lines), why(state, fight)),
    timeline(state, fight, player.get(), controls(state, fight, shown.isPlaying)),
  ];
}
