//! A game whose rules are a Lua `ruleset`.

mod lineup;
mod list;
mod party;
mod resume;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::battle::{Template, Vocabulary};
use crate::engine::kept_party::KeptParty;
use crate::engine::listing::Listed;
use crate::engine::save::{ResumeRequest, Resumed};
use crate::engine::sheet::SheetFault;
use crate::engine::system::{FightKey, FightName, Figure, GameFacts, GameSystem, Lineup, MonsterKey};
use crate::engine::walk::WeightedFights;
use crate::engine::{Campaign, Error, Kind, PartySheet, Progress, Scene, World};
use crate::pack::Override;
use crate::pack::limits::LEVELS;
use crate::script::{Hero, LuaFight, LuaScene, PartyRules, Program};
use crate::text::{self, Unknown};

/// Each line-up and scene has a copy with its own idea of a new party.
pub(super) struct CustomGame {
    program: Arc<Program>,
    ruleset: usize,
    /// The heroes of a party that lists none.
    usual: Vec<Template>,
    /// The level that they are meant to have, if one is given.
    stated_level: Option<u8>,
    /// In a walk, the party goes from fight to fight even if the ruleset has none.
    always_keeps_party: bool,
}

impl CustomGame {
    /// One for each ruleset that has a creature or a fight.
    pub(super) fn all(program: &Arc<Program>) -> impl Iterator<Item = CustomGame> {
        let of_creatures = program.declared_creatures().map(|creature| creature.ruleset);
        let rulesets: BTreeSet<usize> = of_creatures.chain(program.fights.iter().map(|fight| fight.ruleset)).collect();
        let game = |ruleset| CustomGame {
            program: Arc::clone(program),
            ruleset,
            usual: Vec::new(),
            stated_level: None,
            always_keeps_party: false,
        };
        rulesets.into_iter().map(game)
    }

    fn as_seen_by(&self, fight: &LuaFight, stated_level: Option<u8>) -> CustomGame {
        let usual = Some(&self.rules().heroes).filter(|heroes| !heroes.is_empty()).unwrap_or(&fight.party).clone();
        CustomGame {
            program: Arc::clone(&self.program),
            ruleset: self.ruleset,
            usual,
            stated_level,
            always_keeps_party: false,
        }
    }

    fn name(&self) -> &str {
        self.program.ruleset_name(self.ruleset)
    }

    fn rules(&self) -> &PartyRules {
        self.program.party_rules(self.ruleset)
    }

    fn vocabulary(&self) -> &Vocabulary {
        self.program.vocabulary(Some(self.ruleset))
    }

    fn suited_level(&self) -> u8 {
        let highest = self.usual.iter().map(|hero| Hero::new(&self.program, *hero, None).level).max();
        self.stated_level.unwrap_or(highest.unwrap_or(1).clamp(1, (*LEVELS.end()).into()) as u8)
    }

    /// Each with its place among all rulesets' fights.
    fn own_fights(&self) -> impl Iterator<Item = (usize, &LuaFight)> {
        self.program.fights.iter().enumerate().filter(|(_, fight)| fight.ruleset == self.ruleset)
    }

    fn creatures(&self) -> impl Iterator<Item = (&str, Template)> {
        let own = self.program.declared_creatures().filter(|creature| creature.ruleset == self.ruleset);
        own.map(|creature| (creature.key.as_str(), creature.template()))
    }

    fn scenes(&self) -> impl Iterator<Item = &LuaScene> {
        self.program.scenes.iter().filter(|scene| scene.ruleset == self.ruleset)
    }

    fn scene(&self, scene: &LuaScene) -> Option<Scene> {
        let fights = Vec::from_iter(scene.fights.iter().map(|(it, weight)| (self.lineup_of(it.clone()), *weight)));
        let level = scene.level.or_else(|| fights.iter().filter_map(|(fight, _)| fight.stated_level()).max());
        let game = CustomGame { always_keeps_party: true, ..self.as_seen_by(&scene.fights.first()?.0, level) };
        let total_weight = fights.iter().map(|(_, weight)| i64::from(*weight)).sum();
        Some(Scene {
            name: scene.key.clone(),
            suited_level: game.suited_level(),
            system: Arc::new(game),
            steps: scene.steps,
            has_own_rate: false,
            fights: Vec::new(),
            overrides: Some(WeightedFights { fights, total_weight }),
            stand_ins: Vec::new(),
        })
    }
}

