//! The state that all of one VM's bindings share.

mod access;
mod boss_state;
mod convert;
mod faults;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use boss_state::BossState;
use mlua::{FromLua, FromLuaMulti, Function, IntoLua, IntoLuaMulti, Lua, LuaString, Table};
use rand_pcg::Pcg32;

use super::action_tables::ActionTables;
use super::party::LuaParty;
use super::profile::Profiler;
use crate::battle::{ActorId, Battle, Fields, Vocabulary};
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::hooks::pool::Storage;
use crate::script::sandbox::collector::Collector;
use crate::script::sandbox::creation::CreationOrder;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::meter::{Cancel, Meter, price};
use crate::script::sandbox::raw_api::Loan;

pub(in crate::script) struct VmState {
    pub(in crate::script) program: Arc<Program>,
    /// `None` for the retail rules.
    pub(in crate::script) ruleset: Option<usize>,
    pub(in crate::script) meter: Meter,
    pub(in crate::script) collector: Collector,
    pub(in crate::script) creation: CreationOrder,
    /// Lua's record of the callback and the file in progress.
    pub(in crate::script) running: Table,
    /// What `runtime/sandbox` gives.
    pub(in crate::script) pack_globals: OnceCell<Table>,
    /// The key of the callback in `running`.
    pub(in crate::script) callback_key: OnceCell<LuaString>,
    pub(in crate::script) battle: Loan<Battle>,
    /// Scripts may look but not change anything.
    pub(in crate::script) looking: Cell<bool>,
    /// The calls from the kernel that are in progress, outermost first.
    pub(in crate::script) chain: RefCell<Vec<(Option<CallbackId>, Option<ActorId>)>>,
    pub(in crate::script) storage: RefCell<Rc<Storage>>,
    /// Whether a script has asked for its `storage` in this fight.
    pub(in crate::script) storage_used: Cell<bool>,
    pub(in crate::script) battle_state: RefCell<Fields>,
    /// The party of a Lua ruleset's fight.
    pub(in crate::script) party: RefCell<Option<Rc<RefCell<LuaParty>>>>,
    /// What was printed outside any fight's record.
    pub(in crate::script) debug_output: RefCell<Vec<String>>,
    /// Serves `math.random` when there is no battle.
    pub(in crate::script) fallback_stream: RefCell<Pcg32>,
    pub(in crate::script) params_seen: RefCell<BTreeMap<String, f64>>,
    pub(in crate::script) profiler: RefCell<Profiler>,
    pub(in crate::script) boss: BossState,
    pub(in crate::script) action_tables: RefCell<ActionTables>,
}

impl VmState {
    pub(in crate::script) fn new(
        program: Arc<Program>,
        ruleset: Option<usize>,
        running: Table,
        collector: Collector,
        cancel: Cancel,
    ) -> VmState {
        VmState {
            ruleset,
            meter: Meter::new(cancel),
            collector,
            creation: CreationOrder::default(),
            running,
            pack_globals: OnceCell::new(),
            callback_key: OnceCell::new(),
            battle: Loan::default(),
            looking: Cell::default(),
            chain: RefCell::default(),
            storage: RefCell::default(),
            storage_used: Cell::default(),
            battle_state: RefCell::default(),
            party: RefCell::default(),
            debug_output: RefCell::default(),
            fallback_stream: RefCell::new(Pcg32::new(0, 0)),
            params_seen: RefCell::default(),
            profiler: RefCell::default(),
            boss: BossState::new(&program),
            action_tables: RefCell::default(),
            program,
        }
    }

    pub(in crate::script) fn vocabulary(&self) -> &Vocabulary {
        self.program.vocabulary(self.ruleset)
    }

    /// A Lua function that runs `body`.
    pub(in crate::script) fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        self: &Rc<Self>,
        lua: &Lua,
        body: impl Fn(&Lua, &VmState, A) -> BindResult<R> + 'static,
    ) -> mlua::Result<Function> {
        let shared = Rc::clone(self);
        lua.create_function(move |lua, arguments| {
            shared.meter.charge(price::CROSSING);
            body(lua, &shared, arguments).map_err(|failed| shared.raise(lua, failed))
        })
    }

    /// A table that `fill`s in the first `room` keys that are read. A read costs no steps, so a VM's first fight takes
    /// as many as its next.
    pub(in crate::script) fn cache<K: FromLua + IntoLua, V: IntoLua>(
        self: &Rc<Self>,
        lua: &Lua,
        room: usize,
        fill: impl Fn(&Lua, &VmState, &K) -> BindResult<V> + 'static,
    ) -> mlua::Result<Table> {
        let (shared, room) = (Rc::clone(self), Cell::new(room));
        let index = lua.create_function(move |lua, (table, key): (Table, K)| {
            let value = fill(lua, &shared, &key).map_err(|failed| shared.raise(lua, failed))?.into_lua(lua)?;
            if let Some(left) = room.get().checked_sub(1) {
                room.set(left);
                table.raw_set(key, &value)?;
            }
            Ok(value)
        })?;
        let table = lua.create_table()?;
        table.set_metatable(Some(lua.create_table_from([("__index", index)])?))?;
        Ok(table)
    }

    pub(in crate::script) fn running_callback(&self) -> Option<CallbackId> {
        let id = self.callback_key.get().and_then(|key| self.running.raw_get::<u32>(key).ok());
        let id = id.filter(|id| *id > 0).map(CallbackId);
        id.or_else(|| self.chain.borrow().last()?.0)
    }

    /// The pack whose keys the running code means.
    pub(in crate::script) fn running_pack(&self) -> Option<usize> {
        self.pack_of(self.running_callback())
    }

    pub(in crate::script) fn pack_of(&self, callback: Option<CallbackId>) -> Option<usize> {
        let library = &self.program.library;
        let unit = callback.and_then(|id| library.units.get(self.program.callback(id)?.unit));
        unit.map(|unit| unit.pack).or(library.main_pack)
    }

    pub(in crate::script) fn running_pack_id(&self) -> Option<&str> {
        self.program.library.pack_id(self.running_pack())
    }
}
