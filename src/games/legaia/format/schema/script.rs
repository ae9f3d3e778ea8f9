//! Boss scripts. These types keep only what the author wrote, and serialize back to the same shape.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MonsterRef, Stat};
use crate::games::legaia::rules::Status;
use crate::pack::schema::{Flash, Music, Sound, Tint};

/// A monster's own AI.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Script {
    /// Whom its moves aim at, unless a phase or a move says otherwise. `random` by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) target: Option<Target>,
    /// Statuses that never take hold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) immune: Vec<Status>,
    /// Survive the first lethal blow with 1 HP.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) last_stand: Option<LastStand>,
    /// A phase that begins at `when.round`, on top of whichever one stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) enrage: Option<Phase>,
    /// Up to eight stages of the fight, in order. With none, the base monster's AI picks the moves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) phases: Vec<Phase>,
}

/// A rule for picking a party member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    /// Anyone alive.
    Random,
    /// Whoever has the fewest hit points left.
    LowestHp,
    /// Whoever has the highest attack.
    HighestAttack,
    /// Whoever knows a spell for allies, and then has the most MP.
    Healer,
}

/// Survive the first lethal blow with 1 HP.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LastStand {
    /// The dialog line to show as it happens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<String>,
}

/// A stage of a boss fight. Its effects apply once, as it begins.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Phase {
    /// What begins it. The first phase opens the fight and has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) when: Option<When>,
    /// The dialog line to show as a banner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<String>,
    /// Whom this phase's own moves aim at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) target: Option<Target>,
    /// Sets or scales the live attack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attack: Option<Stat>,
    /// Sets or scales both live defences.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) defence: Option<Stat>,
    /// Sets or scales the live agility.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) agility: Option<Stat>,
    /// Sets or scales the live speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) speed: Option<Stat>,
    /// Sets or scales the live intelligence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) intelligence: Option<Stat>,
    /// 0 earth, 1 water, 2 fire, 3 wind, 4 thunder, 5 light, 6 dark, 7 neutral.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) element: Option<u8>,
    /// Restores this percent of maximum HP, 1 to 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) heal_pct: Option<u8>,
    /// Up to four monsters that take free seats. Those that do not fit are lost.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) summon: Vec<MonsterRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) music: Option<Music>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sound: Option<Sound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) flash: Option<Flash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tint: Option<Tint>,
    /// Up to twelve moves to draw from. With none, the moves before it stay.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) moves: Vec<Move>,
}

impl Phase {
    /// Each stat that the phase may set or scale, with the key that it is written under.
    pub(crate) fn stats(&self) -> [(&'static str, Option<Stat>); 5] {
        [
            ("attack", self.attack),
            ("defence", self.defence),
            ("agility", self.agility),
            ("speed", self.speed),
            ("intelligence", self.intelligence),
        ]
    }
}

/// Conditions, of which any one is enough.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct When {
    /// Its HP is below this percent of the maximum, 1 to 99.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hp_below_pct: Option<u8>,
    /// The fight has reached this round. The first is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) round: Option<u16>,
    /// This many monsters have fallen, 1 to 16.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) allies_down: Option<u8>,
}

/// Something a monster may do on its turn: either an `attack` or a `spell`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Move {
    /// One of the base monster's swings, counting from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attack: Option<u8>,
    /// A retail spell id, 1 to 255.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) spell: Option<u8>,
    /// How many times the swing lands, 1 to 8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hits: Option<u8>,
    /// Its share of the draw. 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) weight: Option<u32>,
    /// How many of the monster's turns it sits out after use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cooldown: Option<u8>,
    /// Whom it aims at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) target: Option<Target>,
    /// Spend a turn announcing it, and land it on the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) charge: Option<bool>,
    /// The dialog line that announces the charge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) charge_line: Option<String>,
    /// The sound that announces the charge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) charge_sound: Option<Sound>,
    /// Cast the spell for free.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ignore_mp: Option<bool>,
}
