//! `--vs` and `--vs-set`: another version of the pack to compare with.

use std::path::PathBuf;

use clap::Args;

use crate::cli::flags::PackFlags;
use crate::engine::{Error, Game};

#[derive(Args)]
pub(in crate::cli) struct RivalFlags {
    /// Compare with another version of the pack, on the same seeds
    #[arg(long, value_name = "PACK")]
    vs: Option<PathBuf>,
    /// Change one value in the other version only, which without --vs is this pack (repeatable)
    #[arg(long, value_name = "PATH=VALUE")]
    vs_set: Vec<String>,
}

/// The other version of the pack.
pub(in crate::cli) struct Rival {
    pub(in crate::cli) flags: PackFlags,
    pub(in crate::cli) game: Game,
    /// What a report calls this version.
    pub(in crate::cli) name: String,
}

impl RivalFlags {
    /// `None` if no comparison was asked for.
    pub(in crate::cli) fn load(&self, own_pack: &PackFlags) -> Result<Option<Rival>, Error> {
        if self.vs.is_none() && self.vs_set.is_empty() {
            return Ok(None);
        }
        let mut flags = own_pack.clone();
        if let Some(other_pack) = &self.vs {
            flags.pack = other_pack.clone();
        }
        flags.changes.set.extend_from_slice(&self.vs_set);
        let mut name = flags.pack.display().to_string();
        if !self.vs_set.is_empty() {
            name = format!("{name} with {}", self.vs_set.join(", "));
        }
        Ok(Some(Rival { game: flags.load()?, flags, name }))
    }
}
