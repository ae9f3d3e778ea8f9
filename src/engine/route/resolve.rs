//! From a `route` block, or a scene's name, to a [`Route`].

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Errand, Purchase, Route, Stop, USUAL_STEPS};
use crate::engine::lineup::Lineup;
use crate::engine::system::GameSystem;
use crate::engine::{Error, Game, HeroSheet, PartySheet, Progress, find_policy, host_json};
use crate::pack::{Diagnostic, Place};
use crate::script::{Written, WrittenErrand, WrittenRoute, WrittenStop};
use crate::text;

pub(super) fn fault_at(message: impl Into<String>, place: Option<&Place>) -> Diagnostic {
    let fault = Diagnostic::error(message);
    match place {
        Some(place) => fault.at(place.clone()),
        None => fault,
    }
}

impl Game {
    /// The route of this name, or else a walk of `steps` through the scene of this name.
    pub(crate) fn find_route(&self, name: &str, steps: Option<u64>) -> Result<Route, Error> {
        let world = self.world();
        if let Some(written) = world.program.routes.iter().find(|route| route.key == name) {
            if steps.is_some() {
                return Err(Error::usage(format!("`{name}` is a route, whose stops give their own steps")));
            }
            return Ok(Resolver { game: self, written }.route()?);
        }
        let scene_names: Vec<&str> =
            world.systems_by_prominence().into_iter().flat_map(|system| system.scene_names()).collect();
        if !scene_names.contains(&name) {
            let route_names = world.program.routes.iter().map(|route| route.key.as_str());
            return Err(Error::usage(text::unknown("route or scene", name, route_names.chain(scene_names))));
        }
        let scene = world.find_scene(name)?;
        Ok(Route {
            game: self.clone(),
            key: name.to_owned(),
            camp: Arc::clone(&scene.system).camp(),
            party: PartySheet::default(),
            suited_level: scene.suited_level,
            asked_steps: steps,
            stops: vec![Stop {
                name: name.to_owned(),
                place: None,
                errand: Errand::Walk { scene, steps: steps.unwrap_or(USUAL_STEPS) },
            }],
        })
    }

    /// What is wrong with the packs' routes.
    pub(crate) fn faults_of_routes(&self) -> Vec<Diagnostic> {
        let routes = self.program().routes.iter().map(|written| Resolver { game: self, written }.route());
        routes.filter_map(Result::err).flatten().collect()
    }
}

struct Resolver<'a> {
    game: &'a Game,
    written: &'a WrittenRoute,
}

