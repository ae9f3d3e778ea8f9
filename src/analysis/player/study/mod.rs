//! Learning a fight as a person would: by playing it, trying every order, and noting what happens.
//!
//! ```text
//! watcher     plays fights, and has the explorer give some of the orders
//! menu        the orders that the heroes are offered, and what each was seen to do
//! record      each moment at which a hero was given an order, and each deed that followed
//! deed        one action, and its effects
//! evidence    which conditions held at which moments, and which of them foretell something
//! responses   the orders that seemed to answer a sign
//! behaviour   what the monsters were seen to do, in sentences
//! ```

mod behaviour;
mod deed;
mod evidence;
mod explorer;
mod menu;
mod record;
mod responses;
mod watcher;

use std::ops::Range;
use std::sync::Arc;

pub(in crate::analysis) use self::deed::Form;
pub(in crate::analysis) use self::evidence::Evidence;
use self::explorer::Explorer;
pub(crate) use self::menu::Menu;
pub(in crate::analysis) use self::menu::{Entry, Findings};
pub(in crate::analysis) use self::record::{FormChange, Record};
pub(in crate::analysis) use self::responses::Response;
use self::watcher::Watcher;
use super::strategy::{Condition, Strategy, Tactic};
use super::trial::{FIRST_PRIVATE_SEED, Trial};
use crate::engine::Error;

/// How many fights auto-play plays undisturbed, so that the study sees as much of the boss as auto-play does.
const PLAIN_FIGHTS: u64 = 6;
const MIN_EXPLORING_FIGHTS: u64 = 24;
const MAX_EXPLORING_FIGHTS: u64 = 160;
const MAX_MOMENTS: usize = 3000;
/// After this much work, a study begins no further fight.
const MAX_WORK: u64 = 25_000_000;
/// A watched fight is left after this round.
const LAST_WATCHED_ROUND: u32 = 30;
/// A strategy is watched for this many moments, or until its seeds run out.
const MOMENTS_OF_A_STRATEGY: usize = 500;
/// How many fights show which orders a party is offered.
const LISTING_FIGHTS: u64 = 4;

/// What playing a fight with every order has shown.
pub(crate) struct Study {
    pub(crate) menu: Menu,
    pub(in crate::analysis) record: Record,
    pub(in crate::analysis) evidence: Evidence,
    /// [`Evidence::warnings`] and [`Evidence::openings`], kept because every step of a search asks for them.
    pub(in crate::analysis) warnings: Vec<Condition>,
    pub(in crate::analysis) openings: Vec<Condition>,
    pub(in crate::analysis) parries: Vec<Response>,
    pub(in crate::analysis) strikes: Vec<Response>,
}

impl Study {
    /// The result depends on nothing but the fight.
    pub(crate) fn of(trial: &Trial) -> Result<Study, Error> {
        let trial = trial.up_to_round(LAST_WATCHED_ROUND);
        let mut watcher = Watcher::new(&trial, None, Arc::default())?;
        let mut explorer = Explorer::new();
        for number in 0..PLAIN_FIGHTS + MAX_EXPLORING_FIGHTS {
            let is_plain = number < PLAIN_FIGHTS;
            watcher.watch(FIRST_PRIVATE_SEED + number, if is_plain { None } else { Some(&mut explorer) })?;
            let has_seen_enough = number >= PLAIN_FIGHTS + MIN_EXPLORING_FIGHTS && explorer.has_tried_everything();
            let is_spent = watcher.record.moments.len() >= MAX_MOMENTS || watcher.work >= MAX_WORK;
            if has_seen_enough || (is_spent && !is_plain) {
                break;
            }
        }
        let Watcher { mut menu, record, .. } = watcher;
        menu.learn_from(&record);
        let evidence = Evidence::of(&record);
        let warnings: Vec<Condition> = evidence.warnings(&record).into_iter().cloned().collect();
        let openings = evidence.openings(&record).into_iter().cloned().collect();
        let parries = evidence.parries(&record, &warnings);
        let strikes = evidence.strikes(&record);
        Ok(Study { menu, record, evidence, warnings, openings, parries, strikes })
    }

    /// What `tactic` was seen to do to a monster beyond plain damage, in words, and the name in `immune` that stops it.
    pub(crate) fn affliction_by(&self, tactic: &Arc<Tactic>) -> Option<(String, String)> {
        let findings = &self.menu.entry_for(tactic)?.on_monsters;
        if let Some(status) = findings.statuses.first() {
            return Some((format!("inflict {status}"), status.to_string()));
        }
        let boss_hp = self.record.monsters[self.record.boss()?];
        if 2 * findings.damage >= boss_hp { Some(("kill outright".to_owned(), "death".to_owned())) } else { None }
    }

    /// Watches `strategy` play some of `seeds`.
    pub(super) fn watch(&self, trial: &Trial, strategy: &Arc<Strategy>, seeds: Range<u64>) -> Result<Record, Error> {
        let trial = trial.up_to_round(LAST_WATCHED_ROUND);
        let mut watcher = Watcher::new(&trial, Some(self.menu.clone()), Arc::clone(strategy))?;
        for seed in seeds {
            if watcher.record.moments.len() < MOMENTS_OF_A_STRATEGY {
                watcher.watch(seed, None)?;
            }
        }
        Ok(watcher.record)
    }
}

impl Menu {
    /// The orders that the party is offered in a few fights, with nothing learned of what they do.
    pub(crate) fn of(trial: &Trial) -> Result<Menu, Error> {
        let trial = trial.up_to_round(LAST_WATCHED_ROUND);
        let mut watcher = Watcher::new(&trial, None, Arc::default())?;
        for seed in FIRST_PRIVATE_SEED..FIRST_PRIVATE_SEED + LISTING_FIGHTS {
            watcher.list_orders_in(seed)?;
        }
        Ok(watcher.menu)
    }
}
