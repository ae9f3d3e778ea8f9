//! One thread's VMs, which its fights take and give back.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::vm::Vm;
use crate::battle::{Fields, Hook, HookSet};
use crate::script::api::observer::Observer;
use crate::script::api::profile::Cost;
use crate::script::declarations::program::{Audience, Listener, LuaFight, Program};
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::kept::Storage;
use crate::script::sandbox::limits::TOLERATED_GARBAGE;
use crate::script::sandbox::meter::Cancel;

thread_local! {
    /// A VM of the pool that was dropped last. A walk or a host makes a pool for each fight, and a new VM costs as
    /// much as a hundred fights.
    static SPARE_VM: RefCell<Option<Rc<Vm>>> = const { RefCell::new(None) };
}

pub(crate) struct Pool {
    pub(super) program: Arc<Program>,
    /// `None` unless the game's rules are written in Lua.
    pub(super) ruleset: Option<usize>,
    /// The listeners that belong to no monster and can run under `ruleset`, by topic and then in load order.
    listeners: Vec<Listener>,
    /// The hooks of every actor that `listeners` listen to.
    pub(super) interest: HookSet,
    /// The topics of `listeners`, as [`Topic::bit`]s.
    topics: u32,
    /// For a party between fights, the only hooks that are called.
    pub(super) field_hooks: Option<HookSet>,
    /// What `battle.state` starts as.
    initial_battle_state: Fields,
    pub(super) is_profiling: bool,
    cancel: Cancel,
    observer: OnceCell<Arc<Observer>>,
    idle_vms: RefCell<Vec<Rc<Vm>>>,
}

impl Pool {
    pub(crate) fn new(program: Arc<Program>, ruleset: Option<usize>, is_profiling: bool, cancel: Cancel) -> Pool {
        let mut listeners = program.listeners.clone();
        listeners.retain(|listener| match listener.audience {
            Audience::Ruleset(owner) => Some(owner) == ruleset,
            Audience::Everyone | Audience::Holders(_) => true,
        });
        Pool::of_listeners(program, ruleset, listeners, is_profiling, cancel)
    }

    /// A pool for a party between fights. Scripts are written for fights, so only healing is shown to them. A Lua
    /// ruleset's own `on_arrive` runs too, since its `perform` may need the `state` which that sets up.
    pub(crate) fn for_field(program: Arc<Program>, ruleset: Option<usize>, cancel: Cancel) -> Pool {
        let healing = HookSet::NONE.with(Hook::BeforeHeal).with(Hook::OnHeal);
        let lua_ruleset = ruleset.filter(|ruleset| program.rulesets[*ruleset].native.is_none());
        let mut listeners = program.listeners.clone();
        listeners.retain(|listener| match (listener.topic, listener.audience) {
            (Topic::Actor(Hook::OnArrive), Audience::Ruleset(owner)) => Some(owner) == lua_ruleset,
            (Topic::Actor(hook), Audience::Ruleset(owner)) => Some(owner) == ruleset && healing.contains(hook),
            (Topic::Actor(hook), _) => healing.contains(hook),
            _ => false,
        });
        let mut pool = Pool::of_listeners(program, ruleset, listeners, false, cancel);
        pool.field_hooks = Some(pool.interest.union(healing));
        pool
    }

    fn of_listeners(
        program: Arc<Program>,
        ruleset: Option<usize>,
        mut listeners: Vec<Listener>,
        is_profiling: bool,
        cancel: Cancel,
    ) -> Pool {
        listeners.sort_by_key(|listener| listener.topic.bit());

        let mut interest = HookSet::NONE;
        let mut topics = 0;
        for listener in &listeners {
            topics |= listener.topic.bit();
            if let (Topic::Actor(hook), Audience::Everyone | Audience::Ruleset(_)) = (listener.topic, listener.audience)
            {
                interest = interest.with(hook);
            }
        }
        Pool {
            program,
            ruleset,
            listeners,
            interest,
            topics,
            field_hooks: None,
            initial_battle_state: Fields::new(),
            is_profiling,
            cancel,
            observer: OnceCell::new(),
            idle_vms: RefCell::default(),
        }
    }

