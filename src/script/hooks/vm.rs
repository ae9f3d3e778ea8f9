//! A VM that can play fights, and the lending of a battle to the VM for each call.

use std::cell::Cell;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Lua, Table, Value as LuaValue};
use serde_json::Value;

use crate::battle::{Action, ActorId, AimedAction, Battle, Fault, FaultResult};
use crate::script::api::bind::{self, arguments};
use crate::script::api::environment::Environment;
use crate::script::api::observer::Observer;
use crate::script::api::state::{HookCall, VmState};
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{actor_handle, battle_handle};
use crate::script::sandbox::limits::{MAX_HOOK_DEPTH, price};
use crate::script::sandbox::meter::Cancel;

/// Declares [`Entries`], with a field for each name.
macro_rules! entries {
    ($($name:ident)+) => {
        /// The functions of `lua/runtime/fight.lua`, which documents each.
        pub(super) struct Entries {
            $(pub(super) $name: Function,)+
        }

        impl Entries {
            fn of(environment: &Environment, module: &Table) -> mlua::Result<Entries> {
                Ok(Entries { $($name: environment.observed_entry(module.raw_get(stringify!($name))?)?,)+ })
            }
        }
    };
}

entries!(
    end_fight begin_loading load_file end_loading begin_fight forget_call_counts begin_look end_look
    call call_with_hit call_with_action copy_action
    enter_next_phase enrage is_immune makes_last_stand ask_on_turn release_charge play_timeline
    used_storages used_data read_member call_method member_names
);

pub(super) struct Vm {
    pub(super) entries: Entries,
    /// How often each callback has run, by id.
    pub(super) call_counts: Table,
    /// The `state` of each actor for which a script has asked, by handle.
    pub(super) states: Table,
    /// The memory in use after the last collection between fights. Most of it is the files' code.
    pub(super) resting_memory: Cell<usize>,
    environment: Environment,
}

impl Vm {
    pub(super) fn new(
        program: Arc<Program>,
        ruleset: Option<usize>,
        cancel: Cancel,
        observer: Option<&Arc<Observer>>,
    ) -> mlua::Result<Vm> {
        let environment = Environment::new(program, ruleset, cancel)?;
        environment.report_to(observer)?;
        bind::add_fight_bindings(&environment.host_binder())?;
        let module = environment.module("runtime/fight")?;
        environment.lua.set_type_metatable::<LightUserData>(module.raw_get("handle_metatable")?);
        // The journal can restore a table only while Luau's incremental collector is stopped.
        environment.state.collector.take_over(&environment.lua);
        Ok(Vm {
            entries: Entries::of(&environment, &module)?,
            call_counts: module.raw_get("call_counts")?,
            states: module.raw_get("states")?,
            resting_memory: Cell::default(),
            environment,
        })
    }

    pub(super) fn lua(&self) -> &Lua {
        &self.environment.lua
    }

    pub(super) fn state(&self) -> &VmState {
        &self.environment.state
    }

    /// Puts the scripts back as loading left them. The files run only if the journal cannot do that, as in a new VM.
    pub(super) fn return_to_loaded(&self) -> mlua::Result<()> {
        let state = self.state();
        let is_restored: bool = self.entries.end_fight.call(())?;
        if is_restored && state.uses_quick_paths {
            return Ok(());
        }
        self.entries.begin_loading.call::<()>(())?;
        if self.resting_memory.get() > 0 {
            // What the files made before must not count against the memory that they need now.
            state.collector.collect(self.lua())?;
        }
        for (number, unit) in state.program.library.units.iter().enumerate() {
            if unit.runs_at_load() {
                state.meter.restart();
                self.entries.load_file.call::<()>(number)?;
            }
        }
        state.meter.restart();
        self.entries.end_loading.call::<()>(())?;
        state.creation.keep_recent();
        // The load has shown what the files print.
        state.debug_output.borrow_mut().clear();
        Ok(())
    }

