//! What one run is remembered by.
//!
//! A stop's figures are those of the party's first try there. A later try would count the weakest parties twice.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;

use crate::battle::{Event, Outcome, Side};
use crate::engine::Fight;
use crate::engine::camp::Camp;
use crate::engine::lineup::Lineup;
use crate::engine::route::{Errand, Happening, Meeting, Route, Visit, Witness};
use crate::pack::Place;

/// Shares, and mean levels, are whole numbers in parts of this.
pub(super) const WHOLE: i64 = 10_000;

pub(super) fn parts(amount: i64, of: i64) -> i64 {
    let parts = i128::from(amount) * i128::from(WHOLE) / i128::from(of.max(1));
    parts.try_into().unwrap_or(i64::MAX)
}

/// How a party stands.
pub(super) struct Condition {
    /// The heroes' mean, in parts of [`WHOLE`].
    pub(super) level: i64,
    /// The party's HP as a share of its maximum.
    pub(super) hp: i64,
    /// The same of MP, unless the party has none.
    pub(super) mp: Option<i64>,
    pub(super) gold: i64,
    pub(super) bag: BTreeMap<String, i64>,
}

impl Condition {
    fn of(camp: &Camp) -> Condition {
        let total = |figure: fn(&_) -> i64| camp.heroes.iter().map(figure).fold(0, i64::saturating_add);
        let max_mp = total(|hero| hero.max_mp);
        let sheet = camp.sheet();
        Condition {
            level: parts(total(|hero| hero.level), camp.heroes.len() as i64),
            hp: parts(total(|hero| hero.hp), total(|hero| hero.max_hp)),
            mp: if max_mp > 0 { Some(parts(total(|hero| hero.mp), max_mp)) } else { None },
            gold: sheet.gold,
            bag: sheet.bag.unwrap_or_default(),
        }
    }
}

/// Such as `level 4.8, HP 71%, MP 12%, 310 gold`.
pub(crate) fn party_in_words(camp: &Camp) -> String {
    let Condition { level, hp, mp, gold, .. } = Condition::of(camp);
    let mp = mp.map(|mp| format!(", MP {}%", mp * 100 / WHOLE)).unwrap_or_default();
    format!("level {:.1}, HP {}%{mp}, {gold} gold", level as f64 / WHOLE as f64, hp * 100 / WHOLE)
}

/// How one fight went.
pub(super) struct Bout {
    pub(super) lineup: Arc<Lineup>,
    pub(super) meeting: Meeting,
    pub(super) outcome: Outcome,
    pub(super) rounds: u32,
    /// See [`hp_lost`].
    pub(super) hp_lost: i64,
    /// In thousandths, if a pack scales the monsters.
    pub(super) scaling: Option<i64>,
}

impl Bout {
    pub(super) fn is_wipe(&self) -> bool {
        matches!(self.outcome, Outcome::Defeat | Outcome::Stalemate)
    }
}

/// All the HP that the heroes lost in a fight, healed or not, as a share of the party's maximum.
pub(super) fn hp_lost(fight: &Fight) -> i64 {
    let battle = &fight.battle;
    let mut lost = 0_i64;
    for logged in &battle.events {
        if let Event::Damage { hit, .. } = &logged.event
            && battle[hit.target].side == Side::Party
        {
            lost += i64::from(hit.lost);
        }
    }
    let heroes = battle.everyone().take(battle.config.party.len());
    parts(lost, heroes.map(|hero| battle.fighting_hp(hero).1).fold(0, i64::saturating_add))
}

/// The party's first try at one stop.
pub(super) struct FirstTry {
    pub(super) arrival: Condition,
    pub(super) bouts: Vec<Bout>,
    /// For each entry of a `buy`, how many were bought, and how many more the gold did not pay for.
    pub(super) purchases: Vec<(i64, i64)>,
}

impl FirstTry {
    /// The fight that wiped the party out, if one did.
    pub(super) fn wipe(&self) -> Option<&Bout> {
        self.bouts.last().filter(|bout| bout.is_wipe())
    }
}

/// Names a level reward. Rewards sort by level.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RewardName {
    pub(super) level: i64,
    pub(super) hero: Option<String>,
    pub(super) name: String,
}

pub(super) enum Earning {
    /// The hero came with it.
    FromTheStart,
    NotYet(Option<Place>),
    AtStop(usize),
}

