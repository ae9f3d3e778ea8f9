//! A game's figures, as the rules use them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::battle::{Actor, HitKind, Reach, Site, Status, Statuses};
use crate::script::CallbackId;

/// The slots of the stats that every game has.
pub(super) mod stat {
    pub(in crate::games::jrpg) const ATK: usize = 0;
    pub(in crate::games::jrpg) const DEF: usize = 1;
    pub(in crate::games::jrpg) const MAT: usize = 2;
    pub(in crate::games::jrpg) const MDF: usize = 3;
    pub(in crate::games::jrpg) const AGI: usize = 4;
    pub(in crate::games::jrpg) const HIT: usize = 5;
    pub(in crate::games::jrpg) const EVA: usize = 6;
    pub(in crate::games::jrpg) const CRIT: usize = 7;
    pub(in crate::games::jrpg) const TP: usize = 8;
}

pub(super) const MAX_HITS: u8 = 16;
pub(super) const MAX_TP: i64 = 100;
/// In `immune` and in `rates`, this stands for whatever kills outright.
pub(super) const DEATH: &str = "death";

pub(super) struct GameData {
    /// The plain attack, and then the skills and the items that have an effect.
    pub(super) skills: Vec<Skill>,
    /// These two are never iterated.
    pub(super) skills_by_key: FxHashMap<String, SkillId>,
    pub(super) items_by_key: FxHashMap<String, SkillId>,
    /// The formula of a script's `strike` with `kind = "spell"`.
    pub(super) plain_spell: Sum,
    /// The pieces that have rates or an element. It is never iterated.
    pub(super) gear: FxHashMap<String, GearTraits>,
    pub(super) ticks: Vec<Tick>,
    pub(super) silencing: Statuses,
    /// The statuses whose `kind` is written.
    pub(super) stated_kinds: Vec<(Status, StatusKind)>,
    pub(super) guarding: Status,
    /// By [`RateId`]. The elements come first, so an element's number is its rate's.
    pub(super) rate_names: Vec<String>,
    pub(super) element_count: usize,
    pub(super) death_rate: RateId,
    /// The length of a round if turns go by gauge.
    pub(super) gauge_round_ms: Option<i64>,
    pub(super) variance: f64,
    pub(super) critical: f64,
    pub(super) tp_gain: i64,
    pub(super) auto: Option<CallbackId>,
    /// Whether auto-play calls any of the author's functions.
    pub(super) has_functions_for_players: bool,
}

/// An index of [`GameData::skills`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SkillId(pub(super) u32);

/// An index of [`GameData::rate_names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RateId(pub(super) u16);

