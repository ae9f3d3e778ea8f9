//! The report as one page, with no script and nothing to fetch. `maud` escapes everything that a pack wrote.

pub(crate) mod charts;

use std::error::Error;

use indexmap::IndexSet;
use indicatif::HumanCount;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Line, MoveRow, Summary, percent};
use crate::engine::{CommentSyntax, Game, SealedKind};

const SIGNATURE: &str = "Made by Bosswright";
pub(crate) const REPORT: SealedKind =
    SealedKind { noun: "a report", writer: "Bosswright", syntax: CommentSyntax::Html };
pub(crate) const STYLE: &str = include_str!("report.css");

pub(crate) type Rendered<T = Markup> = Result<T, Box<dyn Error>>;

/// One fight's part of the page.
pub(crate) struct Chapter<'a> {
    /// A result at the level that is told in full.
    pub(crate) detail: &'a Summary,
    /// Every player at every level that was played, in rising order of level.
    pub(crate) levels: Vec<&'a Summary>,
    /// The unpublished figures that the fight leans on.
    pub(crate) stand_ins: Vec<String>,
}

impl Chapter<'_> {
    /// Each player's result at the level that is told in full.
    fn details(&self) -> Vec<&Summary> {
        self.levels.iter().copied().filter(|summary| summary.level == self.detail.level).collect()
    }
}

/// `rival` names the version that the fights are compared with, if any.
pub(crate) fn page(game: &Game, chapters: &[Chapter], rival: Option<&str>) -> Rendered<String> {
    let played = chapters.iter().flat_map(|chapter| &chapter.levels);
    let players: IndexSet<&str> = played.map(|summary| summary.played_by.as_str()).collect();
    let players: Vec<&str> = players.into_iter().collect();
    let sections = chapters.iter().map(|chapter| section(game, chapter)).collect::<Rendered<Vec<_>>>()?;
    let body = html! {
        @if chapters.len() > 1 { (overview(chapters)) }
        @for (number, section) in sections.iter().enumerate() { section id={ "fight-" (number) } { (section) } }
    };
    let footer = format!("from fights played by {}. Every interval and ± is at 95%.", players.join(", "));
    Ok(document(game, "Balance report", rival, body, &footer))
}

/// A whole page about `game`. `footer` follows the signature.
pub(crate) fn document(game: &Game, heading: &str, rival: Option<&str>, body: Markup, footer: &str) -> String {
    let name = game.world().main_pack().map_or("Retail", |pack| &pack.manifest.name);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (name) ": " (heading.to_lowercase()) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    (heading) " · " (name)
                    @for change in &game.world().sources.sets { " · " code { (change) } }
                    @if let Some(rival) = rival { " · the other version is " code { (rival) } }
                }
                (body)
                footer { (SIGNATURE) " " (footer) }
            }
        }
    };
    page.into_string()
}

/// A titled table, or nothing if it has no rows. A heading that begins with `#` is over numbers. Empty columns are
/// left out.
pub(crate) fn table(title: &str, headings: &[&str], rows: impl Iterator<Item = Vec<Markup>>) -> Markup {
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

/// A titled chart. Each key of its legend is a colour's class and what it stands for.
pub(crate) fn figure(title: &str, legend: &[(&str, &str)], svg: Markup) -> Markup {
    html! {
        figure.card {
            figcaption {
                h2 { (title) } @for (class, meaning) in legend { span class={ "key " (class) } { (meaning) } }
            }
            (svg)
        }
    }
}

pub(crate) fn text(text: impl maud::Render) -> Markup {
    html! { (text) }
}

/// `FILE:LINE`, or nothing.
fn cited(source: Option<&Line>) -> Markup {
    html! { @if let Some(source) = source { span.place { (source.to_string()) } } }
}

/// A row for each result, after the cell that names its fight.
fn results<'a>(title: &str, results: impl Iterator<Item = (Markup, &'a Summary)>) -> Markup {
    let rows = results.map(|(fight, summary)| {
        vec![
            fight,
            html! { @if let Some(level) = summary.level { (level) } },
            text(&summary.played_by),
            text(percent(summary.win_rate)),
            text(summary.interval()),
            text(summary.rounds.mean.shown(2)),
            html! { @if summary.fled.fights > 0 { (summary.share(summary.fled.fights)) } },
        ]
    });
    table(title, &["Fight", "#Level", "Player", "#Wins", "#Interval", "#Rounds", "#Monster fled"], rows)
}

fn overview(chapters: &[Chapter]) -> Markup {
    let rows = chapters.iter().enumerate().flat_map(|(number, chapter)| {
        let linked = move |summary: &Summary| html! { a href={ "#fight-" (number) } { (summary.title) } };
        chapter.details().into_iter().map(move |summary| (linked(summary), summary))
    });
    results("Every boss", rows)
}

