//! `scene` blocks: the places where a Lua ruleset's fights come at random.

use super::Block;
use super::node::Node;
use super::ruleset::find_ruleset;
use crate::pack::limits::{DRAW_VALUES, LEVELS};
use crate::script::declarations::program::{LuaFight, LuaScene, Program};
use crate::text;

pub(super) fn read_scene(program: &mut Program, block: &Block, key: &str) -> Option<()> {
    let body = &block.body;
    body.record(&["ruleset", "steps", "encounters", "level"])?;
    let ruleset = find_ruleset(program, body)?;
    let list = body.need("encounters")?;
    let encounters = list.items();
    if encounters.is_empty() {
        return list.refuse("`encounters` must list a fight, as in `{ { fight = \"slime,slime\", weight = 3 } }`");
    }
    let fights = encounters.iter().filter_map(|encounter| read_encounter(program, ruleset, encounter)).collect();
    let level = body.whole_at("level", LEVELS).map(|level| level as u8);
    let steps = read_steps(&body.need("steps")?)?;
    program.scenes.push(LuaScene { key: key.to_owned(), ruleset, level, steps, fights });
    Some(())
}

/// One entry of `encounters`: a fight and its weight.
fn read_encounter(program: &Program, ruleset: usize, node: &Node) -> Option<(LuaFight, u32)> {
    node.record(&["fight", "weight"])?;
    let name = node.need("fight")?;
    let weight = match node.get("weight") {
        None => 1,
        Some(weight) if weight.value.is_i64() => weight.whole(1..=DRAW_VALUES)?,
        // Rounding a weight down would change the odds unseen.
        Some(weight) => return weight.expected("a whole number"),
    };
    let fight = name.or_refuse(find_fight(program, ruleset, name.text()?))?;
    Some((fight, weight as u32))
}

/// `name` is the key of a declared fight, or creatures' keys joined by commas.
fn find_fight(program: &Program, ruleset: usize, name: &str) -> Result<LuaFight, String> {
    let fights = || program.fights.iter().filter(|fight| fight.ruleset == ruleset);
    let creatures = || program.declared_creatures().filter(|creature| creature.ruleset == ruleset);
    if let Some(fight) = fights().find(|fight| fight.key == name) {
        return Ok(fight.clone());
    }
    let mut monsters = Vec::new();
    for key in name.split(',') {
        let Some(creature) = creatures().find(|creature| creature.key == key) else {
            let known_keys = fights().map(|fight| &fight.key).chain(creatures().map(|creature| &creature.key));
            return Err(text::unknown("fight", key, known_keys));
        };
        monsters.push(creature.original);
    }
    program.fight_against(ruleset, name, monsters)
}

fn read_steps(node: &Node) -> Option<[u16; 2]> {
    let mut bounds = Vec::new();
    for item in node.items() {
        bounds.push(item.whole(1..=u16::MAX)? as u16);
    }
    match bounds[..] {
        [fewest, most] if fewest <= most => Some([fewest, most]),
        _ => node.refuse("`steps` is the fewest and the most between two fights, as in `{ 20, 40 }`"),
    }
}
