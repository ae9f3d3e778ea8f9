//! A campaign kept from one fight to the next: in a file, or in memory for a host.
//!
//! A save outlives the packs that it was played with. Say that a patch removes the hero `bo` and the item `herb`:
//!
//! ```text
//! the file          heroes: ann, bo, cy    bag: herb 2, hide 1
//!   Save::resume    heroes: ann, cy        bag: hide 1            set aside: bo in seat 1, herb 2
//!   the fight       heroes: ann, cy        bag: hide 2
//!   Save::store     heroes: ann, bo, cy    bag: herb 2, hide 2
//! ```
//!
//! | File | Job |
//! |---|---|
//! | `contents.rs` | the JSON format, and what makes a save damaged |
//! | `questions.rs` | what a game is asked, so that the rest holds for every game |
//! | `resume.rs` | the party to play on with: a new campaign, a saved one, a rest, New Game+ |
//! | `renames.rs` | following a pack's `renamed` |
//! | `fit.rs`, `gear.rs` | parting a saved party into what the loaded packs can play and what sits out |
//! | `set_aside.rs` | what sits out, and putting it back |
//! | `storing.rs` | writing a file without losing what the file held |

mod contents;
mod fit;
mod gear;
mod questions;
mod renames;
mod resume;
mod set_aside;
mod storing;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::contents::{Contents, MAX_BYTES};
pub(super) use self::gear::{stow, take_off_surplus};
pub(crate) use self::questions::{GearSlot, SaveQuestions, Standing, Thing};
pub(crate) use self::renames::follow_renames;
pub(crate) use self::resume::ResumeOptions;
use self::set_aside::SetAside;
use super::system::GameSystem;
use super::{Campaign, FileKind, Output, PartySheet, Progress};
use crate::pack::{Diagnostic, read_text_within};

/// What messages call a save that has no file.
const NAME_WITHOUT_FILE: &str = "campaign";

/// Any file may be claimed. Parsing then tells a save from another file, and says more about what is wrong.
const FILE_KIND: FileKind = FileKind { noun: "a save", recognises: |_| true };

/// A campaign as it was last read or written. While a save holds its file's lock, no other command can open the file.
pub(crate) struct Save {
    /// For a save that has no file, only a name for messages.
    path: PathBuf,
    is_file: bool,
    lock: Option<Output>,
    /// The file as it was last read or written. `None` if there was no file.
    text: Option<String>,
    contents: Contents,
    /// The part of the saved party that the last [`Save::resume`] left out of play.
    set_aside: SetAside,
    lineage: Lineage,
    /// Notes may name the command line's flags, which mean nothing to a host.
    is_for_command_line: bool,
}

/// What is known of a campaign's past, to judge whether a file may be replaced with the campaign.
#[derive(Clone, Default)]
struct Lineage {
    /// The digests of earlier states of this campaign. Replacing one of those loses nothing.
    ancestors: BTreeSet<String>,
    /// The campaign came as data or from a suspended fight, so it may be an old copy of any file.
    is_detached: bool,
    /// The digests of the saves that this session read or wrote before the campaign came as data.
    seen_in_session: BTreeSet<String>,
}

/// What a suspended fight must keep of its save, besides [`Save::to_data`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Bookmark {
    ancestors: BTreeSet<String>,
    set_aside: SetAside,
}

impl Save {
    /// A campaign yet to begin, with no file.
    pub(crate) fn empty() -> Save {
        Save {
            path: NAME_WITHOUT_FILE.into(),
            is_file: false,
            lock: None,
            text: None,
            contents: Contents::empty(),
            set_aside: SetAside::default(),
            lineage: Lineage::default(),
            is_for_command_line: false,
        }
    }

    /// Locks a save and reads it. A missing file is a campaign yet to begin. `on_wait` runs if another command has
    /// the lock.
    pub(crate) fn open(path: &Path, on_wait: impl FnOnce()) -> Result<Save, Diagnostic> {
        let lock = claim(path, on_wait)?;
        let mut save = Save { path: path.to_owned(), is_file: true, lock: Some(lock), ..Save::empty() };
        save.text = read_if_present(path)?;
        if let Some(text) = &save.text {
            save.contents = Contents::parse(path, text)?;
            save.lineage.ancestors.insert(save.contents.digest());
        }
        Ok(save)
    }

    /// Reads a file for a command that will not write it. The file must be there, and is not locked.
    pub(crate) fn read_only(path: &Path) -> Result<Save, Diagnostic> {
        let Some(text) = read_if_present(path)? else {
            return Err(refusal(path, "does not exist").help("`fight --save FILE` begins one"));
        };
        let contents = Contents::parse(path, &text)?;
        Ok(Save { path: path.to_owned(), contents, ..Save::empty() }.for_command_line())
    }

