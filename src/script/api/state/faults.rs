//! Stopping scripts, and finding the callback and the line that a fault belongs to.

use mlua::Lua;

use super::VmState;
use crate::battle::{Fault, Site};
use crate::script::api::failure;
use crate::script::declarations::program::CallbackId;
use crate::script::sandbox::error::BindError;

impl VmState {
    /// Raises a Lua error if the scripts have been stopped, or must be now.
    #[cold]
    pub(in crate::script) fn check_limits(&self, lua: &Lua) -> mlua::Result<()> {
        if let Some(fault) = self.meter.stopped() {
            return Err(self.stop_scripts(lua, fault));
        }
        match self.meter.passed_limit() {
            Some(message) => Err(self.stop_scripts(lua, message.into())),
            None => Ok(()),
        }
    }

    /// Stops every script for good. The running line is blamed, unless `fault` names a line.
    #[cold]
    fn stop_scripts(&self, lua: &Lua, mut fault: Fault) -> mlua::Error {
        if self.meter.stopped().is_none() && fault.0.site.is_none() {
            fault.0.site = self.running_line(lua);
        }
        if self.meter.stopped().is_none() && fault.0.callers.is_empty() {
            fault.0.callers = self.running_callers(lua, fault.0.site.as_ref());
        }
        // Raising the error of a limit overwrites the running function's locals, so a debugger must see them now.
        self.observation.keep_fault_frames(lua, self);
        let fault = self.blame(fault, self.running_callback());
        mlua::Error::runtime(self.meter.stop(fault))
    }

    /// The Lua error for a binding that failed.
    #[cold]
    pub(in crate::script) fn raise(&self, lua: &Lua, error: BindError) -> mlua::Error {
        match error {
            BindError::Misuse(message) => mlua::Error::runtime(message),
            BindError::Fatal(fault) => self.stop_scripts(lua, fault),
            BindError::Lua(error) => error,
        }
    }

    pub(in crate::script) fn running_line(&self, lua: &Lua) -> Option<Site> {
        let traceback = lua.traceback(None, 0).ok()?;
        failure::site_in_traceback(&self.program.library, &traceback.to_string_lossy())
    }

    fn running_callers(&self, lua: &Lua, site: Option<&Site>) -> Vec<Site> {
        let Ok(traceback) = lua.traceback(None, 0) else { return Vec::new() };
        failure::callers_in_traceback(&self.program.library, &traceback.to_string_lossy(), site)
    }

    /// Adds a callback's name to a fault that has no name, and the callback's line to a fault that has no line.
    fn blame(&self, mut fault: Fault, callback: Option<CallbackId>) -> Fault {
        if let Some(callback) = callback.and_then(|id| self.program.callback(id)) {
            fault.0.hook.get_or_insert_with(|| callback.name.clone());
            fault.0.site.get_or_insert_with(|| callback.site.clone());
        }
        fault
    }

    /// The fault for a failed call into Lua. `callback` is blamed for a bad value that it returned.
    #[cold]
    pub(in crate::script) fn fault(&self, error: BindError, callback: Option<CallbackId>) -> Fault {
        if let Some(first_fault) = self.meter.stopped() {
            return first_fault;
        }
        match error {
            BindError::Misuse(message) => self.blame(message.into(), callback),
            BindError::Fatal(fault) => self.blame(fault, callback),
            BindError::Lua(error) => self.blame(failure::fault(&self.program.library, &error), self.running_callback()),
        }
    }
}
