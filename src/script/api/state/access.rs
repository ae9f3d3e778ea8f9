//! The ways in which a binding reaches the battle while the VM has it on loan.

use super::VmState;
use crate::battle::{Battle, Fault};
use crate::script::sandbox::error::{BindError, BindResult};
use crate::script::sandbox::meter::price;

impl VmState {
    /// Reads the battle. `view` must not call Lua.
    #[inline]
    pub(in crate::script) fn view<T>(&self, view: impl FnOnce(&Battle) -> T) -> BindResult<T> {
        self.battle.view(view).ok_or_else(no_battle)
    }

    /// Alters the battle in a way that runs no hook.
    #[inline]
    pub(in crate::script) fn touch<T>(&self, touch: impl FnOnce(&mut Battle) -> T) -> BindResult<T> {
        self.battle.touch(touch).ok_or_else(no_battle)
    }

    /// Calls into the kernel, which may lend the battle to the VM again.
    pub(in crate::script) fn call_kernel<T>(&self, call: impl FnOnce(&mut Battle) -> BindResult<T>) -> BindResult<T> {
        self.meter.charge(price::KERNEL_CALL);
        self.touch(call)?
    }

    pub(in crate::script) fn must_change(&self, method: &str) -> BindResult {
        if self.looking.get() {
            return Err(format!("`{method}` changes the fight, and a policy or a display may only look").into());
        }
        Ok(())
    }

    /// The same as `call_kernel`, for a method that changes the fight and adds `text_bytes` to its record.
    pub(in crate::script) fn change<T>(
        &self,
        method: &str,
        text_bytes: usize,
        call: impl FnOnce(&mut Battle) -> BindResult<T>,
    ) -> BindResult<T> {
        self.must_change(method)?;
        self.call_kernel(|battle| {
            self.meter.output(text_bytes).map_err(Fault::from)?;
            battle.check_record()?;
            call(battle)
        })
    }
}

fn no_battle() -> BindError {
    "no fight is in progress".into()
}
