//! The parties that reach one fight by a route. The fight of seed N is fought by the party of playthrough N.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Errand, Happening, Route, Style, Traveller, Visit, Witness};
use crate::engine::fight::SEED_SPREAD;
use crate::engine::lineup::Lineup;
use crate::engine::setup::give_all;
use crate::engine::{Campaign, Error, Game, Opening, Setup};
use crate::pack::Diagnostic;
use crate::script::Cancel;

/// Studies and searches play seeds from here up, far from any that a user would name, so that the user's are fresh.
pub(crate) const FIRST_PRIVATE_SEED: u64 = 1 << 40;
/// A search plays far more fights than it could walk the route for, so its seeds share this many parties.
const PRIVATE_PARTIES: u64 = 256;
/// How many parties are kept for the next player or level that is tried on the same seeds.
const KEPT_PARTIES: usize = 2048;
/// If a playthrough gives up on the way, this many others are tried in its place.
const MAX_PLAYTHROUGHS_FOR_A_SEED: u64 = 200;
/// The typical party is the middle one of this many, by level.
const SAMPLED_PARTIES: u64 = 15;

/// Where on the route the parties are taken from.
#[derive(Clone, Copy)]
enum Spot {
    /// Just before a fight of this stop, on the party's first try there. In a walk it is any one of the fights.
    Stop(usize),
    End,
}

struct Source {
    traveller: Traveller,
    spot: Spot,
    kept: Mutex<BTreeMap<u64, Campaign>>,
}

#[derive(Clone)]
pub(crate) struct Arrivals {
    source: Arc<Source>,
    /// What `--give` adds to each party.
    gifts: Vec<String>,
}

/// What `--arriving` names. The set-ups that are made from one share its parties.
pub(crate) struct Arriving {
    pub(crate) route: String,
    /// The latest fight's name, and its parties.
    latest: Mutex<Option<(String, Arc<Source>)>>,
}

impl fmt::Debug for Arriving {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.route)
    }
}

impl Arriving {
    pub(crate) fn new(route: impl Into<String>) -> Arriving {
        Arriving { route: route.into(), latest: Mutex::default() }
    }

    /// The parties that go straight by the route to the fight of `opening`.
    pub(in crate::engine) fn at(&self, game: &Game, opening: &Opening, gifts: &[String]) -> Result<Arrivals, Error> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((fight, source)) = &*latest
            && *fight == opening.fight
            && source.traveller.route.game.is_same(game)
        {
            return Ok(Arrivals { source: Arc::clone(source), gifts: gifts.to_vec() });
        }
        let route = Arc::new(game.find_route(&self.route, None)?);
        if route.system().facts().party_tag != opening.lineup.system.facts().party_tag {
            return Err(Error::usage(format!("`{}` and `{}` belong to different games", self.route, opening.fight)));
        }
        let spot = spot_of(&route, &opening.lineup);
        let (traveller, _) = Traveller::new(route, &Setup::default(), Style::Straight, &Cancel::default())?;
        let source = Arc::new(Source { traveller, spot, kept: Mutex::default() });
        *latest = Some((opening.fight.clone(), Arc::clone(&source)));
        Ok(Arrivals { source, gifts: gifts.to_vec() })
    }
}

/// The first `fight` stop with this line-up, or else the first walk that can roll it, or else the route's end.
fn spot_of(route: &Route, wanted: &Lineup) -> Spot {
    let stop_where = |has: &dyn Fn(&Errand) -> bool| route.stops.iter().position(|stop| has(&stop.errand));
    let by_key = stop_where(&|errand| matches!(errand, Errand::Fight { lineup, .. } if lineup.key == wanted.key));
    let by_monsters =
        stop_where(&|errand| matches!(errand, Errand::Fight { lineup, .. } if lineup.waves == wanted.waves));
    let by_scene = stop_where(&|errand| match errand {
        Errand::Walk { scene, .. } => scene.possible_fights().iter().any(|lineup| lineup.waves == wanted.waves),
        _ => false,
    });
    by_key.or(by_monsters).or(by_scene).map_or(Spot::End, Spot::Stop)
}

impl Arrivals {
    pub(super) fn at_stop(traveller: Traveller, stop: usize) -> Arrivals {
        let source = Source { traveller, spot: Spot::Stop(stop), kept: Mutex::default() };
        Arrivals { source: Arc::new(source), gifts: Vec::new() }
    }

