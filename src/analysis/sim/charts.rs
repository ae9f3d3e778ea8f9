//! The charts of a simulation.

use indexmap::IndexMap;

use super::summary::HpRow;
use super::{RELIABLE, Summary};
use crate::analysis::report::{Chart, Goal, Look, Mark, Point, Series, Shape};

/// A round that fewer than one fight in this many reaches is left off the HP chart.
const RAREST_ROUND: u64 = 50;
/// Each of these players has one look on every page.
const USUAL_PLAYERS: [&str; 3] = ["auto", "novice", "expert"];

/// A line for each player, over a grey one for the player in the other version. `levels` is in rising order.
pub(crate) fn win_rates(levels: &[&Summary], marked_level: Option<u8>) -> Chart {
    let mut players: IndexMap<&str, Vec<&Summary>> = IndexMap::new();
    for summary in levels {
        players.entry(&summary.played_by).or_default().push(summary);
    }
    let mut series = Vec::new();
    let mut rival_series = Vec::new();
    for (index, (player, summaries)) in players.into_iter().enumerate() {
        let usual_number = USUAL_PLAYERS.iter().position(|usual| *usual == player);
        let look = Look::numbered(usual_number.unwrap_or(USUAL_PLAYERS.len() + index));
        let points = summaries.iter().copied().map(win_rate_point).collect();
        series.push(Series::new(player, look, Shape::Dots, points));
        let rival_points = summaries.iter().filter_map(|summary| summary.vs.as_deref()).map(win_rate_point).collect();
        let rival_name = format!("{player}, in the other version");
        rival_series.push(Series::new(rival_name, look.greyed(), Shape::Dots, rival_points));
    }
    series.append(&mut rival_series);

    let lowest = levels.first().copied().map_or(0.0, level_of);
    let highest = levels.last().copied().map_or(0.0, level_of);
    let mut chart = Chart::of_shares("Win rate by level", "party level", (lowest, highest), series);
    chart.marks.extend(marked_level.map(|level| Mark { x: level.into(), text: format!("level {level}") }));
    chart.goals.push(Goal { y: RELIABLE, text: format!("{:.0}%", RELIABLE * 100.0) });
    chart
}

fn level_of(summary: &Summary) -> f64 {
    f64::from(summary.level.unwrap_or(0))
}

fn win_rate_point(summary: &Summary) -> Point {
    let (low, high) = summary.win_rate_ci;
    vec![level_of(summary), summary.win_rate, low, high]
}

/// Each side's HP round by round, and the mean round in which each phase began.
pub(crate) fn hp(summary: &Summary) -> Chart {
    let rows: Vec<&HpRow> = summary.hp.iter().filter(|row| row.fights * RAREST_ROUND >= summary.runs).collect();
    let last_round = rows.last().map_or(0, |row| row.round).max(1) as f64;
    let point = |round: usize, percentiles: [usize; 5]| {
        let [p5, p25, median, p75, p95] = percentiles.map(|hp| hp as f64 / 100.0);
        vec![round as f64, median, p5, p95, p25, p75]
    };
    let party = rows.iter().map(|row| point(row.round, row.party)).collect();
    let monsters = rows.iter().map(|row| point(row.round, row.monsters)).collect();
    let series = vec![
        Series::new("party", Look::PARTY, Shape::Line, party),
        Series::new("monsters", Look::MONSTERS, Shape::Line, monsters),
    ];
    let x_name = "end of round, in only the fights that last so long";
    let mut chart = Chart::of_shares("HP: median, middle 50% and 90%", x_name, (0.0, last_round), series);
    for phase in summary.phases.iter().filter(|phase| phase.escalation != "phase 1") {
        if let Some(round) = phase.round.mean.filter(|round| *round <= last_round) {
            chart.marks.push(Mark { x: round, text: phase.escalation.clone() });
        }
    }
    chart
}

/// A bar for each round in which fights ended. The wins' bars are drawn over those of all fights.
pub(crate) fn rounds(summary: &Summary) -> Chart {
    let bars = |counts: &[u64]| {
        let ended = (0..).map(f64::from).zip(counts).filter(|(_, count)| **count > 0);
        ended.map(|(round, count)| vec![round, *count as f64 / summary.runs as f64]).collect()
    };
    let mut series = vec![Series::new("won", Look::PARTY, Shape::Bars, bars(&summary.rounds_to_win.counts))];
    if summary.wins < summary.runs {
        series.push(Series::new("not won", Look::MONSTERS, Shape::Bars, bars(&summary.rounds.counts)));
    }
    let shortest = summary.rounds.min.unwrap_or(0) as f64;
    let longest = summary.rounds.max.unwrap_or(0) as f64;
    Chart::of_shares("Length of a fight", "last round", (shortest - 0.9, longest + 0.9), series).zoomed()
}

/// Each curve is the total EXP that levels 2 and up need.
pub(crate) fn exp_curves(own: &[i64], original: &[i64]) -> Chart {
    let points = |curve: &[i64]| (2..).zip(curve).map(|(level, total)| vec![f64::from(level), *total as f64]).collect();
    let series = vec![
        Series::new("this pack", Look::PARTY, Shape::Line, points(own)),
        Series::new("retail", Look::MONSTERS.greyed(), Shape::Line, points(original)),
    ];
    Chart::of_counts("Total EXP by level", "level", (1.0, own.len() as f64 + 1.0), series)
}
