//! The one view of an actor. `status`, `state`, the roster and `hud` events are all made from it.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::battle::{ActorId, Battle, Event, Fields, Side};

/// One actor as it stands.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields with no comment are those of a Lua actor")]
pub struct ActorStatus {
    pub id: String,
    pub name: String,
    /// `party` or `monsters`.
    pub side: &'static str,
    /// 0 if the actor has no level.
    pub level: i64,
    pub element: Option<String>,
    /// Whether the actor is still in the fight.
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
    /// The name of the action that the actor is charging.
    pub charging: Option<String>,
    /// The name of the action that the actor has been ordered to take.
    pub order: Option<String>,
    /// Each status, with the rounds that it has left if it runs out.
    pub statuses: Vec<Countdown>,
    /// The moves that are cooling down, each with its turns left.
    pub cooldowns: Vec<Countdown>,
    /// Each label's key and text.
    pub labels: Vec<(String, String)>,
    /// The stats `x` and `y`, in a game that has both.
    pub place: Option<[f64; 2]>,
}

/// Something that may run out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Countdown {
    /// A status's name, or a move's.
    pub name: String,
    /// The rounds or turns that are left. A status that never runs out has none.
    pub left: Option<u32>,
    /// How many stacks there are, of a status that stacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stacks: Option<u8>,
}

/// A victory raises the level of the party's hero and not of the actor that fought, so the events have the new level.
fn level(battle: &Battle, id: ActorId) -> i64 {
    if battle.outcome().is_some() && battle[id].side == Side::Party {
        for logged in battle.events.iter().rev() {
            if let Event::LevelUp { actor, level } = logged.event
                && actor == id
            {
                return level;
            }
        }
    }
    battle[id].level
}

fn place(battle: &Battle, id: ActorId) -> Option<[f64; 2]> {
    let coordinate = |name: &str| {
        let mut stats = battle.rules.vocabulary().stats.iter().zip(battle[id].stats);
        stats.find(|(stat, _)| stat.name == name).map(|(stat, stored)| stat.shown(stored))
    };
    Some([coordinate("x")?, coordinate("y")?])
}

impl ActorStatus {
    /// The actor as it stands, without its cooldowns, which only the scripts know.
    pub(crate) fn of(battle: &Battle, id: ActorId) -> ActorStatus {
        let actor = &battle[id];
        let vocabulary = battle.rules.vocabulary();
        let statuses = actor.statuses.iter().map(|status| Countdown {
            name: battle.status_name(status).to_owned(),
            left: actor.rounds_left(status),
            stacks: actor.stacks_of(status),
        });
        let stats = vocabulary.stats.iter().zip(actor.stats);
        let pools = stats.filter(|(stat, _)| stat.pool && actor.side == Side::Party);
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
            pools: pools.map(|(stat, value)| (stat.name.clone(), value)).collect(),
            fled: actor.fled,
            targetable: actor.targetable,
            phase: actor.phase,
            phase_name: actor.phase_name.as_deref().map(str::to_owned),
            charging: actor.charging.map(|action| battle.rules.pending_name(battle, id, action)),
            order: actor.order.map(|action| battle.rules.pending_name(battle, id, action)),
            statuses: statuses.collect(),
            cooldowns: Vec::new(),
            labels: actor.labels.iter().map(|(key, text)| (key.to_string(), text.to_string())).collect(),
            place: place(battle, id),
        }
    }
}

/// An actor's [`ActorStatus`], and the little more that `state` and the roster need.
pub(super) struct ActorView {
    pub(super) status: ActorStatus,
    /// The ruleset's stats, by name.
    pub(super) stats: Fields,
    /// The actor has fled, or lost its seat to a later arrival.
    pub(super) is_gone: bool,
}

impl ActorView {
    pub(super) fn of(battle: &Battle, id: ActorId) -> ActorView {
        let stats = battle.rules.vocabulary().stats.iter().zip(battle[id].stats);
        ActorView {
            status: ActorStatus::of(battle, id),
            stats: stats.map(|(stat, value)| (stat.name.clone(), stat.to_json(value))).collect(),
            is_gone: battle[id].gone,
        }
    }

    /// The actor as [`super::Fight::actors`] and the `state` request give it.
    pub(super) fn into_state(self) -> Value {
        let actor = self.status;
        let status_names: Vec<&str> = actor.statuses.iter().map(|status| status.name.as_str()).collect();
        let mut rounds_left = Fields::new();
        for status in &actor.statuses {
            if let Some(rounds) = status.left {
                rounds_left.insert(status.name.clone(), rounds.into());
            }
        }
        let labels: Fields = actor.labels.into_iter().map(|(key, text)| (key, text.into())).collect();
        json!({
            "id": actor.id,
            "name": actor.name,
            "side": actor.side,
            "hp": actor.hp,
            "max_hp": actor.max_hp,
            "mp": actor.mp,
            "max_mp": actor.max_mp,
            "alive": actor.alive,
            "statuses": status_names,
            "phase": actor.phase,
            "charging": actor.charging.is_some(),
            "labels": labels,
            "stats": self.stats,
            "level": actor.level,
            "element": actor.element,
            "targetable": actor.targetable,
            "pools": actor.pools,
            "rounds_left": rounds_left,
        })
    }
}
