//! An actor's methods that concern its turns and its orders.

use mlua::{Lua, Value as LuaValue};
use serde_json::Value;

use super::Binder;
use super::arguments::{self, TwoValues, receiver};
use crate::battle::{Action, ActorId, Battle, Event, FaultResult, Side, Without};
use crate::script::api::state::VmState;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::limits::price;

pub(super) fn bind(methods: &Binder) -> mlua::Result<()> {
    methods.add("react", react)?;
    methods.add("add_turn", add_turn)?;
    methods.add("interrupt", interrupt)?;
    methods.add("orders", orders)?;
    methods.add("auto", auto)?;
    methods.add("care", care)?;
    methods.add("is_offered", is_offered)?;
    methods.add("is_claimed", is_claimed)?;
    methods.add("can", can)?;
    methods.add("saw", saw)
}

fn react(_: &Lua, state: &VmState, (actor, action): TwoValues) -> BindResult<bool> {
    let actor = receiver(&actor)?;
    let action = arguments::action(state, actor, &action)?;
    if action.charge {
        return Err("a reaction cannot be charged; return the charge from `on_turn`".into());
    }
    state.change_fight("react", 0, |battle| Ok(battle.react(actor, action)?))
}

fn add_turn(_: &Lua, state: &VmState, actor: LuaValue) -> BindResult<bool> {
    let actor = receiver(&actor)?;
    state.change_fight("add_turn", 0, |battle| Ok(battle.add_turn(actor)?))
}

fn interrupt(_: &Lua, state: &VmState, actor: LuaValue) -> BindResult<bool> {
    let actor = receiver(&actor)?;
    state.change_fight("interrupt", 0, |battle| {
        let was_stopped = battle.interrupt(actor);
        if was_stopped {
            battle.emit(Event::Interrupt(actor));
        }
        Ok(was_stopped)
    })
}

fn orders(lua: &Lua, state: &VmState, actor: LuaValue) -> BindResult<LuaValue> {
    let actor = receiver(&actor)?;
    let orders = state.call_kernel(|battle| Ok(battle.orders(actor)?))?;
    state.meter.charge(price::LISTED_ORDER * (1 + orders.len() as u64));
    state.import(lua, &orders.into())
}

fn auto(lua: &Lua, state: &VmState, arguments: TwoValues) -> BindResult<LuaValue> {
    ask_auto_play(lua, state, arguments, "auto", |battle, hero, without| battle.usual_order(hero, without).map(Some))
}

fn care(lua: &Lua, state: &VmState, arguments: TwoValues) -> BindResult<LuaValue> {
    ask_auto_play(lua, state, arguments, "care", Battle::care_order)
}

/// The order that `ask` gives, as an action table, or nil. `method` is the name by which the script asked.
fn ask_auto_play(
    lua: &Lua,
    state: &VmState,
    (hero, options): TwoValues,
    method: &str,
    ask: fn(&mut Battle, ActorId, Without) -> FaultResult<Option<Action>>,
) -> BindResult<LuaValue> {
    let hero = receiver(&hero)?;
    if state.with_battle(|battle| battle[hero].side != Side::Party)? {
        return Err(format!("`{method}` is a hero's order, and this is a monster").into());
    }
    let options = arguments::options(state.export(&options, "")?, &["without"])?;
    let names = names_of_orders(options.get("without"))?;
    let order = state.call_kernel(|battle| {
        let action = ask(battle, hero, Without(&names))?;
        Ok(action.map(|action| battle.write_action(&action)))
    })?;
    state.meter.charge(price::LISTED_ORDER);
    state.import(lua, &order.into())
}

fn names_of_orders(list: Option<&Value>) -> Result<Vec<&str>, &'static str> {
    const REFUSAL: &str = "`without` must be a list of orders' names or kinds, such as `{ \"Orb\", \"item\" }`";
    match list {
        None => Ok(Vec::new()),
        Some(Value::Array(names)) => names.iter().map(|name| name.as_str().ok_or(REFUSAL)).collect(),
        // An empty Lua table could be a list or a record.
        Some(Value::Object(fields)) if fields.is_empty() => Ok(Vec::new()),
        Some(_) => Err(REFUSAL),
    }
}

fn is_claimed(_: &Lua, state: &VmState, (hero, action): TwoValues) -> BindResult<bool> {
    let hero = receiver(&hero)?;
    let action = arguments::action(state, hero, &action)?;
    state.with_battle(|battle| battle.is_claimed(hero, &action))
}

fn is_offered(_: &Lua, state: &VmState, (hero, action): TwoValues) -> BindResult<bool> {
    let hero = receiver(&hero)?;
    let action = arguments::action(state, hero, &action)?;
    state.call_kernel(|battle| Ok(battle.offers(hero, &action)?))
}

/// Returns `true`, or `false` and the reason.
fn can(_: &Lua, state: &VmState, (actor, action): TwoValues) -> BindResult<(bool, Option<String>)> {
    let actor = receiver(&actor)?;
    let action = arguments::action(state, actor, &action)?;
    let objection = state.call_kernel(|battle| Ok(battle.objection(actor, &action)?))?;
    Ok((objection.is_none(), objection))
}

fn saw(_: &Lua, state: &VmState, (hero, cue): TwoValues) -> BindResult<bool> {
    let hero = receiver(&hero)?;
    let cue = arguments::short_text(&cue, "cue")?;
    state.with_battle(|battle| {
        state.meter.charge(price::event_search(battle.events.len()));
        battle.cues_since_order(hero).any(|seen| seen == cue)
    })
}
