//! The one place where the kernel's compact [`Event`] becomes a [`NamedEvent`], and then JSON.

use std::borrow::Cow;

use serde_json::Value;

use super::{
    ActorId, AimedActionId, Battle, COMMON_EVENT_FIELDS, Event, Fields, Hit, HitCause, Logged, NamedAction, NamedEvent,
    NamedHit,
};

/// How long a banner stands: two seconds. The exact figure is unpublished, so this is a stand-in.
const BANNER_FRAMES: u32 = 120;

/// An event that is ready to be written.
enum Resolved<'a> {
    Named(NamedEvent<'a>),
    /// The fields of an [`Event::Other`] are JSON text already.
    Other {
        kind: &'a str,
        fields: &'a str,
    },
}

impl Battle {
    /// One event as a JSON object.
    pub(crate) fn journal_entry(&self, logged: &Logged) -> Fields {
        match self.resolve_names(&logged.event) {
            Resolved::Named(event) => self.named_entry(&event, logged.round, logged.time),
            Resolved::Other { kind, fields } => self.other_entry(kind, fields, logged.round, logged.time),
        }
    }

    /// `event` as a JSON object, with the round and the time at which it happened.
    pub(crate) fn named_entry(&self, event: &NamedEvent, round: u32, time: i64) -> Fields {
        let Ok(Value::Object(mut entry)) = serde_json::to_value(event) else {
            unreachable!("an internally tagged enum is written as an object");
        };
        self.add_round_and_time(&mut entry, round, time);
        entry
    }

    fn other_entry(&self, kind: &str, fields: &str, round: u32, time: i64) -> Fields {
        let fields: Fields = serde_json::from_str(fields).unwrap_or_default();
        let mut entry = Fields::with_capacity(COMMON_EVENT_FIELDS.len() + fields.len());
        entry.insert("event".to_owned(), kind.into());
        self.add_round_and_time(&mut entry, round, time);
        for (key, value) in fields {
            // A null `source` says that nobody dealt a hit. Any other null says nothing.
            if !value.is_null() || key == "source" {
                entry.insert(key, value);
            }
        }
        entry
    }

    /// Puts `round` and `clock_ms` straight after `event`, which is the entry's first key.
    fn add_round_and_time(&self, entry: &mut Fields, round: u32, time: i64) {
        entry.shift_insert(1, "round".to_owned(), round.into());
        if time != 0 || self.rules.has_clock() {
            entry.shift_insert(2, "clock_ms".to_owned(), time.into());
        }
    }

