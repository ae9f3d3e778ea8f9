//! The skills, items and heroes that a party has on a route, whether or not it uses them.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::engine::route::{Happening, Route, Traveller, Visit, Witness};
use crate::engine::{Arena, Error, HeroSheet, Kind, PartySheet};

/// The census follows this many runs. What none of them has is too rare to weigh.
const SURVEYED_RUNS: usize = 12;
/// The keys by which an order may name its skill or item.
const NAMING_KEYS: [&str; 5] = ["item", "skill", "spell", "art", "move"];

/// A skill, an item or a hero.
#[derive(Clone)]
pub(super) struct Thing {
    pub(super) kind: &'static str,
    pub(super) name: String,
    pub(super) key: String,
    /// The keys of the heroes who can give the order.
    pub(super) users: BTreeSet<String>,
    /// It has a use between fights. Every party leans on its healing, so such a thing is never called dominant.
    pub(super) is_remedy: bool,
}

impl Thing {
    fn hero(route: &Route, key: &str) -> Thing {
        let name = route.system().hero_name(key).to_owned();
        Thing { kind: "hero", name, key: key.to_owned(), users: BTreeSet::new(), is_remedy: false }
    }

    /// Whether this is a skill that only `hero` has.
    pub(super) fn is_only_of(&self, hero: &str) -> bool {
        self.kind == "skill" && self.users.iter().eq([hero])
    }
}

/// In the order in which the party first has them.
#[derive(Default)]
pub(super) struct Census {
    pub(super) things: Vec<Thing>,
    pub(super) heroes: Vec<Thing>,
}

impl Census {
    pub(super) fn take(traveller: &Traveller, runs: &[u64]) -> Result<Census, Error> {
        let mut surveyor = Surveyor { route: &traveller.route, census: Census::default(), remedies: BTreeSet::new() };
        for run in runs.iter().take(SURVEYED_RUNS) {
            traveller.play(*run, &mut surveyor).map_err(|mishap| mishap.error)?;
        }
        let Surveyor { mut census, remedies, .. } = surveyor;
        for thing in &mut census.things {
            thing.is_remedy = remedies.contains(&thing.name);
        }
        Ok(census)
    }

    /// The game's heroes who are never in the party.
    pub(super) fn bench(&self, route: &Route) -> Vec<Thing> {
        let mut bench = Vec::new();
        for row in route.game.list(Some(Kind::Hero)) {
            let alone = PartySheet {
                heroes: vec![HeroSheet { name: row.key, ..HeroSheet::default() }],
                ..PartySheet::default()
            };
            // A hero of another game cannot be read.
            let Ok(Some(party)) = route.system().new_party(&alone, 1) else { continue };
            let newcomer = party.heroes.first().filter(|hero| self.heroes.iter().all(|member| member.key != hero.name));
            bench.extend(newcomer.map(|hero| Thing::hero(route, &hero.name)));
        }
        bench
    }

    fn note_order(&mut self, hero: &str, order: &Value) {
        let Some(name) = order["name"].as_str() else { return };
        if let Some(known) = self.things.iter_mut().find(|thing| thing.name == name) {
            known.users.insert(hero.to_owned());
            return;
        }
        self.things.push(Thing {
            kind: if order["kind"] == "item" || order.get("item").is_some() { "item" } else { "skill" },
            name: name.to_owned(),
            key: NAMING_KEYS.iter().find_map(|key| order[key].as_str()).unwrap_or(name).to_owned(),
            users: [hero.to_owned()].into(),
            is_remedy: false,
        });
    }
}

struct Surveyor<'a> {
    route: &'a Route,
    census: Census,
    remedies: BTreeSet<String>,
}

impl Surveyor<'_> {
    /// Reads each hero's menu in a copy of the fight that is about to begin.
    fn read_menus(&mut self, arena: &Arena, seed: u64) {
        let mut fight = arena.start(seed);
        for hero in fight.battle.everyone().take(fight.battle.config.party.len()) {
            let (id, key) = (fight.battle.id(hero), fight.battle.key(hero).to_owned());
            // A script that faults in a menu is left for the fight itself to report.
            let menu =
                [fight.orders(&id).unwrap_or_default(), fight.unavailable_orders(&id).unwrap_or_default()].concat();
            for order in menu.iter().filter(|order| self.route.system().is_optional(order)) {
                self.census.note_order(&key, order);
            }
        }
    }
}

impl Witness for Surveyor<'_> {
    fn see(&mut self, _: Visit, happening: Happening) {
        match happening {
            Happening::Arrived(camp) | Happening::Finished(camp) => {
                self.remedies.extend(camp.remedy_names());
                for hero in camp.sheet().heroes {
                    if self.census.heroes.iter().all(|known| known.key != hero.name) {
                        self.census.heroes.push(Thing::hero(self.route, &hero.name));
                    }
                }
            }
            Happening::Used(used) => _ = self.remedies.insert(used.name.clone()),
            Happening::Met(meeting, arena) => self.read_menus(arena, meeting.seed),
            _ => {}
        }
    }
}
