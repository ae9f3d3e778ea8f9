//! The fields of actors and of the battle that need no conversion, which `shortcuts` reads.

use std::borrow::Cow;

use self::Field::{Flag, Number, OfActor, OfBattle};
use crate::battle::{Actor, ActorId, Battle, Outcome, Side, StatSpec, Vocabulary};
use crate::script::sandbox::data::Plain;

pub(in crate::script) enum Field {
    Number(fn(&Actor) -> i64),
    /// One of the ruleset's stats, with its slot.
    Stat(usize, StatSpec),
    Flag(fn(&Battle, ActorId) -> bool),
    OfActor(fn(&Battle, ActorId) -> Plain<'_>),
    OfBattle(fn(&Battle) -> Plain<'_>),
}

const ACTOR_FIELDS: [(&str, Field); 18] = [
    ("level", Number(|actor| actor.level)),
    ("hp", Number(|actor| actor.hp)),
    ("max_hp", Number(|actor| actor.max_hp)),
    ("mp", Number(|actor| actor.mp)),
    ("max_mp", Number(|actor| actor.max_mp)),
    ("phase", Number(|actor| actor.phase.into())),
    ("id", OfActor(|battle, actor| Plain::Text(battle.borrowed_id(actor)))),
    ("key", OfActor(|battle, actor| text(battle.key(actor)))),
    ("name", OfActor(|battle, actor| text(battle.name(actor)))),
    ("side", OfActor(|battle, actor| text(battle[actor].side.name()))),
    ("fights_for", OfActor(|battle, actor| text(battle[actor].fights_for().name()))),
    ("element", OfActor(element)),
    ("phase_name", OfActor(|battle, actor| battle[actor].phase_name.as_deref().map_or(Plain::Nil, text))),
    ("alive", Flag(Battle::is_standing)),
    ("targetable", Flag(|battle, actor| battle[actor].targetable)),
    ("guarding", Flag(|battle, actor| battle.rules.is_guarding(battle, actor))),
    ("charging", Flag(Battle::is_charging)),
    ("statuses", OfActor(statuses)),
];

const BATTLE_FIELDS: [(&str, Field); 6] = [
    ("round", OfBattle(|battle| Plain::Number(battle.round().into()))),
    ("wave", OfBattle(|battle| Plain::Number(battle.wave() as f64))),
    ("time", OfBattle(|battle| Plain::Number(battle.time as f64))),
    ("outcome", OfBattle(|battle| battle.outcome().map(Outcome::name).map_or(Plain::Nil, text))),
    ("party", OfBattle(|battle| Plain::Actors(battle.standing(Side::Party).collect()))),
    ("monsters", OfBattle(|battle| Plain::Actors(battle.standing(Side::Monsters).collect()))),
];

fn text(text: &str) -> Plain<'_> {
    Plain::Text(Cow::Borrowed(text))
}

fn element(battle: &Battle, actor: ActorId) -> Plain<'_> {
    battle.rules.vocabulary().elements.get(usize::from(battle[actor].element)).map_or(Plain::Nil, |it| text(it))
}

fn statuses(battle: &Battle, actor: ActorId) -> Plain<'_> {
    Plain::Names(battle[actor].statuses.iter().map(|it| battle.status_name(it)).collect())
}

/// An actor's and the battle's, by name.
pub(in crate::script) fn fields(vocabulary: &Vocabulary) -> [Vec<(&str, Field)>; 2] {
    let stats = vocabulary.stats.iter().enumerate().map(|(slot, spec)| (&*spec.name, Field::Stat(slot, spec.clone())));
    [ACTOR_FIELDS.into_iter().chain(stats).collect(), BATTLE_FIELDS.into()]
}
