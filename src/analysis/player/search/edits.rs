//! The small changes to the rules that a strategy has.

use super::clues::Clues;
use super::ideas::{Ideas, is_hero};
use crate::analysis::player::strategy::{Advice, Condition, Question, Rule, Strategy, Target};
use crate::analysis::player::study::Study;
use crate::battle::Side;

/// The steps, in percent, by which a mark of HP or MP is moved.
const MARK_STEPS: [i64; 6] = [-15, -5, -2, 2, 5, 15];

/// Each strategy that has one rule less.
pub(super) fn shorter(strategy: &Strategy) -> Vec<Strategy> {
    (0..strategy.rules().len()).map(|index| strategy.without_rule(index)).collect()
}

/// Each strategy in which one rule is plainer to read.
pub(super) fn plainer(strategy: &Strategy, ideas: &Ideas, cues: &[Condition]) -> Vec<Strategy> {
    each_rule_replaced(strategy, |rule| {
        let mut rules = with_fewer_conditions(rule);
        rules.push(rule.clone().changing(|order| order.heal_first = false));
        rules.push(rule.clone().changing(|order| order.is_for_one_hero = false));
        for basic in ideas.stances.iter().chain(&ideas.attacks).filter_map(Rule::order) {
            rules.push(
                rule.clone()
                    .changing(|order| (order.tactic, order.target) = (basic.tactic.clone(), basic.target.clone())),
            );
        }
        // A count of rounds or of HP may only stand for something that the boss shows.
        for (index, condition) in rule.when.iter().enumerate().filter(|(_, condition)| !names_a_hero(condition)) {
            for cue in cues.iter().filter(|cue| cue.cost() < condition.cost()) {
                rules.push(with_condition_at(rule, index, cue.clone()));
            }
        }
        rules
    })
    .into_iter()
    .filter(|edited| edited.cost() < strategy.cost())
    .collect()
}

/// The edits that are few enough for every narrow step to try them all.
pub(super) fn tuned(strategy: &Strategy) -> Vec<Strategy> {
    let mut edited = shorter(strategy);
    for (index, rule) in strategy.rules().iter().enumerate().skip(1) {
        edited.push(strategy.without_rule(index).inserting(0, std::slice::from_ref(rule)));
    }
    edited.extend(each_rule_replaced(strategy, |rule| {
        let mut rules = with_fewer_conditions(rule);
        rules.push(rule.clone().changing(|order| order.heal_first = !order.heal_first));
        for step in MARK_STEPS {
            for (index, condition) in rule.when.iter().enumerate() {
                rules.extend(condition.moved(step).map(|moved| with_condition_at(rule, index, moved)));
            }
            if let Some(Target::Pick(filter, preference)) = rule.order().map(|order| &order.target)
                && let Some(moved) = filter.moved(step)
            {
                rules.push(rule.clone().changing(|order| order.target = Target::Pick(moved, *preference)));
            }
        }
        rules
    }));
    edited
}

/// Narrowing a rule to some heroes or to some sign, and aiming it elsewhere. These are many.
pub(super) fn refined(strategy: &Strategy, study: &Study, ideas: &Ideas, clues: &Clues) -> Vec<Strategy> {
    const MAX_SIGNS: usize = 10;
    let signs: Vec<&Condition> =
        clues.openings.iter().chain(&clues.warnings).chain(clues.cues.iter().take(MAX_SIGNS)).collect();
    each_rule_replaced(strategy, |rule| {
        let mut rules = vec![rule.clone().changing(|order| order.is_for_one_hero = !order.is_for_one_hero)];
        if !rule.when.iter().any(|condition| names_a_hero(condition) && condition.wanted) {
            for hero in &study.record.heroes {
                rules.push(rule.clone().when(is_hero(hero)));
                rules.push(rule.clone().when(Question::Hero(hero.clone()).no()));
            }
        }
        for sign in &signs {
            rules.push(rule.clone().when((*sign).clone()));
            rules.push(rule.clone().when(Condition { wanted: !sign.wanted, ..(*sign).clone() }));
        }
        let aimed_side = rule.order().and_then(|order| order.target.filter()).map(|filter| filter.side);
        for target in ideas.enemy_targets.iter().filter(|_| aimed_side == Some(Side::Monsters)) {
            rules.push(rule.clone().changing(|order| order.target = target.clone()));
        }
        for (index, condition) in rule.when.iter().enumerate() {
            if let Question::Someone(filter) = &condition.question {
                let several = Condition { question: Question::Several(filter.clone()), wanted: condition.wanted };
                rules.push(with_condition_at(rule, index, several));
            }
        }
        rules
    })
}

fn names_a_hero(condition: &Condition) -> bool {
    matches!(condition.question, Question::Hero(_))
}

/// `rule` without each of its conditions in turn, and a ban without each of its orders.
fn with_fewer_conditions(rule: &Rule) -> Vec<Rule> {
    let mut rules = Vec::new();
    for index in 0..rule.when.len() {
        let mut shorter = rule.clone();
        shorter.when.remove(index);
        // A rule for a hero's own skill goes on naming the hero, which costs a reader nothing.
        if !names_a_hero(&rule.when[index])
            || rule.tactic().is_none_or(|tactic| !tactic.is_named() || tactic.kind == "item")
        {
            rules.push(shorter);
        }
    }
    if let Advice::Avoid(banned) = &rule.advice
        && banned.len() > 1
    {
        for index in 0..banned.len() {
            let others = [&banned[..index], &banned[index + 1..]].concat();
            rules.push(Rule { when: rule.when.clone(), advice: Advice::Avoid(others) });
        }
    }
    rules
}

pub(super) fn with_condition_at(rule: &Rule, index: usize, condition: Condition) -> Rule {
    let mut changed = rule.clone();
    changed.when[index] = condition;
    changed
}

fn each_rule_replaced(strategy: &Strategy, replacements: impl Fn(&Rule) -> Vec<Rule>) -> Vec<Strategy> {
    let mut edited = Vec::new();
    for (index, rule) in strategy.rules().iter().enumerate() {
        let new_rules = replacements(rule).into_iter().filter(|replacement| replacement != rule);
        edited.extend(new_rules.map(|replacement| strategy.replacing_rule(index, replacement)));
    }
    edited
}
