//! The same fight with the party at another level.

use std::ops::Range;
use std::sync::Arc;

use super::trial::{FIRST_PRIVATE_SEED, Trial};
use crate::battle::{Outcome, Side};
use crate::engine::{Error, Player};
use crate::pack::limits::LEVELS;

/// How many fights are compared between the lowest level and the highest, to see whether the level matters.
const PROBE_FIGHTS: u64 = 4;
/// The fights are compared as they stand after this round.
const PROBE_ROUNDS: u32 = 10;

/// Enough of a fight to tell it from another.
#[derive(PartialEq)]
struct Ending {
    outcome: Option<Outcome>,
    event_count: usize,
    /// Each actor's HP and maximum HP.
    hp: Vec<(i64, i64)>,
}

/// Where a search goes on when a fight is too hard to learn from at `level`.
pub(super) fn a_third_higher(level: u8) -> u8 {
    (level + level / 3 + 1).min(*LEVELS.end())
}

impl Trial {
    /// This trial as `--level` would change it.
    pub(crate) fn at_level(&self, level: u8) -> Result<Trial, Error> {
        let setup =
            self.opening.setup.as_deref().ok_or_else(|| Error::usage("this party's level cannot be changed"))?;
        Ok(self.with_opening(self.game.opening(&setup.clone().level(level))?))
    }

    /// The party's level, or `None` if `--level` would change no fight. A party from a save has no other level.
    pub(crate) fn level_if_it_matters(&self) -> Result<Option<u8>, Error> {
        let Some(setup) = &self.opening.setup else { return Ok(None) };
        if setup.has_played_party() {
            return Ok(None);
        }
        let is_as_set_up = self.game.opening(setup)?.campaign == self.opening.campaign;
        if !is_as_set_up || self.endings_at(*LEVELS.start())? == self.endings_at(*LEVELS.end())? {
            return Ok(None);
        }
        if let Some(level) = self.opening.level() {
            return Ok(Some(level));
        }
        let battle = &self.arena()?.start(FIRST_PRIVATE_SEED).battle;
        let highest = battle.seats(Side::Party).iter().map(|hero| battle[*hero].level).max().unwrap_or(1);
        Ok(Some(highest.clamp(1, (*LEVELS.end()).into()) as u8))
    }

    /// The first of `levels` at which `player` wins `share` of `seeds`. Wins need not rise with the level, so each level
    /// is tried in turn.
    pub(super) fn lowest_level(
        &self,
        player: &Arc<dyn Player>,
        share: f64,
        seeds: Range<u64>,
        levels: Range<u8>,
    ) -> Result<Option<u8>, Error> {
        for level in levels {
            if self.at_level(level)?.play_until_clear(player, share, seeds.clone())?.win_rate() >= share {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }

    fn endings_at(&self, level: u8) -> Result<Vec<Ending>, Error> {
        let arena = self.at_level(level)?.arena()?;
        let mut endings = Vec::new();
        for seed in FIRST_PRIVATE_SEED..FIRST_PRIVATE_SEED + PROBE_FIGHTS {
            let mut fight = arena.start(seed);
            // A fight that faults is compared as it stood then.
            _ = fight.play_to_round(PROBE_ROUNDS + 1);
            let battle = &fight.battle;
            let hp = battle.everyone().map(|actor| battle.hp(actor)).collect();
            endings.push(Ending { outcome: fight.outcome(), event_count: battle.events.len(), hp });
        }
        Ok(endings)
    }
}
