//! What a fight demands: solving it again without one kind of order.

use std::sync::Arc;

use super::levels::RELIABLE;
use super::reviewer::{Entrant, HALF, Reviewer, SAME_RATE, Solved};
use super::verdict::Demand;
use crate::analysis::player::{Menu, WinRate};
use crate::engine::Error;

/// Each kind of order that is asked about may cost a search.
const MAX_KINDS: usize = 4;

impl Reviewer {
    /// There are none if the expert mostly loses even with every order at hand.
    pub(super) fn demands(&self, expert: &Solved) -> Result<Vec<Demand>, Error> {
        let mut demands = Vec::new();
        if expert.rate.win_rate < HALF {
            return Ok(demands);
        }
        let menu = Menu::of(&self.intended.trial)?;
        // The first kind is the plain attack, which nobody is asked to do without.
        for kind in menu.kinds().skip(1) {
            if demands.len() == MAX_KINDS {
                break;
            }
            if let Some(name) = self.demand_name(kind, expert) {
                let rate = self.win_rate_without(kind, &menu, expert)?;
                demands.push(Demand { without: name.to_owned(), needed: 2 * rate.wins < expert.rate.wins, rate });
            }
        }
        Ok(demands)
    }

    /// What the review calls this `kind` of order, or `None` if the kind is not worth asking about.
    fn demand_name<'a>(&self, kind: &'a str, expert: &Solved) -> Option<&'a str> {
        let guard_kind = self.intended.trial.opening.lineup.system().guard_kind();
        match (kind, guard_kind) {
            ("spell", _) => Some("spells"),
            ("item", _) => Some("items"),
            (_, Some(guard_kind)) if kind == guard_kind => Some("guarding"),
            ("guard" | "defend", None) => Some("guarding"),
            // Where a game does not say how it guards, whatever the strategy orders is worth asking about.
            (_, None) if expert.strategy.has_rule_for(kind) => Some(kind),
            _ => None,
        }
    }

    /// The best win rate that is found with no order of this `kind`.
    fn win_rate_without(&self, kind: &str, menu: &Menu, expert: &Solved) -> Result<WinRate, Error> {
        let mut case = self.intended.clone();
        case.trial.is_hasty = true;
        // The party loses its spells or items outright, so that auto-play plans without them.
        if let Some(party) = &mut case.trial.opening.campaign.party {
            let mut sheet = party.to_sheet();
            self.intended.trial.opening.lineup.system().take_away(&mut sheet, kind);
            *party = sheet.into();
        }
        let handicapped = expert.strategy.without(kind, menu);
        let rate = self.win_rate(&case, &Entrant::unnamed(&Arc::new(handicapped.clone())))?;
        let good_enough = RELIABLE.min(expert.rate.win_rate - SAME_RATE);
        if rate.win_rate >= good_enough {
            return Ok(rate);
        }
        Ok(self.improve(&case, handicapped)?.rate)
    }
}
