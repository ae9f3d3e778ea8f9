//! What a fight seems to demand: searching again without one kind of order.

use std::sync::Arc;

use super::playing::{Entrant, RUNS, SAME_RATE};
use super::reviewer::{Best, Reviewer};
use super::verdict::Demand;
use crate::analysis::player::{Banned, Expertise, SAFELY_RELIABLE, WinRate};
use crate::analysis::sim::{HALF, RELIABLE};
use crate::engine::Error;

/// Each kind of order that is asked about may cost a search.
const MAX_KINDS: usize = 4;

impl Reviewer {
    /// There are none if the expert mostly loses even with every order at hand. A strategy that is found on the way
    /// becomes the `best`, if it is. No demand is yet marked as needed.
    pub(super) fn demands(&self, expertise: &Expertise, best: &mut Best) -> Result<Vec<Demand>, Error> {
        let mut demands = Vec::new();
        if best.rate.win_rate < HALF {
            return Ok(demands);
        }
        // The first kind is the plain attack, which nobody is asked to do without.
        for kind in expertise.study.menu.kinds().into_iter().skip(1) {
            let banned = Banned::Kind(kind.into());
            if let Some(name) =
                self.demand_name(kind, best.strategy.gives(&banned)).filter(|_| demands.len() < MAX_KINDS)
            {
                let rate = self.win_rate_without(&banned, expertise, best)?;
                demands.push(Demand { without: name.to_owned(), needed: false, rate });
            }
        }
        Ok(demands)
    }

    /// What the review calls this `kind` of order, or `None` if the kind is not worth asking about.
    fn demand_name<'a>(&self, kind: &'a str, is_in_a_rule: bool) -> Option<&'a str> {
        let guard_kind = self.intended.trial.opening.lineup.system().guard_kind();
        match (kind, guard_kind) {
            ("spell", _) => Some("spells"),
            ("item", _) => Some("items"),
            (_, Some(guard_kind)) if kind == guard_kind => Some("guarding"),
            ("guard" | "defend", None) => Some("guarding"),
            // Where a game does not say how it guards, whatever the strategy orders is worth asking about.
            (_, None) if is_in_a_rule => Some(kind),
            _ => None,
        }
    }

    /// The best win rate that is found with none of the `banned` orders.
    fn win_rate_without(&self, banned: &Banned, expertise: &Expertise, best: &mut Best) -> Result<WinRate, Error> {
        let banned_list = std::slice::from_ref(banned);
        let handicapped = Arc::new(best.strategy.without(banned_list));
        let mut rates = vec![self.win_rate(&self.intended, &Entrant::unnamed(&handicapped))?];
        rates.extend(self.answers_wins_without(banned)?);
        let good_enough = RELIABLE.min(best.rate.win_rate - SAME_RATE);
        if rates.iter().all(|rate| rate.win_rate < good_enough) {
            let found = expertise.search_without(banned_list, SAFELY_RELIABLE.min(best.rate.win_rate))?;
            self.note_fault_of(&found);
            rates.push(self.win_rate(&self.intended, &Entrant::unnamed(&found.strategy))?);
            if rates.last().is_some_and(|rate| rate.wins > best.rate.wins) {
                self.consider(best, &found.strategy, expertise)?;
            }
        } else if rates[0].wins > best.rate.wins {
            self.consider(best, &handicapped, expertise)?;
        }
        Ok(rates.iter().copied().max_by_key(|rate| rate.wins).unwrap_or(rates[0]))
    }

    /// The fights that the author's answer wins without giving any of the `banned` orders.
    pub(super) fn answers_wins_without(&self, banned: &Banned) -> Result<Option<WinRate>, Error> {
        let Some(answer) = &self.answer else { return Ok(None) };
        let does_without = |battle: &_, is_won| is_won && !Banned::given_in(battle).contains(banned);
        let played = self.intended.trial.play_and_read(&[answer.as_player()], self.seeds(RUNS), does_without)?;
        let wins = played.iter().flat_map(|(_, fights)| fights).filter(|is_won| **is_won).count();
        Ok(Some(WinRate::new(wins as u64, RUNS)))
    }
}
