//! The game's figures as files hold them: ours in `data/`, and a user's laid over those.
//!
//! A user's file names only what it changes. This one gives Gimard 500 HP and no drop:
//!
//! ```toml
//! [monsters.10]
//! hp = 500
//! drop = "none"
//! ```

mod hits;
mod overlay;
mod validate;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use self::hits::Hits;
pub(super) use self::overlay::NONE;
use super::arrows::Arrow;
use super::terms::{Element, Height, ItemId, Power, Shape, SpellId, Stat, Stats, Status, Trio, Who};

/// The names of a record's fields whose figures nobody has published.
pub(crate) type StandIns = Vec<String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalog {
    pub(crate) monsters: BTreeMap<u8, MonsterRecord>,
    pub(crate) spells: BTreeMap<u8, SpellRecord>,
    pub(crate) items: BTreeMap<u8, ItemRecord>,
    pub(crate) heroes: Trio<HeroRecord>,
    pub(crate) tables: Tables,
    pub(crate) scenes: BTreeMap<String, Scene>,
    /// By the first level that each suits.
    pub(crate) outfits: BTreeMap<u8, Outfit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MonsterRecord {
    pub(crate) name: String,
    pub(crate) hp: u16,
    pub(crate) mp: u16,
    pub(crate) agility: u16,
    pub(crate) attack: u16,
    pub(crate) udf: u16,
    pub(crate) ldf: u16,
    pub(crate) speed: u16,
    pub(crate) intelligence: u16,
    pub(crate) exp: u16,
    pub(crate) gold: u16,
    pub(crate) element: Element,
    #[serde(default)]
    pub(crate) height: Height,
    #[serde(default)]
    pub(crate) boss: bool,
    #[serde(default)]
    pub(crate) large: bool,
    #[serde(default)]
    pub(crate) blocks: bool,
    pub(crate) drop: Option<Loot>,
    pub(crate) steal: Option<Loot>,
    pub(crate) seru: Option<Seru>,
    #[serde(default)]
    pub(crate) spells: Vec<SpellId>,
    /// How many of its three spell slots are blank. Drawing one is an attack.
    #[serde(default)]
    pub(crate) blank_slots: u8,
    /// How many casting animations it has, where that is more than its spells.
    #[serde(default)]
    pub(crate) cast_clips: u8,
    pub(crate) swings: Vec<Swing>,
    #[serde(default)]
    pub(crate) stand_in: StandIns,
}

/// An item and the percent chance of getting it. Item 0 is nothing, which still takes part in the drop draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Loot {
    pub(crate) item: ItemId,
    pub(crate) chance: u8,
}

/// The spell that a monster carries, and the percent chance of capturing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Seru {
    pub(crate) spell: SpellId,
    pub(crate) chance: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Swing {
    /// The swing's hits. One `cost` pays for all of them, and each hit rolls for the `status`.
    pub(crate) power: Hits,
    pub(crate) cost: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<Status>,
}

