//! Everything that can appear in a fight: the catalog's things, and those that packs add.
//!
//! ```text
//! let mut content = Content::new(Catalog::embedded());
//! let gimard = content.find_monster("Gimard", None)?;   // by name, key or retail id
//! let cub = content.add_monster(pack_monster)?;         // numbered after the retail monsters
//! ```

mod definitions;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use definitions::{Bonus, Effect, Item, Monster, Set, Spell};

use super::arrows::Token;
use super::arts::ArtBank;
use super::catalog::Catalog;
use super::formula::levels::{self, ExpCurve};
use super::registry::Registry;
use super::terms::{Element, Shape, Trio, Who};
use crate::battle::{Reason, Template};
use crate::text::Unknown;

/// Spell and item ids are a byte in the game.
const RETAIL_IDS: usize = 256;

/// Templates count the three heroes, and then the monsters from id 1.
const TEMPLATE_OF_ID_0: u32 = Who::ALL.len() as u32 - 1;

impl Who {
    pub(crate) fn template(self) -> Template {
        Template(self as u32)
    }

    pub(crate) fn of_template(template: Template) -> Option<Who> {
        Who::ALL.get(template.index()).copied()
    }
}

fn monster_template(id: u16) -> Template {
    Template(u32::from(id) + TEMPLATE_OF_ID_0)
}

fn monster_id(template: Template) -> Option<u16> {
    template.0.checked_sub(TEMPLATE_OF_ID_0)?.try_into().ok()
}

#[derive(Clone, Debug)]
pub(crate) struct Content {
    pub(crate) catalog: Arc<Catalog>,
    monsters: Registry<Monster>,
    pub(crate) spells: Registry<Spell>,
    pub(crate) items: Registry<Item>,
    pub(crate) sets: Vec<Set>,
    pub(crate) arts: Trio<ArtBank>,
    pub(crate) exp_curve: ExpCurve,
    /// The packs' multiplier on EXP, in thousandths.
    pub(crate) xp_mul: i64,
    /// The packs' multiplier on gold, in thousandths.
    pub(crate) gold_mul: i64,
    /// ` (FILE:LINE)` of what the packs write, by `PACK/TOML.PATH`.
    pub(crate) citations: BTreeMap<String, Reason>,
}

impl Content {
    /// The retail content with no pack. The catalog must come from `Catalog::embedded` or `Catalog::overlaid`.
    pub(crate) fn new(catalog: impl Into<Arc<Catalog>>) -> Self {
        let catalog = catalog.into();
        let mut content = Content {
            monsters: Registry::new("monster", 1),
            spells: Registry::new("spell", RETAIL_IDS),
            items: Registry::new("item", RETAIL_IDS),
            sets: Vec::new(),
            arts: Trio::from_fn(|who| ArtBank::new(&catalog.heroes[who])),
            exp_curve: levels::retail_curve(),
            xp_mul: 1000,
            gold_mul: 1000,
            citations: BTreeMap::new(),
            catalog: Arc::clone(&catalog),
        };
        for (&id, record) in &catalog.monsters {
            content.monsters.put(id.into(), Monster::retail(id, record));
        }
        for (&id, record) in &catalog.spells {
            content.spells.put(id.into(), Spell::retail(id, record));
        }
        for (&id, record) in &catalog.items {
            content.items.put(id.into(), Item::retail(record));
        }
        content
    }

    pub(crate) fn monster(&self, template: Template) -> Option<&Monster> {
        self.monsters.get(monster_id(template)?)
    }

    pub(crate) fn monster_mut(&mut self, template: Template) -> Option<&mut Monster> {
        self.monsters.get_mut(monster_id(template)?)
    }

    /// Retail monsters by id, then the packs'.
    pub(crate) fn monsters(&self) -> impl Iterator<Item = (Template, &Monster)> {
        self.monsters.iter().map(|(id, monster)| (monster_template(id), monster))
    }

    pub(crate) fn add_monster(&mut self, monster: Monster) -> Result<Template, String> {
        self.monsters.push(monster).map(monster_template)
    }

    /// Finds a monster, as [`Registry::find`] does.
    pub(crate) fn find_monster(&self, written: &str, from: Option<&str>) -> Result<Template, Unknown> {
        self.monsters.look_up(written, from).map(monster_template)
    }

    /// Text that finds this monster and no other, as [`Registry::spelling`] gives.
    pub(crate) fn monster_spelling(&self, template: Template) -> String {
        monster_id(template).map(|id| self.monsters.spelling(id)).unwrap_or_default()
    }

    pub(crate) fn retail_monster(&self, id: i64) -> Result<Template, String> {
        self.monsters.find_id(id).map(monster_template)
    }

    /// Finds one of a hero's arts, as [`Registry::find`] does.
    pub(crate) fn find_art(&self, who: Who, written: &str, from: Option<&str>) -> Result<Token, String> {
        self.arts[who].arts.find(written, from).map(|token| token as Token)
    }

    /// The percent that `attacker` deals to `defender`.
    pub(crate) fn affinity(&self, attacker: Element, defender: Element) -> i64 {
        self.catalog.tables.affinity[attacker as usize][defender as usize].into()
    }

    /// The total EXP at which `who` leaves `level`; none at the top level.
    pub(crate) fn exp_to_leave(&self, who: Who, level: u8) -> Option<i64> {
        let step = usize::from(level).checked_sub(1)?;
        let divisor = *self.catalog.tables.exp_divisors.get(step)?;
        Some(levels::corrected(who, *self.exp_curve.get(step)?, divisor.into()))
    }

    /// Whom a consumable reaches; none if it has no effect.
    pub(crate) fn item_shape(&self, item: &Item) -> Option<Shape> {
        Some(match item.effect.as_ref()? {
            Effect::Damage(_) => Shape::OneEnemy,
            Effect::Cast(spell) => self.spells.get(*spell)?.target,
            _ if item.all_party => Shape::AllAllies,
            _ => Shape::OneAlly,
        })
    }
}
