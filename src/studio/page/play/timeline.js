// The fight round by round, with the chance to win from each. Dragging it goes back and forth.

import { chart, legend, SHARE } from "../core/chart.js";
import { h } from "../core/dom.js";
import { want } from "../core/jobs.js";
import { act } from "../core/server.js";
import { capitalised } from "../core/widgets.js";
import { skip } from "./playback.js";

const MAX_LABELS = 20;

/**
 * Where the handle is while the server catches up.
 * @type {{ key: string, place: number } | null}
 */
let dragged = null;

/**
 * Of the points that a drag passes while a request is out, only the last is sent.
 * @param {Point[]} points
 * @param {number} place
 */
async function seek(points, place) {
  const isSeeking = dragged !== null;
  dragged = { key: points[place].key, place };
  skip();
  if (isSeeking) return;
  for (let sent = ""; sent !== dragged.key;) {
    sent = dragged.key;
    await act({ op: "seek", key: sent });
  }
  dragged = null;
}

/** @param {Point} point */
function nameOf({ outcome, is_furthest, round }) {
  return outcome ? capitalised(outcome) : is_furthest ? `During round ${round}` : `Round ${round}`;
}

/**
 * @param {Reply<Odds> | undefined} odds
 * @param {string} playerName
 */
function chanceWords(odds, playerName) {
  if (odds?.error)
    return ` · if ${playerName} plays on, some fights stop at a fault: ${odds.error.brief.split("\n")[0]}`;
  const chance = odds?.answer?.words ?? "…";
  return chance && ` · win chance ${chance} if ${playerName} plays on`;
}

/**
 * What began in the course of a round is marked within that round.
 * @param {Point} point
 * @param {number} place
 */
function stageMarks({ begun, begun_at_opening }, place) {
  const earlier = begun.filter((name) => !begun_at_opening.includes(name));
  const mark = (/** @type {string[]} */ names, /** @type {number} */ x) =>
    names.length > 0 ? [{ x, text: [...new Set(names)].join(", "), look: "" }] : [];
  return place === 0 ? mark(begun, 0) : [...mark(earlier, place - 0.5), ...mark(begun_at_opening, place)];
}

/**
 * The last point that playback has reached.
 * @param {Point[]} points
 * @param {number} round
 */
function reachedIn(points, round) {
  const hasBegun = (/** @type {Point} */ point) => !point.is_furthest && !point.outcome && point.round <= round;
  return Math.max(points.findLastIndex(hasBegun), 0);
}

/**
 * @param {State} state
 * @param {Fight} fight
 * @param {import("./playback.js").Scene} scene
 * @param {string} player whose chances are drawn
 * @param {Child} controls
 */
export function timeline(state, { course }, scene, player, controls) {
  // While events play, the rounds that are still to come stay off the chart.
  const present = scene.isPlaying ? reachedIn(course.points, scene.round) : course.present;
  const points = scene.isPlaying ? course.points.slice(0, present + 1) : course.points;
  const playerName = player.replace(/^policy:/, "").replaceAll("_", " ");
  const oddsAt = (/** @type {Point} */ { key, won }) =>
    /** @type {Reply<Odds> | undefined} */ (
      won === null
        ? want(player === "expert" ? "search" : "sim", { op: "odds", key, player }, state.openings)
        : { answer: { win_rate: won, words: "" } }
    );
  const odds = points.map(oddsAt);
  // The line grows from the left, and bridges no round that is still to come.
  const known = odds.includes(undefined) ? odds.slice(0, odds.indexOf(undefined)) : odds;
  const hp = (/** @type {"party" | "monsters"} */ side) =>
    points.map((point, place) => [place, point[side][0] / (point[side][1] || 1)]);
  /** @type {import("../core/chart.js").Series[]} */
  const series = [
    { name: "Party HP", look: "party", points: hp("party") },
    { name: "Enemy HP", look: "monsters", points: hp("monsters") },
    {
      name: `Win chance of ${playerName}`,
      look: "chance",
      shape: "dots",
      points: known.flatMap((reply, place) => (reply?.answer ? [[place, reply.answer.win_rate]] : [])),
    },
  ];

  const marks = points.flatMap(stageMarks);
  const changedRound = state.replayed?.round ?? null;
  if (changedRound !== null)
    marks.push({ x: Math.max(0, changedRound - 1), text: "first difference", look: "changed" });

  const lastPlace = course.points.length - 1;
  const place = Math.min(dragged?.place ?? present, points.length - 1);
  const last = Math.max(lastPlace, 1);
  const here = points[place];
  const oninput = (/** @type {any} */ event) => seek(course.points, Math.min(Number(event.target.value), lastPlace));
  const handle = { type: "range", min: 0, max: last, value: place, oninput, disabled: lastPlace < 1 };
  const over = [
    h("span.future", { style: { left: `${(100 * place) / last}%` } }),
    h("input.scrub", { ...handle, "aria-label": "Timeline", "aria-valuetext": here && nameOf(here) }),
  ];
  const every = Math.ceil(course.points.length / MAX_LABELS);
  /** @type {[number, string][]} */
  const labels = points.map((point, x) => [x, point.outcome ? "end" : point.is_furthest ? "" : String(point.round)]);
  const xTicks = labels.filter(([x]) => x % every === 0);
  const reading = here && h("output.soft", null, h("b", null, nameOf(here)), chanceWords(odds[place], playerName));
  return h(
    "section.panel.timeline",
    { "aria-label": "Rewind" },
    h("header", null, controls),
    chart({
      label: "Both sides' HP and the chance to win, by round",
      x: [0, last],
      ...SHARE,
      series,
      xTicks,
      marks,
      over,
    }),
    h("footer", null, reading, h("span.spacer"), legend(series)),
  );
}
