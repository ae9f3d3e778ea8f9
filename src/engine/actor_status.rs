//! What a display shows of one actor.

use schemars::JsonSchema;
use serde::Serialize;

use crate::battle::{ActorId, Battle, Event, Side};

/// One actor as it stands.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields with no comment are those of a Lua actor")]
pub struct ActorStatus {
    pub id: String,
    pub name: String,
    /// `party` or `monsters`.
    pub side: &'static str,
    /// 0 if it has none.
    pub level: i64,
    pub element: Option<String>,
    /// Whether it is still in the fight.
    pub alive: bool,
    pub hp: i64,
    pub max_hp: i64,
    pub mp: i64,
    pub max_mp: i64,
    /// What else a hero spends, by the stat's name.
    pub pools: Vec<(String, i64)>,
    pub fled: bool,
    pub targetable: bool,
    /// From 1, or 0 for none.
    pub phase: u32,
    pub phase_name: Option<String>,
    /// The name of the action that it is charging.
    pub charging: Option<String>,
    /// The name of the action that it has been ordered to take.
    pub order: Option<String>,
    /// Each with the rounds that it has left, if it runs out.
    pub statuses: Vec<Countdown>,
    /// The moves that are cooling down, each with its turns left.
    pub cooldowns: Vec<Countdown>,
    /// Each label's key and text.
    pub labels: Vec<(String, String)>,
}

/// Something that may run out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Countdown {
    /// A status's name, or a move's.
    pub name: String,
    /// How long it has left.
    pub left: Option<u32>,
}

/// A level that a victory brings goes to the party, and not to the actor that fought.
fn level(battle: &Battle, id: ActorId) -> i64 {
    let gained = || {
        battle.events.iter().rev().find_map(|logged| match logged.event {
            Event::LevelUp { actor, level } if actor == id => Some(level),
            _ => None,
        })
    };
    battle.outcome().and_then(|_| gained()).unwrap_or(battle[id].level)
}

impl ActorStatus {
    /// All but the cooldowns, which only the scripts know.
    pub(crate) fn of(battle: &Battle, id: ActorId) -> ActorStatus {
        let (actor, vocabulary) = (&battle[id], battle.rules.vocabulary());
        let statuses = actor.statuses.iter().map(|status| Countdown {
            name: battle.status_name(status).to_owned(),
            left: actor.timers.iter().find(|(timed, _)| *timed == status).map(|(_, rounds)| *rounds),
        });
        let stats = vocabulary.stats.iter().zip(actor.stats);
        let pools = stats.filter(|(spec, _)| spec.pool && actor.side == Side::Party);
        ActorStatus {
            id: battle.id(id),
            name: battle.name(id).to_owned(),
            side: actor.side.name(),
            level: level(battle, id),
            element: vocabulary.elements.get(usize::from(actor.element)).cloned(),
            alive: battle.is_standing(id),
            hp: actor.hp,
            max_hp: actor.max_hp,
            mp: actor.mp,
            max_mp: actor.max_mp,
            pools: pools.map(|(spec, value)| (spec.name.clone(), value)).collect(),
            fled: actor.fled,
            targetable: actor.targetable,
            phase: actor.phase,
            phase_name: actor.phase_name.as_deref().map(str::to_owned),
            charging: actor.charging.map(|action| battle.rules.pending_name(battle, id, action)),
            order: actor.order.map(|action| battle.rules.pending_name(battle, id, action)),
            statuses: statuses.collect(),
            cooldowns: Vec::new(),
            labels: actor.labels.iter().map(|(key, text)| (key.to_string(), text.to_string())).collect(),
        }
    }
}
