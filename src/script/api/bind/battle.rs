//! The battle's fields and methods.

use mlua::{LightUserData, Value as LuaValue};
use serde_json::json;

use super::arguments::{self, battle_receiver, catalog_name};
use super::{Binder, standard};
use crate::battle::{ActorId, Battle, Event, MAX_POINTS, Outcome, Side, TargetRule, Targets};
use crate::script::api::state::VmState;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{actor_handle, battle_handle};
use crate::script::sandbox::meter::price;
use crate::text;

const MAX_ITEMS_GIVEN: i64 = 99;

type Two = (LuaValue, LuaValue);
type Three = (LuaValue, LuaValue, LuaValue);

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    host.table.raw_set("BATTLE", battle_handle())?;
    let fields = host.section("battle_fields")?;
    fields.add("bag", |lua, shared, ()| {
        let bag = shared.view(|battle| battle.rules.bag())?;
        shared.import(lua, &bag.into_iter().map(|(item, count)| json!({ "item": item, "count": count })).collect())
    })?;
    let methods = host.section("battle_methods")?;
    bind_searches(&methods)?;
    bind_changes(&methods)
}

fn bind_searches(methods: &Binder) -> mlua::Result<()> {
    methods.add("actor", |_, shared, (this, id): Two| {
        battle_receiver(&this)?;
        Ok(find_actor(shared, &arguments::words(&id, "id")?)?.map(actor_handle))
    })?;
    methods.add("actors", |_, shared, (this, filter): Two| {
        battle_receiver(&this)?;
        actors(shared, &filter)
    })?;
    methods.add("spell", |lua, shared, (this, name): Two| {
        battle_receiver(&this)?;
        let (name, from) = (catalog_name(shared, &name, "name")?, shared.running_pack_id());
        shared.import(lua, &shared.view(|battle| battle.rules.spell(&name, from))??)
    })?;
    methods.add("count", |_, shared, (this, item): Two| {
        battle_receiver(&this)?;
        let (item, from) = (catalog_name(shared, &item, "item")?, shared.running_pack_id());
        Ok(shared.view(|battle| battle.rules.item_name(&item, from).map(|name| held(battle, &name)))??)
    })?;
    methods.add("upcoming", |_, shared, this: LuaValue| {
        battle_receiver(&this)?;
        shared.call_kernel(|battle| {
            shared.charge_for_search(battle);
            Ok(Vec::from_iter(battle.upcoming()?.into_iter().map(actor_handle)))
        })
    })?;
    methods.add("pick", |_, shared, (this, rule, side): Three| {
        battle_receiver(&this)?;
        let rule = TargetRule::named(&arguments::words(&rule, "rule")?)?;
        let side = if side.is_nil() { Side::Party } else { arguments::side(&shared.export(&side, "side")?)? };
        with_dice(shared, |battle| battle.pick(side, rule).map(actor_handle))
    })?;
    methods.add("roll", |_, shared, (this, faces): Two| {
        battle_receiver(&this)?;
        roll(shared, arguments::amount(&faces, "n", 1)?)
    })
}

pub(super) fn roll(shared: &VmState, faces: i64) -> BindResult<i64> {
    with_dice(shared, |battle| battle.roll(faces.min(MAX_POINTS)))
}

pub(super) fn find_actor(shared: &VmState, id: &str) -> BindResult<Option<ActorId>> {
    shared.view(|battle| {
        shared.charge_for_search(battle);
        battle.find(id)
    })
}

/// Draws from the battle stream. A read-only script draws from the player stream instead.
fn with_dice<T>(shared: &VmState, draw: impl FnOnce(&mut Battle) -> T) -> BindResult<T> {
    shared.meter.charge(price::VALUE);
    shared.touch(|battle| {
        if !shared.looking.get() {
            return draw(battle);
        }
        let real = battle.streams.battle;
        battle.streams.battle.state = standard::below(&mut battle.streams.player, 1 << 32) as u32;
        let result = draw(battle);
        battle.streams.battle = real;
        result
    })
}

fn actors(shared: &VmState, filter: &LuaValue) -> BindResult<Vec<LightUserData>> {
    let filter = arguments::options(shared.export(filter, "")?, &["side", "key", "alive"])?;
    let side = filter.get("side").map(arguments::side).transpose()?;
    let key = filter.get("key").map(|key| key.as_str().ok_or("`key` must be text")).transpose()?;
    let alive = filter.get("alive").map(|alive| alive.as_bool().ok_or("`alive` must be true or false")).transpose()?;
    Ok(find_actors(shared, side, key, alive)?.into_iter().map(actor_handle).collect())
}

pub(super) fn find_actors(
    shared: &VmState,
    side: Option<Side>,
    key: Option<&str>,
    alive: Option<bool>,
) -> BindResult<Targets> {
    shared.view(|battle| {
        shared.charge_for_search(battle);
        let matches = battle.everyone().filter(|actor| {
            side.is_none_or(|side| battle[*actor].side == side)
                && key.is_none_or(|key| battle.key(*actor) == key)
                && alive.is_none_or(|alive| battle.is_standing(*actor) == alive)
        });
        matches.collect()
    })
}

