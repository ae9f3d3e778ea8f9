//! `hud` events: every change to what a display shows, found by comparing the display before and after each step.
//!
//! They are kept apart from the fight's own events, so no script, limit or player can tell whether anyone watches.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{ActorStatus, Fight};
use crate::battle::{ActorId, Battle, Event, Fields, NamedEvent};

/// What the `hud` events have told so far, and the events themselves.
#[derive(Default)]
pub(super) struct Hud {
    /// Each seated actor, as it was last told.
    actors: BTreeMap<ActorId, ActorStatus>,
    // These three are `None` until they are first told.
    seats: Option<Vec<ActorId>>,
    bag: Option<Vec<(String, i64)>>,
    gold: Option<i64>,
    events: Vec<HudEvent>,
}

struct HudEvent {
    /// The event's place among all events: the fight's own and the `hud` events together.
    number: usize,
    json: Value,
}

/// The fields of `now` that differ from `before`. With no `before`, every field.
fn changed_fields(before: Option<&ActorStatus>, now: &ActorStatus) -> Fields {
    let mut fields = Fields::new();
    fields.insert("actor".to_owned(), json!(now.id));
    macro_rules! add_if_changed {
        ($($field:ident)+) => {
            // The pattern has no `..`, so a new field of `ActorStatus` does not compile until it is listed here.
            let ActorStatus { id: _, cooldowns: _, $($field),+ } = now;
            $(if before.is_none_or(|before| before.$field != *$field) {
                fields.insert(stringify!($field).to_owned(), json!($field));
            })+
        };
    }
    add_if_changed!(
        name side level element alive hp max_hp mp max_mp pools fled targetable phase phase_name charging order
        statuses labels place
    );
    fields
}

impl Hud {
    fn update(&mut self, battle: &Battle) {
        let seated: Vec<ActorId> = battle.seated().collect();
        self.actors.retain(|id, _| seated.contains(id));
        for &id in &seated {
            self.update_actor(battle, id);
        }
        self.update_seats_and_bag(battle, seated);
    }

    fn update_actor(&mut self, battle: &Battle, id: ActorId) {
        let before = self.actors.get(&id);
        let now = ActorStatus::of(battle, id);
        if before != Some(&now) {
            let fields = changed_fields(before, &now);
            self.record(battle, fields);
            self.actors.insert(id, now);
        }
    }

    fn update_seats_and_bag(&mut self, battle: &Battle, seated: Vec<ActorId>) {
        let mut fields = Fields::new();
        if self.seats.as_ref() != Some(&seated) {
            fields.insert("seats".to_owned(), seated.iter().map(|id| battle.id(*id)).collect());
            self.seats = Some(seated);
        }
        let bag = battle.rules.bag();
        if self.bag.as_ref() != Some(&bag) {
            fields.insert("bag".to_owned(), json!(bag));
            self.bag = Some(bag);
        }
        let gold = battle.rules.gold();
        if self.gold != Some(gold) {
            fields.insert("gold".to_owned(), json!(gold));
            self.gold = Some(gold);
        }
        if !fields.is_empty() {
            self.record(battle, fields);
        }
    }

    fn record(&mut self, battle: &Battle, fields: Fields) {
        let mut event = battle.named_entry(&NamedEvent::Hud, battle.round, battle.time);
        event.extend(fields);
        let mut number = battle.events.len() + self.events.len();
        // `end` stays the last event, so a later `hud` event goes before it.
        if battle.events.last().is_some_and(|last| matches!(last.event, Event::End { .. })) {
            number -= 1;
        }
        self.events.push(HudEvent { number, json: event.into() });
    }
}

impl Fight {
    #[inline]
    pub(super) fn update_hud(&mut self) {
        if let Some(hud) = &mut self.hud {
            hud.update(&self.battle);
        }
    }

    fn hud_events(&self) -> &[HudEvent] {
        match &self.hud {
            Some(hud) => &hud.events,
            None => &[],
        }
    }

    /// The `hud` events that come before event `number`, and the rest.
    fn hud_events_split_at(&self, number: usize) -> (&[HudEvent], &[HudEvent]) {
        let events = self.hud_events();
        events.split_at(events.partition_point(|event| event.number < number))
    }

    pub(crate) fn event_count_with_hud(&self) -> usize {
        self.battle.events.len() + self.hud_events().len()
    }

    /// As [`Fight::events`], with the `hud` events in their places.
    pub(crate) fn events_with_hud(&self, first: usize) -> Vec<Value> {
        let (earlier, later) = self.hud_events_split_at(first);
        let mut own_events = self.events(first - earlier.len());
        let mut merged = Vec::new();
        for hud_event in later {
            let own_events_before = hud_event.number.saturating_sub(first + merged.len());
            merged.extend(own_events.by_ref().take(own_events_before));
            merged.push(hud_event.json.clone());
        }
        merged.extend(own_events);
        merged
    }

    /// The number in [`Fight::events`] of an event of [`Fight::events_with_hud`], unless it is a `hud` event.
    pub(crate) fn event_number_without_hud(&self, number: usize) -> Option<usize> {
        let (earlier, later) = self.hud_events_split_at(number);
        let is_hud_event = later.first().is_some_and(|event| event.number == number);
        if is_hud_event { None } else { Some(number - earlier.len()) }
    }
}
