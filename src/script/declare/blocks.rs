//! The order in which declarations are read, and the small ones: `hooks`, `status`, `move` and `policy`.

use std::collections::BTreeMap;

use super::node::UnitPosition;
use super::{Block, Owner, boss, game, hook_names, interest_of, party, scene};
use crate::pack::Override;
use crate::script::Program;
use crate::script::library::Role;
use crate::script::program::Audience;
use crate::script::signatures::{ACTOR_HOOKS, BATTLE_HOOKS, STATUS_HOOKS};

const MAX_ROUNDS: u32 = 65_535;

/// Reads every block; `false` if one's name could not be read.
pub(super) fn read_all(program: &mut Program, blocks: &[Block], overrides: &[Override]) -> bool {
    program.has_ruleset = packs_with_a_ruleset(program, blocks);
    let mut all_named = true;
    let mut seen = BTreeMap::new();
    let mut kept = Vec::new();
    // Names come first, so that a block may use one that is declared after it.
    for block in blocks {
        if block.kind == "refusal" {
            block.body.refuse_key(&block.body.value["key"], block.name.value.as_str().unwrap_or_default());
        } else if matches!(block.kind, "hooks" | "monster") {
            kept.push((block, ""));
        } else if let Some(name) = block.name.text() {
            if is_first(&mut seen, block, name) && reserve_name(program, block, name).is_some() {
                kept.push((block, name));
            }
        } else {
            all_named = false;
        }
    }
    let of_kind = |kind: &'static str| kept.iter().copied().filter(move |(block, _)| block.kind == kind);
    for (block, name) in of_kind("creature") {
        all_named &= game::read_creature(program, block, name, overrides).is_some();
    }
    // Each of these may name what the one before declares.
    of_kind("ruleset").for_each(|(block, name)| _ = party::read_heroes(program, block, name));
    of_kind("fight").for_each(|(block, name)| _ = game::read_fight(program, block, name));
    of_kind("scene").for_each(|(block, name)| _ = scene::read_scene(program, block, name));
    // One pass numbers the callbacks, which puts listeners in load order.
    let mut bosses = boss::Drafts::default();
    for (block, name) in kept.iter().copied() {
        match block.kind {
            "monster" => bosses.add(program, block),
            "hooks" => read_hooks(program, block),
            "status" => read_status(program, block, name),
            "move" => read_move(program, block, name),
            "policy" => read_policy(program, block, name),
            "ruleset" => game::read_ruleset_callbacks(program, block, name),
            _ => None,
        };
    }
    bosses.finish(program);
    all_named
}

/// By pack, whether it or a pack that it requires declares a `ruleset`.
fn packs_with_a_ruleset(program: &Program, blocks: &[Block]) -> Vec<bool> {
    let library = &program.library;
    let mut found = vec![false; library.packs.len()];
    blocks.iter().filter(|block| block.kind == "ruleset").for_each(|block| found[block.body.pack()] = true);
    // A pack loads after those that it requires, so one pass reaches indirect ones too.
    for (number, pack) in library.packs.iter().enumerate() {
        found[number] |= pack.requires.iter().filter_map(|id| library.pack_named(id)).any(|required| found[required]);
    }
    found
}

/// Reports a name that is declared twice. Two packs that require the same module of ours share its declarations.
fn is_first<'a>(seen: &mut BTreeMap<(&'a str, &'a str), UnitPosition>, block: &Block<'a>, name: &'a str) -> bool {
    let spot = block.name.spot;
    let Some(first) = seen.get(&(block.kind, name)).copied() else {
        seen.insert((block.kind, name), spot);
        return true;
    };
    let units = &block.name.report.library.units;
    let (earlier, later) = (&units[first.unit], &units[spot.unit]);
    if !(later.role == Role::Standard && earlier.chunk.path == later.chunk.path) {
        block.name.report.duplicate(first, spot, &format!("the {} `{name}`", block.kind));
    }
    false
}

fn reserve_name(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    match block.kind {
        "status" => block.name.or_refuse(program.statuses.declare(name, program.status_scope(block.body.pack()))),
        "move" => {
            program.move_names.push(name.to_owned());
            Some(())
        }
        "policy" if name == "auto" => block.name.refuse("`auto` is the built-in policy; give yours another name"),
        "ruleset" => game::read_ruleset(program, block, name),
        _ => Some(()),
    }
}

fn read_hooks(program: &mut Program, block: &Block) -> Option<()> {
    let hooks = [&ACTOR_HOOKS[..], &BATTLE_HOOKS[..]].concat();
    block.body.record(&hook_names(&hooks).collect::<Vec<_>>())?;
    let library = block.body.report.library;
    let owner = Owner { name: &library.packs[block.body.pack()].id, ..Owner::default() };
    let listeners = program.read_listeners(&block.body, &hooks, Audience::Everyone, owner);
    program.listeners.extend(listeners);
    Some(())
}

fn read_status(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let hooks = [&ACTOR_HOOKS[..], &STATUS_HOOKS[..]].concat();
    block.body.record(&hook_names(&hooks).chain(["rounds"]).collect::<Vec<_>>())?;
    let (status, _) = program.statuses.declared_mut(name)?;
    let owner = Owner { name: &format!("status {name}"), ..Owner::default() };
    let listeners = program.read_listeners(&block.body, &hooks, Audience::Holders(status), owner);
    let (_, definition) = program.statuses.declared_mut(name)?;
    definition.rounds =
        block.body.get("rounds").and_then(|rounds| rounds.whole(1..=MAX_ROUNDS)).map(|rounds| rounds as u32);
    definition.interest = interest_of(&listeners);
    program.listeners.extend(listeners);
    Some(())
}

fn read_move(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    block.body.record(&["run"])?;
    let owner = Owner { name: &format!("move {name}"), ..Owner::default() };
    let run = program.read_callback(&block.body.need("run")?, owner)?;
    program.move_callbacks.push(run);
    Some(())
}

fn read_policy(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    block.body.record(&["on_turn"])?;
    let owner = Owner { name: &format!("policy {name}"), ..Owner::default() };
    let on_turn = program.read_callback(&block.body.need("on_turn")?, owner)?;
    program.policies.push((name.to_owned(), on_turn));
    Some(())
}
