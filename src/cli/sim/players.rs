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
            match game.program().find_policy(written) {
                Some(_) => policies.extend([written.as_str()]),
                None => policies.extend(written.split(',').map(str::trim)),
            }
        }
        if policies.shift_remove("auto") || (players.is_empty() && policies.is_empty()) {
            players.insert("auto");
        }
        let flags = |player, policy| PlayFlags { start: start.clone(), player, policy };
        let players = players.into_iter().map(|name| Ok(flags(Some(threads.player(name)?), None)));
        players.chain(policies.into_iter().map(|name| Ok(flags(None, Some(name.to_owned()))))).collect()
    }
}
