//! A summary as text, for a terminal of 100 columns.

use indicatif::HumanCount;

use crate::analysis::sim::{Line, MoveRow, Summary, percent};
use crate::cli::table::Column::{Excerpt, Number, Reference, Text};
use crate::cli::table::Table;
use crate::cli::terminal::{BOLD, DIM, Done, PLAIN, Terminal};

const BAR_WIDTH: f64 = 20.0;
const SPARKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MAX_SPARKS: usize = 50;
const MOVES_A_HERO: usize = 4;

fn cited(source: Option<&Line>) -> String {
    source.map(Line::to_string).unwrap_or_default()
}

fn seeds(summary: &Summary) -> String {
    match summary.runs {
        1 => format!("1 run, seed {}", summary.seed),
        runs => format!("{} runs, seeds {} to {}", HumanCount(runs), summary.seed, summary.seed.wrapping_add(runs - 1)),
    }
}

/// Everything about one fight at one level. `rival` names the pack that it is compared with, if any.
pub(super) fn in_full(terminal: &mut Terminal, summary: &Summary, rival: &str) -> Done {
    let level = summary.level.map(|level| format!(" at level {level}")).unwrap_or_default();
    let detail = format!("  played by {}; {}", summary.played_by, seeds(summary));
    terminal.spans(&[(BOLD, &format!("{}{level}", summary.title)), (DIM, &detail)])?;
    terminal.line("")?;
    headline(terminal, summary, rival)?;
    let tables = [rules, phases, monsters_moves, partys_moves, falls, items, never_ran, notable_seeds, profile];
    tables.iter().try_for_each(|table| table(summary).print(terminal))
}

fn headline(terminal: &mut Terminal, summary: &Summary, rival: &str) -> Done {
    let mut fact = |label: &str, figure: &str, detail: String| {
        terminal.spans(&[(PLAIN, &format!("{label:<15}")), (BOLD, figure), (DIM, &format!("  {detail}"))])
    };
    let others = summary.outcomes.iter().skip(1).filter(|(_, count)| **count > 0);
    let others: String = others.map(|(outcome, count)| format!("; {outcome} {}", summary.share(*count))).collect();
    fact("Win rate", &percent(summary.win_rate), format!("95% interval {}{others}", summary.interval()))?;
    if let Some(who) = summary.who_fled() {
        fact("Fled", &summary.share(summary.fled.fights), who)?;
    }
    for (label, rounds) in [("Rounds", &summary.rounds), ("Rounds to win", &summary.rounds_to_win)] {
        if let [Some(min), Some(p5), Some(median), Some(p95), Some(max)] =
            [rounds.min, rounds.p5, rounds.median, rounds.p95, rounds.max]
        {
            fact(
                label,
                &rounds.mean.shown(2),
                format!("median {median}, 90% in {p5} to {p95}   {min} {} {max}", sparkline(&rounds.counts[min..])),
            )?;
        }
    }
    let falls = format!("of the party's, at the end; {} falls a fight", summary.falls_per_fight.shown(2));
    fact("HP left", &summary.hp_left.shown_in_percent(), falls)?;
    if let Some((other, difference)) = summary.vs.as_ref().zip(summary.difference.as_ref()) {
        let (points, interval) = difference.shown();
        fact("Other version", &percent(other.win_rate), format!("{} rounds, in {rival}", other.rounds.mean.shown(2)))?;
        if let Some(who) = other.who_fled() {
            fact("  Fled", &other.share(other.fled.fights), who)?;
        }
        let seeds = format!("{} seeds gained, {} lost", difference.gained, difference.lost);
        fact("Difference", &format!("{points} points"), format!("95% interval {interval}; {seeds}"))?;
        fact("", &format!("{} rounds", difference.rounds.shown(2)), "this pack less the other".to_owned())?;
    }
    Ok(())
}

fn sparkline(counts: &[u64]) -> String {
    let bins: Vec<u64> = counts.chunks(counts.len().div_ceil(MAX_SPARKS).max(1)).map(|bin| bin.iter().sum()).collect();
    let tallest = bins.iter().copied().max().unwrap_or(0).max(1);
    bins.iter().map(|count| SPARKS[(count * 8).div_ceil(tallest) as usize]).collect()
}

fn rules(summary: &Summary) -> Table {
    let mut table = Table::new(&[("Player's rules", Reference)]);
    summary.rule_lines().into_iter().for_each(|line| table.row([line]));
    table
}

fn phases(summary: &Summary) -> Table {
    let mut table = Table::new(&[("Phases", Text), ("reached", Number), ("in round", Number), ("", Reference)]);
    for row in &summary.phases {
        table.row([row.title(), summary.share(row.fights), row.round.shown(2), cited(row.source.as_ref())]);
    }
    table
}

fn move_table(title: &str) -> Table {
    Table::new(&[
        (title, Text),
        ("uses a fight", Number),
        ("damage", Number),
        ("healing", Number),
        ("hurts own side", Number),
        ("heals other side", Number),
        ("", Number),
        ("", Excerpt),
    ])
}

fn move_cells(row: &MoveRow) -> impl Iterator<Item = String> {
    let source = row.source.iter().flat_map(|source| [source.line.to_string(), source.text.clone()]);
    [format!("  {}", row.name)].into_iter().chain(row.figures()).chain(source)
}

