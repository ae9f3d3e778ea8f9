//! The reports as one page, with charts of the levels, the supplies and the danger along the route.

use maud::{Markup, html};
use plotters::prelude::{Circle, Color, Cross, RGBColor};

use super::Report;
use super::tally::{Conditions, mean_of_parts};
use crate::analysis::sim::html::charts::{Axes, Chart, Drawn, NEUTRAL, PLAYERS, band, chart, line, percentage};
use crate::analysis::sim::html::{Rendered, document, figure, table, text};
use crate::analysis::sim::{Mean, percent};
use crate::engine::route::Errand;
use crate::engine::stand_in_note;

/// A stop's number, a figure there, and the ends of the figure's interval.
type Point = (f64, f64, (f64, f64));

/// `reports` are of one route, and `rival` names the version that they are compared with, if any.
pub(crate) fn page(reports: &[Report], rival: Option<&str>) -> Rendered<String> {
    let Some(first) = reports.first() else { return Ok(String::new()) };
    let stops: Vec<String> =
        (1..).zip(&first.route().stops).map(|(number, stop)| format!("{number} {}", stop.name)).collect();
    let body = html! {
        h1 { (first.route().key) }
        div.tiles {
            @for report in reports {
                div.card { h2 { (report.style().name()) } b { (percent(report.finished())) } p { "finish with no wipe" } }
            }
        }
        p.aside { "Stops: " (stops.join(" · ")) " · " (stops.len() + 1) " end" }
        div.pairs { (figures(reports)?) }
        @for report in reports { section { (section(report)) } }
        @if let Some(note) = stand_in_note(first.stand_ins()) { p.aside { "This route " (note) "." } }
    };
    Ok(document(
        &first.route().game,
        "Playtest",
        rival,
        body,
        "from simulated playthroughs. Every interval and ± is at 95%.",
    ))
}

fn section(report: &Report) -> Markup {
    let findings = report.findings.iter().map(|finding| {
        let source = html! { @if let Some(source) = &finding.source { " " span.place { (source.to_string()) } } };
        vec![text(finding.kind), html! { (finding.text) (source) br; code.command { (finding.command) } }]
    });
    html! {
        h1 { (report.style().name()) small { " " (report.headline()) } }
        (table("Findings", &["Kind", "What happens, and the command that shows it"], findings))
        @for shown in report.tables() {
            (table(shown.title, shown.headings, shown.rows.iter().map(|row| row.iter().map(text).collect())))
        }
    }
}

fn figures(reports: &[Report]) -> Rendered {
    let in_percent = |mean: Mean| mean.divided_by(0.01);
    let levels = |report: &Report| on_arrival(report, |party| mean_of_parts(party.level));
    let hp = |report: &Report| on_arrival(report, |party| in_percent(mean_of_parts(party.hp)));
    let mp = |report: &Report| on_arrival(report, |party| in_percent(mean_of_parts(party.mp)));
    let gold = |report: &Report| on_arrival(report, |party| party.gold.mean());
    let items = |report: &Report| {
        on_arrival(report, |party| Mean { mean: party.items().map(|(_, count)| count.mean).sum(), error: None })
    };
    Ok(html! {
        (along_route("Level on arrival", reports, levels, whole_number, &intended_levels(&reports[0]))?)
        (along_route("Wiped out on the first try", reports, wipes, percentage, &[])?)
        (along_route("HP on arrival", reports, hp, percentage, &[])?)
        (along_route("MP on arrival", reports, mp, percentage, &[])?)
        (along_route("Items in the bag on arrival", reports, items, whole_number, &[])?)
        (along_route("Gold on arrival", reports, gold, whole_number, &[])?)
    })
}

fn whole_number(value: &f64) -> String {
    match value {
        10_000.0.. => format!("{:.0}k", value / 1000.0),
        _ if value.fract() == 0.0 => format!("{value:.0}"),
        _ => String::new(),
    }
}

fn on_arrival(report: &Report, figure: impl Fn(&Conditions) -> Mean) -> Vec<Point> {
    let arrivals = report.tally.stops.iter().map(|stop| &stop.arrival).chain([&report.tally.end]);
    let mut points = Vec::new();
    for (number, conditions) in (1..).zip(arrivals).filter(|(_, conditions)| conditions.count() > 0) {
        if let Mean { mean: Some(mean), error } = figure(conditions) {
            let error = error.unwrap_or(0.0);
            points.push((f64::from(number), mean, ((mean - error).max(0.0), mean + error)));
        }
    }
    points
}

fn wipes(report: &Report) -> Vec<Point> {
    let mut points = Vec::new();
    for (number, stop) in (1..).zip(&report.tally.stops).filter(|(_, stop)| stop.reached() > 0) {
        let wiped = stop.wiped_share();
        let (low, high) = wiped.interval();
        points.push((f64::from(number), wiped.share() * 100.0, (low * 100.0, high * 100.0)));
    }
    points
}

fn intended_levels(report: &Report) -> Vec<(f64, f64)> {
    let mut marks = Vec::new();
    for (number, stop) in (1..).zip(&report.route().stops) {
        if let Errand::Fight { lineup, .. } = &stop.errand {
            marks.extend(lineup.stated_level().map(|level| (f64::from(number), f64::from(level))));
        }
    }
    marks
}

/// A chart with a line for each style, or nothing if there is no such figure. Each of `intended_levels` gets a cross.
fn along_route(
    title: &str,
    reports: &[Report],
    points_of: impl Fn(&Report) -> Vec<Point>,
    y_label: fn(&f64) -> String,
    intended_levels: &[(f64, f64)],
) -> Rendered {
    let mut legend = Vec::new();
    let mut lines = Vec::new();
    for (report, (class, colour)) in reports.iter().zip(PLAYERS) {
        lines.extend(report.rival.iter().map(|(rival, _)| (points_of(rival), NEUTRAL)));
        lines.push((points_of(report), colour));
        legend.push((class, report.style().name()));
    }
    if reports[0].rival.is_some() {
        legend.push(("neutral", "the other version"));
    }
    if !intended_levels.is_empty() {
        legend.push(("mark", "intended"));
    }
    let tops = lines.iter().flat_map(|(points, _)| points).map(|(.., (_, high))| *high);
    let Some(highest) = tops.chain(intended_levels.iter().map(|(_, level)| *level)).reduce(f64::max) else {
        return Ok(html! {});
    };
    let last_stop = reports[0].route().stops.len() as f64 + 1.0;
    let axes = Axes { x_name: "stop", x: 0.7..last_stop + 0.3, top: (highest * 1.05).max(1.0), y_label };
    let svg = chart(axes, |chart| {
        for (points, colour) in lines.iter().rev() {
            draw_line(chart, points, *colour)?;
        }
        chart.draw_series(intended_levels.iter().map(|mark| Cross::new(*mark, 5, NEUTRAL.stroke_width(2))))?;
        Ok(())
    })?;
    Ok(figure(title, &legend, svg))
}

fn draw_line(chart: &mut Chart, points: &[Point], colour: RGBColor) -> Drawn {
    let figures = points.iter().map(|(stop, figure, _)| (*stop, *figure));
    band(chart, points.iter().map(|(stop, _, (low, high))| (*stop, *low, *high)), colour)?;
    line(chart, figures.clone(), colour)?;
    chart.draw_series(figures.map(|point| Circle::new(point, 3, colour.filled())))?;
    Ok(())
}
