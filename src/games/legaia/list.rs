//! The rows that `list` gives for Legaia, each with the way to its facts.

use serde::Serialize;

use super::show::Inspector;
use super::{Legaia, kind_of};
use crate::engine::listing::Listed;
use crate::engine::system::GameSystem;
use crate::engine::{Kind, Row, World};
use crate::games::legaia::rules::{ArtKind, Label, Who};
use crate::text::counted;

/// How a unit variant is spelt in files.
fn word(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|word| word.as_str().map(str::to_owned)).unwrap_or_default()
}

pub(super) fn listed<'a>(legaia: &'a Legaia, world: &'a World, kind: Kind) -> Vec<Listed<'a>> {
    let content = &legaia.content;
    let inspect = move |level| Inspector { legaia, world, level };
    let row = |id: u16, label: &Label, about: String| {
        let key = if label.pack == world.main { label.key.clone() } else { label.qualified() };
        Row {
            id: label.pack.is_none().then_some(id),
            pack: label.pack.clone(),
            ..Row::new(kind, &key, &label.name, about)
        }
    };
    let listed = match kind {
        Kind::Boss | Kind::Formation => {
            Vec::from_iter(legaia.lineups.iter().filter(|lineup| kind_of(lineup) == kind).map(|lineup| {
                let label = Label { pack: lineup.pack.clone(), key: lineup.key.clone(), name: lineup.label.clone() };
                let (level, once) = (legaia.level_of(lineup), if lineup.once { ", once" } else { "" });
                let about = format!("{}, suits level {level}{once}", counted(lineup.waves.len(), "wave"));
                Listed::new(row(0, &label, about), move |level| inspect(level).lineup(lineup))
            }))
        }
        Kind::Monster => Vec::from_iter(content.monsters().map(|(template, monster)| {
            let scripted = if legaia.program.boss(template).is_some() { ", scripted" } else { "" };
            let about = format!("{} HP, {}{scripted}", monster.stats.hp, monster.element.name());
            Listed::new(row(monster.base.into(), &monster.label, about), move |level| inspect(level).monster(template))
        })),
        Kind::Item => Vec::from_iter(content.items.iter().map(|(id, item)| {
            Listed::new(row(id, &item.label, word(item.kind)), move |level| inspect(level).item(id))
        })),
        Kind::Spell => Vec::from_iter(content.spells.iter().map(|(id, spell)| {
            let about = format!("{} MP, {}", spell.mp, word(spell.target));
            Listed::new(row(id, &spell.label, about), move |level| inspect(level).spell(id))
        })),
        Kind::Art => Vec::from_iter(Who::ALL.into_iter().flat_map(|who| {
            content.arts[who].arts().filter(|art| art.kind != ArtKind::Segment).map(move |art| {
                let about = format!("{} {}", who.name(), art.arrows).trim_end().to_owned();
                Listed::new(row(art.token.into(), &art.label, about), move |level| inspect(level).art(who, art.token))
            })
        })),
        Kind::Hero => Vec::from_iter(Who::ALL.map(|who| {
            let record = &content.catalog.heroes[who];
            let row = Row::new(kind, who.name(), &record.name, record.element.name());
            Listed::new(row, move |level| inspect(level).hero(who))
        })),
        Kind::Scene => Vec::from_iter(legaia.scene_names().into_iter().map(|scene| {
            let (table, record) = (legaia.encounters.get(scene), content.catalog.scenes.get(scene));
            let steps = table.and_then(|table| table.steps).or(record.map(|record| record.steps));
            let about = steps.map(|[fewest, most]| format!("a fight every {fewest} to {most} steps"));
            let row = Row::new(kind, scene, record.map_or("", |record| &record.place), about.unwrap_or_default());
            let row = Row { pack: table.map(|table| table.pack.clone()), ..row };
            Listed::new(row, move |level| inspect(level).scene(scene))
        })),
        _ => Vec::new(),
    };
    listed.into_iter().map(|listed| Listed { is_built_in: listed.row.pack.is_none(), ..listed }).collect()
}
