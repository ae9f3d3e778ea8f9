//! A fight's orders and edits as plain data. Going back is playing a shorter history from the start.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Error, Fight};
use crate::battle::{Action, ActorId, Battle, Fields, Moment, Streams};

/// One thing done to a fight from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Command {
    /// An order for a hero. `auto` says that a policy or auto-play chose the order, and not the host.
    Order { actor: String, action: Arc<Fields>, auto: bool },
    /// A call of an actor's method or, with no `actor`, of the battle's.
    Call { actor: Option<String>, method: String, arguments: Vec<Value> },
    /// From here on, the ruleset plays alone.
    DropScripts,
    /// From here on, the random streams are those of this seed.
    Reseed(u64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub(crate) at: Moment,
    pub(crate) command: Command,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct History {
    pub(crate) entries: Vec<Entry>,
    /// How far the fight was played.
    pub(crate) end: Moment,
}

/// A point in one fight's history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct HistoryPosition {
    pub(crate) moment: Moment,
    /// How many entries come before this point.
    pub(crate) entries: usize,
}

impl History {
    pub(crate) fn up_to(mut self, mark: HistoryPosition) -> History {
        self.entries.truncate(mark.entries);
        History { end: mark.moment, ..self }
    }

    /// The point at which the orders of `round` fell due.
    pub(crate) fn start_of_round(&self, round: u32) -> HistoryPosition {
        let moment = Moment { round, step: 0 };
        HistoryPosition { moment, entries: self.entries.iter().take_while(|entry| entry.at < moment).count() }
    }
}

/// Why a history could not be followed to its end. The fight stands where it stopped.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    /// This entry, counted from 0, can no longer be carried out.
    Refused(usize, Error),
    /// The fight wants an order for this hero that the history lacks.
    NeedsOrder(String),
    /// The fight ended with entries still to go.
    Ended,
    /// A script faulted, so the fight cannot go on.
    Faulted(Error),
}

impl Stop {
    /// Why `fight` could not play all of `history`.
    pub(crate) fn describe(&self, history: &History, fight: &Fight) -> String {
        let reason = match self {
            Stop::Refused(entry, error) => match history.entries.get(*entry).map(|entry| &entry.command) {
                Some(Command::Order { actor, .. }) => {
                    format!("the order for {actor} is now illegal: {}", error.brief())
                }
                _ => format!("an edit can no longer be made: {}", error.brief()),
            },
            Stop::NeedsOrder(hero) => format!("{hero} now needs an order that was never given"),
            Stop::Ended => "the fight now ends there".to_owned(),
            Stop::Faulted(_) => "a script faults".to_owned(),
        };
        format!("Stopped in round {} of {}: {reason}", fight.round(), history.end.round)
    }
}

/// A command as a running fight keeps it. Orders are many, and are spelt out only when asked for.
#[derive(Clone, Debug)]
pub(super) enum Input {
    Order { hero: ActorId, action: Action, by_host: bool },
    Other(Command),
}

impl Fight {
    pub(crate) fn mark(&self) -> HistoryPosition {
        HistoryPosition { moment: self.battle.moment(), entries: self.inputs.len() }
    }

    /// Everything up to now or, after a fault, up to just before the fault.
    pub(crate) fn history(&self) -> History {
        let history = self.history_from(0);
        if self.fault().is_some() { history.up_to(self.last_good_mark) } else { history }
    }

    /// The history less its first `skipped` entries.
    pub(crate) fn history_from(&self, skipped: usize) -> History {
        // Most orders repeat an earlier one.
        let mut written = FxHashMap::<Action, Arc<Fields>>::default();
        let mut entries = Vec::new();
        for (at, input) in self.inputs.iter().skip(skipped) {
            let command = match input {
                Input::Order { hero, action, by_host } => {
                    let fields = written.entry(*action).or_insert_with(|| Arc::new(self.battle.write_action(action)));
                    Command::Order { actor: self.battle.id(*hero), action: Arc::clone(fields), auto: !by_host }
                }
                Input::Other(command) => command.clone(),
            };
            entries.push(Entry { at: *at, command });
        }
        History { entries, end: self.battle.moment() }
    }

    /// Goes back to an earlier point, out of any fault that came after it.
    pub(crate) fn rewind(&mut self, mark: HistoryPosition) {
        let history = self.history().up_to(mark);
        *self = self.arena.replay(self.seed, &history).0;
    }

    /// Goes back to just before the fault, if there was one. A fight that faulted as it began stays faulted.
    pub(crate) fn rewind_before_fault(&mut self) -> Result<(), Error> {
        if self.fault().is_some() {
            self.rewind(self.last_good_mark);
        }
        self.run(|_| Ok(()))
    }

