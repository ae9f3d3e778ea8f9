//! What bosses, formations and scenes are made of.

use serde_json::json;

use super::{Entry, Inspector};
use crate::battle::Template;
use crate::engine::Fact;
use crate::games::legaia::compile::{Lineup, LineupKind};
use crate::games::legaia::format::schema::BATTLE;
use crate::pack::Reference;

impl Inspector<'_> {
    fn keys(&self, fighters: &[Template]) -> Vec<&str> {
        fighters.iter().map(|fighter| self.legaia.program.key_of(*fighter)).collect()
    }

    pub(in crate::games::legaia) fn lineup(&self, lineup: &Lineup) -> Option<Vec<Fact>> {
        let content = &self.legaia.content;
        let pack = self.world.pack(lineup.pack.as_ref()?)?;
        let battle = self.legaia.battle_files.get(pack.id())?;
        let entry = |path| Entry { pack, file: BATTLE, path };
        let boss = battle.bosses.get(&lineup.key).filter(|_| lineup.kind == LineupKind::Boss);
        let key = boss.map_or(&*lineup.key, |boss| Reference::parse(&boss.formation).key);
        let (formation, boss) =
            (entry(format!("formations.{key}")), boss.map(|_| entry(format!("bosses.{}", lineup.key))));

        let mut facts = Vec::from_iter(boss.as_ref().map(|boss| boss.fact("formation", key)));
        for (index, wave) in lineup.waves.iter().enumerate() {
            let path = index.checked_sub(1).map_or("monsters".to_owned(), |later| format!("waves[{later}]"));
            let (name, source) = (format!("wave {}", index + 1), formation.written(&path).unwrap_or_default());
            facts.push(Fact::new(&name, self.keys(&wave.monsters), &source));
            facts.extend(wave.refill.as_ref().map(|refill| {
                let rule = json!({ "count": refill.count, "max_standing": refill.max_standing });
                Fact::new(&format!("{name} refill"), rule, source)
            }));
        }
        facts.push(match lineup.scripted && !battle.formations.get(key)?.scripted {
            true => Fact::new("scripted", true, "a `no_escape` boss names the formation"),
            false => formation.fact("scripted", lineup.scripted),
        });
        if let Some(boss) = &boss {
            let items = lineup.reward_items.iter().map(|it| format!("{} x{}", content.items.name(it.item), it.count));
            facts.extend([
                boss.fact("once", lineup.once),
                boss.fact("reward_gold", lineup.reward_gold),
                boss.fact("reward_items", Vec::from_iter(items)),
            ]);
        }
        facts.extend(lineup.cues.iter().map(|(kind, cue)| {
            boss.as_ref().filter(|boss| boss.written(kind).is_some()).unwrap_or(&formation).fact(kind, cue)
        }));
        let stated = self.legaia.program.intended_level(lineup.monsters());
        let source = if stated.is_some() { "a script's `intended_level`" } else { "judged from its strongest monster" };
        facts.push(Fact::new("suited_level", self.legaia.level_of(lineup), source));
        Some(facts)
    }

    pub(in crate::games::legaia) fn scene(&self, scene: &str) -> Option<Vec<Fact>> {
        let (legaia, content) = (self.legaia, &self.legaia.content);
        let (table, record) = (legaia.encounters.get(scene), content.catalog.scenes.get(scene));
        let entry = table.and_then(|table| {
            let pack = self.world.pack(&table.pack)?;
            let index = legaia
                .battle_files
                .get(&table.pack)?
                .encounters
                .iter()
                .rposition(|encounter| encounter.scene == scene)?;
            Some(Entry { pack, file: BATTLE, path: format!("encounters[{index}]") })
        });
        let layers = self.layers(entry, |catalog| json!(catalog.scenes.get(scene)));
        let steps = table.and_then(|table| table.steps).or(record.map(|record| record.steps));
        let mut facts = vec![layers.fact("steps", steps)];
        if let (Some(table), Some(entry)) = (table, &layers.entry) {
            let weighted = table
                .formations
                .iter()
                .map(|(place, weight)| json!({ "formation": legaia.lineups[*place].key, "weight": weight }));
            facts.push(entry.fact("formations", Vec::from_iter(weighted)));
            facts.extend(table.steps.is_none().then(|| entry.fact("retail_weight", table.retail_weight)));
        }
        facts.extend(record.filter(|_| table.is_none_or(|table| table.retail_weight > 0)).map(|record| {
            let name = |id| content.catalog.monsters.get(id).map_or("", |monster| monster.name.as_str());
            let formations = record.formations.iter().map(|ids| Vec::from_iter(ids.iter().map(name)).join(" + "));
            layers.recorded("retail_formations", "formations", Vec::from_iter(formations))
        }));
        Some(facts)
    }
}
