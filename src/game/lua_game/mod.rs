//! A game whose rules are a Lua `ruleset`. Each of its fights brings its own party.

mod lineup;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::lineup::LuaLineup;
use super::listing::Listed;
use super::save::{ResumeOptions, ResumeRequest, Resumed};
use super::sheet::SheetFault;
use super::system::{FightKey, FightName, Figure, GameSystem, Lineup};
use super::{Campaign, Error, Fact, Kind, PartySheet, Row, World};
use crate::battle::Template;
use crate::pack::Override;
use crate::script::Program;
use crate::text;

const SCRIPT: &str = "script";

pub(super) struct LuaGame {
    program: Arc<Program>,
    ruleset: usize,
}

impl LuaGame {
    /// One for each ruleset that has a creature or a fight.
    pub(super) fn all(program: &Arc<Program>) -> impl Iterator<Item = LuaGame> {
        let of_creatures = program.declared_creatures().map(|creature| creature.ruleset);
        let rulesets: BTreeSet<usize> = of_creatures.chain(program.fights.iter().map(|fight| fight.ruleset)).collect();
        rulesets.into_iter().map(|ruleset| LuaGame { program: Arc::clone(program), ruleset })
    }

    fn name(&self) -> &str {
        self.program.ruleset_name(self.ruleset)
    }

    fn fight_facts(&self, place: usize) -> Vec<Fact> {
        let fight = &self.program.fights[place];
        let keys = |side: &[Template]| Vec::from_iter(side.iter().map(|fighter| self.program.key_of(*fighter)));
        vec![
            Fact::new("ruleset", self.name(), SCRIPT),
            Fact::new("party", keys(&fight.party), SCRIPT),
            Fact::new("monsters", keys(&fight.monsters), SCRIPT),
        ]
    }

    fn creature_facts(&self, world: &World, key: &str) -> Option<Vec<Fact>> {
        let program = &self.program;
        let figures = program.creature_figures(program.find_creature(key).ok()?).into_iter().map(|(name, value)| {
            let set = world.cite_set(|change| {
                let named = program.find_creature(change.key(1).unwrap_or_default());
                named.is_ok_and(|named| named.key == key) && change.key(2) == Some(&name)
            });
            Fact::new(&name, value, set.unwrap_or(SCRIPT.to_owned()))
        });
        Some([Fact::new("ruleset", self.name(), SCRIPT)].into_iter().chain(figures).collect())
    }
}

impl GameSystem for LuaGame {
    fn fights(&self) -> Vec<FightKey<'_>> {
        let own = self.program.fights.iter().enumerate().filter(|(_, fight)| fight.ruleset == self.ruleset);
        own.map(|(order, fight)| FightKey { kind: Kind::Fight, pack: None, key: &fight.key, order }).collect()
    }

    fn find_fight(self: Arc<Self>, name: FightName, _: Option<&str>) -> Option<Result<Arc<dyn Lineup>, String>> {
        let place = self.fights().iter().find(|fight| fight.key == name.key)?.order;
        Some(Ok(Arc::new(LuaLineup { game: self, place })))
    }

    fn fighter_keys(&self) -> Vec<&str> {
        let own = self.program.declared_creatures().filter(|creature| creature.ruleset == self.ruleset);
        own.map(|creature| creature.key.as_str()).collect()
    }

    fn new_party(&self, _: &PartySheet, _: u8) -> Result<Option<PartySheet>, SheetFault> {
        Ok(None)
    }

    fn resume(&self, saved: Campaign, request: &ResumeRequest) -> Result<Resumed, Error> {
        if request.options != ResumeOptions::default() {
            return Err(Error::usage("--rest and --new-game-plus are for fights under the retail rules"));
        }
        Ok(Resumed { campaign: saved, ..Resumed::default() })
    }

    fn listed<'a>(&'a self, world: &'a World, kind: Kind) -> Vec<Listed<'a>> {
        let row = |key, name| Row::new(kind, key, name, self.name());
        match kind {
            Kind::Fight => Vec::from_iter(self.fights().into_iter().map(|FightKey { key, order, .. }| {
                let row = row(key, &self.program.fights[order].name);
                Listed { order, ..Listed::new(row, move |_| Some(self.fight_facts(order))) }
            })),
            Kind::Creature => {
                let creatures = self.program.declared_creatures().enumerate();
                Vec::from_iter(creatures.filter(|(_, it)| it.ruleset == self.ruleset).map(|(order, creature)| {
                    let facts = move |_| self.creature_facts(world, &creature.key);
                    Listed { order, ..Listed::new(row(&creature.key, &creature.name), facts) }
                }))
            }
            _ => Vec::new(),
        }
    }

    fn find_figure(&self, path: &Override, owner: Option<&str>) -> Option<Result<Figure, String>> {
        let key = path.key(1).filter(|_| owner.is_none() && matches!(path.key(0), Some("monsters" | "creatures")))?;
        let creature = self.program.find_creature(key).ok().filter(|creature| creature.ruleset == self.ruleset)?;
        let name = path.key(2).filter(|_| path.segments().len() == 3).unwrap_or_default();
        let figures = self.program.creature_figures(creature);
        let value = figures.get(name).ok_or_else(|| text::unknown("figure", name, figures.keys()));
        let declaration = Some(format!("creature {key:?}"));
        Some(value.map(|value| Figure { value: value.as_f64(), bounds: None, declaration }))
    }
}
