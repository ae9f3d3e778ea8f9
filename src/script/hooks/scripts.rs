//! The scripts of one fight, and the three ways to run them: as a hook, read-only, and as the boss runtime.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::pool::Pool;
use super::vm::Vm;
use crate::battle::{ActorId, Battle, Fault, FaultResult};
use crate::script::api::party::LuaParty;
use crate::script::declarations::program::{Boss, CallbackId, Program};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::kept::Storage;
use crate::script::sandbox::meter::Usage;

/// What becomes of a write to a variable or a table that is older than the look. `lua/runtime/journal.lua` has the
/// same numbers.
#[derive(Clone, Copy)]
pub(super) enum Writes {
    Undone = 1,
    Refused = 2,
    /// Undone for the fight, and made again for the player's next look.
    Noted = 3,
}

pub(crate) struct Scripts {
    pub(super) pool: Rc<Pool>,
    /// Each pack's `storage` as the fight began or, once the fight is over, as it ended.
    pub(super) storage: RefCell<Rc<Storage>>,
    /// Taken from the pool when a hook first needs a VM.
    pub(super) vm: OnceCell<Rc<Vm>>,
    /// Set under a Lua ruleset.
    pub(super) party: OnceCell<Rc<RefCell<LuaParty>>>,
    /// What read-only calls have used. It is counted apart, so that asking a policy cannot change the fight.
    read_only_usage: Cell<Usage>,
}

impl Scripts {
    pub(crate) fn new(pool: &Rc<Pool>, storage: &Rc<Storage>) -> Scripts {
        Scripts {
            pool: Rc::clone(pool),
            storage: RefCell::new(Rc::clone(storage)),
            vm: OnceCell::new(),
            party: OnceCell::new(),
            read_only_usage: Cell::default(),
        }
    }

    pub(crate) fn program(&self) -> &Program {
        &self.pool.program
    }

    pub(super) fn boss(&self, battle: &Battle, actor: ActorId) -> Option<&Boss> {
        self.program().boss(battle[actor].template)
    }

    #[inline]
    pub(super) fn vm(&self) -> FaultResult<&Vm> {
        match self.vm.get() {
            Some(vm) => Ok(vm),
            None => self.take_vm(),
        }
    }

    #[cold]
    fn take_vm(&self) -> FaultResult<&Vm> {
        let taken = self.pool.take_vm(&self.storage.borrow());
        let vm = taken.map_err(|error| Fault::from(format!("cannot start Lua: {error}")))?;
        vm.state().party.replace(self.party.get().cloned());
        Ok(self.vm.get_or_init(|| vm))
    }

    /// Each pack's `storage` as the fight began or, once the fight is over, as it ended.
    pub(crate) fn storage(&self) -> Rc<Storage> {
        self.storage.borrow().clone()
    }

    /// What policies and `on_encounter` have printed since the last call.
    pub(crate) fn take_debug_output(&self) -> Vec<String> {
        match self.vm.get() {
            Some(vm) => vm.state().debug_output.take(),
            None => Vec::new(),
        }
    }

    /// How many steps the fight's scripts have taken, read-only calls included.
    pub(crate) fn steps(&self) -> u64 {
        let playing_steps = self.vm.get().map_or(0, |vm| vm.state().meter.steps());
        playing_steps + self.read_only_usage.get().steps
    }

    /// Starts the count of read-only calls afresh, so that a long time at a prompt never reaches a limit.
    pub(crate) fn reset_read_only_budget(&self) {
        self.read_only_usage.take();
    }

    /// Runs `call` on behalf of one of `actor`'s callbacks, which may change the fight.
    #[inline]
    pub(super) fn run_hook<T>(
        &self,
        battle: &mut Battle,
        callback: CallbackId,
        actor: ActorId,
        call: impl FnOnce(&Vm) -> BindResult<T>,
    ) -> FaultResult<T> {
        self.vm()?.lend_battle(battle, Some(callback), Some(actor), call)
    }

    /// Runs `call` as a look whose writes are undone.
    pub(super) fn read_only<T>(
        &self,
        battle: &mut Battle,
        callback: Option<CallbackId>,
        actor: Option<ActorId>,
        call: impl FnOnce(&Vm) -> BindResult<T>,
    ) -> FaultResult<T> {
        self.look(battle, Writes::Undone, callback, actor, call)
    }

    /// Runs `call` so that it leaves no trace. If another call is in progress, `call` takes that call's steps and rolls.
    pub(super) fn look<T>(
        &self,
        battle: &mut Battle,
        writes: Writes,
        callback: Option<CallbackId>,
        actor: Option<ActorId>,
        call: impl FnOnce(&Vm) -> BindResult<T>,
    ) -> FaultResult<T> {
        let vm = self.vm()?;
        let state = vm.state();
        let as_fault = |error: mlua::Error| state.fault(error.into(), None);
        let depth = state.hook_calls.borrow().len();
        if depth > 0 {
            vm.entries.begin_look.call::<()>((depth, writes as u8)).map_err(as_fault)?;
            let was_looking = state.is_looking.replace(true);
            let result = vm.lend_battle(battle, callback, actor, call);
            state.is_looking.set(was_looking);
            let ended = vm.entries.end_look.call::<()>(depth);
            return result.and_then(|value| ended.map(|()| value).map_err(as_fault));
        }

        // The journal's own work counts for neither the fight nor the look.
        let playing_usage = state.meter.resume(Usage::default());
        let begun = vm.entries.begin_look.call::<()>((depth, writes as u8)).map_err(as_fault);
        state.meter.resume(self.read_only_usage.get());
        state.is_looking.set(true);
        state.is_read_only.set(true);
        let result = begun.and_then(|()| vm.lend_battle(battle, callback, actor, call));
        state.is_looking.set(false);
        state.is_read_only.set(false);
        self.read_only_usage.set(state.meter.restart());
        let ended = vm.entries.end_look.call::<()>(depth);
        state.meter.resume(playing_usage);
        ended.map_err(as_fault)?;
        result
    }

    /// Runs `call`, which calls the code in `lua/boss/` for `actor`. A profile lists that work as one more callback.
    pub(super) fn call_boss_runtime<T>(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        call: impl FnOnce(&Vm) -> BindResult<T>,
    ) -> FaultResult<T> {
        let counted_as = self.boss(battle, actor).and_then(|boss| boss.library);
        self.vm()?.lend_battle(battle, counted_as, Some(actor), |vm| {
            let callback = match counted_as {
                Some(callback) if self.pool.is_profiling => callback,
                _ => return call(vm),
            };
            let state = vm.state();
            state.profiler.borrow_mut().cost(callback).calls += 1;
            state.profiler.borrow_mut().enter(callback, state.meter.steps());
            let result = call(vm);
            state.profiler.borrow_mut().leave(state.meter.steps());
            result
        })
    }
}

impl Drop for Scripts {
    fn drop(&mut self) {
        if let Some(vm) = self.vm.take() {
            self.pool.give_back(vm);
        }
    }
}
