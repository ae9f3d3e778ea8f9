//! The fields of actors and of the battle that need no conversion. `shortcuts` reads them by slot.

use std::borrow::Cow;

use crate::battle::{ActorId, Battle, Outcome, Side, Vocabulary};
use crate::script::data::Plain::{self, Flag, Number};

type ActorField = for<'a> fn(&'a Battle, ActorId) -> Plain<'a>;
type BattleField = for<'a> fn(&'a Battle) -> Plain<'a>;

/// The slots after these are the ruleset's stats.
const ACTOR_FIELDS: [(&str, ActorField); 18] = [
    ("level", |battle, actor| Number(battle[actor].level as f64)),
    ("hp", |battle, actor| Number(battle[actor].hp as f64)),
    ("max_hp", |battle, actor| Number(battle[actor].max_hp as f64)),
    ("mp", |battle, actor| Number(battle[actor].mp as f64)),
    ("max_mp", |battle, actor| Number(battle[actor].max_mp as f64)),
    ("phase", |battle, actor| Number(battle[actor].phase.into())),
    ("id", |battle, actor| Plain::Text(battle.borrowed_id(actor))),
    ("key", |battle, actor| text(battle.key(actor))),
    ("name", |battle, actor| text(battle.name(actor))),
    ("side", |battle, actor| text(battle[actor].side.name())),
    ("fights_for", |battle, actor| text(battle[actor].fights_for().name())),
    ("element", |battle, actor| {
        battle.rules.vocabulary().elements.get(usize::from(battle[actor].element)).map_or(Plain::Nil, |it| text(it))
    }),
    ("phase_name", |battle, actor| battle[actor].phase_name.as_deref().map_or(Plain::Nil, text)),
    ("alive", |battle, actor| Flag(battle.is_standing(actor))),
    ("targetable", |battle, actor| Flag(battle[actor].targetable)),
    ("guarding", |battle, actor| Flag(battle.rules.is_guarding(battle, actor))),
    ("charging", |battle, actor| Flag(battle.is_charging(actor))),
    ("statuses", |battle, actor| {
        Plain::Names(battle[actor].statuses.iter().map(|it| battle.status_name(it)).collect())
    }),
];

const BATTLE_FIELDS: [(&str, BattleField); 6] = [
    ("round", |battle| Number(battle.round().into())),
    ("wave", |battle| Number(battle.wave() as f64)),
    ("time", |battle| Number(battle.time as f64)),
    ("outcome", |battle| battle.outcome().map(Outcome::name).map_or(Plain::Nil, text)),
    ("party", |battle| Plain::Actors(battle.standing(Side::Party).collect())),
    ("monsters", |battle| Plain::Actors(battle.standing(Side::Monsters).collect())),
];

fn text(text: &str) -> Plain<'_> {
    Plain::Text(Cow::Borrowed(text))
}

/// An actor's and the battle's, each in slot order.
pub(in crate::script) fn field_names(vocabulary: &Vocabulary) -> [Vec<&str>; 2] {
    let stats = vocabulary.stats.iter().map(|spec| spec.name.as_str());
    [ACTOR_FIELDS.iter().map(|(name, _)| *name).chain(stats).collect(), BATTLE_FIELDS.map(|(name, _)| name).into()]
}

/// A field of `actor`, or with none of the battle. `None` if the battle has no such actor.
#[inline]
pub(in crate::script) fn read_field(battle: &Battle, actor: Option<ActorId>, slot: usize) -> Option<Plain<'_>> {
    let Some(actor) = actor else { return BATTLE_FIELDS.get(slot).map(|(_, read)| read(battle)) };
    let stats = &battle.actors.get(actor.index())?.stats;
    Some(match slot.checked_sub(ACTOR_FIELDS.len()) {
        None => ACTOR_FIELDS[slot].1(battle, actor),
        Some(stat) => Number(battle.rules.vocabulary().stats.get(stat)?.shown(*stats.get(stat)?)),
    })
}
