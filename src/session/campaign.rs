//! Where a fight's campaign comes from, and where its result goes.

use std::path::PathBuf;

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
        Ok(self.save.as_ref().unwrap_or(&Save::empty()).holding(campaign))
    }
}

impl Session {
    /// The campaign that `start` names or, unless it begins the open fight `again` as it was, the default one.
    pub(super) fn campaign_to_resume(
        &self,
        start: &Start,
        again: bool,
    ) -> Result<Option<(Save, ResumeOptions)>, Error> {
        let open = |file: &PathBuf| {
            let mut save = Save::open(file, || {})?;
            save.unlock();
            Ok::<_, Error>(save)
        };
        let default = self.defaults.save.as_ref().filter(|_| !again && !start.names_campaign());
        let save = match (start.save.as_ref().or(default.map(|(file, _)| file)), &start.campaign, start.carry) {
            (None, None, false) if start.rest => {
                return Err(Error::usage("`rest` goes with `save`, `campaign` or `carry`"));
            }
            (None, None, false) => return Ok(None),
            (Some(file), None, false) => open(file)?,
            (None, ..) if start.party.is_some() => {
                return Err(Error::usage("a campaign has its own party, so leave out `party`"));
            }
            (None, Some(data), false) => Save::from_data(data)?,
            (None, None, true) => {
                self.open.as_ref().ok_or_else(|| Error::usage("there is no fight to `carry` on from"))?.handed_on()?
            }
            _ => return Err(Error::usage("give only one of `save`, `campaign` and `carry`")),
        };
        let rest = start.rest || default.is_some_and(|(_, rest)| *rest);
        Ok(Some((save, ResumeOptions { rest, ..ResumeOptions::default() })))
    }

    pub(super) fn save(&mut self, file: Option<PathBuf>) -> Result<Written, Error> {
        let open = self.open()?;
        open.fight.outcome().ok_or_else(|| Error::usage(NOT_OVER))?;
        let own = open.save.as_ref().and_then(Save::file);
        let no_file = || Error::usage("this fight did not `start` from a `save`, so name the `file`");
        let file = file.or(own.map(PathBuf::from)).ok_or_else(no_file)?;
        let is_own = own.is_some_and(|own| own == file || same_file::is_same_file(own, &file).unwrap_or(false));
        let replaced = file.exists();
        self.remarks.notes = match &mut open.save {
            Some(save) if is_own => save.store_fight(&open.fight, || {})?,
            save => save.as_ref().unwrap_or(&Save::empty()).moved_to(&file)?.store_fight(&open.fight, || {})?,
        };
        Ok(Written { file, replaced })
    }
}
