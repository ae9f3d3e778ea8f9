//! The steps and the AP cost of a hero's attack. Auto-play orders the same few arrows all fight, so results are cached.

use rustc_hash::FxHashMap;

use super::Retail;
use super::seat::{self, RetailActor};
use crate::battle::{Actor, AimedAction, Steps};
use crate::games::legaia::rules::arrows::{Arrows, Limbs};
use crate::games::legaia::rules::arts::{ArtSet, Queue};
use crate::games::legaia::rules::terms::{MAX_AP, Who};

const MAX_QUEUES_KEPT: usize = 4096;

/// Keyed by the hero, the packed arrows and the hero's rotten limbs.
pub(super) type Queues = FxHashMap<(Who, u32, Limbs), CachedQueue>;

/// What some arrows become for a hero with full AP.
pub(super) struct CachedQueue {
    /// The entry is out of date once the hero knows other arts than these.
    known_arts: ArtSet,
    steps: Steps,
    ap_cost: i64,
    /// With fewer AP than this, the arrows may become something else.
    ap_needed: i64,
}

impl Retail {
    pub(super) fn known_arts(&self, who: Who) -> ArtSet {
        self.party.borrow().hero(who).map(|hero| hero.arts).unwrap_or_default()
    }

    /// The queue that `arrows` make for a hero with `ap` to spend. Arrows of rotten limbs are dropped.
    pub(in crate::games::legaia::rules) fn queue(&self, hero: &Actor, who: Who, arrows: Arrows, ap: i64) -> Queue {
        let usable_arrows = arrows.iter().filter(|arrow| !arrow.uses(hero.rotten())).collect();
        let performer = self.prepared.loadouts[who].performer(self.known_arts(who), ap);
        self.content().arts[who].queue(usable_arrows, &performer)
    }

    /// Gives a hero's attack its steps and its cost in AP.
    pub(super) fn fill_queue(&self, aimed: &mut AimedAction, hero: &Actor, who: Who) {
        let known_arts = self.known_arts(who);
        let key = (who, aimed.action.subject, hero.rotten());
        let mut cache = self.prepared.queues.borrow_mut();
        let ap_needed = if let Some(cached) = cache.get(&key)
            && cached.known_arts == known_arts
        {
            aimed.steps = Steps::from_slice(&cached.steps);
            aimed.cost = cached.ap_cost;
            cached.ap_needed
        } else {
            if cache.len() >= MAX_QUEUES_KEPT {
                cache.clear();
            }
            let ap_needed = self.fill_queue_uncached(aimed, hero, who, MAX_AP);
            cache.insert(key, CachedQueue { known_arts, steps: aimed.steps.clone(), ap_cost: aimed.cost, ap_needed });
            ap_needed
        };
        // A lack of AP only ever rules an art out, so the cached queue is right whenever the hero can pay for every
        // art that it matched.
        let ap = hero.stats[seat::AP];
        if ap_needed > ap {
            self.fill_queue_uncached(aimed, hero, who, ap);
        }
    }

    /// Returns the AP that all the matched arts claim, performed or not.
    #[cold]
    fn fill_queue_uncached(&self, aimed: &mut AimedAction, hero: &Actor, who: Who, ap: i64) -> i64 {
        let queue = self.queue(hero, who, Arrows::unpacked(aimed.action.subject), ap);
        aimed.steps = Steps::from_slice(&queue.tokens);
        aimed.cost = queue.ap_cost;
        queue.ap_cost + queue.ap_refunded
    }
}
