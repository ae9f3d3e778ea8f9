//! A disc's figures in the catalog's terms.

use std::fmt::{Display, Write};

use serde_json::{Map, Value, json};

use super::heroes::Hero;
use super::monsters::{BLANK, Monster};
use super::spells::{PLAIN, SET_PIECE, Spell};
use super::{Disc, Reading, damaged};
use crate::games::legaia::rules::catalog::{Catalog, Growth, Loot, NONE, SpellKind, SpellRecord};
use crate::games::legaia::rules::terms::{Height, Stat, Who};

type Fields = Map<String, Value>;

struct Writer<'a> {
    catalog: &'a Catalog,
    text: String,
    left_out: Vec<String>,
}

/// The overlay's text, and what it had to leave out.
pub(super) fn write(disc: &Disc, catalog: &Catalog) -> Reading<(String, Vec<String>)> {
    let mut writer = Writer { catalog, text: String::new(), left_out: Vec::new() };
    let mut monsters = Vec::new();
    for (&id, monster) in &disc.monsters {
        monsters.push((id, writer.monster(id, monster)));
    }
    writer.table("monsters", monsters)?;
    let mut spells = Vec::new();
    // Spell 0 is not a move, and its row of the table holds other data.
    for (&id, ours) in catalog.spells.range(1..) {
        if let Some(on_disc) = disc.spells.get(usize::from(id)) {
            spells.push((id, spell(on_disc, ours)));
        }
    }
    writer.table("spells", spells)?;
    for (who, hero) in Who::ALL.into_iter().zip(&disc.heroes) {
        writer.hero(who, hero)?;
    }
    writer.table(
        "tables",
        [
            ("affinity", json!(disc.affinity)),
            ("spell_xp", json!(disc.spell_xp)),
            ("exp_divisors", json!(disc.exp_divisors)),
            ("growth_curves", json!(disc.growth_curves)),
        ],
    )?;
    writer.scenes(disc)?;
    Ok((writer.text, writer.left_out))
}

fn or_none(value: Option<impl serde::Serialize>) -> Value {
    value.map_or(json!(NONE), |value| json!(value))
}

fn spell(spell: &Spell, ours: &SpellRecord) -> Value {
    let mut fields = json!({ "mp": spell.mp });
    // A set-piece cast chooses its own targets, so a published one outranks the table's.
    if spell.class != SET_PIECE || ours.stand_in.iter().any(|mark| mark == "target") {
        fields["target"] = json!(spell.target());
    }
    if spell.class == PLAIN
        && let Some(row) = spell.row
    {
        fields["kind"] = json!(SpellKind::Plain);
        fields["power"] = json!(row.power);
        fields["status"] = or_none(row.status);
        if ours.chance.is_some() {
            fields["chance"] = json!(NONE);
        }
    } else if let Some(amount) = spell.heals {
        fields["kind"] = json!(SpellKind::Restore);
        fields["power"] = json!(amount);
    }
    fields
}

