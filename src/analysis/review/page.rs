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
        let Review { level, levels, findings, .. } = review;
        let levels =
            [*level, levels.novice, levels.auto, levels.expert].map(|it| html! { @if let Some(it) = it { (it) } });
        let kinds = Vec::from_iter(findings.iter().map(|finding| finding.kind.name())).join(", ");
        [html! { a href={ "#fight-" (number) } { (review.title) } }]
            .into_iter()
            .chain(levels)
            .chain([text(kinds)])
            .collect()
    });
    table(
        "Every boss",
        &["Fight", "#Intended level", "#Novice needs", "#Auto needs", "#Expert needs", "Findings"],
        rows,
    )
}

fn section(review: &Review) -> Markup {
    let findings = review.findings.iter().map(|finding| {
        vec![text(finding.kind.name()), html! { (finding.text) br; code.command { (finding.command) } }]
    });
    html! {
        h1 { (review.title) small { (review.level_words()) } }
        div.tiles {
            @for [player, rate, interval, needs] in review.player_rows() {
                div.card { h2 { (player) } b { (rate) } p { (interval) } p { (needs) } }
            }
        }
        (table("Findings", &["Kind", "What happens, and the command that shows it"], findings))
        @if review.findings.is_empty() { div.card { h2 { "No findings" } } }
        (table("Good play", &["", ""], review.remarks().into_iter().map(|(label, line)| vec![text(label), text(line)])))
        @if let Some(note) = stand_in_note(&review.stand_ins) { p.aside { "This fight " (note) "." } }
    }
}
