//! Formations, bosses and encounter tables.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::Compiler;
use crate::battle::{Refill, Template, Wave};
use crate::games::legaia::format::schema::{self, Arrival, BATTLE, MonsterRef};
use crate::games::legaia::rules::{Content, Stack, suited_level};
use crate::pack::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum LineupKind {
    Boss,
    Formation,
    /// Monsters named one by one.
    #[default]
    Monsters,
}

/// The monsters' side of a fight under the retail rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lineup {
    pub(crate) kind: LineupKind,
    pub(crate) pack: Option<String>,
    pub(crate) key: String,
    pub(crate) label: String,
    pub(crate) waves: Vec<Wave>,
    pub(crate) scripted: bool,
    pub(crate) once: bool,
    pub(crate) reward_items: Vec<Stack>,
    pub(crate) reward_gold: i64,
    /// The `stage` and `music` events that open it.
    pub(crate) cues: Vec<(&'static str, Value)>,
}

impl Lineup {
    /// `pack:key`.
    pub(crate) fn qualified(&self) -> String {
        self.pack.as_ref().map_or_else(|| self.key.clone(), |pack| format!("{pack}:{}", self.key))
    }

    pub(crate) fn monsters(&self) -> impl Iterator<Item = Template> + Clone {
        self.waves.iter().flat_map(|wave| wave.monsters.iter().copied())
    }

    pub(crate) fn suited_level(&self, content: &Content) -> u8 {
        suited_level(content, self.monsters())
    }

    fn set_cue(&mut self, kind: &'static str, cue: Option<&impl Serialize>) {
        if let Some(fields) = cue.and_then(|cue| serde_json::to_value(cue).ok()) {
            self.cues.retain(|(known, _)| *known != kind);
            self.cues.push((kind, fields));
        }
    }
}

/// A pack's override of what a scene rolls.
#[derive(Clone, Debug)]
pub(crate) struct EncounterTable {
    pub(crate) pack: String,
    /// Each formation's place among the line-ups, with its weight.
    pub(crate) formations: Vec<(usize, u32)>,
    /// Nothing where the table has its own `steps`.
    pub(crate) retail_weight: u32,
    pub(crate) steps: Option<[u16; 2]>,
}

impl EncounterTable {
    pub(crate) fn total_weight(&self) -> i64 {
        self.formations.iter().map(|(_, weight)| *weight).chain([self.retail_weight]).map(i64::from).sum()
    }
}

impl Compiler<'_> {
    pub(super) fn add_fights(&mut self) {
        let battle = &self.pack.battle;
        let no_escape = battle.bosses.values().filter(|boss| boss.no_escape);
        let no_escape: BTreeSet<String> = no_escape.map(|boss| self.qualified(&boss.formation)).collect();
        let mut places = BTreeMap::new();
        for (key, formation) in &battle.formations {
            let lineup = self.formation(key, formation, no_escape.contains(&self.qualified(key)));
            places.insert(self.qualified(key), self.out.lineups.len());
            self.out.lineups.push(lineup);
        }
        for (key, boss) in &battle.bosses {
            let Some(place) = places.get(&self.qualified(&boss.formation)) else { continue };
            let mut lineup = Lineup {
                kind: LineupKind::Boss,
                key: key.clone(),
                once: boss.once,
                reward_items: self.stacks(&boss.reward_items, (BATTLE, &format!("bosses.{key}.reward_items"))),
                reward_gold: boss.reward_gold.into(),
                ..self.out.lineups[*place].clone()
            };
            lineup.set_cue("stage", boss.stage.as_ref());
            lineup.set_cue("music", boss.music.as_ref());
            self.out.lineups.push(lineup);
        }
        for (index, encounter) in battle.encounters.iter().enumerate() {
            if encounter.steps.is_none() {
                self.warn_unless_retail(&encounter.scene, &format!("encounters[{index}].scene"));
            }
            let entries = encounter.formations.iter();
            let formations =
                entries.filter_map(|entry| Some((*places.get(&self.qualified(&entry.formation))?, entry.weight)));
            let table = EncounterTable {
                pack: self.pack.id().to_owned(),
                formations: formations.collect(),
                retail_weight: if encounter.steps.is_some() { 0 } else { encounter.retail_weight },
                steps: encounter.steps,
            };
            self.out.encounters.insert(encounter.scene.clone(), table);
        }
    }

    fn warn_unless_retail(&mut self, scene: &str, path: &str) {
        let scenes = &self.out.content.catalog.scenes;
        if !scenes.contains_key(scene) {
            let near = crate::text::nearest(scene, scenes.keys()).map(|near| format!(", or did you mean `{near}`?"));
            let help = format!("give it `steps = [40, 120]`{}", near.unwrap_or_default());
            let warning =
                Diagnostic::warning("no fight ever comes in this scene, which has no retail rate and no `steps`");
            self.report(warning.help(help), (BATTLE, path));
        }
    }

    fn formation(&mut self, key: &str, formation: &schema::Formation, no_escape: bool) -> Lineup {
        let path = format!("formations.{key}");
        let mut waves = vec![Wave { monsters: self.templates(&formation.monsters, &path), refill: None }];
        for (index, wave) in formation.waves.iter().enumerate() {
            let refill = Refill { count: wave.arrivals(), max_standing: wave.standing_cap() };
            let monsters = self.templates(&wave.monsters, &format!("{path}.waves[{index}]"));
            waves.push(Wave { monsters, refill: (wave.arrival == Arrival::Refill).then_some(refill) });
        }
        let mut lineup = Lineup {
            kind: LineupKind::Formation,
            pack: Some(self.pack.id().to_owned()),
            key: key.to_owned(),
            label: formation.label.clone().unwrap_or_else(|| key.to_owned()),
            waves,
            scripted: formation.scripted || no_escape,
            ..Lineup::default()
        };
        lineup.set_cue("stage", formation.stage.as_ref());
        lineup
    }

    fn templates(&mut self, monsters: &[MonsterRef], path: &str) -> Vec<Template> {
        let templates = monsters.iter().filter_map(|monster| {
            let found = match monster {
                MonsterRef::Pack(key) => {
                    self.out.content.find_monster(&self.qualified(key), None).map_err(String::from)
                }
                MonsterRef::Retail(retail) => self.out.content.retail_monster(retail.id.into()),
            };
            self.checked(found, (BATTLE, &format!("{path}.monsters")))
        });
        templates.collect()
    }
}
