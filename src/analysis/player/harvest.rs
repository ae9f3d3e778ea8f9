//! Watching sample fights for the conditions and the orders that rules could be made of.
//!
//! A "moment" is one time that a hero is asked for an order.

use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::condition::{Condition, Question};
use super::filter::Filter;
use super::sign::Sign;
use super::strategy::{Order, Strategy, Tactic, Target};
use super::trial::{Trial, start_fight};
use crate::battle::{Action, ActorId, Battle, Side};
use crate::engine::{Error, Fight};

/// The seeds of the fights that show which orders a party is offered.
const SAMPLE_SEEDS: Range<u64> = 1..5;
const MAX_MOMENTS: usize = 1500;
/// Listing a hero's orders costs as much as a short fight, so after round 1 it is done at one moment in this many.
const MOMENTS_PER_LISTING: usize = 4;
const MAX_CONDITIONS: usize = 300;
const MAX_TACTICS: usize = 80;
const MAX_TARGETS: usize = 12;

/// What the sample fights showed.
pub(super) struct Harvest {
    /// The conditions that were sometimes true and sometimes false, the cheapest first.
    pub(super) conditions: Vec<Condition>,
    /// Each tactic, aimed in each way.
    pub(super) orders: Vec<Order>,
    /// The few orders that most tricks come down to: guarding, and attacking this or that enemy.
    pub(super) basic_orders: Vec<Order>,
    /// One order of each kind.
    pub(super) order_kinds: Vec<Order>,
    /// Each tactic, aimed in the plainest way.
    pub(super) plain_orders: Vec<Order>,
}

impl Harvest {
    /// Watches `strategy` play `seeds`. A fight that faults is watched up to the fault.
    pub(super) fn of(trial: &Trial, strategy: &Arc<Strategy>, seeds: Range<u64>) -> Result<Harvest, Error> {
        let arena = trial.arena()?;
        let mut watcher = Watcher::default();
        for seed in seeds {
            let mut fight = start_fight(&arena, &strategy.as_player(), seed);
            while watcher.moment_count < MAX_MOMENTS && fight.advance().is_ok() && fight.round() <= trial.last_round {
                let Some(hero) = fight.battle.awaited() else { break };
                watcher.watch_moment(&mut fight, hero)?;
                // After a fault here, the next `advance` fails.
                _ = fight.auto_order();
            }
            watcher.fight_count += 1;
        }
        let banned_kind = strategy.ban.as_ref().map(|ban| ban.kind.as_str());
        Ok(watcher.finish(banned_kind))
    }

    pub(super) fn of_auto_play(trial: &Trial) -> Result<Harvest, Error> {
        Harvest::of(trial, &Arc::new(Strategy::default()), SAMPLE_SEEDS)
    }

    /// The conditions that ask about something that the boss shows.
    pub(super) fn cues(&self) -> Vec<Condition> {
        self.conditions.iter().filter(|condition| condition.is_cue()).cloned().collect()
    }
}

/// Whom a tactic was seen to be offered against.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// The game gave a list of targets, even if an empty one.
    is_listed: bool,
    monsters: bool,
    party: bool,
}

#[derive(Default)]
struct Watcher {
    fight_count: usize,
    moment_count: usize,
    /// The latest round that any fight reached.
    last_round: u32,
    /// For each question, the moments at which its answer was yes.
    questions: IndexMap<Question, Vec<usize>>,
    tactics: IndexMap<Arc<Tactic>, Reach>,
    /// A filter for each monster's key.
    monsters: IndexSet<Filter>,
    /// A filter for each sign that has set some of a side apart from the rest.
    filters_by_sign: IndexSet<Filter>,
}

impl Watcher {
    fn watch_moment(&mut self, fight: &mut Fight, hero: ActorId) -> Result<(), Error> {
        let moment = self.moment_count;
        self.moment_count += 1;
        for question in Question::all_true(&fight.battle, hero) {
            let true_moments = self.questions.entry(question).or_default();
            if true_moments.last() != Some(&moment) {
                true_moments.push(moment);
            }
        }
        self.note_targets(&fight.battle);
        self.last_round = self.last_round.max(fight.round());

        // Over a few fights, this sum picks every hero in every round.
        let rotation = fight.round() as usize + hero.index() + self.fight_count;
        if fight.round() == 1 || rotation.is_multiple_of(MOMENTS_PER_LISTING) {
            let listed_orders = fight.orders(&fight.battle.id(hero))?;
            for order in fight.system().tactics(listed_orders) {
                self.note_tactic(&fight.battle, &order);
            }
        }
        Ok(())
    }

    fn note_targets(&mut self, battle: &Battle) {
        for monster in battle.standing(Side::Monsters) {
            self.monsters.insert(Filter::of(battle, monster));
        }
        for side in Side::BOTH {
            let signs = battle.standing(side).flat_map(|actor| Sign::all_on(battle, actor));
            for sign in signs.filter(|sign| matches!(sign, Sign::Status(_) | Sign::Label(..) | Sign::Charging)) {
                let without_sign = Filter::any(side).showing(sign.clone(), false);
                let everyone_shows_sign = without_sign.matches(battle).next().is_none();
                if everyone_shows_sign {
                    continue;
                }
                self.filters_by_sign.insert(Filter::any(side).showing(sign, true));
                if side == Side::Monsters {
                    self.filters_by_sign.insert(without_sign);
                }
            }
        }
    }

