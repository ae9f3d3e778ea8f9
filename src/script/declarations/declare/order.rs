//! The order in which declarations are read. A block may use a name that is declared after it.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Block, UnitPosition, boss, creature, fight, game, party, renames, route, ruleset, scene, small_blocks, status,
};
use crate::battle::MoveRules;
use crate::pack::Override;
use crate::script::declarations::files::Role;
use crate::script::declarations::program::Program;

/// The blocks that are to be read, in load order.
struct NamedBlocks<'a> {
    /// Each block with its name. The name is empty for a kind that may be declared many times.
    blocks: Vec<(&'a Block<'a>, &'a str)>,
    are_all_names_known: bool,
}

impl<'a> NamedBlocks<'a> {
    fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = (&'a Block<'a>, &'a str)> {
        self.blocks.iter().copied().filter(move |(block, _)| block.kind == kind)
    }
}

/// Reads every block. Returns whether every declared name could be read.
pub(super) fn read_all<'a>(program: &mut Program, blocks: &'a [Block<'a>], overrides: &[Override]) -> bool {
    let rulesets_by_pack = rulesets_by_pack(program, blocks);
    program.has_ruleset = rulesets_by_pack.iter().map(|names| !names.is_empty()).collect();
    let named = reserve_names(program, blocks);
    let mut are_all_names_known = named.are_all_names_known;

    // Each of these steps may name what the steps before it declare.
    for (block, _) in named.of_kind("ruleset") {
        if let Some(part) = &block.game_part {
            game::read_own_part(program, &block.body, part);
        }
    }
    for (block, key) in named.of_kind("creature") {
        are_all_names_known &= creature::read_creature(program, block, key, overrides).is_some();
    }
    for (block, name) in named.of_kind("ruleset") {
        party::read_heroes(program, block, name);
    }
    for (block, key) in named.of_kind("fight") {
        fight::read_fight(program, block, key);
    }
    for (block, key) in named.of_kind("scene") {
        scene::read_scene(program, block, key);
    }

    // All kinds with functions are read in one pass, so that listeners are in load order.
    let mut bosses = boss::Drafts::default();
    for &(block, name) in &named.blocks {
        match block.kind {
            "monster" => bosses.add(program, block),
            "hooks" => small_blocks::read_hooks(program, block),
            "status" => status::read_status(program, block, name),
            "move" => small_blocks::read_move(program, block, name),
            "policy" => small_blocks::read_policy(program, block, name),
            "route" => route::read_route(program, block, name),
            "ruleset" => ruleset::read_callbacks(program, block, name),
            _ => None,
        };
    }
    bosses.finish(program);
    program.renames = renames::read_all(program, blocks, &rulesets_by_pack);
    are_all_names_known
}

/// By pack, the names of the rulesets that the pack declares or reaches through `requires`.
fn rulesets_by_pack<'a>(program: &Program, blocks: &[Block<'a>]) -> Vec<BTreeSet<&'a str>> {
    let files = &program.library;
    let mut names = vec![BTreeSet::new(); files.packs.len()];
    for block in blocks.iter().filter(|block| block.kind == "ruleset") {
        names[block.body.pack()].insert(block.name.value.as_str().unwrap_or_default());
    }
    // A pack loads after the packs that it requires, so one pass reaches indirect requirements too.
    for (number, pack) in files.packs.iter().enumerate() {
        for required in pack.requires.iter().filter_map(|id| files.pack_named(id)) {
            let inherited = names[required].clone();
            names[number].extend(inherited);
        }
    }
    names
}

/// Makes every declared name known, and drops each block whose name is bad or taken.
fn reserve_names<'a>(program: &mut Program, blocks: &'a [Block<'a>]) -> NamedBlocks<'a> {
    let mut named = NamedBlocks { blocks: Vec::new(), are_all_names_known: true };
    let mut first_spots = BTreeMap::new();
    for block in blocks {
        match block.kind {
            "refusal" => report_refusal(block),
            "hooks" | "monster" | "renamed" => named.blocks.push((block, "")),
            _ => {
                let Some(name) = block.read_name() else {
                    named.are_all_names_known = false;
                    continue;
                };
                if let Some(first_spot) = first_spots.get(&(block.kind, name)) {
                    report_repeated_name(block, name, *first_spot);
                    continue;
                }
                first_spots.insert((block.kind, name), block.body.spot);
                if reserve_name(program, block, name).is_some() {
                    named.blocks.push((block, name));
                }
            }
        }
    }
    named
}

/// Reports what an `at_load` function passed to `refuse`. The block's name is the message.
fn report_refusal(block: &Block) {
    let message = block.name.value.as_str().unwrap_or_default();
    let key = block.body.value["key"].as_str().unwrap_or_default();
    block.body.error_at_key(key, message);
}

fn report_repeated_name(block: &Block, name: &str, first_spot: UnitPosition) {
    let report = block.body.report;
    let earlier = &report.library.units[first_spot.unit];
    let later = &report.library.units[block.body.spot.unit];
    // Two packs that require one `bosswright/` module share the blocks that are written in the module.
    let is_shared_module = later.role == Role::Standard && earlier.chunk.path == later.chunk.path;
    if !is_shared_module {
        report.add_duplicate(first_spot, block.body.spot, &format!("the {} `{name}`", block.kind));
    }
}

fn reserve_name(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    match block.kind {
        "status" => {
            let scope = program.status_scope(block.body.pack());
            block.name.or_refuse(program.statuses.declare(name, scope))
        }
        "move" => {
            program.moves.push(MoveRules { name: name.to_owned(), ..MoveRules::default() });
            Some(())
        }
        "policy" if name == "auto" => block.name.refuse("`auto` is the built-in policy; give yours another name"),
        "ruleset" if let Some(part) = &block.game_part => game::read_settings(program, &block.body, part),
        "ruleset" => ruleset::read_settings(program, block, name),
        _ => Some(()),
    }
}
