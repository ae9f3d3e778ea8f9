//! `sim --html`: choosing what the page shows, playing the levels that it still lacks, and writing it.

use super::Sim;
use super::running::Runner;
use crate::cli::terminal::{Done, Failure, Terminal};
use crate::game::{Game, Output};
use crate::pack::{Diagnostic, limits};
use crate::sim::{Chapter, Scenario, Summary, page};

/// How far from a lone level the chart of win rates looks, on each side.
const NEIGHBOURS: [u8; 6] = [1, 2, 4, 6, 8, 10];
/// Enough for a chart: the interval is at most 2.2 points each way.
const MAX_RUNS_PER_NEIGHBOUR: u64 = 2000;

impl Sim {
    /// Each of `summaries` is the result of the scenario at the same place in `plan`.
    pub(super) fn write_page(
        &self,
        terminal: &mut Terminal,
        output: Output,
        plan: &[Scenario],
        rival: Option<&Game>,
        summaries: &[Summary],
    ) -> Done {
        let Some(game) = plan.first().map(|scenario| &scenario.game) else { return Ok(()) };
        let played: Vec<(&Scenario, &Summary)> = plan.iter().zip(summaries).collect();
        let fights: Vec<_> = played.chunk_by(|(_, a), (_, b)| a.fight == b.fight).collect();
        let neighbours = fights.iter().map(|levels| match levels {
            [(scenario, _)] => self.play_neighbours(terminal, scenario, rival),
            _ => Ok(Vec::new()),
        });
        let neighbours = neighbours.collect::<Result<Vec<_>, _>>()?;

        let mut chapters = Vec::new();
        for (played, neighbours) in fights.iter().zip(&neighbours) {
            let most_even = played.iter().min_by_key(|(_, it)| (it.win_rate - 0.5).abs().to_bits());
            let Some((scenario, detail)) = most_even else { continue };
            let mut levels: Vec<&Summary> = played.iter().map(|(_, summary)| *summary).chain(neighbours).collect();
            levels.sort_by_key(|summary| summary.level);
            chapters.push(Chapter { detail, levels, stand_ins: scenario.arena()?.stand_ins() });
        }
        let page =
            page(game, &chapters).map_err(|error| Diagnostic::error(format!("cannot draw the report: {error}")))?;
        let file = output.path().to_owned();
        output.write(&page)?;
        terminal.note(format_args!("note: wrote {}", file.display()));
        Ok(())
    }

    fn play_neighbours(
        &self,
        terminal: &mut Terminal,
        scenario: &Scenario,
        rival: Option<&Game>,
    ) -> Result<Vec<Summary>, Failure> {
        let Some(level) = scenario.level() else { return Ok(Vec::new()) };
        let levels = NEIGHBOURS.into_iter().flat_map(|step| [level.saturating_sub(step), level.saturating_add(step)]);
        let levels = levels.filter(|level| limits::LEVELS.contains(level));
        let plan = levels.map(|level| scenario.at_level(level)).collect::<Result<Vec<_>, _>>()?;
        let runs = self.runs.min(MAX_RUNS_PER_NEIGHBOUR);
        if Runner::is_interrupted() { Ok(Vec::new()) } else { self.play_all(terminal, &plan, rival, runs) }
    }
}
