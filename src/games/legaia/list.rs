//! The rows that `list` gives for Legaia, each with the way to its facts.

use serde::Serialize;

use super::show::Inspector;
use super::{Legaia, kind_of};
use crate::engine::listing::Listed;
use crate::engine::system::GameSystem;
use crate::engine::{Kind, Row, World};
use crate::games::legaia::format::clip_name;
use crate::games::legaia::rules::{ArtKind, Label, Who};
use crate::text::counted;

pub(super) fn listed<'a>(legaia: &'a Legaia, world: &'a World, kind: Kind) -> Vec<Listed<'a>> {
    let lister = Lister { legaia, world, kind };
    let mut entries = match kind {
        Kind::Boss | Kind::Formation => lister.lineups(),
        Kind::Monster => lister.monsters(),
        Kind::Item => lister.items(),
        Kind::Spell => lister.spells(),
        Kind::Art => lister.arts(),
        Kind::Hero => lister.heroes(),
        Kind::Scene => lister.scenes(),
        _ => Vec::new(),
    };
    for entry in &mut entries {
        entry.is_built_in = entry.row.pack.is_none();
    }
    entries
}

/// Lists the entries of one kind.
#[derive(Clone, Copy)]
struct Lister<'a> {
    legaia: &'a Legaia,
    world: &'a World,
    kind: Kind,
}

impl<'a> Lister<'a> {
    fn inspector(self, level: Option<u8>) -> Inspector<'a> {
        Inspector { legaia: self.legaia, world: self.world, level }
    }

    /// A pack's entry has no `retail_id` of its own, so its row shows none.
    fn row(self, retail_id: Option<u16>, label: &Label, about: String) -> Row {
        let key = if label.pack == self.world.main { label.key.clone() } else { label.qualified() };
        let id = if label.pack.is_none() { retail_id } else { None };
        Row { id, pack: label.pack.clone(), ..Row::new(self.kind, &key, &label.name, about) }
    }

    fn lineups(self) -> Vec<Listed<'a>> {
        let mut entries = Vec::new();
        for lineup in self.legaia.lineups.iter().filter(|lineup| kind_of(lineup) == self.kind) {
            let label = Label { pack: lineup.pack.clone(), key: lineup.key.clone(), name: lineup.label.clone() };
            let waves = counted(lineup.waves.len(), "wave");
            let once = if lineup.once { ", once" } else { "" };
            let about = format!("{waves}, suits level {}{once}", self.legaia.level_of(lineup));
            let row = self.row(None, &label, about);
            entries.push(Listed::new(row, move |level| self.inspector(level).lineup(lineup)));
        }
        entries
    }

    fn monsters(self) -> Vec<Listed<'a>> {
        let mut entries = Vec::new();
        for (template, monster) in self.legaia.content.monsters() {
            let scripted = if self.legaia.program.boss(template).is_some() { ", scripted" } else { "" };
            let about = format!("{} HP, {}{scripted}", monster.stats.hp, monster.element.name());
            let row = self.row(Some(monster.base.into()), &monster.label, about);
            entries.push(Listed::new(row, move |level| self.inspector(level).monster(template)));
        }
        entries
    }

    fn items(self) -> Vec<Listed<'a>> {
        let mut entries = Vec::new();
        for (id, item) in self.legaia.content.items.iter() {
            let row = self.row(Some(id), &item.label, spelling_of(item.kind));
            entries.push(Listed::new(row, move |level| self.inspector(level).item(id)));
        }
        entries
    }

    fn spells(self) -> Vec<Listed<'a>> {
        let mut entries = Vec::new();
        for (id, spell) in self.legaia.content.spells.iter() {
            let row = self.row(Some(id), &spell.label, format!("{} MP, {}", spell.mp, spelling_of(spell.target)));
            entries.push(Listed::new(row, move |level| self.inspector(level).spell(id)));
        }
        entries
    }

    fn arts(self) -> Vec<Listed<'a>> {
        let mut entries = Vec::new();
        for hero in Who::ALL {
            for art in self.legaia.content.arts[hero].arts().filter(|art| art.kind != ArtKind::Segment) {
                let mut about = format!("{} {}", hero.name(), art.arrows).trim_end().to_owned();
                let clip = clip_name(hero, art.token, &art.label.name);
                if clip != art.label.name {
                    about += &format!("; in a segment, \"{clip}\"");
                }
                let row = self.row(Some(art.token.into()), &art.label, about);
                entries.push(Listed::new(row, move |level| self.inspector(level).art(hero, art.token)));
            }
        }
        entries
    }

    fn heroes(self) -> Vec<Listed<'a>> {
        let mut entries = Vec::new();
        for hero in Who::ALL {
            let record = &self.legaia.content.catalog.heroes[hero];
            let row = Row::new(self.kind, hero.name(), &record.name, record.element.name());
            entries.push(Listed::new(row, move |level| self.inspector(level).hero(hero)));
        }
        entries
    }

    fn scenes(self) -> Vec<Listed<'a>> {
        let mut entries = Vec::new();
        for scene in self.legaia.scene_names() {
            let place = self.legaia.content.catalog.scenes.get(scene).map_or("", |record| &record.place);
            let about = match self.inspector(None).steps_between_fights(scene) {
                Some([fewest, most]) => format!("a fight every {fewest} to {most} steps"),
                None => String::new(),
            };
            let pack = self.legaia.encounters.get(scene).map(|encounters| encounters.pack.clone());
            let row = Row { pack, ..Row::new(self.kind, scene, place, about) };
            entries.push(Listed::new(row, move |level| self.inspector(level).scene(scene)));
        }
        entries
    }
}

/// How a variant without fields is spelt in files.
fn spelling_of(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(spelling)) => spelling,
        _ => String::new(),
    }
}
