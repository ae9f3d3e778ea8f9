//! The battle and its actors as Lua holds them.

use mlua::LightUserData;

use super::data;
use crate::battle::ActorId;

const BATTLE_HANDLE: usize = 1;
const FIRST_ACTOR_HANDLE: usize = 2;

pub(in crate::script) fn battle_handle() -> LightUserData {
    data::handle(BATTLE_HANDLE)
}

pub(in crate::script) fn actor_handle(actor: ActorId) -> LightUserData {
    data::handle(FIRST_ACTOR_HANDLE + actor.index())
}

/// The actor behind a handle; `None` for the battle.
pub(in crate::script) fn handle_actor(handle: LightUserData) -> Option<ActorId> {
    data::handle_number(handle).checked_sub(FIRST_ACTOR_HANDLE).map(|index| ActorId(index as u16))
}
