//! How a fight begins, written down by name so that another load of the packs can read it.

use serde::{Deserialize, Serialize};

use crate::game::{Arena, Campaign, Error, Game, Opening, PartySheet, Progress};
use crate::pack::{Diagnostic, limits};
use crate::script::Storage;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OpeningSheet {
    pub(crate) fight: String,
    /// The level that the user asked for. A retail party has its own in `party`.
    pub(crate) level: Option<u8>,
    pub(crate) party: PartySheet,
    progress: Progress,
    pub(crate) storage: Storage,
    resumed: bool,
}

impl OpeningSheet {
    pub(crate) fn of(arena: &Arena) -> OpeningSheet {
        let Opening { fight, creature_level, campaign, resumed, .. } = arena.opening();
        OpeningSheet {
            fight: fight.clone(),
            level: *creature_level,
            party: PartySheet::of(&arena.game().world().content, &campaign.party),
            progress: campaign.progress.clone(),
            storage: campaign.storage.clone(),
            resumed: *resumed,
        }
    }

    pub(crate) fn resolve(&self, game: &Game) -> Result<Opening, Error> {
        let world = game.world();
        if let Some(level) = self.level.filter(|level| !limits::LEVELS.contains(level)) {
            return Err(Diagnostic::error(format!("the recorded level, {level}, is not one that exists")).into());
        }
        let bout = world.find_bout(&self.fight, world.main.as_deref()).map_err(Diagnostic::error)?;
        let party = self.party.resolve(world, 1).map_err(|fault| {
            Diagnostic::error(format!("the recorded party does not fit these packs: {}: {}", fault.path, fault.message))
        })?;
        let campaign = Campaign { party, progress: self.progress.clone(), storage: self.storage.clone() };
        Ok(Opening { fight: self.fight.clone(), bout, creature_level: self.level, campaign, resumed: self.resumed })
    }
}
