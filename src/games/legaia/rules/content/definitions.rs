//! Monsters, spells and items as fights read them. A pack's starts as a copy of a retail one, or from the default.

use crate::games::legaia::rules::catalog::{
    EffectKind, ItemKind, ItemRecord, Loot, MonsterRecord, Seru, SpellKind, SpellRecord, StandIns, Swing,
};
use crate::games::legaia::rules::formula::magic;
use crate::games::legaia::rules::one_off::OneOff;
use crate::games::legaia::rules::passive::Passives;
use crate::games::legaia::rules::registry::Label;
use crate::games::legaia::rules::terms::{Element, Height, Rider, Shape, SpellId, Stat, Stats, Statuses, Who};

#[derive(Clone, Debug)]
pub(crate) struct Monster {
    pub(crate) label: Label,
    /// The id of the retail monster that it is, or is built on.
    pub(crate) base: u8,
    /// Record values, before enemy scaling and the battle boost.
    pub(crate) stats: Stats,
    pub(crate) exp: i64,
    pub(crate) gold: i64,
    pub(crate) element: Element,
    pub(crate) height: Height,
    pub(crate) boss: bool,
    pub(crate) large: bool,
    pub(crate) blocks: bool,
    pub(crate) drop: Option<Loot>,
    pub(crate) steal: Option<Loot>,
    pub(crate) seru: Option<Seru>,
    /// The retail AI casts the first three.
    pub(crate) spells: Vec<SpellId>,
    pub(crate) blank_slots: u8,
    pub(crate) cast_clips: u8,
    pub(crate) swings: Vec<Swing>,
    pub(crate) stand_in: StandIns,
}

