//! One fight of one run, found again so that it can be opened.

use super::Playtest;
use crate::engine::route::{Happening, Visit, Witness};
use crate::engine::{ArenaOptions, Error, Opening};
use crate::text::counted;

/// A fight as a run met it.
pub(crate) struct MetFight {
    /// Such as `fight 7 of run 3, at stop 2 (belfry)`.
    pub(crate) words: String,
    pub(crate) opening: Opening,
    pub(crate) options: ArenaOptions,
    pub(crate) seed: u64,
}

impl Playtest {
    /// The fight of this `number`, from 1, in `run`.
    pub(crate) fn met_fight(&self, run: u64, number: u64) -> Result<MetFight, Error> {
        let mut finder = FightFinder { playtest: self, run, number, fights_seen: 0, found: None };
        self.traveller.play(run, &mut finder).map_err(|mishap| self.explain(run, mishap))?;
        let fights = counted(finder.fights_seen, "fight");
        finder.found.ok_or_else(|| Error::usage(format!("run {run} has {fights}, and no fight {number}")))
    }
}

struct FightFinder<'a> {
    playtest: &'a Playtest,
    run: u64,
    number: u64,
    fights_seen: u64,
    found: Option<MetFight>,
}

impl Witness for FightFinder<'_> {
    fn see(&mut self, visit: Visit, happening: Happening) {
        let Happening::Met(meeting, arena) = happening else { return };
        self.fights_seen = meeting.number;
        if meeting.number == self.number {
            let stop = self.playtest.route().stop_in_words(visit.stop);
            self.found = Some(MetFight {
                words: format!("fight {} of run {}, at {stop}", self.number, self.run),
                opening: arena.opening().clone(),
                options: arena.options().clone(),
                seed: meeting.seed,
            });
        }
    }

    fn has_seen_enough(&self) -> bool {
        self.found.is_some()
    }
}
