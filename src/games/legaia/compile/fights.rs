//! Formations, bosses and encounter tables.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::{Compiler, TomlPath};
use crate::battle::{Refill, Template, Wave};
use crate::games::legaia::format::schema::{self, Arrival, BATTLE, MonsterRef};
use crate::games::legaia::rules::{Content, Stack, suited_level};
use crate::text;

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
    /// The pack gave no label, so `label` is the formation's key.
    pub(crate) is_unlabelled: bool,
    pub(crate) waves: Vec<Wave>,
    pub(crate) scripted: bool,
    pub(crate) once: bool,
    pub(crate) reward_items: Vec<Stack>,
    pub(crate) reward_gold: i64,
    /// The `stage` and `music` events that open the fight.
    pub(crate) cues: Vec<(&'static str, Value)>,
}

impl Lineup {
    /// `pack:key`, or the bare key of a line-up that no pack defines.
    pub(crate) fn qualified(&self) -> String {
        match &self.pack {
            Some(pack) => format!("{pack}:{}", self.key),
            None => self.key.clone(),
        }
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
    /// Each formation's index among the line-ups, with its weight.
    pub(crate) formations: Vec<(usize, u32)>,
    /// The weight of the fight that the retail game would pick. It is 0 if the table has its own `steps`.
    pub(crate) retail_weight: u32,
    pub(crate) steps: Option<[u16; 2]>,
}

impl EncounterTable {
    pub(crate) fn total_weight(&self) -> i64 {
        let of_formations: i64 = self.formations.iter().map(|&(_, weight)| i64::from(weight)).sum();
        of_formations + i64::from(self.retail_weight)
    }
}

/// The index among the line-ups of each of a pack's formations, by `pack:key`.
type FormationIndices = BTreeMap<String, usize>;

impl Compiler<'_> {
    pub(super) fn add_fights(&mut self) {
        let formation_indices = self.add_formations();
        for (key, boss) in &self.pack.battle.bosses {
            if let Some(&index) = formation_indices.get(&self.qualified(&boss.formation)) {
                let formation = self.compiled.lineups[index].clone();
                self.add_boss(key, boss, formation);
            }
        }
        for (index, encounter) in self.pack.battle.encounters.iter().enumerate() {
            self.add_encounter(encounter, &formation_indices, &TomlPath::new(BATTLE, "encounters").index(index));
        }
    }

    fn add_formations(&mut self) -> FormationIndices {
        let battle = &self.pack.battle;
        let no_escape_bosses = battle.bosses.values().filter(|boss| boss.no_escape);
        let no_escape: BTreeSet<String> = no_escape_bosses.map(|boss| self.qualified(&boss.formation)).collect();
        let mut indices = FormationIndices::new();
        for (key, formation) in &battle.formations {
            let qualified = self.qualified(key);
            let mut lineup = Lineup {
                kind: LineupKind::Formation,
                pack: Some(self.pack.id().to_owned()),
                key: key.clone(),
                label: formation.label.as_ref().unwrap_or(key).clone(),
                is_unlabelled: formation.label.is_none(),
                waves: self.waves_of(formation, &TomlPath::new(BATTLE, "formations").key(key)),
                scripted: formation.scripted || no_escape.contains(&qualified),
                ..Lineup::default()
            };
            lineup.set_cue("stage", formation.stage.as_ref());
            indices.insert(qualified, self.compiled.lineups.len());
            self.compiled.lineups.push(lineup);
        }
        indices
    }

    /// The opening monsters are the first wave.
    fn waves_of(&mut self, formation: &schema::Formation, at: &TomlPath) -> Vec<Wave> {
        let opening = self.find_monsters(&formation.monsters, &at.key("monsters"));
        let mut waves = vec![Wave { monsters: opening, refill: None }];
        for (index, wave) in formation.waves.iter().enumerate() {
            let monsters = self.find_monsters(&wave.monsters, &at.key("waves").index(index).key("monsters"));
            let refill = match wave.arrival {
                Arrival::Wipe => None,
                Arrival::Refill => Some(Refill { count: wave.arrivals(), max_standing: wave.standing_cap() }),
            };
            waves.push(Wave { monsters, refill });
        }
        waves
    }

    fn find_monsters(&mut self, monsters: &[MonsterRef], at: &TomlPath) -> Vec<Template> {
        let mut templates = Vec::new();
        for monster in monsters {
            let content = &self.compiled.content;
            let found = match monster {
                MonsterRef::Pack(key) => content.find_monster(&self.qualified(key), None).map_err(String::from),
                MonsterRef::Retail(retail) => content.retail_monster(retail.id.into()),
            };
            templates.extend(self.ok_or_report(found, at));
        }
        templates
    }

    fn add_boss(&mut self, key: &str, boss: &schema::Boss, formation: Lineup) {
        let at = TomlPath::new(BATTLE, "bosses").key(key);
        let mut lineup = Lineup {
            kind: LineupKind::Boss,
            key: key.to_owned(),
            once: boss.once,
            reward_items: self.find_stacks(&boss.reward_items, &at.key("reward_items")),
            reward_gold: boss.reward_gold.into(),
            ..formation
        };
        lineup.set_cue("stage", boss.stage.as_ref());
        lineup.set_cue("music", boss.music.as_ref());
        self.compiled.lineups.push(lineup);
    }

    fn add_encounter(&mut self, encounter: &schema::Encounter, formation_indices: &FormationIndices, at: &TomlPath) {
        if encounter.steps.is_none() {
            self.warn_unless_retail_scene(&encounter.scene, &at.key("scene"));
        }
        let mut formations = Vec::new();
        for entry in &encounter.formations {
            if let Some(&index) = formation_indices.get(&self.qualified(&entry.formation)) {
                formations.push((index, entry.weight));
            }
        }
        let table = EncounterTable {
            pack: self.pack.id().to_owned(),
            formations,
            retail_weight: if encounter.steps.is_some() { 0 } else { encounter.retail_weight },
            steps: encounter.steps,
        };
        self.compiled.encounters.insert(encounter.scene.clone(), table);
    }

    fn warn_unless_retail_scene(&mut self, scene: &str, at: &TomlPath) {
        let scenes = &self.compiled.content.catalog.scenes;
        if scenes.contains_key(scene) {
            return;
        }
        let mut help = "give it `steps = [40, 120]`".to_owned();
        if let Some(near) = text::nearest(scene, scenes.keys()) {
            help += &format!(", or did you mean `{near}`?");
        }
        self.warn("no fight ever comes in this scene, which has no retail rate and no `steps`", help, at);
    }
}
