//! The arguments that several commands share.

use std::path::PathBuf;
use std::sync::{Arc, Once};

use clap::Args;

use super::terminal::Terminal;
use crate::analysis::player::{self, Effort};
use crate::engine::route::Arriving;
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

    /// The file that `--catalog` names, or else the one that the environment names.
    pub(super) fn catalog(&self) -> Option<PathBuf> {
        self.catalog.clone().or_else(catalog_from_environment)
    }

    pub(super) fn loader(&self, pack: impl Into<PathBuf>) -> Loader {
        let mut loader = Loader::new(pack);
        for other_pack in &self.with {
            loader = loader.with(other_pack);
        }
        for change in &self.set {
            loader = loader.set(change);
        }
        if let Some(catalog) = self.catalog() {
            loader = loader.catalog(catalog);
        }
        loader
    }
}

/// Nothing on the command line shows that this catalog is in use, so the first call prints a note.
fn catalog_from_environment() -> Option<PathBuf> {
    static NOTED: Once = Once::new();
    let value = std::env::var_os(CATALOG_VARIABLE)?;
    if value.is_empty() {
        return None;
    }
    let file = PathBuf::from(value);
    let note = format!("note: uses --catalog {}, from {CATALOG_VARIABLE}", file.display());
    NOTED.call_once(|| Terminal::new().note(note));
    Some(file)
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

#[derive(Args, Clone)]
pub(super) struct ArrivingFlag {
    /// Fight with the parties that reach this fight by a route; seed N has the party of playthrough N
    #[arg(long, value_name = "ROUTE", conflicts_with_all = ["level", "party", "save"])]
    arriving: Option<String>,
}

impl ArrivingFlag {
    pub(super) fn apply_to(&self, mut setup: Setup) -> Setup {
        setup.arriving = self.arriving.as_ref().map(|route| Arc::new(Arriving::new(route)));
        setup
    }
}

/// A save that a command plays from, and never writes.
#[derive(Args, Clone)]
pub(super) struct SavedPartyFlags {
    /// Take the party, its progress and the packs' storage from this save, which is never written
    #[arg(long, value_name = "FILE", conflicts_with_all = ["level", "party"])]
    save: Option<PathBuf>,
    /// Fill the saved party's HP and MP first
    #[arg(long, requires = "save")]
    rest: bool,
}

impl SavedPartyFlags {
    pub(super) fn apply_to(&self, mut setup: Setup) -> Setup {
        setup.save = self.save.clone().map(|file| (file, self.rest));
        setup
    }
}

/// Where a party comes from, if it has been played and not made up at a level.
#[derive(Args, Clone)]
pub(super) struct PlayedPartyFlags {
    #[command(flatten)]
    saved: SavedPartyFlags,
    #[command(flatten)]
    arriving: ArrivingFlag,
}

impl PlayedPartyFlags {
    pub(super) fn apply_to(&self, setup: Setup) -> Setup {
        self.arriving.apply_to(self.saved.apply_to(setup))
    }
}

/// How a fight begins, and who gives the orders.
#[derive(Args, Clone)]
pub(super) struct PlayFlags {
    #[command(flatten)]
    pub(super) start: PartyFlags,
    /// Have a script's policy give the orders
    #[arg(long, value_name = "NAME")]
    pub(super) policy: Option<String>,
    /// Who gives the orders: novice, auto, expert, expert:LEVEL, only:ORDER, mostly:ORDER or cheat:NAME [default: auto]
    #[arg(long, value_name = "NAME", value_parser = parse_player, conflicts_with = "policy")]
    pub(super) player: Option<PlayerFlag>,
}

/// What `solve` and `review` are told about their search.
#[derive(Args, Clone)]
pub(super) struct SearchFlags {
    /// Search with this many times the usual work
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(Effort::MOST)))]
    effort: u32,
    /// A script's policy that is the author's own answer [default: the fight's intended_policy]
    #[arg(long, value_name = "NAME")]
    pub(super) policy: Option<String>,
}

impl SearchFlags {
    pub(super) fn effort(&self) -> Effort {
        Effort(self.effort)
    }
}

/// `None` is auto-play.
#[derive(Clone)]
pub(super) struct PlayerFlag(pub(super) Option<Arc<dyn PlayerChoice>>);

fn parse_player(name: &str) -> Result<PlayerFlag, String> {
    player::named(name, None).map(PlayerFlag).map_err(|error| error.brief())
}

#[derive(Args, Clone)]
pub(super) struct LevelFlag {
    /// The party's level [default: the fight's intended level, or one that suits it]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=99))]
    pub(super) level: Option<u8>,
}

impl PartyFlags {
    pub(super) fn setup(&self, fight: &str, level: Option<u8>) -> Setup {
        let mut setup = Setup::new(fight);
        if let Some(level) = level {
            setup = setup.level(level);
        }
        for name in &self.give {
            setup = setup.give(name);
        }
        if let Some(file) = &self.party {
            setup = setup.party_file(file);
        }
        if let Some(file) = &self.setup {
            setup = setup.script_file(file);
        }
        setup
    }
}

impl PlayFlags {
    pub(super) fn setup(&self, fight: &str, level: Option<u8>) -> Setup {
        let mut setup = self.start.setup(fight, level);
        if let Some(policy) = &self.policy {
            setup = setup.policy(policy);
        }
        if let Some(PlayerFlag(player)) = &self.player {
            setup.player = player.clone();
        }
        setup
    }

    /// The values for whatever a session's `start` request leaves out.
    pub(super) fn defaults(&self, level: Option<u8>) -> Defaults {
        Defaults { setup: self.setup("", level), seed: self.start.seed, ..Defaults::default() }
    }
}

/// Says what was chosen for the user, and which unpublished figures the fight leans on.
pub(super) fn note_assumptions(terminal: &mut Terminal, setup: &Setup, arena: &Arena) {
    super::saving::print_notes(terminal, arena.assumptions(setup));
}
