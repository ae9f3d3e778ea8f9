//! The prompt's state, and the rule that a line happens whole or not at all.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::commands::{self, Effect};
use super::opening::Origin;
use crate::cli::flags::{PackFlags, PlayFlags};
use crate::cli::narrate::Narrator;
use crate::cli::terminal::{DIM, Done, Failure, Terminal};
use crate::game::{ArenaOptions, Error, Fight, Game, History, LuaDriver};
use crate::pack::Diagnostic;
use crate::script::{Cancel, Console, Evaluated};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Continue,
    Quit,
}

pub(super) struct Session {
    /// Where the packs come from, unless a replay brought them.
    pub(super) pack: Option<PackFlags>,
    pub(super) play: PlayFlags,
    pub(super) level: Option<u8>,
    pub(super) game: Game,
    pub(super) driver: Rc<LuaDriver>,
    pub(super) console: Console,
    pub(super) cancel: Cancel,
    pub(super) fight: Option<Fight>,
    pub(super) past: Past,
    /// The lines of a Lua statement that is still unfinished.
    unfinished: String,
    pub(super) has_failed: bool,
}

/// How the fight came to be as it is.
#[derive(Default)]
pub(super) struct Past {
    pub(super) origin: Option<Origin>,
    /// The history before each line that changed it.
    pub(super) undoable: Vec<History>,
    /// The longest history that the present one is a part of, so that `:rewind` can go forward again.
    pub(super) furthest: History,
    /// What the last `:reload` could not play to its end, until the fight next changes.
    pub(super) unplayed: Option<History>,
}

impl Past {
    /// Keeps `furthest` a continuation of the present history.
    pub(super) fn extend_to(&mut self, now: History) {
        if !self.furthest.continues(&now) {
            self.furthest = now;
        }
    }
}

/// A refusal of the line that was typed.
pub(super) fn refusal(message: impl Into<String>) -> Failure {
    Error::usage(message).into()
}

fn options(cancel: &Cancel) -> ArenaOptions {
    ArenaOptions { explaining: true, cancel: Arc::clone(cancel), ..ArenaOptions::default() }
}

impl Session {
    pub(super) fn new(game: Game, pack: Option<PackFlags>, play: PlayFlags, level: Option<u8>) -> Result<Self, Error> {
        let cancel = Cancel::default();
        let (driver, console) = LuaDriver::open(&game, options(&cancel))?;
        let (fight, past, unfinished) = Default::default();
        Ok(Session { pack, play, level, game, driver, console, cancel, fight, past, unfinished, has_failed: false })
    }

    pub(super) fn options(&self) -> ArenaOptions {
        ArenaOptions { policy: self.play.policy.clone(), ..options(&self.cancel) }
    }

    pub(super) fn fight(&mut self) -> Result<&mut Fight, Failure> {
        self.fight.as_mut().ok_or_else(|| refusal("no fight is open; begin one with `:start FIGHT`"))
    }

    pub(super) fn is_continuing(&self) -> bool {
        !self.unfinished.is_empty()
    }

    /// Forgets an unfinished statement; `false` if there was none.
    pub(super) fn abandon_input(&mut self) -> bool {
        !std::mem::take(&mut self.unfinished).is_empty()
    }

    pub(super) fn stop_if_interrupted(&self) -> Done {
        if self.cancel.load(Ordering::Relaxed) { Err(refusal("interrupted")) } else { Ok(()) }
    }

    /// Takes each line of what the line editor gave, which after a paste is several.
    pub(super) fn take_pasted(&mut self, text: &str, terminal: &mut Terminal) -> Result<Flow, Failure> {
        for line in text.split('\n') {
            if self.take_line(line, terminal)? == Flow::Quit {
                return Ok(Flow::Quit);
            }
        }
        Ok(Flow::Continue)
    }

    /// Runs one line and reports any fault in it. It fails only when the results cannot be written.
    pub(super) fn take_line(&mut self, line: &str, terminal: &mut Terminal) -> Result<Flow, Failure> {
        self.cancel.store(false, Ordering::Relaxed);
        let done = match line.trim().strip_prefix(':').filter(|_| !self.is_continuing()) {
            None => self.change(terminal, |session, terminal| session.run_lua(line.trim_end_matches('\r'), terminal)),
            Some(typed) => match commands::find(typed) {
                Ok((Effect::Quits, _)) => return Ok(Flow::Quit),
                Ok((Effect::Plays(run), rest)) => {
                    self.change(terminal, |session, terminal| run(session, rest, terminal))
                }
                Ok((Effect::Other(run), rest)) => run(self, rest, terminal),
                Err(unknown) => Err(refusal(unknown)),
            },
        };
        self.has_failed |= done.is_err();
        match done {
            Err(Failure::Output(error)) => return Err(error.into()),
            Err(_) if self.cancel.swap(false, Ordering::Relaxed) => {
                terminal.note("interrupted; the fight is as it was before that line");
            }
            Err(Failure::Error(error)) => terminal.report_error(&error),
            Ok(()) | Err(Failure::Reported) => {}
        }
        terminal.flush().map(|()| Flow::Continue)
    }

