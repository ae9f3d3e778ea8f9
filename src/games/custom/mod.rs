//! A game whose rules are a Lua `ruleset`. Each ruleset of the loaded packs becomes one [`CustomGame`].
//!
//! ```lua
//! ruleset "duel" { party = { "knight" }, ... }       -- the game, and the party of a new campaign
//! creature "knight" { ruleset = "duel", hp = 30 }
//! creature "rat" { ruleset = "duel", hp = 5 }        -- `bosswright fight PACK rat,rat` needs no more
//! fight "cellar" { ruleset = "duel", monsters = { "rat" } }
//! ```
//!
//! The script layer plays the turns. This folder says who takes part, and carries the party between fights.

mod lineup;
mod list;
mod party;
mod saves;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::battle::{DrawRule, Template, Vocabulary};
use crate::engine::kept_party::KeptParty;
use crate::engine::lineup::Lineup;
use crate::engine::listing::Listed;
use crate::engine::sheet::SheetFault;
use crate::engine::system::{FightKey, FightName, Figure, GameFacts, GameSystem, MonsterKey};
use crate::engine::walk::WeightedFights;
use crate::engine::{Error, Kind, PartySheet, Progress, Scene, World};
use crate::pack::Override;
use crate::pack::limits::LEVELS;
use crate::script::{Hero, LuaFight, LuaScene, PartyRules, Program};
use crate::text::{self, Unknown};

/// Each line-up and each scene has a copy of its game, because each has its own idea of a new party.
pub(super) struct CustomGame {
    program: Arc<Program>,
    /// The ruleset's place in the program.
    ruleset: usize,
    /// The heroes of a party that lists none.
    usual_heroes: Vec<Template>,
    /// The level that the heroes are meant to have, if the fight or the scene gives one.
    stated_level: Option<u8>,
    /// In a walk, the party goes from fight to fight even if the ruleset has no `party`.
    always_keeps_party: bool,
}

impl CustomGame {
    /// One game for each ruleset that has a creature or a fight.
    pub(super) fn all(program: &Arc<Program>) -> impl Iterator<Item = CustomGame> {
        let mut rulesets: BTreeSet<usize> = program.declared_creatures().map(|creature| creature.ruleset).collect();
        rulesets.extend(program.fights.iter().map(|fight| fight.ruleset));
        rulesets.into_iter().map(|ruleset| CustomGame {
            program: Arc::clone(program),
            ruleset,
            usual_heroes: Vec::new(),
            stated_level: None,
            always_keeps_party: false,
        })
    }

