//! A campaign kept in a file from one command to the next.
//!
//! The file is JSON, because `storage` is, and because JSON that is cut short never parses.

mod absent;
mod data;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use self::absent::{Absent, Belongings};
use super::campaign::is_table;
use super::system::GameSystem;
use super::{Campaign, Error, Fight, FileKind, Opening, Output, PartySheet, Progress, Setup};
use crate::battle::Outcome;
use crate::pack::{Diagnostic, Place, read_text_within};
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
    /// That of the last game to keep one, and null until then. The key itself must be there.
    #[serde(deserialize_with = "Option::deserialize")]
    party: Option<PartySheet>,
    /// Those of other games.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_parties: Vec<PartySheet>,
    progress: Progress,
    storage: Storage,
}

/// No other command can open the file until this is stored, unlocked or dropped.
pub(crate) struct Save {
    /// For one that a host gave as data, only a name for messages.
    path: PathBuf,
    is_file: bool,
    /// The lock, while it is held.
    output: Option<Output>,
    /// The file as it was last read or written, if there was one.
    text: Option<String>,
    contents: Contents,
    absent: Absent,
}

/// What to do to a saved party before it plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ResumeOptions {
    /// Fill its HP and MP.
    pub(crate) rest: bool,
    /// Start over with the party of the set-up, keeping only the arts and spells learned.
    pub(crate) new_game_plus: bool,
}

/// What a game system is asked when a save is resumed.
pub(crate) struct ResumeRequest<'a> {
    pub(crate) path: &'a Path,
    /// Describes the party of a new campaign.
    pub(crate) setup: &'a Setup,
    /// The level of a new party that gives none.
    pub(crate) suited_level: u8,
    pub(crate) options: ResumeOptions,
}

impl ResumeRequest<'_> {
    pub(crate) fn refusal(&self, cause: &str) -> Diagnostic {
        refusal(self.path, cause)
    }

    /// What to tell the player about a party of this level.
    pub(crate) fn note(&self, is_new: bool, level: u8) -> Option<String> {
        let path = self.path.display();
        if is_new {
            return Some(format!("a new campaign begins at level {level} in {path}"));
        }
        let unused = format!("--level and --party are not used: {path} has a party, of level {level}");
        self.setup.describes_party().then_some(unused)
    }

    pub(crate) fn damaged(&self, cause: impl std::fmt::Display) -> Diagnostic {
        damaged(self.path, cause)
    }
}

/// A game system's answer to a [`ResumeRequest`].
#[derive(Default)]
pub(crate) struct Resumed {
    pub(crate) campaign: Campaign,
    pub(crate) absent: Absent,
    /// For the player.
    pub(crate) notes: Vec<String>,
}

