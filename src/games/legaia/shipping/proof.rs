//! Playing a pack and its translation side by side.

use indexmap::IndexSet;
use serde_json::Value;

use crate::battle::Template;
use crate::engine::{Arena, Difference, Error, Game, Setup};
use crate::pack::Diagnostic;

const SEEDS: u64 = 50;

/// Plays each fight that has one of `monsters`, and alone any that is in none. Returns how many fights were compared.
pub(super) fn compare(original: &Game, shipped: &Game, monsters: &IndexSet<Template>) -> Result<u64, Error> {
    let mut fights_compared = 0;
    for fight in fights_with(original, monsters) {
        let suited_level = original.opening(&Setup::new(&fight))?.suited_level;
        // A weaker party meets the enrage, and a stronger one the last phase.
        let levels: IndexSet<u8> =
            [suited_level, suited_level - suited_level / 4, (suited_level + suited_level / 4).min(99)].into();
        for level in levels {
            let setup = Setup::new(&fight).level(level);
            let (as_lua, as_toml) = (original.arena(&setup)?, shipped.arena(&setup)?);
            for seed in 1..=SEEDS {
                if let Some(difference) = Difference::between(&events(&as_lua, seed)?, &events(&as_toml, seed)?) {
                    return Err(mismatch(&fight, level, seed, &difference).into());
                }
                fights_compared += 1;
            }
        }
    }
    Ok(fights_compared)
}

fn fights_with(game: &Game, monsters: &IndexSet<Template>) -> IndexSet<String> {
    let world = game.world();
    let mut fights = IndexSet::new();
    let mut unmet = monsters.clone();
    for row in game.list_fights() {
        let Ok(lineup) = world.find_fight(&row.key, world.main.as_deref()) else { continue };
        for monster in lineup.waves.iter().flatten().filter(|monster| monsters.contains(*monster)) {
            unmet.shift_remove(monster);
            fights.insert(row.key.clone());
        }
    }
    fights.extend(unmet.iter().map(|monster| game.program().key_of(*monster).to_owned()));
    fights
}

/// A phase's name is only ours, and is left out.
fn events(arena: &Arena, seed: u64) -> Result<Vec<Value>, Error> {
    let mut fight = arena.start(seed);
    fight.play()?;
    let mut events: Vec<Value> = fight.events(0).collect();
    for fields in events.iter_mut().filter(|event| event["event"] == "phase").filter_map(Value::as_object_mut) {
        fields.shift_remove("name");
    }
    Ok(events)
}

fn mismatch(fight: &str, level: u8, seed: u64, difference: &Difference) -> Diagnostic {
    let shown = |event: &Option<Value>| event.as_ref().map_or("nothing".to_owned(), Value::to_string);
    Diagnostic::error(format!(
        "as TOML, `{fight}` plays differently at level {level}, seed {seed}:\n  Lua:  {}\n  TOML: {}",
        shown(&difference.was),
        shown(&difference.now),
    ))
    .help("a line's text may be one that dialog.toml cannot hold, or a script may change something as it loads")
}