    pub(crate) fn for_fight(program: Arc<Program>, fight: &LuaFight, is_profiling: bool, cancel: Cancel) -> Pool {
        let mut pool = Pool::new(program, Some(fight.ruleset), is_profiling, cancel);
        pool.initial_battle_state.clone_from(&fight.state);
        pool
    }

    /// Has `observer` watch the fights to come. Their VMs run other code than usual, so no other pool shares them.
    pub(crate) fn report_to(&self, observer: &Arc<Observer>) {
        self.idle_vms.take();
        self.observer.get_or_init(|| Arc::clone(observer));
    }

    /// Whether a listener that belongs to no monster listens to `topic`.
    pub(super) fn hears(&self, topic: Topic) -> bool {
        self.topics & topic.bit() != 0
    }

    /// The listeners to `topic` that belong to no monster, in load order.
    pub(super) fn listeners(&self, topic: Topic) -> impl Iterator<Item = &Listener> {
        let first = if self.hears(topic) {
            self.listeners.partition_point(|listener| listener.topic.bit() < topic.bit())
        } else {
            self.listeners.len()
        };
        self.listeners[first..].iter().take_while(move |listener| listener.topic == topic)
    }

    /// What each callback has cost in the fights that have been dropped, by `CallbackId::index`.
    pub(crate) fn costs(&self) -> Vec<Cost> {
        let mut costs = vec![Cost::default(); self.program.callbacks.len()];
        for vm in self.idle_vms.borrow().iter() {
            let profiler = vm.state().profiler.borrow();
            for (index, cost) in costs.iter_mut().enumerate() {
                if let Some(profiled) = profiler.costs.get(index) {
                    *cost += *profiled;
                }
                cost.calls += vm.call_counts.raw_get::<u64>(index + 1).unwrap_or(0);
            }
        }
        costs
    }

    /// A VM as loading left it, whose scripts find `storage`.
    pub(super) fn take_vm(&self, storage: &Rc<Storage>) -> mlua::Result<Rc<Vm>> {
        let idle_vm = self.idle_vms.borrow_mut().pop();
        let vm = match idle_vm {
            Some(vm) => vm,
            None => self.add_vm()?,
        };
        vm.state().begin_fight(storage);
        vm.return_to_loaded()?;
        vm.entries.begin_fight.call::<()>(self.is_profiling)?;
        if vm.lua().used_memory() > vm.resting_memory.get() + TOLERATED_GARBAGE {
            vm.state().collector.collect(vm.lua())?;
            vm.resting_memory.set(vm.lua().used_memory());
        }
        // The steps so far depend on the last fight, so they must not count in this one.
        vm.state().meter.restart();
        Ok(vm)
    }

    pub(super) fn give_back(&self, vm: Rc<Vm>) {
        self.idle_vms.borrow_mut().push(vm);
    }

    fn add_vm(&self) -> mlua::Result<Rc<Vm>> {
        let vm = match self.take_spare_vm() {
            Some(vm) => {
                vm.state().meter.cancel.replace(Arc::clone(&self.cancel));
                vm.state().profiler.take();
                // A limit may have stopped the VM's last fight.
                vm.state().meter.restart();
                vm.entries.forget_call_counts.call::<()>(())?;
                vm
            }
            None => Rc::new(Vm::new(
                Arc::clone(&self.program),
                self.ruleset,
                Arc::clone(&self.cancel),
                self.observer.get(),
            )?),
        };
        vm.state().initial_battle_state.replace(self.initial_battle_state.clone());
        Ok(vm)
    }

    /// The thread's spare VM, if it was made for this pool's program and ruleset.
    fn take_spare_vm(&self) -> Option<Rc<Vm>> {
        if self.observer.get().is_some() {
            return None;
        }
        let is_suitable =
            |vm: &mut Rc<Vm>| Arc::ptr_eq(&vm.state().program, &self.program) && vm.state().ruleset == self.ruleset;
        SPARE_VM.try_with(|spare| spare.borrow_mut().take_if(is_suitable)).ok()?
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if self.observer.get().is_none()
            && let Some(vm) = self.idle_vms.get_mut().pop()
        {
            // This fails only while the thread is ending, when nobody needs a spare.
            _ = SPARE_VM.try_with(|spare| spare.replace(Some(vm)));
        }
    }
}
