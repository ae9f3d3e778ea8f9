//! What `list` and `show` say of a declared game's fights, creatures, scenes and data.

use super::DeclaredGame;
use crate::battle::Template;
use crate::engine::listing::Listed;
use crate::engine::{Fact, Kind, Row, World};
use crate::pack::Place;
use crate::script::{CREATURE_SECTIONS, Creature, Hero, LuaFight, LuaScene};

/// The source of a fact that a script gives.
const SCRIPT: &str = "script";

impl DeclaredGame {
    pub(super) fn entries<'a>(&'a self, world: &'a World, kind: Kind) -> Vec<Listed<'a>> {
        let row = |key, name| Row::new(kind, key, name, self.name());
        let mut entries = Vec::new();
        match kind {
            Kind::Fight => {
                for (order, fight) in self.own_fights() {
                    let facts = move |_level| Some(self.fight_facts(fight));
                    entries.push(Listed { order, ..Listed::new(row(&fight.key, &fight.name), facts) });
                }
            }
            Kind::Creature => {
                for (order, creature) in self.program.declared_creatures().enumerate() {
                    if creature.ruleset == self.ruleset {
                        let facts = move |level| self.creature_facts(world, creature.template(), level);
                        entries.push(Listed { order, ..Listed::new(row(&creature.key, &creature.name), facts) });
                    }
                }
            }
            Kind::Hero | Kind::Monster => {
                let is_hero = |creature: &Creature| match self.program.find_entry(&CREATURE_SECTIONS, &creature.key) {
                    Some(entry) => entry.section == "heroes",
                    None => self.is_in_a_party(creature.template()),
                };
                for creature in self.program.declared_creatures().filter(|creature| creature.ruleset == self.ruleset) {
                    if is_hero(creature) == (kind == Kind::Hero) {
                        let facts = move |level| self.creature_facts(world, creature.template(), level);
                        entries
                            .push(Listed { is_repeat: true, ..Listed::new(row(&creature.key, &creature.name), facts) });
                    }
                }
            }
            Kind::Skill | Kind::Item | Kind::Gear | Kind::Class => {
                let own = self.program.entries.iter().filter(|entry| entry.ruleset == self.ruleset);
                entries.extend(
                    own.filter(|entry| entry.section == kind.plural()).map(|entry| world.listed_entry(kind, entry)),
                );
            }
            Kind::Scene => {
                for scene in self.scenes() {
                    entries.push(Listed::new(row(&scene.key, ""), move |_level| Some(self.scene_facts(scene))));
                }
            }
            _ => {}
        }
        entries
    }

    fn is_in_a_party(&self, creature: Template) -> bool {
        let mut heroes = self.own_fights().flat_map(|(_, fight)| &fight.party).chain(&self.rules().heroes);
        heroes.any(|hero| self.program.original(*hero) == creature)
    }

    fn ruleset_fact(&self) -> Fact {
        Fact::new("ruleset", self.name(), SCRIPT)
    }

    fn keys_of(&self, fighters: &[Template]) -> Vec<&str> {
        fighters.iter().map(|fighter| self.program.key_of(*fighter)).collect()
    }

    fn fight_facts(&self, fight: &LuaFight) -> Vec<Fact> {
        let party = if fight.party.is_empty() { &self.rules().heroes } else { &fight.party };
        let mut facts = vec![self.ruleset_fact(), Fact::new("party", self.keys_of(party), SCRIPT)];
        for (number, wave) in (1..).zip(&fight.waves) {
            let name = if number == 1 { "monsters".to_owned() } else { format!("wave {number}") };
            facts.push(Fact::new(&name, self.keys_of(wave), SCRIPT));
        }
        facts
    }

    fn scene_facts(&self, scene: &LuaScene) -> Vec<Fact> {
        let mut facts = vec![self.ruleset_fact(), Fact::new("steps", scene.steps, SCRIPT)];
        for (fight, weight) in &scene.fights {
            facts.push(Fact::new(&format!("weight of {}", fight.key), weight, SCRIPT));
        }
        facts
    }

    fn creature_facts(&self, world: &World, template: Template, level: Option<u8>) -> Option<Vec<Fact>> {
        let program = &self.program;
        let creature = program.creature(template)?;
        let hero = Hero::new(program, template, level.map(i64::from));
        let at_level = program.figures_of(self.ruleset, &hero.bare(program));
        let with_gear = program.figures_of(self.ruleset, &hero.actor(program));

        let entry = program.find_entry(&CREATURE_SECTIONS, &creature.key);
        let mut facts = vec![self.ruleset_fact()];
        for (name, value) in program.creature_figures(creature) {
            let set_flag = world.cite_set(|change| {
                let changed = program.find_creature(change.key(1).unwrap_or_default());
                changed.is_ok_and(|changed| changed.key == creature.key) && change.key(2) == Some(&name)
            });
            let data_file = creature.data_places.get(&name).map(Place::source);
            let written = entry.and_then(|entry| entry.value(&name)).map(|value| program.source_of_value(value));
            let source = written.or(set_flag).or(data_file).unwrap_or(SCRIPT.to_owned());
            let fact = Fact::new(&name, value, source)
                .changed(&at_level[&name], format!("at level {}", hero.level))
                .changed(&with_gear[&name], "with gear");
            facts.push(fact);
        }
        let skills = hero.known_skills(program);
        if !skills.is_empty() {
            facts.push(Fact::new("skills", skills, SCRIPT));
        }
        if !hero.gear.is_empty() {
            facts.push(Fact::new("gear", &hero.gear, SCRIPT));
        }
        let class_key = entry.and_then(|entry| entry.value("class")?.value.as_str());
        let class = class_key.and_then(|key| program.find_entry(&["classes"], key));
        if let Some(immunities) = creature.game_fields.get("immune").filter(|_| class.is_some()) {
            facts.push(Fact::new("immune", immunities, "its entry and its class"));
        }
        for fact in entry.into_iter().chain(class).flat_map(|entry| world.facts_of_entry(entry)) {
            if facts.iter().all(|known| known.name != fact.name) {
                facts.push(fact);
            }
        }
        Some(facts)
    }
}
