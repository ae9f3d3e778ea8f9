//! What `list` and `show` say of a Lua ruleset's fights, creatures and scenes.

use super::CustomGame;
use crate::battle::Template;
use crate::engine::listing::Listed;
use crate::engine::{Fact, Kind, Row, World};
use crate::pack::Place;
use crate::script::{Hero, LuaFight, LuaScene};

const SCRIPT: &str = "script";

impl CustomGame {
    pub(super) fn entries<'a>(&'a self, world: &'a World, kind: Kind) -> Vec<Listed<'a>> {
        let (program, row) = (&self.program, |key, name| Row::new(kind, key, name, self.name()));
        match kind {
            Kind::Fight => Vec::from_iter(self.own_fights().map(|(order, fight)| Listed {
                order,
                ..Listed::new(row(&fight.key, &fight.name), move |_| Some(self.fight_facts(fight)))
            })),
            Kind::Creature => {
                let creatures = program.declared_creatures().enumerate();
                Vec::from_iter(creatures.filter(|(_, it)| it.ruleset == self.ruleset).map(|(order, creature)| {
                    let facts = move |level| self.creature_facts(world, creature.template(), level);
                    Listed { order, ..Listed::new(row(&creature.key, &creature.name), facts) }
                }))
            }
            Kind::Scene => Vec::from_iter(
                self.scenes().map(|scene| Listed::new(row(&scene.key, ""), move |_| Some(self.scene_facts(scene)))),
            ),
            _ => Vec::new(),
        }
    }

    fn fight_facts(&self, fight: &LuaFight) -> Vec<Fact> {
        let keys = |side: &[Template]| Vec::from_iter(side.iter().map(|fighter| self.program.key_of(*fighter)));
        let party = if fight.party.is_empty() { &self.rules().heroes } else { &fight.party };
        let waves = (1..).zip(&fight.waves).map(|(number, wave)| {
            Fact::new(&if number == 1 { "monsters".to_owned() } else { format!("wave {number}") }, keys(wave), SCRIPT)
        });
        [Fact::new("ruleset", self.name(), SCRIPT), Fact::new("party", keys(party), SCRIPT)]
            .into_iter()
            .chain(waves)
            .collect()
    }

    fn scene_facts(&self, scene: &LuaScene) -> Vec<Fact> {
        let weights =
            scene.fights.iter().map(|(fight, weight)| Fact::new(&format!("weight of {}", fight.key), weight, SCRIPT));
        [Fact::new("ruleset", self.name(), SCRIPT), Fact::new("steps", scene.steps, SCRIPT)]
            .into_iter()
            .chain(weights)
            .collect()
    }

    fn creature_facts(&self, world: &World, template: Template, level: Option<u8>) -> Option<Vec<Fact>> {
        let (program, key) = (&self.program, self.program.key_of(template));
        let (creature, hero) = (program.creature(template)?, Hero::new(program, template, level.map(i64::from)));
        let [grown, geared] = [hero.bare(program), hero.actor(program)].map(|it| program.figures_of(self.ruleset, &it));
        let figures = program.creature_figures(creature).into_iter().map(|(name, value)| {
            let set = world.cite_set(|change| {
                let named = program.find_creature(change.key(1).unwrap_or_default());
                named.is_ok_and(|named| named.key == key) && change.key(2) == Some(&name)
            });
            let source = set.or_else(|| creature.data_places.get(&name).map(Place::source));
            let fact = Fact::new(&name, value, source.unwrap_or(SCRIPT.to_owned()));
            fact.changed(&grown[&name], format!("at level {}", hero.level)).changed(&geared[&name], "with gear")
        });
        let lists = [("skills", hero.known_skills(program)), ("gear", hero.gear.iter().map(String::as_str).collect())];
        let lists =
            lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(name, list)| Fact::new(name, list, SCRIPT));
        Some([Fact::new("ruleset", self.name(), SCRIPT)].into_iter().chain(figures).chain(lists).collect())
    }
}
