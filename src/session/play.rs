//! The requests that play on, and the rule that each happens whole or not at all.

use std::sync::atomic::Ordering;

use serde_json::Value;

use super::debugger::{Debugger, Retry};
use super::{Answer, Session};
use crate::engine::{Error, Fight, HistoryPosition, LuaDriver};
use crate::script::{Console, Evaluated};

type Answered = Result<Answer, Error>;

impl Session {
    /// Does something that may change the fight. If it works it is one step of undo, and if not the fight is put back.
    pub(super) fn change(&mut self, act: impl FnOnce(&mut Session) -> Answered) -> Answered {
        let Some(before) = self.open.as_ref().map(|open| open.fight.mark()) else { return act(self) };
        let mut acted = act(self);
        if acted.is_ok()
            && let Err(interruption) = self.stop_if_cancelled()
        {
            acted = Err(interruption);
        }
        let open = self.open()?;
        // The fight's own account of a fault has the source line, and a `pcall` cannot hide it.
        if let Some(fault) = open.fight.fault() {
            acted = Err(fault.clone());
        }
        let has_moved = open.fight.mark() != before || open.fight.fault().is_some();
        if has_moved && acted.is_ok() {
            open.timeline.checkpoint();
            open.timeline.move_to(before.entries, open.fight.history_from(before.entries));
            open.unplayed = None;
            self.interlude = None;
            self.remarks.changed = true;
        } else if acted.is_err() && (has_moved || self.stop_if_cancelled().is_err()) {
            self.put_back(before)?;
        }
        acted
    }

    /// Goes back to `mark`, however often the request is cancelled meanwhile.
    fn put_back(&mut self, mark: HistoryPosition) -> Result<(), Error> {
        let history = self.open()?.timeline.furthest().up_to(mark);
        let was_cancelled = self.cancel.swap(false, Ordering::Relaxed);
        loop {
            let fight = self.fight()?;
            *fight = fight.arena.replay(fight.seed, &history).0;
            if !self.cancel.swap(false, Ordering::Relaxed) {
                break;
            }
        }
        self.cancel.store(was_cancelled, Ordering::Relaxed);
        self.remarks.fault = None;
        Ok(())
    }

    /// Plays part of `fight`. If a script faults and the session is set to play on, it plays on without the scripts
    /// and returns the fault.
    pub(super) fn attempt(
        play_on: bool,
        debugger: &mut Debugger,
        fight: &mut Fight,
        play: impl Fn(&mut Fight) -> Result<(), Error>,
    ) -> Result<Option<Error>, Error> {
        let played = play(fight);
        debugger.note_fault_of(fight);
        match played {
            Err(fault) if play_on && fight.fault().is_some() => {
                fight.drop_scripts();
                play(fight).map(|()| Some(fault))
            }
            played => played.map(|()| None),
        }
    }

    fn drive(&mut self, play: impl Fn(&mut Fight) -> Result<(), Error>) -> Answered {
        let open = self.open.as_mut().ok_or_else(|| Error::usage(self.defaults.no_fight))?;
        if let Some(fault) = Session::attempt(self.defaults.play_on, &mut self.debugger, &mut open.fight, play)? {
            self.remarks.fault = Some(fault);
        }
        Ok(Answer::Done)
    }

    pub(super) fn order(&mut self, actor: Option<String>, action: &Value, hold: bool) -> Answered {
        let hero = self.actor_or_awaited(actor)?;
        let number = self.fight()?.mark().entries;
        self.look(Retry::Order { hero: hero.clone(), action: action.clone() }, |fight| fight.order(&hero, action))?;
        self.debugger.delegated_orders.retain(|(delegated_number, _)| *delegated_number != number);
        if hold { Ok(Answer::Done) } else { self.drive(Fight::advance) }
    }

    pub(super) fn auto(&mut self, hold: bool) -> Answered {
        self.actor_or_awaited(None)?;
        let number = self.fight()?.mark().entries;
        self.drive(Fight::auto_order)?;
        if let Some(order) = self.fight()?.history_from(number).entries.into_iter().next() {
            self.debugger.delegated_orders.push((number, order));
        }
        if hold { Ok(Answer::Done) } else { self.drive(Fight::advance) }
    }

    /// Auto-plays a step at a time, until `is_far_enough` or the end.
    fn play_until(&mut self, mut is_far_enough: impl FnMut(&mut Session) -> Result<bool, Error>) -> Answered {
        loop {
            self.stop_if_cancelled()?;
            self.unfinished_fight()?;
            self.drive(Fight::auto_step)?;
            if is_far_enough(self)? || self.fight()?.outcome().is_some() {
                return Ok(Answer::Done);
            }
        }
    }

    pub(super) fn step(&mut self, mut steps: u32) -> Answered {
        self.play_until(|_| {
            steps -= 1;
            Ok(steps == 0)
        })
    }

    pub(super) fn next(&mut self) -> Answered {
        if let Some(hero) = self.unfinished_fight()?.awaiting() {
            return Err(Error::usage(format!("{hero} awaits an order")));
        }
        self.drive(Fight::advance)
    }

    pub(super) fn round(&mut self, rounds: u32) -> Answered {
        let goal = self.fight()?.round().saturating_add(rounds);
        self.play_until(|session| Ok(session.fight()?.round() >= goal))
    }

    pub(super) fn play(&mut self) -> Answered {
        self.play_until(|_| Ok(false))
    }

    pub(super) fn until(&mut self, expression: &str) -> Answered {
        self.unfinished_fight()?;
        let test = format!("return not not ({expression}\n)");
        let is_true = |session: &mut Session| {
            let values = session.evaluate(&test)?.ok_or_else(|| Error::usage("the expression is unfinished"))?;
            Ok::<_, Error>(values == ["true"])
        };
        if is_true(self)? {
            self.remarks.notes.push("that is already true".to_owned());
            return Ok(Answer::Done);
        }
        self.play_until(is_true)
    }

    pub(super) fn reseed(&mut self, seed: u64) -> Answered {
        self.unfinished_fight()?.reseed(seed);
        Ok(Answer::Done)
    }

    /// Lends the fight, if there is one, to Lua.
    fn with_console<T>(&mut self, drive: impl FnOnce(&Console, Option<usize>) -> T) -> Result<T, Error> {
        let opened = match self.console.take() {
            Some(opened) => opened,
            None => LuaDriver::open(&self.game, self.options())?,
        };
        let (driver, console) = self.console.insert(opened);
        let Some(mut open) = self.open.take() else { return Ok(drive(console, None)) };
        let (fight, result) = driver.lend(open.fight, |number| drive(console, Some(number)));
        open.fight = fight;
        self.debugger.note_fault_of(&mut open.fight);
        self.open = Some(open);
        Ok(result)
    }

    /// The values of `lua`, or `None` if it is unfinished.
    pub(super) fn evaluate(&mut self, lua: &str) -> Result<Option<Vec<String>>, Error> {
        let (evaluated, printed) =
            self.with_console(|console, fight| (console.evaluate(lua, fight), console.take_output()))?;
        self.remarks.printed.extend(printed);
        Ok(match evaluated? {
            Evaluated::Values(values) => Some(values),
            Evaluated::Unfinished => None,
        })
    }

    /// The Lua names in scope, or with a dotted `path` the keys of the value there.
    pub(crate) fn lua_names(&mut self, path: &[&str]) -> Vec<String> {
        self.with_console(|console, fight| console.completions(path, fight)).unwrap_or_default()
    }
}
