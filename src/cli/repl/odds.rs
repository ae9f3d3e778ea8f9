//! `:odds`: many futures of the fight as it stands.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::commands::count;
use super::session::{Session, refusal};
use crate::battle::Outcome;
use crate::cli::terminal::{Done, Terminal};
use crate::game::{Arena, ArenaOptions, Error};
use crate::sim::wilson;
use crate::text::counted;

const USUAL_FUTURES: u32 = 1000;

impl Session {
    pub(super) fn odds(&mut self, futures: &str, terminal: &mut Terminal) -> Done {
        let futures = u64::from(count(futures, USUAL_FUTURES)?);
        let fight = self.unfinished_fight()?;
        let (history, seed) = (fight.history(), fight.seed);
        let (game, opening) = (fight.game(), fight.arena.opening());
        let options = ArenaOptions { explaining: false, script: None, ..fight.arena.options().clone() };
        let wins = AtomicU64::new(0);
        let play = |arena: &Arena, dice: u64| -> Result<(), Error> {
            if options.cancel.load(Ordering::Relaxed) {
                return Err(Error::usage("interrupted"));
            }
            let (mut future, _) = arena.replay(seed, &history);
            future.reseed(dice);
            wins.fetch_add((future.play()? == Outcome::Victory).into(), Ordering::Relaxed);
            Ok(())
        };
        let faults = (1..=futures).into_par_iter().map(|number| seed.wrapping_add(number)).map_init(
            || Arena::new(game, opening.clone(), options.clone()),
            |arena, dice| Some((dice, arena.clone().and_then(|arena| play(&arena, dice)).err()?)),
        );
        if let Some((dice, fault)) = faults.find_map_first(|fault| fault) {
            self.stop_if_interrupted()?;
            terminal.report_error(&fault);
            return Err(refusal(format!("one future meets that fault; `:reseed {dice}` and then `:run` plays it")));
        }
        let wins = wins.into_inner();
        let (low, high) = wilson(wins, futures);
        terminal.line(format_args!(
            "Auto-play wins {:.1}% of {} from here (95% interval {:.1}% to {:.1}%)",
            100.0 * wins as f64 / futures as f64,
            counted(futures, "future"),
            100.0 * low,
            100.0 * high
        ))
    }
}
