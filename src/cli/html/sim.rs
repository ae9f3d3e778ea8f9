//! The page of `sim`.

use indexmap::IndexSet;
use indicatif::HumanCount;
use maud::{Markup, html};

use super::{document, figure, table, text};
use crate::analysis::report::as_heading;
use crate::analysis::sim::{Line, MoveRow, Summary, charts, percent};
use crate::engine::Game;

/// One fight's part of the page.
pub(in crate::cli) struct Chapter<'a> {
    /// A result at the level that is told in full.
    pub(in crate::cli) detail: &'a Summary,
    /// Every player at every level that was played, in rising order of level.
    pub(in crate::cli) levels: Vec<&'a Summary>,
    /// The user asked for every one of `levels`. If not, the others were played for the chart.
    pub(in crate::cli) is_sweep: bool,
    /// The unpublished figures that the fight leans on.
    pub(in crate::cli) stand_ins: Vec<String>,
}

impl Chapter<'_> {
    /// Each player's result at the level that is told in full.
    fn details(&self) -> Vec<&Summary> {
        self.levels.iter().copied().filter(|summary| summary.level == self.detail.level).collect()
    }

    fn has_several_levels(&self) -> bool {
        self.levels.iter().any(|summary| summary.level != self.detail.level)
    }
}

/// `rival` names the version that the fights are compared with, if any.
pub(in crate::cli) fn page(game: &Game, chapters: &[Chapter], rival: Option<&str>) -> String {
    let played = chapters.iter().flat_map(|chapter| &chapter.levels);
    let players: IndexSet<&str> = played.map(|summary| summary.played_by.as_str()).collect();
    let players: Vec<&str> = players.into_iter().collect();
    let body = html! {
        @if chapters.len() > 1 { (overview(chapters)) }
        @for (number, chapter) in chapters.iter().enumerate() { section id={ "fight-" (number) } { (section(chapter)) } }
        div.pairs { (exp_figure(game, chapters)) }
    };
    let footer = format!("from fights played by {}. Every interval and ± is at 95%.", players.join(", "));
    document(game, "Balance report", rival, body, &footer)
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
        let linked = move |summary: &Summary| html! { a href={ "#fight-" (number) } { (summary.heading) } };
        let asked_for = if chapter.is_sweep { chapter.levels.clone() } else { chapter.details() };
        asked_for.into_iter().map(move |summary| (linked(summary), summary))
    });
    results("Every boss", rows)
}

fn section(chapter: &Chapter) -> Markup {
    let detail = chapter.detail;
    let details = chapter.details();
    html! {
        h1 { (detail.heading) @if let Some(level) = detail.level { small { " at level " (level) } } }
        @if let [only] = details[..] {
            (in_full(only, by_level(chapter)))
        } @else {
            div.pairs { (by_level(chapter)) (results("Players", details.iter().map(|summary| (html! {}, *summary)))) }
            @for summary in &details {
                details { summary { "In full, as played by " (summary.played_by) } (in_full(summary, html! {})) }
            }
        }
        @if !chapter.stand_ins.is_empty() {
            p.aside { "Leans on stand-in figures: " (chapter.stand_ins.join("; ")) "." }
        }
    }
}

/// One player's result. The cards of `before` go before its own charts.
fn in_full(summary: &Summary, before: Markup) -> Markup {
    let (party, monsters): (Vec<&MoveRow>, Vec<&MoveRow>) = summary.moves.iter().partition(|row| row.is_partys());
    html! {
        div.tiles { (tiles(summary)) }
        (table("The player's rules", &[""], summary.rule_lines().into_iter().map(|line| vec![text(line)])))
        div.pairs { (before) (figure(&charts::rounds(summary))) (figure(&charts::hp(summary))) }
        (move_table("Monsters' moves", &monsters))
        div.pairs { (lesser_tables(summary)) }
        (seeds(summary))
        (profile(summary))
        details.partys { summary { "The party's moves" } (move_table("Party's moves", &party)) }
    }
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

/// The chart of win rates and its table, or nothing if only one level was played.
fn by_level(chapter: &Chapter) -> Markup {
    if !chapter.has_several_levels() {
        return html! {};
    }
    let mut headings = vec!["Level".to_owned()];
    headings.extend(chapter.details().iter().map(|summary| format!("#{}", summary.played_by)));
    let headings: Vec<&str> = headings.iter().map(String::as_str).collect();
    let rows = chapter.levels.chunk_by(|left, right| left.level == right.level).map(|players| {
        let mut cells = vec![html! { @if let Some(level) = players[0].level { (level) } }];
        for summary in players {
            cells.push(html! { (percent(summary.win_rate)) " " span.place { "(" (summary.interval()) ")" } });
        }
        cells
    });
    html! {
        (figure(&charts::win_rates(&chapter.levels, chapter.detail.level)))
        div.levels { (table("Wins at every level", &headings, rows)) }
    }
}

/// The EXP curve, if the packs change it.
fn exp_figure(game: &Game, chapters: &[Chapter]) -> Markup {
    let curves = chapters.iter().find_map(|chapter| {
        let lineup = game.world().find_fight(&chapter.detail.fight, game.world().main.as_deref());
        lineup.ok()?.system().exp_curves()
    });
    match curves {
        Some(exp) if exp.loaded != exp.original => figure(&charts::exp_curves(&exp.loaded, &exp.original)),
        _ => html! {},
    }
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
        vec![text(as_heading(name)), text(notable.rounds), text(notable.party_hp), command]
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
