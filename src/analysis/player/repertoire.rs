//! What the expert who has studied a fight at one level knows of it at every other level.
//!
//! `review`, a range of levels in `sim` and the studio's chart all play this one repertoire. So a level at which one of
//! them says that the expert wins 90% is such a level in the others.

use std::ops::Range;
use std::sync::Arc;

use super::choices::Novice;
use super::expertise::Expertise;
use super::levels::a_third_higher;
use super::search::Found;
use super::strategy::Strategy;
use super::trial::{FIRST_PRIVATE_SEED, Trial};
use crate::analysis::sim::{HALF, RELIABLE};
use crate::engine::{Error, Player};
use crate::pack::limits::LEVELS;

/// Each search is made just below the lowest level at which the repertoire wins this share. A fight that is mostly lost
/// teaches the most, so that search comes first.
const SHARES_TO_SEARCH_BELOW: [f64; 3] = [HALF, RELIABLE, RELIABLE];
/// The seeds that tell where to search next.
const SCOUTING_SEEDS: Range<u64> = FIRST_PRIVATE_SEED..FIRST_PRIVATE_SEED + 100;
/// Those seeds are few, so they may put the level that wins 90% this much too high.
const SCOUTING_ERROR: u8 = 2;
/// To choose among the players at one level, all play the heat, and the close contenders play the final.
const HEAT_SEEDS: Range<u64> = FIRST_PRIVATE_SEED..FIRST_PRIVATE_SEED + 40;
const FINAL_SEEDS: Range<u64> = HEAT_SEEDS.end..HEAT_SEEDS.end + 200;
/// A player who ends the heat this far behind in win rate is no contender.
const TOO_FAR_BEHIND: f64 = 0.2;
const TOP_LEVEL: u8 = *LEVELS.end();

#[derive(Default)]
pub(crate) struct Repertoire {
    /// A tie goes to the earlier.
    players: Vec<Arc<dyn Player>>,
    /// What each search at another level found.
    pub(crate) found: Vec<Found>,
    /// The lowest levels at which any of the players wins half its fights, and 90% of them.
    lowest_even_level: Option<u8>,
    lowest_reliable_level: Option<u8>,
}

impl Repertoire {
    /// `trial` is the fight that `expertise` has mastered at `own_level`.
    pub(super) fn gain(expertise: &Expertise, trial: &Trial, own_level: u8) -> Result<Repertoire, Error> {
        let mut repertoire = Repertoire::default();
        let mut starts = vec![Arc::clone(&expertise.found.unpruned), Arc::clone(&expertise.found.strategy)];
        starts.push(Arc::default());
        starts.dedup();
        let mut players: Vec<Arc<dyn Player>> = starts.iter().map(Strategy::as_player).collect();
        players.extend(expertise.intended.clone());
        players.push(Arc::new(Novice));
        for player in players {
            repertoire.add(player, trial)?;
        }

        let mut searched_levels = vec![own_level];
        for share in SHARES_TO_SEARCH_BELOW {
            let levels = repertoire.levels_to_search(share, own_level);
            let Some(level) = levels.into_iter().find(|level| !searched_levels.contains(level)) else { continue };
            searched_levels.push(level);
            let found = expertise.search_at_level(trial, level, &starts, repertoire.found.is_empty())?;
            if !starts.contains(&found.unpruned) {
                starts.insert(0, Arc::clone(&found.unpruned));
                repertoire.add(found.unpruned.as_player(), trial)?;
            }
            repertoire.found.push(found);
        }
        Ok(repertoire)
    }

    fn add(&mut self, player: Arc<dyn Player>, trial: &Trial) -> Result<(), Error> {
        let lower_levels = 1..self.lowest_even_level.unwrap_or(TOP_LEVEL + 1);
        let even_level = trial.lowest_level(&player, HALF, SCOUTING_SEEDS, lower_levels)?;
        self.lowest_even_level = even_level.or(self.lowest_even_level);
        // A player who wins 90% wins half, so the second scan begins where the first one ends.
        if let Some(even_level) = self.lowest_even_level {
            let lower_levels = even_level..self.lowest_reliable_level.unwrap_or(TOP_LEVEL + 1);
            let reliable_level = trial.lowest_level(&player, RELIABLE, SCOUTING_SEEDS, lower_levels)?;
            self.lowest_reliable_level = reliable_level.or(self.lowest_reliable_level);
        }
        self.players.push(player);
        Ok(())
    }

    /// Where a search might lower the level at which the repertoire wins `share`, the likeliest place first.
    fn levels_to_search(&self, share: f64, own_level: u8) -> Vec<u8> {
        let lowest_level = if share == HALF { self.lowest_even_level } else { self.lowest_reliable_level };
        match lowest_level {
            Some(1) => Vec::new(),
            Some(level) => vec![level - 1],
            None => vec![a_third_higher(own_level), TOP_LEVEL],
        }
    }

    /// The levels at which the repertoire may win 90%.
    pub(crate) fn promising_levels(&self) -> Range<u8> {
        let lowest = self.lowest_reliable_level.map_or(TOP_LEVEL + 1, |level| level.saturating_sub(SCOUTING_ERROR));
        lowest.max(self.lowest_even_level.unwrap_or(lowest))..TOP_LEVEL + 1
    }

    /// The player who wins `trial` most often.
    pub(crate) fn best_for(&self, trial: &Trial) -> Result<Arc<dyn Player>, Error> {
        let heat = trial.play(&self.players, HEAT_SEEDS)?;
        let best_rate = heat.iter().map(|results| results.win_rate()).fold(0.0, f64::max);
        let mut contenders = Vec::new();
        for (player, mut results) in self.players.iter().zip(heat) {
            // Where nobody wins, the final would be long and would tell little.
            if results.wins > 0 && results.win_rate() + TOO_FAR_BEHIND >= best_rate {
                results.add(trial.play_one_player(Arc::clone(player), FINAL_SEEDS)?);
                contenders.push((player, results.wins));
            }
        }
        // Of equals, `max_by_key` gives the last.
        let winner = contenders.into_iter().rev().max_by_key(|(_, wins)| *wins);
        let player = winner.map(|(player, _)| player).or(self.players.first());
        Ok(player.map_or_else(|| Arc::new(Strategy::default()).as_player(), Arc::clone))
    }
}
