//! Events as the plain data that users read.

use serde_json::{Value, json};

use super::{ActorId, AimedActionId, Battle, Event, Fields, Logged, PARTS_KEY};

/// The kinds that the kernel itself records, and the fields that each may have.
const KINDS: [(&str, &[&str]); 19] = [
    ("arrive", &["actor", "name", "side", "hp", "max_hp"]),
    ("action", &["actor", "kind", "name", "targets", PARTS_KEY, "banner", "reaction"]),
    ("damage", &["actor", "source", "amount", "hp", "kind"]),
    ("heal", &["actor", "source", "amount", "hp", "kind"]),
    ("miss", &["actor", "source", "reason"]),
    ("down", &["actor"]),
    ("revive", &["actor", "hp"]),
    ("flee", &["actor"]),
    ("status", &["actor", "status"]),
    ("status_end", &["actor", "status"]),
    ("set", &["actor", "stat", "value"]),
    ("phase", &["actor", "phase", "name"]),
    ("wave", &["wave", "of"]),
    ("banner", &["text"]),
    ("print", &["text"]),
    ("level_up", &["actor", "level"]),
    ("learn", &["actor", "kind", "name"]),
    ("give", &["item", "count"]),
    ("end", &["outcome", "exp", "gold", "items", "rng"]),
];

/// The kernel's other kinds.
const LATER_RESERVED_KINDS: [&str; 5] = ["rename", "label", "interrupt", "enrage", "hud"];

/// Room for the fields of any common event.
const USUAL_FIELDS: usize = 7;

/// Adds fields to an entry. A null is left out, but for a `source`, where it says that nobody dealt the hit.
macro_rules! add {
    ($entry:ident, { $($key:tt: $value:expr),* $(,)? }) => {{ $(add_field($entry, $key, json!($value));)* }};
}

fn add_field(entry: &mut Fields, key: &str, value: Value) {
    if !value.is_null() || key == "source" {
        entry.insert(key.to_owned(), value);
    }
}

impl Battle {
    /// Whether only the kernel or the ruleset may record events of this kind.
    pub(crate) fn is_reserved_event(&self, kind: &str) -> bool {
        Battle::event_kinds().any(|own| own == kind)
            || LATER_RESERVED_KINDS.contains(&kind)
            || self.rules.event_kinds().contains(&kind)
    }

