//! A campaign kept in a file from one command to the next.
//!
//! The file is JSON, because `storage` is, and because JSON that is cut short never parses.

mod absent;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::absent::Absent;
use super::sheet::SheetFault;
use super::{Campaign, Error, FileKind, Game, HeroSheet, Output, PartySheet, Progress, Setup};
use crate::pack::{Diagnostic, Place, read_text_within};
use crate::retail::{Named, Party, Who};
use crate::script::Storage;

const FORMAT: &str = "bosswright save";
const VERSION: u64 = 1;
const MAX_BYTES: usize = 64 << 20;

/// What every version of the format begins with.
#[derive(Deserialize)]
#[serde(expecting = "a save")]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    format: String,
    version: u64,
    /// Null until a fight under the retail rules. The key itself must be there.
    #[serde(deserialize_with = "Option::deserialize")]
    party: Option<PartySheet>,
    progress: Progress,
    storage: Storage,
}

/// No other command can open the file until this is stored or dropped.
pub(crate) struct Save {
    path: PathBuf,
    output: Output,
    /// The file as it was read, if there was one.
    text: Option<String>,
    contents: Contents,
    absent: Absent,
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("the save `{}` {cause}", path.display()))
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    refusal(path, format_args!("is damaged: {cause}"))
        .help("it has been left as it is: mend it, or give --save another file")
}

fn read(path: &Path) -> Result<Option<String>, Diagnostic> {
    let is_missing = path.try_exists().is_ok_and(|exists| !exists);
    (!is_missing).then(|| read_text_within(path, &path.display().to_string(), MAX_BYTES)).transpose()
}

fn holds_null(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_null),
        Value::Object(fields) => fields.values().any(holds_null),
        other => other.is_null(),
    }
}

impl Contents {
    fn empty() -> Contents {
        let (progress, storage) = Default::default();
        Contents { format: FORMAT.to_owned(), version: VERSION, party: None, progress, storage }
    }

    fn parse(path: &Path, text: &str) -> Result<Contents, Diagnostic> {
        if text.trim().is_empty() {
            return Err(damaged(path, "it is empty"));
        }
        let located = |error: serde_json::Error| {
            let place = Place::from_line(&path.display().to_string(), text, error.line(), Some(error.column()));
            if error.is_eof() { damaged(path, "it is cut short") } else { damaged(path, error) }.at(place)
        };
        let header: Header = serde_json::from_str(text).map_err(located)?;
        match (header.format.as_deref(), header.version) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(newer)) if newer > VERSION => {
                let cause = format!("is too new: its format version is {newer}, and this program reads {VERSION}");
                return Err(refusal(path, cause).help("update Bosswright; the save has been left as it is"));
            }
            (Some(FORMAT), _) => return Err(damaged(path, "it has no valid `version`")),
            _ => return Err(damaged(path, format_args!("its `format` is not \"{FORMAT}\""))),
        }
        let contents: Contents = serde_json::from_str(text).map_err(located)?;
        contents.flaw().map_or(Ok(contents), |flaw| Err(damaged(path, flaw)))
    }

    /// A party file may leave these to the level, but in a save a gap means that something was lost.
    fn flaw(&self) -> Option<String> {
        let is_table = |value: &Value| (value.is_object() || value.is_array()) && !holds_null(value);
        if let Some((pack, _)) = self.storage.iter().find(|(_, value)| !is_table(value)) {
            return Some(format!("storage.{pack} is not a table, or holds a null"));
        }
        let party = self.party.as_ref()?;
        if party.heroes.is_empty() || party.bag.is_none() {
            return Some("the party lacks its `heroes` or its `bag`".to_owned());
        }
        let (seat, key) = party.heroes.iter().enumerate().find_map(|(seat, hero)| Some((seat, hero.first_gap()?)))?;
        Some(format!("party.heroes[{seat}] has no `{key}`"))
    }
}

