//! The arguments that several commands share.

use std::path::PathBuf;
use std::sync::{Arc, Once};

use clap::Args;

use super::terminal::Terminal;
use crate::engine::{Arena, Error, Game, Loader, PlayerChoice, Setup};
use crate::session::Defaults;

/// The environment variable that stands for `--catalog`.
pub(super) const CATALOG_VARIABLE: &str = "BOSSWRIGHT_CATALOG";

#[derive(Args, Clone)]
pub(super) struct PackFlags {
    /// A pack's folder or bundle, or `retail`, `ember` or `realm`
    pub(super) pack: PathBuf,
    #[command(flatten)]
    pub(super) changes: ChangeFlags,
}

#[derive(Args, Clone)]
pub(super) struct ChangeFlags {
    /// Load another pack too (repeatable)
    #[arg(long, value_name = "PACK")]
    pub(super) with: Vec<PathBuf>,
    /// Change one value, as in monsters.KEY.hp=40000 or params.NAME=2 (repeatable)
    #[arg(long, value_name = "PATH=VALUE")]
    pub(super) set: Vec<String>,
    /// Lay your own figures over the built-in catalog [default: the file in BOSSWRIGHT_CATALOG, if set]
    #[arg(long, value_name = "FILE")]
    catalog: Option<PathBuf>,
}

impl ChangeFlags {
    pub(super) fn is_empty(&self) -> bool {
        self.with.is_empty() && self.set.is_empty() && self.catalog.is_none()
    }

    /// The flag's file, or else the environment's. Nothing on the command line shows the latter, so it is noted, once.
    pub(super) fn catalog(&self) -> Option<PathBuf> {
        static NOTED: Once = Once::new();
        self.catalog.clone().or_else(|| {
            let file = PathBuf::from(std::env::var_os(CATALOG_VARIABLE).filter(|file| !file.is_empty())?);
            let note = format!("note: uses --catalog {}, from {CATALOG_VARIABLE}", file.display());
            NOTED.call_once(|| Terminal::new().note(note));
            Some(file)
        })
    }

    pub(super) fn loader(&self, pack: impl Into<PathBuf>) -> Loader {
        let loader = self.with.iter().fold(Loader::new(pack), Loader::with);
        self.catalog().into_iter().fold(self.set.iter().fold(loader, Loader::set), Loader::catalog)
    }
}

impl PackFlags {
    pub(super) fn loader(&self) -> Loader {
        self.changes.loader(&self.pack)
    }

    pub(super) fn load(&self) -> Result<Game, Error> {
        self.loader().load()
    }
}

/// Everything about how a fight begins but its level, which some commands take as a range.
#[derive(Args, Clone)]
pub(super) struct PartyFlags {
    /// Read the party from a TOML file
    #[arg(long, value_name = "FILE")]
    pub(super) party: Option<PathBuf>,
    /// Every hero knows this spell or wears this gear, or the bag holds a stack of this item (repeatable)
    #[arg(long, value_name = "NAME")]
    pub(super) give: Vec<String>,
    /// Run a Lua file on the fight before it starts
    #[arg(long, value_name = "FILE")]
    pub(super) setup: Option<PathBuf>,
    /// The seed of the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
}

/// The same, and who gives the orders.
#[derive(Args, Clone)]
pub(super) struct PlayFlags {
    #[command(flatten)]
    pub(super) start: PartyFlags,
    /// Have a script's policy give the orders
    #[arg(long, value_name = "NAME")]
    pub(super) policy: Option<String>,
    /// Who gives the orders: novice, auto, expert, only:ORDER or mostly:ORDER [default: auto]
    #[arg(long, value_name = "NAME", value_parser = player, conflicts_with = "policy")]
    pub(super) player: Option<PlayerFlag>,
}

/// `None` is auto-play.
#[derive(Clone)]
pub(super) struct PlayerFlag(pub(super) Option<Arc<dyn PlayerChoice>>);

fn player(name: &str) -> Result<PlayerFlag, String> {
    crate::analysis::player::named(name, None).map(PlayerFlag).map_err(|error| error.brief())
}

#[derive(Args, Clone)]
pub(super) struct LevelFlag {
    /// The party's level [default: the fight's intended level, or one that suits it]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=99))]
    pub(super) level: Option<u8>,
}

impl PartyFlags {
    pub(super) fn setup(&self, fight: &str, level: Option<u8>) -> Setup {
        let setup = level.into_iter().fold(Setup::new(fight), Setup::level);
        let setup = self.give.iter().fold(setup, Setup::give);
        self.setup.iter().fold(self.party.iter().fold(setup, Setup::party_file), Setup::script_file)
    }
}

impl PlayFlags {
    pub(super) fn setup(&self, fight: &str, level: Option<u8>) -> Setup {
        let mut setup = self.policy.iter().fold(self.start.setup(fight, level), Setup::policy);
        setup.player = self.player.clone().and_then(|flag| flag.0);
        setup
    }

    /// What a session's `start` takes where it says nothing.
    pub(super) fn defaults(&self, level: Option<u8>) -> Defaults {
        Defaults { setup: self.setup("", level), seed: self.start.seed, ..Defaults::default() }
    }
}

/// Says what was chosen for the user, and which unpublished figures the fight leans on.
pub(super) fn note_assumptions(terminal: &mut Terminal, setup: &Setup, arena: &Arena) {
    super::saving::print_notes(terminal, arena.assumptions(setup));
}