fn held(battle: &Battle, name: &str) -> i64 {
    battle.rules.bag().into_iter().find(|(item, _)| item == name).map_or(0, |(_, count)| count)
}

/// How many items moved, or `false` for none, since 0 is true in Lua.
fn moved(count: i64) -> LuaValue {
    if count > 0 { LuaValue::Number(count as f64) } else { LuaValue::Boolean(false) }
}

/// A Lua ruleset rolls to hit itself, so it is the one to say when that fails.
fn report_miss(shared: &VmState, fields: &LuaValue) -> BindResult {
    arguments::options(shared.export(fields, "fields")?, &["actor", "source", "reason"])?;
    let field = |key| fields.as_table().map_or(Ok(LuaValue::Nil), |fields| fields.raw_get(key));
    let (actor, source, reason) = (field("actor")?, field("source")?, field("reason")?);
    let actor = arguments::actor(&actor, "actor")?;
    let source = (!source.is_nil()).then(|| arguments::actor(&source, "source")).transpose()?;
    let reason = if reason.is_nil() { "missed".to_owned() } else { arguments::words(&reason, "reason")? };
    shared.change("emit", reason.len(), |battle| {
        let acting = battle.current_action().and_then(|aimed| battle.aimed_action(aimed)).map(|aimed| aimed.actor);
        battle.emit(Event::Miss { actor, source: source.or(acting).unwrap_or(actor), reason: reason.into() });
        Ok(())
    })
}

fn bind_changes(methods: &Binder) -> mlua::Result<()> {
    methods.add("summon", |_, shared, (this, monster): Two| {
        battle_receiver(&this)?;
        let template =
            shared.program.find_monster(&catalog_name(shared, &monster, "monster")?, shared.running_pack())?;
        if shared.program.ruleset_of(template) != shared.ruleset {
            return Err(format!("`{}` belongs to another ruleset", shared.program.key_of(template)).into());
        }
        shared.change("summon", 0, |battle| Ok(battle.summon(template)?.map(actor_handle)))
    })?;
    methods.add("say", |_, shared, (this, line): Two| {
        battle_receiver(&this)?;
        let text = arguments::line(&shared.program.library, shared.running_pack(), &shared.export(&line, "line")?)?;
        shared.change("say", text.len(), |battle| {
            battle.say(text);
            Ok(())
        })
    })?;
    methods.add("give", |_, shared, (this, item, count): Three| {
        battle_receiver(&this)?;
        let (item, from) = (catalog_name(shared, &item, "item")?, shared.running_pack_id());
        let count = if count.is_nil() { 1 } else { arguments::amount(&count, "count", 0)?.min(MAX_ITEMS_GIVEN) };
        shared.change("give", item.as_str().map_or(0, str::len), |battle| {
            let name = battle.rules.item_name(&item, from)?;
            let before = held(battle, &name);
            battle.rules.give(&item, count, from)?;
            let added = held(battle, &name) - before;
            battle.emit(Event::Give { item: name.into(), count });
            Ok(moved(added))
        })
    })?;
    methods.add("take", |_, shared, (this, item, count): Three| {
        battle_receiver(&this)?;
        let (item, from) = (catalog_name(shared, &item, "item")?, shared.running_pack_id());
        let wanted = if count.is_nil() { 1 } else { arguments::amount(&count, "count", 0)? };
        shared.change("take", item.as_str().map_or(0, str::len), |battle| {
            let (name, count) = (battle.rules.item_name(&item, from)?, battle.rules.take(&item, wanted, from)?);
            if count > 0 {
                battle.emit(Event::Take { item: name.into(), count });
            }
            Ok(moved(count))
        })
    })?;
    methods.add("finish", |_, shared, (this, outcome): Two| {
        battle_receiver(&this)?;
        let name = arguments::words(&outcome, "outcome")?;
        let outcome = Outcome::ALL.into_iter().find(|outcome| outcome.name() == name);
        let outcome = outcome.ok_or_else(|| text::unknown("outcome", &name, Outcome::ALL.map(Outcome::name)))?;
        shared.change("finish", 0, |battle| Ok(battle.finish(outcome)))
    })?;
    methods.add("emit", |_, shared, (this, kind, fields): Three| {
        battle_receiver(&this)?;
        let kind = arguments::words(&kind, "kind")?;
        if kind == "miss" && shared.ruleset.is_some() {
            return report_miss(shared, &fields);
        } else if shared.view(|battle| battle.is_reserved_event(&kind))? {
            return Err(format!("the fight itself records `{kind}` events; give yours another name").into());
        }
        let fields = shared.export_event(&fields)?;
        shared.change("emit", kind.len() + fields.len(), |battle| {
            battle.emit(Event::Other { kind: kind.into(), fields: fields.into() });
            Ok(())
        })
    })
}
