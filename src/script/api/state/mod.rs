//! The state that all the bindings of one VM share.

mod access;
mod boss_state;
mod convert;
mod faults;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Lua, LuaString, Table, WeakLua};
use rand_pcg::Pcg32;

use self::boss_state::BossState;
pub(in crate::script) use self::boss_state::MoveState;
use super::action_tables::ActionTables;
use super::observer::Observation;
use super::party::LuaParty;
use super::profile::Profiler;
use super::raw_api::Loan;
use crate::battle::{ActorId, Battle, Fields, Vocabulary};
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::sandbox::collector::Collector;
use crate::script::sandbox::creation::CreationOrder;
use crate::script::sandbox::kept::Storage;
use crate::script::sandbox::meter::{Cancel, Meter};

#[cfg(test)]
thread_local! {
    /// What [`VmState::uses_quick_paths`] is in the VMs that this thread makes.
    pub(crate) static USES_QUICK_PATHS: Cell<bool> = const { Cell::new(true) };
}

/// A call from the kernel into the scripts.
#[derive(Clone, Copy)]
pub(in crate::script) struct HookCall {
    pub(in crate::script) callback: Option<CallbackId>,
    pub(in crate::script) actor: Option<ActorId>,
    /// The callback that Lua had on record as this call began, which belongs to an outer call.
    pub(in crate::script) outer_callback: Option<CallbackId>,
}

pub(in crate::script) struct VmState {
    pub(in crate::script) program: Arc<Program>,
    /// `None` unless the game's rules are written in Lua.
    pub(in crate::script) ruleset: Option<usize>,
    /// Whether caches and other second paths are used. Only a test turns them off, to compare them with the plain paths.
    pub(in crate::script) uses_quick_paths: bool,
    /// Weak, because the VM's bindings own this state.
    pub(super) lua: WeakLua,
    pub(in crate::script) meter: Meter,
    pub(in crate::script) collector: Collector,
    pub(in crate::script) creation: CreationOrder,
    pub(in crate::script) profiler: RefCell<Profiler>,
    pub(super) observation: Observation,
    /// Lua's record of the callback and the file in progress: `Running` in `lua/types/host.lua`.
    pub(super) running: Table,
    /// The key `callback` of `running`. It is kept so that a read need not make the string.
    callback_key: LuaString,
    /// What `lua/runtime/sandbox.lua` returns.
    pub(super) pack_globals: OnceCell<Table>,
    pub(super) action_tables: RefCell<ActionTables>,
    /// The value of each `param` that the files have asked for at load.
    pub(in crate::script) params_seen: RefCell<BTreeMap<String, f64>>,
    /// Serves `math.random` while no battle is lent.
    pub(in crate::script) stream_outside_fights: RefCell<Pcg32>,

    // The rest belongs to the fight that has the VM.
    pub(in crate::script) battle: Loan<Battle>,
    /// Whether scripts are barred from changing the fight.
    pub(in crate::script) is_looking: Cell<bool>,
    /// Whether the outermost call is a look, so that scripts roll from the player's stream.
    pub(in crate::script) is_read_only: Cell<bool>,
    /// The calls from the kernel that are in progress, outermost first.
    pub(in crate::script) hook_calls: RefCell<Vec<HookCall>>,
    /// Each pack's `storage` as the fight began.
    pub(super) storage: RefCell<Rc<Storage>>,
    /// Whether a script has asked for its `storage`.
    pub(in crate::script) is_storage_used: Cell<bool>,
    /// What `battle.state` starts as.
    pub(in crate::script) initial_battle_state: RefCell<Fields>,
    /// The party, under a Lua ruleset.
    pub(in crate::script) party: RefCell<Option<Rc<RefCell<LuaParty>>>>,
    /// The lines that were printed where no event could record them.
    pub(in crate::script) debug_output: RefCell<Vec<String>>,
    pub(in crate::script) boss: BossState,
}

impl VmState {
    pub(super) fn new(
        lua: &Lua,
        program: Arc<Program>,
        ruleset: Option<usize>,
        cancel: Cancel,
    ) -> mlua::Result<VmState> {
        let callback_key = lua.create_string("callback")?;
        let running = lua.create_table()?;
        running.raw_set(&callback_key, 0)?;
        running.raw_set("unit", false)?;
        Ok(VmState {
            ruleset,
            #[cfg(not(test))]
            uses_quick_paths: true,
            #[cfg(test)]
            uses_quick_paths: USES_QUICK_PATHS.get(),
            lua: lua.weak(),
            meter: Meter::new(cancel),
            collector: Collector::new(lua)?,
            creation: CreationOrder::default(),
            profiler: RefCell::default(),
            observation: Observation::default(),
            running,
            callback_key,
            pack_globals: OnceCell::new(),
            action_tables: RefCell::default(),
            params_seen: RefCell::default(),
            stream_outside_fights: RefCell::new(Pcg32::new(0, 0)),
            battle: Loan::default(),
            is_looking: Cell::default(),
            is_read_only: Cell::default(),
            hook_calls: RefCell::default(),
            storage: RefCell::default(),
            is_storage_used: Cell::default(),
            initial_battle_state: RefCell::default(),
            party: RefCell::default(),
            debug_output: RefCell::default(),
            boss: BossState::new(&program),
            program,
        })
    }

    /// Forgets the last fight. The next one's scripts find `storage`.
    pub(in crate::script) fn begin_fight(&self, storage: &Rc<Storage>) {
        self.meter.restart();
        self.meter.stopwatch.reset();
        self.creation.forget_recent();
        self.profiler.borrow_mut().forget_unfinished();
        self.is_looking.set(false);
        self.is_read_only.set(false);
        self.storage.replace(Rc::clone(storage));
        self.is_storage_used.set(false);
        self.debug_output.borrow_mut().clear();
        self.boss.forget_fight();
    }

    pub(super) fn vocabulary(&self) -> &Vocabulary {
        self.program.vocabulary(self.ruleset)
    }

    /// The callback that Lua has on record as running.
    pub(in crate::script) fn recorded_callback(&self) -> Option<CallbackId> {
        match self.running.raw_get(&self.callback_key) {
            Ok(0) | Err(_) => None,
            Ok(id) => Some(CallbackId(id)),
        }
    }

    /// The innermost callback in progress. A hook's callback counts as running until Rust has read what it returned.
    pub(super) fn running_callback(&self) -> Option<CallbackId> {
        let recorded = self.recorded_callback();
        match self.hook_calls.borrow().last() {
            Some(call) if recorded == call.outer_callback => call.callback.or(recorded),
            _ => recorded,
        }
    }

    /// The pack in which the running code's keys are looked up: the running callback's, or else the main pack.
    pub(super) fn running_pack(&self) -> Option<usize> {
        let files = &self.program.library;
        match self.running_callback().and_then(|id| self.program.callback(id)) {
            Some(callback) => Some(files.units.get(callback.unit)?.pack),
            None => files.main_pack,
        }
    }

    pub(in crate::script) fn running_pack_id(&self) -> Option<&str> {
        self.program.library.pack_id(self.running_pack())
    }
}
