//! What is common to the games that scripts declare, whether Lua or Rust plays their turns.
//!
//! ```lua
//! ruleset "duel" { party = { "knight" }, ... }       -- the game, and the party of a new campaign
//! creature "knight" { ruleset = "duel", hp = 30 }
//! creature "rat" { ruleset = "duel", hp = 5 }        -- `bosswright fight PACK rat,rat` needs no more
//! fight "cellar" { ruleset = "duel", monsters = { "rat" } }
//! ```
//!
//! This folder says who takes part, and carries the party between fights. A game's own folder gives it [`TurnRules`].

mod extras;
mod journal;
mod level;
mod lineup;
mod list;
mod party;
mod saves;

use std::rc::Rc;
use std::sync::Arc;

use crate::battle::{DrawRule, Ruleset, Status, Template, Vocabulary};
use crate::engine::kept_party::KeptParty;
use crate::engine::lineup::Lineup;
use crate::engine::listing::{JournalEntry, Listed};
use crate::engine::scene::WeightedFights;
use crate::engine::sheet::SheetFault;
use crate::engine::system::{Extra, FightKey, FightName, Figure, GameFacts, GameSystem, LevelReward, MonsterKey, Ware};
use crate::engine::{Error, Kind, PartySheet, Progress, Scene, World};
use crate::pack::Override;
use crate::pack::limits::LEVELS;
use crate::script::{
    CREATURE_SECTIONS, Entry, FightingParty, Hero, LuaFight, LuaScene, PartyRules, Program, sections_named,
};
use crate::text::{self, Unknown};

/// How a declared game plays its turns.
pub(super) trait TurnRules: Send + Sync {
    fn for_fight(self: Arc<Self>, party: FightingParty) -> Rc<dyn Ruleset>;

    /// Whether auto-play may draw random numbers.
    fn auto_play_draws(&self) -> bool;

    /// The `kind` of the order that guards.
    fn guard_kind(&self) -> Option<&'static str> {
        None
    }

    /// A status that ends as its holder's next turn comes.
    fn status_ending_at_turn(&self) -> Option<Status> {
        None
    }

    /// Whether the skill or item with this key might do more to a foe than damage.
    fn may_afflict(&self, _key: &str) -> bool {
        true
    }

    /// See [`GameFacts::steps_per_action`].
    fn steps_per_action(&self) -> u64;
}

/// Each line-up and each scene has a copy of its game, because each has its own idea of a new party.
pub(super) struct DeclaredGame {
    program: Arc<Program>,
    /// The ruleset's place in the program.
    ruleset: usize,
    turn_rules: Arc<dyn TurnRules>,
    /// The heroes of a party that lists none.
    usual_heroes: Vec<Template>,
    /// The level that the heroes are meant to have, if the fight or the scene gives one.
    stated_level: Option<u8>,
    /// In a walk, the party goes from fight to fight even if the ruleset has no `party`.
    always_keeps_party: bool,
}

impl DeclaredGame {
    pub(super) fn new(program: &Arc<Program>, ruleset: usize, turn_rules: Arc<dyn TurnRules>) -> DeclaredGame {
        DeclaredGame {
            program: Arc::clone(program),
            ruleset,
            turn_rules,
            usual_heroes: Vec::new(),
            stated_level: None,
            always_keeps_party: false,
        }
    }

