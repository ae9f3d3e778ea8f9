//! What a VM's bindings share: the battle while it is lent to Lua, and the limits.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Lua, Table, Value as LuaValue};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::collector::Collector;
use super::data::{self, Exporter, Strictness};
use super::meter::{Cancel, Meter, price};
use super::profile::Profiler;
use super::{CallbackId, Program, Storage, failure};
use crate::battle::{Action, ActorId, Battle, Fault, Fields, Site, Vocabulary};

const BATTLE_HANDLE: usize = 1;
const FIRST_ACTOR_HANDLE: usize = 2;

pub(super) fn battle_handle() -> LightUserData {
    data::handle(BATTLE_HANDLE)
}

pub(super) fn actor_handle(actor: ActorId) -> LightUserData {
    data::handle(FIRST_ACTOR_HANDLE + actor.index())
}

/// The actor behind a handle; `None` for the battle.
pub(super) fn handle_actor(handle: LightUserData) -> Option<ActorId> {
    data::handle_number(handle).checked_sub(FIRST_ACTOR_HANDLE).map(|index| ActorId(index as u16))
}

/// Why a binding failed.
pub(super) enum Trouble {
    /// A bad call that changed nothing, so `pcall` may catch it.
    Misuse(String),
    /// The kernel was part-way through something, or a limit was passed: the fight stops.
    Fatal(Fault),
    Lua(mlua::Error),
}

impl From<String> for Trouble {
    fn from(message: String) -> Self {
        Trouble::Misuse(message)
    }
}

impl From<&str> for Trouble {
    fn from(message: &str) -> Self {
        Trouble::Misuse(message.to_owned())
    }
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Trouble::Fatal(fault)
    }
}

impl From<mlua::Error> for Trouble {
    fn from(error: mlua::Error) -> Self {
        Trouble::Lua(error)
    }
}

pub(super) type Bound<T = ()> = Result<T, Trouble>;

/// The thresholds at which an actor's next phase check could find something to do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Watch {
    pub(super) hp_below_pct: i64,
    pub(super) round: u32,
    pub(super) allies_down: usize,
    /// The next phase's rule, if that is a function.
    pub(super) when: Option<CallbackId>,
}

/// An effect's text and cues in the form that events hold, made once a VM so that threads share no counts.
pub(super) type ReadyCues = Vec<(Rc<str>, Rc<Fields>)>;

