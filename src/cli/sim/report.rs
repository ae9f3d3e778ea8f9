//! A summary as text, for a terminal of 100 columns.

use indicatif::HumanCount;

use crate::analysis::sim::{Line, MoveRow, Summary, at_level, percent};
use crate::cli::table::Column::{Excerpt, Number, Reference, Text};
use crate::cli::table::Table;
use crate::cli::terminal::{BOLD, DIM, Done, PLAIN, Terminal};

/// The columns that a win rate of 100% fills.
const BAR_WIDTH: f64 = 20.0;
const SPARKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MAX_SPARKS: usize = 50;
/// Only this many of each hero's moves are listed.
const MOVES_A_HERO: usize = 4;

/// `FILE:LINE`, or nothing.
fn cited(source: Option<&Line>) -> String {
    source.map(Line::to_string).unwrap_or_default()
}

fn runs_and_seeds(summary: &Summary) -> String {
    match summary.runs {
        1 => format!("1 run, seed {}", summary.seed),
        runs => format!("{} runs, seeds {} to {}", HumanCount(runs), summary.seed, summary.seed.wrapping_add(runs - 1)),
    }
}

/// Everything about one fight at one level. `rival` names the pack that it is compared with, if any.
pub(super) fn in_full(terminal: &mut Terminal, summary: &Summary, rival: &str) -> Done {
    let level = at_level(summary.level);
    let detail = format!("  played by {}; {}", summary.played_by, runs_and_seeds(summary));
    terminal.spans(&[(BOLD, &format!("{}{level}", summary.heading)), (DIM, &detail)])?;
    terminal.line("")?;
    headline(terminal, summary, rival)?;
    let tables = [rules, phases, monsters_moves, partys_moves, falls, items, never_ran, notable_seeds, profile];
    for make_table in tables {
        make_table(summary).print(terminal)?;
    }
    Ok(())
}

fn headline(terminal: &mut Terminal, summary: &Summary, rival: &str) -> Done {
    let mut fact = |label: &str, figure: &str, detail: String| {
        terminal.spans(&[(PLAIN, &format!("{label:<15}")), (BOLD, figure), (DIM, &format!("  {detail}"))])
    };
    let mut win_detail = format!("95% interval {}", summary.interval());
    // The first outcome is victory, which the win rate gives.
    for (outcome, count) in summary.outcomes.iter().skip(1) {
        if *count > 0 {
            win_detail += &format!("; {outcome} {}", summary.share(*count));
        }
    }
    fact("Win rate", &percent(summary.win_rate), win_detail)?;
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
    if let Some(other) = &summary.vs
        && let Some(difference) = &summary.difference
    {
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

/// A histogram in one line. Neighbouring counts share a bar if there are too many.
fn sparkline(counts: &[u64]) -> String {
    let counts_per_bin = counts.len().div_ceil(MAX_SPARKS).max(1);
    let bins: Vec<u64> = counts.chunks(counts_per_bin).map(|bin| bin.iter().sum()).collect();
    let tallest = bins.iter().copied().max().unwrap_or(0).max(1);
    bins.iter().map(|count| SPARKS[(count * 8).div_ceil(tallest) as usize]).collect()
}

fn rules(summary: &Summary) -> Table {
    let mut table = Table::new(&[("Player's rules", Reference)]);
    for line in summary.rule_lines() {
        table.row([line]);
    }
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
        ("failed", Number),
        ("damage", Number),
        ("healing", Number),
        ("hurts own side", Number),
        ("heals other side", Number),
        ("", Number),
        ("", Excerpt),
    ])
}

fn move_cells(row: &MoveRow) -> Vec<String> {
    let mut cells = vec![format!("  {}", row.name)];
    cells.extend(row.figures());
    if let Some(source) = &row.source {
        cells.push(source.line.to_string());
        cells.push(source.text.clone());
    }
    cells
}

/// A heading for each monster's list of moves, and a row for each move.
fn monsters_moves(summary: &Summary) -> Table {
    let mut table = move_table("Monsters' moves");
    let rows: Vec<&MoveRow> = summary.moves.iter().filter(|row| !row.is_partys()).collect();
    for moves in rows.chunk_by(|left, right| left.actor == right.actor && left.list == right.list) {
        let first = moves[0];
        let mut heading = first.actor_name().to_owned();
        if let Some(list) = &first.list {
            heading += &format!(", {list}");
        }
        if let Some(source) = &first.source {
            heading += &format!(" in {}", source.file);
        }
        table.across(heading);
        for row in moves {
            table.row(move_cells(row));
        }
    }
    table
}