    fn resolve_names<'a>(&'a self, event: &'a Event) -> Resolved<'a> {
        let id = |actor: &ActorId| self.borrowed_id(*actor);
        let text = |text: &'a str| Cow::Borrowed(text);
        Resolved::Named(match event {
            Event::Other { kind, fields } => return Resolved::Other { kind, fields },
            Event::Arrive(actor) => self.named_arrival(*actor),
            Event::Action(aimed) => NamedEvent::Action(self.named_action(*aimed)),
            Event::Cancel { aimed, by, reason } => NamedEvent::Cancel {
                action: NamedAction { banner: None, ..self.named_action(*aimed) },
                by: text(by),
                reason: reason.as_deref().map(text),
            },
            Event::Damage { hit, hp } => NamedEvent::Damage(self.named_hit(hit, *hp)),
            Event::Heal { hit, hp } => NamedEvent::Heal(self.named_hit(hit, *hp)),
            Event::Miss { actor, source, reason } => {
                NamedEvent::Miss { actor: id(actor), source: id(source), reason: text(reason) }
            }
            Event::Down(actor) => NamedEvent::Down { actor: id(actor) },
            Event::Flee(actor) => NamedEvent::Flee { actor: id(actor) },
            Event::Interrupt(actor) => NamedEvent::Interrupt { actor: id(actor) },
            Event::Enrage(actor) => NamedEvent::Enrage { actor: id(actor) },
            Event::Revive { actor, hp } => NamedEvent::Revive { actor: id(actor), hp: *hp },
            Event::Status { actor, status } => {
                NamedEvent::Status { actor: id(actor), status: text(self.status_name(*status)) }
            }
            Event::StatusEnd { actor, status } => {
                NamedEvent::StatusEnd { actor: id(actor), status: text(self.status_name(*status)) }
            }
            Event::Set { actor, quantity, value } => {
                NamedEvent::Set { actor: id(actor), stat: text(quantity.name(self.rules.vocabulary())), value: *value }
            }
            Event::Phase { actor, phase, name } => {
                NamedEvent::Phase { actor: id(actor), phase: *phase, name: name.as_deref().map(text) }
            }
            Event::Wave { wave } => {
                NamedEvent::Wave { wave: *wave, of: self.config.waves.len(), frames: BANNER_FRAMES }
            }
            Event::Banner(line) => NamedEvent::Banner { text: text(line), frames: BANNER_FRAMES },
            Event::Print(line) => NamedEvent::Print { text: text(line) },
            Event::LevelUp { actor, level } => NamedEvent::LevelUp { actor: id(actor), level: *level },
            Event::Learn { actor, kind, name } => {
                NamedEvent::Learn { actor: id(actor), kind: text(kind), name: text(name) }
            }
            Event::Give { item, count } => NamedEvent::Give { item: text(item), count: *count },
            Event::Take { item, count } => NamedEvent::Take { item: text(item), count: *count },
            Event::FightsFor { actor, side } => NamedEvent::FightsFor { actor: id(actor), side: text(side.name()) },
            Event::Rename { actor, name, was } => {
                NamedEvent::Rename { actor: id(actor), name: text(name), was: text(was) }
            }
            Event::Label { actor, key, text: note } => {
                NamedEvent::Label { actor: id(actor), key: text(key), text: note.as_deref().map(text) }
            }
            Event::End { outcome, spoils, rng } => NamedEvent::End {
                outcome: *outcome,
                exp: spoils.exp,
                gold: spoils.gold,
                items: Cow::Borrowed(&spoils.items),
                rng: *rng,
            },
        })
    }

    /// The actor as it was when it arrived.
    fn named_arrival(&self, actor: ActorId) -> NamedEvent<'_> {
        let arrival = &self.arrivals[actor.index()];
        let name = arrival.renamed.as_deref().unwrap_or_else(|| self.rules.name(self[actor].template));
        let mut stats = Fields::new();
        for (stat, value) in self.rules.vocabulary().stats.iter().zip(arrival.stats) {
            if stat.announced {
                stats.insert(stat.name.clone(), stat.to_json(value));
            }
        }
        NamedEvent::Arrive {
            actor: self.borrowed_id(actor),
            name: name.into(),
            side: self[actor].side.name().into(),
            hp: arrival.hp,
            max_hp: arrival.max_hp,
            stats,
        }
    }

    fn named_action(&self, id: AimedActionId) -> NamedAction<'_> {
        let aimed = self.aimed(id);
        let label = self.label(aimed);
        NamedAction {
            actor: self.borrowed_id(aimed.actor),
            kind: label.kind,
            name: label.name,
            targets: aimed.targets.iter().map(|target| self.borrowed_id(*target)).collect(),
            arts_used: label.parts,
            banner: self.rules.banner(self, aimed).map(Cow::Borrowed),
            reaction: aimed.action.reaction,
        }
    }

    fn named_hit(&self, hit: &Hit, hp: i64) -> NamedHit<'_> {
        let status = match hit.cause {
            HitCause::Status(status) => Some(self.status_name(status).into()),
            HitCause::Action | HitCause::Hook => None,
        };
        NamedHit {
            actor: self.borrowed_id(hit.target),
            source: hit.source.map(|source| self.borrowed_id(source)),
            amount: hit.amount,
            hp,
            kind: hit.kind.name().into(),
            status,
        }
    }
}