pub(super) struct Shared {
    pub(super) program: Arc<Program>,
    /// `None` for the retail rules.
    pub(super) ruleset: Option<usize>,
    pub(super) meter: Meter,
    pub(super) collector: Collector,
    /// Lua's record of the callback and the file in progress.
    pub(super) running: Table,
    pub(super) battle: RefCell<Option<Box<Battle>>>,
    /// Scripts may look but not change anything.
    pub(super) looking: Cell<bool>,
    /// The calls from the kernel that are in progress, outermost first.
    pub(super) chain: RefCell<Vec<(Option<CallbackId>, Option<ActorId>)>>,
    /// By actor. One not yet listed is always checked.
    pub(super) watches: RefCell<Vec<Watch>>,
    /// The action that a timeline is pausing on.
    pub(super) proposed: Cell<Option<Action>>,
    pub(super) storage: RefCell<Rc<Storage>>,
    /// Whether a script has asked for its `storage` in this fight.
    pub(super) storage_used: Cell<bool>,
    pub(super) battle_state: RefCell<Fields>,
    /// What was printed outside any fight's record.
    pub(super) debug_output: RefCell<Vec<String>>,
    /// Serves `math.random` when there is no battle.
    pub(super) fallback_stream: RefCell<Pcg32>,
    pub(super) params_seen: RefCell<BTreeMap<String, f64>>,
    pub(super) profiler: RefCell<Profiler>,
    pub(super) ready_cues: Vec<OnceCell<ReadyCues>>,
    pub(super) ready_moves: Vec<OnceCell<Action>>,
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
            running,
            battle: RefCell::default(),
            looking: Cell::default(),
            chain: RefCell::default(),
            watches: RefCell::default(),
            proposed: Cell::default(),
            storage: RefCell::default(),
            storage_used: Cell::default(),
            battle_state: RefCell::default(),
            debug_output: RefCell::default(),
            fallback_stream: RefCell::new(Pcg32::new(0, 0)),
            params_seen: RefCell::default(),
            profiler: RefCell::default(),
            ready_cues: vec![OnceCell::new(); program.effects.len()],
            ready_moves: vec![OnceCell::new(); program.listed_moves.len()],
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
        body: impl Fn(&Lua, &Shared, A) -> Bound<R> + 'static,
    ) -> mlua::Result<Function> {
        let shared = Rc::clone(self);
        lua.create_function(move |lua, arguments| {
            shared.meter.charge(price::CROSSING);
            body(lua, &shared, arguments).map_err(|trouble| match trouble {
                Trouble::Misuse(message) => mlua::Error::runtime(message),
                Trouble::Fatal(fault) => shared.halt(lua, fault),
                Trouble::Lua(error) => error,
            })
        })
    }

    /// Stops every script, blaming the line that is running unless `fault` names one.
    #[cold]
    pub(super) fn halt(&self, lua: &Lua, mut fault: Fault) -> mlua::Error {
        if self.meter.stopped().is_none() && fault.0.site.is_none() {
            fault.0.site = self.running_line(lua);
        }
        mlua::Error::runtime(self.meter.stop(self.blame(fault, self.running_callback())))
    }

    pub(super) fn running_line(&self, lua: &Lua) -> Option<Site> {
        failure::site_in_traceback(&self.program.library, &lua.traceback(None, 0).ok()?.to_string_lossy())
    }

    /// Adds a callback's name to a fault that has none, and its line to one that has no line.
    pub(super) fn blame(&self, mut fault: Fault, callback: Option<CallbackId>) -> Fault {
        if let Some(callback) = callback.and_then(|id| self.program.callback(id)) {
            fault.0.hook.get_or_insert_with(|| callback.name.clone());
            fault.0.site.get_or_insert_with(|| callback.site.clone());
        }
        fault
    }

    pub(super) fn running_callback(&self) -> Option<CallbackId> {
        let id = self.running.raw_get::<u32>("callback").ok().filter(|id| *id > 0).map(CallbackId);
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

    /// Reads the battle. `view` must not call Lua.
    #[inline]
    pub(super) fn view<T>(&self, view: impl FnOnce(&Battle) -> T) -> Bound<T> {
        self.battle.borrow().as_deref().map(view).ok_or_else(no_battle)
    }

    /// Alters the battle in a way that runs no hook.
    #[inline]
    pub(super) fn touch<T>(&self, touch: impl FnOnce(&mut Battle) -> T) -> Bound<T> {
        self.battle.borrow_mut().as_deref_mut().map(touch).ok_or_else(no_battle)
    }

    /// Takes the battle back for a call into the kernel, which may lend it to Lua again.
    pub(super) fn consult<T>(&self, call: impl FnOnce(&mut Battle) -> Bound<T>) -> Bound<T> {
        let mut battle = self.battle.take().ok_or_else(no_battle)?;
        self.meter.charge(price::KERNEL_CALL);
        let result = call(&mut battle);
        self.battle.replace(Some(battle));
        result
    }

    pub(super) fn must_change(&self, method: &str) -> Bound {
        if self.looking.get() {
            return Err(format!("`{method}` changes the fight, and a policy or a display may only look").into());
        }
        Ok(())
    }

    /// The same as `consult`, for a method that changes the fight and adds `text_bytes` to its record.
    pub(super) fn change<T>(
        &self,
        method: &str,
        text_bytes: usize,
        call: impl FnOnce(&mut Battle) -> Bound<T>,
    ) -> Bound<T> {
        self.must_change(method)?;
        self.consult(|battle| {
            self.meter.output(text_bytes).map_err(Fault::from)?;
            battle.check_record()?;
            call(battle)
        })
    }

    /// A Lua value as plain data, with actors by id.
    pub(super) fn export(&self, value: &LuaValue, name: &str) -> Bound<Value> {
        Ok(self.view(|battle| self.export_from(battle, value, name, Strictness::Plain))??)
    }

    pub(super) fn export_from(
        &self,
        battle: &Battle,
        value: &LuaValue,
        name: &str,
        strictness: Strictness,
    ) -> Result<Value, String> {
        let name_handle = |number| match handle_actor(data::handle(number)) {
            Some(actor) => Some(battle.actor_value(actor)),
            None => Some(json!({ "$actor": "" })),
        };
        self.charge_for_a_search(battle);
        Exporter::new(strictness, &self.meter, &name_handle).export(value, name)
    }

    /// Finding an actor by id passes everyone who has arrived.
    pub(super) fn charge_for_a_search(&self, battle: &Battle) {
        self.meter.charge(battle.actors.len() as u64);
    }

    pub(super) fn import(&self, lua: &Lua, value: &Value) -> Bound<LuaValue> {
        self.meter.charge(data::import_price(value));
        let imported = self.view(|battle| {
            let find = |id: &str| {
                self.charge_for_a_search(battle);
                if id.is_empty() { Some(battle_handle()) } else { battle.find(id).map(actor_handle) }
            };
            data::import(lua, value, &|id| find(id).map(data::handle_number))
        });
        Ok(imported??)
    }
}

fn no_battle() -> Trouble {
    "no fight is in progress".into()
}
