//! Watching sample fights for the conditions and the orders that rules could be made of.

use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::condition::{Condition, Filter, Question, Sign};
use super::strategy::{Order, Strategy, Tactic, Target};
use super::trial::{Trial, start_fight};
use crate::battle::{Action, ActorId, Battle, Side};
use crate::engine::{Error, Fight};

const MAX_MOMENTS: usize = 1500;
/// Listing a hero's orders costs as much as a short fight, so it is done only this often.
const MOMENTS_PER_LISTING: usize = 4;
const MAX_CONDITIONS: usize = 300;
const MAX_TACTICS: usize = 80;
const MAX_TARGETS: usize = 12;

/// What the fights showed.
pub(super) struct Harvest {
    /// Those that were sometimes true and sometimes not, the cheapest first.
    pub(super) conditions: Vec<Condition>,
    pub(super) orders: Vec<Order>,
    /// The few that most tricks come down to: guarding, and attacking this or that enemy.
    pub(super) basic_orders: Vec<Order>,
    /// One order of each kind.
    pub(super) order_kinds: Vec<Order>,
    /// Each tactic, aimed in the plainest way.
    pub(super) plain_orders: Vec<Order>,
}

/// Whom a tactic was seen to be offered against.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// The game says whom, even if that is nobody.
    is_listed: bool,
    monsters: bool,
    party: bool,
}

#[derive(Default)]
struct Watcher {
    fights: usize,
    last_round: u32,
    moments: usize,
    /// The moments at which each was true.
    questions: IndexMap<Question, Vec<usize>>,
    tactics: IndexMap<Arc<Tactic>, Reach>,
    /// The monsters, by key.
    monsters: IndexSet<Filter>,
    /// What has set one monster, or one hero, apart from its fellows.
    marks: IndexSet<Filter>,
}

impl Watcher {
    fn watch(&mut self, fight: &mut Fight, hero: ActorId) -> Result<(), Error> {
        for question in Question::all_true(&fight.battle, hero) {
            let moments = self.questions.entry(question).or_default();
            moments.extend((moments.last() != Some(&self.moments)).then_some(self.moments));
        }
        self.note_targets(&fight.battle);
        self.last_round = self.last_round.max(fight.round());
        // Over a few fights this reaches every hero in every round.
        if fight.round() == 1
            || (fight.round() as usize + hero.index() + self.fights).is_multiple_of(MOMENTS_PER_LISTING)
        {
            let listed = fight.orders(&fight.battle.id(hero))?;
            fight
                .arena
                .opening()
                .lineup
                .system()
                .tactics(listed)
                .iter()
                .for_each(|order| self.note_tactic(&fight.battle, order));
        }
        self.moments += 1;
        Ok(())
    }

    fn note_targets(&mut self, battle: &Battle) {
        self.monsters.extend(battle.standing(Side::Monsters).map(|monster| Filter::of(battle, monster)));
        for side in Side::BOTH {
            let signs = battle.standing(side).flat_map(|actor| Sign::all_on(battle, actor));
            for sign in signs.filter(|sign| matches!(sign, Sign::Status(_) | Sign::Label(..) | Sign::Charging)) {
                let [with, without] = [true, false].map(|wanted| Filter::any(side).showing(sign.clone(), wanted));
                if without.matches(battle).next().is_some() {
                    self.marks.extend([with].into_iter().chain((side == Side::Monsters).then_some(without)));
                }
            }
        }
    }

    fn note_tactic(&mut self, battle: &Battle, order: &Value) {
        let text = |key: &str| order[key].as_str().unwrap_or_default().to_owned();
        let fields = Action::own_keys(order.as_object().cloned().unwrap_or_default());
        let tactic = Tactic { fields, kind: text("kind"), name: text("name") };
        if self.tactics.len() < MAX_TACTICS || self.tactics.contains_key(&tactic) {
            let reach = self.tactics.entry(Arc::new(tactic)).or_default();
            reach.is_listed |= order.get("targets").is_some();
            let targets = order["targets"].as_array().into_iter().flatten().chain([&order["target"]]);
            for target in targets.filter_map(|id| battle.find(id.as_str()?)) {
                *if battle[target].side == Side::Party { &mut reach.party } else { &mut reach.monsters } = true;
            }
        }
    }

