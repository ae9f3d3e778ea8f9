//! A save that is held in memory: read once from a file, given by a host as data, or handed on by a fight.

use std::path::Path;

use serde_json::{Value, json};

use super::{Absent, Contents, Save, read, refusal};
use crate::engine::{Campaign, PartySheet};
use crate::pack::Diagnostic;

/// What messages call a save that has no file.
const NAME: &str = "campaign";

impl Save {
    /// A campaign yet to begin, with no file.
    pub(crate) fn empty() -> Save {
        let (contents, absent) = (Contents::empty(), Absent::default());
        Save { path: NAME.into(), is_file: false, output: None, text: None, contents, absent }
    }

    pub(crate) fn from_data(data: &Value) -> Result<Save, Diagnostic> {
        let parsed = Contents::parse(Path::new(NAME), &format!("{data:#}"));
        let contents = parsed.map_err(|fault| Diagnostic::error(fault.message))?;
        Ok(Save { contents, ..Save::empty() })
    }

    /// Reads a file that must be there, and takes no lock.
    pub(crate) fn read_only(path: &Path) -> Result<Save, Diagnostic> {
        let missing = || refusal(path, "does not exist").help("`fight --save FILE` begins one");
        let contents = Contents::parse(path, &read(path)?.ok_or_else(missing)?)?;
        Ok(Save { path: path.to_owned(), contents, ..Save::empty() })
    }

    /// What its file would hold.
    pub(crate) fn to_data(&self) -> Value {
        json!(self.contents)
    }

    /// The same without the lock.
    pub(crate) fn copy(&self) -> Save {
        let (path, text) = (self.path.clone(), self.text.clone());
        let (contents, absent) = (self.contents.clone(), self.absent.clone());
        Save { path, is_file: self.is_file, output: None, text, contents, absent }
    }

    /// A copy that holds `campaign`, which is not yet written.
    pub(crate) fn holding(&self, campaign: Campaign) -> Save {
        Save { contents: self.contents_of(campaign), absent: Absent::default(), ..self.copy() }
    }

    /// The same campaign, to be stored in the file at `path`, which must be a save if it is there.
    pub(crate) fn moved_to(&self, path: &Path) -> Result<Save, Diagnostic> {
        Ok(Save { contents: self.contents.clone(), absent: self.absent.clone(), ..Save::open(path, || {})? })
    }

    pub(super) fn contents_of(&self, campaign: Campaign) -> Contents {
        let Campaign { party, progress, storage } = campaign;
        let mut party = party.as_deref().cloned();
        party.iter_mut().for_each(|party| self.absent.clone().return_to(party));
        let party = party.or_else(|| self.contents.party.clone());
        let is_other = |saved: &&PartySheet| party.as_ref().is_none_or(|party| party.ruleset != saved.ruleset);
        let other_parties = self.contents.parties().filter(is_other).cloned().collect();
        Contents { party, other_parties, progress, storage, ..Contents::empty() }
    }
}
