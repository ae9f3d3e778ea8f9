//! What a player may ask of a fight, beyond its actors' numbers. Asking changes nothing.

use super::{Action, ActorId, AimedAction, Battle, Event, FaultResult};

impl Battle {
    /// The name of the last action that `actor` took or began to charge, reactions aside.
    pub(crate) fn last_action(&self, actor: ActorId) -> Option<String> {
        let id = self[actor].last_action?;
        Some(self.label(self.aimed(id)).name)
    }

    /// Each banner's text and each other cue's kind, since `hero` was last given an order.
    pub(crate) fn cues_since_order(&self, hero: ActorId) -> impl Iterator<Item = &str> {
        self.events.iter().skip(self[hero].ordered_at).filter_map(|logged| match &logged.event {
            Event::Banner(cue) | Event::Other { kind: cue, .. } => Some(&**cue),
            Event::Enrage(_) => Some("enrage"),
            _ => None,
        })
    }

    /// The order that auto-play would give. Asking leaves the player stream as it was, so auto-play will
    /// then give that very order.
    pub(crate) fn usual_order(&mut self, hero: ActorId) -> FaultResult<Action> {
        let stream = self.streams.player.clone();
        let order = self.auto_order(hero);
        self.streams.player = stream;
        order
    }

    /// The `kind` that an order's event would have.
    pub(crate) fn order_kind(&self, hero: ActorId, action: Action) -> String {
        self.label(&AimedAction::untargeted(hero, action)).kind
    }
}
