//! `bosswright studio`: the workbench in a browser.

use clap::Args;

use super::flags::{LevelFlag, PackFlags, PartyFlags};
use super::terminal::{Done, Terminal};
use crate::studio::{Options, Server};

/// Play, rewind, balance and edit a pack in the browser
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright studio my-pack")]
pub(super) struct Studio {
    #[command(flatten)]
    pack: PackFlags,
    /// The fight to begin with [default: the first boss]
    fight: Option<String>,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    party: PartyFlags,
    /// The port on 127.0.0.1; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

impl Studio {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let setup = self.party.setup(self.fight.as_deref().unwrap_or_default(), self.level.level);
        let options = Options { loader: self.pack.loader(), setup, seed: self.party.seed };
        let server = Server::bind(self.port, options)?;
        terminal.line(server.url())?;
        terminal.flush()?;
        terminal.note("note: the studio is at that address until you press Ctrl+C");
        if !self.no_open && open::that_detached(server.url()).is_err() {
            terminal.note("note: no browser could be started; paste the address into one");
        }
        server.serve();
        Ok(())
    }
}
