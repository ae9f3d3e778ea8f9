//! What a save holds, as JSON.
//!
//! The format is JSON because `storage` is, and because JSON that is cut short never parses.

use std::fmt::Display;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::engine::campaign::is_table;
use crate::engine::{FileFormat, PartySheet, Progress, host_json};
use crate::pack::Diagnostic;
use crate::pack::limits::MEBIBYTE;
use crate::script::Storage;

const FORMAT: FileFormat = FileFormat {
    name: "bosswright save",
    noun: "save",
    version: 1,
    how_to_make: "it has been left as it is; name a missing file to begin a new save",
};

pub(super) const MAX_BYTES: usize = 64 * MEBIBYTE;

/// How many bytes of a hash tell one state of a campaign from another.
const DIGEST_BYTES: usize = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contents {
    format: String,
    version: u64,
    /// The party of the last game to keep one. It is null until then.
    party: Option<PartySheet>,
    /// The parties of other games.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_parties: Vec<PartySheet>,
    pub(super) progress: Progress,
    pub(super) storage: Storage,
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> Diagnostic {
    FORMAT.damaged(&path.display().to_string(), cause).help("it has been left as it is: mend it, or use another save")
}

impl Contents {
    pub(super) fn empty() -> Contents {
        Contents {
            format: FORMAT.name.to_owned(),
            version: FORMAT.version,
            party: None,
            other_parties: Vec::new(),
            progress: Progress::default(),
            storage: Storage::default(),
        }
    }

    pub(super) fn parse(path: &Path, text: &str) -> Result<Contents, Diagnostic> {
        // Read as a `Value`, a key that an edit has doubled would lose its first value without a word.
        if let Err(error) = serde_json::from_str::<Contents>(text)
            && error.to_string().starts_with("duplicate field")
        {
            return Err(damaged(path, error));
        }
        let value = match serde_json::from_str(text) {
            Ok(value) => value,
            // The envelope words what is wrong with text that is not JSON.
            Err(_) => FORMAT.parse(text, &path.display().to_string())?.contents,
        };
        Contents::from_value(path, value)
    }

    pub(super) fn from_value(path: &Path, value: Value) -> Result<Contents, Diagnostic> {
        if value["format"] != FORMAT.name {
            return Err(damaged(path, format_args!("its `format` is not \"{}\"", FORMAT.name)));
        }
        let value = FORMAT.open(value, &path.display().to_string())?.contents;
        // A JSON library may drop a null `party`, but would leave the lists of `progress`.
        if value.get("party").is_none() && value["progress"].get("cleared").is_none() {
            return Err(damaged(path, "it has no `party`"));
        }
        let contents: Contents = host_json::read(value).map_err(|fault| damaged(path, fault))?;
        contents.check().map_err(|flaw| damaged(path, flaw))?;
        Ok(contents)
    }

    /// Finds the flaws that no game is needed to see.
    fn check(&self) -> Result<(), String> {
        for (pack, value) in &self.storage {
            if !is_table(value) {
                return Err(format!("storage.{pack} is not a table, or holds a null"));
            }
        }
        let mut tags = Vec::new();
        for party in self.parties() {
            let key = self.key_of(party);
            if tags.contains(&&party.ruleset) {
                return Err(format!("{key} is a second party of one game"));
            }
            tags.push(&party.ruleset);
            check_is_whole(party, &key)?;
        }
        Ok(())
    }

    pub(super) fn parties(&self) -> impl Iterator<Item = &PartySheet> {
        self.party.as_slice().iter().chain(&self.other_parties)
    }

    /// Where one of [`Contents::parties`] is written, for messages.
    pub(super) fn key_of(&self, party: &PartySheet) -> String {
        match self.other_parties.iter().position(|other| std::ptr::eq(other, party)) {
            Some(index) => format!("other_parties[{index}]"),
            None => "party".to_owned(),
        }
    }

    /// Makes `party` the last one played, in place of its game's earlier party.
    pub(super) fn put_party(&mut self, party: PartySheet) {
        self.other_parties = self.parties().filter(|other| other.ruleset != party.ruleset).cloned().collect();
        self.party = Some(party);
    }

    /// Names this state of a campaign, however its JSON is spelt.
    pub(super) fn digest(&self) -> String {
        let text = host_json::canonical(json!(self)).to_string();
        Sha256::digest(text)[..DIGEST_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// A party file may leave these keys to the level, but in a save a gap means that something was lost.
fn check_is_whole(party: &PartySheet, key: &str) -> Result<(), String> {
    if party.heroes.is_empty() || party.bag.is_none() {
        return Err(format!("{key} lacks its `heroes` or its `bag`"));
    }
    for (seat, hero) in party.heroes.iter().enumerate() {
        let required = [
            ("name", !hero.name.is_empty()),
            ("level", hero.level.is_some()),
            ("exp", hero.exp.is_some() || hero.is_new),
            ("gear", hero.gear.is_some() || hero.is_new),
        ];
        for (name, is_given) in required {
            if !is_given {
                return Err(format!("{key}.heroes[{seat}] has no `{name}`"));
            }
        }
    }
    Ok(())
}
