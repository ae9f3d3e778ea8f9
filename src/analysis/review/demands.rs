//! What a fight demands: solving it again without one kind of order.

use std::sync::Arc;

use super::levels::RELIABLE;
use super::reviewer::{Entrant, HALF, Reviewer, SAME_RATE, Solved};
use super::verdict::Demand;
use crate::analysis::player::Menu;
use crate::engine::Error;

/// Each may cost a search.
const MAX_KINDS: usize = 4;

impl Reviewer {
    /// Nothing, if the expert mostly loses with every order at hand.
    pub(super) fn demands(&self, expert: &Solved) -> Result<Vec<Demand>, Error> {
        if expert.rate.win_rate < HALF {
            return Ok(Vec::new());
        }
        let (menu, system) = (Menu::of(&self.intended.trial)?, self.intended.trial.opening.lineup.system());
        let mut kinds = Vec::from_iter(menu.kinds().skip(1).filter_map(|kind| match kind {
            "spell" => Some((kind, "spells")),
            "item" => Some((kind, "items")),
            _ if system.guard_kind().map_or(["guard", "defend"].contains(&kind), |it| it == kind) => {
                Some((kind, "guarding"))
            }
            // Where a game does not say how it guards, whatever the strategy orders is worth asking about.
            _ => (system.guard_kind().is_none() && expert.strategy.has_rule_for(kind)).then_some((kind, kind)),
        }));
        kinds.truncate(MAX_KINDS);
        let demand = |(kind, words): (&str, &str)| {
            let mut case = self.intended.clone();
            case.trial.is_hasty = true;
            if let Some(party) = &mut case.trial.opening.campaign.party {
                let mut sheet = party.to_sheet();
                system.take_away(&mut sheet, kind);
                *party = sheet.into();
            }
            let start = expert.strategy.without(kind, &menu);
            let mut rate = self.rate(&case, &Entrant::unnamed(&Arc::new(start.clone())))?;
            if rate.win_rate < RELIABLE.min(expert.rate.win_rate - SAME_RATE) {
                rate = self.improve(&case, start)?.rate;
            }
            Ok(Demand { without: words.to_owned(), needed: 2 * rate.wins < expert.rate.wins, rate })
        };
        kinds.into_iter().map(demand).collect()
    }
}
