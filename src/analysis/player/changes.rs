//! Drawing one random change to a list of rules.
//!
//! The order of the draws decides which strategy a search finds, so reordering two calls here changes results.

use std::hash::Hash;
use std::mem::discriminant;

use indexmap::IndexMap;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::condition::{Condition, Question};
use super::harvest::Harvest;
use super::strategy::{Order, Rule};

/// A kind of change. [`Harvest`] says what a cue and a basic order are.
#[derive(Clone, Copy)]
pub(super) enum Change {
    BasicOrderOnCue,
    /// A rule with no condition.
    Habit,
    /// Another order or condition in a rule that is there already.
    Edit,
    RuleForOneHero,
    /// A rule for each hero at once, for the boss that one hero alone cannot move.
    RuleForEachHero,
    BasicOrderOnAnyCondition,
    AnyOrderOnCue,
    /// Two rules at once, for the boss on which neither helps without the other.
    TwoRules,
    BasicOrderOnCueAndCondition,
}

/// Each kind of change, and its share of a step's candidates in percent.
pub(super) const CHANGES: [(Change, usize); 9] = [
    (Change::BasicOrderOnCue, 20),
    (Change::Habit, 12),
    (Change::Edit, 22),
    (Change::RuleForOneHero, 6),
    (Change::RuleForEachHero, 6),
    (Change::BasicOrderOnAnyCondition, 10),
    (Change::AnyOrderOnCue, 14),
    (Change::TwoRules, 5),
    (Change::BasicOrderOnCueAndCondition, 5),
];

/// The search's own random numbers, which reach no fight.
struct Dice(Pcg32);

impl Dice {
    /// A number from 0 to `count - 1`, or 0 if `count` is 0.
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count.max(1)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.below(options.len())).cloned()
    }
}

/// Options sorted by kind. A draw takes a kind first, so that a kind with forty options does not crowd out the rest.
struct Groups<T>(Vec<Vec<T>>);

impl<T: Clone> Groups<T> {
    fn by<Kind: Hash + Eq>(options: &[T], kind_of: impl Fn(&T) -> Kind) -> Groups<T> {
        let mut groups = IndexMap::<Kind, Vec<T>>::new();
        for option in options {
            groups.entry(kind_of(option)).or_default().push(option.clone());
        }
        Groups(groups.into_values().collect())
    }

    /// A kind's chance goes by the square root of its size.
    fn pick(&self, dice: &mut Dice) -> Option<T> {
        let weight = |group: &Vec<T>| group.len().isqrt();
        let mut roll = dice.below(self.0.iter().map(weight).sum());
        for group in &self.0 {
            if roll < weight(group) {
                return dice.pick(group);
            }
            roll -= weight(group);
        }
        None
    }
}

