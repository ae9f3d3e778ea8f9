//! The ways in which a binding reaches the battle that is lent to the VM.

use super::VmState;
use crate::battle::{Battle, Fault};
use crate::script::sandbox::error::{BindError, BindResult};
use crate::script::sandbox::limits::price;

impl VmState {
    /// Reads the battle. `read` must run no script.
    #[inline]
    pub(in crate::script) fn with_battle<T>(&self, read: impl FnOnce(&Battle) -> T) -> BindResult<T> {
        self.battle.with_ref(read).ok_or_else(no_battle)
    }

    /// Alters the battle with no charge and no check. `alter` must run no hook.
    #[inline]
    pub(in crate::script) fn with_battle_mut<T>(&self, alter: impl FnOnce(&mut Battle) -> T) -> BindResult<T> {
        self.battle.with_mut(alter).ok_or_else(no_battle)
    }

    /// Calls into the kernel, which may run hooks and so lend the battle to the VM again.
    pub(in crate::script) fn call_kernel<T>(&self, call: impl FnOnce(&mut Battle) -> BindResult<T>) -> BindResult<T> {
        self.meter.charge(price::KERNEL_CALL);
        self.battle.with_mut(call).ok_or_else(no_battle)?
    }

    /// Refuses `method` in a read-only call.
    pub(in crate::script) fn require_writable(&self, method: &str) -> BindResult {
        if self.is_looking.get() {
            return Err(format!("`{method}` changes the fight, and a policy or a display may only look").into());
        }
        Ok(())
    }

    /// Calls into the kernel for a `method` that changes the fight, and adds `text_bytes` of text to its record.
    pub(in crate::script) fn change_fight<T>(
        &self,
        method: &str,
        text_bytes: usize,
        call: impl FnOnce(&mut Battle) -> BindResult<T>,
    ) -> BindResult<T> {
        self.require_writable(method)?;
        self.call_kernel(|battle| {
            self.meter.count_output(text_bytes).map_err(Fault::from)?;
            battle.check_record()?;
            call(battle)
        })
    }
}

fn no_battle() -> BindError {
    "no fight is in progress".into()
}
