//! Asking auto-play what it would do, with some orders ruled out. Asking leaves the player stream as it was, so
//! auto-play will then give that very order.

use super::{Action, ActorId, Aim, AimedAction, Battle, FaultResult, Shape, Side};

/// The orders that auto-play is to do without: their names or kinds as events give them, or their keys.
#[derive(Clone, Copy, Default)]
pub(crate) struct Without<'a>(pub(crate) &'a [&'a str]);

impl Without<'_> {
    #[inline]
    pub(crate) fn allows(self, battle: &Battle, hero: ActorId, action: Action) -> bool {
        self.0.is_empty() || !self.names(battle, hero, action)
    }

    #[inline(never)]
    fn names(self, battle: &Battle, hero: ActorId, action: Action) -> bool {
        let label = battle.label(&AimedAction::untargeted(hero, action));
        let key = battle.rules.action_key(&action);
        self.0.iter().any(|word| *word == label.name || *word == label.kind || Some(*word) == key)
    }
}

impl Battle {
    /// The order that auto-play would give.
    pub(crate) fn usual_order(&mut self, hero: ActorId, without: Without) -> FaultResult<Action> {
        let stream = self.streams.player.clone();
        let order = self.auto_order_without(hero, without);
        self.streams.player = stream;
        order
    }

    /// The order with which auto-play would revive, heal or cure, if it sees a need.
    pub(crate) fn care_order(&mut self, hero: ActorId, without: Without) -> FaultResult<Option<Action>> {
        let Some(care) = self.rules.clone().care(self, hero, without)? else { return Ok(None) };
        Ok(if self.is_forbidden(hero, &care)? { None } else { Some(care) })
    }

    /// Auto-play's order, if that is for the party. It stands for care in a game that cannot tell care apart.
    pub(crate) fn usual_order_for_party(&mut self, hero: ActorId, without: Without) -> FaultResult<Option<Action>> {
        let usual = self.usual_order(hero, without)?;
        let is_for_party = match usual.aim {
            Aim::At(target) => self[target].side == Side::Party,
            Aim::Open | Aim::By(_) => self.reach(&usual).shape == Some(Shape::AllAllies),
        };
        Ok(if is_for_party { Some(usual) } else { None })
    }

    fn auto_order_without(&mut self, hero: ActorId, without: Without) -> FaultResult<Action> {
        let first_choice = self.auto_order(hero)?;
        if without.allows(self, hero, first_choice) {
            return Ok(first_choice);
        }
        if let Some(replanned) = self.rules.clone().auto_without(self, hero, without)?
            && without.allows(self, hero, replanned)
            && !self.is_forbidden(hero, &replanned)?
        {
            return Ok(replanned);
        }
        for substitute in self.substitutes(hero, first_choice)? {
            if without.allows(self, hero, substitute) && self.objection(hero, &substitute)?.is_none() {
                return Ok(substitute);
            }
        }
        Ok(Action::WAIT)
    }
}
