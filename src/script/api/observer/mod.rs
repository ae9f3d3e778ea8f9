//! Watching the author's lines run, for coverage and for the debugger.
//!
//! ```text
//! Observer::of_coverage()          counts how often each statement runs
//! Observer::of_lines(watches, 3..5)  keeps the locals at the fourth and fifth run of the watched lines
//! Observer::of_faults()            keeps the calls and their locals where an error ends a hook
//! ```
//!
//! An observed VM loads the author's files with Luau's probes in them. A probe takes no step, so an observed fight plays
//! as any other does. A VM with no observer runs no probe.

mod counters;
mod expression;
mod frames;
mod lines;
mod values;

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mlua::{Function, Lua, MultiValue, Value as LuaValue};

pub(in crate::script) use self::counters::{Coverage, FileCoverage};
pub use self::frames::{Frame, Variable};
pub(crate) use self::lines::{ScriptLine, Sighting, Watch};
use super::environment::Environment;
use super::raw_api;
use super::state::VmState;
use crate::script::declarations::files::ScriptFiles;
use crate::script::syntax::{Code, Probes};

#[derive(Debug)]
enum Purpose {
    Coverage,
    /// The runs of all the watched lines are numbered together, from 0. Only the `wanted` runs are looked at.
    Lines {
        watches: Vec<Watch>,
        wanted: Range<u64>,
    },
    Faults,
}

/// What any number of VMs, on any threads, report to.
#[derive(Debug)]
pub(crate) struct Observer {
    purpose: Purpose,
    findings: Mutex<Findings>,
}

#[derive(Debug, Default)]
struct Findings {
    coverage: Coverage,
    /// While this is set, a watched line that runs is not counted.
    is_paused: bool,
    run_count: u64,
    sightings: Vec<Sighting>,
    /// The calls in progress at the first error that ended a hook.
    fault_frames: Option<Vec<Frame>>,
}

impl Observer {
    fn new(purpose: Purpose) -> Arc<Observer> {
        Arc::new(Observer { purpose, findings: Mutex::default() })
    }

    /// A VM reports its counts as it is dropped.
    pub(crate) fn of_coverage() -> Arc<Observer> {
        Observer::new(Purpose::Coverage)
    }

    pub(crate) fn of_lines(watches: &[Watch], wanted: Range<u64>) -> Arc<Observer> {
        Observer::new(Purpose::Lines { watches: watches.to_vec(), wanted })
    }

    pub(crate) fn of_faults() -> Arc<Observer> {
        Observer::new(Purpose::Faults)
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(in crate::script) fn coverage(&self) -> Coverage {
        self.findings().coverage.clone()
    }

    pub(crate) fn set_paused(&self, is_paused: bool) {
        self.findings().is_paused = is_paused;
    }

    /// How often the watched lines have run.
    pub(crate) fn run_count(&self) -> u64 {
        self.findings().run_count
    }

    pub(crate) fn take_sightings(&self) -> Vec<Sighting> {
        std::mem::take(&mut self.findings().sightings)
    }

    pub(crate) fn take_fault_frames(&self) -> Option<Vec<Frame>> {
        self.findings().fault_frames.take()
    }

    fn probes(&self) -> Probes {
        match self.purpose {
            Purpose::Coverage => Probes::Counters,
            Purpose::Lines { .. } | Purpose::Faults => Probes::CountersAndNames,
        }
    }
}

/// One VM's link to its observer, if it has one.
#[derive(Default)]
pub(in crate::script) struct Observation {
    observer: OnceCell<Arc<Observer>>,
    /// The unit and the code of each file whose counters must be reported.
    counted_files: RefCell<Vec<(usize, Function)>>,
    /// Set while a watched line is being looked at, since an expression may run a watched line itself.
    is_looking: Cell<bool>,
}

impl Observation {
    /// The code to load for `unit` in place of its usual code.
    pub(super) fn probed_code<'a>(&self, files: &'a ScriptFiles, unit: usize) -> Option<&'a Code> {
        files.probed_code(unit, self.observer.get()?.probes())
    }

    /// Starts to watch a file's `code`, which has just been loaded.
    pub(super) fn add_file(&self, lua: &Lua, files: &ScriptFiles, unit: usize, code: &Function) -> mlua::Result<()> {
        let (Some(observer), Some(_)) = (self.observer.get(), self.probed_code(files, unit)) else { return Ok(()) };
        match &observer.purpose {
            Purpose::Coverage => self.counted_files.borrow_mut().push((unit, code.clone())),
            Purpose::Lines { watches, .. } => {
                for watch in watches.iter().filter(|watch| watch.line.unit == unit) {
                    raw_api::set_breakpoint(lua, code, watch.line.number)?;
                }
            }
            Purpose::Faults => {}
        }
        Ok(())
    }

    fn observer_of_faults(&self) -> Option<&Arc<Observer>> {
        self.observer.get().filter(|observer| matches!(observer.purpose, Purpose::Faults))
    }

    /// Shows the calls in progress to an observer of faults, unless the observer has seen a fault already.
    pub(super) fn keep_fault_frames(&self, lua: &Lua, state: &VmState) {
        let Some(observer) = self.observer_of_faults() else { return };
        if observer.findings().fault_frames.is_none() {
            let frames = frames::authors_frames(lua, state).ok();
            observer.findings().fault_frames = frames;
        }
    }

    /// Must be called while the VM is still open.
    pub(super) fn report_coverage(&self) {
        let Some(observer) = self.observer.get() else { return };
        for (unit, code) in self.counted_files.take() {
            let counted = FileCoverage::of_code(&code);
            observer.findings().coverage.entry(unit).or_default().add(counted);
        }
    }
}

impl Environment {
    /// Has `observer` watch this VM, which must not have loaded a pack's file yet.
    pub(in crate::script) fn report_to(&self, observer: Option<&Arc<Observer>>) -> mlua::Result<()> {
        let Some(observer) = observer else { return Ok(()) };
        self.state.observation.observer.get_or_init(|| Arc::clone(observer));
        if let Purpose::Lines { .. } = observer.purpose {
            let state = Rc::clone(&self.state);
            let observer = Arc::clone(observer);
            let handler = self.lua.create_function(move |lua, ()| lines::see_watched_line(lua, &state, &observer))?;
            raw_api::call_on_breakpoints(&self.lua, handler)?;
        }
        Ok(())
    }

    /// The function to call for one of the runtime's entries. For an observer of faults it is wrapped in an `xpcall`,
    /// whose handler sees the calls before they unwind. The wrapper is Rust's, so it takes no step.
    pub(in crate::script) fn observed_entry(&self, entry: Function) -> mlua::Result<Function> {
        if self.state.observation.observer_of_faults().is_none() {
            return Ok(entry);
        }
        let state = Rc::clone(&self.state);
        let keep_frames = self.lua.create_function(move |lua, error: LuaValue| {
            state.observation.keep_fault_frames(lua, &state);
            Ok(error)
        })?;
        let xpcall: Function = self.lua.globals().raw_get("xpcall")?;
        self.lua.create_function(move |_, arguments: MultiValue| {
            let mut results: MultiValue = xpcall.call((&entry, &keep_frames, arguments))?;
            match results.pop_front() {
                Some(LuaValue::Boolean(true)) => Ok(results),
                _ => Err(mlua::Error::runtime("the script has faulted")),
            }
        })
    }
}
