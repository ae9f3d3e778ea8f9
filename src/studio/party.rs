//! What the party sheet shows and offers.

use serde::Serialize;

use crate::analysis::player::Trial;
use crate::analysis::report::as_heading;
use crate::analysis::runner::Workers;
use crate::battle::Side;
use crate::engine::system::GameSystem;
use crate::engine::{Arena, ArenaOptions, Error, Game, Kind, PartyChanges, PartySheet, Row, Setup};

#[derive(Serialize)]
pub(super) struct PartyMenu {
    /// Whether another level would change the fight.
    has_levels: bool,
    /// The party file that the studio was started with.
    file: Option<String>,
    heroes: Vec<HeroMenu>,
    bag: Vec<(Named, i64)>,
    /// What the bag could hold as well.
    items: Vec<Named>,
    /// The spells and skills that the heroes could be given.
    skills: Vec<Named>,
}

#[derive(Serialize)]
struct HeroMenu {
    key: String,
    name: String,
    is_fighting: bool,
    worn: Vec<Named>,
    /// What the hero could wear as well, or instead.
    wearable: Vec<Named>,
}

#[derive(Clone, Serialize)]
struct Named {
    key: String,
    name: String,
}

/// The keys of the heroes whom `setup` seats.
fn seated_heroes(game: &Game, setup: &Setup) -> Result<Vec<String>, Error> {
    let opening = game.opening(setup)?;
    if let Some(party) = &opening.campaign.party {
        return Ok(party.heroes.iter().map(|hero| hero.name.clone()).collect());
    }
    let battle = Arena::new(game, opening, ArenaOptions::default())?.start(1).battle;
    Ok(battle.seats(Side::Party).iter().map(|id| battle.rules.key(battle[*id].template).to_owned()).collect())
}

fn ware(game: &Game, system: &dyn GameSystem, written: &str) -> Named {
    match system.find_ware(written, game.world().main.as_deref()) {
        Ok(ware) if ware.name == ware.key => Named { name: as_heading(&ware.key), key: ware.key },
        Ok(ware) => Named { key: ware.key, name: ware.name },
        Err(_) => Named { key: written.to_owned(), name: written.to_owned() },
    }
}

/// Whether the hero at `seat` may put on `piece`. Only the game's own rules can tell, so the piece is tried on.
fn can_wear(system: &dyn GameSystem, party: &PartySheet, seat: usize, piece: &Named) -> bool {
    let mut hero = party.heroes[seat].clone();
    hero.gear = Some(Vec::new());
    hero.equip = vec![piece.key.clone()];
    hero.hp = None;
    hero.mp = None;
    let alone = PartySheet { heroes: vec![hero], bag: Some(Default::default()), ..party.clone() };
    system.new_party(&alone, 1).is_ok()
}

fn rows_of(game: &Game, system: &dyn GameSystem, kinds: [Kind; 2]) -> Vec<Row> {
    kinds.into_iter().flat_map(|kind| system.listed(game.world(), kind)).map(|listed| listed.row).collect()
}

impl PartyMenu {
    pub(super) fn of(game: &Game, setup: &Setup, workers: &Workers) -> Result<PartyMenu, Error> {
        let opening = game.opening(setup)?;
        let system = opening.lineup.system();
        let party = opening.campaign.party.as_ref().map(|party| party.to_sheet()).unwrap_or_default();
        let fighting = seated_heroes(game, setup)?;

        let mut unchanged = setup.clone();
        unchanged.party_changes = PartyChanges::default();
        let mut keys = seated_heroes(game, &unchanged)?;
        for key in seated_heroes(game, &Setup::new(&setup.fight))? {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }

        let rows = rows_of(game, system, [Kind::Item, Kind::Gear]);
        let wares: Vec<Named> = rows.iter().map(|row| ware(game, system, &row.key)).collect();
        let mut heroes = Vec::new();
        for key in keys {
            let name = system.hero_name(&key).to_owned();
            let mut hero =
                HeroMenu { is_fighting: fighting.contains(&key), key, name, worn: Vec::new(), wearable: Vec::new() };
            if let Some(seat) = party.heroes.iter().position(|seated| seated.name == hero.key) {
                hero.worn = party.heroes[seat].gear.iter().flatten().map(|piece| ware(game, system, piece)).collect();
                hero.wearable = wares.iter().filter(|piece| can_wear(system, &party, seat, piece)).cloned().collect();
            }
            heroes.push(hero);
        }

        let is_gear = |item: &Named| heroes.iter().flat_map(|hero| &hero.wearable).any(|piece| piece.key == item.key);
        let has_bag = !party.heroes.is_empty();
        let items = wares.iter().filter(|item| has_bag && !is_gear(item)).cloned().collect();
        let mut skills = Vec::new();
        for row in rows_of(game, system, [Kind::Spell, Kind::Skill]) {
            if has_bag && system.give(&party, &row.key).is_ok() {
                let name = if row.name.is_empty() { row.key.clone() } else { row.name };
                skills.push(Named { key: row.key, name });
            }
        }
        let bag = party.bag.iter().flatten().map(|(item, count)| (ware(game, system, item), *count)).collect();
        let level = Trial::new(game, &opening, &ArenaOptions::default(), workers).level_if_it_matters()?;
        let file = setup.party_file.as_ref().map(|file| file.display().to_string());
        Ok(PartyMenu { has_levels: level.is_some(), file, heroes, bag, items, skills })
    }
}
