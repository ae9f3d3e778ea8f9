//! A fight round by round, as far as it has ever been played, and the chance to win from each round.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::Serialize;

use super::{Answer, Odds, Session};
use crate::battle::{Outcome, Side};
use crate::engine::{Arena, ArenaOptions, Error, Fight, Game, History, HistoryPosition, Opening, PlayerChoice};
use crate::script::Cancel;

#[derive(Serialize)]
pub(crate) struct Course {
    /// The start of each round, and then the furthest moment if that is later.
    points: Vec<Point>,
    /// The last point that the fight has reached as it now stands.
    present: usize,
}

#[derive(Serialize)]
struct Point {
    round: u32,
    /// Not the start of its round, but as far as the fight has gone.
    is_furthest: bool,
    /// HP and maximum HP, over everyone on the field.
    party: [i64; 2],
    monsters: [i64; 2],
    /// The phases, enrages and waves that began since the point before.
    begun: Vec<String>,
    outcome: Option<&'static str>,
    /// 1 or 0, once the fight is over.
    won: Option<u8>,
    /// Equal for equal histories of one fight.
    key: String,
}

/// All that decides a fight, in a form that another thread can play.
pub(crate) struct Recording {
    game: Game,
    opening: Opening,
    options: ArenaOptions,
    seed: u64,
    history: History,
    /// Each point's key and mark.
    marks: Vec<(String, HistoryPosition)>,
}

fn point(fight: &Fight, since_event: usize, key: String, is_furthest: bool) -> Point {
    let battle = &fight.battle;
    let hp = |side| {
        let present = battle.seats(side).iter().map(|id| &battle[*id]).filter(|actor| !actor.fled);
        present.fold([0i64; 2], |[hp, most], it| [hp.saturating_add(it.hp), most.saturating_add(it.max_hp)])
    };
    let begun = fight.events(since_event).filter_map(|event| match event["event"].as_str()? {
        "phase" => Some(event["name"].as_str().map_or_else(|| format!("phase {}", event["phase"]), str::to_owned)),
        "enrage" => Some("enrage".to_owned()),
        "wave" => Some(format!("wave {}", event["wave"])),
        _ => None,
    });
    Point {
        round: fight.round(),
        is_furthest,
        party: hp(Side::Party),
        monsters: hp(Side::Monsters),
        begun: begun.collect(),
        outcome: fight.outcome().map(|outcome| outcome.name()),
        won: fight.outcome().map(|outcome| (outcome == Outcome::Victory).into()),
        key,
    }
}

impl Session {
    pub(crate) fn course(&mut self) -> Result<(Course, Recording), Error> {
        let open = self.open()?;
        let (history, arena, seed) = (open.timeline.furthest(), &open.fight.arena, open.fight.seed);
        let mut marks = Vec::from_iter((1..=history.end.round).map(|round| history.start_of_round(round)));
        let (rounds, end) = (marks.len(), HistoryPosition { moment: history.end, entries: history.entries.len() });
        marks.extend(marks.last().is_none_or(|last| *last < end).then_some(end));

        let mut fight = arena.replay(seed, &History { entries: Vec::new(), end: Default::default() }).0;
        let (mut points, mut keyed, mut hasher, mut played) = (Vec::new(), Vec::new(), DefaultHasher::new(), 0);
        for (place, mark) in marks.into_iter().enumerate() {
            let part = History { entries: history.entries[played..mark.entries].to_vec(), end: mark.moment };
            let events = fight.events(0).len();
            // After a reload, the part beyond the present may no longer play.
            if fight.outcome().is_some() || fight.follow_on(&part).is_err() {
                break;
            }
            format!("{part:?}").hash(&mut hasher);
            let key = format!("{:x}", hasher.finish());
            points.push(point(&fight, events, key.clone(), place == rounds));
            keyed.push((key, mark));
            played = mark.entries;
        }
        let present = keyed.iter().rposition(|(_, mark)| *mark <= open.fight.mark()).unwrap_or_default();
        let (game, opening, options) = (arena.game().clone(), arena.opening().clone(), arena.options().clone());
        Ok((Course { points, present }, Recording { game, opening, options, seed, history, marks: keyed }))
    }

    /// Goes to a point of the course, by its key.
    pub(crate) fn seek(&mut self, recording: &Recording, key: &str) -> Result<Answer, Error> {
        self.move_along(&recording.up_to(key)?)
    }
}

impl Recording {
    fn up_to(&self, key: &str) -> Result<History, Error> {
        let found = self.marks.iter().find(|(known, _)| known == key);
        let (_, mark) = found.ok_or_else(|| Error::usage("the fight no longer has that moment"))?;
        Ok(self.history.clone().up_to(*mark))
    }

    /// The chance to win if a policy or a player, or else auto-play, took over at a point of the course.
    pub(crate) fn odds(
        &self,
        key: &str,
        (policy, player): (Option<String>, Option<Arc<dyn PlayerChoice>>),
        futures: u32,
        cancel: Cancel,
    ) -> Result<Odds, Error> {
        let options = ArenaOptions { policy, player, cancel, script: None, ..self.options.clone() };
        let arena = Arena::new(&self.game, self.opening.clone(), options)?;
        Odds::of(&arena.replay(self.seed, &self.up_to(key)?).0, futures)
    }
}
