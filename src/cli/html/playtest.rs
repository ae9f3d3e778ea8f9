//! The page of `playtest`.

use maud::{Markup, html};

use super::{document, figure, findings, table, text};
use crate::analysis::playtest::{Finding, Report, charts};
use crate::analysis::report::as_heading;
use crate::analysis::sim::percent;
use crate::engine::stand_in_note;

/// `reports` are of one route, and `rival` names the version that they are compared with, if any.
pub(in crate::cli) fn page(reports: &[Report], rival: Option<&str>) -> String {
    let Some(first) = reports.first() else { return String::new() };
    let body = html! {
        h1 { (as_heading(&first.route().key)) }
        div.tiles {
            @for report in reports {
                div.card { h2 { (report.style().name()) } b { (percent(report.finished())) } p { "finish with no wipe" } }
            }
        }
        p.aside { (first.stops_in_words()) }
        div.pairs { @for chart in charts(reports) { (figure(&chart)) } }
        @for report in reports { section { (section(report)) } }
        @if let Some(note) = stand_in_note(first.stand_ins()) { p.aside { "This route " (note) "." } }
    };
    let footer = "from simulated playthroughs. Every interval and ± is at 95%.";
    document(&first.route().game, "Playtest", rival, body, footer)
}

fn section(report: &Report) -> Markup {
    html! {
        h1 { (as_heading(report.style().name())) small { " " (report.headline()) } }
        (findings(report.findings.iter().map(Finding::card)))
        @for shown in report.tables() {
            (table(shown.title, shown.headings, shown.rows.iter().map(|row| row.iter().map(text).collect())))
        }
    }
}
