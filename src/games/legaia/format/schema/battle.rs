//! `battle.toml`: monsters, formations, encounters and bosses.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shared::{number, yes};
use super::{ItemGrant, ItemRef, MonsterRef, RetailMonster, Script, Stat};
use crate::games::legaia::format::limits::SEATS;
use crate::pack::schema::Music;

/// A pack's monsters, and the fights that they appear in.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Battle {
    /// Monsters, by key.
    pub(crate) monsters: BTreeMap<String, Monster>,
    /// Groups of monsters that are fought together, by key.
    pub(crate) formations: BTreeMap<String, Formation>,
    /// What the party runs into while walking.
    pub(crate) encounters: Vec<Encounter>,
    /// Formations with staging and rewards, by key.
    pub(crate) bosses: BTreeMap<String, Boss>,
}

/// A retail monster with new numbers. Whatever is left out stays as the base has it.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Monster {
    /// The retail monster that lends its swings, its AI and every stat not given here.
    pub(crate) base: RetailMonster,
    /// The name shown in battle.
    pub(crate) name: Option<String>,
    /// Hit points, capped at 65535.
    pub(crate) hp: Option<Stat>,
    /// Magic points, capped at 65535.
    pub(crate) mp: Option<Stat>,
    /// Attack, capped at 16383. A scripted fight adds a quarter.
    pub(crate) attack: Option<Stat>,
    /// Upper and lower defence, capped at 16383. A scripted fight doubles them; any other adds three quarters.
    pub(crate) defence: Option<Stat>,
    /// What it has to spend on swings each turn, capped at 16383.
    pub(crate) agility: Option<Stat>,
    /// How early it acts, capped at 16383.
    pub(crate) speed: Option<Stat>,
    /// Magic attack and defence, capped at 16383. A scripted fight adds an eighth; any other adds a quarter.
    pub(crate) intelligence: Option<Stat>,
    /// Experience for beating it, capped at 65535.
    pub(crate) exp: Option<Stat>,
    /// Gold for beating it, capped at 65535.
    pub(crate) gold: Option<Stat>,
    /// What it may leave behind.
    pub(crate) drop: Option<Loot>,
    /// What may be stolen from it.
    pub(crate) steal: Option<Loot>,
    /// 0 earth, 1 water, 2 fire, 3 wind, 4 thunder, 5 light, 6 dark, 7 neutral.
    pub(crate) element: Option<u8>,
    /// Up to three spell ids, in place of the base's. An empty list casts nothing.
    pub(crate) spells: Option<Vec<u8>>,
    /// Its own AI, in place of the base's.
    pub(crate) script: Option<Script>,
}

impl Monster {
    /// Each figure that may be set or scaled, with the key that it is written under.
    pub(crate) fn figures(&self) -> [(&'static str, Option<Stat>); 9] {
        [
            ("hp", self.hp),
            ("mp", self.mp),
            ("attack", self.attack),
            ("defence", self.defence),
            ("agility", self.agility),
            ("speed", self.speed),
            ("intelligence", self.intelligence),
            ("exp", self.exp),
            ("gold", self.gold),
        ]
    }
}

/// An item and the odds of getting it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Loot {
    pub(crate) item: ItemRef,
    /// 0 to 100.
    pub(crate) chance_pct: u8,
}

/// The monsters of one fight. It may hold only one version of each retail monster, counting waves and summons.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Formation {
    /// Its name in lists. The key by default.
    pub(crate) label: Option<String>,
    /// The one to four monsters that open the fight.
    pub(crate) monsters: Vec<MonsterRef>,
    /// Fight it as a retail boss: no escape, and the boss stat boost.
    #[serde(default)]
    pub(crate) scripted: bool,
    /// Up to 16 waves that follow the opening one.
    #[serde(default)]
    pub(crate) waves: Vec<Wave>,
    pub(crate) stage: Option<Stage>,
}

/// Monsters that join a fight under way.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wave {
    /// Who comes, in order. At most four in a `wipe` wave.
    pub(crate) monsters: Vec<MonsterRef>,
    #[serde(default)]
    pub(crate) arrival: Arrival,
    /// For `refill`: how many come in all, 1 to 64, going round the list. One of each by default.
    pub(crate) count: Option<usize>,
    /// For `refill`: nobody comes while this many stand, 1 to 4. Four by default.
    pub(crate) max_standing: Option<usize>,
}

impl Wave {
    /// How many monsters the wave sends.
    pub(crate) fn arrivals(&self) -> usize {
        self.count.unwrap_or(self.monsters.len())
    }

    pub(crate) fn standing_cap(&self) -> usize {
        self.max_standing.unwrap_or(*SEATS.end())
    }
}

/// When a wave's monsters come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Arrival {
    /// All together, once no monster stands.
    #[default]
    Wipe,
    /// Into free seats, as each round opens.
    Refill,
}

/// The backdrop. It never changes how a fight goes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stage {
    /// The retail scene that lends it: up to 32 of `a-z 0-9 _`.
    pub(crate) scene: String,
    /// Which of that scene's backdrops, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) index: Option<u8>,
    /// Keep the piece of scenery that a battle normally removes.
    #[serde(default)]
    pub(crate) keep_object_1: bool,
    /// Red, green and blue factors, where 128 changes nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tint: Option<[u8; 3]>,
}

/// The random fights of one scene.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Encounter {
    /// The scene's name. If two tables name one scene, the later is used.
    pub(crate) scene: String,
    /// The fights to draw from.
    pub(crate) formations: Vec<EncounterEntry>,
    /// The weight of the fight that the retail game would have picked. Unused with `steps`.
    #[serde(default)]
    pub(crate) retail_weight: u32,
    /// The fewest and the most steps between fights. Without it the retail rate applies.
    pub(crate) steps: Option<[u16; 2]>,
}

/// One fight that a scene may roll.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EncounterEntry {
    /// A formation of this pack.
    pub(crate) formation: String,
    /// Its share of the draw. 0 is never drawn.
    #[serde(default = "number::<u32, 1>")]
    pub(crate) weight: u32,
}

/// A formation with staging and rewards.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Boss {
    /// A formation of this pack.
    pub(crate) formation: String,
    /// Makes the formation `scripted`, however its fight is started.
    #[serde(default = "yes")]
    pub(crate) no_escape: bool,
    /// It can be beaten only once, and gates can then see that it was.
    #[serde(default)]
    pub(crate) once: bool,
    /// Items paid on top of the spoils.
    #[serde(default)]
    pub(crate) reward_items: Vec<ItemGrant>,
    /// Gold paid on top of the spoils, unscaled.
    #[serde(default)]
    pub(crate) reward_gold: u32,
    pub(crate) music: Option<Music>,
    /// Wins over the formation's stage.
    pub(crate) stage: Option<Stage>,
    /// The cutscene before the fight. Bosswright does not play it.
    pub(crate) intro: Option<String>,
    /// The cutscene after a win. Bosswright does not play it.
    pub(crate) outro: Option<String>,
}
