//! The strategies that are one small change away from the best so far.

use std::sync::Arc;

use indexmap::IndexSet;
use rand_pcg::Pcg32;

use super::changes::{CHANGES, Chooser};
use super::condition::Condition;
use super::harvest::Harvest;
use super::strategy::{Order, Rule, Strategy, Target};

const MAX_RULES: usize = 7;
const MAX_CONDITIONS: usize = 3;
/// How many draws a kind of change gets for each candidate that it may add, since draws repeat themselves.
const DRAWS_PER_CANDIDATE: usize = 6;

/// Lists of rules in the order that they were added, each sensible and each only once.
#[derive(Default)]
struct RuleLists(IndexSet<Vec<Rule>>);

impl RuleLists {
    fn add(&mut self, rules: Vec<Rule>) {
        if rules.len() <= MAX_RULES && rules.iter().all(is_sensible) {
            self.0.insert(rules);
        }
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    /// A strategy for each list but `best`'s own, with the ban that `best` has.
    fn into_strategies(self, best: &Strategy) -> Vec<Arc<Strategy>> {
        let new_lists = self.0.into_iter().filter(|rules| *rules != best.rules);
        new_lists.map(|rules| Arc::new(best.with_rules(rules))).collect()
    }
}

/// A sensible rule has few conditions, and asks no question twice.
fn is_sensible(rule: &Rule) -> bool {
    for (index, condition) in rule.when.iter().enumerate() {
        if rule.when[..index].iter().any(|earlier| earlier.question == condition.question) {
            return false;
        }
    }
    rule.when.len() <= MAX_CONDITIONS
}

/// Every simpler form of `best`, and about `count` changes to `best` that `random` draws.
pub(super) fn around(best: &Strategy, harvest: &Harvest, count: usize, random: Pcg32) -> Vec<Arc<Strategy>> {
    // The present rules are in the set from the start, so that a draw which changes nothing does not count as new.
    let mut lists = RuleLists(IndexSet::from([best.rules.clone()]));
    let cues = harvest.cues();
    for index in 0..best.rules.len() {
        add_simpler_forms(&mut lists, &best.rules, index, &cues, &harvest.basic_orders);
    }
    add_guarding_rules(&mut lists, &best.rules, harvest, count / 2);

    let mut chooser = Chooser::new(&best.rules, harvest, random);
    let count_before_draws = lists.len();
    let mut percent_so_far = 0;
    for (change, percent) in CHANGES {
        // The goal is cumulative, so the places that one kind of change cannot fill go to the kinds after it.
        percent_so_far += percent;
        let goal = count_before_draws + count * percent_so_far / 100;
        let max_draws = goal.saturating_sub(lists.len()) * DRAWS_PER_CANDIDATE;
        for _ in 0..max_draws {
            if lists.len() >= goal {
                break;
            }
            if let Some(rules) = chooser.draw(change) {
                lists.add(rules);
            }
        }
    }
    lists.into_strategies(best)
}

/// For each of `rules`, `best` with that rule put first, and `best` with that rule put last.
pub(super) fn joined(best: &Strategy, rules: &[Rule]) -> Vec<Arc<Strategy>> {
    let mut lists = RuleLists::default();
    for rule in rules.iter().filter(|rule| !best.rules.contains(rule)) {
        lists.add(with_rule_at(&best.rules, 0, rule.clone()));
        lists.add(with_rule_at(&best.rules, best.rules.len(), rule.clone()));
    }
    lists.into_strategies(best)
}

fn with_rule_at(rules: &[Rule], index: usize, added: Rule) -> Vec<Rule> {
    let mut rules = rules.to_vec();
    rules.insert(index, added);
    rules
}

/// Adds each way to drop, move or simplify the rule at `index`. The ways are few, so all are tried.
fn add_simpler_forms(lists: &mut RuleLists, rules: &[Rule], index: usize, cues: &[Condition], basic_orders: &[Order]) {
    let mut other_rules = rules.to_vec();
    let rule = other_rules.remove(index);
    let replaced_by = |new_rule: Rule| with_rule_at(&other_rules, index, new_rule);

    lists.add(other_rules.clone());
    lists.add(replaced_by(Rule { heal_first: !rule.heal_first, ..rule.clone() }));
    lists.add(with_rule_at(&other_rules, 0, rule.clone()));
    for order in basic_orders.iter().filter(|order| order.cost() < rule.order.cost()) {
        lists.add(replaced_by(Rule { order: order.clone(), ..rule.clone() }));
    }
    for (condition_index, condition) in rule.when.iter().enumerate() {
        for heal_first in [false, true] {
            let mut shorter = Rule { heal_first, ..rule.clone() };
            shorter.when.remove(condition_index);
            lists.add(replaced_by(shorter));
        }
        // A count of rounds or of HP may only stand for something that the boss shows.
        if !condition.is_cue() {
            for cue in cues.iter().filter(|cue| cue.cost() < condition.cost()) {
                let mut cued = rule.clone();
                cued.when[condition_index] = cue.clone();
                lists.add(replaced_by(cued));
            }
        }
    }
}

/// Guarding at the right time answers most tricks, so it is tried under up to `limit` conditions and not left to the
/// draw. The guard is taken to be the last basic order that has no target.
fn add_guarding_rules(lists: &mut RuleLists, rules: &[Rule], harvest: &Harvest, limit: usize) {
    let Some(guard) = harvest.basic_orders.iter().rfind(|order| order.target == Target::None) else { return };
    for condition in harvest.conditions.iter().filter(|condition| condition.wanted).take(limit) {
        let guarding = Rule { when: vec![condition.clone()], order: guard.clone(), heal_first: false };
        lists.add(with_rule_at(rules, 0, guarding));
    }
}
