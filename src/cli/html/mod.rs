//! `--html`: a report as one page with nothing to fetch.
//!
//! The tables are plain HTML. Each chart is JSON in an attribute, which the studio's chart engine draws, so the page
//! carries that engine and the studio's colours. `maud` escapes everything that a pack wrote.

pub(super) mod playtest;
pub(super) mod review;
pub(super) mod sim;

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::terminal::{Done, Terminal};
use crate::analysis::report::{Chart, FindingCard};
use crate::engine::{CommentSyntax, Game, Output, SealedKind};
use crate::pack::Diagnostic;

const SIGNATURE: &str = "Made by Bosswright";
const REPORT: SealedKind = SealedKind { noun: "a report", writer: "Bosswright", syntax: CommentSyntax::Html };
const STYLES: [&str; 3] = [
    include_str!("../../studio/page/style/base.css"),
    include_str!("../../studio/page/style/chart.css"),
    include_str!("report.css"),
];
/// Each module imports only those before it.
const MODULES: [&str; 3] = [
    include_str!("../../studio/page/core/dom.js"),
    include_str!("../../studio/page/core/chart.js"),
    include_str!("../../studio/page/html_report.js"),
];
const FETCH_NOTHING: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

/// Claims the file that `--html` names, if the flag was given.
pub(super) fn claim_page(file: Option<&Path>, terminal: &mut Terminal) -> Result<Option<Output>, Diagnostic> {
    let Some(file) = file else { return Ok(None) };
    let output = Output::claim_sealed(file, REPORT, || terminal.note_wait(file))?;
    Ok(Some(output))
}

pub(super) fn write_page(output: Output, page: &str, terminal: &mut Terminal) -> Done {
    let file = output.path().to_owned();
    output.write(page)?;
    terminal.note(format_args!("note: wrote {}", file.display()));
    Ok(())
}

/// The modules as one, which needs none of their imports.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).collect::<Vec<&str>>().join("\n")
}

/// A whole page about `game`. `rival` names the version that it is compared with. `footer` follows the signature.
fn document(game: &Game, heading: &str, rival: Option<&str>, body: Markup, footer: &str) -> String {
    let name = game.world().main_pack().map_or("Retail", |pack| &pack.manifest.name);
    let has_charts = body.0.contains(" data-chart=\"");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(FETCH_NOTHING);
                title { (name) ": " (heading.to_lowercase()) }
                style { @for style in STYLES { (PreEscaped(style)) } }
            }
            body {
                header {
                    (heading) " · " (name)
                    @for change in &game.world().sources.sets { " · " code { (change) } }
                    @if let Some(rival) = rival { " · the other version is " code { (rival) } }
                }
                (body)
                footer { (SIGNATURE) " " (footer) }
                @if has_charts { script type="module" { (PreEscaped(script())) } }
            }
        }
    };
    page.into_string()
}

/// A titled table, or nothing if it has no rows. A heading that begins with `#` is over numbers. Empty columns are
/// left out.
fn table(title: &str, headings: &[&str], rows: impl Iterator<Item = Vec<Markup>>) -> Markup {
    let rows: Vec<Vec<Markup>> = rows.collect();
    let is_filled = |column: &usize| rows.iter().any(|row| row.get(*column).is_some_and(|cell| !cell.0.is_empty()));
    let columns: Vec<(usize, &str)> =
        headings.iter().copied().enumerate().filter(|(column, _)| is_filled(column)).collect();
    html! {
        @if !rows.is_empty() {
            div.card {
                h2 { (title) }
                table {
                    tr {
                        @for (_, heading) in &columns { th.number[heading.starts_with('#')] { (heading.trim_start_matches('#')) } }
                    }
                    @for row in &rows {
                        tr {
                            @for (column, heading) in &columns {
                                td.number[heading.starts_with('#')] { @if let Some(cell) = row.get(*column) { (cell) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn figure(chart: &Chart) -> Markup {
    html! {
        figure.card data-chart=(serde_json::to_string(chart).unwrap_or_default()) {
            noscript { h2 { (chart.title) } p.soft { "The charts need JavaScript." } }
        }
    }
}

fn findings(cards: impl Iterator<Item = FindingCard>) -> Markup {
    let cards: Vec<FindingCard> = cards.collect();
    html! {
        div.card {
            h2 { @if cards.is_empty() { "No findings" } @else { "Findings" } }
            @for card in &cards {
                div.finding {
                    h3 { (card.heading) }
                    p { (prose(&card.text)) @if let Some(source) = &card.source { " " span.place { (source) } } }
                    ol { @for rule in &card.rules { li { (rule) } } }
                    @if let Some(command) = &card.command { code.command { (command) } }
                }
            }
        }
    }
}

fn text(text: impl maud::Render) -> Markup {
    html! { (text) }
}

/// The library's sentences put code between backticks.
fn prose(sentence: &str) -> Markup {
    html! {
        @for (index, part) in sentence.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}