    /// A campaign that a host gives, in the form of [`Save::to_data`].
    pub(crate) fn from_data(data: &Value) -> Result<Save, Diagnostic> {
        let contents = Contents::from_value(Path::new(NAME_WITHOUT_FILE), data.clone())?;
        let lineage = Lineage { ancestors: [contents.digest()].into(), is_detached: true, ..Lineage::default() };
        Ok(Save { contents, lineage, ..Save::empty() })
    }

    /// What the save's file would hold.
    pub(crate) fn to_data(&self) -> Value {
        json!(self.contents)
    }

    pub(crate) fn for_command_line(self) -> Save {
        Save { is_for_command_line: true, ..self }
    }

    /// Marks a campaign that has been away from this process, as a suspended fight's has.
    pub(crate) fn detached(mut self) -> Save {
        self.lineage.is_detached = true;
        self
    }

    /// Records that this campaign takes the place of `earlier` in one session. It may be `earlier` after a host's edit.
    pub(crate) fn succeed(&mut self, earlier: &Save) {
        if self.contents.digest() == earlier.contents.digest() {
            self.lineage.ancestors.extend(earlier.lineage.ancestors.iter().cloned());
        }
        self.lineage.seen_in_session.extend(earlier.lineage.ancestors.iter().cloned());
        self.lineage.seen_in_session.extend(earlier.lineage.seen_in_session.iter().cloned());
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        Bookmark { ancestors: self.lineage.ancestors.clone(), set_aside: self.set_aside.clone() }
    }

    /// Takes the place of [`Save::resume`] for a fight that was resumed before it was suspended.
    pub(crate) fn restore(&mut self, bookmark: Bookmark) {
        self.lineage.ancestors.extend(bookmark.ancestors);
        self.set_aside = bookmark.set_aside;
    }

    /// A copy that does not hold the lock.
    pub(crate) fn copy(&self) -> Save {
        Save {
            path: self.path.clone(),
            is_file: self.is_file,
            lock: None,
            text: self.text.clone(),
            contents: self.contents.clone(),
            set_aside: self.set_aside.clone(),
            lineage: self.lineage.clone(),
            is_for_command_line: self.is_for_command_line,
        }
    }

    /// A copy that holds `campaign`, which a fight of `system` has handed on. Nothing is written.
    pub(crate) fn holding(&self, campaign: Campaign, system: &dyn GameSystem) -> Save {
        let mut next = self.copy();
        next.contents = self.contents_with(campaign, system);
        next.set_aside = SetAside::default();
        // A first fight that began from no save had nowhere to record that its result was written to a file.
        if next.lineage.ancestors.is_empty() {
            next.lineage.ancestors.insert(next.contents.digest());
        }
        next
    }

    /// What to save after `campaign` was played: the campaign, what sat out, and the parties of other games.
    fn contents_with(&self, campaign: Campaign, system: &dyn GameSystem) -> Contents {
        let mut contents = self.contents.clone();
        contents.progress = campaign.progress;
        contents.storage = campaign.storage;
        if let Some(played) = campaign.party {
            let mut party = played.to_sheet();
            self.set_aside.return_to(&mut party);
            if party.known_heroes.is_none() && system.owns(&party) {
                party.known_heroes = system.usual_heroes();
            }
            contents.put_party(party);
        }
        contents
    }

    /// The party of this game as it is written, if the save has one.
    pub(crate) fn party_of(&self, system: &dyn GameSystem) -> Option<&PartySheet> {
        self.contents.parties().find(|party| system.owns(party))
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.contents.progress
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        if self.is_file { Some(&self.path) } else { None }
    }

    /// Lets other commands have the file. Storing locks the file again, and refuses if one of them changed it.
    pub(crate) fn unlock(&mut self) {
        self.lock = None;
    }

    /// Whether this save holds the lock of the file at `path`.
    pub(crate) fn has_locked(&self, path: &Path) -> bool {
        self.lock.as_ref().is_some_and(|lock| lock.is_for(path))
    }
}

fn claim(path: &Path, on_wait: impl FnOnce()) -> Result<Output, Diagnostic> {
    let claimed = Output::claim(path, FILE_KIND, on_wait);
    if claimed.is_err() {
        // Why a file cannot be read says more than that it cannot be replaced.
        read_if_present(path)?;
    }
    claimed
}

fn read_if_present(path: &Path) -> Result<Option<String>, Diagnostic> {
    if matches!(path.try_exists(), Ok(false)) {
        return Ok(None);
    }
    read_text_within(path, &path.display().to_string(), MAX_BYTES).map(Some)
}

fn refusal(path: &Path, cause: impl Display) -> Diagnostic {
    Diagnostic::error(format!("the save `{}` {cause}", path.display()))
}
