// The Balance tab.

import { h } from "../core/dom.js";
import { orLast, want } from "../core/jobs.js";
import { setting } from "../core/store.js";
import { button, capitalised, diagnostic, prose, working } from "../core/widgets.js";
import { byLevel, details } from "./charts.js";
import { measured, PLAYERS, report, simulate } from "./reports.js";
import { sliders, triedSets } from "./sliders.js";
import { verdict } from "./verdict.js";

/** The player whose details are drawn. Its fights are played first. */
const watched = setting("watched", "auto");

/**
 * @param {string} player
 * @param {import("../core/jobs.js").Result<Report>} result
 * @param {import("../core/jobs.js").Result<Verdict>} review
 */
function tile(player, { answer, error, isFresh }, review) {
  const needs = review.answer?.players.find(([name]) => name === player)?.[3];
  const figures = answer && [
    h("span.row-of", null, h("b.rate", null, answer.win_rate), h("span.soft", null, answer.interval)),
    h("span.soft", null, `${answer.rounds} rounds, ${answer.hp_left} HP left`),
  ];
  const content = [
    h(
      "span.row-of",
      null,
      h("b", null, capitalised(player)),
      h("span.spacer"),
      isFresh
        ? h("span.soft", { "aria-busy": !review.isFresh }, needs)
        : working(player === "expert" ? "Searching" : "Playing"),
    ),
    h("span.figures", { "aria-busy": !isFresh }, error ? h("span.refusal", null, error.brief) : figures),
  ];
  return button(content, () => watched.set(player), {
    class: "tile",
    "data-player": player,
    "aria-pressed": watched.get() === player,
  });
}

/** @param {State} state */
function guess({ guessed_level: level }) {
  const advice = `Level ${level} is a guess from the enemies' figures, and moves with them between runs. State it in a script with \`intended_level = ${level}\`.`;
  return level !== null && h("p.soft.wide", null, prose(advice));
}

/** @param {State} state */
export function balance(state) {
  if (state.choice.fight === "") return h("p.empty", null, "This pack has no fight to balance yet.");
  const sets = triedSets(state);
  const choice = measured(state, sets);
  // A few fights come first, so that a slider of a slow game soon shows something. The expert would search twice.
  const rough = sets.length > 0 && watched.get() !== "expert" ? simulate(choice, watched.get(), true) : undefined;
  const first = report(state, watched.get(), sets);
  if (!first.isFresh && rough?.answer) first.answer = rough.answer;
  // The rest would only take processor time from the figure that the user is waiting for.
  const results = PLAYERS.map((player) =>
    player === watched.get() ? first : report(state, player, sets, first.isFresh),
  );
  const review = orLast(`review ${choice.fight}`, first.isFresh ? want("search", { op: "review", choice }) : undefined);
  const level = first.answer?.summary.level;
  return [
    h(
      "div.reports.scroll",
      null,
      h(
        "div.tiles.wide",
        { role: "group", "aria-label": "Win rates" },
        PLAYERS.map((player, place) => tile(player, results[place], review)),
      ),
      guess(state),
      first.error && h("div.wide", null, diagnostic(first.error.text)),
      verdict(review),
      level && review.answer?.level_matters !== false && byLevel(choice, level, first.isFresh),
      first.answer && details(choice, watched.get(), first.answer, first.isFresh),
      !state.origin && state.fight?.stand_ins && h("p.soft.wide", null, `This fight ${state.fight.stand_ins}.`),
    ),
    sliders(state),
  ];
}