impl Monster {
    pub(super) fn retail(id: u8, record: &MonsterRecord) -> Self {
        Monster {
            label: Label::retail(&record.name),
            base: id,
            stats: record.stats(),
            exp: record.exp.into(),
            gold: record.gold.into(),
            element: record.element,
            height: record.height,
            boss: record.boss,
            large: record.large,
            blocks: record.blocks,
            drop: record.drop,
            steal: record.steal,
            seru: record.seru,
            spells: record.spells.clone(),
            blank_slots: record.blank_slots,
            cast_clips: record.cast_clips,
            swings: record.swings.clone(),
            stand_in: record.stand_in.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Spell {
    pub(crate) label: Label,
    /// The id of the retail spell that it is, or is cast as.
    pub(crate) base: SpellId,
    pub(crate) mp: i64,
    pub(crate) kind: SpellKind,
    pub(crate) target: Shape,
    /// The meaning depends on `kind`: see [`SpellKind`].
    pub(crate) power: i64,
    pub(crate) intelligence: i64,
    pub(crate) element: Option<Element>,
    pub(crate) side_effect: bool,
    pub(crate) rider: Option<Rider>,
    pub(crate) raises: Vec<Stat>,
    pub(crate) slow: bool,
    /// A pack spell's `power`: the percent of the roll that it deals at level 1.
    pub(crate) percent: i64,
    /// What each further level adds to `percent`.
    pub(crate) growth: i64,
    /// Who may learn it; empty for everyone.
    pub(crate) heroes: Vec<Who>,
    pub(crate) stand_in: StandIns,
}

impl Spell {
    /// A spell that does damage and nothing else.
    pub(crate) fn plain(name: &str, element: Option<Element>) -> Self {
        Spell {
            label: Label::retail(name),
            base: 0,
            mp: 0,
            kind: SpellKind::Plain,
            target: Shape::OneEnemy,
            power: 0,
            intelligence: 0,
            element,
            side_effect: false,
            rider: None,
            raises: Vec::new(),
            slow: false,
            percent: 100,
            growth: 0,
            heroes: Vec::new(),
            stand_in: StandIns::default(),
        }
    }

    pub(super) fn retail(id: u8, record: &SpellRecord) -> Self {
        Spell {
            label: Label::retail(&record.name),
            base: id.into(),
            mp: record.mp.into(),
            kind: record.kind,
            target: record.target,
            power: record.power.into(),
            intelligence: record.intelligence.into(),
            element: record.element,
            side_effect: record.side_effect,
            rider: record.status.map(|status| Rider { status, chance: record.chance, spares_heroes: false }),
            raises: record.raises.clone(),
            slow: record.slow,
            percent: 100,
            growth: 0,
            heroes: Vec::new(),
            stand_in: record.stand_in.clone(),
        }
    }

    /// Scales the base spell's `roll` by this spell's percent at `level`.
    pub(crate) fn magnitude(&self, roll: i64, level: u8) -> i64 {
        let percent = self.percent + self.growth * (i64::from(level) - 1);
        roll * percent.max(0) / 100
    }

    /// The most HP that it restores at `level`, if it heals.
    pub(crate) fn healing(&self, level: u8) -> i64 {
        self.magnitude(magic::full_heal(self.power, level), level)
    }

    /// What it summons at `level`.
    pub(crate) fn creature(&self, level: u8) -> magic::Creature {
        magic::Creature { hp: self.power, intelligence: self.intelligence, level }
    }

    /// The warning that `check` gives for a spell whose effect is not played here.
    pub(crate) fn idle_warning(&self) -> Option<String> {
        let is_idle =
            self.kind == SpellKind::None || (self.kind == SpellKind::OneOff && OneOff::of(self.base).is_none());
        if !is_idle {
            return None;
        }
        Some(format!("{} does nothing here: Bosswright does not play its effect", self.label.name))
    }

    pub(crate) fn heals(&self) -> bool {
        matches!(self.kind, SpellKind::Heal | SpellKind::Restore)
    }
}

/// What a consumable does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Use [`Effect::FULL`] for all of it.
    HealHp(i64),
    HealMp(i64),
    /// Revives to a percent of maximum HP. The retail Phoenix adds a draw of up to an eighth more.
    Revive {
        percent: i64,
        draws: bool,
    },
    Cure(Statuses),
    Buff(Vec<Stat>),
    /// Lengthens the gauge for the rest of the fight.
    Fury,
    /// Deals this much to one enemy.
    Damage(i64),
    /// Casts the spell at level 1, for no MP.
    Cast(SpellId),
}

impl Effect {
    pub(crate) const FULL: i64 = i32::MAX as i64;
}

/// What gear or a set adds to its wearer. Of the stats, a fight reads attack, UDF, LDF and speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bonus {
    pub(crate) stats: Stats,
    pub(crate) passives: Passives,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Item {
    pub(crate) label: Label,
    pub(crate) kind: ItemKind,
    pub(crate) bonus: Bonus,
    /// Who can wear it; empty for everyone.
    pub(crate) heroes: Vec<Who>,
    /// The one hero that a weapon suits. Without one it suits all.
    pub(crate) suits: Option<Who>,
    pub(crate) arm_cost: Option<i64>,
    /// The spell that wearing it lends.
    pub(crate) lends: Option<SpellId>,
    /// Its place in `Content::sets`.
    pub(crate) set: Option<usize>,
    /// None if it has no use that is played.
    pub(crate) effect: Option<Effect>,
    pub(crate) all_party: bool,
    pub(crate) is_only_for_fights: bool,
    pub(crate) is_only_for_field: bool,
    /// In gold. With 0, no shop sells it.
    pub(crate) price: i64,
    pub(crate) priceless: bool,
}

impl Item {
    /// Statuses and buffs end with a fight, so between fights only HP and MP are worth anything.
    pub(crate) fn has_field_use(&self) -> bool {
        let mends = matches!(self.effect, Some(Effect::HealHp(_) | Effect::HealMp(_) | Effect::Revive { .. }));
        mends && !self.is_only_for_fights
    }

    pub(super) fn retail(record: &ItemRecord) -> Self {
        let stats = Stats {
            attack: record.attack.into(),
            udf: record.udf.into(),
            ldf: record.ldf.into(),
            speed: record.speed.into(),
            intelligence: record.intelligence.into(),
            ..Stats::default()
        };
        let amount = record.amount.into();
        let effect = record.effect.map(|kind| match kind {
            EffectKind::HealHp => Effect::HealHp(amount),
            EffectKind::HealMp => Effect::HealMp(amount),
            EffectKind::Revive => Effect::Revive { percent: amount, draws: true },
            EffectKind::Cure => Effect::Cure(Statuses::of(&record.cures)),
            EffectKind::CureAll => Effect::Cure(Statuses::ALL),
            EffectKind::Buff => Effect::Buff(record.raises.clone()),
            EffectKind::Fury => Effect::Fury,
            EffectKind::Cast => Effect::Cast(record.spell.unwrap_or_default()),
        });
        Item {
            label: Label::retail(&record.name),
            kind: record.kind,
            bonus: Bonus { stats, passives: Passives::numbered(record.passives.iter().copied()) },
            heroes: record.heroes.clone(),
            suits: record.suits,
            arm_cost: record.arm_cost.map(i64::from),
            lends: if effect.is_none() { record.spell } else { None },
            set: None,
            effect,
            all_party: record.all_party,
            is_only_for_fights: false,
            is_only_for_field: false,
            price: record.price.into(),
            priceless: record.priceless,
        }
    }
}

/// Gear that is worth more together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Set {
    pub(crate) label: Label,
    /// Each bonus, with how many pieces one hero must wear for it.
    pub(crate) tiers: Vec<(usize, Bonus)>,
}

macro_rules! labelled {
    ($($thing:ty),+) => {
        $(impl AsRef<Label> for $thing {
            fn as_ref(&self) -> &Label {
                &self.label
            }
        })+
    };
}

labelled!(Monster, Spell, Item);
