//! `hooks`, `move` and `policy` blocks.

use super::callbacks::{Owner, block_keys};
use super::node::Node;
use super::{Block, action_list};
use crate::battle::{MAX_POINTS, Menu, Side};
use crate::script::declarations::program::{Audience, Program};
use crate::script::declarations::signatures::{ACTOR_HOOKS, BATTLE_HOOKS};
use crate::script::declarations::values;

pub(super) fn read_hooks(program: &mut Program, block: &Block) -> Option<()> {
    let body = &block.body;
    let hooks = [&ACTOR_HOOKS[..], &BATTLE_HOOKS[..]].concat();
    body.record(&block_keys(&hooks, &[]))?;
    let pack_id = &body.report.library.packs[body.pack()].id;
    let listeners = program.read_listeners(body, &hooks, Audience::Everyone, Owner::named(pack_id));
    program.listeners.extend(listeners);
    Some(())
}

/// Fills in the move whose name is already reserved.
pub(super) fn read_move(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let body = &block.body;
    body.record(&["run", "reach", "fallen", "either_side", "mp", "users", "menu"])?;
    let users = body.get("users").and_then(|users| users.or_refuse(values::side(users.value)));
    let menu = body.get("menu").and_then(|menu| read_menu(program, &menu));
    if menu.is_some() && users == Some(Side::Monsters) {
        body.error_at_key("menu", "`menu` lists a move for the heroes, but its `users` are the monsters");
    }
    let rules = program.moves.iter_mut().find(|rules| rules.name == name)?;
    rules.reach = action_list::read_reach(body);
    rules.mp = body.whole_at("mp", 0..=MAX_POINTS).unwrap_or(0);
    rules.users = users;
    rules.menu = menu.unwrap_or_default();

    let run = program.read_callback(&body.need("run")?, Owner::named(&format!("move {name}")))?;
    program.move_callbacks.push(run);
    Some(())
}

/// When the heroes' orders list a move: always, or while they have a status. `None` for never.
fn read_menu(program: &Program, menu: &Node) -> Option<Menu> {
    if let Some(name) = menu.value.as_str() {
        let status = menu.or_refuse(program.statuses.find(name, program.status_scope(menu.pack())))?;
        return Some(Menu::While(status));
    }
    if menu.flag()? { Some(Menu::Always) } else { None }
}

pub(super) fn read_policy(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let body = &block.body;
    body.record(&["on_turn"])?;
    let on_turn = program.read_callback(&body.need("on_turn")?, Owner::named(&format!("policy {name}")))?;
    program.policies.push((name.to_owned(), on_turn));
    Some(())
}
