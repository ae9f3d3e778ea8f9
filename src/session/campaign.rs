//! Where a fight's campaign comes from, and where its result goes.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::opening::OpenFight;
use super::{Session, Start, Written};
use crate::engine::{Error, ResumeOptions, Save};

const NOT_OVER: &str = "a fight hands on its campaign once it is over; `suspend` keeps one in progress";

impl Start {
    pub(super) fn names_campaign(&self) -> bool {
        self.save.is_some() || self.campaign.is_some() || self.carry
    }
}

impl OpenFight {
    /// The campaign after the fight, with whatever the loaded packs could not play.
    pub(super) fn handed_on(&self) -> Result<Save, Error> {
        let campaign = self.fight.campaign_after().ok_or_else(|| Error::usage(NOT_OVER))?;
        let no_save = Save::empty();
        Ok(self.save.as_ref().unwrap_or(&no_save).holding(campaign, self.fight.system()))
    }

    /// Writes what the fight hands on to its own save, or to `other_file`. Returns notes for the player.
    fn store(&mut self, other_file: Option<&Path>) -> Result<Vec<String>, Error> {
        let mut no_save = Save::empty();
        let save = self.save.as_mut().unwrap_or(&mut no_save);
        match other_file {
            Some(file) => save.store_fight_in(file, &self.fight),
            None => save.store_fight(&self.fight, || {}),
        }
    }
}

/// A session may stay open for hours, so it locks a save only while reading or writing it.
pub(super) fn read_save(file: &Path) -> Result<Save, Error> {
    let mut save = Save::open(file, || {})?;
    save.unlock();
    Ok(save)
}

fn is_same_file(file: &Path, other: &Path) -> bool {
    file == other || same_file::is_same_file(file, other).unwrap_or(false)
}

impl Session {
    /// The campaign named in `start`, or else the default save. A restart does not use the default.
    pub(super) fn campaign_to_resume(
        &self,
        start: &Start,
        is_restart: bool,
    ) -> Result<Option<(Save, ResumeOptions)>, Error> {
        let mut options = ResumeOptions { rest: start.rest, ..ResumeOptions::default() };
        let save = match (&start.save, &start.campaign, start.carry) {
            (None, None, false) => match &self.defaults.save {
                Some((file, rests)) if !is_restart => {
                    options.rest |= rests;
                    read_save(file)?
                }
                _ if start.rest => return Err(Error::usage("`rest` goes with `save`, `campaign` or `carry`")),
                _ => return Ok(None),
            },
            (Some(file), None, false) => read_save(file)?,
            (None, _, _) if start.party.is_some() => {
                return Err(Error::usage("a campaign has its own party, so leave out `party`"));
            }
            (None, Some(data), false) => self.campaign_from_data(data)?,
            (None, None, true) if self.open.is_none() && self.interlude.is_none() => {
                return Err(Error::usage("there is no fight to `carry` on from"));
            }
            (None, None, true) => self.present_campaign()?,
            _ => return Err(Error::usage("give only one of `save`, `campaign` and `carry`")),
        };
        Ok(Some((save, options)))
    }

    pub(super) fn campaign_from_data(&self, data: &Value) -> Result<Save, Error> {
        let mut save = Save::from_data(data)?;
        if let Ok(present) = self.present_campaign() {
            save.succeed(&present);
        } else if let Some(begun_from) = self.open.as_ref().and_then(|open| open.save.as_ref()) {
            save.succeed(begun_from);
        }
        Ok(save)
    }

    /// The campaign as it is between fights, or else as the finished fight has left it.
    pub(super) fn present_campaign(&self) -> Result<Save, Error> {
        match (&self.interlude, &self.open) {
            (Some(interlude), _) => Ok(interlude.handed_on()),
            (None, Some(open)) => open.handed_on(),
            (None, None) => Err(Error::usage(self.defaults.no_fight)),
        }
    }

    /// Writes the present campaign to `file`, or else to the save that it came from.
    pub(super) fn save(&mut self, file: Option<PathBuf>) -> Result<Written, Error> {
        let own_file = self.present_campaign()?.file().map(PathBuf::from);
        let Some(file) = file.or(own_file.clone()) else {
            return Err(Error::usage("this fight did not `start` from a `save`, so name the `file`"));
        };
        let is_own_file = own_file.is_some_and(|own_file| is_same_file(&own_file, &file));
        let other_file = if is_own_file { None } else { Some(&*file) };
        let replaced = file.exists();
        self.remarks.notes = match &mut self.interlude {
            Some(interlude) => interlude.store(other_file)?,
            None => self.open()?.store(other_file)?,
        };
        Ok(Written { file, replaced })
    }
}
