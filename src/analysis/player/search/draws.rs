//! Drawing random changes to a strategy.
//!
//! The order of the draws decides which strategy a search finds, so reordering two calls here changes results.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::clues::Clues;
use super::edits::with_condition_at;
use super::ideas::{Idea, Ideas, is_hero};
use crate::analysis::player::strategy::{Advice, Condition, Question, Rule, Strategy};
use crate::analysis::player::study::Study;
use crate::battle::Side;

/// The search's own random numbers, which reach no fight.
pub(super) struct Dice(pub(super) Pcg32);

impl Dice {
    /// A number from 0 to `count - 1`, or 0 if `count` is 0.
    pub(super) fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count.max(1)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.below(options.len())).cloned()
    }

    /// As [`Dice::pick`], with the earlier options likelier.
    fn pick_early<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        let limit = self.below(options.len());
        options.get(self.below(limit + 1)).cloned()
    }

    /// Keeps `count` of `options`, taken at random.
    pub(super) fn thin<T>(&mut self, options: &mut Vec<T>, count: usize) {
        while options.len() > count {
            options.swap_remove(self.below(options.len()));
        }
    }
}

/// A draw gives `None` if the fight lacks a part that the draw needs.
pub(super) struct Draws<'a> {
    pub(super) study: &'a Study,
    pub(super) ideas: &'a Ideas<'a>,
    pub(super) clues: &'a Clues,
    pub(super) dice: &'a mut Dice,
}

impl Draws<'_> {
    /// `strategy` after one random change.
    pub(super) fn change(&mut self, strategy: &Strategy) -> Option<Strategy> {
        if strategy.has_rules() && self.dice.one_in(3) {
            return self.edit(strategy);
        }
        let idea = self.idea()?;
        let index = if self.dice.one_in(4) {
            self.dice.below(strategy.rules().len() + 1)
        } else {
            usual_place(strategy, &idea)
        };
        Some(strategy.inserting(index, &idea))
    }

    fn idea(&mut self) -> Option<Idea> {
        let rule = match self.dice.below(20) {
            0..=7 => self.any_rule()?.when(self.sign()?),
            8..=10 => self.any_rule()?.when(self.condition()?),
            11..=12 => self.basic_rule()?.when(self.sign()?).when(self.condition()?),
            13..=14 => self.any_rule()?,
            15 => self.dice.pick(&self.ideas.bans(self.clues))?.when(self.condition()?),
            16..=18 => return self.two_rules(),
            _ => return self.rule_for_each_hero(),
        };
        Some(vec![self.sometimes_for_one_hero(rule)])
    }

    /// For the boss on which neither rule helps without the other.
    fn two_rules(&mut self) -> Option<Idea> {
        let first = self.any_rule()?.when(self.sign()?);
        let second = self.any_rule()?;
        let second = if self.dice.one_in(2) { second.when(self.sign()?) } else { second };
        Some(vec![first, second])
    }

    /// For the boss that one hero alone cannot move.
    fn rule_for_each_hero(&mut self) -> Option<Idea> {
        let shared_sign = if self.dice.one_in(2) { self.sign() } else { None };
        let mut rules = Vec::new();
        for hero in &self.study.record.heroes {
            let of_a_kind = [&self.ideas.stances, &self.ideas.attacks, &self.ideas.blows][self.dice.below(3)];
            let mut rule = self.dice.pick_early(of_a_kind)?;
            rule.when = [is_hero(hero)].into_iter().chain(shared_sign.clone()).collect();
            rules.push(rule);
        }
        Some(rules)
    }

    fn edit(&mut self, strategy: &Strategy) -> Option<Strategy> {
        let index = self.dice.below(strategy.rules().len());
        let rule = strategy.rules()[index].clone();
        let place = self.dice.below(rule.when.len());
        let edited = match self.dice.below(6) {
            0 | 1 => {
                // Another order, for the same occasion.
                let mut other = self.any_rule()?;
                let occasion =
                    rule.when.into_iter().filter(|condition| !matches!(condition.question, Question::Hero(_)));
                other.when.extend(occasion);
                other
            }
            2 | 3 => rule.when(self.condition()?),
            _ if rule.when.is_empty() => return None,
            4 => with_condition_at(&rule, place, self.sign()?),
            _ => with_condition_at(&rule, place, self.condition()?),
        };
        Some(strategy.replacing_rule(index, edited))
    }

    fn basic_rule(&mut self) -> Option<Rule> {
        let rule = if self.dice.one_in(3) {
            self.dice.pick(&self.ideas.attacks)
        } else {
            self.dice.pick(&self.ideas.stances)
        }?;
        Some(if self.dice.one_in(2) { rule.after_healing() } else { rule })
    }

    fn any_rule(&mut self) -> Option<Rule> {
        let ideas = self.ideas;
        let mut rule = match self.dice.below(12) {
            0..=2 => return self.basic_rule(),
            3..=5 => self.dice.pick_early(&ideas.blows),
            6..=8 => self.dice.pick(&ideas.upkeep),
            9..=10 => return self.dice.pick(&ideas.care),
            _ => self.dice.pick(&ideas.others),
        }?;
        if let Advice::Give(order) = &mut rule.advice {
            order.heal_first = !self.dice.one_in(3);
            let is_at_any_enemy =
                order.target.filter().is_some_and(|filter| filter.side == Side::Monsters && filter.sign.is_none());
            if is_at_any_enemy && self.dice.one_in(2) {
                order.target = self.dice.pick(&ideas.enemy_targets)?;
            }
        }
        Some(rule)
    }

    fn sometimes_for_one_hero(&mut self, rule: Rule) -> Rule {
        let heroes = &self.study.record.heroes;
        let names_a_hero = rule.when.iter().any(|condition| matches!(condition.question, Question::Hero(_)));
        match heroes.get_index(self.dice.below(heroes.len())) {
            Some(hero) if heroes.len() > 1 && !names_a_hero && self.dice.one_in(3) => rule.when(is_hero(hero)),
            _ => rule,
        }
    }

    /// A condition that seems to matter.
    fn sign(&mut self) -> Option<Condition> {
        let signs =
            [&self.clues.cues, &self.clues.cues, &self.clues.warnings, &self.clues.openings][self.dice.below(4)];
        self.dice.pick_early(signs)
    }

    fn condition(&mut self) -> Option<Condition> {
        self.dice.pick_early(&self.clues.conditions)
    }
}

/// Where `idea` goes among a strategy's rules. A rule that always applies would hide all that follow it, so it goes
/// after those that do not, and any other rule goes first.
pub(super) fn usual_place(strategy: &Strategy, idea: &[Rule]) -> usize {
    let always_applies = |rule: &Rule| {
        let is_for_any_time = rule.when.iter().all(|condition| matches!(condition.question, Question::Hero(_)));
        is_for_any_time
            && rule.order().is_some_and(|order| order.target.filter().is_none_or(|filter| filter.sign.is_none()))
    };
    if !idea.iter().any(always_applies) {
        return 0;
    }
    strategy.rules().iter().position(always_applies).unwrap_or(strategy.rules().len())
}
