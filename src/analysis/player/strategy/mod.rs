//! A strategy: a list of rules, of which the first that applies gives the order. Auto-play gives the rest.

mod condition;
mod describe;
mod filter;
mod rule;
mod sign;
mod target;

use std::sync::Arc;

use smallvec::SmallVec;

pub(in crate::analysis) use self::condition::{Condition, Question};
pub(in crate::analysis) use self::filter::{Filter, Named};
pub(in crate::analysis) use self::rule::{Advice, Order, Rule};
pub(crate) use self::rule::{Banned, Tactic};
pub(in crate::analysis) use self::sign::Sign;
pub(in crate::analysis) use self::target::{Preference, Target};
use crate::battle::{Action, ActorId, Aim, Battle, FaultResult, Side, Without};
use crate::engine::Player;

/// With no rules, a strategy is auto-play.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Strategy {
    /// Those that rule orders out come first.
    rules: Vec<Rule>,
}

/// The action that a strategy chose.
pub(super) struct Decision {
    pub(super) action: Action,
    /// `None` if auto-play chose.
    pub(super) rule_index: Option<usize>,
}

impl Strategy {
    pub(in crate::analysis) fn new(mut rules: Vec<Rule>) -> Strategy {
        rules.sort_by_key(|rule| rule.order().is_some());
        Strategy { rules }
    }

    pub(in crate::analysis) fn rules(&self) -> &[Rule] {
        &self.rules
    }

    pub(crate) fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// How many of the rules rule orders out.
    pub(crate) fn ban_count(&self) -> usize {
        self.rules.iter().filter(|rule| rule.order().is_none()).count()
    }

    pub(crate) fn as_player(self: &Arc<Strategy>) -> Arc<dyn Player> {
        self.clone()
    }

    /// Whether a rule gives one of these orders.
    pub(crate) fn gives(&self, banned: &Banned) -> bool {
        self.rules.iter().filter_map(Rule::tactic).any(|tactic| banned.covers(tactic))
    }

    /// This strategy, changed so that neither its rules nor auto-play give any of these orders.
    pub(crate) fn without(&self, banned: &[Banned]) -> Strategy {
        let is_allowed = |rule: &&Rule| rule.tactic().is_none_or(|tactic| !banned.iter().any(|ban| ban.covers(tactic)));
        let mut rules: Vec<Rule> = self.rules.iter().filter(is_allowed).cloned().collect();
        let ban = Rule::never(banned.to_vec());
        if !banned.is_empty() && !rules.contains(&ban) {
            rules.insert(0, ban);
        }
        Strategy { rules }
    }

    pub(in crate::analysis) fn without_rule(&self, index: usize) -> Strategy {
        let mut rules = self.rules.clone();
        rules.remove(index);
        Strategy { rules }
    }

    pub(in crate::analysis) fn replacing_rule(&self, index: usize, rule: Rule) -> Strategy {
        let mut rules = self.rules.clone();
        rules[index] = rule;
        Strategy::new(rules)
    }

    /// This strategy with `added` put in before the rule at `index`.
    pub(in crate::analysis) fn inserting(&self, index: usize, added: &[Rule]) -> Strategy {
        Strategy::new([&self.rules[..index], added, &self.rules[index..]].concat())
    }

    pub(super) fn decide(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Decision> {
        let mut turn = Turn { battle, hero, avoided: SmallVec::new(), usual_order: None, needs_care: None };
        for (index, rule) in self.rules.iter().enumerate() {
            if !rule.when.iter().all(|condition| condition.holds(turn.battle, hero)) {
                continue;
            }
            match &rule.advice {
                Advice::Avoid(banned) => turn.avoided.extend(banned.iter().map(Banned::word)),
                Advice::Give(order) => {
                    if let Some(action) = turn.action_for(order)? {
                        return Ok(Decision { action, rule_index: Some(index) });
                    }
                }
            }
        }
        Ok(Decision { action: turn.usual_order()?, rule_index: None })
    }

    /// What the strategy's length and its choice of conditions take from its score.
    pub(super) fn cost(&self) -> i64 {
        self.rules.iter().map(Rule::cost).sum()
    }
}

impl Player for Strategy {
    fn rules(&self) -> Option<Vec<String>> {
        Some(self.words())
    }

    fn order(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Option<Action>> {
        Ok(Some(self.decide(battle, hero)?.action))
    }
}

/// One hero's turn to be given an order. It keeps auto-play's answers, once a rule has needed them.
struct Turn<'a> {
    battle: &'a mut Battle,
    hero: ActorId,
    avoided: SmallVec<[&'a str; 8]>,
    usual_order: Option<Action>,
    needs_care: Option<bool>,
}

impl Turn<'_> {
    fn usual_order(&mut self) -> FaultResult<Action> {
        if let Some(action) = self.usual_order {
            return Ok(action);
        }
        let action = self.battle.usual_order(self.hero, Without(&self.avoided))?;
        Ok(*self.usual_order.insert(action))
    }

    fn needs_care(&mut self) -> FaultResult<bool> {
        if let Some(needs_care) = self.needs_care {
            return Ok(needs_care);
        }
        let care = self.battle.care_order(self.hero, Without(&self.avoided))?;
        Ok(*self.needs_care.insert(care.is_some()))
    }

    /// The action that `order` comes to, if the order has a target now, need not give way, and is offered.
    fn action_for(&mut self, order: &Order) -> FaultResult<Option<Action>> {
        let Some(aim) = order.target.aim(self.battle, self.hero) else { return Ok(None) };
        let Some(unaimed) = self.unaimed_action(order)? else { return Ok(None) };
        let action = self.battle.with_aim(self.hero, unaimed, aim);
        if order.is_for_one_hero && self.battle.is_claimed(self.hero, &action) {
            return Ok(None);
        }
        if (order.heal_first && self.needs_care()?) || !self.battle.offers(self.hero, &action)? {
            return Ok(None);
        }
        Ok(Some(action))
    }

    fn unaimed_action(&mut self, order: &Order) -> FaultResult<Option<Action>> {
        if let Some(tactic) = &order.tactic {
            let read = || self.battle.read_action(self.hero, tactic.fields.clone(), None).ok();
            return Ok(tactic.action.or_else(read));
        }
        let usual = self.usual_order()?;
        let is_at_an_enemy = matches!(usual.aim, Aim::At(target) if self.battle[target].side == Side::Monsters);
        Ok(if is_at_an_enemy { Some(usual) } else { None })
    }
}
