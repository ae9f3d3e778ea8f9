//! The strategies that are one small change away from the best so far.

use std::hash::Hash;
use std::mem::discriminant;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::condition::{Condition, Question};
use super::harvest::Harvest;
use super::strategy::{Order, Rule, Strategy, Target};

const MAX_RULES: usize = 7;
const MAX_CONDITIONS: usize = 3;
/// How many draws a kind of change gets for each candidate that it may bring, since small kinds repeat themselves.
const DRAWS_PER_PLACE: usize = 6;

/// Draws one change of some kind, if the harvest has the makings of it.
type Change = fn(&mut Chooser) -> Option<Vec<Rule>>;

/// Each kind of change, and its share of the candidates in hundredths. What one cannot use goes to those after it.
const CHANGES: [(Change, usize); 9] = [
    (Chooser::basic_answer_to_a_cue, 20),
    (Chooser::habit, 12),
    (Chooser::edit, 22),
    (Chooser::one_heros_part, 6),
    (Chooser::concert, 6),
    (Chooser::basic_answer, 10),
    (Chooser::any_answer_to_a_cue, 14),
    (Chooser::two_answers, 5),
    (Chooser::narrow_answer, 5),
];

struct Chooser {
    rules: Vec<Rule>,
    harvest: Arc<Harvest>,
    cues: Groups<Condition>,
    conditions: Groups<Condition>,
    /// Plainly aimed, and aimed in every way.
    orders: [Groups<Order>; 2],
    heroes: Vec<Condition>,
    random: Pcg32,
}

fn below(random: &mut Pcg32, count: usize) -> usize {
    random.next_u32() as usize % count.max(1)
}

fn pick<T: Clone>(random: &mut Pcg32, options: &[T]) -> Option<T> {
    options.get(below(random, options.len())).cloned()
}

/// Options sorted by kind. A draw takes a kind first, so that forty arts or cycles of rounds do not crowd out the rest.
struct Groups<T>(Vec<Vec<T>>);

impl<T: Clone> Groups<T> {
    fn by<K: Hash + Eq>(options: &[T], kind: impl Fn(&T) -> K) -> Groups<T> {
        let mut groups = IndexMap::<K, Vec<T>>::new();
        options.iter().for_each(|option| groups.entry(kind(option)).or_default().push(option.clone()));
        Groups(groups.into_values().collect())
    }

    /// A kind's chance goes by the square root of its size.
    fn pick(&self, random: &mut Pcg32) -> Option<T> {
        let weight = |group: &Vec<T>| group.len().isqrt();
        let mut left = below(random, self.0.iter().map(weight).sum());
        let group =
            self.0.iter().find(|group| left.checked_sub(weight(group)).inspect(|rest| left = *rest).is_none())?;
        pick(random, group)
    }
}

impl Chooser {
    fn toss(&mut self) -> bool {
        below(&mut self.random, 2) == 0
    }

    fn cue(&mut self) -> Option<Condition> {
        self.cues.pick(&mut self.random)
    }

    fn condition(&mut self) -> Option<Condition> {
        self.conditions.pick(&mut self.random)
    }

    fn basic_order(&mut self) -> Option<Order> {
        pick(&mut self.random, &self.harvest.basic_orders)
    }

    /// Half are aimed plainly, so that a fight with many targets does not crowd out its spells.
    fn order(&mut self) -> Option<Order> {
        let aim = usize::from(self.toss());
        self.orders[aim].pick(&mut self.random)
    }

    fn rule(&mut self, when: impl Into<Vec<Condition>>, order: Order) -> Rule {
        Rule { when: when.into(), order, heal_first: self.toss() || below(&mut self.random, 3) == 0 }
    }

    /// The present rules with `added` before them or after them. A rule with no condition would hide all that follow.
    fn with(&mut self, added: Vec<Rule>) -> Option<Vec<Rule>> {
        let is_first = added.iter().all(|rule| !rule.when.is_empty()) && below(&mut self.random, 4) > 0;
        let catch_all = self.rules.iter().position(|rule| rule.when.is_empty()).unwrap_or(self.rules.len());
        let mut rules = self.rules.clone();
        rules.splice(if is_first { 0..0 } else { catch_all..catch_all }, added);
        Some(rules)
    }