fn monsters_moves(summary: &Summary) -> Table {
    let mut table = move_table("Monsters' moves");
    let rows: Vec<&MoveRow> = summary.moves.iter().filter(|row| !row.is_partys()).collect();
    for list in rows.chunk_by(|a, b| (&a.actor, &a.list) == (&b.actor, &b.list)) {
        let MoveRow { actor, list: name, source, .. } = list[0];
        let name = name.as_ref().map(|name| format!(", {name}")).unwrap_or_default();
        let file = source.as_ref().map(|source| format!(" in {}", source.file)).unwrap_or_default();
        table.across(format!("{}{name}{file}", actor.as_deref().unwrap_or("nobody")));
        list.iter().for_each(|row| table.row(move_cells(row)));
    }
    table
}

fn partys_moves(summary: &Summary) -> Table {
    let mut table = move_table("Party's moves");
    let rows: Vec<&MoveRow> = summary.moves.iter().filter(|row| row.is_partys()).collect();
    for moves in rows.chunk_by(|a, b| a.actor == b.actor) {
        let more = (moves.len() > MOVES_A_HERO).then(|| format!(", the {MOVES_A_HERO} most used of {}", moves.len()));
        table.across(format!("{}{}", moves[0].actor.as_deref().unwrap_or("nobody"), more.unwrap_or_default()));
        moves.iter().take(MOVES_A_HERO).for_each(|row| table.row(move_cells(row)));
    }
    table
}

fn falls(summary: &Summary) -> Table {
    let mut table = Table::new(&[
        ("Falls", Text),
        ("of fights", Number),
        ("a fight", Number),
        ("", Number),
        ("felled by", Excerpt),
    ]);
    for row in &summary.falls {
        let mut lead = [row.hero.clone(), summary.share(row.fights), row.per_fight.shown(2)];
        for cause in row.main_causes() {
            table.row(std::mem::take(&mut lead).into_iter().chain([row.share(cause), cause.name.clone()]));
        }
    }
    table
}

fn items(summary: &Summary) -> Table {
    let mut table = Table::new(&[("Items spent", Text), ("a fight", Number)]);
    summary.items.iter().for_each(|item| table.row([item.name.clone(), item.per_fight.shown(2)]));
    table
}

fn never_ran(summary: &Summary) -> Table {
    let mut table = Table::new(&[("Never ran", Text), ("", Text), ("", Reference)]);
    summary
        .never_ran
        .iter()
        .for_each(|idle| table.row([idle.kind.to_owned(), idle.name.clone(), cited(idle.source.as_ref())]));
    table
}

fn notable_seeds(summary: &Summary) -> Table {
    let mut table = Table::new(&[("Worth a look", Text), ("", Reference)]);
    for (name, notable) in &summary.seeds {
        let left = if notable.party_hp > 0 { format!(", {} HP left", notable.party_hp) } else { String::new() };
        table.row([format!("{}: round {}{left}", name.replace('_', " "), notable.rounds)]);
        table.across(format!("  {}", notable.command));
    }
    table
}

fn profile(summary: &Summary) -> Table {
    let mut table =
        Table::new(&[("Cost a fight", Text), ("calls", Number), ("steps", Number), ("µs", Number), ("", Reference)]);
    for row in summary.profile.iter().flatten() {
        let figures = row.figures(summary.runs);
        table.row([row.name.clone()].into_iter().chain(figures).chain([cited(row.source.as_ref())]));
    }
    if summary.profile.as_ref().is_some_and(Vec::is_empty) {
        table.row(["no script ran".to_owned()]);
    }
    table
}

/// A line for each fight, level and player.
pub(super) fn side_by_side(terminal: &mut Terminal, summaries: &[Summary], rival: &str) -> Done {
    let Some(first) = summaries.first() else { return Ok(()) };
    let against = first.vs.as_ref().map(|_| format!(", against {rival}")).unwrap_or_default();
    terminal.styled(DIM, format_args!("Each row: {}{against}", seeds(first)))?;
    let mut table = Table::new(&[
        ("Fight", Text),
        ("level", Number),
        ("player", Text),
        ("wins", Number),
        ("95% interval", Number),
        ("rounds", Number),
        ("monster fled", Number),
        ("other", Number),
        ("difference", Number),
        ("", Text),
    ]);
    for summary in summaries {
        let level = summary.level.map(|level| level.to_string()).unwrap_or_default();
        let rest = match summary.vs.as_ref().zip(summary.difference.as_ref().map(|it| it.shown())) {
            Some((other, (points, interval))) => [percent(other.win_rate), points, format!("({interval})")],
            None => [String::new(), String::new(), "█".repeat((summary.win_rate * BAR_WIDTH).round() as usize)],
        };
        let fled = if summary.fled.fights > 0 { summary.share(summary.fled.fights) } else { String::new() };
        let played = [summary.fight.clone(), level, summary.played_by.clone()];
        let own = [percent(summary.win_rate), summary.interval(), summary.rounds.mean.shown(2), fled];
        table.row(played.into_iter().chain(own).chain(rest));
        if summary.interrupted {
            table.across(format!("(only {})", seeds(summary)));
        }
    }
    table.print(terminal)?;
    for summary in summaries.iter().filter(|summary| summary.profile.is_some()) {
        let level = summary.level.map(|level| format!(" at level {level}")).unwrap_or_default();
        terminal.styled(BOLD, format_args!("\n{}{level}, played by {}", summary.fight, summary.played_by))?;
        profile(summary).print(terminal)?;
    }
    Ok(())
}
