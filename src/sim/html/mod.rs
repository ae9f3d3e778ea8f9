//! The report as one page, with no script and nothing to fetch. `maud` escapes everything that a pack wrote.

mod charts;

use std::error::Error;

use indicatif::HumanCount;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Line, MoveRow, Summary, percent};
use crate::game::{FileKind, Game};

const SIGNATURE: &str = "Made by Bosswright";
pub(crate) const REPORT: FileKind = FileKind {
    noun: "a report",
    recognises: |text| text.starts_with(DOCTYPE.0) && text.contains(&format!("<footer>{SIGNATURE}")),
};
const STYLE: &str = include_str!("report.css");

type Rendered<T = Markup> = Result<T, Box<dyn Error>>;

/// One fight's part of the page.
pub(crate) struct Chapter<'a> {
    /// The level that is told in full.
    pub(crate) detail: &'a Summary,
    /// Every level that was played, in rising order.
    pub(crate) levels: Vec<&'a Summary>,
    /// The unpublished figures that the fight leans on.
    pub(crate) stand_ins: Vec<String>,
}

pub(crate) fn page(game: &Game, chapters: &[Chapter]) -> Rendered<String> {
    let name = game.world().main_pack().map_or("Retail", |pack| &pack.manifest.name);
    let sections = chapters.iter().map(|chapter| section(game, chapter)).collect::<Rendered<Vec<_>>>()?;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (name) ": balance report" }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    "Balance report · " (name)
                    @for change in &game.world().sources.sets { " · " code { (change) } }
                }
                @if chapters.len() > 1 { (overview(chapters)) }
                @for (number, section) in sections.iter().enumerate() { section id={ "fight-" (number) } { (section) } }
                footer { (SIGNATURE) " from auto-played fights. Every interval and ± is at 95%." }
            }
        }
    };
    Ok(page.into_string())
}

/// A titled table, or nothing if it has no rows. A heading that begins with `#` is over numbers.
fn table(title: &str, headings: &[&str], rows: impl Iterator<Item = Vec<Markup>>) -> Markup {
    let rows: Vec<Vec<Markup>> = rows.collect();
    html! {
        @if !rows.is_empty() {
            div.card {
                h2 { (title) }
                table {
                    tr {
                        @for heading in headings { th.number[heading.starts_with('#')] { (heading.trim_start_matches('#')) } }
                    }
                    @for row in &rows {
                        tr {
                            @for (cell, heading) in row.iter().zip(headings) { td.number[heading.starts_with('#')] { (cell) } }
                        }
                    }
                }
            }
        }
    }
}

fn text(text: impl maud::Render) -> Markup {
    html! { (text) }
}

fn cited(source: Option<&Line>) -> Markup {
    html! { @if let Some(source) = source { span.place { (source.to_string()) } } }
}

fn overview(chapters: &[Chapter]) -> Markup {
    let rows = chapters.iter().enumerate().map(|(number, Chapter { detail, .. })| {
        vec![
            html! { a href={ "#fight-" (number) } { (detail.title) } },
            html! { @if let Some(level) = detail.level { (level) } },
            text(percent(detail.win_rate)),
            text(detail.interval()),
            text(detail.rounds.mean.shown(2)),
        ]
    });
    table("Every boss", &["Fight", "#Level", "#Wins", "#Interval", "#Rounds"], rows)
}

fn section(game: &Game, chapter: &Chapter) -> Rendered {
    let summary = chapter.detail;
    let (party, monsters): (Vec<&MoveRow>, Vec<&MoveRow>) = summary.moves.iter().partition(|row| row.is_partys());
    Ok(html! {
        h1 { (summary.title) @if let Some(level) = summary.level { small { " at level " (level) } } }
        div.tiles { (tiles(summary)) }
        div.pairs { (figures(game, chapter)?) }
        (move_table("Monsters' moves", &monsters))
        div.pairs { (lesser_tables(summary)) }
        (seeds(summary))
        (profile(summary))
        details { summary { "The party's moves" } (move_table("Party's moves", &party)) }
        @if !chapter.stand_ins.is_empty() {
            p.aside { "Leans on stand-in figures: " (chapter.stand_ins.join("; ")) "." }
        }
    })
}

fn tiles(summary: &Summary) -> Markup {
    let tile = |label: &str, figure: String, detail: String| {
        html! {
            div.card { h2 { (label) } b { (figure) } p { (detail) } }
        }
    };
    let spreads = [("Rounds", &summary.rounds), ("Rounds to win", &summary.rounds_to_win)];
    let ending = if summary.interrupted { ", interrupted" } else { "" };
    html! {
        (tile("Win rate", percent(summary.win_rate), summary.interval()))
        @if let Some(difference) = &summary.difference {
            @let (points, interval) = difference.shown();
            (tile("Against the other version", format!("{points} points"), interval))
        }
        @for (label, spread) in spreads {
            @if let Some((low, high)) = spread.p5.zip(spread.p95) {
                (tile(label, spread.mean.shown(2), format!("90% in {low} to {high}")))
            }
        }
        (tile("Fights played", HumanCount(summary.runs).to_string(), format!("from seed {}{ending}", summary.seed)))
    }
}

