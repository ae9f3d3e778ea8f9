//! What to fight, and with whom.

use std::path::PathBuf;

use super::sheet::SheetFault;
use super::{Arena, ArenaOptions, Bout, Campaign, Error, Game, Opening, PartySheet};
use crate::pack::{Diagnostic, limits, parse_toml, place_in_toml, read_text};
use crate::retail::suited_level;

/// A fight and its party. With nothing more said, the party is the three heroes at a level that suits the fight.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Setup {
    pub(crate) fight: String,
    pub(crate) level: Option<u8>,
    party_file: Option<PathBuf>,
    pub(crate) party: Option<PartySheet>,
    pub(crate) policy: Option<String>,
    script_file: Option<PathBuf>,
}

impl Setup {
    /// `fight` is a boss's key, a formation's, or monsters by key, name or id, joined by commas.
    pub fn new(fight: impl Into<String>) -> Setup {
        Setup { fight: fight.into(), ..Setup::default() }
    }

    /// The party's level, from 1 to 99.
    pub fn level(self, level: u8) -> Setup {
        Setup { level: Some(level), ..self }
    }

    /// Reads the party from a TOML file.
    pub fn party_file(self, file: impl Into<PathBuf>) -> Setup {
        Setup { party_file: Some(file.into()), ..self }
    }

    /// Has a script's `policy` give the orders that the host leaves to auto-play.
    pub fn policy(self, name: impl Into<String>) -> Setup {
        Setup { policy: Some(name.into()), ..self }
    }

    /// Runs a Lua file on each fight before its first round.
    pub fn script_file(self, file: impl Into<PathBuf>) -> Setup {
        Setup { script_file: Some(file.into()), ..self }
    }

    pub(crate) fn options(&self) -> Result<ArenaOptions, Error> {
        let script =
            self.script_file.as_ref().map(|file| read_text(file).map(|text| (file.display().to_string(), text)));
        Ok(ArenaOptions { policy: self.policy.clone(), script: script.transpose()?, ..ArenaOptions::default() })
    }

    /// Whether the party's level is left for the fight to suggest.
    pub(crate) fn leaves_level_open(&self) -> bool {
        self.level.is_none() && self.party_file.is_none()
    }

    /// A new campaign with the party that this describes; `suited` is the level if it gives none.
    pub(crate) fn campaign(&self, game: &Game, suited: u8) -> Result<Campaign, Error> {
        if let Some(level) = self.level.filter(|level| !limits::LEVELS.contains(level)) {
            return Err(Error::usage(format!(
                "there is no level {level}; levels run from 1 to {}",
                limits::LEVELS.end()
            )));
        }
        let file = self.party_file.as_ref().map(|file| read_text(file).map(|text| (file.display().to_string(), text)));
        let file = file.transpose()?;
        let mut sheet = match &file {
            Some((label, text)) => parse_toml(label, text)?,
            None => self.party.clone().unwrap_or_default(),
        };
        sheet.level = self.level.map(i64::from).or(sheet.level);
        let party = sheet.resolve(&game.0, suited).map_err(|SheetFault { path, message }| {
            let error = Diagnostic::error(format!("{path}: {message}"));
            file.iter().fold(error, |error, (label, text)| error.at(place_in_toml(label, text, &path)))
        })?;
        Ok(Campaign { party, ..Campaign::default() })
    }
}

impl Game {
    /// Makes a fight ready to be played from any number of seeds, on this thread.
    ///
    /// # Errors
    /// When the fight, the policy or a file that `setup` names is unknown or faulty.
    pub fn arena(&self, setup: &Setup) -> Result<Arena, Error> {
        Arena::new(self, self.opening(setup)?, setup.options()?)
    }

    /// Settles everything that `setup` leaves open.
    pub(crate) fn opening(&self, setup: &Setup) -> Result<Opening, Error> {
        let bout = self.0.find_bout(&setup.fight, self.0.main.as_deref()).map_err(Error::usage)?;
        let suited = match &bout {
            Bout::Retail(lineup) => suited_level(&self.0.content, lineup.monsters()),
            Bout::Lua(_) => 1,
        };
        let campaign = setup.campaign(self, suited)?;
        Ok(Opening { fight: setup.fight.clone(), bout, creature_level: setup.level, campaign, resumed: false })
    }
}