pub(super) type Rates = SmallVec<[(RateId, f64); 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SkillKind {
    Attack,
    Physical,
    Magic,
    Item,
}

/// A skill, an item or the plain attack.
pub(super) struct Skill {
    pub(super) key: String,
    pub(super) name: String,
    pub(super) kind: SkillKind,
    /// Silence stops it. An item may be magic too.
    pub(super) is_magic: bool,
    pub(super) is_for_fights: bool,
    /// It may be used between fights, if it has any use there.
    pub(super) is_for_field: bool,
    pub(super) site: Site,
    pub(super) reach: Reach,
    pub(super) mp: i64,
    pub(super) tp: i64,
    pub(super) priority: i64,
    pub(super) hits: u8,
    /// In percent, as are all chances and shares here.
    pub(super) accuracy: f64,
    pub(super) variance: f64,
    pub(super) element: Option<u8>,
    pub(super) damage: Option<Formula>,
    pub(super) mp_damage: Option<Formula>,
    pub(super) drain: f64,
    pub(super) death: f64,
    pub(super) heal: Option<Formula>,
    pub(super) restore_mp: Option<Formula>,
    pub(super) revive: Option<f64>,
    pub(super) inflict: Vec<Infliction>,
    pub(super) cure: Statuses,
    pub(super) dispel: Option<Dispel>,
    pub(super) scans: bool,
    pub(super) run: Option<CallbackId>,
}

#[derive(Clone, Copy)]
pub(super) struct Infliction {
    pub(super) status: Status,
    pub(super) rate: RateId,
    pub(super) chance: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dispel {
    Good,
    Bad,
    All,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StatusKind {
    Good,
    Bad,
    Neutral,
}

pub(super) enum Formula {
    Sum(Sum),
    Function(CallbackId),
}

/// `base`, plus each of the user's and the target's figures times its factor.
#[derive(Default)]
pub(super) struct Sum {
    pub(super) base: f64,
    pub(super) of_user: SmallVec<[(Figure, f64); 2]>,
    pub(super) of_target: SmallVec<[(Figure, f64); 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Figure {
    Stat(usize),
    Level,
    Hp,
    MaxHp,
    Mp,
    MaxMp,
}

#[derive(Default)]
pub(super) struct GearTraits {
    pub(super) rates: Rates,
    pub(super) element: Option<u8>,
}

/// What a status does to its holder's HP as each round closes, in percent of the maximum.
pub(super) struct Tick {
    pub(super) status: Status,
    pub(super) damage_pct: f64,
    pub(super) heal_pct: f64,
    pub(super) site: Site,
}

impl GameData {
    pub(super) const ATTACK: SkillId = SkillId(0);

    pub(super) fn skill(&self, id: SkillId) -> &Skill {
        &self.skills[id.0 as usize]
    }

    pub(super) fn rate_name(&self, rate: RateId) -> &str {
        &self.rate_names[usize::from(rate.0)]
    }
}

impl Skill {
    /// Whether using it can do anything. An item with no effect is only loot.
    pub(super) fn has_effect(&self) -> bool {
        self.harms()
            || self.helps()
            || !self.inflict.is_empty()
            || self.dispel.is_some()
            || self.scans
            || self.run.is_some()
    }

    pub(super) fn harms(&self) -> bool {
        self.damage.is_some() || self.mp_damage.is_some() || self.death > 0.0
    }

    /// Whether it heals, restores, revives or cures.
    pub(super) fn helps(&self) -> bool {
        let cures = !self.cure.is_empty() || self.dispel == Some(Dispel::Bad);
        self.heal.is_some() || self.restore_mp.is_some() || self.revive.is_some() || cures
    }

    /// Statuses and TP end with a fight, so between fights only HP and MP are worth anything.
    pub(super) fn has_field_use(&self) -> bool {
        let mends = self.heal.is_some() || self.restore_mp.is_some() || self.revive.is_some();
        self.is_for_field && !self.is_hostile() && self.tp == 0 && (mends || self.run.is_some())
    }

    pub(super) fn is_hostile(&self) -> bool {
        self.reach.shape.is_some_and(|shape| shape.is_hostile())
    }

    pub(super) fn is_for_a_group(&self) -> bool {
        self.reach.shape.is_some_and(|shape| shape.is_group())
    }

    pub(super) fn hit_kind(&self) -> HitKind {
        match self.kind {
            SkillKind::Item => HitKind::Item,
            _ if self.is_magic => HitKind::Spell,
            _ => HitKind::Attack,
        }
    }
}

impl Figure {
    pub(super) fn read(self, actor: &Actor, stats: &[i64]) -> i64 {
        match self {
            Figure::Stat(slot) => stats[slot],
            Figure::Level => actor.level,
            Figure::Hp => actor.hp,
            Figure::MaxHp => actor.max_hp,
            Figure::Mp => actor.mp,
            Figure::MaxMp => actor.max_mp,
        }
    }
}

/// An actor with the stats to reckon with, which are its own or those that it would have under some status.
#[derive(Clone, Copy)]
pub(super) struct Figures<'a> {
    pub(super) actor: &'a Actor,
    pub(super) stats: &'a [i64],
}

impl<'a> From<&'a Actor> for Figures<'a> {
    fn from(actor: &'a Actor) -> Figures<'a> {
        Figures { actor, stats: &actor.stats }
    }
}

impl Sum {
    /// The sum, which is never below 0.
    pub(super) fn value(&self, user: Figures, target: Figures) -> f64 {
        let mut sum = self.base;
        for (figure, factor) in &self.of_user {
            sum += figure.read(user.actor, user.stats) as f64 * factor;
        }
        for (figure, factor) in &self.of_target {
            sum += figure.read(target.actor, target.stats) as f64 * factor;
        }
        sum.max(0.0)
    }
}

/// Joins two rates for one name, such as a hero's and its armour's. Whatever absorbs goes on absorbing.
pub(super) fn joined_rate(one: f64, other: f64) -> f64 {
    match (one < 0.0 || other < 0.0, one == 0.0 || other == 0.0) {
        (true, true) => one + other,
        (true, false) => -(one * other).abs(),
        (false, _) => one * other,
    }
}
