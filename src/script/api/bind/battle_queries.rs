//! The battle's fields and methods that look something up or roll dice.

use mlua::{LightUserData, Lua, Value as LuaValue};
use serde_json::{Value, json};

use super::arguments::{self, ThreeValues, TwoValues, battle_receiver};
use super::{Binder, standard};
use crate::battle::{Battle, Side, TargetRule};
use crate::script::api::state::VmState;
use crate::script::declarations::values;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::actor_handle;
use crate::script::sandbox::limits::price;

const MAX_FACES: f64 = (1_u64 << 53) as f64;

pub(super) fn bind(fields: &Binder, methods: &Binder) -> mlua::Result<()> {
    fields.add("bag", bag)?;
    methods.add("actor", actor)?;
    methods.add("actors", actors)?;
    methods.add("spell", spell)?;
    methods.add("count", count)?;
    methods.add("upcoming", upcoming)?;
    methods.add("rounds_since", rounds_since)?;
    methods.add("pick", pick)?;
    methods.add("roll", roll)
}

fn bag(lua: &Lua, state: &VmState, (): ()) -> BindResult<LuaValue> {
    let bag = state.with_battle(|battle| battle.rules.bag())?;
    let stacks: Value = bag.into_iter().map(|(item, count)| json!({ "item": item, "count": count })).collect();
    state.import(lua, &stacks)
}

fn actor(_: &Lua, state: &VmState, (this, id): TwoValues) -> BindResult<Option<LightUserData>> {
    battle_receiver(&this)?;
    let id = arguments::short_text(&id, "id")?;
    state.with_battle(|battle| {
        state.charge_for_search(battle);
        battle.find(&id).map(actor_handle)
    })
}

fn rounds_since(_: &Lua, state: &VmState, (this, name): TwoValues) -> BindResult<Option<u32>> {
    battle_receiver(&this)?;
    let name = arguments::short_text(&name, "name")?;
    state.with_battle(|battle| {
        state.meter.charge(price::event_search(battle.events.len()));
        battle.rounds_since(&name)
    })
}

fn actors(_: &Lua, state: &VmState, (this, filter): TwoValues) -> BindResult<Vec<LightUserData>> {
    battle_receiver(&this)?;
    let filter = arguments::options(state.export(&filter, "")?, &["side", "key", "alive"])?;
    let side = filter.get("side").map(values::side).transpose()?;
    let key = match filter.get("key") {
        Some(key) => Some(key.as_str().ok_or("`key` must be text")?),
        None => None,
    };
    let alive = match filter.get("alive") {
        Some(alive) => Some(alive.as_bool().ok_or("`alive` must be true or false")?),
        None => None,
    };
    state.with_battle(|battle| {
        state.charge_for_search(battle);
        let found = battle.everyone().filter(|actor| {
            side.is_none_or(|side| battle[*actor].side == side)
                && key.is_none_or(|key| battle.key(*actor) == key)
                && alive.is_none_or(|alive| battle.is_standing(*actor) == alive)
        });
        found.map(actor_handle).collect()
    })
}

fn spell(lua: &Lua, state: &VmState, (this, name): TwoValues) -> BindResult<LuaValue> {
    battle_receiver(&this)?;
    let name = arguments::lookup_key(state, &name, "name")?;
    let pack_id = state.running_pack_id();
    let spell = state.with_battle(|battle| battle.rules.spell(&name, pack_id))??;
    state.import(lua, &spell)
}

fn count(_: &Lua, state: &VmState, (this, item): TwoValues) -> BindResult<i64> {
    battle_receiver(&this)?;
    let item = arguments::lookup_key(state, &item, "item")?;
    let pack_id = state.running_pack_id();
    state.with_battle(|battle| {
        let name = battle.rules.item_name(&item, pack_id)?;
        Ok(count_in_bag(battle, &name))
    })?
}

pub(super) fn count_in_bag(battle: &Battle, name: &str) -> i64 {
    battle.rules.bag().into_iter().find(|(item, _)| item == name).map_or(0, |(_, count)| count)
}

fn upcoming(_: &Lua, state: &VmState, this: LuaValue) -> BindResult<Vec<LightUserData>> {
    battle_receiver(&this)?;
    state.call_kernel(|battle| {
        state.charge_for_search(battle);
        Ok(battle.upcoming()?.into_iter().map(actor_handle).collect())
    })
}

fn pick(_: &Lua, state: &VmState, (this, rule, side): ThreeValues) -> BindResult<Option<LightUserData>> {
    battle_receiver(&this)?;
    let rule = TargetRule::named(&arguments::short_text(&rule, "rule")?)?;
    let side = if side.is_nil() { Side::Party } else { values::side(&state.export(&side, "side")?)? };
    let candidates = if is_performing(state) {
        state.call_kernel(|battle| Ok(battle.targets_for_action_in_progress(side)?))?
    } else {
        state.with_battle(|battle| battle.targetable(side))?
    };
    with_dice(state, |battle| battle.pick_among(candidates, rule).map(actor_handle))
}

/// Whether the running code is a Lua ruleset's `perform`, and not a hook that `perform` has set off.
fn is_performing(state: &VmState) -> bool {
    let Some(ruleset) = state.ruleset else { return false };
    let perform = state.program.rulesets[ruleset].perform;
    state.hook_calls.borrow().last().is_some_and(|call| call.callback == Some(perform))
}

fn roll(_: &Lua, state: &VmState, (this, faces): TwoValues) -> BindResult<i64> {
    battle_receiver(&this)?;
    let wanted = arguments::finite(&faces, "n")?;
    if wanted > MAX_FACES {
        return Err("`n` must be at most 2^53, past which Lua cannot hold every whole number".into());
    }
    // `amount` refuses too small a number, but it would cap a large one.
    let faces = arguments::amount(&faces, "n", 1)?.max(wanted as i64);
    with_dice(state, |battle| battle.roll_whole_range(faces))
}

/// Runs `draw`, which draws from the battle's stream. For a read-only script that stream is seeded from the player's
/// stream and then put back, so the script can neither move the fight's dice nor foresee them.
fn with_dice<T>(state: &VmState, draw: impl FnOnce(&mut Battle) -> T) -> BindResult<T> {
    state.meter.charge(price::VALUE);
    state.with_battle_mut(|battle| {
        if !state.is_read_only.get() {
            return draw(battle);
        }
        let real_stream = battle.streams.battle;
        battle.streams.battle.state = standard::draw_below(&mut battle.streams.player, 1 << 32) as u32;
        let drawn = draw(battle);
        battle.streams.battle = real_stream;
        drawn
    })
}
