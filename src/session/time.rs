//! Going back, and playing the same history under edited packs.

use serde_json::Value;

use super::opening::with_params;
use super::{Answer, Replayed, Session};
use crate::engine::{Arena, ArenaOptions, Difference, Error, Fight, Game, History, HistoryPosition, Stop};
use crate::text::counted;

pub(super) fn start_of_played_round(history: &History, round: u32) -> Result<HistoryPosition, Error> {
    if !(1..=history.end.round).contains(&round) {
        return Err(Error::usage(format!("the rounds played are 1 to {}", history.end.round)));
    }
    Ok(history.start_of_round(round))
}

impl Session {
    /// Replaces the fight with as much of `history` as `arena` can play. A fault on the way changes nothing.
    fn follow(&mut self, arena: &Arena, history: &History) -> Result<Replayed, Error> {
        let (mut fight, stop) = arena.replay(self.fight()?.seed, history);
        self.stop_if_cancelled()?;
        if let Some(Stop::Faulted(fault)) = stop {
            return Err(fault);
        }
        fight.take_debug_output();
        let events = |fight: &Fight| Vec::<Value>::from_iter(fight.events(0));
        let (old, new) = (events(self.fight()?), events(&fight));
        let (held, due) = (self.fight()?.events_with_hud(0), fight.events_with_hud(0));
        self.told = held.iter().zip(&due).take_while(|(old, new)| old == new).count();
        let stopped = stop.map(|stop| stop.describe(history, &fight));
        self.remarks.changed = true;
        *self.fight()? = fight;
        Ok(Replayed { difference: Difference::between(&old, &new), stopped })
    }

    /// Gives the history that the fight then has.
    fn go_to(&mut self, history: &History) -> Result<History, Error> {
        let arena = self.fight()?.arena.clone();
        let replayed = self.follow(&arena, history)?;
        self.remarks.notes.extend(replayed.stopped);
        self.open()?.unplayed = None;
        Ok(self.fight()?.history())
    }

    pub(super) fn undo(&mut self, steps: usize) -> Result<Answer, Error> {
        let timeline = &self.open()?.timeline;
        let earlier = timeline.before(steps).ok_or_else(|| match timeline.undoable() {
            0 => Error::usage("there is nothing to undo: no order or edit has changed the fight"),
            kept => Error::usage(format!("only {} can be undone", counted(kept, "line"))),
        })?;
        let now = self.go_to(&earlier)?;
        self.open()?.timeline.undo(steps, now);
        Ok(Answer::Done)
    }

    pub(super) fn rewind(&mut self, round: u32) -> Result<Answer, Error> {
        let furthest = self.open()?.timeline.furthest();
        let mark = start_of_played_round(&furthest, round)?;
        self.move_along(&furthest.up_to(mark))
    }

    /// Goes to the end of `history`, which the furthest one begins with.
    pub(super) fn move_along(&mut self, history: &History) -> Result<Answer, Error> {
        let before = self.fight()?.mark();
        let now = self.go_to(history)?;
        let open = self.open()?;
        if open.fight.mark() != before {
            open.timeline.checkpoint();
        }
        open.timeline.move_to(0, now);
        Ok(Answer::Done)
    }

    pub(super) fn reload(&mut self) -> Result<Answer, Error> {
        let no_folder = "this replay brought its own packs; to edit one, run `bosswright repl PACK --replay FILE`";
        let game = self.loader.as_ref().ok_or_else(|| Error::usage(no_folder))?.load()?;
        self.replay_under(game)
    }

    pub(crate) fn replay_under(&mut self, game: Game) -> Result<Answer, Error> {
        let Some(open) = &self.open else {
            self.replace_game(game);
            return Ok(Answer::Done);
        };
        let options = ArenaOptions { script: None, ..open.fight.arena.options().clone() };
        let own = with_params(&game, &open.params)?;
        let arena = Arena::new(&own, open.reopening(&own)?, options)?;
        let history = open.unplayed.clone().unwrap_or_else(|| open.fight.history());
        let replayed = self.follow(&arena, &history)?;
        self.replace_game(game);
        let open = self.open()?;
        open.timeline.move_to(0, open.fight.history());
        open.unplayed = replayed.stopped.as_ref().map(|_| history);
        if open.unplayed.is_some() {
            open.timeline.forget_later();
        }
        Ok(Answer::Replayed(replayed))
    }
}