    /// A copy whose usual heroes are the ruleset's `party`, or else the `party` of `fight`. A member whom the fight's
    /// list alters is as that list has it.
    fn copy_for(&self, fight: &LuaFight, stated_level: Option<u8>) -> DeclaredGame {
        let mut usual_heroes = if self.has_party() { self.rules().heroes.clone() } else { fight.party.clone() };
        let mut altered: Vec<Template> = fight.party.clone();
        altered.retain(|entrant| self.has_party() && self.program.original(*entrant) != *entrant);
        for hero in &mut usual_heroes {
            let creature = self.program.original(*hero);
            if let Some(index) = altered.iter().position(|entrant| self.program.original(*entrant) == creature) {
                *hero = altered.remove(index);
            }
        }
        DeclaredGame {
            usual_heroes,
            stated_level,
            ..DeclaredGame::new(&self.program, self.ruleset, Arc::clone(&self.turn_rules))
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

    /// An entry of this game's data, if it is a native game.
    fn own_entry(&self, sections: &[&str], name: &str) -> Option<&Entry> {
        self.program.find_entry(sections, name).filter(|entry| entry.ruleset == self.ruleset)
    }

    /// The number that `path` leads to in a native game's data.
    fn written_figure(&self, path: &Override) -> Option<Figure> {
        let entry = self.program.find_entry(sections_named(path.key(0)?), path.key(1)?)?;
        let keys: Option<Vec<&str>> = (2..path.segments().len()).map(|step| path.key(step)).collect();
        let written = entry.value(&keys?.join(".")).filter(|_| entry.ruleset == self.ruleset)?;
        let data_place = self.program.place_of_value(written);
        Some(Figure { value: Some(written.value.as_f64()?), data_place, ..Figure::default() })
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
        let usual_fight = if self.has_party() { &LuaFight::default() } else { first_fight };
        let stated_level = scene.level.or(highest_stated_level);
        let mut game = self.copy_for(usual_fight, stated_level);
        game.always_keeps_party = true;
        Some(Scene {
            name: scene.key.clone(),
            suited_level: game.suited_level(),
            level_reason: if stated_level.is_some() { "is intended for this scene" } else { level::NONE_KNOWN },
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

/// The name for people that an entry gives, if it gives one.
fn name_in(entry: Option<&Entry>) -> Option<&str> {
    entry?.value("name")?.value.as_str()
}

impl GameSystem for DeclaredGame {
    fn facts(&self) -> GameFacts<'_> {
        let mut facts = GameFacts::new(&self.program);
        facts.ruleset = Some(self.ruleset);
        facts.party_tag = Some(self.name());
        facts.guard_kind = self.turn_rules.guard_kind();
        facts.steps_per_action = self.turn_rules.steps_per_action();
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

    fn camp(self: Arc<Self>) -> Arc<Lineup> {
        self.camp_lineup()
    }

    fn find_ware(&self, name: &str, _from: Option<&str>) -> Result<Ware, String> {
        let entry = self.own_entry(&["items", "gear"], name);
        let key = entry.map_or(name, |entry| &entry.key);
        self.rules().check_item(key)?;
        let price = self.rules().prices.get(key).copied();
        Ok(Ware { key: key.to_owned(), name: name_in(entry).unwrap_or(key).to_owned(), price })
    }

    fn level_rewards(&self, party: &KeptParty) -> Vec<LevelReward> {
        let mut rewards = Vec::new();
        for hero in &party.heroes {
            let Ok(creature) = self.program.find_creature(&hero.name) else { continue };
            for (skill, level) in &creature.skills {
                rewards.push(LevelReward {
                    level: *level,
                    hero: Some(creature.name.clone()),
                    name: name_in(self.own_entry(&["skills"], skill)).unwrap_or(skill).to_owned(),
                    place: None,
                    is_earned: hero.level >= Some(*level) || hero.skills.contains(skill),
                });
            }
        }
        rewards
    }

    fn journal(&self, party: &KeptParty, _: &Progress) -> Vec<JournalEntry> {
        party.heroes.iter().flat_map(|hero| self.journal_of(hero)).collect()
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

    /// `path` is `monsters.KEY.FIGURE` or `creatures.KEY.FIGURE`, or leads to any number in a native game's data.
    fn find_figure(&self, path: &Override, owner: Option<&str>) -> Option<Result<Figure, String>> {
        if owner.is_none()
            && let Some(figure) = self.written_figure(path)
        {
            return Some(Ok(figure));
        }
        if owner.is_some() || !matches!(path.key(0), Some("monsters" | "creatures" | "heroes")) {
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
        // A change to the class would reach every creature of the class.
        let class = self.program.find_entry(&CREATURE_SECTIONS, key).and_then(|entry| entry.value("class"));
        let data_place = match class {
            Some(class) => self.program.place_of_value(class),
            None => creature.data_places.get(name).cloned(),
        };
        let declaration = Some(format!("creature {key:?}"));
        Some(Ok(Figure { value: value.as_f64(), bounds: None, declaration, data_place, is_inherited: class.is_some() }))
    }

    fn action_names(&self) -> Vec<&str> {
        self.program.action_names(self.ruleset)
    }

    fn extras(&self, party: &PartySheet) -> Vec<Extra> {
        self.party_of(party, None).map(|party| self.lacked_by(&party)).unwrap_or_default()
    }
}
