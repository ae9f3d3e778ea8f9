//! A sandbox that can play fights, and the lending of a battle to it for each call.

use std::cell::{Cell, RefCell};
use std::collections::hash_map::Entry;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Lua, Table};
use rustc_hash::FxHashMap;

use crate::battle::{ActorId, Battle, Fault, FaultResult};
use crate::script::api::bind::{self, Binder};
use crate::script::api::environment::Sandbox;
use crate::script::api::state::VmState;
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::meter::{Cancel, MAX_HOOK_DEPTH, price};

macro_rules! entries {
    ($($name:ident)+) => {
        /// The functions of `lua/runtime/fight.lua`.
        pub(in crate::script) struct Entries {
            $(pub(in crate::script) $name: Function,)+
        }

        impl Entries {
            fn of(module: &Table) -> mlua::Result<Entries> {
                Ok(Entries { $($name: module.raw_get(stringify!($name))?,)+ })
            }
        }
    };
}

entries!(
    reset forget_calls look call callback call_with_hit call_with_action copy_action ask_in_fight
    check_phases is_immune stands_last choose release play_timeline storages data read invoke names
);

pub(in crate::script) struct Vm {
    pub(in crate::script) entries: Entries,
    /// How often each callback has run, by id.
    pub(in crate::script) calls: Table,
    /// The callbacks that this fight has called directly, by id.
    pub(in crate::script) found: RefCell<FxHashMap<u32, Function>>,
    /// What was left after the last collection between fights: mostly the files' code.
    pub(in crate::script) resting_memory: Cell<usize>,
    pub(in crate::script) sandbox: Sandbox,
}

impl Vm {
    pub(in crate::script) fn new(program: Arc<Program>, ruleset: Option<usize>, cancel: Cancel) -> mlua::Result<Vm> {
        let sandbox = Sandbox::new(program, ruleset, cancel)?;
        bind::add_fight(&Binder { lua: &sandbox.lua, shared: &sandbox.shared, table: sandbox.host.clone() })?;
        let module = sandbox.module("runtime/fight")?;
        sandbox.lua.set_type_metatable::<LightUserData>(module.raw_get("handle_metatable")?);
        sandbox.shared.creation.keep_recent();
        let (found, resting_memory) = Default::default();
        Ok(Vm { entries: Entries::of(&module)?, calls: module.raw_get("calls")?, found, resting_memory, sandbox })
    }

    pub(in crate::script) fn lua(&self) -> &Lua {
        &self.sandbox.lua
    }

    pub(in crate::script) fn shared(&self) -> &VmState {
        &self.sandbox.shared
    }

    /// Calls the callback that `with_battle` was given.
    pub(in crate::script) fn call<R: FromLuaMulti>(&self, id: u32, arguments: impl IntoLuaMulti) -> BindResult<R> {
        let shared = self.shared();
        if shared.looking.get() || shared.chain.borrow().len() != 1 {
            return Ok(self.entries.call.call((id, arguments))?);
        }
        // With no other callback in progress the chain says which is running, so Lua need not keep track.
        // No other callback can reach this point while it runs, so the borrow may last.
        let mut found = self.found.borrow_mut();
        let body = match found.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(self.entries.callback.call(id)?),
        };
        shared.profiler.borrow_mut().cost(CallbackId(id)).calls += 1;
        Ok(body.call(arguments)?)
    }

    /// Runs `call` with the battle within Lua's reach, on behalf of `callback` and `actor`.
    pub(in crate::script) fn with_battle<T>(
        &self,
        battle: &mut Battle,
        callback: Option<CallbackId>,
        actor: Option<ActorId>,
        call: impl FnOnce(&Vm) -> BindResult<T>,
    ) -> FaultResult<T> {
        let shared = self.shared();
        self.enter(battle, callback, actor)?;
        let result = shared.battle.lend(battle, || call(self));
        let result = result.map_err(|failed| shared.fault(failed, callback));
        self.leave();
        result
    }

    #[inline(never)]
    fn enter(&self, battle: &Battle, callback: Option<CallbackId>, actor: Option<ActorId>) -> FaultResult {
        let shared = self.shared();
        let depth = shared.chain.borrow().len();
        match depth {
            0 => {
                shared.meter.begin_call();
                shared.meter.stopwatch.start();
            }
            MAX_HOOK_DEPTH.. => return Err(too_deep(shared, battle)),
            _ => {}
        }
        shared.meter.charge(price::KERNEL_CALL);
        shared.chain.borrow_mut().push((callback, actor));
        Ok(())
    }

    #[inline(never)]
    fn leave(&self) {
        let mut chain = self.shared().chain.borrow_mut();
        chain.pop();
        if chain.is_empty() {
            self.shared().meter.stopwatch.stop();
        }
    }
}

#[cold]
fn too_deep(shared: &VmState, battle: &Battle) -> Fault {
    let chain = shared.chain.borrow();
    let earlier = &chain[..chain.len().saturating_sub(1)];
    let cycle = earlier.iter().rposition(|link| Some(link) == chain.last()).map_or(&chain[..], |at| &chain[at..]);
    let links = cycle.iter().filter_map(|(callback, actor)| {
        let holder = actor.map(|actor| format!(" on {}", battle.id(actor)));
        Some(shared.program.cite((*callback)?) + &holder.unwrap_or_default())
    });
    let cycle = links.collect::<Vec<_>>().join(" -> ");
    format!("hooks set each other off past the depth limit of {MAX_HOOK_DEPTH}: {cycle}").into()
}
