//! One thread's VMs, and each fight's loan of one.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::vm::Vm;
use crate::battle::{ActorId, Battle, Fault, FaultResult, Fields, HookSet};
use crate::script::api::party::LuaParty;
use crate::script::api::profile::Cost;
use crate::script::declarations::program::{Audience, CallbackId, Listener, LuaFight, Program};
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::meter::{Cancel, Usage};

/// Each pack's `storage`, by pack id.
pub(crate) type Storage = BTreeMap<String, Value>;

/// Garbage left above this is collected between fights, so that the memory limit does not depend on earlier ones.
const TOLERATED_GARBAGE: usize = 4 << 20;

thread_local! {
    /// The VM of the pool that was dropped last. A walk or a host makes a pool for each fight, and a new VM costs as
    /// much as a hundred fights.
    static SPARE: RefCell<Option<Rc<Vm>>> = const { RefCell::new(None) };
}

pub(crate) struct Pool {
    pub(in crate::script) program: Arc<Program>,
    pub(in crate::script) ruleset: Option<usize>,
    /// The listeners that are not one monster's and can run under this ruleset, by topic and then in load order.
    listeners: Vec<Listener>,
    /// What those listeners want to hear of every actor.
    pub(in crate::script) interest: HookSet,
    /// The topics that any of them hears, as [`Topic::bit`]s.
    topics: u32,
    pub(in crate::script) battle_state: Fields,
    pub(in crate::script) profiling: bool,
    cancel: Cancel,
    idle: RefCell<Vec<Rc<Vm>>>,
}

impl Pool {
    /// `ruleset` is `None` for the retail rules.
    pub(crate) fn new(program: Arc<Program>, ruleset: Option<usize>, profiling: bool, cancel: Cancel) -> Pool {
        let mut listeners = program.listeners.clone();
        listeners.retain(|listener| !matches!(listener.audience, Audience::Ruleset(own) if Some(own) != ruleset));
        listeners.sort_by_key(|listener| listener.topic.bit());
        let interest =
            listeners.iter().fold(HookSet::NONE, |interest, listener| match (listener.topic, listener.audience) {
                (Topic::Actor(hook), Audience::Everyone | Audience::Ruleset(_)) => interest.with(hook),
                _ => interest,
            });
        let topics = listeners.iter().fold(0, |topics, listener| topics | listener.topic.bit());
        Pool {
            ruleset,
            listeners,
            interest,
            topics,
            battle_state: Fields::new(),
            profiling,
            cancel,
            idle: RefCell::default(),
            program,
        }
    }

    pub(crate) fn for_fight(program: Arc<Program>, fight: &LuaFight, profiling: bool, cancel: Cancel) -> Pool {
        let mut pool = Pool::new(program, Some(fight.ruleset), profiling, cancel);
        pool.battle_state.clone_from(&fight.state);
        pool
    }

    /// Whether a listener that is not one monster's may hear of `topic`.
    pub(in crate::script) fn hears(&self, topic: Topic) -> bool {
        self.topics & topic.bit() != 0
    }

    /// The listeners to `topic` that are not one monster's.
    pub(in crate::script) fn listeners(&self, topic: Topic) -> impl Iterator<Item = &Listener> {
        let first = self.hears(topic).then(|| self.listeners.partition_point(|it| it.topic.bit() < topic.bit()));
        self.listeners[first.unwrap_or(self.listeners.len())..].iter().take_while(move |it| it.topic == topic)
    }

    /// What each callback has cost in the fights that are over and dropped, by [`CallbackId::index`].
    pub(crate) fn costs(&self) -> Vec<Cost> {
        let mut costs = vec![Cost::default(); self.program.callbacks.len()];
        for vm in self.idle.borrow().iter() {
            let profiler = vm.shared().profiler.borrow();
            for (index, cost) in costs.iter_mut().enumerate() {
                *cost += profiler.costs.get(index).copied().unwrap_or_default();
                cost.calls += vm.calls.raw_get::<Option<u64>>(index + 1).ok().flatten().unwrap_or(0);
            }
        }
        costs
    }

    fn another_vm(&self) -> mlua::Result<Rc<Vm>> {
        let suits =
            |vm: &mut Rc<Vm>| Arc::ptr_eq(&vm.shared().program, &self.program) && vm.shared().ruleset == self.ruleset;
        let vm = match SPARE.try_with(|spare| spare.borrow_mut().take_if(suits)).ok().flatten() {
            Some(vm) => {
                vm.shared().meter.cancel.replace(Arc::clone(&self.cancel));
                vm.shared().profiler.take();
                // A limit may have stopped its last fight.
                vm.shared().meter.restart();
                vm.entries.forget_calls.call::<()>(())?;
                vm
            }
            None => Rc::new(Vm::new(Arc::clone(&self.program), self.ruleset, Arc::clone(&self.cancel))?),
        };
        vm.shared().battle_state.replace(self.battle_state.clone());
        Ok(vm)
    }