fn section(game: &Game, chapter: &Chapter) -> Rendered {
    let detail = chapter.detail;
    let details = chapter.details();
    let by_level = win_rate_figure(chapter)?;
    let exp = exp_figure(game, detail)?;
    Ok(html! {
        h1 { (detail.title) @if let Some(level) = detail.level { small { " at level " (level) } } }
        @if let [only] = details[..] {
            (in_full(only, by_level, exp)?)
        } @else {
            div.pairs { (by_level) (results("Players", details.iter().map(|summary| (html! {}, *summary)))) (exp) }
            @for summary in &details {
                details {
                    summary { "In full, as played by " (summary.played_by) }
                    (in_full(summary, html! {}, html! {})?)
                }
            }
        }
        @if !chapter.stand_ins.is_empty() {
            p.aside { "Leans on stand-in figures: " (chapter.stand_ins.join("; ")) "." }
        }
    })
}

/// One player's result, with a figure to go before its own and one to go after.
fn in_full(summary: &Summary, before: Markup, after: Markup) -> Rendered {
    let (party, monsters): (Vec<&MoveRow>, Vec<&MoveRow>) = summary.moves.iter().partition(|row| row.is_partys());
    let sides = [("party", "party"), ("monsters", "monsters")];
    Ok(html! {
        div.tiles { (tiles(summary)) }
        (table("The player's rules", &[""], summary.rule_lines().into_iter().map(|line| vec![text(line)])))
        div.pairs {
            (before)
            (figure("Length of a fight", &[("party", "won"), ("monsters", "not won")], charts::rounds(summary)?))
            (figure("HP: median, middle 50% and 90%", &sides, charts::hp(summary)?))
            (after)
        }
        (move_table("Monsters' moves", &monsters))
        div.pairs { (lesser_tables(summary)) }
        (seeds(summary))
        (profile(summary))
        details { summary { "The party's moves" } (move_table("Party's moves", &party)) }
    })
}

/// The headline figures.
fn tiles(summary: &Summary) -> Markup {
    let tile = |label: &str, figure: String, detail: String| {
        html! {
            div.card { h2 { (label) } b { (figure) } p { (detail) } }
        }
    };
    let spreads = [("Rounds", &summary.rounds), ("Rounds to win", &summary.rounds_to_win)];
    let ending = if summary.interrupted { ", interrupted" } else { "" };
    html! {
        (tile("Win rate", percent(summary.win_rate), format!("{}, played by {}", summary.interval(), summary.played_by)))
        @if let Some(who) = summary.who_fled() { (tile("Fled", summary.share(summary.fled.fights), who)) }
        @if let Some(difference) = &summary.difference {
            @let (points, interval) = difference.shown();
            (tile("Against the other version", format!("{points} points"), interval))
        }
        @for (label, spread) in spreads {
            @if let (Some(low), Some(high)) = (spread.p5, spread.p95) {
                (tile(label, spread.mean.shown(2), format!("90% in {low} to {high}")))
            }
        }
        (tile("Fights played", HumanCount(summary.runs).to_string(), format!("from seed {}{ending}", summary.seed)))
    }
}

fn win_rate_figure(Chapter { detail, levels, .. }: &Chapter) -> Rendered {
    let keys = charts::win_rate_keys(levels);
    let legend: Vec<(&str, &str)> = keys.iter().map(|(class, name)| (*class, name.as_str())).collect();
    Ok(html! {
        @if levels.iter().any(|summary| summary.level != detail.level) {
            (figure("Win rate by level", &legend, charts::win_rates(levels, detail)?))
        }
    })
}

fn exp_figure(game: &Game, summary: &Summary) -> Rendered {
    let lineup = game.world().find_fight(&summary.fight, game.world().main.as_deref());
    let Some(exp) = lineup.ok().and_then(|lineup| lineup.system().exp_curves()) else { return Ok(html! {}) };
    let legend = if exp.loaded == exp.original {
        vec![("party", "the same as retail")]
    } else {
        vec![("party", "this pack"), ("neutral", "retail")]
    };
    Ok(figure("Total EXP by level", &legend, charts::exp_curves(&exp.loaded, &exp.original)?))
}

fn move_table(title: &str, moves: &[&MoveRow]) -> Markup {
    let total = moves.iter().map(|row| row.damage).sum::<i128>().max(1) as f64;
    let rows = moves.iter().map(|row| {
        let whose = html! {
            (row.actor_name()) @if let Some(list) = &row.list { br; span.place { (list) } }
        };
        let source = html! {
            @if let Some(source) = &row.source { code { (source.text) } br; } (cited(row.source.as_ref()))
        };
        let share = row.damage as f64 / total;
        let bar = html! {
            span.bar title=(percent(share)) { i style={ "width:" (format!("{:.1}", share * 100.0)) "%" } {} }
        };
        let mut cells = vec![whose, text(&row.name)];
        cells.extend(row.figures().map(text));
        cells.extend([bar, source]);
        cells
    });
    table(
        title,
        &[
            "Actor",
            "Move",
            "#Uses a fight",
            "#Failed",
            "#Damage",
            "#Healing",
            "#Hurts own side",
            "#Heals other side",
            "Share of damage",
            "Source",
        ],
        rows,
    )
}

/// The narrow tables, which stand two abreast.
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
    let Some(costs) = &summary.profile else { return html! {} };
    let rows = costs.iter().map(|row| {
        let [calls, steps, microseconds] = row.figures(summary.runs);
        vec![text(&row.name), text(calls), text(steps), text(microseconds), cited(row.source.as_ref())]
    });
    table("Cost a fight", &["Callback", "#Calls", "#Steps", "#Microseconds", "Source"], rows)
}