    /// `order` is one that the game lists.
    fn note_tactic(&mut self, battle: &Battle, order: &Value) {
        let text_at = |key: &str| order[key].as_str().unwrap_or_default().to_owned();
        let fields = Action::own_keys(order.as_object().cloned().unwrap_or_default());
        let tactic = Tactic { fields, kind: text_at("kind"), name: text_at("name") };
        if self.tactics.len() >= MAX_TACTICS && !self.tactics.contains_key(&tactic) {
            return;
        }
        let reach = self.tactics.entry(Arc::new(tactic)).or_default();
        reach.is_listed |= order.get("targets").is_some();
        let listed_targets = order["targets"].as_array().map_or(&[][..], Vec::as_slice);
        for id in listed_targets.iter().chain([&order["target"]]) {
            let Some(target) = id.as_str().and_then(|id| battle.find(id)) else { continue };
            match battle[target].side {
                Side::Party => reach.party = true,
                Side::Monsters => reach.monsters = true,
            }
        }
    }

    fn finish(self, banned_kind: Option<&str>) -> Harvest {
        // The usual attack, turned on one particular enemy.
        let redirected: Vec<Order> =
            self.particular_targets(Side::Monsters).into_iter().map(|target| Order { tactic: None, target }).collect();
        let mut harvest = Harvest {
            conditions: self.conditions(),
            orders: redirected.clone(),
            basic_orders: redirected,
            order_kinds: Vec::new(),
            plain_orders: Vec::new(),
        };
        let mut kinds_seen = IndexSet::new();
        for (tactic, reach) in &self.tactics {
            if banned_kind == Some(tactic.kind.as_str()) {
                continue;
            }
            let aim_at = |target| Order { tactic: Some(Arc::clone(tactic)), target };
            let orders: Vec<Order> = self.targets(*reach).into_iter().map(aim_at).collect();
            let plainest = orders[0].clone();
            let is_first_of_its_kind = kinds_seen.insert(&tactic.kind);
            if is_first_of_its_kind {
                harvest.order_kinds.push(plainest.clone());
                if !tactic.is_spell_or_item() {
                    harvest.basic_orders.extend_from_slice(&orders);
                }
            }
            harvest.plain_orders.push(plainest);
            harvest.orders.extend(orders);
        }
        harvest
    }

    /// The ways to aim a tactic with this `reach`, the plainest first. There is always at least one.
    fn targets(&self, reach: Reach) -> Vec<Target> {
        let mut targets = Vec::new();
        if reach.monsters {
            targets.push(Target::Weakest(Filter::any(Side::Monsters)));
            targets.extend(self.particular_targets(Side::Monsters));
        }
        if reach.party {
            targets.push(Target::Weakest(Filter::any(Side::Party)));
            targets.extend(self.particular_targets(Side::Party));
            targets.push(Target::Own);
        }
        if targets.is_empty() {
            targets.push(Target::None);
            // An order that says nothing of targets may still take one.
            if !reach.is_listed {
                targets.extend(self.particular_targets(Side::Monsters));
            }
        }
        targets
    }

    /// The ways to pick out some of a side: monsters by name, if there are several, and anyone by a sign.
    fn particular_targets(&self, side: Side) -> Vec<Target> {
        let mut filters = Vec::new();
        if side == Side::Monsters && self.monsters.len() > 1 {
            filters.extend(&self.monsters);
        }
        filters.extend(self.filters_by_sign.iter().filter(|filter| filter.side == side));
        filters.into_iter().take(MAX_TARGETS).cloned().map(Target::Weakest).collect()
    }

    fn conditions(&self) -> Vec<Condition> {
        let mut varying = Vec::new();
        let mut always_true = Vec::new();
        for (question, true_moments) in &self.questions {
            if true_moments.len() == self.moment_count {
                always_true.push(Condition { question: question.clone(), wanted: true });
                continue;
            }
            for wanted in [true, false] {
                let mut holds_by_moment = vec![!wanted; self.moment_count];
                for moment in true_moments {
                    holds_by_moment[*moment] = wanted;
                }
                varying.push((Condition { question: question.clone(), wanted }, holds_by_moment));
            }
        }

        // Of the conditions that held at exactly the same moments, only the cheapest is worth trying.
        varying.sort_by_key(|(condition, _)| condition.cost());
        let mut patterns_seen = IndexSet::new();
        let mut conditions = Vec::new();
        for (condition, holds_by_moment) in varying {
            if patterns_seen.insert((holds_by_moment, self.unconfirmed_cycle_length(&condition))) {
                conditions.push(condition);
            }
        }
        // A party that dies in round 1 has seen nothing change, so whatever it saw may be the warning.
        if self.last_round == 1 {
            conditions.extend(always_true);
        }
        conditions.truncate(MAX_CONDITIONS);
        conditions
    }

    /// The length of the cycle of rounds that `condition` asks about, if the fights ended before the cycle came round
    /// twice. Such fights cannot tell the cycle from a count of rounds, so both conditions are kept.
    fn unconfirmed_cycle_length(&self, condition: &Condition) -> Option<u32> {
        match condition.question {
            Question::Cycle { length, .. } if (length..2 * length).contains(&self.last_round) => Some(length),
            _ => None,
        }
    }
}
