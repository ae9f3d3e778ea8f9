//! The page of `review`.

use indexmap::IndexSet;
use maud::{Markup, html};

use super::{document, findings, prose, table, text};
use crate::analysis::review::{Finding, Review};
use crate::engine::{Game, stand_in_note};

pub(in crate::cli) fn page(game: &Game, reviews: &[Review]) -> String {
    let body = html! {
        @if reviews.len() > 1 { (overview(reviews)) }
        @for (number, review) in reviews.iter().enumerate() { section id={ "fight-" (number) } { (section(review)) } }
    };
    let footer = "from simulated fights. Every interval is at 95%, and a better strategy than the expert's may exist.";
    document(game, "Review", None, body, footer)
}

fn overview(reviews: &[Review]) -> Markup {
    let rows = reviews.iter().enumerate().map(|(number, review)| {
        let level_cell = |level: Option<u8>| html! { @if let Some(level) = level { (level) } };
        let finding_kinds: IndexSet<&str> = review.findings.iter().map(|finding| finding.kind.heading()).collect();
        vec![
            html! { a href={ "#fight-" (number) } { (review.first_look.heading) } },
            level_cell(review.first_look.level),
            level_cell(review.levels.novice),
            level_cell(review.levels.auto),
            level_cell(review.levels.expert),
            text(Vec::from_iter(finding_kinds).join(", ")),
        ]
    });
    table(
        "Every boss",
        &["Fight", "#Intended level", "#Novice needs", "#Auto needs", "#Expert needs at most", "Findings"],
        rows,
    )
}

fn section(review: &Review) -> Markup {
    let remarks = review.remarks().into_iter().map(|(label, line)| vec![text(label), prose(&line)]);
    html! {
        h1 { (review.first_look.heading) small { (review.first_look.level_words()) } }
        (table("What it does, and how to beat it", &["", ""], remarks))
        div.tiles {
            @for row in review.player_rows() {
                div.card { h2 { (row.player) } b { (row.win_rate) } p { (row.interval) } p { (row.level_needed) } }
            }
        }
        (findings(review.findings.iter().map(Finding::card)))
        @if let Some(note) = stand_in_note(&review.stand_ins) { p.aside { "This fight " (note) "." } }
    }
}
