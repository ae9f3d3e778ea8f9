//! What `lua/runtime/orders.lua` needs to give a script a Lua ruleset's orders without turning them into plain data.

use mlua::{IntoLua, LuaString, Value as LuaValue};
use serde_json::Value;

use super::Binder;
use super::arguments::receiver;
use crate::battle::Fields;
use crate::script::sandbox::handles::actor_handle;
use crate::script::sandbox::meter::price;

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    host.add("sole_lister", |_, shared, actor: LuaValue| {
        let (actor, rules) = (receiver(&actor)?, shared.ruleset.and_then(|it| shared.program.rulesets.get(it)));
        shared.view(|battle| rules.filter(|_| battle.has_only_rulesets_orders(actor)).map(|rules| rules.orders.0))
    })?;
    host.add("describe_order", |lua, shared, (actor, verb, subject): (LuaValue, LuaString, Option<LuaString>)| {
        let (actor, ruleset) = (receiver(&actor)?, shared.ruleset.unwrap_or_default());
        let subject = subject.map_or(Value::Bool(true), |name| name.to_string_lossy().into());
        shared.meter.charge(price::VALUE + price::text(verb.as_bytes().len() + subject.as_str().map_or(0, str::len)));
        let (own, declared) =
            (Fields::from_iter([(verb.to_string_lossy(), subject)]), &shared.program.rulesets[ruleset].actions);
        declared.check(&own)?;
        let (label, reach) = shared.program.describe_action(ruleset, &own);
        let targets = shared.view(|battle| {
            shared.charge_for_search(battle);
            reach.shape.map(|_| Vec::from_iter(battle.within_reach(actor, reach).map(actor_handle))).into_lua(lua)
        })??;
        Ok((label.kind, label.name, !declared.is_empty(), targets))
    })?;
    host.add("complete_orders", |lua, shared, (actor, orders): (LuaValue, LuaValue)| {
        let (actor, ruleset, orders) =
            (receiver(&actor)?, shared.ruleset.unwrap_or_default(), shared.export(&orders, "orders")?);
        shared.import(
            lua,
            &shared.view(|battle| shared.program.complete_orders(ruleset, battle, actor, &orders))??.into(),
        )
    })
}
