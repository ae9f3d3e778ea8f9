//! The figures of spells and arts.

use serde_json::json;

use super::Inspector;
use crate::engine::Fact;
use crate::games::legaia::compile::{Gate, Skill};
use crate::games::legaia::format::schema::{ARTS, SPELLS};
use crate::games::legaia::rules::{ArtKind, Rider, Token, Who};

impl Inspector<'_> {
    pub(in crate::games::legaia) fn spell(&self, id: u16) -> Option<Vec<Fact>> {
        let content = &self.legaia.content;
        let spell = content.spells.get(id)?;
        let base_id = u8::try_from(spell.base).ok()?;
        let pack_table = self.pack_table(&spell.label, SPELLS, "spells");
        let layers = self.layers(pack_table, |catalog| json!(catalog.spells.get(&base_id)));
        // In a pack's spell, `power` is a percent of the record's power.
        let record_power_name = if layers.pack_table.is_some() { "base_power" } else { "power" };
        let mut facts = vec![
            layers.fact("mp", spell.mp),
            layers.fact("kind", spell.kind),
            layers.fact("target", spell.target),
            layers.fact("element", spell.element),
            layers.fact("status", spell.rider.map(describe_rider)),
            layers.fact_from_record(record_power_name, "power", spell.power),
            layers.fact("intelligence", spell.intelligence),
        ];
        if let Some(table) = &layers.pack_table {
            facts.insert(0, table.fact("base", format!("{} ({base_id:#04x})", content.spells.name(spell.base))));
            facts.push(table.fact("power", spell.percent));
            facts.push(table.fact("growth", spell.growth));
            facts.push(table.fact("learn", self.describe_lesson(Skill::Spell(id), None)));
        }
        Some(facts)
    }

    pub(in crate::games::legaia) fn art(&self, hero: Who, token: Token) -> Option<Vec<Fact>> {
        let bank = &self.legaia.content.arts[hero];
        let art = bank.art(token)?;
        let pack_table = self.pack_table(&art.label, ARTS, "arts");
        let layers = self.layers(pack_table, |catalog| json!(catalog.heroes[hero].arts.get(&token)));
        let arrows = if art.arrows.is_empty() { None } else { Some(art.arrows.to_string()) };
        let hits: Vec<String> = bank.clips_of(token).flat_map(|clip| &clip.hits).map(ToString::to_string).collect();
        let mut facts = vec![
            layers.fact("character", hero),
            layers.fact_from_keys("arrows", &["commands"], arrows),
            layers.fact("ap", art.cost(false)),
            layers.fact_from_keys("power", &["segments"], hits),
        ];
        if art.kind != ArtKind::Pack {
            facts.push(layers.fact("kind", art.kind));
        }
        let hit_modifier = bank.clip(token)?.twist;
        if let Some(table) = &layers.pack_table
            && let Some(modifier) = hit_modifier
        {
            facts.extend([
                table.fact("damage_pct", modifier.damage_pct),
                table.fact("element", modifier.element),
                table.fact("rider", modifier.rider.map(describe_rider)),
                table.fact("learn", self.describe_lesson(Skill::Art(token), Some(hero))),
            ]);
        }
        let chains = self.describe_chains_into(hero, token);
        if !chains.is_empty() {
            facts.push(Fact::new("follows", chains, "chains"));
        }
        Some(facts)
    }

    /// Each run of arts that sets off `finisher`.
    fn describe_chains_into(&self, hero: Who, finisher: Token) -> Vec<String> {
        let bank = &self.legaia.content.arts[hero];
        let mut described = Vec::new();
        for chain in bank.chains().iter().filter(|chain| chain.finisher == finisher) {
            let arts = chain.links.iter().filter_map(|&link| bank.art(link));
            let names: Vec<&str> = arts.map(|art| art.label.name.as_str()).collect();
            described.push(names.join(" then "));
        }
        described
    }

    /// What learning a pack's art or spell takes. An art needs its `hero`, since two heroes' arts may share a token.
    fn describe_lesson(&self, skill: Skill, hero: Option<Who>) -> Option<Vec<String>> {
        let mut lessons = self.legaia.lessons.iter().filter(|lesson| lesson.skill == skill);
        let lesson = lessons.find(|lesson| hero.is_none_or(|hero| lesson.heroes.contains(&hero)))?;
        let mut conditions = vec![format!("level {}", lesson.level)];
        conditions.extend(describe_gate(&lesson.gate));
        if let Some(item) = lesson.item {
            conditions.push(format!("{} held", self.legaia.content.items.name(item)));
        }
        if let Some(monster) = lesson.capture {
            conditions.push(format!("{} captured", self.legaia.program.key_of(monster)));
        }
        Some(conditions)
    }
}

pub(in crate::games::legaia) fn describe_gate(gate: &Gate) -> Vec<String> {
    let mut conditions = Vec::new();
    if let Some(level) = gate.min_level {
        conditions.push(format!("a hero of level {level}"));
    }
    for (names, state) in [
        (&gate.bosses, "beaten"),
        (&gate.bosses_unbeaten, "not beaten"),
        (&gate.quests, "completed"),
        (&gate.flags, "set"),
        (&gate.flags_clear, "not set"),
    ] {
        conditions.extend(names.iter().map(|name| format!("{name} {state}")));
    }
    for (flags, state) in [(&gate.story_flags, "set"), (&gate.story_flags_clear, "not set")] {
        conditions.extend(flags.iter().map(|flag| format!("story flag {flag} {state}")));
    }
    conditions
}

fn describe_rider(rider: Rider) -> String {
    match rider.chance {
        Some(chance) => format!("{} {chance}%", rider.status.name()),
        None => rider.status.name().to_owned(),
    }
}
