//! `sim --html`: choosing what the page shows, playing the levels that it still lacks, and writing it.

use super::running::Runner;
use super::{Entry, Rival, Sim};
use crate::analysis::sim::{Chapter, Summary, page};
use crate::cli::terminal::{Done, Failure, Terminal};
use crate::engine::Output;
use crate::pack::{Diagnostic, limits};

/// How far from a lone level the chart of win rates looks, on each side.
const NEIGHBOURS: [u8; 6] = [1, 2, 4, 6, 8, 10];
/// Enough for a chart: the interval is at most 2.2 points each way.
const MAX_RUNS_PER_NEIGHBOUR: u64 = 2000;

impl Sim {
    /// Each of `summaries` is the result of the entry at the same place in `plan`.
    pub(super) fn write_page(
        &self,
        terminal: &mut Terminal,
        output: Output,
        plan: &[Entry],
        rival: Option<&Rival>,
        summaries: &[Summary],
    ) -> Done {
        let Some(game) = plan.first().map(|entry| &entry.scenario.game) else { return Ok(()) };
        let played: Vec<(&Entry, &Summary)> = plan.iter().zip(summaries).collect();
        let fights: Vec<_> = played.chunk_by(|(_, a), (_, b)| a.fight == b.fight).collect();
        let neighbours = fights.iter().map(|played| self.play_neighbours(terminal, played, rival));
        let neighbours = neighbours.collect::<Result<Vec<_>, _>>()?;

        let mut chapters = Vec::new();
        for (played, neighbours) in fights.iter().zip(&neighbours) {
            let most_even = played.chunk_by(|(_, a), (_, b)| a.level == b.level).min_by_key(|players| {
                let mean = players.iter().map(|(_, it)| it.win_rate).sum::<f64>() / players.len() as f64;
                (mean - 0.5).abs().to_bits()
            });
            let Some([(entry, detail), ..]) = most_even else { continue };
            let mut levels: Vec<&Summary> = played.iter().map(|(_, summary)| *summary).chain(neighbours).collect();
            levels.sort_by_key(|summary| summary.level);
            chapters.push(Chapter { detail, levels, stand_ins: entry.scenario.arena_without_player()?.stand_ins() });
        }
        let page = page(game, &chapters, rival.map(|rival| rival.name.as_str()))
            .map_err(|error| Diagnostic::error(format!("cannot draw the report: {error}")))?;
        let file = output.path().to_owned();
        output.write(&page)?;
        terminal.note(format_args!("note: wrote {}", file.display()));
        Ok(())
    }

    /// The levels around one fight, for each of its players, if they `played` only one.
    fn play_neighbours(
        &self,
        terminal: &mut Terminal,
        played: &[(&Entry, &Summary)],
        rival: Option<&Rival>,
    ) -> Result<Vec<Summary>, Failure> {
        // A saved party has no other levels.
        let is_alone = |level: &u8| self.save.is_none() && played.iter().all(|(_, it)| it.level == Some(*level));
        let Some(level) = played.first().and_then(|(_, it)| it.level).filter(is_alone) else { return Ok(Vec::new()) };
        let levels = NEIGHBOURS.into_iter().flat_map(|step| [level.saturating_sub(step), level.saturating_add(step)]);
        let levels = levels.filter(|level| limits::LEVELS.contains(level));
        let plan = levels.flat_map(|level| played.iter().map(move |(entry, _)| entry.at_level(level)));
        let plan = plan.collect::<Result<Vec<_>, _>>()?;
        let runs = self.runs.min(MAX_RUNS_PER_NEIGHBOUR);
        if Runner::is_interrupted() { Ok(Vec::new()) } else { self.play_all(terminal, &plan, rival, runs) }
    }
}