    /// A copy whose usual heroes are the ruleset's `party`, or else the `party` of `fight`.
    fn copy_for(&self, fight: &LuaFight, stated_level: Option<u8>) -> CustomGame {
        let usual_heroes = if self.has_party() { &self.rules().heroes } else { &fight.party };
        CustomGame {
            program: Arc::clone(&self.program),
            ruleset: self.ruleset,
            usual_heroes: usual_heroes.clone(),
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

    /// Whether the ruleset has a `party`. Without one, each fight brings its own.
    fn has_party(&self) -> bool {
        !self.rules().heroes.is_empty()
    }

    fn vocabulary(&self) -> &Vocabulary {
        self.program.vocabulary(Some(self.ruleset))
    }

    /// The stated level, or else the highest level that a usual hero is declared with.
    fn suited_level(&self) -> u8 {
        if let Some(level) = self.stated_level {
            return level;
        }
        let levels = self.usual_heroes.iter().map(|hero| Hero::new(&self.program, *hero, None).level);
        levels.max().unwrap_or(1).clamp(1, (*LEVELS.end()).into()) as u8
    }

    /// This ruleset's fights, each with its place among the fights of all rulesets.
    fn own_fights(&self) -> impl Iterator<Item = (usize, &LuaFight)> {
        self.program.fights.iter().enumerate().filter(|(_, fight)| fight.ruleset == self.ruleset)
    }

    /// This ruleset's creatures, each with its key.
    fn creatures(&self) -> impl Iterator<Item = (&str, Template)> {
        let own = self.program.declared_creatures().filter(|creature| creature.ruleset == self.ruleset);
        own.map(|creature| (creature.key.as_str(), creature.template()))
    }

    fn scenes(&self) -> impl Iterator<Item = &LuaScene> {
        self.program.scenes.iter().filter(|scene| scene.ruleset == self.ruleset)
    }

    /// `None` if the scene has no fights.
    fn scene(&self, scene: &LuaScene) -> Option<Scene> {
        let (first_fight, _) = scene.fights.first()?;
        let mut fights = Vec::new();
        let mut total_weight = 0;
        for (fight, weight) in &scene.fights {
            fights.push((self.lineup_of(fight.clone()), *weight));
            total_weight += i64::from(*weight);
        }
        let highest_stated_level = fights.iter().filter_map(|(lineup, _)| lineup.stated_level).max();
        let mut game = self.copy_for(first_fight, scene.level.or(highest_stated_level));
        game.always_keeps_party = true;
        Some(Scene {
            name: scene.key.clone(),
            suited_level: game.suited_level(),
            system: Arc::new(game),
            steps: scene.steps,
            gear_changes_steps: false,
            draw_rule: DrawRule::Unbiased,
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
        if self.has_party() {
            facts.saved_defeat_note = Some("a party that has all fallen is saved with 1 HP");
        }
        facts
    }

    fn fights(&self) -> Vec<FightKey<'_>> {
        let own = self.own_fights();
        own.map(|(order, fight)| FightKey { kind: Kind::Fight, pack: None, key: &fight.key, order }).collect()
    }

    fn find_fight(self: Arc<Self>, name: FightName, _from: Option<&str>) -> Option<Result<Arc<Lineup>, String>> {
        let (_, fight) = self.own_fights().find(|(_, fight)| fight.key == name.key)?;
        Some(Ok(self.lineup_of(fight.clone())))
    }

    fn monsters(&self) -> Vec<MonsterKey<'_>> {
        self.creatures().map(|(key, template)| MonsterKey { template, pack: None, key }).collect()
    }

    fn find_monster(&self, name: &str, from: Option<&str>) -> Option<Result<Template, Unknown>> {
        match self.program.find_foe(name, from)? {
            Ok(creature) if creature.ruleset == self.ruleset => Some(Ok(creature.template())),
            Ok(_) => None,
            Err(unknown) => Some(Err(unknown)),
        }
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
        if gives_only_a_level && !self.has_party() && !self.always_keeps_party {
            party::read_level("level", written.level)?;
            return Ok(None);
        }
        // Unless the fight states a level, each hero has the level that its creature is declared with.
        let level = if self.stated_level.is_some() { Some(level.into()) } else { None };
        let party = self.party_of(written, level)?;
        Ok(Some(self.sheet_of(&party).into()))
    }

    fn give(&self, party: &PartySheet, name: &str) -> Result<PartySheet, String> {
        self.with_gift(party, name)
    }

    fn hero_name<'a>(&'a self, key: &'a str) -> &'a str {
        self.program.find_creature(key).map_or(key, |creature| &creature.name)
    }

    fn scene_names(&self) -> Vec<&str> {
        self.scenes().map(|scene| scene.key.as_str()).collect()
    }

    fn find_scene(self: Arc<Self>, name: &str) -> Option<Result<Scene, Error>> {
        let declared = self.scenes().find(|scene| scene.key == name)?;
        self.scene(declared).map(Ok)
    }

    fn listed<'a>(&'a self, world: &'a World, kind: Kind) -> Vec<Listed<'a>> {
        self.entries(world, kind)
    }

    /// `path` is `monsters.KEY.FIGURE` or `creatures.KEY.FIGURE`.
    fn find_figure(&self, path: &Override, owner: Option<&str>) -> Option<Result<Figure, String>> {
        if owner.is_some() || !matches!(path.key(0), Some("monsters" | "creatures")) {
            return None;
        }
        let key = path.key(1)?;
        let creature = self.program.find_creature(key).ok()?;
        if creature.ruleset != self.ruleset {
            return None;
        }
        let name = if path.segments().len() == 3 { path.key(2).unwrap_or_default() } else { "" };
        let figures = self.program.creature_figures(creature);
        let Some(value) = figures.get(name) else { return Some(Err(text::unknown("figure", name, figures.keys()))) };
        Some(Ok(Figure {
            value: value.as_f64(),
            bounds: None,
            declaration: Some(format!("creature {key:?}")),
            data_place: creature.data_places.get(name).cloned(),
        }))
    }

    fn action_names(&self) -> Vec<&str> {
        self.program.action_names(self.ruleset)
    }

    fn take_away(&self, party: &mut PartySheet, kind: &str) {
        if kind == "item"
            && let Some(bag) = &mut party.bag
        {
            bag.clear();
        }
    }
}
