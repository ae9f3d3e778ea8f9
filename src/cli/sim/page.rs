//! `--html`: choosing what the page of `sim` shows, and playing the levels that it still lacks.

use super::running::Runner;
use super::{Entry, Rival, Sim};
use crate::analysis::sim::{RUNS_A_LEVEL, Summary};
use crate::cli::html::sim::{Chapter, page};
use crate::cli::terminal::{Failure, Terminal};
use crate::engine::Game;
use crate::pack::limits;

/// When only one level was asked for, the chart of win rates also has the levels this far above and below it.
const NEIGHBOUR_DISTANCES: [u8; 6] = [1, 2, 4, 6, 8, 10];

/// An entry of the plan, and its result.
struct Played<'a> {
    entry: &'a Entry<'a>,
    summary: &'a Summary,
}

impl Sim {
    /// Each of `summaries` is the result of the entry at the same index in `plan`.
    pub(super) fn draw_page(
        &self,
        terminal: &mut Terminal,
        game: &Game,
        plan: &[Entry],
        rival: Option<&Rival>,
        summaries: &[Summary],
    ) -> Result<String, Failure> {
        let all_played: Vec<Played> =
            plan.iter().zip(summaries).map(|(entry, summary)| Played { entry, summary }).collect();
        let by_fight: Vec<&[Played]> =
            all_played.chunk_by(|left, right| left.summary.fight == right.summary.fight).collect();
        let mut neighbours_by_fight = Vec::new();
        for played in &by_fight {
            neighbours_by_fight.push(self.play_neighbouring_levels(terminal, played, rival)?);
        }

        let mut chapters = Vec::new();
        for (played, neighbours) in by_fight.iter().zip(&neighbours_by_fight) {
            let Some(featured) = at_most_even_level(played) else { continue };
            let mut levels: Vec<&Summary> = played.iter().map(|played| played.summary).collect();
            levels.extend(neighbours);
            levels.sort_by_key(|summary| summary.level);
            let stand_ins = featured.entry.scenario.arena_without_player()?.stand_ins();
            chapters.push(Chapter { detail: featured.summary, levels, is_sweep: neighbours.is_empty(), stand_ins });
        }
        let rival_name = rival.map(|rival| rival.name.as_str());
        Ok(page(game, &chapters, rival_name))
    }

    /// If one fight was `played` at a single level, plays the levels around that one with each of the players.
    fn play_neighbouring_levels(
        &self,
        terminal: &mut Terminal,
        played: &[Played],
        rival: Option<&Rival>,
    ) -> Result<Vec<Summary>, Failure> {
        let Some(level) = played.first().and_then(|first| first.summary.level) else { return Ok(Vec::new()) };
        let has_several_levels = played.iter().any(|played| played.summary.level != Some(level));
        let has_own_level = played.iter().any(|played| played.entry.scenario.setup.has_played_party());
        if has_several_levels || has_own_level || Runner::is_interrupted() {
            return Ok(Vec::new());
        }
        let mut plan = Vec::new();
        for distance in NEIGHBOUR_DISTANCES {
            for neighbour in [level.saturating_sub(distance), level.saturating_add(distance)] {
                if limits::LEVELS.contains(&neighbour) {
                    for Played { entry, .. } in played {
                        plan.push(entry.at_level(neighbour)?);
                    }
                }
            }
        }
        self.play_all(terminal, &plan, rival, self.runs.min(RUNS_A_LEVEL))
    }
}

/// The first player's result at the level where the players' mean win rate is nearest to a half.
fn at_most_even_level<'a>(played: &'a [Played<'a>]) -> Option<&'a Played<'a>> {
    let distance_from_even = |players: &[Played]| {
        let total: f64 = players.iter().map(|played| played.summary.win_rate).sum();
        (total / players.len() as f64 - 0.5).abs()
    };
    let by_level = played.chunk_by(|left, right| left.summary.level == right.summary.level);
    by_level.min_by(|left, right| distance_from_even(left).total_cmp(&distance_from_even(right)))?.first()
}