    fn fresh_vm(&self, storage: &Rc<Storage>) -> mlua::Result<Rc<Vm>> {
        let idle = self.idle.borrow_mut().pop();
        let vm = idle.map_or_else(|| self.another_vm(), Ok)?;
        let shared = vm.shared();
        shared.meter.restart();
        shared.meter.stopwatch.reset();
        shared.creation.forget_recent();
        shared.looking.set(false);
        shared.storage_used.set(false);
        shared.boss.reset();
        vm.found.borrow_mut().clear();
        shared.debug_output.borrow_mut().clear();
        shared.profiler.borrow_mut().unwind();
        shared.storage.replace(Rc::clone(storage));
        vm.entries.reset.call::<()>(self.profiling)?;
        if vm.lua().used_memory() > vm.resting_memory.get() + TOLERATED_GARBAGE {
            vm.shared().collector.collect(vm.lua())?;
            vm.resting_memory.set(vm.lua().used_memory());
        }
        shared.meter.restart();
        Ok(vm)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Some(vm) = self.idle.get_mut().pop() {
            _ = SPARE.try_with(|spare| spare.replace(Some(vm)));
        }
    }
}

/// The scripts of one fight.
pub(crate) struct Scripts {
    pub(in crate::script) pool: Rc<Pool>,
    /// As the fight began, and then as it ended.
    pub(in crate::script) storage: RefCell<Rc<Storage>>,
    /// What `storage` has lost in being kept.
    pub(in crate::script) storage_warnings: RefCell<Vec<String>>,
    pub(in crate::script) vm: OnceCell<Rc<Vm>>,
    /// Set under a Lua ruleset.
    pub(in crate::script) party: OnceCell<Rc<RefCell<LuaParty>>>,
    /// What policies have used, which is counted apart from the fight's own.
    looking_usage: std::cell::Cell<Usage>,
}

impl Scripts {
    pub(crate) fn new(pool: &Rc<Pool>, storage: &Rc<Storage>) -> Scripts {
        let storage = RefCell::new(Rc::clone(storage));
        let (vm, party, storage_warnings, looking_usage) = Default::default();
        Scripts { pool: Rc::clone(pool), storage, storage_warnings, vm, party, looking_usage }
    }

    pub(in crate::script) fn program(&self) -> &Program {
        &self.pool.program
    }

    #[inline]
    pub(in crate::script) fn vm(&self) -> FaultResult<&Vm> {
        self.vm.get().map_or_else(|| self.take_vm(), |vm| Ok(&**vm))
    }

    #[cold]
    fn take_vm(&self) -> FaultResult<&Vm> {
        let fresh = self.pool.fresh_vm(&self.storage.borrow());
        let fresh = fresh.map_err(|error| Fault::from(format!("cannot start Lua: {error}")))?;
        fresh.shared().party.replace(self.party.get().cloned());
        Ok(self.vm.get_or_init(|| fresh))
    }

    /// Each pack's `storage`, as the fight left it once it is over.
    pub(crate) fn storage(&self) -> Rc<Storage> {
        self.storage.borrow().clone()
    }

    /// A line for each table that `storage` could not keep as it was, since this was last asked.
    pub(crate) fn take_storage_warnings(&self) -> Vec<String> {
        self.storage_warnings.take()
    }

    /// What policies and `on_encounter` have printed since this was last asked.
    pub(crate) fn take_debug_output(&self) -> Vec<String> {
        self.vm.get().map(|vm| vm.shared().debug_output.take()).unwrap_or_default()
    }

    /// Runs `call` so that it can change nothing. Inside a hook it is simply part of that hook.
    pub(in crate::script) fn look<T>(
        &self,
        battle: &mut Battle,
        callback: Option<CallbackId>,
        actor: Option<ActorId>,
        call: impl FnOnce(&Vm) -> BindResult<T>,
    ) -> FaultResult<T> {
        let vm = self.vm()?;
        let shared = vm.shared();
        if !shared.chain.borrow().is_empty() {
            return vm.with_battle(battle, callback, actor, call);
        }
        let playing_usage = shared.meter.resume(self.looking_usage.get());
        shared.looking.set(true);
        let result = vm.with_battle(battle, callback, actor, |vm| {
            vm.entries.look.call::<()>(true)?;
            call(vm)
        });
        shared.looking.set(false);
        self.looking_usage.set(shared.meter.restart());
        let restored = vm.entries.look.call::<()>(false);
        shared.meter.resume(playing_usage);
        restored.map_err(|error| shared.fault(error.into(), None)).and(result)
    }

    /// How many steps the fight's scripts have taken, those that only look included.
    pub(crate) fn steps(&self) -> u64 {
        self.vm.get().map_or(0, |vm| vm.shared().meter.steps()) + self.looking_usage.get().steps
    }

    /// Starts the count afresh for what only looks, so that a long session at a prompt never uses it up.
    pub(crate) fn reset_read_only_budget(&self) {
        self.looking_usage.take();
    }
}

impl Drop for Scripts {
    fn drop(&mut self) {
        self.pool.idle.borrow_mut().extend(self.vm.take());
    }
}