fn figures(game: &Game, chapter: &Chapter) -> Rendered {
    let summary = chapter.detail;
    // Each key of a legend is a colour's class and what it stands for.
    let figure = |title: &str, legend: &[(&str, &str)], svg: Markup| {
        html! {
            figure.card {
                figcaption {
                    h2 { (title) } @for (class, meaning) in legend { span class={ "key " (class) } { (meaning) } }
                }
                (svg)
            }
        }
    };
    let versions = [("party", "this pack"), ("neutral", "the other version")];
    let versions = if summary.vs.is_some() { &versions[..] } else { &[] };
    let sides = [("party", "party"), ("monsters", "monsters")];
    let lineup = game.world().find_fight(&summary.fight, game.world().main.as_deref());
    let exp = lineup.ok().and_then(|lineup| lineup.system().exp_curves());
    let curves = [("party", "this pack"), ("neutral", "retail")];
    let is_unchanged = exp.as_ref().is_some_and(|exp| exp.loaded == exp.original);
    let curves = if is_unchanged { &[("party", "the same as retail")][..] } else { &curves };
    Ok(html! {
        @if chapter.levels.len() > 1 {
            (figure("Win rate by level", versions, charts::win_rates(&chapter.levels, summary)?))
        }
        (figure("Length of a fight", &[("party", "won"), ("monsters", "not won")], charts::rounds(summary)?))
        (figure("HP: median, middle 50% and 90%", &sides, charts::hp(summary)?))
        @if let Some(exp) = &exp { (figure("Total EXP by level", curves, charts::exp_curves(&exp.loaded, &exp.original)?)) }
    })
}

fn move_table(title: &str, moves: &[&MoveRow]) -> Markup {
    let total = moves.iter().map(|row| row.damage).sum::<i128>().max(1) as f64;
    let rows = moves.iter().map(|row| {
        let whose = html! {
            (row.actor.as_deref().unwrap_or("nobody")) @if let Some(list) = &row.list { br; span.place { (list) } }
        };
        let source = html! {
            @if let Some(source) = &row.source { code { (source.text) } br; } (cited(row.source.as_ref()))
        };
        let share = row.damage as f64 / total;
        let bar = html! {
            span.bar title=(percent(share)) { i style={ "width:" (format!("{:.1}", share * 100.0)) "%" } {} }
        };
        [whose, text(&row.name)].into_iter().chain(row.figures().map(text)).chain([bar, source]).collect()
    });
    table(title, &["Actor", "Move", "#Uses a fight", "#Damage", "#Healing", "Share of damage", "Source"], rows)
}

fn lesser_tables(summary: &Summary) -> Markup {
    let phases = summary.phases.iter().map(|row| {
        vec![text(row.title()), text(summary.share(row.fights)), text(row.round.shown(2)), cited(row.source.as_ref())]
    });
    let falls = summary.falls.iter().map(|row| {
        let causes = html! { @for cause in row.main_causes() { div { (row.share(cause)) " " (cause.name) } } };
        vec![text(&row.hero), text(summary.share(row.fights)), causes]
    });
    let items = summary.items.iter().map(|item| vec![text(&item.name), text(item.per_fight.shown(2))]);
    let idle =
        summary.never_ran.iter().map(|idle| vec![text(idle.kind), text(&idle.name), cited(idle.source.as_ref())]);
    html! {
        (table("Phases", &["Phase", "#Reached", "#In round", "Source"], phases))
        (table("Falls", &["Hero", "#Of fights", "Felled by"], falls))
        (table("Items spent", &["Item", "#A fight"], items))
        (table("Never ran", &["Kind", "Name", "Source"], idle))
    }
}

fn seeds(summary: &Summary) -> Markup {
    let rows = summary.seeds.iter().map(|(name, notable)| {
        let command = html! { code.command { (notable.command) } };
        vec![text(name.replace('_', " ")), text(notable.rounds), text(notable.party_hp), command]
    });
    table("Worth a look", &["Fight", "#Rounds", "#Party's HP", "Open it with"], rows)
}

fn profile(summary: &Summary) -> Markup {
    let rows = summary.profile.iter().flatten().map(|row| {
        [text(&row.name)]
            .into_iter()
            .chain(row.figures(summary.runs).map(text))
            .chain([cited(row.source.as_ref())])
            .collect()
    });
    table("Cost a fight", &["Callback", "#Calls", "#Steps", "#Microseconds", "Source"], rows)
}