    /// Has these parties fight in `opening`, whose own campaign becomes a typical one of theirs.
    pub(in crate::engine) fn put_in(self, opening: &mut Opening) -> Result<(), Error> {
        let mut sample = Vec::new();
        for seed in FIRST_PRIVATE_SEED..FIRST_PRIVATE_SEED + SAMPLED_PARTIES {
            sample.push(self.party_of(seed)?);
        }
        sample.sort_by_cached_key(|campaign| campaign.party.as_ref().and_then(|party| party.highest_level()));
        opening.campaign = sample.swap_remove(sample.len() / 2);
        opening.resumed = true;
        opening.notes.push(self.source.note());
        opening.arrivals = Some(self);
        Ok(())
    }

    pub(in crate::engine) fn party_of(&self, seed: u64) -> Result<Campaign, Error> {
        let mut campaign = self.source.party_of(seed)?;
        give_all(&self.gifts, self.source.traveller.route.system(), &mut campaign)?;
        Ok(campaign)
    }
}

impl Source {
    fn note(&self) -> String {
        let route = &self.traveller.route;
        let whence = match self.spot {
            Spot::Stop(stop) => format!("reach {} of `{}`", route.stop_in_words(stop), route.key),
            Spot::End => format!("finish `{}`, which has no such fight", route.key),
        };
        format!("each seed has one of the parties that {whence}; a level is that of a typical one")
    }

    fn party_of(&self, seed: u64) -> Result<Campaign, Error> {
        let seed = if seed < FIRST_PRIVATE_SEED { seed } else { FIRST_PRIVATE_SEED + seed % PRIVATE_PARTIES };
        if let Some(campaign) = self.kept.lock().unwrap_or_else(PoisonError::into_inner).get(&seed) {
            return Ok(campaign.clone());
        }
        let campaign = self.walk_there(seed)?;
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() < KEPT_PARTIES {
            kept.insert(seed, campaign.clone());
        }
        Ok(campaign)
    }

    fn walk_there(&self, seed: u64) -> Result<Campaign, Error> {
        let route = &self.traveller.route;
        for attempt in 0..MAX_PLAYTHROUGHS_FOR_A_SEED {
            let run = seed.wrapping_add(attempt << 48);
            let mut collector = Collector { spot: self.spot, on_arrival: None, parties: Vec::new(), is_done: false };
            self.traveller.play(run, &mut collector).map_err(|mishap| {
                let stop = route.stop_in_words(mishap.stop);
                mishap
                    .error
                    .and(Diagnostic::error(format!("that was on the way, in run {run} of `{}`, at {stop}", route.key)))
            })?;
            let Collector { mut parties, on_arrival, .. } = collector;
            if !parties.is_empty() {
                let chosen = (run.wrapping_mul(SEED_SPREAD) >> 32) as usize % parties.len();
                return Ok(parties.swap_remove(chosen));
            }
            if let Some(campaign) = on_arrival {
                return Ok(campaign);
            }
        }
        let refusal = format!("none of {MAX_PLAYTHROUGHS_FOR_A_SEED} parties gets that far on `{}`", route.key);
        Err(Diagnostic::error(refusal).help("`playtest` shows where they give up").into())
    }
}

/// Keeps the party as it is before each fight at a spot.
struct Collector {
    spot: Spot,
    /// The party as it reached the spot, which serves if it meets no fight there.
    on_arrival: Option<Campaign>,
    parties: Vec<Campaign>,
    is_done: bool,
}

impl Witness for Collector {
    fn see(&mut self, visit: Visit, happening: Happening) {
        let is_at_spot = matches!(self.spot, Spot::Stop(stop) if stop == visit.stop && visit.earlier_tries == 0);
        match happening {
            Happening::Arrived(camp) if is_at_spot => self.on_arrival = Some(camp.campaign().clone()),
            Happening::Arrived(_) => self.is_done = self.on_arrival.is_some(),
            Happening::Met(meeting, arena) if is_at_spot && !meeting.is_grinding => {
                self.parties.push(arena.opening().campaign.clone());
                self.is_done = meeting.step.is_none();
            }
            Happening::Finished(camp) if self.on_arrival.is_none() => self.on_arrival = Some(camp.campaign().clone()),
            _ => {}
        }
    }

    fn has_seen_enough(&self) -> bool {
        self.is_done
    }
}