    /// Takes back the last order given through [`Fight::order`] or [`Fight::auto_order`], and all that followed it.
    /// `false` if there is none, or if the fight has a host's own hooks.
    pub fn undo(&mut self) -> bool {
        if self.is_native {
            return false;
        }
        let is_hosts_order = |(_, input): &(Moment, Input)| matches!(input, Input::Order { by_host: true, .. });
        let Some(index) = self.inputs.iter().rposition(is_hosts_order) else { return false };
        let (moment, _) = self.inputs[index];
        self.rewind(HistoryPosition { moment, entries: index });
        true
    }

    /// Plays on under the ruleset's own AI, with no scripts or policy. After a fault it first goes back to just before it.
    pub fn drop_scripts(&mut self) {
        let mut history = self.history();
        history.entries.push(Entry { at: history.end, command: Command::DropScripts });
        if self.fault().is_none() {
            self.battle.drop_hooks();
            self.policy = None;
            self.inputs.push((history.end, Input::Other(Command::DropScripts)));
        } else if !self.is_native {
            *self = self.arena.replay(self.seed, &history).0;
        }
    }

    /// Plays on with the random streams of another seed.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.battle.streams = Streams::split(seed);
        self.dice_seed = seed;
        self.inputs.push((self.battle.moment(), Input::Other(Command::Reseed(seed))));
    }

    /// Begins a fight that is newly seated, and plays `history` on it.
    pub(super) fn follow(&mut self, history: &History) -> Result<(), Stop> {
        // Scripts that fault as the fight begins can only be dropped before it does.
        if history.entries.first() == Some(&Entry { at: Moment::default(), command: Command::DropScripts }) {
            self.battle.drop_hooks();
        }
        self.begin();
        self.follow_on(history)
    }

    /// Plays a history whose entries all come after those that the fight has.
    pub(crate) fn follow_on(&mut self, history: &History) -> Result<(), Stop> {
        for (number, entry) in history.entries.iter().enumerate() {
            let ordered = match &entry.command {
                Command::Order { actor, .. } => self.battle.find(actor),
                _ => None,
            };
            self.reach(entry.at, ordered)?;
            if self.battle.outcome().is_some() {
                return Err(Stop::Ended);
            }
            match self.carry_out(&entry.command) {
                Ok(()) => {}
                Err(error) if self.fault().is_some() => return Err(Stop::Faulted(error)),
                Err(error) => return Err(Stop::Refused(number, error)),
            }
        }
        self.reach(history.end, None)
    }

    /// Steps to `moment`, or to the end of the fight, or to where `ordered` is asked for an order.
    fn reach(&mut self, moment: Moment, ordered: Option<ActorId>) -> Result<(), Stop> {
        self.run(|_| Ok(())).map_err(Stop::Faulted)?;
        while self.battle.moment() < moment && self.battle.outcome().is_none() {
            match self.battle.awaited() {
                None => self.run(Battle::step).map_err(Stop::Faulted)?,
                awaited if awaited == ordered && self.battle.round == moment.round => break,
                Some(hero) => return Err(Stop::NeedsOrder(self.battle.id(hero))),
            }
        }
        Ok(())
    }

    /// Gives a recorded order that was refused, if auto-play would give that very order here. A Lua ruleset's `auto`
    /// is not held to its `can`, so such an order was played when it was recorded. Returns whether it was given.
    fn give_if_auto_play_would(&mut self, actor: &str, recorded: &Fields, by_host: bool) -> bool {
        let Some(hero) = self.battle.awaited() else { return false };
        if self.battle.id(hero) != actor || self.fault().is_some() {
            return false;
        }
        let Ok(action) = self.read_only_as_player(hero, |battle| battle.auto_order(hero)) else { return false };
        if self.battle.write_action(&action) != *recorded {
            return false;
        }
        self.battle.give_legal_order(hero, &action);
        self.inputs.push((self.battle.moment(), Input::Order { hero, action, by_host }));
        true
    }

    fn carry_out(&mut self, command: &Command) -> Result<(), Error> {
        match command {
            Command::Order { actor, action, auto } => {
                if let Err(refusal) = self.give_order(actor, action, !auto)
                    && !self.give_if_auto_play_would(actor, action, !auto)
                {
                    return Err(refusal);
                }
            }
            Command::Call { actor, method, arguments } => {
                self.edit(actor.as_deref(), method, arguments)?;
            }
            Command::DropScripts => self.drop_scripts(),
            Command::Reseed(seed) => self.reseed(*seed),
        }
        Ok(())
    }
}
