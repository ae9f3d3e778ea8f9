//! Playing a history again under an observer, a step at a time.

use std::ops::Range;
use std::sync::Arc;

use crate::battle::Moment;
use crate::engine::{Arena, ArenaOptions, Command, Entry, Error, Fight, History, HistoryPosition, Player};
use crate::script::{Observer, Sighting, Watch};

/// All that it takes to play a fight again.
pub(super) struct Recording {
    arena: Arena,
    seed: u64,
    player: Option<Arc<dyn Player>>,
    pub(super) history: History,
    delegated_orders: Vec<(usize, Entry)>,
}

/// One playing of a recording.
pub(super) struct Rerun {
    pub(super) fight: Fight,
    pub(super) observer: Arc<Observer>,
    /// Where the history stood after each step and each entry, and how often the watched lines had run by then.
    pub(super) progress: Vec<(HistoryPosition, u64)>,
    /// Playing ends once the watched lines have run this often.
    runs_needed: u64,
}

impl Recording {
    /// `fight` up to now or, after a fault, up to just before the fault.
    pub(super) fn of(fight: &Fight, delegated_orders: &[(usize, Entry)]) -> Recording {
        Recording {
            arena: fight.arena.clone(),
            seed: fight.seed,
            player: fight.player.clone(),
            history: fight.history(),
            delegated_orders: delegated_orders.to_vec(),
        }
    }

    /// Whether this is `earlier`, played further under the same scripts.
    pub(super) fn continues(&self, earlier: &Recording) -> bool {
        Arc::ptr_eq(self.arena.game().program(), earlier.arena.game().program())
            && self.arena.opening().is_same(earlier.arena.opening())
            && self.seed == earlier.seed
            && self.history.end > earlier.history.end
            && self.history.entries.starts_with(&earlier.history.entries)
    }

    /// Plays the whole history, and only counts the runs of the watched lines.
    pub(super) fn count_runs(&self, watches: &[Watch]) -> Result<Rerun, Error> {
        let rerun = self.play(Observer::of_lines(watches, 0..0), u64::MAX)?;
        if let Some(fault) = rerun.fight.fault() {
            return Err(fault.clone());
        }
        Ok(rerun)
    }

    /// Looks at the `wanted` runs of the watched lines, in one playing.
    pub(super) fn look_at(&self, watches: &[Watch], wanted: Range<u64>) -> Result<Vec<Sighting>, Error> {
        let runs_needed = wanted.end;
        Ok(self.play(Observer::of_lines(watches, wanted), runs_needed)?.observer.take_sightings())
    }

    pub(super) fn play(&self, observer: Arc<Observer>, runs_needed: u64) -> Result<Rerun, Error> {
        // What a set-up file did is in the history, and the player has studied the fight already.
        let options = ArenaOptions {
            observer: Some(Arc::clone(&observer)),
            script: None,
            player: None,
            ..self.arena.options().clone()
        };
        let arena = Arena::new(self.arena.game(), self.arena.opening().clone(), options)?;
        // Scripts that are dropped before the fight begins must not see it begin.
        let early_drop = Entry { at: Moment::default(), command: Command::DropScripts };
        let mut opening = History::default();
        if self.history.entries.first() == Some(&early_drop) {
            opening.entries.push(early_drop);
        }
        let (mut fight, _) = arena.replay(self.seed, &opening);
        fight.player.clone_from(&self.player);

        let mut rerun = Rerun { fight, observer, progress: Vec::new(), runs_needed };
        rerun.note_progress();
        for (number, entry) in self.history.entries.iter().enumerate().skip(opening.entries.len()) {
            rerun.step_to(entry.at);
            if rerun.is_done() {
                return Ok(rerun);
            }
            rerun.carry_out(entry, self.was_chosen_automatically(number, entry));
        }
        rerun.step_to(self.history.end);
        Ok(rerun)
    }

    fn was_chosen_automatically(&self, number: usize, entry: &Entry) -> bool {
        let is_delegated = self.delegated_orders.iter().any(|order| order.0 == number && order.1 == *entry);
        is_delegated || matches!(entry.command, Command::Order { auto: true, .. })
    }
}

impl Rerun {
    fn is_done(&self) -> bool {
        self.fight.fault().is_some() || self.fight.outcome().is_some() || self.observer.run_count() >= self.runs_needed
    }

    fn note_progress(&mut self) {
        self.progress.push((self.fight.mark(), self.observer.run_count()));
    }

    fn step_to(&mut self, moment: Moment) {
        while self.fight.mark().moment < moment && self.fight.awaiting().is_none() && !self.is_done() {
            // The fight keeps its fault, which ends the loop.
            _ = self.fight.step();
            self.note_progress();
        }
    }

    fn carry_out(&mut self, entry: &Entry, was_chosen_automatically: bool) {
        if was_chosen_automatically {
            self.fight.rehearse_auto_order();
        }
        // A replay checks each order, but the fight itself did not check an automatic order once it was chosen.
        self.observer.set_paused(was_chosen_automatically);
        _ = self.fight.follow_on(&History { entries: vec![entry.clone()], end: Moment::default() });
        self.observer.set_paused(false);
        self.note_progress();
    }
}
