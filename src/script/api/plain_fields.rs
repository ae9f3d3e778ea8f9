//! The fields of actors and of the battle that are numbers, flags, text or lists of them. `raw_api` reads these.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::battle::{Actor, ActorId, Battle, Side, StatSpec, Targets, Vocabulary};

/// What a plain field holds.
pub(super) enum FieldValue<'a> {
    Nil,
    Number(f64),
    Text(Cow<'a, str>),
    Actors(Targets),
    Names(SmallVec<[&'a str; 4]>),
}

/// How one of an actor's fields is read. The busiest kinds skip [`FieldValue`].
pub(super) enum ActorField {
    Number(fn(&Actor) -> i64),
    /// One of the ruleset's stats, with its slot.
    Stat(usize, StatSpec),
    Flag(fn(&Battle, ActorId) -> bool),
    Other(fn(&Battle, ActorId) -> FieldValue<'_>),
}

pub(super) type BattleField = fn(&Battle) -> FieldValue<'_>;

const OF_EVERY_ACTOR: [(&str, ActorField); 18] = [
    ("level", ActorField::Number(|actor| actor.level)),
    ("hp", ActorField::Number(|actor| actor.hp)),
    ("max_hp", ActorField::Number(|actor| actor.max_hp)),
    ("mp", ActorField::Number(|actor| actor.mp)),
    ("max_mp", ActorField::Number(|actor| actor.max_mp)),
    ("phase", ActorField::Number(|actor| actor.phase.into())),
    ("alive", ActorField::Flag(Battle::is_standing)),
    ("targetable", ActorField::Flag(|battle, actor| battle[actor].targetable)),
    ("guarding", ActorField::Flag(|battle, actor| battle.rules.is_guarding(battle, actor))),
    ("charging", ActorField::Flag(Battle::is_charging)),
    ("id", ActorField::Other(|battle, actor| FieldValue::Text(battle.borrowed_id(actor)))),
    ("key", ActorField::Other(|battle, actor| text(battle.key(actor)))),
    ("name", ActorField::Other(|battle, actor| text(battle.name(actor)))),
    ("side", ActorField::Other(|battle, actor| text(battle[actor].side.name()))),
    ("fights_for", ActorField::Other(|battle, actor| text(battle[actor].fights_for().name()))),
    ("phase_name", ActorField::Other(|battle, actor| text_or_nil(battle[actor].phase_name.as_deref()))),
    ("element", ActorField::Other(element)),
    ("statuses", ActorField::Other(statuses)),
];

pub(super) const OF_BATTLE: [(&str, BattleField); 6] = [
    ("round", |battle| FieldValue::Number(battle.round().into())),
    ("wave", |battle| FieldValue::Number(battle.wave() as f64)),
    ("time", |battle| FieldValue::Number(battle.time as f64)),
    ("outcome", |battle| text_or_nil(battle.outcome().map(|outcome| outcome.name()))),
    ("party", |battle| FieldValue::Actors(battle.standing(Side::Party).collect())),
    ("monsters", |battle| FieldValue::Actors(battle.standing(Side::Monsters).collect())),
];

/// An actor's plain fields in a game with this vocabulary, by name.
pub(super) fn of_actors(vocabulary: &Vocabulary) -> impl Iterator<Item = (&str, ActorField)> {
    let stats = vocabulary.stats.iter().enumerate();
    let stat_fields = stats.map(|(slot, stat)| (&*stat.name, ActorField::Stat(slot, stat.clone())));
    OF_EVERY_ACTOR.into_iter().chain(stat_fields)
}

fn text(text: &str) -> FieldValue<'_> {
    FieldValue::Text(Cow::Borrowed(text))
}

fn text_or_nil(optional: Option<&str>) -> FieldValue<'_> {
    optional.map_or(FieldValue::Nil, text)
}

fn element(battle: &Battle, actor: ActorId) -> FieldValue<'_> {
    let elements = &battle.rules.vocabulary().elements;
    text_or_nil(elements.get(usize::from(battle[actor].element)).map(String::as_str))
}

fn statuses(battle: &Battle, actor: ActorId) -> FieldValue<'_> {
    FieldValue::Names(battle[actor].statuses.iter().map(|status| battle.status_name(status)).collect())
}
