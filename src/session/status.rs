//! What a display shows of a fight.

use schemars::JsonSchema;
use serde::Serialize;

use crate::battle::ActorId;
use crate::engine::{ActorStatus, Countdown, Error, Fight};

/// A fight as it stands.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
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
    /// Each item's name and count.
    pub bag: Vec<(String, i64)>,
    /// The party's gold.
    pub gold: i64,
    /// What the ruleset adds, such as the bag.
    pub lines: Vec<String>,
    /// The unpublished figures that the fight may lean on.
    pub stand_ins: Vec<String>,
}

impl Status {
    pub(super) fn of(fight: &mut Fight) -> Result<Status, Error> {
        Ok(Status {
            title: fight.arena.title().to_owned(),
            level: fight.arena.level(),
            seed: fight.seed,
            clock_ms: fight.battle.time,
            actors: fight.battle.seated().map(|id| with_cooldowns(fight, id)).collect(),
            bag: fight.battle.rules.bag(),
            gold: fight.battle.rules.gold(),
            lines: fight.read_only(|_, battle| battle.rules.clone().describe(battle))?,
            stand_ins: fight.arena.stand_ins(),
        })
    }
}

fn with_cooldowns(fight: &Fight, id: ActorId) -> ActorStatus {
    let mut status = ActorStatus::of(&fight.battle, id);
    if fight.battle[id].living() {
        for cooldown in fight.scripts.cooldowns(id) {
            let name = cooldown["move"].as_str().unwrap_or_default().to_owned();
            let left = cooldown["turns"].as_u64().and_then(|turns| u32::try_from(turns).ok());
            status.cooldowns.push(Countdown { name, left, stacks: None });
        }
    }
    status
}
