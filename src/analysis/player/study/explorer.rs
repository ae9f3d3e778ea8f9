//! A curious player, who gives the order that it knows least about.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use rustc_hash::FxHashMap;

use super::menu::Offer;
use crate::battle::{ActorId, Battle, Statuses, Template};

/// The explorer gives one order in this many, by turns from fight to fight. The rarer its orders, the longer the party
/// lasts, and the more of the boss it sees.
const ODDS: [u32; 3] = [2, 3, 5];
/// An order that has been tried this often has shown what it usually does.
const ENOUGH_TRIES: u32 = 8;
/// A try in the same circumstances counts as this many in any.
const WEIGHT_OF_A_REPEAT: u32 = 4;

/// An order, and what it might depend on: who its target is, the target's statuses, and whether the target is hurt.
type Circumstances = (usize, Option<(Template, Statuses, bool)>);

pub(super) struct Explorer {
    dice: Pcg32,
    /// By place in the menu.
    tries: Vec<Option<u32>>,
    repeats: FxHashMap<Circumstances, u32>,
}

impl Explorer {
    pub(super) fn new() -> Explorer {
        Explorer { dice: Pcg32::new(0, 0), tries: Vec::new(), repeats: FxHashMap::default() }
    }

    pub(super) fn takes_this_order(&mut self, fight_number: usize) -> bool {
        self.dice.next_u32().is_multiple_of(ODDS[fight_number % ODDS.len()])
    }

    pub(super) fn has_tried_everything(&self) -> bool {
        self.tries.iter().flatten().all(|tries| *tries >= ENOUGH_TRIES)
    }

    /// The least tried of `offers`, as its place in the menu and its target.
    pub(super) fn choose(&mut self, battle: &Battle, offers: &[Offer]) -> Option<(usize, Option<ActorId>)> {
        let mut best: Option<((u32, u32), Circumstances, Option<ActorId>)> = None;
        for offer in offers {
            if self.tries.len() <= offer.entry {
                self.tries.resize(offer.entry + 1, None);
            }
            let tries = *self.tries[offer.entry].get_or_insert(0);
            let untargeted = if offer.targets.is_empty() { Some(None) } else { None };
            for target in offer.targets.iter().copied().map(Some).chain(untargeted) {
                let state =
                    target.map(|id| (battle[id].template, battle[id].statuses, battle[id].hp < battle[id].max_hp));
                let circumstances = (offer.entry, state);
                let repeats = self.repeats.get(&circumstances).copied().unwrap_or(0);
                // The dice break ties.
                let rank = (tries + WEIGHT_OF_A_REPEAT * repeats, self.dice.next_u32());
                if best.is_none_or(|(best_rank, ..)| rank < best_rank) {
                    best = Some((rank, circumstances, target));
                }
            }
        }
        let (_, circumstances, target) = best?;
        let (entry, _) = circumstances;
        *self.tries[entry].get_or_insert(0) += 1;
        *self.repeats.entry(circumstances).or_default() += 1;
        Some((entry, target))
    }
}