    fn adding(&mut self, when: impl Into<Vec<Condition>>, order: Order) -> Option<Vec<Rule>> {
        let rule = self.rule(when, order);
        self.with(vec![rule])
    }

    fn habit(&mut self) -> Option<Vec<Rule>> {
        let order = if self.toss() { self.basic_order() } else { self.order() }?;
        self.adding([], order)
    }

    fn basic_answer_to_a_cue(&mut self) -> Option<Vec<Rule>> {
        let (cue, order) = (self.cue()?, self.basic_order()?);
        self.adding([cue], order)
    }

    fn any_answer_to_a_cue(&mut self) -> Option<Vec<Rule>> {
        let (cue, order) = (self.cue()?, self.order()?);
        self.adding([cue], order)
    }

    fn basic_answer(&mut self) -> Option<Vec<Rule>> {
        let (condition, order) = (self.condition()?, self.basic_order()?);
        self.adding([condition], order)
    }

    fn narrow_answer(&mut self) -> Option<Vec<Rule>> {
        let (cue, condition, order) = (self.cue()?, self.condition()?, self.basic_order()?);
        self.adding([cue, condition], order)
    }

    fn one_heros_part(&mut self) -> Option<Vec<Rule>> {
        let hero = pick(&mut self.random, &self.heroes)?;
        let when = Vec::from_iter(self.cue().filter(|_| self.toss()).into_iter().chain([hero]));
        let order = if self.toss() { self.basic_order() } else { self.order() }?;
        self.adding(when, order)
    }

    /// An order of some kind for each hero at once, for the boss that one hero alone cannot move.
    fn concert(&mut self) -> Option<Vec<Rule>> {
        let (cue, heal_first) = (self.cue().filter(|_| self.toss()), self.toss());
        let parts = self.heroes.clone().into_iter().map(|hero| {
            let kinds = if self.toss() { &self.harvest.order_kinds } else { &self.harvest.basic_orders };
            let when = cue.clone().into_iter().chain([hero]).collect();
            Some(Rule { when, order: pick(&mut self.random, kinds)?, heal_first })
        });
        let parts = parts.collect::<Option<Vec<Rule>>>()?;
        self.with(parts)
    }

    /// Two rules at once, for the boss on which neither helps without the other.
    fn two_answers(&mut self) -> Option<Vec<Rule>> {
        let (first, second) = ((self.cue()?, self.basic_order()?), (self.cue()?, self.basic_order()?));
        let when = Vec::from_iter(Some(second.0).filter(|_| self.toss()));
        let added = vec![self.rule([first.0], first.1), self.rule(when, second.1)];
        self.with(added)
    }

    fn edit(&mut self) -> Option<Vec<Rule>> {
        let (mut rules, place) = (self.rules.clone(), below(&mut self.random, self.rules.len()));
        let rule = rules.get_mut(place)?;
        let part = below(&mut self.random, rule.when.len());
        match below(&mut self.random, 6) {
            0 => rule.order = self.order()?,
            1 => rule.order = self.basic_order()?,
            2 => rule.when.push(self.cue()?),
            3 => rule.when.push(self.condition()?),
            4 => *rule.when.get_mut(part)? = self.cue()?,
            _ => *rule.when.get_mut(part)? = self.condition()?,
        }
        Some(rules)
    }
}

