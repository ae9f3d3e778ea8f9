//! One rule: when it applies, and the order that it gives or rules out.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexSet;

use super::condition::Condition;
use super::target::Target;
use crate::battle::{Action, Battle, Fields, Side};

// What the parts of a rule take from a strategy's score, in which a win is worth about 10,000. The costs make the search
// prefer the plainest strategy that wins, since that one shows the boss's trick.
const RULE_COST: i64 = 45;
const NAMED_TACTIC_COST: i64 = 15;
const QUALIFIER_COST: i64 = 1;

/// An order that a game lists, without its target.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Tactic {
    /// As in events: `attack`, `spell`, `item`, or a game's own.
    pub(crate) kind: String,
    pub(crate) name: String,
    /// The order's action table.
    pub(in crate::analysis) fields: Fields,
    /// What the table reads as, in a game where that is the same in every fight.
    pub(in crate::analysis) action: Option<Action>,
}

impl Hash for Tactic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Tactic {
    /// Whether it is one particular spell, item or art, and not a plain order such as "Attack".
    pub(crate) fn is_named(&self) -> bool {
        !self.name.eq_ignore_ascii_case(&self.kind)
    }

    /// Whether it uses up MP or something in the bag.
    pub(crate) fn is_spell_or_item(&self) -> bool {
        self.kind == "spell" || self.kind == "item"
    }
}

/// An order that auto-play is to do without.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Banned {
    Name(Arc<str>),
    /// Every order of one kind, such as `spell`.
    Kind(Arc<str>),
}

impl Banned {
    /// A plain order goes by its kind, since its name may change with each use, as a Legaia attack's does.
    pub(crate) fn tactic(tactic: &Tactic) -> Banned {
        if tactic.is_named() { Banned::Name((*tactic.name).into()) } else { Banned::Kind((*tactic.kind).into()) }
    }

    /// The name and the kind of each action that the heroes took in a fight.
    pub(crate) fn given_in(battle: &Battle) -> Vec<Banned> {
        let mut given = IndexSet::new();
        for aimed in battle.aimed_actions.iter().filter(|aimed| battle[aimed.actor].side == Side::Party) {
            let label = battle.label(aimed);
            given.extend([Banned::Name(label.name.into()), Banned::Kind(label.kind.into())]);
        }
        given.into_iter().collect()
    }

    pub(super) fn word(&self) -> &str {
        let (Banned::Name(word) | Banned::Kind(word)) = self;
        word
    }

    pub(in crate::analysis) fn covers(&self, tactic: &Tactic) -> bool {
        self.word() == tactic.name || self.word() == tactic.kind
    }
}

/// What a rule has the hero do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) struct Order {
    /// `None` is whatever auto-play would aim at an enemy.
    pub(in crate::analysis) tactic: Option<Arc<Tactic>>,
    pub(in crate::analysis) target: Target,
    /// The rule gives way when auto-play would revive, heal or cure.
    pub(in crate::analysis) heal_first: bool,
    /// The rule gives way when another hero has been given this order for the round.
    pub(in crate::analysis) is_for_one_hero: bool,
}

impl Order {
    pub(in crate::analysis) fn new(tactic: Option<&Arc<Tactic>>, target: Target) -> Order {
        Order { tactic: tactic.cloned(), target, heal_first: false, is_for_one_hero: false }
    }

    pub(in crate::analysis) fn cost(&self) -> i64 {
        let is_named = self.tactic.as_ref().is_some_and(|tactic| tactic.is_named());
        let qualifiers = i64::from(self.heal_first) + i64::from(self.is_for_one_hero);
        NAMED_TACTIC_COST * i64::from(is_named) + self.target.cost() + QUALIFIER_COST * qualifiers
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) enum Advice {
    /// Applies only if the hero is offered the order.
    Give(Order),
    /// Binds auto-play, and no other rule.
    Avoid(Vec<Banned>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) struct Rule {
    /// The rule applies when all of these hold.
    pub(in crate::analysis) when: Vec<Condition>,
    pub(in crate::analysis) advice: Advice,
}

impl Rule {
    pub(in crate::analysis) fn always(order: Order) -> Rule {
        Rule { when: Vec::new(), advice: Advice::Give(order) }
    }

    pub(in crate::analysis) fn never(banned: Vec<Banned>) -> Rule {
        Rule { when: Vec::new(), advice: Advice::Avoid(banned) }
    }

    /// This rule with one more condition.
    pub(in crate::analysis) fn when(mut self, condition: Condition) -> Rule {
        self.when.push(condition);
        self
    }

    /// This rule with its order changed, if it gives one.
    pub(in crate::analysis) fn changing(mut self, change: impl FnOnce(&mut Order)) -> Rule {
        if let Advice::Give(order) = &mut self.advice {
            change(order);
        }
        self
    }

    /// This rule, giving way to healing.
    pub(in crate::analysis) fn after_healing(self) -> Rule {
        self.changing(|order| order.heal_first = true)
    }

    pub(in crate::analysis) fn order(&self) -> Option<&Order> {
        if let Advice::Give(order) = &self.advice { Some(order) } else { None }
    }

    pub(in crate::analysis) fn tactic(&self) -> Option<&Arc<Tactic>> {
        self.order()?.tactic.as_ref()
    }

    pub(super) fn cost(&self) -> i64 {
        let advice_cost = match &self.advice {
            Advice::Give(order) => order.cost(),
            Advice::Avoid(banned) => {
                let names_one = banned.iter().any(|ban| matches!(ban, Banned::Name(_)));
                NAMED_TACTIC_COST * i64::from(names_one) + QUALIFIER_COST * banned.len() as i64
            }
        };
        RULE_COST + advice_cost + self.when.iter().map(Condition::cost).sum::<i64>()
    }
}
