//! The order in which declarations are read, and the small ones: `hooks`, `status`, `move` and `policy`.

use std::collections::BTreeMap;

use super::node::{Node, UnitPosition};
use super::{Block, Owner, action_list, boss, game, hook_names, interest_of, party, scene};
use crate::battle::{MAX_POINTS, Menu, Modifier, MoveRules, Quantity, Side, Status, StatusModifier, thousandths};
use crate::pack::Override;
use crate::script::declarations::files::Role;
use crate::script::declarations::program::{Audience, Program};
use crate::script::declarations::signatures::{ACTOR_HOOKS, BATTLE_HOOKS, STATUS_HOOKS};
use crate::script::declarations::values;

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

/// Reports a name that is declared twice. Two packs that require the same module of ours share the blocks written in it.
fn is_first<'a>(seen: &mut BTreeMap<(&'a str, &'a str), UnitPosition>, block: &Block<'a>, name: &'a str) -> bool {
    let spot = block.body.spot;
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
            program.moves.push(MoveRules { name: name.to_owned(), ..MoveRules::default() });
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
    block.body.record(&hook_names(&hooks).chain(["rounds", "stats", "cannot_act"]).collect::<Vec<_>>())?;
    let (status, _) = program.statuses.declared_mut(name)?;
    let owner = Owner { name: &format!("status {name}"), ..Owner::default() };
    let listeners = program.read_listeners(&block.body, &hooks, Audience::Holders(status), owner);
    let (_, definition) = program.statuses.declared_mut(name)?;
    definition.rounds =
        block.body.get("rounds").and_then(|rounds| rounds.whole(1..=MAX_ROUNDS)).map(|rounds| rounds as u32);
    definition.interest = interest_of(&listeners);
    program.listeners.extend(listeners);
    if block.body.get("cannot_act").and_then(|flag| flag.flag()) == Some(true) {
        program.statuses.helpless = program.statuses.helpless.with(status);
    }
    let Some(stats) = block.body.get("stats") else { return Some(()) };
    for stat in stats.keys()?.into_iter().filter_map(|key| stats.get(key)) {
        let modifiers = read_modifiers(program, status, &stat);
        program.statuses.modifiers.extend(modifiers.into_iter().flatten());
    }
    Some(())
}

/// One entry of a status's `stats`.
fn read_modifiers(program: &Program, status: Status, node: &Node) -> Option<Vec<StatusModifier>> {
    let vocabularies = (0..program.rulesets.len()).map(Some).chain([None]).map(|ruleset| program.vocabulary(ruleset));
    let names = vocabularies.flat_map(|vocabulary| {
        let is_stat = |quantity: &Quantity| quantity.spec(vocabulary).is_some_and(|spec| !spec.pool);
        Quantity::names(vocabulary).map(move |name| (name, Quantity::named(name, vocabulary).iter().all(is_stat)))
    });
    let (stats, pools): (Vec<_>, Vec<_>) = names.partition(|(_, is_stat)| *is_stat);
    let (stat, has) = (node.key(), |names: &[(&str, bool)]| names.iter().any(|(name, _)| *name == node.key()));
    if !has(&stats) && has(&pools) {
        return node.refuse(&format!("a status cannot carry `{stat}`; set it in `on_apply` and `on_remove`"));
    } else if !has(&stats) {
        return node.refuse(&crate::text::unknown("stat", stat, stats.iter().map(|(name, _)| name)));
    }
    let signed =
        |node: &Node| node.value.as_f64().map(|it| (it * 1000.0).round() as i64).or_else(|| node.expected("a number"));
    let mut modifiers = Vec::new();
    if node.value.is_number() {
        modifiers.push(Modifier::Exactly(signed(node)?));
    } else if node.value.get("mul").or(node.value.get("add")).is_none() {
        return node.expected("a number, `{ mul = x }` or `{ add = n }`");
    } else {
        node.record(&["mul", "add"])?;
        modifiers.extend(node.get("add").and_then(|add| signed(&add)).map(Modifier::Add));
        let factor =
            |mul: Node| mul.value.as_f64().filter(|it| *it >= 0.0).or_else(|| mul.expected("a number from 0 up"));
        modifiers.extend(node.get("mul").and_then(factor).map(thousandths).map(Modifier::Multiply));
    }
    Some(modifiers.into_iter().map(|modifier| StatusModifier { status, stat: stat.to_owned(), modifier }).collect())
}

fn read_move(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let body = &block.body;
    body.record(&["run", "reach", "fallen", "mp", "users", "menu"])?;
    let users = body.get("users").and_then(|users| users.or_refuse(values::side(users.value)));
    let mp = body.get("mp").and_then(|mp| mp.whole(0..=MAX_POINTS)).unwrap_or(0);
    let reach = action_list::read_reach(body);
    let menu = body.get("menu").and_then(|menu| match menu.value.as_str() {
        Some(status) => {
            menu.or_refuse(program.statuses.find(status, program.status_scope(body.pack()))).map(Menu::While)
        }
        None => menu.flag()?.then_some(Menu::Always),
    });
    if menu.is_some() && users == Some(Side::Monsters) {
        body.get("menu")?.refuse::<()>("`menu` lists a move for the heroes, but its `users` are the monsters");
    }
    *program.moves.iter_mut().find(|rules| rules.name == name)? =
        MoveRules { name: name.to_owned(), reach, mp, users, menu: menu.unwrap_or_default() };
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