impl GameSystem for CustomGame {
    fn facts(&self) -> GameFacts<'_> {
        let mut facts = GameFacts::new(&self.program);
        facts.ruleset = Some(self.ruleset);
        facts.party_tag = Some(self.name());
        if !self.rules().heroes.is_empty() {
            facts.saved_defeat_note = Some("a party that has all fallen is saved with 1 HP; add --rest next time");
        }
        facts
    }

    fn fights(&self) -> Vec<FightKey<'_>> {
        let own = self.own_fights();
        own.map(|(order, fight)| FightKey { kind: Kind::Fight, pack: None, key: &fight.key, order }).collect()
    }

    fn find_fight(self: Arc<Self>, name: FightName, _: Option<&str>) -> Option<Result<Arc<Lineup>, String>> {
        let (_, fight) = self.own_fights().find(|(_, fight)| fight.key == name.key)?;
        Some(Ok(self.lineup_of(fight.clone())))
    }

    fn monsters(&self) -> Vec<MonsterKey<'_>> {
        self.creatures().map(|(key, template)| MonsterKey { template, pack: None, key }).collect()
    }

    fn find_monster(&self, name: &str, from: Option<&str>) -> Option<Result<Template, Unknown>> {
        let found = self.program.find_foe(name, from)?;
        found.map(|creature| (creature.ruleset == self.ruleset).then(|| creature.template())).transpose()
    }

    fn fight_against(self: Arc<Self>, name: &str, monsters: Vec<Template>) -> Result<Arc<Lineup>, String> {
        Ok(self.lineup_of(self.program.fight_against(self.ruleset, name, monsters)?))
    }

    fn read_party(
        &self,
        written: &PartySheet,
        level: u8,
        _progress: Option<&Progress>,
    ) -> Result<Option<KeptParty>, SheetFault> {
        let gives_only_a_level = *written == PartySheet { level: written.level, ..PartySheet::default() };
        if gives_only_a_level && self.rules().heroes.is_empty() && !self.always_keeps_party {
            return party::read_level("level", written.level).map(|_| None);
        }
        Ok(Some(self.sheet_of(&self.party_of(written, self.stated_level.map(|_| level.into()))?).into()))
    }

    fn resume(&self, saved: Campaign, request: &ResumeRequest) -> Result<Resumed, Error> {
        self.resume_campaign(saved, request)
    }

    fn hero_name<'a>(&'a self, key: &'a str) -> &'a str {
        self.program.find_creature(key).map_or(key, |creature| &creature.name)
    }

    fn scene_names(&self) -> Vec<&str> {
        self.scenes().map(|scene| scene.key.as_str()).collect()
    }

    fn find_scene(self: Arc<Self>, name: &str) -> Option<Result<Scene, Error>> {
        self.scene(self.scenes().find(|scene| scene.key == name)?).map(Ok)
    }

    fn listed<'a>(&'a self, world: &'a World, kind: Kind) -> Vec<Listed<'a>> {
        self.entries(world, kind)
    }

    fn action_names(&self) -> Vec<&str> {
        self.program.action_names(self.ruleset)
    }

    fn give(&self, party: &PartySheet, name: &str) -> Result<PartySheet, String> {
        self.with_gift(party, name)
    }

    fn take_away(&self, party: &mut PartySheet, kind: &str) {
        party.bag.iter_mut().filter(|_| kind == "item").for_each(|bag| bag.clear());
    }

    fn find_figure(&self, path: &Override, owner: Option<&str>) -> Option<Result<Figure, String>> {
        let key = path.key(1).filter(|_| owner.is_none() && matches!(path.key(0), Some("monsters" | "creatures")))?;
        let creature = self.program.find_creature(key).ok().filter(|creature| creature.ruleset == self.ruleset)?;
        let name = path.key(2).filter(|_| path.segments().len() == 3).unwrap_or_default();
        let figures = self.program.creature_figures(creature);
        let value = figures.get(name).ok_or_else(|| text::unknown("figure", name, figures.keys()));
        let declaration = Some(format!("creature {key:?}"));
        let data_place = creature.data_places.get(name).cloned();
        Some(value.map(|value| Figure { value: value.as_f64(), bounds: None, declaration, data_place }))
    }
}
