//! What a display shows of a fight.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::battle::{ActorId, Battle, MapDetails, Side};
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
    /// The name for people of each item of `bag` that has one beside its key.
    pub item_names: BTreeMap<String, String>,
    /// The names of what each hero wears, by the hero's id.
    pub gear: BTreeMap<String, Vec<String>>,
    /// What a map shows beside the actors' places.
    pub map: MapDetails,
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
            item_names: item_names(&fight.battle),
            gear: gear(&fight.battle),
            map: fight.read_only(|_, battle| battle.rules.clone().map_details(battle))?,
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

fn item_names(battle: &Battle) -> BTreeMap<String, String> {
    let mut names = BTreeMap::new();
    for (item, _) in battle.rules.bag() {
        if let Some(name) = battle.rules.item_title(&item) {
            names.insert(item, name);
        }
    }
    names
}

fn gear(battle: &Battle) -> BTreeMap<String, Vec<String>> {
    let mut gear = BTreeMap::new();
    for &hero in battle.seats(Side::Party) {
        let worn = battle.rules.gear(battle, hero);
        let names = worn.into_iter().map(|piece| battle.rules.item_title(&piece).unwrap_or(piece));
        gear.insert(battle.id(hero), names.collect());
    }
    gear
}