fn partys_moves(summary: &Summary) -> Table {
    let mut table = move_table("Party's moves");
    let rows: Vec<&MoveRow> = summary.moves.iter().filter(|row| row.is_partys()).collect();
    for moves in rows.chunk_by(|left, right| left.actor == right.actor) {
        let mut heading = moves[0].actor_name().to_owned();
        if moves.len() > MOVES_A_HERO {
            heading += &format!(", the {MOVES_A_HERO} most used of {}", moves.len());
        }
        table.across(heading);
        for row in moves.iter().take(MOVES_A_HERO) {
            table.row(move_cells(row));
        }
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
        for (index, cause) in row.main_causes().enumerate() {
            // The hero's own figures stand only beside the first cause.
            let mut cells = match index {
                0 => vec![row.hero.clone(), summary.share(row.fights), row.per_fight.shown(2)],
                _ => vec![String::new(); 3],
            };
            cells.extend([row.share(cause), cause.name.clone()]);
            table.row(cells);
        }
    }
    table
}

fn items(summary: &Summary) -> Table {
    let mut table = Table::new(&[("Items spent", Text), ("a fight", Number)]);
    for item in &summary.items {
        table.row([item.name.clone(), item.per_fight.shown(2)]);
    }
    table
}

fn never_ran(summary: &Summary) -> Table {
    let mut table = Table::new(&[("Never ran", Text), ("", Text), ("", Reference)]);
    const MAX_STRETCHES_SHOWN: usize = 20;
    let mut stretch_count = 0;
    for idle in &summary.never_ran {
        if idle.kind == "line" {
            stretch_count += 1;
        }
        if idle.kind != "line" || stretch_count <= MAX_STRETCHES_SHOWN {
            table.row([idle.kind.to_owned(), idle.name.clone(), cited(idle.source.as_ref())]);
        }
    }
    if stretch_count > MAX_STRETCHES_SHOWN {
        table.row(["line".to_owned(), format!("and {} more; see --json", stretch_count - MAX_STRETCHES_SHOWN)]);
    }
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
    let Some(rows) = &summary.profile else { return table };
    for row in rows {
        let [calls, steps, microseconds] = row.figures(summary.runs);
        table.row([row.name.clone(), calls, steps, microseconds, cited(row.source.as_ref())]);
    }
    if rows.is_empty() {
        table.row(["no script ran".to_owned()]);
    }
    table
}

/// A line for each fight, level and player.
pub(super) fn side_by_side(terminal: &mut Terminal, summaries: &[Summary], rival: &str) -> Done {
    let Some(first) = summaries.first() else { return Ok(()) };
    let against = if first.vs.is_some() { format!(", against {rival}") } else { String::new() };
    terminal.styled(DIM, format_args!("Each row: {}{against}", runs_and_seeds(first)))?;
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
        table.row(side_by_side_cells(summary));
        if summary.interrupted {
            table.across(format!("(only {})", runs_and_seeds(summary)));
        }
    }
    table.print(terminal)?;
    for summary in summaries.iter().filter(|summary| summary.profile.is_some()) {
        let level = at_level(summary.level);
        terminal.styled(BOLD, format_args!("\n{}{level}, played by {}", summary.fight, summary.played_by))?;
        profile(summary).print(terminal)?;
    }
    Ok(())
}

fn side_by_side_cells(summary: &Summary) -> Vec<String> {
    let mut cells = vec![
        summary.fight.clone(),
        summary.level.map(|level| level.to_string()).unwrap_or_default(),
        summary.played_by.clone(),
        percent(summary.win_rate),
        summary.interval(),
        summary.rounds.mean.shown(2),
        if summary.fled.fights > 0 { summary.share(summary.fled.fights) } else { String::new() },
    ];
    if let Some(other) = &summary.vs
        && let Some(difference) = &summary.difference
    {
        let (points, interval) = difference.shown();
        cells.extend([percent(other.win_rate), points, format!("({interval})")]);
    } else {
        let bar = "█".repeat((summary.win_rate * BAR_WIDTH).round() as usize);
        cells.extend([String::new(), String::new(), bar]);
    }
    cells
}
