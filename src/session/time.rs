//! Going back, and playing the same history under edited packs.

use serde_json::Value;

use super::opening::{OpenFight, with_params};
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
            self.debugger.note_fault_of(&mut fight);
            return Err(fault);
        }
        fight.take_debug_output();
        let old_fight = self.fight()?;
        let old_events: Vec<Value> = old_fight.events(0).collect();
        let new_events: Vec<Value> = fight.events(0).collect();
        // The host keeps the events that both fights share, and the next reply gives it the rest.
        let held_by_host = old_fight.events_with_hud(0);
        let due_to_host = fight.events_with_hud(0);
        self.events_told = held_by_host.iter().zip(&due_to_host).take_while(|(held, due)| held == due).count();
        let stopped = stop.map(|stop| stop.describe(history, &fight));
        self.remarks.changed = true;
        *self.fight()? = fight;
        Ok(Replayed { difference: Difference::between(&old_events, &new_events), stopped, ..Replayed::default() })
    }

    /// Plays `history` from the start, and returns as much of it as could be played.
    fn go_to(&mut self, history: &History) -> Result<History, Error> {
        let arena = self.fight()?.arena.clone();
        let replayed = self.follow(&arena, history)?;
        self.remarks.notes.extend(replayed.stopped);
        self.open()?.unplayed = None;
        self.interlude = None;
        Ok(self.fight()?.history())
    }

    pub(super) fn undo(&mut self, steps: usize) -> Result<Answer, Error> {
        if let Some(interlude) =
            self.interlude.as_mut().filter(|interlude| interlude.undoable() > 0 || self.open.is_none())
        {
            return interlude.undo(steps).map(|()| Answer::Done);
        }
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

    /// Goes to the end of `history`, which is a first part of the furthest history.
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
        let kept_sets = game.unreplaced_sets(&open.recorded_sets);
        let fights_game = with_params(&game.with_recorded_sets(&open.recorded_sets)?, &open.params)?;
        let arena = Arena::new(&fights_game, open.reopening(&fights_game)?, options)?;
        let history = open.unplayed.clone().unwrap_or_else(|| open.fight.history());
        let later_change = if open.unplayed.is_none() { change_beyond_present(open, &arena) } else { None };
        let replayed = self.follow(&arena, &history)?;
        if !kept_sets.is_empty() {
            self.remarks.notes.push(format!("keeps the recording's --set {}", kept_sets.join(" --set ")));
        }
        self.replace_game(game);
        let open = self.open()?;
        open.timeline.move_to(0, open.fight.history());
        open.unplayed = None;
        if replayed.stopped.is_some() {
            open.unplayed = Some(history);
            open.timeline.forget_later();
            return Ok(Answer::Replayed(replayed));
        }
        Ok(Answer::Replayed(later_change.unwrap_or(replayed)))
    }
}

/// If the fight has been rewound, how all that was ever played of it would go in `arena`.
fn change_beyond_present(open: &OpenFight, arena: &Arena) -> Option<Replayed> {
    let furthest = open.timeline.furthest();
    if furthest == open.fight.history() {
        return None;
    }
    let events_in = |fight: &Fight| fight.events(0).collect::<Vec<Value>>();
    let (old_fight, _) = open.fight.arena.replay(open.fight.seed, &furthest);
    let (new_fight, stop) = arena.replay(open.fight.seed, &furthest);
    let difference = Difference::between(&events_in(&old_fight), &events_in(&new_fight));
    let stopped = stop.map(|stop| stop.describe(&furthest, &new_fight));
    Some(Replayed { difference, stopped, ..Replayed::default() })
}