impl Writer<'_> {
    /// Writes a table, with each row on a line.
    fn table(&mut self, name: &str, rows: impl IntoIterator<Item = (impl Display, Value)>) -> Reading<()> {
        _ = writeln!(self.text, "\n[{name}]");
        for (key, value) in rows {
            _ = writeln!(self.text, "{key} = {}", toml::Value::try_from(value).map_err(damaged)?);
        }
        Ok(())
    }

    /// Whether the catalog has all of these items, spells or monsters. If not, `path` is noted as left out.
    fn knows(&mut self, path: impl Display, noun: &str, ids: &[u16], has: fn(&Catalog, u8) -> bool) -> bool {
        let unknown = ids.iter().find(|id| !u8::try_from(**id).is_ok_and(|id| has(self.catalog, id)));
        if let Some(id) = unknown {
            self.left_out.push(format!("`{path}` names {noun} {id}, which the catalog lacks"));
        }
        unknown.is_none()
    }

    fn note_powerless_hit(&mut self, path: impl Display) {
        self.left_out.push(format!("`{path}` has a hit whose byte is not a power"));
    }

    fn monster(&mut self, id: u8, monster: &Monster) -> Value {
        let height = match monster.height {
            2 => Height::Floating,
            3 => Height::Short,
            _ => Height::Normal,
        };
        let mut fields = Fields::new();
        let mut set = |field: &str, value| {
            fields.insert(field.to_owned(), value);
        };
        for stat in Stat::ALL {
            set(stat.name(), json!(monster.stats[stat]));
        }
        set("exp", json!(monster.exp));
        set("gold", json!(monster.gold));
        set("element", json!(monster.element));
        set("height", json!(height));
        set("large", json!(monster.large));
        set("blocks", json!(monster.blocks()));
        set("cast_clips", json!(monster.cast_clips()));

        let path = |field| format!("monsters.{id}.{field}");
        let has_item = |catalog: &Catalog, id| id == 0 || catalog.items.contains_key(&id);
        let has_spell = |catalog: &Catalog, id| catalog.spells.contains_key(&id);
        let steal = monster.steal.map(|loot| if loot.item == 0 || loot.chance == 0 { Loot::default() } else { loot });
        for (field, loot) in [("drop", Some(monster.drop)), ("steal", steal)] {
            if let Some(loot) = loot
                && self.knows(path(field), "item", &[loot.item], has_item)
            {
                set(field, if loot == Loot::default() { json!(NONE) } else { json!(loot) });
            }
        }
        if self.knows(path("seru"), "spell", monster.seru.map(|seru| seru.spell).as_slice(), has_spell) {
            set("seru", or_none(monster.seru));
        }
        if self.knows(path("spells"), "spell", &monster.spells(), has_spell) {
            set("spells", json!(monster.spells()));
            set("blank_slots", json!(monster.spell_slots.iter().filter(|slot| **slot == BLANK).count()));
        }
        match &monster.swings {
            Some(swings) => set("swings", json!(swings)),
            None => self.note_powerless_hit(path("swings")),
        }
        fields.into()
    }

    fn hero(&mut self, who: Who, hero: &Hero) -> Reading<()> {
        let name = format!("heroes.{}", who.name());
        let own = [
            ("element", json!(hero.element)),
            ("first_level", json!(hero.first_level)),
            ("summon_power", json!(hero.summon_power)),
        ];
        self.table(&name, own)?;
        let growth = hero.growth.iter().map(|growth| {
            let Growth { start, end, jitter, curve, .. } = growth;
            json!({ "start": start, "end": end, "jitter": jitter, "curve": curve })
        });
        self.table(&format!("{name}.growth"), Stat::NAMES.iter().zip(growth))?;
        let mut arts = Vec::new();
        for (token, hits) in hero.arts.iter().filter(|(token, _)| self.catalog.heroes[who].arts.contains_key(token)) {
            match hits {
                Some(hits) => arts.push((token, json!({ "power": hits.iter().collect::<Vec<_>>() }))),
                None => self.note_powerless_hit(format_args!("{name}.arts.{token}.power")),
            }
        }
        self.table(&format!("{name}.arts"), arts)?;
        // Nobody can wear an item that the catalog lacks.
        let catalog = self.catalog;
        let worn = hero.arrows.iter().filter(|(item, _)| **item == 0 || catalog.items.contains_key(item));
        self.table(&format!("{name}.arrows"), worn.map(|(item, arrows)| (item, json!(arrows))))
    }

    fn scenes(&mut self, disc: &Disc) -> Reading<()> {
        let catalog = self.catalog;
        let has_monster = |catalog: &Catalog, id| catalog.monsters.contains_key(&id);
        let mut rows = Vec::new();
        for (name, scene) in disc.scenes.iter().filter(|(name, _)| catalog.scenes.contains_key(*name)) {
            let Some((steps, formations)) = scene.encounters() else { continue };
            let ids: Vec<u16> = formations.concat().into_iter().map(u16::from).collect();
            if self.knows(format_args!("scenes.{name}"), "monster", &ids, has_monster) {
                rows.push((name, json!({ "steps": steps, "formations": formations })));
            }
        }
        self.table("scenes", rows)
    }
}
