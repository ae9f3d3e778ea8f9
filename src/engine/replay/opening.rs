//! How a fight begins, written down by name so that another load of the packs can read it.

use serde::{Deserialize, Serialize};

use crate::engine::save::follow_renames;
use crate::engine::{Arena, Campaign, Error, Game, Opening, PartySheet, Progress, Setup};
use crate::pack::{Diagnostic, limits};
use crate::script::Storage;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OpeningSheet {
    pub(crate) fight: String,
    /// The level that the user asked for. A party that outlasts its fights has its own in `party`.
    pub(crate) level: Option<u8>,
    /// A fight that brings its own party ignores this.
    pub(crate) party: PartySheet,
    progress: Progress,
    pub(crate) storage: Storage,
    resumed: bool,
}

impl OpeningSheet {
    pub(crate) fn of(arena: &Arena) -> OpeningSheet {
        let Opening { fight, asked_level, campaign, resumed, .. } = arena.opening();
        OpeningSheet {
            fight: fight.clone(),
            level: *asked_level,
            party: campaign.party.as_deref().cloned().unwrap_or_default(),
            progress: campaign.progress.clone(),
            storage: campaign.storage.clone(),
            resumed: *resumed,
        }
    }

    pub(crate) fn resolve(&self, game: &Game) -> Result<Opening, Error> {
        let world = game.world();
        if let Some(level) = self.level
            && !limits::LEVELS.contains(&level)
        {
            return Err(Diagnostic::error(format!("the recorded level, {level}, is not one that exists")).into());
        }
        let lineup = world.find_fight(&self.fight, world.main.as_deref()).map_err(Diagnostic::error)?;
        // Format 1 records the built-in game's party for every fight, even a ruleset's, in which it takes no part.
        let sits_out = self.party.ruleset.is_none() && lineup.system().facts().party_tag.is_some();
        let mut sheet = if sits_out { PartySheet::default() } else { self.party.clone() };
        let mut progress = self.progress.clone();
        // A sheet with no heroes stands for a fight that brings its own party.
        let recorded_party = if sheet.heroes.is_empty() { None } else { Some(&mut sheet) };
        follow_renames(recorded_party, &mut progress, lineup.system());
        let party = lineup.system().new_party(&sheet, 1);
        let party = party
            .map_err(|fault| Diagnostic::error(format!("the recorded party does not fit these packs: {fault}")))?;
        let campaign = Campaign { party, progress, storage: self.storage.clone() };
        let opening = Opening::new(self.fight.clone(), lineup, campaign);
        Ok(Opening { asked_level: self.level, resumed: self.resumed, ..opening })
    }

    /// The party that fights in `arena`, unless it is just what its level gives.
    pub(crate) fn unusual_party(arena: &Arena) -> Option<PartySheet> {
        let Opening { fight, campaign, .. } = arena.opening();
        let party = campaign.party.as_deref()?;
        let usual = arena.game().opening(&Setup::new(fight).level(arena.level()?));
        if usual.is_ok_and(|usual| usual.campaign.party == campaign.party) {
            return None;
        }
        // A hero who is at full HP and MP is to stay so when a patch moves the maxima.
        let mut rested = party.clone();
        for hero in &mut rested.heroes {
            (hero.hp, hero.mp) = (None, None);
        }
        let reopened = arena.game().opening(&Setup::new(fight).with_party(rested.clone()));
        let was_rested = reopened.is_ok_and(|reopened| reopened.campaign.party == campaign.party);
        Some(if was_rested { rested } else { party.clone() })
    }
}