    /// Runs `call` with the battle within Lua's reach, on behalf of `callback` and `actor`.
    pub(super) fn lend_battle<T>(
        &self,
        battle: &mut Battle,
        callback: Option<CallbackId>,
        actor: Option<ActorId>,
        call: impl FnOnce(&Vm) -> BindResult<T>,
    ) -> FaultResult<T> {
        let state = self.state();
        self.begin_hook_call(battle, callback, actor)?;
        let result = state.battle.lend(battle, || call(self));
        let result = result.map_err(|error| state.fault(error, callback));
        self.end_hook_call();
        result
    }

    #[inline(never)]
    fn begin_hook_call(&self, battle: &Battle, callback: Option<CallbackId>, actor: Option<ActorId>) -> FaultResult {
        let state = self.state();
        let depth = state.hook_calls.borrow().len();
        if depth == 0 {
            state.meter.begin_call();
            state.meter.stopwatch.start();
        } else if depth >= MAX_HOOK_DEPTH {
            return Err(too_deep(state, battle));
        }
        state.meter.charge(price::KERNEL_CALL);
        if battle.is_explained()
            && let Some(callback) = callback
        {
            battle.forget_stats_read(callback.index());
        }
        let outer_callback = if depth == 0 { None } else { state.recorded_callback() };
        state.hook_calls.borrow_mut().push(HookCall { callback, actor, outer_callback });
        Ok(())
    }

    #[inline(never)]
    fn end_hook_call(&self) {
        let mut hook_calls = self.state().hook_calls.borrow_mut();
        hook_calls.pop();
        if hook_calls.is_empty() {
            self.state().meter.stopwatch.stop();
        }
    }

    pub(super) fn call<R: FromLuaMulti>(&self, callback: CallbackId, arguments: impl IntoLuaMulti) -> BindResult<R> {
        Ok(self.entries.call.call((callback.0, arguments))?)
    }

    /// Calls `callback` with `(actor, battle, rest...)`.
    pub(super) fn call_on<R: FromLuaMulti>(
        &self,
        callback: CallbackId,
        actor: ActorId,
        rest: impl IntoLuaMulti,
    ) -> BindResult<R> {
        self.call(callback, (actor_handle(actor), battle_handle(), rest))
    }

    /// Calls `callback` with `(actor, battle, action)`.
    pub(super) fn call_with_action(
        &self,
        callback: CallbackId,
        actor: ActorId,
        aimed: &AimedAction,
    ) -> BindResult<LuaValue> {
        let original = self.state().original_action(self.lua(), aimed)?;
        Ok(self.entries.call_with_action.call((callback.0, actor_handle(actor), original))?)
    }

    /// An action as a table that a script may keep or change.
    pub(super) fn action_table(&self, aimed: &AimedAction) -> BindResult<LuaValue> {
        let original = self.state().original_action(self.lua(), aimed)?;
        Ok(self.entries.copy_action.call(original)?)
    }

    /// Reads the action table that a callback has returned for `actor`.
    pub(super) fn read_action(&self, actor: ActorId, table: &LuaValue) -> BindResult<Action> {
        arguments::action(self.state(), actor, table)
    }

    pub(super) fn import(&self, value: &Value) -> BindResult<LuaValue> {
        self.state().import(self.lua(), value)
    }
}

/// The fault for hooks that are nested too deep. It names the hooks that set each other off.
#[cold]
fn too_deep(state: &VmState, battle: &Battle) -> Fault {
    let hook_calls = state.hook_calls.borrow();
    let mut cycle_start = 0;
    if let Some((innermost, outer_calls)) = hook_calls.split_last() {
        let is_repeated = |call: &HookCall| call.callback == innermost.callback && call.actor == innermost.actor;
        cycle_start = outer_calls.iter().rposition(is_repeated).unwrap_or(0);
    }
    let mut links = Vec::new();
    for call in &hook_calls[cycle_start..] {
        let Some(callback) = call.callback else { continue };
        let name = state.program.cite(callback).text().to_owned();
        match call.actor {
            Some(actor) => links.push(format!("{name} on {}", battle.id(actor))),
            None => links.push(name),
        }
    }
    format!("hooks set each other off past the depth limit of {MAX_HOOK_DEPTH}: {}", links.join(" -> ")).into()
}