    /// The kinds that no script has ever been able to emit, so that their fields are known.
    pub(crate) fn event_kinds() -> impl Iterator<Item = &'static str> {
        KINDS.iter().map(|(kind, _)| *kind)
    }

    /// The same kinds, each with the fields that it may have in any game.
    pub(crate) fn event_shapes() -> &'static [(&'static str, &'static [&'static str])] {
        &KINDS
    }

    /// The fields that an event of one of those kinds may have.
    pub(crate) fn event_fields(&self, kind: &str) -> Option<Vec<&str>> {
        let (_, own) = KINDS.iter().find(|(known, _)| *known == kind)?;
        let stats = self.rules.vocabulary().stats.iter().filter(|spec| spec.announced && kind == "arrive");
        let fields = own.iter().copied().chain(stats.map(|spec| spec.name.as_str()));
        Some(fields.chain(["event", "round", "clock_ms"]).collect())
    }

    /// One event as a JSON object.
    pub(crate) fn journal_entry(&self, logged: &Logged) -> Fields {
        let mut fields = Fields::with_capacity(USUAL_FIELDS);
        let (entry, clock) = (&mut fields, (logged.time != 0 || self.rules.has_clock()).then_some(logged.time));
        add!(entry, { "event": logged.event.kind(), "round": logged.round, "clock_ms": clock });
        self.add_details(entry, &logged.event);
        fields
    }

    fn add_details(&self, entry: &mut Fields, event: &Event) {
        match event {
            Event::Arrive(actor) => self.add_arrival(entry, *actor),
            Event::Action(aimed) => self.add_action(entry, *aimed),
            Event::Cancel { aimed, by, reason } => {
                self.add_action(entry, *aimed);
                entry.shift_remove("banner");
                add!(entry, { "by": by, "reason": reason });
            }
            Event::Damage { hit, hp } | Event::Heal { hit, hp } => add!(entry, {
                "actor": self.id(hit.target),
                "source": hit.source.map(|source| self.id(source)),
                "amount": hit.amount,
                "hp": hp,
                "kind": hit.kind.name(),
            }),
            Event::Miss { actor, source, reason } => {
                add!(entry, { "actor": self.id(*actor), "source": self.id(*source), "reason": reason })
            }
            Event::Down(actor) | Event::Flee(actor) | Event::Interrupt(actor) | Event::Enrage(actor) => {
                add!(entry, { "actor": self.id(*actor) })
            }
            Event::Revive { actor, hp } => add!(entry, { "actor": self.id(*actor), "hp": hp }),
            Event::Status { actor, status } | Event::StatusEnd { actor, status } => {
                add!(entry, { "actor": self.id(*actor), "status": self.status_name(*status) })
            }
            Event::Set { actor, quantity, value } => {
                add!(entry, { "actor": self.id(*actor), "stat": quantity.name(self.rules.vocabulary()), "value": value })
            }
            Event::Phase { actor, phase, name } => {
                add!(entry, { "actor": self.id(*actor), "phase": phase, "name": name })
            }
            Event::Wave { wave } => add!(entry, { "wave": wave, "of": self.config.waves.len() }),
            Event::Banner(text) | Event::Print(text) => add!(entry, { "text": text }),
            Event::LevelUp { actor, level } => add!(entry, { "actor": self.id(*actor), "level": level }),
            Event::Learn { actor, kind, name } => add!(entry, { "actor": self.id(*actor), "kind": kind, "name": name }),
            Event::Give { item, count } | Event::Take { item, count } => add!(entry, { "item": item, "count": count }),
            Event::FightsFor { actor, side } => add!(entry, { "actor": self.id(*actor), "side": side.name() }),
            Event::Rename { actor, name, was } => add!(entry, { "actor": self.id(*actor), "name": name, "was": was }),
            Event::Label { actor, key, text } => add!(entry, { "actor": self.id(*actor), "key": key, "text": text }),
            Event::Other { fields, .. } => {
                let fields: Fields = serde_json::from_str(fields).unwrap_or_default();
                fields.into_iter().for_each(|(key, value)| add_field(entry, &key, value));
            }
            Event::End { outcome, spoils, rng } => add!(entry, {
                "outcome": outcome.name(), "exp": spoils.exp, "gold": spoils.gold, "items": spoils.items, "rng": rng,
            }),
        }
    }

    fn add_arrival(&self, entry: &mut Fields, id: ActorId) {
        let (actor, Some(arrival)) = (&self[id], self.arrivals.get(id.index())) else { return };
        let name = arrival.renamed.as_deref().unwrap_or_else(|| self.rules.name(actor.template));
        add!(entry, {
            "actor": self.id(id), "name": name, "side": actor.side.name(), "hp": arrival.hp, "max_hp": arrival.max_hp,
        });
        for (spec, value) in self.rules.vocabulary().stats.iter().zip(arrival.stats).filter(|(spec, _)| spec.announced)
        {
            add_field(entry, &spec.name, if spec.continuous { json!(spec.shown(value)) } else { json!(value) });
        }
    }

    fn add_action(&self, entry: &mut Fields, aimed: AimedActionId) {
        let Some(aimed) = self.aimed_action(aimed) else { return };
        let label = self.label(aimed);
        add!(entry, {
            "actor": self.id(aimed.actor),
            "kind": label.kind,
            "name": label.name,
            "targets": aimed.targets.iter().map(|target| self.id(*target)).collect::<Vec<_>>(),
            PARTS_KEY: Some(label.parts).filter(|parts| !parts.is_empty()),
            "banner": self.rules.banner(self, aimed),
            "reaction": aimed.action.reaction.then_some(true),
        });
    }
}
