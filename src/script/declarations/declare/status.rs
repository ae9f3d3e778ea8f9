//! `status` blocks.

use super::Block;
use super::callbacks::{Owner, block_keys, interest_of};
use super::game::ABOUT_KEYS;
use super::node::Node;
use crate::battle::{Modifier, Quantity, StatusModifier, thousandths};
use crate::script::declarations::program::{Audience, Program};
use crate::script::declarations::signatures::{ACTOR_HOOKS, STATUS_HOOKS};
use crate::text;

const MAX_ROUNDS: u32 = 65_535;
const MAX_STACKS: u8 = 99;

/// Fills in the status whose name is already reserved.
pub(super) fn read_status(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let body = &block.body;
    let hooks = [&ACTOR_HOOKS[..], &STATUS_HOOKS[..]].concat();
    let mut keys = block_keys(&hooks, &["rounds", "stats", "stacks", "cannot_act", "taunts", "ends_on_damage"]);
    if let Some(part) = &block.game_part {
        keys.extend(ABOUT_KEYS.iter().chain(part.game.status_keys));
    }
    body.record(&keys)?;
    let (status, _) = program.statuses.declared_mut(name)?;
    let owner_name = format!("status {name}");
    let listeners = program.read_listeners(body, &hooks, Audience::Holders(status), Owner::named(&owner_name));

    let (_, definition) = program.statuses.declared_mut(name)?;
    definition.rounds = body.whole_at("rounds", 1..=MAX_ROUNDS).map(|rounds| rounds as u32);
    definition.interest = interest_of(&listeners);
    program.listeners.extend(listeners);
    if body.flag_at("cannot_act") {
        program.statuses.helpless = program.statuses.helpless.with(status);
    }
    if body.flag_at("taunts") {
        program.statuses.taunting = program.statuses.taunting.with(status);
    }
    if body.flag_at("ends_on_damage") {
        program.statuses.ending_on_damage = program.statuses.ending_on_damage.with(status);
    }
    if let Some(limit) = body.whole_at("stacks", 1..=MAX_STACKS) {
        program.statuses.stack_limits.push((status, limit as u8));
    }
    for (stat, node) in body.entries_of("stats") {
        if node.or_refuse(check_stat(program, stat)).is_none() {
            continue;
        }
        if let Some(number) = node.value.as_f64().filter(|number| (0.0..2.0).contains(number) && number.fract() != 0.0)
        {
            node.warn(
                &format!("this sets `{stat}` to {number}"),
                &format!("to multiply it, write `{{ mul = {number} }}`"),
            );
        }
        for modifier in read_modifiers(&node).unwrap_or_default() {
            let citation = node.citation(program);
            program.statuses.modifiers.push(StatusModifier { status, stat: stat.to_owned(), modifier, citation });
        }
    }
    Some(())
}

/// A status may carry a stat of any loaded game, but not a pool such as HP, which changes while the status lasts.
fn check_stat(program: &Program, stat: &str) -> Result<(), String> {
    let mut allowed = Vec::new();
    let mut pools = Vec::new();
    for vocabulary in program.vocabularies() {
        let is_plain_stat = |quantity: &Quantity| quantity.spec(vocabulary).is_some_and(|spec| !spec.pool);
        for name in Quantity::names(vocabulary) {
            if Quantity::named(name, vocabulary).iter().all(is_plain_stat) {
                allowed.push(name);
            } else {
                pools.push(name);
            }
        }
    }
    if allowed.contains(&stat) {
        Ok(())
    } else if pools.contains(&stat) {
        Err(format!("a status cannot carry `{stat}`; set it in `on_apply` and `on_remove`"))
    } else {
        Err(text::unknown("stat", stat, allowed))
    }
}

/// One value of a status's `stats`: a number, or a table with `add`, `mul` or both.
fn read_modifiers(node: &Node) -> Option<Vec<Modifier>> {
    if node.value.is_number() {
        return Some(vec![Modifier::Exactly(read_signed_thousandths(node)?)]);
    }
    let add = node.get("add");
    let mul = node.get("mul");
    if add.is_none() && mul.is_none() {
        return node.expected("a number, `{ mul = x }` or `{ add = n }`");
    }
    node.record(&["mul", "add"])?;
    let mut modifiers = Vec::new();
    if let Some(amount) = add.as_ref().and_then(read_signed_thousandths) {
        modifiers.push(Modifier::Add(amount));
    }
    if let Some(mul) = mul {
        match mul.value.as_f64() {
            Some(factor) if factor >= 0.0 => modifiers.push(Modifier::Multiply(thousandths(factor))),
            _ => return mul.expected("a number from 0 up"),
        }
    }
    Some(modifiers)
}

fn read_signed_thousandths(node: &Node) -> Option<i64> {
    Some((node.number()? * 1000.0).round() as i64)
}
