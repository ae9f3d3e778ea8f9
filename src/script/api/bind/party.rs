//! What an actor of a Lua ruleset has from its party: its skills and its data.

use mlua::LightUserData;
use serde_json::Value;

use super::Binder;
use crate::script::api::party::{Hero, with_hero};
use crate::script::api::state::VmState;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::handle_actor;
use crate::script::sandbox::meter::price;

/// `None` under the retail rules.
fn read<T>(shared: &VmState, handle: LightUserData, read: impl FnOnce(&Hero) -> T) -> BindResult<Option<T>> {
    let (actor, party) = (handle_actor(handle).ok_or("not an actor")?, shared.party.borrow());
    shared.view(|battle| party.as_ref().map(|party| with_hero(&party.borrow(), &shared.program, battle, actor, read)))
}

pub(super) fn bind(host: &Binder, fields: &Binder) -> mlua::Result<()> {
    fields.add("skills", |lua, shared, handle: LightUserData| {
        Ok(read(shared, handle, |hero| {
            let skills = hero.known_skills(&shared.program);
            shared.meter.charge(price::VALUE * skills.len() as u64);
            lua.create_sequence_from(skills)
        })?
        .transpose()?)
    })?;
    host.add("initial_data", |lua, shared, handle: LightUserData| {
        let kept = read(shared, handle, |hero| Value::Object(hero.data.clone()))?;
        Ok(data::import(lua, &kept.unwrap_or_default(), &|_| None)?)
    })
}