impl Resolver<'_> {
    fn route(&self) -> Result<Route, Vec<Diagnostic>> {
        let (camp, suited_level) = self.camp()?;
        let mut faults = Vec::new();
        let party = self.party(camp.system(), suited_level).unwrap_or_else(|fault| {
            faults.push(fault);
            PartySheet::default()
        });
        let mut stops = Vec::new();
        for written in &self.written.stops {
            match self.stop(written, camp.system(), &mut faults) {
                Ok(stop) => stops.push(stop),
                Err(message) => faults.push(fault_at(message, written.place.as_ref())),
            }
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        Ok(Route {
            game: self.game.clone(),
            key: self.written.key.clone(),
            camp,
            party,
            suited_level,
            stops,
            asked_steps: None,
        })
    }

    /// The first walk or fight says which game the route is of, and which level suits a party that gives none.
    fn camp(&self) -> Result<(Arc<Lineup>, u8), Vec<Diagnostic>> {
        let world = self.game.world();
        let mut faults = Vec::new();
        for Written { value: stop, place } in &self.written.stops {
            let found = match &stop.errand {
                WrittenErrand::Walk { scene, .. } => world
                    .find_scene(scene)
                    .map(|scene| (scene.system, scene.suited_level))
                    .map_err(|error| error.brief()),
                WrittenErrand::Fight { fight, .. } => {
                    self.find_fight(fight).map(|lineup| (Arc::clone(&lineup.system), lineup.suited_level))
                }
                _ => continue,
            };
            match found {
                Ok((system, suited_level)) => return Ok((system.camp(), self.written.level.unwrap_or(suited_level))),
                Err(message) => faults.push(fault_at(message, place.as_ref())),
            }
        }
        if faults.is_empty() {
            let help = "give it a stop such as `{ walk = SCENE, steps = 300 }` or `{ fight = KEY }`";
            faults.push(fault_at("this route has no fights", self.written.place.as_ref()).help(help));
        }
        Err(faults)
    }

    fn find_fight(&self, name: &str) -> Result<Arc<Lineup>, String> {
        self.game.world().find_fight(name, self.written.pack.as_deref())
    }

    fn party(&self, system: &dyn GameSystem, suited_level: u8) -> Result<PartySheet, Diagnostic> {
        let mut sheet = PartySheet::default();
        let mut place = self.written.place.as_ref();
        if let Some(party) = &self.written.party {
            place = party.place.as_ref();
            let keys = match &party.value {
                Value::Array(heroes) => json!({ "heroes": heroes.iter().map(as_hero_sheet).collect::<Vec<_>>() }),
                keys => keys.clone(),
            };
            sheet = host_json::read(keys).map_err(|fault| fault_at(format!("`party`: {fault}"), place))?;
        }
        sheet.level = sheet.level.or(self.written.level.map(i64::from));
        let read = system.read_party(&sheet, suited_level, Some(&Progress::default()));
        read.map_err(|fault| fault_at(format!("`party`: {fault}"), place))?;
        Ok(sheet)
    }

    /// A fault in one entry of a `buy` is added to `faults`, since it has a place of its own.
    fn stop(
        &self,
        written: &Written<WrittenStop>,
        system: &dyn GameSystem,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Stop, String> {
        let require_same_game = |other: &dyn GameSystem, name: &str| {
            if other.facts().party_tag == system.facts().party_tag {
                return Ok(());
            }
            Err(format!("`{name}` belongs to another game than the route's first fight"))
        };
        let (name, errand) = match &written.value.errand {
            WrittenErrand::Walk { scene: name, steps } => {
                let scene = self.game.world().find_scene(name).map_err(|error| error.brief())?;
                require_same_game(&*scene.system, name)?;
                (name.clone(), Errand::Walk { scene, steps: *steps })
            }
            WrittenErrand::Fight { fight: name, policy } => {
                let lineup = self.find_fight(name)?;
                require_same_game(lineup.system(), name)?;
                if let Some(policy) = policy.as_deref().filter(|policy| *policy != "auto") {
                    find_policy(self.game, policy).map_err(|error| error.brief())?;
                }
                (name.clone(), Errand::Fight { name: name.clone(), lineup, policy: policy.clone() })
            }
            WrittenErrand::Rest => ("rest".to_owned(), Errand::Rest),
            WrittenErrand::Buy(entries) => ("buy".to_owned(), Errand::Buy(self.purchases(entries, system, faults))),
            WrittenErrand::Join { hero, level } => {
                (format!("join {hero}"), Errand::Join { hero: hero_key(hero, system)?, level: *level })
            }
            WrittenErrand::Leave(hero) => (format!("leave {hero}"), Errand::Leave(hero_key(hero, system)?)),
            WrittenErrand::Run(callback) => ("run".to_owned(), Errand::Run(*callback)),
        };
        Ok(Stop { name: written.value.name.clone().unwrap_or(name), place: written.place.clone(), errand })
    }

    fn purchases(
        &self,
        entries: &[Written<(String, i64)>],
        system: &dyn GameSystem,
        faults: &mut Vec<Diagnostic>,
    ) -> Vec<Purchase> {
        let mut purchases = Vec::new();
        for Written { value: (name, count), place } in entries {
            match system.find_ware(name, self.written.pack.as_deref()) {
                Ok(ware) if ware.price.is_some() => {
                    purchases.push(Purchase { ware, count: *count, place: place.clone() });
                }
                Ok(_) => {
                    faults.push(fault_at(format!("`{name}` has no price, so no shop sells it"), place.as_ref()).help(
                        "give it a `price` (in a Lua ruleset, an entry in `prices`), or add it to the bag in a `run`",
                    ))
                }
                Err(unknown) => faults.push(fault_at(unknown, place.as_ref())),
            }
        }
        purchases
    }
}

/// A route's `party` may list a hero by its key alone.
fn as_hero_sheet(hero: &Value) -> Value {
    if hero.is_string() { json!({ "name": hero }) } else { hero.clone() }
}

/// The key by which a sheet knows the hero of this name.
fn hero_key(name: &str, system: &dyn GameSystem) -> Result<String, String> {
    let hero = HeroSheet { name: name.to_owned(), ..HeroSheet::default() };
    let alone = system.new_party(&PartySheet { heroes: vec![hero], ..PartySheet::default() }, 1);
    let alone = alone.map_err(|fault| fault.message)?.unwrap_or_default();
    Ok(alone.heroes.first().map_or(name, |hero| &hero.name).to_owned())
}
