//! What a scene rolls: retail's fights, a pack's, or both.

use std::sync::Arc;

use super::Legaia;
use crate::battle::{DrawRule, Template};
use crate::engine::scene::WeightedFights;
use crate::engine::{Error, Scene};
use crate::games::legaia::compile::Lineup;
use crate::games::legaia::rules::suited_level;
use crate::pack::Diagnostic;

/// How often a scene's fights come, and what the catalog has to say of them.
#[derive(Default)]
struct Rate {
    steps: [u16; 2],
    retail_fights: Vec<Lineup>,
    stand_ins: Vec<String>,
}

impl Legaia {
    pub(super) fn scene(self: &Arc<Self>, name: &str) -> Result<Scene, Error> {
        let table = self.encounters.get(name);
        let meets_retail_fights = table.is_none_or(|table| table.retail_weight > 0);
        let steps_of_pack = table.and_then(|table| table.steps);
        let rate = match steps_of_pack {
            Some(steps) => Rate { steps, ..Rate::default() },
            None => self.retail_rate(name, meets_retail_fights)?,
        };

        let mut monsters_met: Vec<Template> = Vec::new();
        let mut overrides = None;
        if let Some(table) = table {
            let mut fights = Vec::new();
            for (place, weight) in &table.formations {
                let lineup = &self.lineups[*place];
                monsters_met.extend(lineup.monsters());
                fights.push((self.engine_lineup(lineup.clone(), name), *weight));
            }
            overrides = Some(WeightedFights { fights, total_weight: table.total_weight() });
        }
        if meets_retail_fights {
            monsters_met.extend(rate.retail_fights.iter().flat_map(Lineup::monsters));
        }
        Ok(Scene {
            name: name.to_owned(),
            system: self.clone(),
            suited_level: suited_level(&self.content, monsters_met),
            level_reason: "suits this scene",
            steps: rate.steps,
            gear_changes_steps: steps_of_pack.is_none(),
            draw_rule: DrawRule::Remainder,
            fights: rate.retail_fights.into_iter().map(|lineup| self.engine_lineup(lineup, name)).collect(),
            overrides,
            stand_ins: rate.stand_ins,
        })
    }

    fn retail_rate(&self, scene: &str, meets_retail_fights: bool) -> Result<Rate, Diagnostic> {
        let Some(record) = self.content.catalog.scenes.get(scene) else {
            let no_rate = Diagnostic::error(format!("no fight ever comes in `{scene}`, which has no retail rate"));
            return Err(no_rate.help("give its encounters `steps = [40, 120]`"));
        };
        let mut rate = Rate { steps: record.steps, ..Rate::default() };
        for monster_ids in &record.formations {
            rate.retail_fights.push(self.retail_encounter(monster_ids).map_err(Diagnostic::error)?);
        }
        for key in &record.stand_in {
            if meets_retail_fights || key != "formations" {
                rate.stand_ins.push(format!("the {} of {scene}", key.replace("steps", "encounter rate")));
            }
        }
        Ok(rate)
    }

    /// A random fight against these retail monsters. Its key is their names, joined by commas as a user would type them.
    fn retail_encounter(&self, monster_ids: &[u8]) -> Result<Lineup, String> {
        let mut monsters = Vec::new();
        for id in monster_ids {
            monsters.push(self.content.retail_monster((*id).into())?);
        }
        let names: Vec<String> = monsters.iter().map(|monster| self.content.monster_spelling(*monster)).collect();
        Ok(Lineup { scripted: false, ..self.lineup_of(&names.join(","), monsters)? })
    }
}
