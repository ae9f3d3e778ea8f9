//! `progression.toml`: the EXP curve, enemy scaling and level rewards.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ItemGrant;
use super::shared::number;

/// How fast the party grows, and how the monsters keep up.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Progression {
    /// Scales the experience of every fight.
    pub(crate) xp_mul: Option<f64>,
    /// Scales the gold of every fight.
    pub(crate) gold_mul: Option<f64>,
    pub(crate) xp_curve: Option<XpCurve>,
    pub(crate) enemy_scaling: Option<EnemyScaling>,
    /// Items for reaching a level.
    pub(crate) level_rewards: Vec<LevelReward>,
}

/// The experience that each level takes.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "CurveTable")]
pub(crate) enum XpCurve {
    Retail,
    Scaled { mul: f64 },
    Banded { bands: Vec<Band> },
    Explicit { levels: Vec<u32> },
}

// Read flat, because a tagged enum would lose the place of a fault inside a long list.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CurveTable {
    kind: CurveKind,
    /// For `scaled`: the factor on every total.
    mul: Option<f64>,
    /// For `banded`: the bands, in rising order.
    bands: Option<Vec<Band>>,
    /// For `explicit`: 98 rising totals, for levels 2 to 99.
    levels: Option<Vec<u32>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum CurveKind {
    /// The game's own.
    Retail,
    /// The game's own, times `mul`.
    Scaled,
    /// The game's own steps, scaled by `bands`.
    Banded,
    /// The totals in `levels`.
    Explicit,
}

impl TryFrom<CurveTable> for XpCurve {
    type Error = &'static str;

    fn try_from(table: CurveTable) -> Result<Self, Self::Error> {
        match (table.kind, table.mul, table.bands, table.levels) {
            (CurveKind::Retail, None, None, None) => Ok(Self::Retail),
            (CurveKind::Scaled, Some(mul), None, None) => Ok(Self::Scaled { mul }),
            (CurveKind::Banded, None, Some(bands), None) => Ok(Self::Banded { bands }),
            (CurveKind::Explicit, None, None, Some(levels)) => Ok(Self::Explicit { levels }),
            (CurveKind::Retail, ..) => Err("a `retail` curve takes no other key"),
            (CurveKind::Scaled, ..) => Err("a `scaled` curve needs `mul`, and takes no other key"),
            (CurveKind::Banded, ..) => Err("a `banded` curve needs `bands`, and takes no other key"),
            (CurveKind::Explicit, ..) => Err("an `explicit` curve needs `levels`, and takes no other key"),
        }
    }
}

/// A run of levels whose steps are scaled alike.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Band {
    /// The band starts with the step into this level, 2 to 99.
    pub(crate) from_level: u8,
    /// The factor on each step.
    pub(crate) mul: f64,
}

/// Makes monsters stronger as the party's strongest member levels. Agility is left alone.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EnemyScaling {
    /// Levels past this one count.
    #[serde(default = "number::<u8, 1>")]
    pub(crate) from_level: u8,
    /// What each level adds to the multiplier: 0.02 is 2%.
    pub(crate) per_level: f64,
    /// The greatest multiplier, at least 1.
    #[serde(default = "number::<f64, 4>")]
    pub(crate) max_mul: f64,
    #[serde(default)]
    pub(crate) scope: Scope,
    /// Scale experience and gold too.
    #[serde(default)]
    pub(crate) rewards: bool,
}

/// Which fights are scaled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scope {
    /// This pack's formations.
    #[default]
    Pack,
    /// Retail fights too.
    All,
}

/// Items for reaching a level.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LevelReward {
    /// 2 to 99.
    pub(crate) level: u8,
    /// What is paid.
    pub(crate) items: Vec<ItemGrant>,
    /// Who earns it: 0 Vahn, 1 Noa, 2 Gala, 3 the guest. Each member by default.
    pub(crate) character: Option<u8>,
}
