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
use super::collector::Collector;
use super::creation::CreationOrder;
use super::error::BindResult;
use super::meter::{Cancel, Meter, price};
use super::profile::Profiler;
use super::shortcuts::Loan;
use super::{CallbackId, LuaParty, Program, Storage};
use crate::battle::{ActorId, Battle, Fields, Vocabulary};

pub(super) struct Shared {
    pub(super) program: Arc<Program>,
    /// `None` for the retail rules.
    pub(super) ruleset: Option<usize>,
    pub(super) meter: Meter,
    pub(super) collector: Collector,
    pub(super) creation: CreationOrder,
    /// Lua's record of the callback and the file in progress.
    pub(super) running: Table,
    /// What `runtime/sandbox` gives.
    pub(super) pack_globals: OnceCell<Table>,
    /// The key of the callback in `running`.
    pub(super) callback_key: OnceCell<LuaString>,
    pub(super) battle: Loan<Battle>,
    /// Scripts may look but not change anything.
    pub(super) looking: Cell<bool>,
    /// The calls from the kernel that are in progress, outermost first.
    pub(super) chain: RefCell<Vec<(Option<CallbackId>, Option<ActorId>)>>,
    pub(super) storage: RefCell<Rc<Storage>>,
    /// Whether a script has asked for its `storage` in this fight.
    pub(super) storage_used: Cell<bool>,
    pub(super) battle_state: RefCell<Fields>,
    /// The party of a Lua ruleset's fight.
    pub(super) party: RefCell<Option<Rc<RefCell<LuaParty>>>>,
    /// What was printed outside any fight's record.
    pub(super) debug_output: RefCell<Vec<String>>,
    /// Serves `math.random` when there is no battle.
    pub(super) fallback_stream: RefCell<Pcg32>,
    pub(super) params_seen: RefCell<BTreeMap<String, f64>>,
    pub(super) profiler: RefCell<Profiler>,
    pub(super) boss: BossState,
    pub(super) action_tables: RefCell<ActionTables>,
}

impl Shared {
    pub(super) fn new(
        program: Arc<Program>,
        ruleset: Option<usize>,
        running: Table,
        collector: Collector,
        cancel: Cancel,
    ) -> Shared {
        Shared {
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

    pub(super) fn vocabulary(&self) -> &Vocabulary {
        self.program.vocabulary(self.ruleset)
    }

    /// A Lua function that runs `body`.
    pub(super) fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        self: &Rc<Self>,
        lua: &Lua,
        body: impl Fn(&Lua, &Shared, A) -> BindResult<R> + 'static,
    ) -> mlua::Result<Function> {
        let shared = Rc::clone(self);
        lua.create_function(move |lua, arguments| {
            shared.meter.charge(price::CROSSING);
            body(lua, &shared, arguments).map_err(|failed| shared.raise(lua, failed))
        })
    }

    /// A table that `fill`s in the first `room` keys that are read. A read costs no steps, so a VM's first fight takes
    /// as many as its next.
    pub(super) fn cache<K: FromLua + IntoLua, V: IntoLua>(
        self: &Rc<Self>,
        lua: &Lua,
        room: usize,
        fill: impl Fn(&Lua, &Shared, &K) -> BindResult<V> + 'static,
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

    pub(super) fn running_callback(&self) -> Option<CallbackId> {
        let id = self.callback_key.get().and_then(|key| self.running.raw_get::<u32>(key).ok());
        let id = id.filter(|id| *id > 0).map(CallbackId);
        id.or_else(|| self.chain.borrow().last()?.0)
    }

    /// The pack whose keys the running code means.
    pub(super) fn running_pack(&self) -> Option<usize> {
        self.pack_of(self.running_callback())
    }

    pub(super) fn pack_of(&self, callback: Option<CallbackId>) -> Option<usize> {
        let library = &self.program.library;
        let unit = callback.and_then(|id| library.units.get(self.program.callback(id)?.unit));
        unit.map(|unit| unit.pack).or(library.main_pack)
    }

    pub(super) fn running_pack_id(&self) -> Option<&str> {
        self.program.library.pack_id(self.running_pack())
    }
}
