//! The flags that name several players and policies.

use clap::Args;
use indexmap::IndexSet;

use super::running::ThreadsFlag;
use crate::cli::flags::{PartyFlags, PlayFlags};
use crate::engine::{Error, Game};

#[derive(Args)]
pub(super) struct PlayersFlags {
    /// Who gives the orders, joined by commas: novice, auto, expert, only:ORDER or mostly:ORDER [default: auto]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    player: Vec<String>,
    /// Have a script's policy give the orders (repeatable, or joined by commas)
    #[arg(long, value_name = "NAMES")]
    policy: Vec<String>,
}

impl PlayersFlags {
    /// The players and then the policies, once each, as the flags that would have each play alone.
    pub(super) fn each(&self, game: &Game, start: &PartyFlags, threads: &ThreadsFlag) -> Result<Vec<PlayFlags>, Error> {
        let mut players: IndexSet<&str> = self.player.iter().map(|name| name.trim()).collect();
        let mut policies = IndexSet::new();
        for written in &self.policy {
            // A policy's own name may have a comma in it.
            if game.program().find_policy(written).is_some() {
                policies.insert(written.as_str());
            } else {
                policies.extend(written.split(',').map(str::trim));
            }
        }
        let has_auto_policy = policies.shift_remove("auto");
        if has_auto_policy || (players.is_empty() && policies.is_empty()) {
            players.insert("auto");
        }

        let mut all_flags = Vec::new();
        for name in players {
            all_flags.push(PlayFlags { start: start.clone(), player: Some(threads.player(name)?), policy: None });
        }
        for name in policies {
            all_flags.push(PlayFlags { start: start.clone(), player: None, policy: Some(name.to_owned()) });
        }
        Ok(all_flags)
    }
}
