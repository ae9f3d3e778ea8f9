//! Strategies that never give one kind of order.

use std::sync::Arc;

use super::harvest::Harvest;
use super::strategy::{Ban, Order, Strategy};
use super::trial::Trial;
use crate::engine::Error;

/// One order of each kind that a party is offered, in the game's order, which has the plain attack first.
pub(crate) struct Menu(Vec<Order>);

impl Order {
    fn kind(&self) -> Option<&str> {
        self.tactic.as_ref().map(|tactic| tactic.kind.as_str())
    }
}

impl Menu {
    pub(crate) fn of(trial: &Trial) -> Result<Menu, Error> {
        Ok(Menu(Harvest::of_auto_play(trial)?.order_kinds))
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(Order::kind)
    }
}

impl Strategy {
    pub(crate) fn has_rule_for(&self, kind: &str) -> bool {
        self.rules.iter().any(|rule| rule.order.kind() == Some(kind))
    }

    /// This strategy, less its rules that give an order of this `kind`. Where auto-play would give such an order, the
    /// result gives the first other order of `menu` that is offered.
    pub(crate) fn without(&self, kind: &str, menu: &Menu) -> Strategy {
        let is_allowed = |order: &Order| order.kind() != Some(kind);
        let substitutes = menu.0.iter().filter(|order| is_allowed(order)).cloned().collect();
        let rules = self.rules.iter().filter(|rule| is_allowed(&rule.order)).cloned().collect();
        Strategy { rules, ban: Some(Arc::new(Ban { kind: kind.to_owned(), substitutes })) }
    }
}
