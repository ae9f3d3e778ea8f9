//! Lists the sequences of arrows that are worth ranking for a hero: strings of its arts, padded with plain swings.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::games::legaia::rules::arrows::{Arrow, Arrows, Limbs, MAX_ARROWS, Token};
use crate::games::legaia::rules::arts::{ArtBank, ArtSet, Performer};
use crate::games::legaia::rules::catalog::ArtKind;
use crate::games::legaia::rules::terms::Who;

/// Packs can define so many short arts that their combinations are not worth listing in full.
const MAX_COMBINATIONS: usize = 4000;

/// Everything that the list depends on, besides the content.
#[derive(Debug, PartialEq)]
pub(super) struct CandidateQuery {
    pub(super) who: Who,
    pub(super) rotten: Limbs,
    pub(super) performer: Performer,
    /// The arrows to spend spare gauge on.
    pub(super) fillers: Vec<Arrow>,
    /// By [`Arrow`].
    pub(super) arrow_costs: [i64; 4],
}

#[derive(Debug)]
pub(super) struct Candidate {
    pub(super) arrows: Arrows,
    pub(super) gauge_cost: i64,
    pub(super) ap_cost: i64,
    /// The queue's tokens, sorted.
    pub(super) tokens: Vec<Token>,
}

impl CandidateQuery {
    /// Of sequences with the same hits and the same costs, only the first is listed.
    pub(super) fn candidates(&self, bank: &ArtBank) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let mut seen = FxHashSet::default();
        let mut consider = |arrows: Arrows| {
            let mut queue = bank.queue(arrows, &self.performer);
            queue.tokens.sort_unstable();
            let gauge_cost = arrows.gauge_cost(&self.arrow_costs);
            if seen.insert((queue.tokens.to_vec(), queue.ap_cost, gauge_cost)) {
                candidates.push(Candidate {
                    arrows,
                    gauge_cost,
                    ap_cost: queue.ap_cost,
                    tokens: queue.tokens.to_vec(),
                });
            }
        };
        for arts in self.combinations(bank) {
            // Spare gauge goes on swings in front, since a Super Art must end the queue.
            for &filler in &self.fillers {
                let mut padded = arts;
                while padded.len() < MAX_ARROWS {
                    padded = padded.preceded_by(filler);
                    consider(padded);
                }
            }
            if !arts.is_empty() {
                consider(arts);
            }
        }
        candidates
    }

    /// The arrows of each art that the hero can enter without learning anything new.
    fn usable_arts(&self, bank: &ArtBank) -> Vec<Arrows> {
        let mut usable = Vec::new();
        for art in bank.arts() {
            let is_known = match art.kind {
                ArtKind::Normal => self.performer.known.has(art.token),
                ArtKind::Super => bank.queue(art.arrows, &self.performer).learned == ArtSet::default(),
                _ => self.performer.may_perform(art),
            };
            let needs_rotten_limb = art.arrows.iter().any(|arrow| arrow.uses(self.rotten));
            if is_known && !art.arrows.is_empty() && !needs_rotten_limb {
                usable.push(art.arrows);
            }
        }
        usable
    }

    /// Every way to string the hero's arts together in nine arrows, the empty one included, fewest arts first.
    fn combinations(&self, bank: &ArtBank) -> Vec<Arrows> {
        let arts = self.usable_arts(bank);
        let mut found = vec![Arrows::default()];
        let mut seen = BTreeSet::new();
        let mut next = 0;
        while next < found.len() && found.len() < MAX_COMBINATIONS {
            let start = found[next];
            next += 1;
            for art in &arts {
                // An art may begin with the arrows that end the art before it.
                let most_shared = start.len().min(art.len() - 1);
                for shared in 0..=most_shared {
                    if start.len() + art.len() - shared > MAX_ARROWS {
                        continue;
                    }
                    let joined: Arrows = start.iter().take(start.len() - shared).chain(art.iter()).collect();
                    if joined.starts_with(start) && seen.insert(joined) {
                        found.push(joined);
                    }
                }
            }
        }
        found
    }
}
