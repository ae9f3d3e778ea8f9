//! What to fight, and with whom.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::route::Arriving;
use super::sheet::SheetFault;
use super::system::GameSystem;
use super::{
    Arena, ArenaOptions, Campaign, Error, Flags, Game, Opening, PartyChanges, PartySheet, PlayerChoice, Progress,
    ResumeOptions, Save,
};
use crate::pack::{Diagnostic, limits, parse_toml, place_in_toml, read_text};

/// A fight and its party. With nothing more said, the party is the game's usual heroes, at a level that suits the fight.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Setup {
    pub(crate) fight: String,
    pub(crate) level: Option<u8>,
    pub(crate) party_file: Option<PathBuf>,
    pub(crate) party: Option<PartySheet>,
    pub(crate) party_changes: PartyChanges,
    /// A save to take the campaign from, which is never written, and whether its party rests first.
    pub(crate) save: Option<(PathBuf, bool)>,
    /// A route by which each seed's party arrives.
    pub(crate) arriving: Option<Arc<Arriving>>,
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
        if let Some((file, rests)) = &self.save {
            flags.push(("save", file.display().to_string()));
            if *rests {
                flags.push(("rest", String::new()));
            }
        }
        if let Some(arriving) = &self.arriving {
            flags.push(("arriving", arriving.route.clone()));
        }
        for name in &self.gifts {
            flags.push(("give", name.clone()));
        }
        if let Some(file) = &self.script_file {
            flags.push(("setup", file.display().to_string()));
        }
        flags
    }

    /// The flags that have the same player give the orders.
    pub(crate) fn player_flags(&self) -> Flags {
        let policy = self.policy.iter().map(|name| ("policy", name.clone()));
        policy.chain(self.player.iter().map(|player| ("player", player.flag_value()))).collect()
    }

    /// This set-up's party and player, in another fight.
    pub(crate) fn of(self, fight: String) -> Setup {
        Setup { fight, ..self }
    }

    /// This set-up, with `party` in place of any party file.
    pub(crate) fn with_party(self, party: PartySheet) -> Setup {
        Setup { party: Some(party), party_file: None, ..self }
    }

    /// This set-up, with `party` unless it has a party file.
    pub(crate) fn or_party(mut self, party: &PartySheet) -> Setup {
        if self.party_file.is_none() {
            self.party = Some(party.clone());
        }
        self
    }

    /// Whether the party comes from a save or by a route, and so has no other level than its own.
    pub(crate) fn has_played_party(&self) -> bool {
        self.save.is_some() || self.arriving.is_some()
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
        self.party_changes.choose_heroes(&mut sheet);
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
        let party = self.read_party(|sheet| system.new_party(sheet, suited_level))?;
        let mut campaign = Campaign { party, ..Campaign::default() };
        give_all(&self.gifts, system, &mut campaign)?;
        if let Some(party) = &mut campaign.party
            && self.party_changes.changes_outfit()
        {
            *party = self.party_changes.outfit(system, party, suited_level)?;
        }
        Ok(campaign)
    }

    /// The campaign of the set-up's save, or else one whose story has just begun, so that every gate is still shut.
    /// Also returns notes for the user.
    pub(crate) fn story_campaign(
        &self,
        system: &dyn GameSystem,
        suited_level: u8,
    ) -> Result<(Campaign, Vec<String>), Error> {
        let (mut campaign, notes) = match &self.save {
            Some((file, rests)) => {
                let options = ResumeOptions { rest: *rests, ..ResumeOptions::default() };
                Save::read_only(file)?.resume(system, &Setup::default(), suited_level, options)?
            }
            None => {
                let party =
                    self.read_party(|sheet| system.read_party(sheet, suited_level, Some(&Progress::default())))?;
                (Campaign { party, ..Campaign::default() }, Vec::new())
            }
        };
        give_all(&self.gifts, system, &mut campaign)?;
        Ok((campaign, notes))
    }
}

/// Adds each of `--give`'s spells and items to the campaign's party.
pub(super) fn give_all(gifts: &[String], system: &dyn GameSystem, campaign: &mut Campaign) -> Result<(), Error> {
    for name in gifts {
        let with_gift = system.give(&campaign.party.take().unwrap_or_default(), name);
        let with_gift = with_gift.map_err(|refusal| Error::usage(format!("--give: {refusal}")))?;
        campaign.party = Some(with_gift.into());
    }
    Ok(())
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
    /// campaign that came from a save. Parties that arrive by a route walk it again.
    pub(crate) fn reopening(&self, setup: &Setup, earlier: &Opening) -> Result<Opening, Error> {
        let opening = self.opening_at(setup, Some(earlier.suited_level))?;
        if !earlier.resumed || earlier.arrivals.is_some() {
            return Ok(opening);
        }
        Ok(Opening { campaign: earlier.campaign.clone(), resumed: true, arrivals: None, ..opening })
    }

    fn opening_at(&self, setup: &Setup, suited_level: Option<u8>) -> Result<Opening, Error> {
        let lineup = self.world().find_fight(&setup.fight, self.world().main.as_deref()).map_err(Error::usage)?;
        let suited_level = suited_level.unwrap_or(lineup.suited_level);
        // A player may keep the openings that it has studied, so the opening must not keep the player.
        let kept_setup = Some(Arc::new(Setup { player: None, ..setup.clone() }));
        let mut opening = Opening::new(setup.fight.clone(), Arc::clone(&lineup), Campaign::default());
        opening.suited_level = suited_level;
        opening.setup = kept_setup;
        if let Some(arriving) = &setup.arriving {
            arriving.at(self, &opening, &setup.gifts)?.put_in(&mut opening)?;
        } else if setup.save.is_some() {
            (opening.campaign, opening.notes) = setup.story_campaign(lineup.system(), suited_level)?;
            opening.resumed = true;
        } else {
            opening.campaign = setup.campaign(lineup.system(), suited_level)?;
            // A fight that brings its own party still takes the level of a party file.
            opening.asked_level = if opening.campaign.party.is_some() { setup.level } else { setup.written_level()? };
        }
        Ok(opening)
    }
}
