//! What a scene rolls: retail's fights, a pack's, or both.

use std::sync::Arc;

use super::Legaia;
use crate::engine::walk::WeightedFights;
use crate::engine::{Error, Scene};
use crate::games::legaia::compile::Lineup;
use crate::games::legaia::rules::suited_level;
use crate::pack::Diagnostic;

impl Legaia {
    pub(super) fn scene(self: &Arc<Self>, name: &str) -> Result<Scene, Error> {
        let table = self.encounters.get(name);
        let meets_retail = table.is_none_or(|table| table.retail_weight > 0);
        let (steps, retail, stand_ins) = match (table.and_then(|it| it.steps), self.content.catalog.scenes.get(name)) {
            (Some(steps), _) => (steps, Vec::new(), Vec::new()),
            (None, Some(record)) => {
                let retail = record.formations.iter().map(|ids| self.retail_encounter(ids));
                let marks = record.stand_in.iter().filter(|mark| meets_retail || *mark != "formations");
                let stand_ins = marks.map(|mark| format!("the {} of {name}", mark.replace("steps", "encounter rate")));
                (record.steps, retail.collect::<Result<_, _>>().map_err(Diagnostic::error)?, stand_ins.collect())
            }
            (None, None) => {
                let no_rate = Diagnostic::error(format!("no fight ever comes in `{name}`, which has no retail rate"));
                return Err(no_rate.help("give its encounters `steps = [40, 120]`").into());
            }
        };
        let of_pack =
            table.iter().flat_map(|it| &it.formations).map(|(place, weight)| (&self.lineups[*place], *weight));
        let met = of_pack.clone().map(|(lineup, _)| lineup).chain(retail.iter().filter(|_| meets_retail));
        Ok(Scene {
            name: name.to_owned(),
            system: self.clone(),
            suited_level: suited_level(&self.content, met.flat_map(Lineup::monsters)),
            steps,
            has_own_rate: table.is_none_or(|it| it.steps.is_none()),
            overrides: table.map(|table| WeightedFights {
                fights: of_pack.map(|(lineup, weight)| (self.engine_lineup(lineup.clone(), name), weight)).collect(),
                total_weight: table.total_weight(),
            }),
            fights: retail.into_iter().map(|lineup| self.engine_lineup(lineup, name)).collect(),
            stand_ins,
        })
    }

    /// Its key is what names it as a fight.
    fn retail_encounter(&self, ids: &[u8]) -> Result<Lineup, String> {
        let monsters = ids.iter().map(|id| self.content.retail_monster((*id).into())).collect::<Result<Vec<_>, _>>()?;
        let names: Vec<String> = monsters.iter().map(|monster| self.content.monster_spelling(*monster)).collect();
        Ok(Lineup { scripted: false, ..self.lineup_of(&names.join(","), monsters)? })
    }
}
