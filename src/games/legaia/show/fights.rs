//! What bosses, formations and scenes are made of.

use serde_json::json;

use super::{Inspector, PackTable};
use crate::engine::Fact;
use crate::games::legaia::compile::{EncounterTable, Lineup, LineupKind};
use crate::games::legaia::format::schema::BATTLE;
use crate::pack::Reference;

impl Inspector<'_> {
    pub(in crate::games::legaia) fn lineup(&self, lineup: &Lineup) -> Option<Vec<Fact>> {
        let pack = self.world.pack(lineup.pack.as_ref()?)?;
        let battle = self.legaia.battle_files.get(pack.id())?;
        let mut facts = Vec::new();
        let mut formation_key = lineup.key.as_str();
        let mut boss_table = None;
        if lineup.kind == LineupKind::Boss {
            formation_key = Reference::parse(&battle.bosses.get(&lineup.key)?.formation).key;
            let table = PackTable { pack, file: BATTLE, path: format!("bosses.{}", lineup.key) };
            facts.push(table.fact("formation", formation_key));
            boss_table = Some(table);
        }
        let formation_table = PackTable { pack, file: BATTLE, path: format!("formations.{formation_key}") };

        facts.extend(self.wave_facts(lineup, &formation_table));
        if lineup.scripted && !battle.formations.get(formation_key)?.scripted {
            facts.push(Fact::new("scripted", true, "a `no_escape` boss names the formation"));
        } else {
            facts.push(formation_table.fact("scripted", lineup.scripted));
        }
        if let Some(boss_table) = &boss_table {
            facts.extend(self.reward_facts(lineup, boss_table));
        }
        for (kind, cue) in &lineup.cues {
            match &boss_table {
                Some(boss_table) if boss_table.source_of(kind).is_some() => facts.push(boss_table.fact(kind, cue)),
                _ => facts.push(formation_table.fact(kind, cue)),
            }
        }
        let level_source = match self.legaia.program.intended_level(lineup.monsters()) {
            Some(_) => "a script's `intended_level`",
            None => "judged from its strongest monster",
        };
        facts.push(Fact::new("suited_level", self.legaia.level_of(lineup), level_source));
        Some(facts)
    }

    fn wave_facts(&self, lineup: &Lineup, formation_table: &PackTable) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (index, wave) in lineup.waves.iter().enumerate() {
            // The first wave is written as the formation's own `monsters`.
            let path = if index == 0 { "monsters".to_owned() } else { format!("waves[{}]", index - 1) };
            let source = formation_table.source_of(&path).unwrap_or_default();
            let name = format!("wave {}", index + 1);
            let keys: Vec<&str> = wave.monsters.iter().map(|&monster| self.legaia.program.key_of(monster)).collect();
            facts.push(Fact::new(&name, keys, &source));
            if let Some(refill) = &wave.refill {
                let rule = json!({ "count": refill.count, "max_standing": refill.max_standing });
                facts.push(Fact::new(&format!("{name} refill"), rule, source));
            }
        }
        facts
    }

    fn reward_facts(&self, lineup: &Lineup, boss_table: &PackTable) -> [Fact; 3] {
        let items = &self.legaia.content.items;
        let stacks = lineup.reward_items.iter().map(|stack| format!("{} x{}", items.name(stack.item), stack.count));
        [
            boss_table.fact("once", lineup.once),
            boss_table.fact("reward_gold", lineup.reward_gold),
            boss_table.fact("reward_items", stacks.collect::<Vec<_>>()),
        ]
    }

    pub(in crate::games::legaia) fn scene(&self, scene: &str) -> Option<Vec<Fact>> {
        let catalog = &self.legaia.content.catalog;
        let encounters = self.legaia.encounters.get(scene);
        let pack_table = encounters.and_then(|encounters| self.encounters_table(scene, encounters));
        let layers = self.layers(pack_table, |catalog| json!(catalog.scenes.get(scene)));

        let mut facts = vec![layers.fact("steps", self.steps_between_fights(scene))];
        if let Some(encounters) = encounters
            && let Some(table) = &layers.pack_table
        {
            let mut formations = Vec::new();
            for &(index, weight) in &encounters.formations {
                formations.push(json!({ "formation": self.legaia.lineups[index].key, "weight": weight }));
            }
            facts.push(table.fact("formations", formations));
            if encounters.steps.is_none() {
                facts.push(table.fact("retail_weight", encounters.retail_weight));
            }
        }
        let has_retail_fights = encounters.is_none_or(|encounters| encounters.retail_weight > 0);
        if has_retail_fights && let Some(record) = catalog.scenes.get(scene) {
            let name_of = |id| catalog.monsters.get(id).map_or("", |monster| monster.name.as_str());
            let mut formations = Vec::new();
            for ids in &record.formations {
                let names: Vec<&str> = ids.iter().map(name_of).collect();
                formations.push(names.join(" + "));
            }
            facts.push(layers.fact_from_record("retail_formations", "formations", formations));
        }
        Some(facts)
    }

    /// The fewest and the most steps between a scene's fights: a pack's figures, or else the retail ones.
    pub(in crate::games::legaia) fn steps_between_fights(&self, scene: &str) -> Option<[u16; 2]> {
        let pack_steps = self.legaia.encounters.get(scene).and_then(|encounters| encounters.steps);
        let retail_steps = self.legaia.content.catalog.scenes.get(scene).map(|record| record.steps);
        pack_steps.or(retail_steps)
    }

    /// The `[[encounters]]` table that `encounters` was compiled from: the pack's last one for the scene.
    fn encounters_table(&self, scene: &str, encounters: &EncounterTable) -> Option<PackTable<'_>> {
        let pack = self.world.pack(&encounters.pack)?;
        let battle = self.legaia.battle_files.get(&encounters.pack)?;
        let index = battle.encounters.iter().rposition(|written| written.scene == scene)?;
        Some(PackTable { pack, file: BATTLE, path: format!("encounters[{index}]") })
    }
}
