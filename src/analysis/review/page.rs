//! The reviews as one page, in the style of `sim`'s.

use maud::{Markup, html};

use super::Review;
use crate::analysis::sim::html::{document, table, text};
use crate::engine::{Game, stand_in_note};

pub(crate) fn page(game: &Game, reviews: &[Review]) -> String {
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
        let finding_kinds: Vec<&str> = review.findings.iter().map(|finding| finding.kind.name()).collect();
        vec![
            html! { a href={ "#fight-" (number) } { (review.first_look.title) } },
            level_cell(review.first_look.level),
            level_cell(review.levels.novice),
            level_cell(review.levels.auto),
            level_cell(review.levels.expert),
            text(finding_kinds.join(", ")),
        ]
    });
    table(
        "Every boss",
        &["Fight", "#Intended level", "#Novice needs", "#Auto needs", "#Expert needs at most", "Findings"],
        rows,
    )
}

fn section(review: &Review) -> Markup {
    let findings = review.findings.iter().map(|finding| {
        let what_happens = html! {
            (finding.text)
            ol { @for rule in finding.rules() { li { (rule) } } }
            code.command { (finding.command) }
        };
        vec![text(finding.kind.name()), what_happens]
    });
    let remarks = review.remarks().into_iter().map(|(label, line)| vec![text(label), text(line)]);
    html! {
        h1 { (review.first_look.title) small { (review.first_look.level_words()) } }
        (table("What it does, and how to beat it", &["", ""], remarks))
        div.tiles {
            @for row in review.player_rows() {
                div.card { h2 { (row.player) } b { (row.win_rate) } p { (row.interval) } p { (row.level_needed) } }
            }
        }
        (table("Findings", &["Kind", "What happens, and the command that shows it"], findings))
        @if review.findings.is_empty() { div.card { h2 { "No findings" } } }
        @if let Some(note) = stand_in_note(&review.stand_ins) { p.aside { "This fight " (note) "." } }
    }
}
