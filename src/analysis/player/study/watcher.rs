//! Playing fights a step at a time, and keeping a record of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::deed::{Change, Deed, Pools, Who};
use super::explorer::Explorer;
use super::menu::{Menu, Offer};
use super::record::{Ending, Record};
use crate::analysis::player::strategy::Strategy;
use crate::analysis::player::trial::{Trial, start_fight};
use crate::battle::{ActorId, Aim, Outcome, Side};
use crate::engine::{Arena, Error, Fight};

/// Listing a hero's orders costs as much as a short fight, so after round 1 it is done at one moment in this many.
const MOMENTS_PER_LISTING: usize = 4;

pub(super) struct Watcher<'a> {
    trial: &'a Trial,
    arena: Arena,
    strategy: Arc<Strategy>,
    pub(super) menu: Menu,
    /// No menu was given. One that was given stays as it is, since others refer to its entries by place.
    fills_menu: bool,
    pub(super) record: Record,
    /// The work of the fights so far.
    pub(super) work: u64,
}

/// The latest moment of each hero in the fight in progress.
type LatestMoments = BTreeMap<ActorId, usize>;

impl<'a> Watcher<'a> {
    pub(super) fn new(trial: &'a Trial, menu: Option<Menu>, strategy: Arc<Strategy>) -> Result<Watcher<'a>, Error> {
        let fills_menu = menu.is_none();
        let menu = menu.unwrap_or_default();
        Ok(Watcher { trial, arena: trial.arena()?, strategy, menu, fills_menu, record: Record::default(), work: 0 })
    }

    /// Plays one fight. One that faults is watched up to the fault, which is for a search or a review to report.
    pub(super) fn watch(&mut self, seed: u64, mut explorer: Option<&mut Explorer>) -> Result<(), Error> {
        self.trial.workers.stop_if_cancelled()?;
        let mut fight = start_fight(&self.arena, &self.strategy.as_player(), seed);
        let mut latest_moments = LatestMoments::new();
        let mut first_deed_of_step = self.record.deeds.len();
        while fight.outcome().is_none() && fight.fault().is_none() && fight.round() <= self.trial.last_round {
            if let Some(hero) = fight.battle.awaited() {
                latest_moments.insert(hero, self.watch_order(&mut fight, hero, explorer.as_deref_mut()));
            } else {
                first_deed_of_step = self.record.deeds.len();
                self.watch_step(&mut fight, &latest_moments);
            }
        }

        let is_scripted_defeat =
            fight.outcome() == Some(Outcome::Defeat) && fight.battle.standing(Side::Party).next().is_some();
        if is_scripted_defeat {
            for moment in latest_moments.into_values() {
                self.record.moments[moment].harm += 1.0;
            }
        }
        let last_effects = self.record.deeds[first_deed_of_step..].iter().flat_map(|deed| &deed.effects);
        let falls = last_effects.filter(|effect| matches!(effect.change, Change::Fell));
        let last_fallen = falls.map(|effect| effect.on.clone()).collect();
        self.record.endings.push(Ending { round: fight.round(), is_scripted_defeat, last_fallen });
        self.work += fight.work();
        self.trial.workers.report_progress(1);
        Ok(())
    }

    /// Plays one fight only to fill the menu.
    pub(super) fn list_orders_in(&mut self, seed: u64) -> Result<(), Error> {
        let mut fight = start_fight(&self.arena, &self.strategy.as_player(), seed);
        while fight.advance().is_ok() && fight.round() <= self.trial.last_round {
            let Some(hero) = fight.battle.awaited() else { break };
            // Over a few fights, this sum picks every hero in every round.
            let rotation = fight.round() as usize + hero.index() + seed as usize;
            if fight.round() == 1 || rotation.is_multiple_of(MOMENTS_PER_LISTING) {
                self.list_orders(&mut fight, hero);
            }
            // After a fault here, the next `advance` fails.
            _ = fight.auto_order();
        }
        self.trial.workers.stop_if_cancelled()
    }

    fn list_orders(&mut self, fight: &mut Fight, hero: ActorId) -> Vec<Offer> {
        let listed = fight.orders(&fight.battle.id(hero)).unwrap_or_default();
        let tactics = fight.system().tactics(listed);
        tactics.iter().filter_map(|order| self.menu.note(&mut fight.battle, hero, order)).collect()
    }

    /// Has `hero` given an order, and returns the moment's number.
    fn watch_order(&mut self, fight: &mut Fight, hero: ActorId, explorer: Option<&mut Explorer>) -> usize {
        let number = self.record.add_moment(&fight.battle, hero);
        let mut explored_entry = None;
        if let Some(explorer) = explorer
            && explorer.takes_this_order(self.record.endings.len())
        {
            explored_entry = self.explore(fight, hero, explorer);
        } else if self.fills_menu && self.record.endings.is_empty() && fight.round() == 1 {
            self.list_orders(fight, hero);
        }
        if explored_entry.is_none() {
            // A fault stays in the fight, and ends the watch.
            _ = fight.auto_order();
        }
        let moment = &mut self.record.moments[number];
        if let Some(Aim::At(target)) = fight.battle[hero].order.map(|order| order.aim) {
            moment.target = Some(Who::of(&fight.battle, target));
        }
        moment.is_explored = explored_entry.is_some();
        moment.entry = explored_entry.or_else(|| self.menu.place_of(&fight.battle, hero, fight.battle[hero].order?));
        number
    }

    /// Gives the explorer's order, and returns its place in the menu. `None` if no order was given.
    fn explore(&mut self, fight: &mut Fight, hero: ActorId, explorer: &mut Explorer) -> Option<usize> {
        let offers = self.list_orders(fight, hero);
        let (entry, target) = explorer.choose(&fight.battle, &offers)?;
        let mut fields = self.menu.entries[entry].tactic.fields.clone();
        if let Some(target) = target {
            fields.insert("target".to_owned(), fight.battle.id(target).into());
        }
        fight.order(&fight.battle.id(hero), &Value::Object(fields)).ok()?;
        Some(entry)
    }

    fn watch_step(&mut self, fight: &mut Fight, latest_moments: &LatestMoments) {
        let first_event = fight.battle.events.len();
        let pools = Pools::of(&fight.battle);
        // A fault stays in the fight, and ends the watch.
        _ = fight.step();
        for mut deed in Deed::all_since(&fight.battle, first_event, pools) {
            deed.fight = self.record.endings.len();
            deed.moment = match deed.ordered_act() {
                Some(act) => latest_moments.get(&act.by.id).copied(),
                None => latest_moments.values().max().copied(),
            };
            for moment in latest_moments.values() {
                self.record.moments[*moment].harm += deed.harm();
            }
            self.record.deeds.push(deed);
        }
    }
}