fn claim(path: &Path, on_wait: impl FnOnce()) -> Result<Output, Diagnostic> {
    // Parsing tells a save from any other file, and says more about what is wrong.
    Output::claim(path, FileKind { noun: "a save", recognises: |_| true }, on_wait)
        .or_else(|refusal| read(path).and(Err(refusal)))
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

impl Contents {
    fn empty() -> Contents {
        let (progress, storage) = Default::default();
        Contents {
            format: FORMAT.to_owned(),
            version: VERSION,
            party: None,
            other_parties: Vec::new(),
            progress,
            storage,
        }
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
        if let Some((pack, _)) = self.storage.iter().find(|(_, value)| !is_table(value)) {
            return Some(format!("storage.{pack} is not a table, or holds a null"));
        }
        self.parties().find_map(|party| {
            if party.heroes.is_empty() || party.bag.is_none() {
                return Some("the party lacks its `heroes` or its `bag`".to_owned());
            }
            let gaps = party.heroes.iter().map(|hero| hero.first_gap(party.ruleset.is_some()));
            gaps.enumerate().find_map(|(seat, gap)| Some(format!("party.heroes[{seat}] has no `{}`", gap?)))
        })
    }

    fn parties(&self) -> impl Iterator<Item = &PartySheet> {
        self.party.iter().chain(&self.other_parties)
    }
}

impl Save {
    /// Reads a save. A file that is not there is a campaign yet to begin. `on_wait` runs if another command has it.
    pub(crate) fn open(path: &Path, on_wait: impl FnOnce()) -> Result<Save, Diagnostic> {
        let output = Some(claim(path, on_wait)?);
        let text = read(path)?;
        let contents = text.as_ref().map_or_else(|| Ok(Contents::empty()), |text| Contents::parse(path, text))?;
        Ok(Save { path: path.to_owned(), is_file: true, output, text, contents, absent: Absent::default() })
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.is_file.then_some(&self.path)
    }

    /// Lets other commands have the file. Storing locks it again, and refuses if one of them changed it.
    pub(crate) fn unlock(&mut self) {
        self.output = None;
    }

    /// Whether this holds the lock of the file at `path`.
    pub(crate) fn has_locked(&self, path: &Path) -> bool {
        self.output.as_ref().is_some_and(|output| output.is_for(path))
    }

    /// Puts the saved campaign into `opening`, which `setup` gave. Returns notes for the player.
    pub(crate) fn resume_fight(
        &mut self,
        opening: &mut Opening,
        setup: &Setup,
        options: ResumeOptions,
    ) -> Result<Vec<String>, Error> {
        let (campaign, notes) = self.resume(opening.lineup.system(), setup, opening.suited_level, options)?;
        (opening.campaign, opening.resumed) = (campaign, true);
        Ok(notes)
    }

    /// The saved campaign, and notes for the player. If it has no party yet, it gets the one of `setup`.
    pub(crate) fn resume(
        &mut self,
        system: &dyn GameSystem,
        setup: &Setup,
        suited_level: u8,
        options: ResumeOptions,
    ) -> Result<(Campaign, Vec<String>), Error> {
        if !setup.gifts.is_empty() {
            return Err(Error::usage("--give cannot go with a save, which would keep the gift for good"));
        }
        let Contents { progress, storage, .. } = self.contents.clone();
        let party = self.contents.parties().find(|party| system.owns(party));
        let party = party.cloned().map(Into::into);
        let request = ResumeRequest { path: &self.path, setup, suited_level, options };
        let Resumed { campaign, absent, mut notes } = system.resume(Campaign { party, progress, storage }, &request)?;
        let names = absent.names();
        if !names.is_empty() {
            notes.push(format!("kept in the save, but not in play: {}", names.join(", ")));
        }
        self.absent = absent;
        Ok((campaign, notes))
    }

    /// Stores what `fight` hands on, which before its end or after a fault is nothing. Returns notes for the player.
    pub(crate) fn store_fight(&mut self, fight: &Fight, on_wait: impl FnOnce()) -> Result<Vec<String>, Error> {
        let Some(campaign) = fight.campaign_after() else { return Ok(Vec::new()) };
        self.store(campaign, on_wait)?;
        let note = fight.system().facts().saved_defeat_note.filter(|_| fight.outcome() == Some(Outcome::Defeat));
        Ok(note.into_iter().map(str::to_owned).collect())
    }

    /// Replaces the file with `campaign`, and unlocks it. `on_wait` runs if another command has it.
    pub(crate) fn store(&mut self, campaign: Campaign, on_wait: impl FnOnce()) -> Result<(), Diagnostic> {
        let output = self.output.take().map_or_else(|| claim(&self.path, on_wait), Ok)?;
        let unwritten = |cause: &dyn std::fmt::Display| refusal(&self.path, format_args!("was not written: {cause}"));
        let contents = self.contents_of(campaign);
        let text = serde_json::to_string_pretty(&contents).map_err(|error| unwritten(&error))? + "\n";
        if text.len() > MAX_BYTES {
            return Err(unwritten(&format_args!("it would pass the limit of {} MiB", MAX_BYTES >> 20)));
        }
        if read(&self.path)? != self.text {
            return Err(unwritten(&"something else changed it while this command ran"));
        }
        output.write(&text)?;
        (self.text, self.contents) = (Some(text), contents);
        Ok(())
    }
}
