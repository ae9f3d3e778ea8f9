//! A pack monster's numbers, laid over those of its base.

use super::{Compiler, TomlPath, element_of};
use crate::battle::{scale, thousandths};
use crate::games::legaia::format::schema::{self, BATTLE};
use crate::games::legaia::rules::{Label, Loot, MAX_RECORD_POOL, MAX_RECORD_STAT, Monster};
use crate::pack::{Diagnostic, Override};

const FIGURES: [&str; 9] = ["hp", "mp", "attack", "defence", "agility", "speed", "intelligence", "exp", "gold"];

/// Sets or scales the figure that the format calls `key`. Gives a warning if the figure had to be clamped.
fn alter_figure(monster: &mut Monster, key: &str, value: schema::Stat) -> Result<Option<Diagnostic>, String> {
    let stats = &mut monster.stats;
    let (fields, cap) = match key {
        "hp" => (vec![&mut stats.hp], MAX_RECORD_POOL),
        "mp" => (vec![&mut stats.mp], MAX_RECORD_POOL),
        "exp" => (vec![&mut monster.exp], MAX_RECORD_POOL),
        "gold" => (vec![&mut monster.gold], MAX_RECORD_POOL),
        "attack" => (vec![&mut stats.attack], MAX_RECORD_STAT),
        "defence" => (vec![&mut stats.udf, &mut stats.ldf], MAX_RECORD_STAT),
        "agility" => (vec![&mut stats.agility], MAX_RECORD_STAT),
        "speed" => (vec![&mut stats.speed], MAX_RECORD_STAT),
        "intelligence" => (vec![&mut stats.intelligence], MAX_RECORD_STAT),
        _ => return Err(crate::text::unknown("figure", key, FIGURES)),
    };
    let mut highest_wanted = 0;
    for field in fields {
        let wanted = match value {
            schema::Stat::Set(exact) => i64::from(exact),
            schema::Stat::Scale { mul } => scale(*field, thousandths(mul), i64::MAX),
        };
        *field = wanted.min(cap);
        highest_wanted = highest_wanted.max(wanted);
    }
    if highest_wanted <= cap {
        return Ok(None);
    }
    let warning = Diagnostic::warning(format!("{highest_wanted} is clamped to {cap}"));
    Ok(Some(warning.help(format!("keep it within {cap}"))))
}

/// Applies a `--set monsters.KEY.FIGURE` to a retail monster.
pub(crate) fn alter_retail_monster(monster: &mut Monster, change: &Override) -> Result<(), String> {
    let (figure, value) = change.figure()?;
    let value = serde_json::from_value(value).map_err(|error| error.to_string())?;
    alter_figure(monster, figure, value)?;
    Ok(())
}

impl Compiler<'_> {
    pub(super) fn add_monsters(&mut self) {
        for (key, written) in &self.pack.battle.monsters {
            self.add_monster(key, written);
        }
    }

    fn add_monster(&mut self, key: &str, written: &schema::Monster) {
        let at = TomlPath::new(BATTLE, "monsters").key(key);
        let base = self.compiled.content.retail_monster(written.base.id.into());
        let Some(base) = self.ok_or_report(base, &at) else { return };
        let Some(mut monster) = self.compiled.content.monster(base).cloned() else { return };

        monster.label = Label::in_pack(self.pack.id(), key, written.name.as_ref().unwrap_or(&monster.label.name));
        for (figure, value) in written.figures() {
            let Some(value) = value else { continue };
            match alter_figure(&mut monster, figure, value) {
                Ok(None) => {}
                Ok(Some(warning)) => self.report(warning, &at.key(figure)),
                Err(message) => self.report(Diagnostic::error(message), &at),
            }
        }
        monster.element = written.element.and_then(element_of).unwrap_or(monster.element);
        // What the pack writes is no longer a stand-in for an unknown retail value.
        if let Some(loot) = &written.drop {
            monster.drop = self.loot_of(loot, &at.key("drop"));
            monster.stand_in.retain(|field| field != "drop");
        }
        if let Some(loot) = &written.steal {
            monster.steal = self.loot_of(loot, &at.key("steal"));
            monster.stand_in.retain(|field| field != "steal");
        }
        if let Some(spells) = &written.spells {
            monster.spells = spells.iter().map(|id| u16::from(*id)).collect();
            monster.blank_slots = 0;
            monster.stand_in.retain(|field| field != "spells");
            self.warn_of_useless_spells(spells, &at.key("spells"));
        }
        let added = self.compiled.content.add_monster(monster);
        self.ok_or_report(added, &at);
    }

    fn loot_of(&mut self, written: &schema::Loot, at: &TomlPath) -> Option<Loot> {
        let item = self.find_item(&written.item, &at.key("item"))?;
        Some(Loot { item, chance: written.chance_pct })
    }

    /// Warns of each spell that does nothing, and of the first spell that the catalog lacks.
    fn warn_of_useless_spells(&mut self, ids: &[u8], at: &TomlPath) {
        for &id in ids {
            if let Some(spell) = self.compiled.content.spells.get(id.into())
                && let Some(message) = spell.idle_warning()
            {
                self.warn(message, "choose another spell", at);
            }
        }
        let spells = &self.compiled.content.spells;
        if let Some(missing) = ids.iter().find_map(|&id| spells.find_id(id.into()).err()) {
            self.warn(missing, "it is never cast", at);
        }
    }
}
