//! A strategy: a list of rules, of which the first that applies gives the order. Auto-play gives the rest.

use std::sync::Arc;

use super::condition::{Condition, Filter};
use crate::battle::{Action, ActorId, Aim, Battle, FaultResult, Fields, Side};
use crate::engine::Player;

/// What one more rule takes from a strategy's score, in which a win is worth 10,000.
const RULE_COST: i64 = 120;

/// An order that a game lists, without its target.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tactic {
    /// Its action table.
    pub(super) fields: Fields,
    /// As in events: `attack`, `spell`, `item`, or a game's own.
    pub(crate) kind: String,
    pub(crate) name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    /// The order names none.
    None,
    Own,
    /// The match with the least HP.
    Weakest(Filter),
}

/// What a rule has the hero do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Order {
    /// `None` is whatever auto-play would aim at an enemy.
    pub(super) tactic: Option<Arc<Tactic>>,
    pub(super) target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Rule {
    pub(super) when: Vec<Condition>,
    pub(super) order: Order,
    /// The rule gives way when auto-play would tend to the party.
    pub(super) heal_first: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Strategy {
    pub(super) rules: Vec<Rule>,
    /// A kind of order that is never given, and what is given where auto-play would choose it.
    pub(super) ban: Option<Arc<(String, Vec<Order>)>>,
}

impl Order {
    /// What it takes from a strategy's score: a named spell, item or art that does no better than a plain order hides
    /// what the trick is.
    pub(super) fn cost(&self) -> i64 {
        let is_named = self.tactic.as_ref().is_some_and(|tactic| !tactic.name.eq_ignore_ascii_case(&tactic.kind));
        let is_picky = matches!(&self.target, Target::Weakest(filter) if filter.sign.is_some());
        60 * i64::from(is_named) + 30 * i64::from(is_picky)
    }
}

/// An order, and the place of the rule that gave it.
pub(super) type Decision = Option<(Action, usize)>;

/// One hero's turn to be given an order.
struct Turn<'a> {
    battle: &'a mut Battle,
    hero: ActorId,
    /// Auto-play's order, once a rule has needed it.
    usual: Option<Action>,
}

impl Turn<'_> {
    fn usual(&mut self) -> FaultResult<Action> {
        let usual = self.usual.map_or_else(|| self.battle.usual_order(self.hero), Ok)?;
        Ok(*self.usual.insert(usual))
    }

    fn usual_is_aimed_at(&mut self, side: Side) -> FaultResult<bool> {
        Ok(matches!(self.usual()?.aim, Aim::At(target) if self.battle[target].side == side))
    }

    /// The action that `order` comes to, if the hero is offered it.
    fn action(&mut self, order: &Order) -> FaultResult<Option<Action>> {
        let battle = &*self.battle;
        let aim = match &order.target {
            Target::None => Aim::Open,
            Target::Own => Aim::At(self.hero),
            Target::Weakest(filter) => {
                let in_reach = filter.matches(battle).filter(|it| filter.side == Side::Party || battle[*it].targetable);
                let Some(target) = in_reach.min_by_key(|actor| battle[*actor].hp) else { return Ok(None) };
                Aim::At(target)
            }
        };
        let action = match &order.tactic {
            Some(tactic) => battle.read_action(self.hero, tactic.fields.clone(), None).ok(),
            None => self.usual_is_aimed_at(Side::Monsters)?.then_some(self.usual()?),
        };
        let Some(action) = action.map(|action| Action { aim, ..action }) else { return Ok(None) };
        Ok(self.battle.offers(self.hero, &action)?.then_some(action))
    }
}

impl Strategy {
    pub(crate) fn as_player(self: &Arc<Strategy>) -> Arc<dyn Player> {
        self.clone()
    }

    pub(super) fn with_rules(&self, rules: Vec<Rule>) -> Strategy {
        Strategy { rules, ban: self.ban.clone() }
    }

    /// `None` leaves the order to auto-play.
    pub(super) fn decide(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Decision> {
        let mut turn = Turn { battle, hero, usual: None };
        for (place, rule) in self.rules.iter().enumerate() {
            if rule.when.iter().all(|condition| condition.holds(turn.battle, hero))
                && !(rule.heal_first && turn.usual_is_aimed_at(Side::Party)?)
                && let Some(action) = turn.action(&rule.order)?
            {
                return Ok(Some((action, place)));
            }
        }
        Ok(None)
    }

    /// What its length and its choice of conditions take from its score.
    pub(super) fn cost(&self) -> i64 {
        let of_rule = |rule: &Rule| {
            let conditions: i64 = rule.when.iter().map(Condition::cost).sum();
            RULE_COST + conditions + rule.order.cost() + i64::from(rule.heal_first)
        };
        self.rules.iter().map(of_rule).sum()
    }
}

impl Player for Strategy {
    fn rules(&self) -> Option<Vec<String>> {
        Some(self.words())
    }

    fn order(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Option<Action>> {
        let chosen = self.decide(battle, hero)?.map(|(action, _)| action);
        let Some((banned, substitutes)) = self.ban.as_deref() else { return Ok(chosen) };
        let mut turn = Turn { battle, hero, usual: None };
        let wanted = chosen.map_or_else(|| turn.usual(), Ok)?;
        if turn.battle.order_kind(hero, wanted) != *banned {
            return Ok(Some(wanted));
        }
        for substitute in substitutes {
            if let Some(action) = turn.action(substitute)? {
                return Ok(Some(action));
            }
        }
        Ok(Some(Action::WAIT))
    }
}
