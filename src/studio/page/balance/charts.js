// `sim`'s charts and tables.

import { legend, plot } from "../core/chart.js";
import { h } from "../core/dom.js";
import { button, capitalised, panel, table } from "../core/widgets.js";
import { PLAYERS, show, simulate, simulateAtLevel } from "./reports.js";

/** The levels that are played around the chosen one, the nearest first. */
const LEVEL_STEPS = [0, -2, 2, -4, 4, -8, 8];

/**
 * @param {import("../core/chart.js").ChartData} data
 * @param {Child} [note] what stands beside the title
 * @param {Fields} [props]
 */
export function chartPanel(data, note, props) {
  return panel(data.title, [note, legend(data.series)], plot(data), props);
}

/**
 * Each report brings one point of the chart, and they are joined here as they come.
 * @param {Choice} choice
 * @param {Report} chosen a report at the chosen level
 * @param {boolean} isWanted whether the fights may begin
 */
export function byLevel(choice, chosen, isWanted) {
  const chosenLevel = chosen.summary.level ?? 1;
  const levels = LEVEL_STEPS.map((step) => chosenLevel + step).filter((level) => level >= 1 && level <= 99);
  const series = [];
  let isRough = false;
  const players = isWanted ? PLAYERS : [];
  /** @type {(player: string, level: number, brief: boolean) => Reply<Report> | undefined} */
  const play = (player, level, brief) =>
    level === chosenLevel ? simulate(choice, player, false) : simulateAtLevel(choice, player, level, brief);
  const roughReplies = players.map((player) => levels.map((level) => play(player, level, true)));
  for (const [number, player] of players.entries()) {
    const fullReplies = levels.map((level) => play(player, level, false));
    isRough ||= fullReplies.includes(undefined);
    const replies = fullReplies.map((reply, place) => reply ?? roughReplies[number][place]);
    const pieces = replies.flatMap((reply) => reply?.answer?.by_level.series ?? []);
    const points = pieces.flatMap((piece) => piece.points).toSorted(([left], [right]) => left - right);
    if (pieces.length > 0) series.push({ ...pieces[0], points });
  }
  const note = isRough && h("span.soft", null, "rough so far");
  return chartPanel({ ...chosen.by_level, x: [Math.min(...levels), Math.max(...levels)], series }, note);
}

/**
 * @param {Choice} choice
 * @param {string} player
 * @param {Report} report
 * @param {boolean} isFresh
 */
export function details(choice, player, report, isFresh) {
  const stale = { "aria-busy": !isFresh };
  const outliers = report.outliers.map(({ name, seed, rounds }) => {
    const words = `the ${name.replaceAll("_", " ")} of ${player}`;
    const open = () => show({ op: "show", words, choice: { ...choice, seed }, player, first_win: false });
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
  const moves = table(
    ["Move", "Uses a fight", "Damage a use", "Healing a use", "Damage a fight", "Source"],
    report.moves,
  );
  const whose = h("span.soft", null, player);
  return [
    report.charts.map((data) => chartPanel(data, whose, stale)),
    panel(
      "Outliers",
      [whose, h("span.soft", null, "· click one to open it")],
      h("div.outliers", null, outliers),
      stale,
    ),
    panel("Enemy moves", whose, moves, { ...stale, class: "wide" }),
    idle.length > 0 && panel("Never ran", whose, h("p.soft", null, idle.join("; ")), { ...stale, class: "wide" }),
    report.falls.length > 0 &&
      panel("Falls", whose, table(["Hero", "Of fights", "Felled by"], report.falls), { ...stale, class: "wide" }),
  ];
}
