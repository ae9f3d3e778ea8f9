//! Going back, and playing the same history under edited packs.

use serde_json::Value;

use super::commands::{count, number};
use super::session::{Session, refusal};
use crate::cli::narrate::{difference_lines, stop_sentence};
use crate::cli::terminal::{Done, Failure, Terminal, YELLOW};
use crate::game::{Arena, ArenaOptions, Difference, Fight, History, Mark, Stop};
use crate::text::counted;

const NOTHING_CHANGED: &str = "the fight and its code stay as they were, because of this:";

pub(super) fn start_of_played_round(history: &History, round: u32) -> Result<Mark, Failure> {
    if !(1..=history.end.round).contains(&round) {
        return Err(refusal(format!("the rounds played are 1 to {}", history.end.round)));
    }
    Ok(history.start_of_round(round))
}

impl Session {
    /// A whole fight that has played as much of `history` as it can, and the reason if that is not all.
    fn follow(&mut self, arena: &Arena, history: &History, terminal: &mut Terminal) -> Result<Followed, Failure> {
        let (mut fight, stop) = arena.replay(self.fight()?.seed, history);
        self.stop_if_interrupted()?;
        if let Some(Stop::Faulted(fault)) = stop {
            terminal.note(NOTHING_CHANGED);
            return Err(fault.into());
        }
        fight.take_debug_output();
        Ok(Followed { cut_short: stop.map(|stop| stop_sentence(&stop, history, &fight)), fight })
    }

    fn go_to(&mut self, history: &History, terminal: &mut Terminal) -> Done {
        let arena = self.fight()?.arena.clone();
        let Followed { fight, cut_short } = self.follow(&arena, history, terminal)?;
        self.fight = Some(fight);
        self.past.unplayed = None;
        cut_short.iter().try_for_each(|reason| terminal.styled(YELLOW, reason))?;
        self.tell_position(terminal)
    }

    pub(super) fn undo(&mut self, lines: &str, terminal: &mut Terminal) -> Done {
        self.fight()?;
        let (lines, kept) = (count(lines, 1)? as usize, self.past.undoable.len());
        let place = kept.checked_sub(lines).ok_or_else(|| match kept {
            0 => refusal("there is nothing to undo; `:rewind ROUND` goes to any round that has been played"),
            _ => refusal(format!("only {} can be undone", counted(kept, "line"))),
        })?;
        self.go_to(&self.past.undoable[place].clone(), terminal)?;
        self.past.undoable.truncate(place);
        let now = self.fight()?.history();
        self.past.extend_to(now);
        Ok(())
    }

    pub(super) fn rewind(&mut self, round: &str, terminal: &mut Terminal) -> Done {
        let (before, furthest) = (self.fight()?.history(), self.past.furthest.clone());
        let mark = start_of_played_round(&furthest, number(round)?)?;
        self.go_to(&furthest.up_to(mark), terminal)?;
        if self.fight()?.history() == before { Ok(()) } else { self.remember(before) }
    }

    pub(super) fn reload(&mut self, _: &str, terminal: &mut Terminal) -> Done {
        let no_folder = "this replay brought its own packs; to edit one, run `bosswright repl PACK --replay FILE`";
        let loaded = self.pack.as_ref().ok_or_else(|| refusal(no_folder))?.load();
        let reopened = loaded.and_then(|game| {
            let policy = self.fight.as_ref().and_then(|fight| fight.arena.options().policy.clone());
            let reopen = |opening| Arena::new(&game, opening, ArenaOptions { policy, ..self.options() });
            let arena = self.past.origin.as_ref().map(|origin| origin.opening(&game).and_then(reopen)).transpose()?;
            Ok((game, arena))
        });
        let (game, arena) = reopened.inspect_err(|_| terminal.note(NOTHING_CHANGED))?;
        let Some(arena) = arena else {
            self.replace_game(game);
            return terminal.line("Reloaded.");
        };
        let old_events: Vec<Value> = self.fight()?.events(0).collect();
        let history = self.fight()?.history();
        let history = self.past.unplayed.clone().unwrap_or(history);
        let Followed { fight, cut_short } = self.follow(&arena, &history, terminal)?;
        match Difference::between(&old_events, &fight.events(0).collect::<Vec<_>>()) {
            Some(difference) => {
                terminal.line(format_args!("Reloaded. {}", difference_lines(&difference, &fight).join("\n")))?
            }
            None => terminal.line("Reloaded. Every event so far is the same.")?,
        }
        cut_short.iter().try_for_each(|reason| terminal.styled(YELLOW, reason))?;
        let now = fight.history();
        if cut_short.is_some() {
            self.past.undoable.retain(|earlier| !earlier.continues(&now));
        }
        self.past.unplayed = cut_short.map(|_| history);
        self.past.extend_to(now);
        self.replace_fight(fight);
        self.tell_position(terminal)
    }
}

struct Followed {
    fight: Fight,
    cut_short: Option<String>,
}
