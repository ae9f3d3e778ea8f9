// `sim`'s charts and tables.

import { chart, legend, SHARE } from "../core/chart.js";
import { h } from "../core/dom.js";
import { button, capitalised, panel, table } from "../core/widgets.js";
import { PLAYERS, show, simulate } from "./reports.js";

/** The levels that are played around the chosen one, the nearest first. */
const LEVEL_STEPS = [0, -2, 2, -4, 4, -8, 8];
/** The places of the median and the 5th and 95th percentiles in a row of HP. */
const PERCENTILES = [2, 0, 4];

/**
 * @param {Choice} choice
 * @param {number} level
 * @param {boolean} isWanted whether the fights may begin
 */
export function byLevel(choice, level, isWanted) {
  const levels = LEVEL_STEPS.map((step) => level + step).filter((it) => it >= 1 && it <= 99);
  /** @type {import("../core/chart.js").Series[]} */
  const series = PLAYERS.map((player) => {
    const played = (isWanted ? levels : []).flatMap((it) => {
      const summary = (
        it === level ? simulate(choice, player, false) : simulate({ ...choice, level: it }, player, true)
      )?.answer?.summary;
      return summary ? [[it, summary.win_rate, ...summary.win_rate_ci]] : [];
    });
    return { name: player, look: player, shape: "dots", points: played.toSorted(([a], [b]) => a - b) };
  });
  const [label, marks] = ["Win rate by level", [{ x: level, text: `level ${level}` }]];
  return panel(
    label,
    legend(series),
    chart({ label, x: [Math.min(...levels), Math.max(...levels)], ...SHARE, series, marks }),
  );
}

/** @param {Report} report */
function rounds({ summary }) {
  const points = summary.rounds.counts
    .map((count, round) => [round, count / summary.runs])
    .filter(([, share]) => share > 0);
  const top = Math.ceil(Math.max(...points.map(([, share]) => share)) * 10) / 10;
  /** @type {[number, number]} */
  const x = [(points[0]?.[0] ?? 1) - 0.6, (points.at(-1)?.[0] ?? 1) + 0.6];
  return chart({
    label: "The share of fights that end in each round",
    x,
    ...SHARE,
    top,
    series: [{ name: "Fights", look: "party", shape: "bars", points }],
  });
}

/** @param {Report} report */
function hp({ summary }) {
  const side = (/** @type {"party" | "monsters"} */ look, /** @type {string} */ name) => ({
    name,
    look,
    points: summary.hp.map((row) => [row.round, ...PERCENTILES.map((place) => row[look][place] / 100)]),
  });
  return [side("party", "Party"), side("monsters", "Enemies")];
}

/**
 * @param {Choice} choice
 * @param {string} player
 * @param {Report} report
 * @param {boolean} isFresh
 */
export function details(choice, player, report, isFresh) {
  const [series, stale] = [hp(report), { "aria-busy": !isFresh }];
  const label = "HP by round: the median, and 90% of fights";
  const hpChart = chart({
    label,
    x: [report.summary.hp[0]?.round ?? 0, report.summary.hp.at(-1)?.round ?? 1],
    ...SHARE,
    series,
  });
  const outliers = report.outliers.map(({ name, seed, rounds }) => {
    const open = () =>
      show(`the ${name.replaceAll("_", " ")} of ${player}`, { choice: { ...choice, seed }, player, first_win: false });
    return button(
      [
        h("b", null, capitalised(name)),
        h("small", null, `seed ${seed}, ${rounds} ${rounds === 1 ? "round" : "rounds"}`),
      ],
      open,
      { disabled: !isFresh },
    );
  });
  const idle = report.summary.never_ran.map(({ name, source }) =>
    source ? `${name} (${source.file}:${source.line})` : name,
  );
  const moves = [
    table(["Move", "Uses a fight", "Damage a use", "Healing a use", "Source"], report.moves),
    idle.length > 0 && h("p.soft", null, `Never ran: ${idle.join("; ")}`),
  ];
  const whose = h("span.soft", null, player);
  return [
    panel("HP by round", [whose, legend(series)], hpChart, stale),
    panel("Rounds", whose, rounds(report), stale),
    panel(
      "Outliers",
      [whose, h("span.soft", null, "· click one to open it")],
      h("div.outliers", null, outliers),
      stale,
    ),
    panel("Enemy moves", whose, moves, { ...stale, class: "wide" }),
  ];
}