/// Draws changes to `rules` from what a harvest holds. A draw gives `None` if the harvest lacks a part that it needs.
pub(super) struct Chooser<'a> {
    rules: &'a [Rule],
    harvest: &'a Harvest,
    cues: Groups<Condition>,
    conditions: Groups<Condition>,
    plain_orders: Groups<Order>,
    all_orders: Groups<Order>,
    /// For each hero, the condition that holds for that hero alone.
    heroes: Vec<Condition>,
    dice: Dice,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(rules: &'a [Rule], harvest: &'a Harvest, random: Pcg32) -> Chooser<'a> {
        let kind_of_condition = |condition: &Condition| discriminant(&condition.question);
        let kind_of_order =
            |order: &Order| order.tactic.as_ref().map(|tactic| (tactic.kind.clone(), tactic.is_named()));
        let names_a_hero = |condition: &&Condition| condition.wanted && matches!(condition.question, Question::Hero(_));
        Chooser {
            rules,
            harvest,
            cues: Groups::by(&harvest.cues(), kind_of_condition),
            conditions: Groups::by(&harvest.conditions, kind_of_condition),
            plain_orders: Groups::by(&harvest.plain_orders, kind_of_order),
            all_orders: Groups::by(&harvest.orders, kind_of_order),
            heroes: harvest.conditions.iter().filter(names_a_hero).cloned().collect(),
            dice: Dice(random),
        }
    }

    /// The rules after one change of this kind.
    pub(super) fn draw(&mut self, change: Change) -> Option<Vec<Rule>> {
        let (when, order) = match change {
            Change::Edit => return self.edit_a_rule(),
            Change::RuleForEachHero => return self.add_rule_for_each_hero(),
            Change::TwoRules => return self.add_two_rules(),
            Change::Habit => (Vec::new(), self.basic_or_any_order()?),
            Change::BasicOrderOnCue => (vec![self.cue()?], self.basic_order()?),
            Change::AnyOrderOnCue => (vec![self.cue()?], self.any_order()?),
            Change::BasicOrderOnAnyCondition => (vec![self.condition()?], self.basic_order()?),
            Change::BasicOrderOnCueAndCondition => (vec![self.cue()?, self.condition()?], self.basic_order()?),
            Change::RuleForOneHero => {
                let hero = self.dice.pick(&self.heroes)?;
                let mut when = self.cue_or_no_condition();
                when.push(hero);
                (when, self.basic_or_any_order()?)
            }
        };
        let rule = self.new_rule(when, order);
        Some(self.with_added(vec![rule]))
    }

    fn add_rule_for_each_hero(&mut self) -> Option<Vec<Rule>> {
        let shared_conditions = self.cue_or_no_condition();
        let heal_first = self.dice.one_in(2);
        let mut added = Vec::new();
        for hero in &self.heroes {
            let orders = if self.dice.one_in(2) { &self.harvest.order_kinds } else { &self.harvest.basic_orders };
            let mut when = shared_conditions.clone();
            when.push(hero.clone());
            added.push(Rule { when, order: self.dice.pick(orders)?, heal_first });
        }
        Some(self.with_added(added))
    }

    fn add_two_rules(&mut self) -> Option<Vec<Rule>> {
        let first_cue = self.cue()?;
        let first_order = self.basic_order()?;
        let second_cue = self.cue()?;
        let second_order = self.basic_order()?;
        let second_conditions = if self.dice.one_in(2) { vec![second_cue] } else { Vec::new() };
        let first = self.new_rule(vec![first_cue], first_order);
        let second = self.new_rule(second_conditions, second_order);
        Some(self.with_added(vec![first, second]))
    }

    fn edit_a_rule(&mut self) -> Option<Vec<Rule>> {
        let mut rules = self.rules.to_vec();
        let rule = rules.get_mut(self.dice.below(self.rules.len()))?;
        let condition_index = self.dice.below(rule.when.len());
        match self.dice.below(6) {
            0 => rule.order = self.any_order()?,
            1 => rule.order = self.basic_order()?,
            2 => rule.when.push(self.cue()?),
            3 => rule.when.push(self.condition()?),
            4 => *rule.when.get_mut(condition_index)? = self.cue()?,
            _ => *rule.when.get_mut(condition_index)? = self.condition()?,
        }
        Some(rules)
    }

    /// Two new rules in three let auto-play heal first.
    fn new_rule(&mut self, when: Vec<Condition>, order: Order) -> Rule {
        let heal_first = self.dice.one_in(2) || self.dice.one_in(3);
        Rule { when, order, heal_first }
    }

    /// The present rules, with `added` put first or last. A rule with no condition would hide all that follow it, so
    /// such a rule is never put first, and "last" means before the present rules' own such rule.
    fn with_added(&mut self, added: Vec<Rule>) -> Vec<Rule> {
        let goes_first = added.iter().all(|rule| !rule.when.is_empty()) && !self.dice.one_in(4);
        let catch_all = self.rules.iter().position(|rule| rule.when.is_empty());
        let index = if goes_first { 0 } else { catch_all.unwrap_or(self.rules.len()) };
        [&self.rules[..index], &added, &self.rules[index..]].concat()
    }

    fn cue(&mut self) -> Option<Condition> {
        self.cues.pick(&mut self.dice)
    }

    fn cue_or_no_condition(&mut self) -> Vec<Condition> {
        match self.cue() {
            Some(cue) if self.dice.one_in(2) => vec![cue],
            _ => Vec::new(),
        }
    }

    fn condition(&mut self) -> Option<Condition> {
        self.conditions.pick(&mut self.dice)
    }

    fn basic_order(&mut self) -> Option<Order> {
        self.dice.pick(&self.harvest.basic_orders)
    }

    /// Half are aimed plainly, so that a fight's many targets do not crowd out its spells.
    fn any_order(&mut self) -> Option<Order> {
        let orders = if self.dice.one_in(2) { &self.all_orders } else { &self.plain_orders };
        orders.pick(&mut self.dice)
    }

    fn basic_or_any_order(&mut self) -> Option<Order> {
        if self.dice.one_in(2) { self.basic_order() } else { self.any_order() }
    }
}
