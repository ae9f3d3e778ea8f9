//! The charts of the levels, the supplies and the danger along a route.

use super::Report;
use super::tally::{Conditions, mean_of_parts};
use crate::analysis::report::{Chart, Look, Point, Series, Shape};
use crate::analysis::sim::Mean;
use crate::engine::route::Errand;

/// The x axis names at most about this many stops.
const MAX_TICKS: usize = 14;

/// `reports` are of one route, and each has a line on every chart. A figure that the game lacks has no chart.
pub(crate) fn charts(reports: &[Report]) -> Vec<Chart> {
    let Some(first) = reports.first() else { return Vec::new() };
    let counts = |figure: fn(&Conditions) -> Mean| lines(reports, |report| on_arrival(report, figure, f64::INFINITY));
    let shares = |figure: fn(&Conditions) -> Mean| lines(reports, |report| on_arrival(report, figure, 1.0));
    let mut levels = counts(|party| mean_of_parts(party.level));
    levels.insert(0, Series::new("intended", Look::PARTY.greyed(), Shape::Rings, intended_levels(first)));
    let items = counts(|party| Mean { mean: party.items().map(|(_, count)| count.mean).sum(), error: None });

    let stop_count = first.route().stops.len();
    let span = (0.7, stop_count as f64 + 1.3);
    let mut charts = vec![
        Chart::of_counts("Level on arrival", "stop", span, levels),
        Chart::of_shares("Wiped out on the first try", "stop", span, lines(reports, wipes)).zoomed(),
        Chart::of_shares("HP on arrival", "stop", span, shares(|party| mean_of_parts(party.hp))),
        Chart::of_shares("MP on arrival", "stop", span, shares(|party| mean_of_parts(party.mp))),
        Chart::of_counts("Items in the bag on arrival", "stop", span, items),
        Chart::of_counts("Gold on arrival", "stop", span, counts(|party| party.gold.mean())),
    ];
    charts.retain(|chart| !chart.is_empty());
    for chart in &mut charts {
        chart.x_ticks = Some(stop_ticks(stop_count));
    }
    charts
}

/// The stops' numbers, and `end`.
fn stop_ticks(stop_count: usize) -> Vec<(f64, String)> {
    let stride = stop_count.div_ceil(MAX_TICKS).max(1);
    let numbers = (1..=stop_count + 1 - stride).step_by(stride);
    let mut ticks: Vec<(f64, String)> = numbers.map(|number| (number as f64, number.to_string())).collect();
    ticks.push((stop_count as f64 + 1.0, "end".to_owned()));
    ticks
}

/// A line for each style. The other version's lines come last, so that they lie under the pack's own.
fn lines(reports: &[Report], points_of: impl Fn(&Report) -> Vec<Point>) -> Vec<Series> {
    let mut series = Vec::new();
    let mut rival_series = Vec::new();
    for (number, report) in reports.iter().enumerate() {
        let look = Look::numbered(number);
        series.push(Series::new(report.style().name(), look, Shape::Dots, points_of(report)));
        if let Some((rival, _)) = &report.rival {
            let name = format!("{}, in the other version", report.style().name());
            rival_series.push(Series::new(name, look.greyed(), Shape::Dots, points_of(rival)));
        }
    }
    series.append(&mut rival_series);
    series
}

/// The figure at each stop, with its interval. No interval passes `greatest`.
fn on_arrival(report: &Report, figure: fn(&Conditions) -> Mean, greatest: f64) -> Vec<Point> {
    let arrivals = report.tally.stops.iter().map(|stop| &stop.arrival).chain([&report.tally.end]);
    let mut points = Vec::new();
    for (number, conditions) in (1..).zip(arrivals).filter(|(_, conditions)| conditions.count() > 0) {
        if let Mean { mean: Some(mean), error } = figure(conditions) {
            let error = error.unwrap_or(0.0);
            points.push(vec![f64::from(number), mean, (mean - error).max(0.0), (mean + error).min(greatest)]);
        }
    }
    points
}

fn wipes(report: &Report) -> Vec<Point> {
    let mut points = Vec::new();
    for (number, stop) in (1..).zip(&report.tally.stops).filter(|(_, stop)| stop.reached() > 0) {
        let wiped = stop.wiped_share();
        let (low, high) = wiped.interval();
        points.push(vec![f64::from(number), wiped.share(), low, high]);
    }
    points
}

fn intended_levels(report: &Report) -> Vec<Point> {
    let mut points = Vec::new();
    for (number, stop) in (1..).zip(&report.route().stops) {
        if let Errand::Fight { lineup, .. } = &stop.errand {
            points.extend(lineup.stated_level().map(|level| vec![f64::from(number), f64::from(level)]));
        }
    }
    points
}