/// Each way to make `rules` shorter, or to change them without making them longer. They are few, so all are tried.
fn simpler(rules: &[Rule], cues: &[Condition], basic_orders: &[Order]) -> Vec<Vec<Rule>> {
    let mut found = Vec::new();
    for (place, rule) in rules.iter().enumerate() {
        let mut change = |edit: &dyn Fn(&mut Vec<Rule>)| {
            let mut changed = rules.to_vec();
            edit(&mut changed);
            found.push(changed);
        };
        change(&|rules| drop(rules.remove(place)));
        change(&|rules| rules[place].heal_first ^= true);
        change(&|rules| rules[..=place].rotate_right(1));
        for order in basic_orders.iter().filter(|order| order.cost() < rule.order.cost()) {
            change(&|rules| rules[place].order = order.clone());
        }
        for (part, condition) in rule.when.iter().enumerate() {
            for heal_first in [false, true] {
                change(&|rules| {
                    rules[place].when.remove(part);
                    rules[place].heal_first = heal_first;
                });
            }
            for cue in cues.iter().filter(|cue| !condition.is_cue() && cue.cost() < condition.cost()) {
                change(&|rules| rules[place].when[part] = cue.clone());
            }
        }
    }
    found
}

fn is_sensible(rules: &[Rule]) -> bool {
    let repeats = |rule: &Rule| {
        rule.when
            .iter()
            .enumerate()
            .any(|(at, it)| rule.when[..at].iter().any(|earlier| earlier.question == it.question))
    };
    rules.len() <= MAX_RULES && rules.iter().all(|rule| rule.when.len() <= MAX_CONDITIONS && !repeats(rule))
}

/// `best` with each of `rules` before its own, and after them.
pub(super) fn joined(best: &Strategy, rules: &[Rule]) -> Vec<Arc<Strategy>> {
    let added = rules.iter().filter(|rule| !best.rules.contains(rule)).map(std::slice::from_ref);
    let found =
        IndexSet::<_>::from_iter(added.flat_map(|rule| [[rule, &best.rules].concat(), [&best.rules, rule].concat()]));
    found.into_iter().filter(|rules| is_sensible(rules)).map(|rules| Arc::new(best.with_rules(rules))).collect()
}

/// Every simpler form of `best`, and up to `count` changes drawn by `random`.
pub(super) fn around(best: &Strategy, harvest: &Arc<Harvest>, count: usize, random: Pcg32) -> Vec<Arc<Strategy>> {
    let those = |is_wanted: fn(&Condition) -> bool| {
        Vec::from_iter(harvest.conditions.iter().filter(|it| is_wanted(it)).cloned())
    };
    let cues = those(Condition::is_cue);
    let heroes = those(|condition| condition.wanted && matches!(condition.question, Question::Hero(_)));
    let mut found = IndexSet::from([best.rules.clone()]);
    found.extend(simpler(&best.rules, &cues, &harvest.basic_orders).into_iter().filter(|rules| is_sensible(rules)));
    let [cues, conditions] = [&cues, &harvest.conditions].map(|it| Groups::by(it, |it| discriminant(&it.question)));
    let kind = |order: &Order| {
        order.tactic.as_ref().map(|tactic| (tactic.kind.clone(), tactic.name.eq_ignore_ascii_case(&tactic.kind)))
    };
    let orders = [&harvest.plain_orders, &harvest.orders].map(|orders| Groups::by(orders, kind));
    let (rules, harvest) = (best.rules.clone(), Arc::clone(harvest));
    let mut chooser = Chooser { rules, harvest, cues, conditions, orders, heroes, random };
    // Guarding at the right time answers most tricks, so it is tried under every condition and not left to the draw.
    if let Some(guard) = chooser.harvest.basic_orders.iter().rfind(|order| order.target == Target::None) {
        let moments = chooser.harvest.conditions.iter().filter(|condition| condition.wanted).take(count / 2);
        let rules = moments.map(|it| vec![Rule { when: vec![it.clone()], order: guard.clone(), heal_first: false }]);
        found.extend(rules.map(|rule| [rule, best.rules.clone()].concat()).filter(|rules| is_sensible(rules)));
    }
    let (listed, mut share_so_far) = (found.len(), 0);
    for (change, share) in CHANGES {
        share_so_far += share;
        let goal = listed + count * share_so_far / 100;
        for _ in 0..goal.saturating_sub(found.len()) * DRAWS_PER_PLACE {
            if found.len() < goal {
                found.extend(change(&mut chooser).filter(|rules| is_sensible(rules)));
            }
        }
    }
    found.into_iter().skip(1).map(|rules| Arc::new(best.with_rules(rules))).collect()
}