/// Which formula a spell runs, and so what its `power` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SpellKind {
    /// A monster's ordinary special.
    Plain,
    /// A set-piece cast, with a higher floor.
    Boss,
    /// A special that runs on attack and defence, and passes element guards.
    Piercing,
    /// A Seru's strike. `power` is the creature's HP.
    Summon,
    /// A Seru's heal. `power` is the amount at level 1.
    Heal,
    /// A monster's heal, of exactly `power`.
    Restore,
    /// Nighto: confusion or death.
    Hex,
    /// The spell's status alone.
    Status,
    Buff,
    /// The effect that the game has for this id alone.
    OneOff,
    /// An effect that we do not play.
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpellRecord {
    pub(crate) name: String,
    pub(crate) mp: u16,
    pub(crate) kind: SpellKind,
    pub(crate) target: Shape,
    #[serde(default)]
    pub(crate) power: u16,
    /// The intelligence of the summoned creature.
    #[serde(default)]
    pub(crate) intelligence: u16,
    /// Without one, the spell has its caster's.
    pub(crate) element: Option<Element>,
    #[serde(default)]
    pub(crate) side_effect: bool,
    pub(crate) status: Option<Status>,
    pub(crate) chance: Option<u8>,
    #[serde(default)]
    pub(crate) raises: Vec<Stat>,
    /// Whether each spell level takes 50% more XP than usual.
    #[serde(default)]
    pub(crate) slow: bool,
    #[serde(default)]
    pub(crate) stand_in: StandIns,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ItemKind {
    #[default]
    Consumable,
    Weapon,
    RaSeru,
    Armor,
    Helmet,
    Boots,
    Accessory,
    Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EffectKind {
    HealHp,
    HealMp,
    Revive,
    Cure,
    CureAll,
    Buff,
    Fury,
    Cast,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ItemRecord {
    pub(crate) name: String,
    pub(crate) kind: ItemKind,
    pub(crate) attack: i16,
    pub(crate) udf: i16,
    pub(crate) ldf: i16,
    pub(crate) speed: i16,
    pub(crate) intelligence: i16,
    /// Who can wear it; empty for everyone.
    pub(crate) heroes: Vec<Who>,
    /// The hero whose class of weapon it is.
    pub(crate) suits: Option<Who>,
    /// What the weapon arm's arrow costs, whoever holds it.
    pub(crate) arm_cost: Option<u8>,
    pub(crate) passives: Vec<u8>,
    /// The spell that an accessory lends, or that a consumable casts.
    pub(crate) spell: Option<SpellId>,
    /// What it does in a fight.
    pub(crate) effect: Option<EffectKind>,
    pub(crate) amount: u16,
    pub(crate) cures: Vec<Status>,
    pub(crate) raises: Vec<Stat>,
    pub(crate) all_party: bool,
    /// In gold. With 0, no shop sells it.
    pub(crate) price: u32,
    /// Its price is 0, so no monster steals it.
    pub(crate) priceless: bool,
    pub(crate) stand_in: StandIns,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HeroRecord {
    pub(crate) name: String,
    pub(crate) element: Element,
    pub(crate) first_level: Stats<u16>,
    /// A percent for each element.
    pub(crate) summon_power: [u8; 8],
    pub(crate) growth: Stats<Growth>,
    /// By queue token, which is also the order that they are tried in.
    pub(crate) arts: BTreeMap<u8, ArtRecord>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) arrows: ArrowTable,
}

/// By the item that an arrow strikes with. Item 0 is a bare slot, and any item that is not listed.
pub(crate) type ArrowTable = BTreeMap<u8, BTreeMap<Arrow, ArrowRecord>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ArrowRecord {
    pub(crate) power: Power,
    pub(crate) cost: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Growth {
    pub(crate) start: u16,
    pub(crate) end: u16,
    pub(crate) jitter: u8,
    /// Which of the growth curves it follows, from 0.
    pub(crate) curve: u8,
    #[serde(default)]
    pub(crate) stand_in: StandIns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ArtKind {
    Miracle,
    Hyper,
    Normal,
    Super,
    /// A further part of another art.
    Segment,
    #[serde(skip)]
    Pack,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ArtRecord {
    pub(crate) name: String,
    pub(crate) kind: ArtKind,
    #[serde(default)]
    pub(crate) arrows: String,
    #[serde(default)]
    pub(crate) power: Vec<Power>,
    /// The tokens that it puts in the queue, where that is not its own alone.
    #[serde(default)]
    pub(crate) writes: Vec<u8>,
    /// The end of the queue that sets off a Super Art.
    #[serde(default)]
    pub(crate) follows: Vec<u8>,
    pub(crate) part_of: Option<u8>,
    #[serde(default)]
    pub(crate) stand_in: StandIns,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tables {
    /// A percent, by the attacker's element and then the defender's.
    pub(crate) affinity: [[u8; 8]; 8],
    pub(crate) spell_xp: [u16; 8],
    pub(crate) exp_divisors: Vec<u16>,
    pub(crate) growth_curves: Vec<Vec<u16>>,
    #[serde(default)]
    pub(crate) stand_in: StandIns,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scene {
    pub(crate) place: String,
    /// The fewest and the most steps between two fights.
    pub(crate) steps: [u16; 2],
    /// Lists of monster ids, each as likely as the next.
    pub(crate) formations: Vec<Vec<u8>>,
    #[serde(default)]
    pub(crate) stand_in: StandIns,
}

/// What suits a party of some level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Outfit {
    pub(crate) bag: Vec<Stack>,
    /// The spells that every hero knows.
    pub(crate) seru: Vec<SeruLevel>,
    pub(crate) gear: Trio<Vec<ItemId>>,
    pub(crate) hypers: Trio<Vec<u8>>,
    pub(crate) stand_in: StandIns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stack {
    pub(crate) item: ItemId,
    pub(crate) count: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SeruLevel {
    pub(crate) spell: SpellId,
    pub(crate) level: u8,
}

impl MonsterRecord {
    pub(crate) fn stats(&self) -> Stats {
        let figures = [self.hp, self.mp, self.agility, self.attack, self.udf, self.ldf, self.speed, self.intelligence];
        Stats::from_fn(|stat| figures[stat as usize].into())
    }
}

impl HeroRecord {
    /// The power and cost of `arrow` with `item` in its slot, if the catalog lists them for that item or for a bare
    /// slot.
    pub(crate) fn arrow(&self, arrow: Arrow, item: Option<ItemId>) -> Option<ArrowRecord> {
        let listed_for = |item: ItemId| {
            let arrows = self.arrows.get(&u8::try_from(item).ok()?)?;
            arrows.get(&arrow).copied()
        };
        item.and_then(listed_for).or_else(|| listed_for(0))
    }

    /// The percent of a summon of `element` that the hero brings out.
    pub(crate) fn summon_share(&self, element: Element) -> i64 {
        self.summon_power[element as usize].into()
    }
}

impl Catalog {
    /// How many figures of each part are marked as stand-ins.
    pub(super) fn stand_in_counts(&self) -> [(&'static str, usize); 7] {
        let of_hero = |hero: &HeroRecord| {
            let growth = Stat::ALL.map(|stat| hero.growth[stat].stand_in.len());
            hero.arts.values().map(|art| art.stand_in.len()).chain(growth).sum::<usize>()
        };
        [
            ("monsters", self.monsters.values().map(|record| record.stand_in.len()).sum()),
            ("spells", self.spells.values().map(|record| record.stand_in.len()).sum()),
            ("items", self.items.values().map(|record| record.stand_in.len()).sum()),
            ("heroes", Who::ALL.into_iter().map(|who| of_hero(&self.heroes[who])).sum()),
            ("tables", self.tables.stand_in.len()),
            ("scenes", self.scenes.values().map(|record| record.stand_in.len()).sum()),
            ("outfits", self.outfits.values().map(|record| record.stand_in.len()).sum()),
        ]
    }

    pub(crate) fn outfit(&self, level: u8) -> Option<&Outfit> {
        self.outfits.range(..=level).next_back().map(|(_, outfit)| outfit)
    }
}

/// Reads an id, in decimal or as `0x` and hexadecimal.
pub(super) fn parse_id(text: &str) -> Option<u16> {
    match text.strip_prefix("0x") {
        Some(digits) => u16::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}
