//! What a player may ask of a fight, beyond its actors' numbers. Asking changes nothing.

use std::rc::Rc;

use super::{Action, ActorId, Battle, Event, Side};

/// The latest round in which each cue was shown, and in which a monster took each action.
#[derive(Default)]
pub(super) struct Sightings {
    /// How many of the fight's events have been taken in.
    events_seen: usize,
    latest: Vec<(Rc<str>, u32)>,
}

/// A banner's text, or any other cue's kind.
fn cue_of(event: &Event) -> Option<&str> {
    match event {
        Event::Banner(cue) | Event::Other { kind: cue, .. } => Some(cue),
        Event::Enrage(_) => Some("enrage"),
        _ => None,
    }
}

impl Sightings {
    fn catch_up(&mut self, battle: &Battle) {
        for logged in &battle.events[self.events_seen..] {
            if let Some(cue) = cue_of(&logged.event) {
                self.note(cue, logged.round);
            } else if let Event::Action(id) = logged.event
                && battle[battle.aimed(id).actor].side == Side::Monsters
            {
                self.note(&battle.label(battle.aimed(id)).name, logged.round);
            }
        }
        self.events_seen = battle.events.len();
    }

    fn note(&mut self, name: &str, round: u32) {
        match self.latest.iter_mut().find(|(known, _)| **known == *name) {
            Some((_, latest_round)) => *latest_round = round,
            None => self.latest.push((name.into(), round)),
        }
    }
}

impl Battle {
    /// The name of the last action that `actor` took or began to charge, reactions aside.
    pub(crate) fn last_action(&self, actor: ActorId) -> Option<String> {
        let id = self[actor].last_action?;
        Some(self.label(self.aimed(id)).name)
    }

    /// Each banner's text and each other cue's kind, since `hero` was last given an order.
    pub(crate) fn cues_since_order(&self, hero: ActorId) -> impl Iterator<Item = &str> {
        self.events.iter().skip(self[hero].ordered_at).filter_map(|logged| cue_of(&logged.event))
    }

    /// How many rounds ago this cue was last shown, or a monster last took the action of this name.
    pub(crate) fn rounds_since(&self, name: &str) -> Option<u32> {
        let mut sightings = self.sightings.borrow_mut();
        sightings.catch_up(self);
        let (_, round) = sightings.latest.iter().find(|(known, _)| **known == *name)?;
        Some(self.round - round)
    }

    /// Every name that [`Battle::rounds_since`] has an answer for, with that answer.
    pub(crate) fn sightings(&self) -> Vec<(Rc<str>, u32)> {
        let mut sightings = self.sightings.borrow_mut();
        sightings.catch_up(self);
        sightings.latest.iter().map(|(name, round)| (Rc::clone(name), self.round - round)).collect()
    }

    /// Whether a hero other than `hero` is waiting to carry out this action, at any target.
    pub(crate) fn is_claimed(&self, hero: ActorId, action: &Action) -> bool {
        let is_same = |order: Action| order.kind == action.kind && order.subject == action.subject;
        self.seats(Side::Party).iter().any(|other| *other != hero && self[*other].order.is_some_and(is_same))
    }
}
