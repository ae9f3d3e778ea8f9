//! A fight round by round, as far as it has ever been played, and the chance to win from each round.

use std::hash::{DefaultHasher, Hash, Hasher};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Answer, Odds, PolicyOrPlayer, Session};
use crate::battle::{Outcome, Side};
use crate::engine::{Arena, ArenaOptions, Error, Fight, Game, History, HistoryPosition, Opening};
use crate::script::Cancel;

/// What a timeline draws.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RoundSummaries {
    /// The start of each round, and then the furthest moment if that is later.
    pub points: Vec<TimelinePoint>,
    /// The index of the last point that the fight has reached as it now stands.
    pub present: usize,
}

/// A moment that a fight can go back or forth to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TimelinePoint {
    /// The round, from 1.
    pub round: u32,
    /// Whether the point is as far as the fight has gone, and not the start of its round.
    pub is_furthest: bool,
    /// The HP and the maximum HP of the heroes on the field.
    pub party: [i64; 2],
    /// The HP and the maximum HP of the monsters on the field.
    pub monsters: [i64; 2],
    /// The phases, enrages and waves that began since the point before.
    pub begun: Vec<String>,
    /// Those of `begun` that began as this point's round opened. The others began in the course of the round before.
    pub begun_at_opening: Vec<String>,
    /// How the fight ended, once it has.
    pub outcome: Option<&'static str>,
    /// 1 or 0, once the fight is over.
    pub won: Option<u8>,
    /// What `seek` takes. It is equal for equal histories of one fight, and holds only within one session.
    pub key: String,
}

/// All that decides a fight, in a form that another thread can play.
pub(crate) struct Recording {
    game: Game,
    opening: Opening,
    options: ArenaOptions,
    seed: u64,
    history: History,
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

fn point(fight: &Fight, since_event: usize, key: String, is_furthest: bool) -> TimelinePoint {
    let is_opening = !is_furthest && fight.outcome().is_none();
    let mut begun = Vec::new();
    let mut begun_at_opening = Vec::new();
    for event in fight.events(since_event) {
        let Some(stage) = stage_begun_by(&event) else { continue };
        if is_opening && event["round"] == fight.round() {
            begun_at_opening.push(stage.clone());
        }
        begun.push(stage);
    }
    TimelinePoint {
        round: fight.round(),
        is_furthest,
        party: total_hp(fight, Side::Party),
        monsters: total_hp(fight, Side::Monsters),
        begun,
        begun_at_opening,
        outcome: fight.outcome().map(|outcome| outcome.name()),
        won: fight.outcome().map(|outcome| (outcome == Outcome::Victory).into()),
        key,
    }
}

/// Where a point of the timeline lies in a history.
struct Stop {
    key: String,
    position: HistoryPosition,
    /// What is played between the stop before and this one.
    part: History,
}

/// The start of each round of `history`, and then its end if that is later.
fn stops_in(history: &History) -> Vec<Stop> {
    let mut positions: Vec<_> = (1..=history.end.round).map(|round| history.start_of_round(round)).collect();
    let end = HistoryPosition { moment: history.end, entries: history.entries.len() };
    if positions.last().is_none_or(|last| *last < end) {
        positions.push(end);
    }
    let mut stops = Vec::new();
    let mut hasher = DefaultHasher::new();
    let mut entries_played = 0;
    for position in positions {
        let entries = history.entries[entries_played..position.entries].to_vec();
        let part = History { entries, end: position.moment };
        format!("{part:?}").hash(&mut hasher);
        stops.push(Stop { key: format!("{:x}", hasher.finish()), position, part });
        entries_played = position.entries;
    }
    stops
}

/// The part of `history` that leads to the point with this key.
fn up_to_key(history: History, key: &str) -> Result<History, Error> {
    match stops_in(&history).into_iter().find(|stop| stop.key == key) {
        Some(stop) => Ok(history.up_to(stop.position)),
        None => Err(Error::usage("the fight no longer has that moment")),
    }
}

impl Session {
    /// Plays the furthest history again, and sums the fight up at each round.
    pub(crate) fn round_summaries(&mut self) -> Result<RoundSummaries, Error> {
        let open = self.open()?;
        let history = open.timeline.furthest();
        let (mut fight, _) = open.fight.arena.replay(open.fight.seed, &History::default());

        let mut points = Vec::new();
        let mut present = 0;
        for (index, stop) in stops_in(&history).into_iter().enumerate() {
            let events_before = fight.events(0).len();
            // After a reload, the part beyond the present may no longer play.
            if fight.outcome().is_some() || fight.follow_on(&stop.part).is_err() {
                break;
            }
            let is_furthest = index == history.end.round as usize;
            points.push(point(&fight, events_before, stop.key, is_furthest));
            if stop.position <= open.fight.mark() {
                present = index;
            }
        }
        Ok(RoundSummaries { points, present })
    }

    pub(super) fn seek(&mut self, key: &str) -> Result<Answer, Error> {
        let history = up_to_key(self.open()?.timeline.furthest(), key)?;
        self.move_along(&history)
    }

    pub(crate) fn timeline_recording(&self) -> Option<Recording> {
        let open = self.open.as_ref()?;
        let arena = &open.fight.arena;
        Some(Recording {
            game: arena.game().clone(),
            opening: arena.opening().clone(),
            options: arena.options().clone(),
            seed: open.fight.seed,
            history: open.timeline.furthest(),
        })
    }

    /// Whether `undo` has anything to take back.
    pub(crate) fn has_been_played(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.timeline.undoable() > 0)
    }
}

impl Recording {
    /// The chance to win if a policy or a player, or else auto-play, took over at a point of the timeline.
    pub(crate) fn odds(
        &self,
        key: &str,
        (policy, player): PolicyOrPlayer,
        futures: u32,
        cancel: Cancel,
    ) -> Result<Odds, Error> {
        let options = ArenaOptions { policy, player, cancel, script: None, ..self.options.clone() };
        let arena = Arena::new(&self.game, self.opening.clone(), options)?;
        let (fight, _) = arena.replay(self.seed, &up_to_key(self.history.clone(), key)?);
        Odds::of(&fight, futures)
    }
}