    /// Of conditions that were true at the same moments, only the cheapest is worth trying.
    fn conditions(&self) -> Vec<Condition> {
        let varied = self.questions.iter().filter(|(_, moments)| moments.len() < self.moments);
        let mut conditions = Vec::from_iter(varied.flat_map(|(question, moments)| {
            let mut truth = vec![false; self.moments];
            moments.iter().for_each(|moment| truth[*moment] = true);
            [true, false].map(|wanted| {
                (Condition { question: question.clone(), wanted }, Vec::from_iter(truth.iter().map(|it| *it == wanted)))
            })
        }));
        conditions.sort_by_key(|(condition, _)| condition.cost());
        let mut seen = IndexSet::new();
        let distinct = conditions.into_iter().filter_map(|(condition, truth)| {
            // Fights that end before a cycle comes round twice cannot tell it from a count of rounds.
            let cycle = match condition.question {
                Question::Cycle { length, .. } if (length..2 * length).contains(&self.last_round) => length,
                _ => 0,
            };
            seen.insert((truth, cycle)).then_some(condition)
        });
        // A party that dies in round 1 has seen nothing change, so whatever it saw may be the warning.
        let constant =
            self.questions.iter().filter(|(_, moments)| self.last_round == 1 && moments.len() == self.moments);
        let constant = constant.map(|(question, _)| Condition { question: question.clone(), wanted: true });
        distinct.chain(constant).take(MAX_CONDITIONS).collect()
    }

    /// The weakest of the side first.
    fn targets(&self, side: Side) -> Vec<Target> {
        let named = self.monsters.iter().filter(|_| side == Side::Monsters && self.monsters.len() > 1);
        let filters = named.chain(self.marks.iter().filter(|filter| filter.side == side)).take(MAX_TARGETS).cloned();
        let own = (side == Side::Party).then_some(Target::Own);
        [Filter::any(side)].into_iter().chain(filters).map(Target::Weakest).chain(own).collect()
    }

    fn finish(self, banned: Option<&str>) -> Harvest {
        let (at_monsters, at_party) = (self.targets(Side::Monsters), self.targets(Side::Party));
        let named = &at_monsters[1..];
        let usual = named.iter().map(|target| Order { tactic: None, target: target.clone() });
        let mut orders = Vec::from_iter(usual);
        let (mut basic_orders, mut plain_orders, mut kinds) = (orders.clone(), Vec::new(), IndexMap::new());
        for (tactic, reach) in self.tactics.iter().filter(|(tactic, _)| Some(&*tactic.kind) != banned) {
            let at_monsters = at_monsters.iter().filter(|_| reach.monsters);
            let mut targets = Vec::from_iter(at_monsters.chain(at_party.iter().filter(|_| reach.party)).cloned());
            if targets.is_empty() {
                // An order that says nothing of targets may still take one.
                targets =
                    [Target::None].into_iter().chain(named.iter().filter(|_| !reach.is_listed).cloned()).collect();
            }
            let own =
                Vec::from_iter(targets.into_iter().map(|target| Order { tactic: Some(Arc::clone(tactic)), target }));
            if !kinds.contains_key(&tactic.kind) {
                kinds.insert(&tactic.kind, own[0].clone());
                basic_orders.extend(own.iter().filter(|_| !["spell", "item"].contains(&&*tactic.kind)).cloned());
            }
            plain_orders.push(own[0].clone());
            orders.extend(own);
        }
        let order_kinds = kinds.into_values().collect();
        Harvest { conditions: self.conditions(), orders, basic_orders, order_kinds, plain_orders }
    }
}

impl Harvest {
    /// Watches `strategy` play `seeds`. A fight that faults shows what it can.
    pub(super) fn of(trial: &Trial, strategy: &Arc<Strategy>, seeds: Range<u64>) -> Result<Harvest, Error> {
        let (arena, mut watcher) = (trial.arena()?, Watcher::default());
        for seed in seeds {
            let mut fight = start_fight(&arena, &strategy.as_player(), seed);
            while watcher.moments < MAX_MOMENTS
                && fight.advance().is_ok()
                && let Some(hero) = fight.battle.awaited().filter(|_| fight.round() <= trial.last_round)
            {
                watcher.watch(&mut fight, hero)?;
                _ = fight.auto_order();
            }
            watcher.fights += 1;
        }
        Ok(watcher.finish(strategy.ban.as_ref().map(|ban| ban.0.as_str())))
    }
}
