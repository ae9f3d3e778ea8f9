// The bar that chooses the fight, which every tab is about.

import { measured, PLAYERS, simulate } from "../balance/reports.js";
import { h } from "../core/dom.js";
import { orLast } from "../core/jobs.js";
import { act } from "../core/server.js";
import { tab, tell } from "../core/store.js";
import { button, labelled, numberInput, select, textInput } from "../core/widgets.js";
import { chooseFight, isPartyChanged, start } from "./choosing.js";
import { party, partyMenu } from "./party.js";

/** @param {State} state */
function ratesHeading({ is_loaded, choice }) {
  if (!is_loaded) return "Wins, before the fault";
  return isPartyChanged(choice) ? "Wins, this party" : "Wins, as saved";
}

/**
 * Each player's win rate, so that a save changes the verdict in plain sight.
 * @param {State} state
 */
function rates(state) {
  const figures = PLAYERS.map((player) => {
    // Balance's last answer may be that of a slider, so this has a slot of its own.
    const reply = simulate(measured(state, []), player, false);
    const { answer, error, isFresh } = orLast(`saved ${player} ${state.choice.fight}`, reply);
    // A search takes so long that its last result would pass for the new one.
    const shown = isFresh || player !== "expert" ? answer : undefined;
    return h(
      "span",
      { "aria-busy": !isFresh || !state.is_loaded },
      player === "expert" ? "expert ≥ " : `${player} `,
      h("b", null, error ? "fault" : (shown?.win_rate ?? "…")),
    );
  });
  return button([h("span.soft", null, ratesHeading(state)), figures], () => tab.set("balance"), {
    class: "rates",
    title: "Open Balance",
  });
}

async function saveLevel() {
  const { answer, error } = await act({ op: "save_level" });
  if (!error) tell(answer ? `Wrote intended_level to ${answer}.` : "The pack states that level already.");
}

/**
 * @param {State} state
 * @param {Pack} pack
 */
export function setup(state, pack) {
  const { choice } = state;
  const { answer: menu, isFresh } = partyMenu(state);
  // A formation with no label has its key for a name.
  const named = (/** @type {Row} */ row) => (/^[a-z0-9_]*$/.test(row.name) ? row.key : `${row.name} (${row.key})`);
  const fights = select(
    choice.fight,
    pack.fights.map((row) => [row.key, named(row)]),
    chooseFight,
  );
  const usualLevel = state.guessed_level ?? (state.origin ? null : state.fight?.status.level);
  const level = numberInput(choice.level, (level) => start(() => ({ level })), {
    min: 1,
    max: 99,
    placeholder: usualLevel ?? "usual",
  });
  const hasLevels = menu?.has_levels !== false || choice.level !== null;
  const isGuess = choice.level === null && state.guessed_level !== null;
  const guessNote =
    isGuess && h("span.pill.warn", { title: "The pack states no intended_level" }, "the level is a guess");
  // The button is always there, so that it can be clicked straight after typing, and nothing moves under the pointer.
  const saveHint = "Write it as the fight's intended_level";
  const saver = state.writable && button("Save level", saveLevel, { class: "quiet", title: saveHint });
  const seed = textInput(choice.seed, (seed) => start(() => ({ seed })), { class: "seed", inputmode: "numeric" });
  return h(
    "div.setup",
    { role: "group", "aria-label": "The fight" },
    labelled(state.origin ? "Your fight" : "Fight", fights),
    hasLevels && [labelled("Level", level), saver],
    menu && party(choice, menu, isFresh),
    labelled("Seed", seed),
    button("Restart", () => start(() => ({}))),
    hasLevels && guessNote,
    pack.sets.map((set) => h("code.pill.warn", { title: "From the command line" }, `--set ${set}`)),
    h("span.spacer"),
    choice.fight !== "" && !state.origin && tab.get() !== "balance" && rates(state),
  );
}
