//! Whose order the fight is waiting for, and giving or withdrawing an order.

use super::{Action, ActionKind, ActorId, Aim, Battle, FaultResult, OrderTiming, Side};

impl Battle {
    /// The hero whose order the fight needs before it can go on.
    #[inline]
    pub(crate) fn awaited(&self) -> Option<ActorId> {
        match self.awaiting_order {
            Some(hero) => self.first_without_order(&[hero]),
            None if self.is_taking_round_orders() => self.first_without_order(self.seats(Side::Party)),
            None => None,
        }
    }

    fn first_without_order(&self, heroes: &[ActorId]) -> Option<ActorId> {
        heroes.iter().copied().find(|hero| self.lacks_order(*hero))
    }

    /// Whether a round has just opened, in a game that takes all of a round's orders at once.
    fn is_taking_round_orders(&self) -> bool {
        self.step == 0 && self.round > 0 && self.timing == OrderTiming::RoundStart
    }

    pub(super) fn lacks_order(&self, actor: ActorId) -> bool {
        self[actor].side == Side::Party && self[actor].order.is_none() && self.takes_orders(actor)
    }

    pub(crate) fn takes_orders(&self, hero: ActorId) -> bool {
        self.can_act(hero) && !self[hero].is_charmed && self.rules.takes_orders(self, hero)
    }

    /// Gives a hero an order, replacing any earlier one. An illegal order changes nothing, and the inner error says
    /// why the order is illegal.
    pub(crate) fn order(&mut self, hero: ActorId, action: Action) -> FaultResult<Result<(), String>> {
        if let Some(reason) = self.refusal(hero, &action)? {
            return Ok(Err(reason));
        }
        self.give_legal_order(hero, &action);
        Ok(Ok(()))
    }

    /// Why `hero` cannot be given this order now, if there is a reason.
    fn refusal(&mut self, hero: ActorId, action: &Action) -> FaultResult<Option<String>> {
        let is_due =
            self.awaiting_order == Some(hero) || self.is_taking_round_orders() || self.timing == OrderTiming::OwnTurn;
        let reason = if self.is_over {
            "the fight is over".to_owned()
        } else if self[hero].side != Side::Party {
            format!("{} is not in the party, so it takes no orders; use its `react`", self.name(hero))
        } else if action.charge {
            "an order cannot be charged".to_owned()
        } else if !is_due {
            "this round's orders are in; play on to the next round".to_owned()
        } else if let Some(objection) = self.objection(hero, action)? {
            objection
        } else if !self.takes_orders(hero) {
            format!("{} cannot take an order now", self.name(hero))
        } else {
            return Ok(None);
        };
        Ok(Some(reason))
    }

    /// Gives an order without checking it.
    pub(crate) fn give_legal_order(&mut self, hero: ActorId, action: &Action) {
        let at_fallen = action.at_fallen || self.is_meant_for_the_fallen(action);
        self.withdraw_order(hero);
        self[hero].ordered_at = self.events.len();
        self[hero].order = Some(Action { at_fallen, ..*action });
        self.rules.clone().accept(self, hero);
    }

    /// A ruleset may allow an order with no declared reach, such as looting, at an actor who is already down. That
    /// order must keep its target.
    fn is_meant_for_the_fallen(&self, action: &Action) -> bool {
        let Aim::At(target) = action.aim else { return false };
        self.has_fallen(target) && action.kind != ActionKind::Move && self.reach(action).shape.is_none()
    }

    /// Drops a hero's order; `false` if the hero had none.
    #[inline]
    pub(super) fn withdraw_order(&mut self, hero: ActorId) -> bool {
        let had_order = self[hero].order.take().is_some();
        if had_order {
            self.rules.clone().withdraw(self, hero);
        }
        had_order
    }
}
