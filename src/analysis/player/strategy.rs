//! A strategy: a list of rules, of which the first that applies gives the order. Auto-play gives the rest.

use std::sync::Arc;

use super::condition::Condition;
use super::filter::Filter;
use crate::battle::{Action, ActorId, Aim, Battle, FaultResult, Fields, Side};
use crate::engine::Player;

// What the parts of a strategy take from its score, in which a win is worth 10,000. The costs make the search prefer
// the plainest strategy that wins, since that one shows the boss's trick.
const RULE_COST: i64 = 120;
const NAMED_TACTIC_COST: i64 = 60;
const TARGET_BY_SIGN_COST: i64 = 30;
const HEAL_FIRST_COST: i64 = 1;

/// An order that a game lists, without its target.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tactic {
    /// The order's action table.
    pub(super) fields: Fields,
    /// As in events: `attack`, `spell`, `item`, or a game's own.
    pub(crate) kind: String,
    pub(crate) name: String,
}

impl Tactic {
    /// Whether it is one particular spell, item or art, and not a plain order such as "Attack".
    pub(super) fn is_named(&self) -> bool {
        !self.name.eq_ignore_ascii_case(&self.kind)
    }

    /// Whether it uses up MP or something in the bag.
    pub(crate) fn is_spell_or_item(&self) -> bool {
        self.kind == "spell" || self.kind == "item"
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    /// The order names no target.
    None,
    /// The hero who is given the order.
    Own,
    /// Of the actors that the filter matches, the one with the least HP.
    Weakest(Filter),
}

/// What a rule has the hero do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Order {
    /// `None` is whatever auto-play would aim at an enemy.
    pub(super) tactic: Option<Arc<Tactic>>,
    pub(super) target: Target,
}

impl Order {
    /// What the order takes from a strategy's score.
    pub(super) fn cost(&self) -> i64 {
        let mut cost = 0;
        if self.tactic.as_ref().is_some_and(|tactic| tactic.is_named()) {
            cost += NAMED_TACTIC_COST;
        }
        if matches!(&self.target, Target::Weakest(filter) if filter.sign.is_some()) {
            cost += TARGET_BY_SIGN_COST;
        }
        cost
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Rule {
    /// The rule applies when all of these hold and the hero is offered the order.
    pub(super) when: Vec<Condition>,
    pub(super) order: Order,
    /// The rule gives way when auto-play would tend to the party.
    pub(super) heal_first: bool,
}

impl Rule {
    fn cost(&self) -> i64 {
        let conditions_cost: i64 = self.when.iter().map(Condition::cost).sum();
        let heal_first_cost = if self.heal_first { HEAL_FIRST_COST } else { 0 };
        RULE_COST + conditions_cost + self.order.cost() + heal_first_cost
    }
}

/// A kind of order that a strategy never gives.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Ban {
    pub(super) kind: String,
    /// Where auto-play would give an order of that kind, the first of these that is offered is given instead.
    pub(super) substitutes: Vec<Order>,
}

/// With no rules and no ban, a strategy is auto-play.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Strategy {
    pub(super) rules: Vec<Rule>,
    pub(super) ban: Option<Arc<Ban>>,
}

/// An action that a rule chose.
pub(super) struct Decision {
    pub(super) action: Action,
    pub(super) rule_index: usize,
}

impl Strategy {
    pub(crate) fn as_player(self: &Arc<Strategy>) -> Arc<dyn Player> {
        self.clone()
    }

    pub(crate) fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// A strategy with other rules, and this strategy's ban.
    pub(super) fn with_rules(&self, rules: Vec<Rule>) -> Strategy {
        Strategy { rules, ban: self.ban.clone() }
    }

    /// `None` means that no rule applies, which leaves the order to auto-play.
    pub(super) fn decide(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Option<Decision>> {
        let mut turn = Turn { battle, hero, auto_action: None };
        for (rule_index, rule) in self.rules.iter().enumerate() {
            if !rule.when.iter().all(|condition| condition.holds(turn.battle, hero)) {
                continue;
            }
            if rule.heal_first && turn.auto_play_aims_at(Side::Party)? {
                continue;
            }
            if let Some(action) = turn.offered_action(&rule.order)? {
                return Ok(Some(Decision { action, rule_index }));
            }
        }
        Ok(None)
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
        let chosen = self.decide(battle, hero)?.map(|decision| decision.action);
        let Some(ban) = &self.ban else { return Ok(chosen) };
        let mut turn = Turn { battle, hero, auto_action: None };
        let wanted = match chosen {
            Some(action) => action,
            None => turn.auto_action()?,
        };
        if turn.battle.order_kind(hero, wanted) != ban.kind {
            return Ok(Some(wanted));
        }
        for substitute in &ban.substitutes {
            if let Some(action) = turn.offered_action(substitute)? {
                return Ok(Some(action));
            }
        }
        Ok(Some(Action::WAIT))
    }
}

/// One hero's turn to be given an order.
struct Turn<'a> {
    battle: &'a mut Battle,
    hero: ActorId,
    /// What auto-play would do, kept once a rule has needed it.
    auto_action: Option<Action>,
}

impl Turn<'_> {
    fn auto_action(&mut self) -> FaultResult<Action> {
        if let Some(action) = self.auto_action {
            return Ok(action);
        }
        let action = self.battle.usual_order(self.hero)?;
        self.auto_action = Some(action);
        Ok(action)
    }

    fn auto_play_aims_at(&mut self, side: Side) -> FaultResult<bool> {
        let aim = self.auto_action()?.aim;
        Ok(matches!(aim, Aim::At(target) if self.battle[target].side == side))
    }

    /// The action that `order` comes to, if the order has a target now and the hero is offered it.
    fn offered_action(&mut self, order: &Order) -> FaultResult<Option<Action>> {
        let Some(aim) = self.aim(&order.target) else { return Ok(None) };
        let unaimed = match &order.tactic {
            Some(tactic) => self.battle.read_action(self.hero, tactic.fields.clone(), None).ok(),
            None if self.auto_play_aims_at(Side::Monsters)? => Some(self.auto_action()?),
            None => None,
        };
        let Some(unaimed) = unaimed else { return Ok(None) };
        let action = Action { aim, ..unaimed };
        if self.battle.offers(self.hero, &action)? { Ok(Some(action)) } else { Ok(None) }
    }

    /// `None` if nobody in reach fits `target`.
    fn aim(&self, target: &Target) -> Option<Aim> {
        let battle = &*self.battle;
        match target {
            Target::None => Some(Aim::Open),
            Target::Own => Some(Aim::At(self.hero)),
            Target::Weakest(filter) => {
                let is_in_reach = |actor: &ActorId| filter.side == Side::Party || battle[*actor].targetable;
                filter.matches(battle).filter(is_in_reach).min_by_key(|actor| battle[*actor].hp).map(Aim::At)
            }
        }
    }
}
