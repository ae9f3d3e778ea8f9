//! What a display shows of a fight.

use serde::Serialize;

use crate::battle::{ActorId, Side};
use crate::game::{Error, Fight};

/// A fight as it stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The fight's name for people.
    pub title: String,
    /// The party's level, in a game that has one.
    pub level: Option<u8>,
    /// The seed that the fight began with.
    pub seed: u64,
    /// The ruleset's clock, or 0 if it has none.
    pub clock_ms: i64,
    /// Those on the field in seat order, the party first.
    pub actors: Vec<ActorStatus>,
    /// What the ruleset adds, such as the bag.
    pub lines: Vec<String>,
    /// The unpublished figures that the fight may lean on.
    pub stand_ins: Vec<String>,
}

/// One actor as it stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields with no comment are those of a Lua actor")]
pub struct ActorStatus {
    pub id: String,
    pub name: String,
    /// `party` or `monsters`.
    pub side: &'static str,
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Countdown {
    /// A status's name, or a move's.
    pub name: String,
    /// How long it has left.
    pub left: Option<u32>,
}

impl Status {
    pub(super) fn of(fight: &mut Fight) -> Result<Status, Error> {
        let seated: Vec<ActorId> = Side::BOTH.map(|side| fight.battle.seats(side)).concat();
        Ok(Status {
            title: fight.arena.title().to_owned(),
            level: fight.arena.level(),
            seed: fight.seed,
            clock_ms: fight.battle.time,
            actors: seated.into_iter().map(|id| ActorStatus::of(fight, id)).collect::<Result<_, _>>()?,
            lines: fight.look(|_, battle| battle.rules.clone().describe(battle))?,
            stand_ins: fight.arena.stand_ins(),
        })
    }
}

impl ActorStatus {
    fn of(fight: &mut Fight, id: ActorId) -> Result<ActorStatus, Error> {
        let is_living = fight.battle[id].living();
        let cooling = if is_living { fight.scripts.cooldowns(id) } else { Vec::new() };
        let cooldowns = cooling.iter().map(|cooling| Countdown {
            name: cooling["move"].as_str().unwrap_or_default().to_owned(),
            left: cooling["turns"].as_u64().and_then(|turns| turns.try_into().ok()),
        });
        let (battle, actor) = (&fight.battle, &fight.battle[id]);
        let statuses = actor.statuses.iter().map(|status| Countdown {
            name: battle.status_name(status).to_owned(),
            left: actor.timers.iter().find(|(timed, _)| *timed == status).map(|(_, rounds)| *rounds),
        });
        let stats = battle.rules.vocabulary().stats.iter().zip(actor.stats);
        let pools = stats.filter(|(spec, _)| spec.pool && actor.side == Side::Party);
        Ok(ActorStatus {
            id: battle.id(id),
            name: battle.name(id).to_owned(),
            side: actor.side.name(),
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
            cooldowns: cooldowns.collect(),
            labels: actor.labels.iter().map(|(key, text)| (key.to_string(), text.to_string())).collect(),
        })
    }
}
