// The Balance tab.

import { h } from "../core/dom.js";
import { setting } from "../core/store.js";
import { button, capitalised, diagnostic, working } from "../core/widgets.js";
import { isPartyChanged } from "../frame/choosing.js";
import { byLevel, details } from "./charts.js";
import { playtest } from "./playtest.js";
import { filling, measured, PLAYERS, report, show, simulate } from "./reports.js";
import { offeredSliders, sliders, triedSets, unsavedNotice } from "./sliders.js";
import { verdict } from "./verdict.js";

/** The player whose details are drawn. Its fights are played first. */
const watched = setting("watched", "auto");
/** The key of the route whose playtest is shown in place of the fight's reports, or nothing. */
const shownRoute = setting("route", "");

/**
 * @param {string} player
 * @param {import("../core/jobs.js").Result<Report>} result
 * @param {import("./reports.js").Filling<Verdict>} review
 */
function tile(player, { answer, error, isFresh }, review) {
  const needs = review.answer?.players.find(([name]) => name === player)?.[3];
  const atLeast = player === "expert" && h("span.soft", { title: "A search may miss a better strategy" }, "at least");
  const figures = answer && [
    h("span.row-of", null, atLeast, h("b.rate", null, answer.win_rate), h("span.soft", null, answer.interval)),
    h("span.soft", null, `${answer.rounds} rounds, ${answer.hp_left} HP left`),
  ];
  const content = [
    h(
      "span.row-of",
      null,
      h("b", null, capitalised(player)),
      h("span.spacer"),
      isFresh
        ? h("span.soft", { "aria-busy": review.isStale }, needs)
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

/**
 * The fault that a player's fights have met, unless an earlier player's have met the same.
 * @param {Choice} choice
 * @param {string} player
 * @param {import("../core/jobs.js").Result<Report>[]} results of every player
 * @param {number} place this player's among them
 */
function fault(choice, player, results, place) {
  const { error } = results[place];
  if (!error || results.findIndex((other) => other.error?.brief === error.brief) < place) return null;
  const words = `a fight in which ${player} meets a fault`;
  const open = () => show({ op: "show", words, choice: { ...choice, seed: error.seed }, player, first_win: false });
  return h("div.wide", null, diagnostic(error.text), error.seed !== undefined && button("Open the fight", open));
}

/** @param {State} state */
function guess({ guessed_level: level }) {
  const advice = `The pack states no level for this fight, so level ${level} is only a guess, and may be far off. Type the level that it is meant for under Level, and press Save level.`;
  return level !== null && h("p.soft.wide", null, advice);
}

/**
 * @param {State} state
 * @param {string[]} sets
 */
function fightReports(state, sets) {
  const choice = measured(state, sets);
  // A few fights come first, so that a slider of a slow game soon shows something. The expert would search twice.
  const rough = sets.length > 0 && watched.get() !== "expert" ? simulate(choice, watched.get(), true) : undefined;
  const first = report(state, watched.get(), sets);
  if (!first.isFresh && rough?.answer) first.answer = rough.answer;
  // The rest would only take processor time from the figure that the user is waiting for.
  const resultOf = (/** @type {string} */ player) =>
    player === watched.get() ? first : report(state, player, sets, first.isFresh);
  // Jobs run in the order wanted, so the expert's search comes after the other players' levels.
  const quickResults = PLAYERS.filter((player) => player !== "expert").map(resultOf);
  /** @type {import("./reports.js").Filling<Verdict>} */
  const review = filling(`review ${choice.fight}`, { op: "review", choice }, first.isFresh);
  const hasLevels = Boolean(first.answer?.summary.level) && review.answer?.level_matters !== false;
  const levels = first.answer && hasLevels && byLevel(choice, first.answer, first.isFresh);
  const results = [...quickResults, resultOf("expert")];
  return [
    h(
      "div.tiles.wide",
      { role: "group", "aria-label": "Win rates" },
      PLAYERS.map((player, place) => tile(player, results[place], review)),
    ),
    guess(state),
    PLAYERS.map((player, place) => fault(choice, player, results, place)),
    verdict(review),
    levels,
    first.answer && details(choice, watched.get(), first.answer, first.isFresh),
    !state.origin && state.fight?.stand_ins && h("p.soft.wide", null, `This fight ${state.fight.stand_ins}.`),
  ];
}

/**
 * The choice between the fight and each of the pack's routes.
 * @param {string[]} routes
 * @param {string} chosen
 */
function subjects(routes, chosen) {
  const choices = ["", ...routes].map((route) =>
    button(route === "" ? "This fight" : `Route: ${capitalised(route)}`, () => shownRoute.set(route), {
      "aria-pressed": route === chosen,
    }),
  );
  return routes.length > 0 && h("div.subjects", { role: "group", "aria-label": "What to balance" }, choices);
}

/** @param {State} state */
export function balance(state) {
  if (state.choice.fight === "") return h("p.empty", null, "This pack has no fight to balance yet.");
  const routes = (state.pack?.routes ?? []).map(({ key }) => key);
  const route = routes.includes(shownRoute.get()) ? shownRoute.get() : "";
  const offered = offeredSliders(state, route);
  const sets = triedSets(offered);
  const reports = route === "" ? fightReports(state, sets) : playtest(route, sets);
  const hasChangedParty = route === "" && isPartyChanged(state.choice);
  const heading = h("div.heading.wide", null, subjects(routes, route), unsavedNotice(state, hasChangedParty, offered));
  return [h("div.reports.scroll", null, heading, reports), sliders(state, offered)];
}
