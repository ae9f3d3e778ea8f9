//! A fight round by round, as far as it has ever been played, and the chance to win from each round.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::{Answer, Odds, Session};
use crate::battle::{Outcome, Side};
use crate::engine::{Arena, ArenaOptions, Error, Fight, Game, History, HistoryPosition, Opening, PlayerChoice};
use crate::script::Cancel;

/// What a timeline draws.
#[derive(Serialize)]
pub(crate) struct RoundSummaries {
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
    /// Each point's key, and where the point lies in `history`.
    positions: Vec<(String, HistoryPosition)>,
}

/// The HP and the maximum HP of those of `side` who are on the field.
fn total_hp(fight: &Fight, side: Side) -> [i64; 2] {
    let mut hp = 0_i64;
    let mut max_hp = 0_i64;
    for id in fight.battle.seats(side) {
        let actor = &fight.battle[*id];
        if !actor.fled {
            hp = hp.saturating_add(actor.hp);
            max_hp = max_hp.saturating_add(actor.max_hp);
        }
    }
    [hp, max_hp]
}

/// The name of the phase, enrage or wave that `event` begins, if it begins one.
fn stage_begun_by(event: &Value) -> Option<String> {
    match (event["event"].as_str()?, event["name"].as_str()) {
        ("phase", Some(name)) => Some(name.to_owned()),
        ("phase", None) => Some(format!("phase {}", event["phase"])),
        ("enrage", _) => Some("enrage".to_owned()),
        ("wave", _) => Some(format!("wave {}", event["wave"])),
        _ => None,
    }
}

fn point(fight: &Fight, since_event: usize, key: String, is_furthest: bool) -> Point {
    Point {
        round: fight.round(),
        is_furthest,
        party: total_hp(fight, Side::Party),
        monsters: total_hp(fight, Side::Monsters),
        begun: fight.events(since_event).filter_map(|event| stage_begun_by(&event)).collect(),
        outcome: fight.outcome().map(|outcome| outcome.name()),
        won: fight.outcome().map(|outcome| (outcome == Outcome::Victory).into()),
        key,
    }
}

/// The start of each round of `history`, and then its end if that is later.
fn stops_in(history: &History) -> Vec<HistoryPosition> {
    let mut stops: Vec<_> = (1..=history.end.round).map(|round| history.start_of_round(round)).collect();
    let end = HistoryPosition { moment: history.end, entries: history.entries.len() };
    if stops.last().is_none_or(|last| *last < end) {
        stops.push(end);
    }
    stops
}

impl Session {
    /// Plays the furthest history again, and sums the fight up at each round.
    pub(crate) fn round_summaries(&mut self) -> Result<(RoundSummaries, Recording), Error> {
        let open = self.open()?;
        let history = open.timeline.furthest();
        let arena = &open.fight.arena;
        let (mut fight, _) = arena.replay(open.fight.seed, &History::default());

        let mut points = Vec::new();
        let mut positions = Vec::new();
        let mut hasher = DefaultHasher::new();
        let mut entries_played = 0;
        for (index, stop) in stops_in(&history).into_iter().enumerate() {
            let part = History { entries: history.entries[entries_played..stop.entries].to_vec(), end: stop.moment };
            let events_before = fight.events(0).len();
            // After a reload, the part beyond the present may no longer play.
            if fight.outcome().is_some() || fight.follow_on(&part).is_err() {
                break;
            }
            format!("{part:?}").hash(&mut hasher);
            let key = format!("{:x}", hasher.finish());
            let is_furthest = index == history.end.round as usize;
            points.push(point(&fight, events_before, key.clone(), is_furthest));
            positions.push((key, stop));
            entries_played = stop.entries;
        }
        let present = positions.iter().rposition(|(_, stop)| *stop <= open.fight.mark()).unwrap_or(0);
        let recording = Recording {
            game: arena.game().clone(),
            opening: arena.opening().clone(),
            options: arena.options().clone(),
            seed: open.fight.seed,
            history,
            positions,
        };
        Ok((RoundSummaries { points, present }, recording))
    }

    /// Goes to a point of the timeline, by its key.
    pub(crate) fn seek(&mut self, recording: &Recording, key: &str) -> Result<Answer, Error> {
        self.move_along(&recording.up_to(key)?)
    }
}

impl Recording {
    fn up_to(&self, key: &str) -> Result<History, Error> {
        let found = self.positions.iter().find(|(known, _)| known == key);
        let (_, mark) = found.ok_or_else(|| Error::usage("the fight no longer has that moment"))?;
        Ok(self.history.clone().up_to(*mark))
    }

    /// The chance to win if a policy or a player, or else auto-play, took over at a point of the timeline.
    pub(crate) fn odds(
        &self,
        key: &str,
        (policy, player): (Option<String>, Option<Arc<dyn PlayerChoice>>),
        futures: u32,
        cancel: Cancel,
    ) -> Result<Odds, Error> {
        let options = ArenaOptions { policy, player, cancel, script: None, ..self.options.clone() };
        let arena = Arena::new(&self.game, self.opening.clone(), options)?;
        let (fight, _) = arena.replay(self.seed, &self.up_to(key)?);
        Odds::of(&fight, futures)
    }
}
