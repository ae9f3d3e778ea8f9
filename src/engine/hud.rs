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
    seats: Option<Vec<ActorId>>,
    bag: Option<Vec<(String, i64)>>,
    gold: Option<i64>,
    /// Each with its number among all events.
    events: Vec<(usize, Value)>,
}

/// The fields of `now` that `before` lacks, in their order.
fn changes(before: Option<&ActorStatus>, now: &ActorStatus) -> Fields {
    let mut fields = Fields::from_iter([("actor".to_owned(), json!(now.id))]);
    macro_rules! compare {
        ($($key:ident)+) => {
            let ActorStatus { id: _, cooldowns: _, $($key),+ } = now;
            $(if before.is_none_or(|before| before.$key != *$key) {
                fields.insert(stringify!($key).to_owned(), json!($key));
            })+
        };
    }
    compare!(
        name side level element alive hp max_hp mp max_mp pools fled targetable phase phase_name charging order
        statuses labels
    );
    fields
}

/// Keeps `now`, and gives it back if it is not what was `told`.
fn news<T: PartialEq>(told: &mut Option<T>, now: T) -> Option<&T> {
    (told.as_ref() != Some(&now)).then(|| &*told.insert(now))
}

impl Hud {
    fn update(&mut self, battle: &Battle) {
        let seated = Side::BOTH.map(|side| battle.seats(side)).concat();
        self.actors.retain(|id, _| seated.contains(id));
        for id in &seated {
            let (before, now) = (self.actors.get(id), ActorStatus::of(battle, *id));
            if before != Some(&now) {
                let fields = changes(before, &now);
                self.record(battle, fields);
                self.actors.insert(*id, now);
            }
        }
        let shared = [
            ("seats", news(&mut self.seats, seated).map(|seats| seats.iter().map(|id| battle.id(*id)).collect())),
            ("bag", news(&mut self.bag, battle.rules.bag()).map(|bag| json!(bag))),
            ("gold", news(&mut self.gold, battle.rules.gold()).map(|gold| json!(gold))),
        ];
        let fields = Fields::from_iter(shared.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
        if !fields.is_empty() {
            self.record(battle, fields);
        }
    }

    fn record(&mut self, battle: &Battle, fields: Fields) {
        let logged = Logged { round: battle.round, time: battle.time, event: Event::other("hud", &Value::Null) };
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
