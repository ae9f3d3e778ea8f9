//! The last fault, which is made to happen again when its stack is asked for.

use serde_json::Value;

use super::rerun::Recording;
use super::{Debugger, Stack};
use crate::engine::{Command, Entry, Error, Fight, History};
use crate::script::{Frame, Observer};
use crate::session::{Session, Status};

/// What met the fault, once the history had been played.
pub(in crate::session) enum Retry {
    /// Choosing the awaited orders, and taking a step.
    PlayOn,
    Order {
        hero: String,
        action: Value,
    },
    Edit(Command),
    ListOrders {
        actor: String,
    },
    Status,
}

pub(super) struct LastFault {
    error: Error,
    recording: Recording,
    retry: Retry,
}

impl Debugger {
    /// Remembers `error`, if a script's line caused it.
    pub(in crate::session) fn note_fault(&mut self, fight: &Fight, error: &Error, retry: Retry) {
        if error.diagnostics().iter().any(|diagnostic| diagnostic.place.is_some()) {
            let recording = Recording::of(fight, &self.delegated_orders);
            self.last_fault = Some(LastFault { error: error.clone(), recording, retry });
        }
    }

    /// The round of the last fault, if the fault came later in the fight that `present` records.
    pub(super) fn round_of_fault_after(&self, present: &Recording) -> Option<u32> {
        let faulted = &self.last_fault.as_ref()?.recording;
        if faulted.continues(present) { Some(faulted.history.end.round) } else { None }
    }

    /// Remembers the fault that has stopped `fight` or has undone an edit of it, if there is one.
    pub(in crate::session) fn note_fault_of(&mut self, fight: &mut Fight) {
        if let Some(faulted_edit) = fight.faulted_edit.take() {
            let (history, edit, error) = *faulted_edit;
            let mut recording = Recording::of(fight, &self.delegated_orders);
            recording.history = history;
            self.last_fault = Some(LastFault { error, recording, retry: Retry::Edit(edit) });
        }
        if let Some(error) = fight.fault() {
            self.note_fault(fight, error, Retry::PlayOn);
        }
    }
}

impl Retry {
    /// The observer sees the fault, so the results are of no use.
    fn run(&self, fight: &mut Fight) {
        match self {
            Retry::PlayOn => _ = fight.auto_step(),
            Retry::Order { hero, action } => _ = fight.order(hero, action),
            Retry::Edit(edit) => {
                let entry = Entry { at: fight.mark().moment, command: edit.clone() };
                _ = fight.follow_on(&History { entries: vec![entry], ..History::default() });
            }
            Retry::ListOrders { actor } => _ = fight.orders(actor),
            Retry::Status => _ = Status::of(fight),
        }
    }
}

impl Session {
    pub(in crate::session) fn stack(&mut self) -> Result<Stack, Error> {
        let last_fault = self.debugger.last_fault.as_ref().ok_or_else(|| Error::usage("no script has faulted"))?;
        let mut rerun = last_fault.recording.play(Observer::of_faults(), u64::MAX)?;
        if rerun.fight.fault().is_none() {
            // An earlier error that stopped nothing is not the fault.
            rerun.observer.take_fault_frames();
            last_fault.retry.run(&mut rerun.fight);
        }
        self.stop_if_cancelled()?;

        let mut stack = Stack { reason: String::new(), frames: rerun.observer.take_fault_frames().unwrap_or_default() };
        let Some(diagnostic) = last_fault.error.diagnostics().first() else { return Ok(stack) };
        stack.reason.clone_from(&diagnostic.message);
        if let Some(place) = &diagnostic.place
            && !stack.frames.iter().any(|frame| frame.file == place.file)
        {
            // A bad return value, for one, is found only after its function has ended.
            stack.frames = vec![Frame::at(place)];
            stack.frames.extend(diagnostic.callers.iter().map(Frame::at));
            self.remarks.notes.push("the calls had ended when the fault was found, so they have no locals".to_owned());
        }
        Ok(stack)
    }

    /// Asks the fight something that changes nothing, and remembers a fault that the question meets.
    pub(in crate::session) fn look<T>(
        &mut self,
        retry: Retry,
        ask: impl FnOnce(&mut Fight) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let answer = ask(self.fight()?);
        if let (Err(error), Some(open)) = (&answer, &self.open) {
            self.debugger.note_fault(&open.fight, error, retry);
        }
        answer
    }
}
