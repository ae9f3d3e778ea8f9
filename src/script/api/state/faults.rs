//! Stopping scripts, and finding the callback and line that a fault belongs to.

use mlua::Lua;

use super::VmState;
use crate::battle::{Fault, Site};
use crate::script::api::failure;
use crate::script::declarations::program::CallbackId;
use crate::script::sandbox::error::BindError;

impl VmState {
    #[cold]
    pub(in crate::script) fn check_limits(&self, lua: &Lua) -> mlua::Result<()> {
        match self.meter.stopped().or_else(|| self.meter.breach().map(Into::into)) {
            Some(fault) => Err(self.halt(lua, fault)),
            None => Ok(()),
        }
    }

    /// Stops every script, blaming the line that is running unless `fault` names one.
    #[cold]
    pub(in crate::script) fn halt(&self, lua: &Lua, mut fault: Fault) -> mlua::Error {
        if self.meter.stopped().is_none() && fault.0.site.is_none() {
            fault.0.site = self.running_line(lua);
        }
        mlua::Error::runtime(self.meter.stop(self.blame(fault, self.running_callback())))
    }

    /// The Lua error for a binding that failed.
    #[cold]
    pub(super) fn raise(&self, lua: &Lua, failed: BindError) -> mlua::Error {
        match failed {
            BindError::Misuse(message) => mlua::Error::runtime(message),
            BindError::Fatal(fault) => self.halt(lua, fault),
            BindError::Lua(error) => error,
        }
    }

    pub(in crate::script) fn running_line(&self, lua: &Lua) -> Option<Site> {
        failure::site_in_traceback(&self.program.library, &lua.traceback(None, 0).ok()?.to_string_lossy())
    }

    /// Adds a callback's name to a fault that has none, and its line to one that has no line.
    pub(in crate::script) fn blame(&self, mut fault: Fault, callback: Option<CallbackId>) -> Fault {
        if let Some(callback) = callback.and_then(|id| self.program.callback(id)) {
            fault.0.hook.get_or_insert_with(|| callback.name.clone());
            fault.0.site.get_or_insert_with(|| callback.site.clone());
        }
        fault
    }

    /// The fault for a failed call into Lua. `callback` is blamed for a value that it returned.
    #[cold]
    pub(in crate::script) fn fault(&self, failed: BindError, callback: Option<CallbackId>) -> Fault {
        self.meter.stopped().unwrap_or_else(|| match failed {
            BindError::Misuse(message) => self.blame(message.into(), callback),
            BindError::Fatal(fault) => self.blame(fault, callback),
            BindError::Lua(error) => self.blame(failure::fault(&self.program.library, &error), self.running_callback()),
        })
    }
}
