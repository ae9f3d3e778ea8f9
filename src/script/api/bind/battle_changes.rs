//! The battle's methods that change the fight.

use mlua::{LightUserData, Lua, Value as LuaValue};

use super::Binder;
use super::arguments::{self, ThreeValues, TwoValues, battle_receiver};
use super::battle_queries::count_in_bag;
use crate::battle::{Event, Outcome};
use crate::script::api::state::VmState;
use crate::script::declarations::values;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::actor_handle;
use crate::script::sandbox::limits::MAX_ITEMS_GIVEN;
use crate::text;

pub(super) fn bind(methods: &Binder) -> mlua::Result<()> {
    methods.add("summon", summon)?;
    methods.add("say", say)?;
    methods.add("give", give)?;
    methods.add("take", take)?;
    methods.add("finish", finish)?;
    methods.add("emit", emit)
}

fn summon(_: &Lua, state: &VmState, (this, monster): TwoValues) -> BindResult<Option<LightUserData>> {
    battle_receiver(&this)?;
    let monster = arguments::lookup_key(state, &monster, "monster")?;
    let template = state.program.find_monster(&monster, state.running_pack())?;
    if state.program.ruleset_of(template) != state.ruleset {
        return Err(format!("`{}` belongs to another ruleset", state.program.key_of(template)).into());
    }
    state.change_fight("summon", 0, |battle| Ok(battle.summon(template)?.map(actor_handle)))
}

/// The words of a dialog key or a `{ text = "..." }` that the running code has given.
pub(super) fn read_line(state: &VmState, line: &LuaValue) -> BindResult<String> {
    let line = state.export(line, "line")?;
    Ok(values::line(&state.program.library, state.running_pack(), &line)?)
}

fn say(_: &Lua, state: &VmState, (this, line): TwoValues) -> BindResult {
    battle_receiver(&this)?;
    let text = read_line(state, &line)?;
    state.change_fight("say", text.len(), |battle| {
        battle.say(text);
        Ok(())
    })
}

/// How many items have moved, or `false` for none, since 0 is true in Lua.
fn count_or_false(count: i64) -> LuaValue {
    if count > 0 { LuaValue::Number(count as f64) } else { LuaValue::Boolean(false) }
}

fn give(_: &Lua, state: &VmState, (this, item, count): ThreeValues) -> BindResult<LuaValue> {
    battle_receiver(&this)?;
    let item = arguments::lookup_key(state, &item, "item")?;
    let count = if count.is_nil() { 1 } else { arguments::amount(&count, "count", 0)?.min(MAX_ITEMS_GIVEN) };
    let pack_id = state.running_pack_id();
    state.change_fight("give", item.as_str().map_or(0, str::len), |battle| {
        let name = battle.rules.item_name(&item, pack_id)?;
        let held_before = count_in_bag(battle, &name);
        battle.rules.give(&item, count, pack_id)?;
        let added = count_in_bag(battle, &name) - held_before;
        if added > 0 {
            battle.emit(Event::Give { item: name.into(), count: added });
        }
        Ok(count_or_false(added))
    })
}

fn take(_: &Lua, state: &VmState, (this, item, count): ThreeValues) -> BindResult<LuaValue> {
    battle_receiver(&this)?;
    let item = arguments::lookup_key(state, &item, "item")?;
    let wanted = if count.is_nil() { 1 } else { arguments::amount(&count, "count", 0)? };
    let pack_id = state.running_pack_id();
    state.change_fight("take", item.as_str().map_or(0, str::len), |battle| {
        let name = battle.rules.item_name(&item, pack_id)?;
        let count = battle.rules.take(&item, wanted, pack_id)?;
        if count > 0 {
            battle.emit(Event::Take { item: name.into(), count });
        }
        Ok(count_or_false(count))
    })
}

fn finish(_: &Lua, state: &VmState, (this, outcome): TwoValues) -> BindResult<bool> {
    battle_receiver(&this)?;
    let name = arguments::short_text(&outcome, "outcome")?;
    let Some(outcome) = Outcome::ALL.into_iter().find(|outcome| outcome.name() == name) else {
        return Err(text::unknown("outcome", &name, Outcome::ALL.map(Outcome::name)).into());
    };
    state.change_fight("finish", 0, |battle| Ok(battle.finish(outcome)))
}

fn emit(_: &Lua, state: &VmState, (this, kind, fields): ThreeValues) -> BindResult {
    battle_receiver(&this)?;
    let kind = arguments::short_text(&kind, "kind")?;
    if kind == "miss" && state.ruleset.is_some() {
        return emit_miss(state, &fields);
    }
    if state.with_battle(|battle| battle.is_reserved_event(&kind))? {
        return Err(format!("the fight itself records `{kind}` events; give yours another name").into());
    }
    let fields = state.export_event_fields(&fields)?;
    state.change_fight("emit", kind.len() + fields.len(), |battle| {
        battle.emit(Event::Other { kind: kind.into(), fields: fields.into() });
        Ok(())
    })
}

/// A Lua ruleset rolls to hit by itself, so it may record the kernel's own `miss` event.
fn emit_miss(state: &VmState, fields: &LuaValue) -> BindResult {
    arguments::options(state.export(fields, "fields")?, &["actor", "source", "reason"])?;
    let field = |key| match fields {
        LuaValue::Table(fields) => fields.raw_get(key),
        _ => Ok(LuaValue::Nil),
    };
    let actor = arguments::actor(&field("actor")?, "actor")?;
    let source = match field("source")? {
        LuaValue::Nil => None,
        source => Some(arguments::actor(&source, "source")?),
    };
    let reason = match field("reason")? {
        LuaValue::Nil => "missed".to_owned(),
        reason => arguments::short_text(&reason, "reason")?,
    };
    state.change_fight("emit", reason.len(), |battle| {
        let acting = battle.current_action().and_then(|id| battle.aimed_action(id)).map(|aimed| aimed.actor);
        let source = source.or(acting).unwrap_or(actor);
        battle.emit(Event::Miss { actor, source, reason: reason.into() });
        Ok(())
    })
}
