//! `scene`: where a Lua ruleset's fights come at random.

use super::game::find_ruleset;
use super::node::Node;
use super::{Block, Program};
use crate::pack::limits::{DRAW_VALUES, LEVELS};
use crate::script::declarations::program::{LuaFight, LuaScene};
use crate::text;

/// A declared fight, or creatures' keys joined by commas.
fn find_fight(program: &Program, ruleset: usize, name: &str) -> Result<LuaFight, String> {
    let fights = program.fights.iter().filter(|fight| fight.ruleset == ruleset);
    if let Some(fight) = fights.clone().find(|fight| fight.key == name) {
        return Ok(fight.clone());
    }
    let creatures = program.declared_creatures().filter(|creature| creature.ruleset == ruleset);
    let monsters = name.split(',').map(|key| {
        let found = creatures.clone().find(|creature| creature.key == key).map(|creature| creature.original);
        let known = fights.clone().map(|fight| &fight.key).chain(creatures.clone().map(|creature| &creature.key));
        found.ok_or_else(|| text::unknown("fight", key, known))
    });
    program.fight_against(ruleset, name, monsters.collect::<Result<_, _>>()?)
}

/// Rounding a weight down would change the odds unseen.
fn read_weight(node: &Node) -> Option<i64> {
    if node.value.is_i64() { node.whole(1..=DRAW_VALUES) } else { node.expected("a whole number") }
}

fn read_encounter(program: &Program, ruleset: usize, node: &Node) -> Option<(LuaFight, u32)> {
    node.record(&["fight", "weight"])?;
    let name = node.need("fight")?;
    let weight = node.get("weight").map_or(Some(1), |weight| read_weight(&weight))?;
    Some((name.or_refuse(find_fight(program, ruleset, name.text()?))?, weight as u32))
}

fn read_steps(node: &Node) -> Option<[u16; 2]> {
    let ends = node.items().iter().map(|end| end.whole(1..=u16::MAX)).collect::<Option<Vec<_>>>()?;
    match ends[..] {
        [fewest, most] if fewest <= most => Some([fewest as u16, most as u16]),
        _ => node.refuse("`steps` is the fewest and the most between two fights, as in `{ 20, 40 }`"),
    }
}

pub(super) fn read_scene(program: &mut Program, block: &Block, key: &str) -> Option<()> {
    let body = &block.body;
    body.record(&["ruleset", "steps", "encounters", "level"])?;
    let (ruleset, list) = (find_ruleset(program, body)?, body.need("encounters")?);
    let entries = list.items();
    if entries.is_empty() {
        return list.refuse("`encounters` must list a fight, as in `{ { fight = \"slime,slime\", weight = 3 } }`");
    }
    let fights = entries.iter().filter_map(|entry| read_encounter(program, ruleset, entry)).collect();
    let level = body.get("level").and_then(|level| level.whole(LEVELS)).map(|level| level as u8);
    let steps = read_steps(&body.need("steps")?)?;
    program.scenes.push(LuaScene { key: key.to_owned(), ruleset, level, steps, fights });
    Some(())
}
