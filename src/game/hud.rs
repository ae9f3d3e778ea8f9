//! `hud` events: every change to what a display shows, found by comparing it before and after each step.
//!
//! They are kept apart from the fight's own events, so no script, limit or player can tell whether anyone watches.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{ActorStatus, Fight};
use crate::battle::{ActorId, Battle, Event, Fields, Logged, Side};

#[derive(Default)]
pub(super) struct Hud {
    /// As they were last told, for those who then had a seat.
    actors: BTreeMap<ActorId, ActorStatus>,
    /// The same for what belongs to no one actor.
    shared: Fields,
    /// Each with its number among all events.
    events: Vec<(usize, Value)>,
}

fn fields_of(value: Value) -> Fields {
    if let Value::Object(fields) = value { fields } else { Fields::new() }
}

fn changed(before: &Fields, now: Fields) -> Fields {
    now.into_iter().filter(|(key, value)| before.get(key) != Some(value)).collect()
}

impl Hud {
    fn update(&mut self, battle: &Battle) {
        let seated = Side::BOTH.map(|side| battle.seats(side)).concat();
        self.actors.retain(|id, _| seated.contains(id));
        for id in &seated {
            let now = ActorStatus::of(battle, *id);
            if self.actors.get(id) != Some(&now) {
                let mut fields = fields_of(json!({ "actor": now.id }));
                let shown = fields_of(json!(now));
                let before = self.actors.insert(*id, now).map(|before| fields_of(json!(before)));
                fields.extend(changed(&before.unwrap_or_default(), shown));
                fields.retain(|key, _| key != "id" && key != "cooldowns");
                self.record(battle, fields);
            }
        }
        let seats = Vec::from_iter(seated.iter().map(|id| battle.id(*id)));
        let now = json!({ "seats": seats, "bag": battle.rules.bag(), "gold": battle.rules.gold() });
        let fields = changed(&self.shared, fields_of(now));
        if !fields.is_empty() {
            self.shared.extend(fields.clone());
            self.record(battle, fields);
        }
    }

    fn record(&mut self, battle: &Battle, fields: Fields) {
        let logged = Logged { round: battle.round, time: battle.time, event: Event::other("hud", Value::Null) };
        let mut event = battle.journal_entry(&logged);
        event.extend(fields);
        // `end` stays the last.
        let has_end = battle.events.last().is_some_and(|last| matches!(last.event, Event::End { .. }));
        self.events.push((battle.events.len() - usize::from(has_end) + self.events.len(), event.into()));
    }
}

impl Fight {
    #[inline]
    pub(super) fn update_hud(&mut self) {
        if let Some(hud) = &mut self.hud {
            hud.update(&self.battle);
        }
    }

    /// The `hud` events from number `first` on, and how many come before it.
    fn hud_from(&self, first: usize) -> (&[(usize, Value)], usize) {
        let events = self.hud.as_ref().map_or(&[][..], |hud| &hud.events);
        let earlier = events.partition_point(|(number, _)| *number < first);
        (&events[earlier..], earlier)
    }

    pub(crate) fn event_count_with_hud(&self) -> usize {
        self.battle.events.len() + self.hud_from(0).0.len()
    }

    /// As [`Fight::events`], with the `hud` events in their places.
    pub(crate) fn events_with_hud(&self, first: usize) -> Vec<Value> {
        let (hud, earlier) = self.hud_from(first);
        let (mut hud, mut own) = (hud.iter().peekable(), self.events(first - earlier));
        let event = |number| hud.next_if(|(at, _)| *at == number).map(|(_, it)| it.clone()).or_else(|| own.next());
        (first..).map_while(event).collect()
    }

    /// The number in [`Fight::events`] of an event of [`Fight::events_with_hud`], unless it is a `hud` event.
    pub(crate) fn event_number_without_hud(&self, number: usize) -> Option<usize> {
        let (hud, earlier) = self.hud_from(number);
        hud.first().is_none_or(|(at, _)| *at != number).then(|| number - earlier)
    }
}