pub(super) struct Playthrough {
    pub(super) run: u64,
    /// By stop. The list ends at the last stop that the party reached.
    pub(super) first_tries: Vec<FirstTry>,
    /// `None` if the party gave up.
    pub(super) end: Option<Condition>,
    pub(super) wipes: u32,
    /// The stop, and the number of the last fight.
    pub(super) gave_up_at: Option<(usize, u64)>,
    pub(super) last_fight: u64,
    /// Each stop with the key of each fight that was met there, on any try.
    pub(super) met: BTreeSet<(usize, String)>,
    pub(super) rewards: BTreeMap<RewardName, Earning>,
    pub(super) trouble: Option<String>,
    /// `None` if they are not wanted, since they are slow to list.
    pub(super) stand_ins: Option<IndexSet<String>>,
    previous_stop: usize,
}

impl Playthrough {
    pub(super) fn new(route: &Route, run: u64, lists_stand_ins: bool) -> Playthrough {
        let mut stand_ins = IndexSet::new();
        for stop in route.stops.iter().filter(|_| lists_stand_ins) {
            if let Errand::Walk { scene, .. } = &stop.errand {
                stand_ins.extend(scene.stand_ins.iter().cloned());
            }
        }
        Playthrough {
            run,
            first_tries: Vec::new(),
            end: None,
            wipes: 0,
            gave_up_at: None,
            last_fight: 0,
            met: BTreeSet::new(),
            rewards: BTreeMap::new(),
            trouble: None,
            stand_ins: if lists_stand_ins { Some(stand_ins) } else { None },
            previous_stop: 0,
        }
    }

    /// Whether the party reached the end with no wipe.
    pub(super) fn has_finished(&self) -> bool {
        self.end.is_some() && self.wipes == 0
    }

    /// Puts what the party has newly earned down to the stop that it has just left.
    fn note_rewards(&mut self, camp: &Camp) {
        let Some(party) = &camp.campaign().party else { return };
        for reward in camp.system().level_rewards(party) {
            let name = RewardName { level: reward.level, hero: reward.hero, name: reward.name };
            let at_first_sight = if reward.is_earned { Earning::FromTheStart } else { Earning::NotYet(reward.place) };
            let earning = self.rewards.entry(name).or_insert(at_first_sight);
            if reward.is_earned && matches!(earning, Earning::NotYet(_)) {
                *earning = Earning::AtStop(self.previous_stop);
            }
        }
    }

    fn note_fight(&mut self, visit: Visit, meeting: Meeting, fight: &Fight) {
        let lineup = &fight.arena.opening().lineup;
        self.last_fight = meeting.number;
        let is_new = self.met.insert((visit.stop, lineup.key.clone()));
        if let Some(stand_ins) = self.stand_ins.as_mut().filter(|_| is_new) {
            stand_ins.extend(fight.arena.stand_ins());
        }
        if let (Some(first_try), Some(outcome)) = (self.first_try_at(visit), fight.outcome()) {
            first_try.bouts.push(Bout {
                lineup: Arc::clone(lineup),
                meeting,
                outcome,
                rounds: fight.round(),
                hp_lost: hp_lost(fight),
                scaling: fight.arena.enemy_scaling(),
            });
        }
    }

    fn first_try_at(&mut self, visit: Visit) -> Option<&mut FirstTry> {
        self.first_tries.get_mut(visit.stop).filter(|_| visit.earlier_tries == 0)
    }
}

impl Witness for Playthrough {
    fn see(&mut self, visit: Visit, happening: Happening) {
        match happening {
            Happening::Arrived(camp) if visit.earlier_tries == 0 => {
                self.note_rewards(camp);
                let arrival = Condition::of(camp);
                self.first_tries.push(FirstTry { arrival, bouts: Vec::new(), purchases: Vec::new() });
            }
            Happening::Fought(meeting, fight) => self.note_fight(visit, meeting, fight),
            Happening::Bought { bought, unaffordable, .. } => {
                if let Some(first_try) = self.first_try_at(visit) {
                    first_try.purchases.push((bought, unaffordable));
                }
            }
            Happening::Wiped { gives_up } => {
                self.wipes += 1;
                if gives_up {
                    self.gave_up_at = Some((visit.stop, self.last_fight));
                }
            }
            Happening::Finished(camp) => {
                self.note_rewards(camp);
                self.end = Some(Condition::of(camp));
            }
            Happening::Trouble(note) if self.trouble.is_none() => self.trouble = Some(note.to_owned()),
            _ => {}
        }
        self.previous_stop = visit.stop;
    }
}
