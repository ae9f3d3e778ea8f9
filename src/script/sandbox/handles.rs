//! The battle and its actors as Lua holds them. A handle is a bare number, so it has no address that a script could see.

use mlua::LightUserData;

use crate::battle::ActorId;

const BATTLE_HANDLE: usize = 1;
const FIRST_ACTOR_HANDLE: usize = 2;

pub(in crate::script) fn handle(number: usize) -> LightUserData {
    LightUserData(std::ptr::without_provenance_mut(number))
}

pub(in crate::script) fn handle_number(handle: LightUserData) -> usize {
    handle.0.addr()
}

pub(in crate::script) fn battle_handle() -> LightUserData {
    handle(BATTLE_HANDLE)
}

pub(in crate::script) fn actor_handle(actor: ActorId) -> LightUserData {
    handle(FIRST_ACTOR_HANDLE + actor.index())
}

/// The actor behind a handle. `None` for the battle.
pub(in crate::script) fn handle_actor(handle: LightUserData) -> Option<ActorId> {
    let index = handle_number(handle).checked_sub(FIRST_ACTOR_HANDLE)?;
    Some(ActorId(index as u16))
}
