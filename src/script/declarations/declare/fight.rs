//! `fight` blocks: who meets whom under a Lua ruleset.

use super::Block;
use super::creature::{add_variant, read_plain_record};
use super::node::Node;
use super::ruleset::find_ruleset;
use crate::battle::Template;
use crate::pack::limits::LATER_WAVES;
use crate::script::declarations::program::{LuaFight, Program};

pub(super) fn read_fight(program: &mut Program, block: &Block, key: &str) -> Option<()> {
    let body = &block.body;
    body.record(&["ruleset", "name", "party", "monsters", "waves", "state"])?;
    let ruleset = find_ruleset(program, body)?;
    let ruleset_has_party = !program.party_rules(ruleset).heroes.is_empty();
    let party = if ruleset_has_party && body.get("party").is_none() {
        Some(Vec::new())
    } else {
        body.need("party").and_then(|list| read_side(program, &list, ruleset))
    };

    let later_waves = body.items_of("waves");
    if let Some(first_extra) = later_waves.get(*LATER_WAVES.end()) {
        return first_extra.refuse(&format!("past the limit of {} in `waves`", LATER_WAVES.end()));
    }
    let mut waves = Vec::new();
    if let Some(opening_wave) = body.need("monsters") {
        waves.extend(read_side(program, &opening_wave, ruleset));
    }
    for wave in &later_waves {
        waves.extend(read_side(program, wave, ruleset));
    }

    let name = body.text_at("name").unwrap_or(key).to_owned();
    let state = read_plain_record(body, "state");
    // A bad party ends the reading only here, so that the faults of the other keys are reported too.
    let party = party?;
    program.fights.push(LuaFight { key: key.to_owned(), name, ruleset, party, waves, state });
    Some(())
}

/// Reads a list of fighters: a `party`, the `monsters` or one of the `waves`.
pub(super) fn read_side(program: &mut Program, list: &Node, ruleset: usize) -> Option<Vec<Template>> {
    let seats = match list.key() {
        "party" => Program::MAX_HEROES,
        _ => program.vocabulary(Some(ruleset)).monster_seats,
    };
    let fighters = list.items();
    if !(1..=seats).contains(&fighters.len()) {
        return list.refuse(&format!("`{}` must list from 1 to {seats} creatures", list.key()));
    }
    Some(fighters.iter().filter_map(|fighter| read_fighter(program, fighter, ruleset)).collect())
}

/// Reads a creature's key, or a table that names a creature and alters the creature for this fight.
fn read_fighter(program: &mut Program, node: &Node, ruleset: usize) -> Option<Template> {
    let is_altered = !node.value.is_string();
    let key_node = if is_altered {
        // Refuses a value that is not a record.
        node.keys()?;
        node.need("creature")?
    } else {
        node.clone()
    };
    let found = program.find_creature(key_node.text()?);
    let creature = key_node.or_refuse(found.map_err(String::from))?;
    if creature.ruleset != ruleset {
        return key_node.refuse(&format!("`{}` belongs to another ruleset", creature.key));
    }
    if !is_altered {
        return Some(creature.original);
    }
    let variant = creature.clone();
    Some(add_variant(program, variant, node))
}
