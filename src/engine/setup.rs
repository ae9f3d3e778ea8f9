//! What to fight, and with whom.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::sheet::SheetFault;
use super::system::GameSystem;
use super::{Arena, ArenaOptions, Campaign, Error, Flags, Game, Opening, PartySheet, PlayerChoice};
use crate::pack::{Diagnostic, limits, parse_toml, place_in_toml, read_text};

/// A fight and its party. With nothing more said, the party is the game's usual heroes, at a level that suits the fight.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Setup {
    pub(crate) fight: String,
    pub(crate) level: Option<u8>,
    party_file: Option<PathBuf>,
    pub(crate) party: Option<PartySheet>,
    /// Spells and items that the party has as well.
    pub(crate) gifts: Vec<String>,
    pub(crate) policy: Option<String>,
    pub(crate) player: Option<Arc<dyn PlayerChoice>>,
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

    /// The party has this spell or item too.
    pub(crate) fn give(mut self, name: impl Into<String>) -> Setup {
        self.gifts.push(name.into());
        self
    }

    /// The flags that give the same party and set-up script.
    pub(crate) fn party_flags(&self) -> Flags {
        let mut flags = Flags::new();
        if let Some(level) = self.level {
            flags.push(("level", level.to_string()));
        }
        if let Some(file) = &self.party_file {
            flags.push(("party", file.display().to_string()));
        }
        for name in &self.gifts {
            flags.push(("give", name.clone()));
        }
        if let Some(file) = &self.script_file {
            flags.push(("setup", file.display().to_string()));
        }
        flags
    }

    /// This set-up's party and player, in another fight.
    pub(crate) fn of(self, fight: String) -> Setup {
        Setup { fight, ..self }
    }

    /// This set-up, with `party` in place of any party file.
    pub(crate) fn with_party(self, party: PartySheet) -> Setup {
        Setup { party: Some(party), party_file: None, ..self }
    }

    pub(crate) fn options(&self) -> Result<ArenaOptions, Error> {
        let script = match &self.script_file {
            Some(file) => Some((file.display().to_string(), read_text(file)?)),
            None => None,
        };
        Ok(ArenaOptions { policy: self.policy.clone(), player: self.player.clone(), script, ..ArenaOptions::default() })
    }

    /// Whether the set-up says anything about the party.
    pub(crate) fn describes_party(&self) -> bool {
        self.level.is_some() || self.party_file.is_some() || self.party.is_some()
    }

    /// Whether the party's level is left for the fight to suggest.
    pub(crate) fn leaves_level_open(&self) -> bool {
        let Ok((sheet, _)) = self.sheet() else { return false };
        sheet.level.is_none() && sheet.heroes.iter().all(|hero| hero.level.is_none())
    }

    /// The party as it is written, and the text of the party file if there is one.
    fn sheet(&self) -> Result<(PartySheet, Option<String>), Error> {
        check_level(self.level)?;
        let (mut sheet, text) = match &self.party_file {
            Some(file) => {
                let text = read_text(file)?;
                (parse_party_file(file, &text)?, Some(text))
            }
            None => (self.party.clone().unwrap_or_default(), None),
        };
        if let Some(level) = self.level {
            sheet.level = Some(level.into());
        }
        Ok((sheet, text))
    }

    /// The level that the set-up or its party file gives to the whole party.
    fn written_level(&self) -> Result<Option<u8>, Error> {
        let (sheet, _) = self.sheet()?;
        Ok(sheet.level.and_then(|level| level.try_into().ok()))
    }

    /// Has `read` make a party of the written one. A fault gets its place in the party file.
    pub(crate) fn read_party<T>(&self, read: impl FnOnce(&PartySheet) -> Result<T, SheetFault>) -> Result<T, Error> {
        let (sheet, text) = self.sheet()?;
        read(&sheet).map_err(|fault| {
            let mut diagnostic = Diagnostic::error(fault.to_string());
            if let (Some(file), Some(text)) = (&self.party_file, &text) {
                diagnostic = diagnostic.at(place_in_toml(&file.display().to_string(), text, &fault.path));
            }
            diagnostic.into()
        })
    }

    /// A new campaign with the set-up's party. `suited_level` is for a party that gives no level.
    pub(crate) fn campaign(&self, system: &dyn GameSystem, suited_level: u8) -> Result<Campaign, Error> {
        let mut party = self.read_party(|sheet| system.new_party(sheet, suited_level))?;
        for name in &self.gifts {
            let with_gift = system.give(&party.unwrap_or_default(), name);
            let with_gift = with_gift.map_err(|refusal| Error::usage(format!("--give: {refusal}")))?;
            party = Some(with_gift.into());
        }
        Ok(Campaign { party, ..Campaign::default() })
    }
}

fn parse_party_file(file: &Path, text: &str) -> Result<PartySheet, Error> {
    let shown = file.display().to_string();
    if text.trim().is_empty() {
        return Err(Diagnostic::error(format!("the party file `{shown}` is empty")).into());
    }
    if text.starts_with('{') {
        let fault = Diagnostic::error(format!("`{shown}` is JSON, and a party file is TOML"));
        return Err(fault.help("if it is a save, give it to `fight` or `walk` with --save").into());
    }
    Ok(parse_toml(&shown, text)?)
}

pub(crate) fn check_level(level: Option<u8>) -> Result<(), Error> {
    match level {
        Some(level) if !limits::LEVELS.contains(&level) => {
            Err(Error::usage(format!("there is no level {level}; levels run from 1 to {}", limits::LEVELS.end())))
        }
        _ => Ok(()),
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
        self.opening_at(setup, None)
    }

    /// Opens `setup` again after a reload. A level that `setup` left open stays as it was in `earlier`, and so does a
    /// campaign that came from a save.
    pub(crate) fn reopening(&self, setup: &Setup, earlier: &Opening) -> Result<Opening, Error> {
        let opening = self.opening_at(setup, Some(earlier.suited_level))?;
        let campaign = if earlier.resumed { earlier.campaign.clone() } else { opening.campaign };
        Ok(Opening { campaign, resumed: earlier.resumed, ..opening })
    }

    fn opening_at(&self, setup: &Setup, suited_level: Option<u8>) -> Result<Opening, Error> {
        let lineup = self.world().find_fight(&setup.fight, self.world().main.as_deref()).map_err(Error::usage)?;
        let suited_level = suited_level.unwrap_or(lineup.suited_level);
        let campaign = setup.campaign(lineup.system(), suited_level)?;
        // A fight that brings its own party still takes the level of a party file.
        let asked_level = if campaign.party.is_some() { setup.level } else { setup.written_level()? };
        // A player may keep the openings that it has studied, so the opening must not keep the player.
        let kept_setup = Some(Arc::new(Setup { player: None, ..setup.clone() }));
        Ok(Opening {
            suited_level,
            asked_level,
            setup: kept_setup,
            ..Opening::new(setup.fight.clone(), lineup, campaign)
        })
    }
}