impl Save {
    /// Reads a save. A file that is not there is a campaign yet to begin. `on_wait` runs if another command has it.
    pub(crate) fn open(path: &Path, on_wait: impl FnOnce()) -> Result<Save, Diagnostic> {
        // Parsing tells a save from any other file, and says more about what is wrong.
        let output = Output::claim(path, FileKind { noun: "a save", recognises: |_| true }, on_wait)
            .or_else(|refusal| read(path).and(Err(refusal)))?;
        let text = read(path)?;
        let contents = text.as_ref().map_or_else(|| Ok(Contents::empty()), |text| Contents::parse(path, text))?;
        Ok(Save { path: path.to_owned(), output, text, contents, absent: Absent::default() })
    }

    pub(crate) fn output(&self) -> &Output {
        &self.output
    }

    pub(crate) fn has_party(&self) -> bool {
        self.contents.party.is_some()
    }

    pub(crate) fn storage(&self) -> &Storage {
        &self.contents.storage
    }

    /// The names in the party that no loaded pack defines.
    pub(crate) fn absent_names(&self) -> Vec<&str> {
        self.absent.names()
    }

    fn party(&mut self, game: &Game) -> Result<Option<Party>, Diagnostic> {
        let Some(mut sheet) = self.contents.party.clone() else { return Ok(None) };
        self.absent = Absent::take_from(&mut sheet, game.world());
        let party = sheet.resolve_under(game.world(), 1, Some(&self.contents.progress));
        party.map(Some).map_err(|SheetFault { path, message }| damaged(&self.path, format!("party.{path}: {message}")))
    }

    /// The saved campaign. If it has no party yet, it gets the one of `setup`, by default of level `suited`.
    pub(crate) fn resume(&mut self, game: &Game, setup: &Setup, suited: u8) -> Result<Campaign, Error> {
        let party = match self.party(game)? {
            Some(party) => party,
            None => setup.party_under(game, suited, Some(&self.contents.progress))?,
        };
        Ok(Campaign { party, progress: self.contents.progress.clone(), storage: self.contents.storage.clone() })
    }

    /// Starts over with the party of `setup`, whose heroes keep the arts and spells that they had learned.
    pub(crate) fn start_over(&mut self, game: &Game, setup: &Setup, suited: u8) -> Result<(), Error> {
        self.party(game)?;
        let Some(veterans) = self.contents.party.take() else {
            return Err(refusal(&self.path, "has no party to start a New Game+ with").into());
        };
        let roster = veterans.heroes.iter().map(|hero| HeroSheet { name: hero.name.clone(), ..HeroSheet::default() });
        let mut setup = setup.clone();
        setup.party = Some(PartySheet { heroes: roster.collect(), ..PartySheet::default() });
        let mut sheet =
            PartySheet::of(&game.world().content, &setup.party_under(game, suited, Some(&Progress::default()))?);
        for veteran in veterans.heroes {
            let Some(hero) = sheet.heroes.iter_mut().find(|hero| Who::find(&hero.name) == Who::find(&veteran.name))
            else {
                return Err(Error::usage(format!("the new party lacks {}, whose arts would be lost", veteran.name)));
            };
            hero.inherit(veteran);
        }
        self.contents = Contents { party: Some(sheet), ..Contents::empty() };
        Ok(())
    }

    /// Replaces the file with `campaign`.
    pub(crate) fn store(mut self, game: &Game, campaign: Campaign) -> Result<(), Diagnostic> {
        let mut sheet = PartySheet::of(&game.world().content, &campaign.party);
        std::mem::take(&mut self.absent).return_to(&mut sheet);
        (self.contents.party, self.contents.progress) = (Some(sheet), campaign.progress);
        self.store_storage(campaign.storage)
    }

    /// Replaces the file, with nothing changed but `storage`.
    pub(crate) fn store_storage(mut self, storage: Storage) -> Result<(), Diagnostic> {
        let unwritten = |cause: &dyn std::fmt::Display| refusal(&self.path, format_args!("was not written: {cause}"));
        self.contents.storage = storage;
        let text = serde_json::to_string_pretty(&self.contents).map_err(|error| unwritten(&error))? + "\n";
        if text.len() > MAX_BYTES {
            return Err(unwritten(&format_args!("it would pass the limit of {} MiB", MAX_BYTES >> 20)));
        }
        if read(&self.path)? != self.text {
            return Err(unwritten(&"something else changed it while this command ran"));
        }
        self.output.write(&text).map(drop)
    }
}
