// The bar that chooses the fight, which every tab is about.

import { PLAYERS, report } from "../balance/reports.js";
import { h } from "../core/dom.js";
import { act } from "../core/server.js";
import { tab } from "../core/store.js";
import { button, checkbox, labelled, numberInput, select, textInput } from "../core/widgets.js";

/** @typedef {(change: Partial<Choice>) => void} Start */

/**
 * @param {Choice} choice
 * @param {Pack["heroes"]} heroes
 * @param {Start} start
 */
function party(choice, heroes, start) {
  const boxes = heroes.map(([key, name]) =>
    checkbox(name, choice.heroes.includes(key), (isIn) =>
      start({
        heroes: heroes
          .map(([other]) => other)
          .filter((other) => (other === key ? isIn : choice.heroes.includes(other))),
      }),
    ),
  );
  const give = (/** @type {string} */ text) =>
    start({
      give: text
        .split(",")
        .map((name) => name.trim())
        .filter(Boolean),
    });
  const names = heroes.filter(([key]) => choice.heroes.includes(key)).map(([, name]) => name);
  const summary = [names.join(", ") || "Usual", ...choice.give].join(" + ");
  const opener = h("button", { type: "button", popovertarget: "party", "aria-label": `Party: ${summary}` }, summary);
  const sheet = h(
    "div.sheet",
    { id: "party", popover: "auto" },
    h("fieldset", null, h("legend", null, "Heroes (none ticked: the usual party)"), boxes),
    labelled(
      "Give spells, gear or items",
      textInput(choice.give.join(", "), give, { placeholder: "Names, with commas" }),
    ),
  );
  return h("div.party", null, h("span.field", null, h("span", null, "Party"), opener), sheet);
}

/**
 * Each player's win rate, so that a save changes the verdict in plain sight.
 * @param {State} state
 */
function rates(state) {
  const figures = PLAYERS.map((player) => {
    const { answer, error, isFresh } = report(state, player, []);
    return h(
      "span",
      { "aria-busy": !isFresh },
      `${player} `,
      h("b", null, error ? "fault" : (answer?.win_rate ?? "…")),
    );
  });
  return button([h("span.soft", null, "Wins"), figures], () => tab.set("balance"), {
    class: "rates",
    title: "Open Balance",
  });
}

/**
 * @param {State} state
 * @param {Pack} pack
 */
export function setup(state, pack) {
  const { choice } = state;
  /** @type {Start} */
  const start = (change) => act({ op: "start", choice: { ...choice, ...change } });
  // A formation with no label has its key for a name.
  const named = (/** @type {Row} */ row) => (/^[a-z0-9_]*$/.test(row.name) ? row.key : `${row.name} (${row.key})`);
  const fights = select(
    choice.fight,
    pack.fights.map((row) => [row.key, named(row)]),
    (fight) => start({ fight, level: null, heroes: [], give: [] }),
  );
  const usualLevel = state.guessed_level ?? (state.origin ? null : state.fight?.status.level);
  const level = numberInput(choice.level, (level) => start({ level }), {
    min: 1,
    max: 99,
    placeholder: usualLevel ?? "own",
  });
  const seed = textInput(choice.seed, (seed) => start({ seed }), { class: "seed", inputmode: "numeric" });
  return h(
    "div.setup",
    { role: "group", "aria-label": "The fight" },
    labelled("Fight", fights),
    labelled("Level", level),
    pack.heroes.length > 0 && party(choice, pack.heroes, start),
    labelled("Seed", seed),
    button("Restart", () => start({})),
    h("span.spacer"),
    choice.fight !== "" && tab.get() !== "balance" && rates(state),
  );
}
