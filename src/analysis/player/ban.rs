//! Strategies that never give one kind of order.

use std::sync::Arc;

use super::harvest::Harvest;
use super::strategy::{Order, Strategy};
use super::trial::Trial;
use crate::engine::Error;

const SAMPLE_SEEDS: std::ops::Range<u64> = 1..5;

/// One order of each kind that a party is offered, in the game's order, which has the plain attack first.
pub(crate) struct Menu(Vec<Order>);

impl Order {
    fn kind(&self) -> Option<&str> {
        self.tactic.as_ref().map(|tactic| tactic.kind.as_str())
    }
}

impl Menu {
    pub(crate) fn of(trial: &Trial) -> Result<Menu, Error> {
        Ok(Menu(Harvest::of(trial, &Arc::default(), SAMPLE_SEEDS)?.order_kinds))
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(Order::kind)
    }
}

impl Strategy {
    pub(crate) fn has_rule_for(&self, kind: &str) -> bool {
        self.rules.iter().any(|rule| rule.order.kind() == Some(kind))
    }

    /// Its other rules, with the rest of `menu` for where auto-play would give an order of this kind.
    pub(crate) fn without(&self, kind: &str, menu: &Menu) -> Strategy {
        let is_allowed = |order: &Order| order.kind() != Some(kind);
        let substitutes = menu.0.iter().filter(|order| is_allowed(order)).cloned().collect();
        let rules = self.rules.iter().filter(|rule| is_allowed(&rule.order)).cloned().collect();
        Strategy { rules, ban: Some(Arc::new((kind.to_owned(), substitutes))) }
    }
}
