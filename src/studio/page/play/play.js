// The Play tab.

import { PLAYERS } from "../balance/reports.js";
import { h } from "../core/dom.js";
import { act } from "../core/server.js";
import { redraw, setting } from "../core/store.js";
import { asOptions, button, diagnostic, labelled, select } from "../core/widgets.js";
import { draftAt, stopHint } from "./draft.js";
import { fileButtons } from "./files.js";
import { log } from "./log.js";
import { aiming, focusOrders, orders } from "./orders.js";
import { playOn, scene, skip, speed, SPEEDS } from "./playback.js";
import { stage } from "./stage.js";
import { timeline } from "./timeline.js";
import { why } from "./why.js";

const usualPlayer = setting("player", "auto");
/** The player that the user has chosen in place of an opened fight's own. */
let visitPlayer = { visit: "", name: "" };

/**
 * Whom the fight is handed over to, and whose odds are drawn. An opened fight begins with its own player.
 * @param {State} state
 * @param {Fight} fight
 * @returns {{ name: string, set: (name: string) => void }}
 */
function playerOf({ origin }, { seed }) {
  if (!origin?.player) return { name: usualPlayer.get(), set: usualPlayer.set };
  const visit = [origin.words, origin.player, seed].join();
  return {
    name: visitPlayer.visit === visit ? visitPlayer.name : origin.player,
    set(name) {
      visitPlayer = { visit, name };
      redraw();
    },
  };
}

/**
 * @param {string} player
 * @param {string} span
 */
async function handOverTo(player, span) {
  await stopHint();
  playOn({ op: "hand_over", player, span });
}

function undo() {
  skip();
  act({ op: "undo" });
}

/**
 * @param {State} state
 * @param {Fight} fight
 */
function controls(state, fight) {
  const player = playerOf(state, fight);
  const policies = (state.pack?.policies ?? []).filter(({ key }) => key !== "auto").map(({ key }) => `policy:${key}`);
  const handOver = (/** @type {string} */ text, /** @type {string} */ span, /** @type {boolean} */ disabled) =>
    button(text, () => handOverTo(player.name, span), { disabled });
  const isOver = fight.outcome !== null;
  const spans = [
    handOver("Order", "order", !fight.awaiting),
    handOver("Turn", "turn", isOver),
    handOver("Round", "round", isOver),
    handOver("To the end", "fight", isOver),
  ];
  return [
    button("Undo", undo, { disabled: !state.can_undo }),
    labelled("Hand over to", select(player.name, asOptions([...PLAYERS, ...policies]), player.set)),
    h("div.joined", { role: "group", "aria-label": "How much the player plays" }, spans),
    labelled("Speed", select(speed.get(), asOptions(Object.keys(SPEEDS)), speed.set)),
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
    "div.notice.origin",
    null,
    h("p", null, "This is ", h("b", null, origin.words), ` (${details.filter(Boolean).join(", ")}).`),
    button("Back to your fight", () => act({ op: "leave_visit" })),
    typeof origin.failure === "string" &&
      h("div.failure", null, h("b", null, "The test fails:"), diagnostic(origin.failure)),
  );
}

/** If this draw removes or disables the control that has the focus, the focus goes to the orders. */
function keepFocus() {
  const focused = document.activeElement;
  if (!focused?.closest("main.play")) return;
  // A microtask runs once the page has been patched.
  queueMicrotask(() => {
    const now = document.activeElement;
    if (!now || now === document.body || now.matches(":disabled")) focusOrders();
  });
}

/** @param {State} state */
export function play(state) {
  const { fight } = state;
  if (!fight) return h("p.empty", null, "No fight has begun. Add a boss to the pack, or choose a fight above.");
  keepFocus();
  const shown = scene(state, fight);
  const draft = draftAt(state);
  return [
    h("div.field-column", null, stage(fight, shown, aiming(draft)), orders(draft, fight, shown)),
    h("div.log-column", null, origin(state, fight), log(state, shown.lines), why(state, fight)),
    timeline(state, fight, shown, playerOf(state, fight).name, controls(state, fight)),
  ];
}
