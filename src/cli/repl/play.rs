//! Playing on.

use super::commands::{count, number};
use super::session::{Session, refusal};
use crate::cli::terminal::{Done, Failure, Terminal};
use crate::game::Fight;
use crate::script::Evaluated;

impl Session {
    pub(super) fn unfinished_fight(&mut self) -> Result<&mut Fight, Failure> {
        let fight = self.fight()?;
        match fight.outcome() {
            Some(_) => Err(refusal("the fight is over; go back with `:undo` or `:rewind ROUND`, or `:start` another")),
            None => Ok(fight),
        }
    }

    /// Auto-plays a step at a time, until `is_far_enough` or the end.
    fn play_until(&mut self, mut is_far_enough: impl FnMut(&mut Session) -> Result<bool, Failure>) -> Done {
        loop {
            self.stop_if_interrupted()?;
            self.unfinished_fight()?.auto_step()?;
            if is_far_enough(self)? || self.fight()?.outcome().is_some() {
                return Ok(());
            }
        }
    }

    pub(super) fn step(&mut self, steps: &str, _: &mut Terminal) -> Done {
        let mut left = count(steps, 1)?;
        self.play_until(|_| {
            left -= 1;
            Ok(left == 0)
        })
    }

    pub(super) fn next(&mut self, _: &str, _: &mut Terminal) -> Done {
        if let Some(hero) = self.unfinished_fight()?.awaiting() {
            return Err(refusal(format!("{hero} awaits an order; see `:orders`, or leave it to `:auto` or `:step`")));
        }
        self.play_until(|session| Ok(session.fight()?.awaiting().is_some()))
    }

    pub(super) fn round(&mut self, rounds: &str, _: &mut Terminal) -> Done {
        let goal = self.fight()?.round().saturating_add(count(rounds, 1)?);
        self.play_until(|session| Ok(session.fight()?.round() >= goal))
    }

    pub(super) fn run(&mut self, _: &str, _: &mut Terminal) -> Done {
        self.play_until(|_| Ok(false))
    }

    pub(super) fn until(&mut self, expression: &str, terminal: &mut Terminal) -> Done {
        if expression.is_empty() {
            return Err(refusal("give a Lua expression, as in `:until battle.monsters[1].phase == 2`"));
        }
        self.unfinished_fight()?;
        let test = format!("return not not ({expression}\n)");
        let mut holds = |session: &mut Session| match session.evaluate(&test, terminal)? {
            Evaluated::Values(values) => Ok(values == ["true"]),
            Evaluated::Unfinished => Err(refusal("the expression is unfinished")),
        };
        if holds(self)? {
            terminal.note("that is already true");
            return Ok(());
        }
        self.play_until(holds)
    }

    pub(super) fn reseed(&mut self, seed: &str, _: &mut Terminal) -> Done {
        self.unfinished_fight()?.reseed(number(seed)?);
        Ok(())
    }
}