    /// Does something that may change the fight. If it works, tells what happened and makes it one step of `:undo`;
    /// if not, puts the fight back.
    fn change(&mut self, terminal: &mut Terminal, act: impl FnOnce(&mut Session, &mut Terminal) -> Done) -> Done {
        let Some(fight) = &self.fight else { return act(self, terminal) };
        let (before, mark, told) = (fight.history(), fight.mark(), fight.battle.events.len());
        let acted = act(self, terminal).and_then(|()| self.stop_if_interrupted());
        let fight = self.fight()?;
        // The fight's own account of a fault has the source line, and a `pcall` cannot hide it.
        let acted = fight.fault().map_or(acted, |fault| Err(fault.clone().into()));
        if acted.is_ok() && fight.mark() == mark {
            return Ok(());
        } else if acted.is_ok() {
            Narrator::new(false).tell_from(told, fight, terminal)?;
            self.remember(before)?;
            return self.tell_position(terminal);
        }
        let was_interrupted = self.cancel.swap(false, Ordering::Relaxed);
        if was_interrupted || self.fight.as_ref().is_some_and(|fight| fight.mark() != mark || fight.fault().is_some()) {
            self.restore(&before)?;
        }
        self.cancel.store(was_interrupted, Ordering::Relaxed);
        acted
    }

    /// Replays `history` in place of the fight, however often Ctrl-C is pressed meanwhile.
    fn restore(&mut self, history: &History) -> Done {
        loop {
            let fight = self.fight()?;
            *fight = fight.arena.replay(fight.seed, history).0;
            if !self.cancel.swap(false, Ordering::Relaxed) {
                return Ok(());
            }
        }
    }

    /// Notes that the fight has moved on from `before`.
    pub(super) fn remember(&mut self, before: History) -> Done {
        let now = self.fight()?.history();
        self.past.extend_to(now);
        self.past.undoable.push(before);
        self.past.unplayed = None;
        Ok(())
    }

    /// Says where the fight stands, and what it is waiting for.
    pub(super) fn tell_position(&mut self, terminal: &mut Terminal) -> Done {
        let fight = self.fight()?;
        let (moment, battle) = (fight.battle.moment(), &fight.battle);
        let state = match (fight.outcome(), battle.awaited()) {
            (Some(outcome), _) => format!("over: {}", outcome.name()),
            (None, Some(hero)) => format!("{} awaits an order", battle.title(hero)),
            (None, None) => "no order is awaited".to_owned(),
        };
        let turn = if moment.step == 0 { String::new() } else { format!(", turn {}", moment.step) };
        terminal.styled(DIM, format_args!("[round {}{turn}; {state}]", moment.round))
    }

    /// Lends the fight, if there is one, to Lua.
    pub(super) fn with_console<T>(&mut self, drive: impl FnOnce(&Console, Option<usize>) -> T) -> T {
        let Some(fight) = self.fight.take() else { return drive(&self.console, None) };
        let (fight, result) = self.driver.lend(fight, |number| drive(&self.console, Some(number)));
        self.fight = Some(fight);
        result
    }

    /// Runs Lua, and shows what it prints.
    pub(super) fn evaluate(&mut self, lua: &str, terminal: &mut Terminal) -> Result<Evaluated, Failure> {
        let evaluated: Result<_, Diagnostic> = self.with_console(|console, fight| console.evaluate(lua, fight));
        self.console.take_output().iter().try_for_each(|line| terminal.line(line))?;
        Ok(evaluated?)
    }

    fn run_lua(&mut self, line: &str, terminal: &mut Terminal) -> Done {
        let lua = std::mem::take(&mut self.unfinished) + line + "\n";
        match self.evaluate(&lua, terminal)? {
            Evaluated::Unfinished => self.unfinished = lua,
            Evaluated::Values(values) if !values.is_empty() => {
                terminal.line(values.join("\t"))?;
                let is_empty_name = values == ["nil"] || values == ["function"];
                if is_empty_name && commands::names().any(|name| name == lua.trim()) {
                    terminal.note(format_args!("note: the command is `:{}`", lua.trim()));
                }
            }
            Evaluated::Values(_) if lua.starts_with("local ") && !lua.contains(';') => {
                terminal.note("note: a local lasts for its own line; leave out `local` to keep it");
            }
            Evaluated::Values(_) => {}
        }
        Ok(())
    }
}
