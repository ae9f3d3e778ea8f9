//! What a session can be asked.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::{Kind, Loader};

/// One thing to ask of a [`Session`](super::Session). As JSON it is an object whose `op` is the variant's name in
/// snake case, and any field that is an `Option` or a `bool` may be left out.
///
/// An `actor` is an id; without one it is the awaited hero. `hold` keeps the fight where it is, where it would
/// otherwise play on until an order is needed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[allow(clippy::large_enum_variant, reason = "there is one at a time, and a box would burden every caller")]
pub enum Request {
    /// Loads other packs in place of these, and ends any fight.
    Load(Load),
    /// Begins a fight in place of any other.
    Start(Start),
    /// Gives a hero an order: an action table, or an entry of `Orders`.
    Order {
        actor: Option<String>,
        action: Value,
        #[serde(default)]
        hold: bool,
    },
    /// Leaves the awaited order to the policy or to auto-play.
    Auto {
        #[serde(default)]
        hold: bool,
    },
    /// Auto-plays one turn, or `count` of them.
    Step { count: Option<u32> },
    /// Plays until an order is awaited.
    Next {},
    /// Auto-plays to the start of the next round, or `count` rounds on.
    Round { count: Option<u32> },
    /// Auto-plays until a Lua expression is true, or to the end.
    Until { lua: String },
    /// Auto-plays to the end.
    Play {},
    /// Has `player` give the orders for a while: `novice`, `auto`, `expert` or `policy:NAME`. The fight keeps its own.
    HandOver { player: String, span: Span },
    /// Runs Lua, with the fight and its actors in scope. Its globals last from request to request.
    Eval { lua: String },
    /// Plays on with the random numbers of another seed.
    Reseed { seed: u64 },

    /// Takes back the last request that changed the fight or the party, or the last `count`.
    Undo { count: Option<u32> },
    /// Goes to where the orders of a round that has been played fell due.
    Rewind { round: u32 },
    /// Goes to the point of the `Timeline` that has this key.
    Seek { key: String },
    /// Loads the packs again, and plays the same history under them.
    Reload {},

    /// Gives the party between fights, with each hero's orders there. Any field opens another party first.
    Party(Muster),
    /// Has a hero use a skill or an item between fights. `campaign` takes the place of the session's, here and below.
    Use { actor: String, action: Value, campaign: Option<Value> },
    /// Has a hero put on a piece of gear from the bag or, with `off`, take one off.
    Equip {
        actor: String,
        gear: String,
        #[serde(default)]
        off: bool,
        campaign: Option<Value>,
    },
    /// Rolls a scene's next fight. With no `seed`, each request rolls afresh.
    Encounter { scene: String, seed: Option<u64>, campaign: Option<Value> },

    /// Lists an actor's legal orders and, with `all`, those that cannot be given now, each with its `reason`.
    Orders {
        actor: Option<String>,
        #[serde(default)]
        all: bool,
    },
    /// Lists all of an actor's orders for a menu: each with its cost and unit, its count and the ground that it covers.
    Menu { actor: Option<String> },
    /// Lists the actors and their numbers.
    State {},
    /// Tells all that a display shows of the fight.
    Status {},
    /// Explains an actor's last action, the `hit`th last hit, or the event of a number; with none, the latest.
    Why { actor: Option<String>, hit: Option<usize>, event: Option<usize> },
    /// Auto-plays 1000 futures of the fight, or `futures`, and gives the chance to win.
    Odds { futures: Option<u32> },
    /// Gives the order that the expert would give the awaited hero. The first hint of a fight searches for a strategy.
    Hint {},
    /// Gives an order for the awaited hero as `Menu` would list it, with its name and cost. The order is not given.
    PreviewOrder { action: Value },
    /// Sums up each round, as far as the fight has ever been played.
    Timeline {},
    /// Gives the events so far, or one round's.
    Log { round: Option<u32> },
    /// Gives the orders and edits so far, as Lua.
    History {},

    /// Gives the calls of the last script fault, with their locals.
    Stack {},
    /// Gives every time that a line of a script has run in this fight, with its locals and the value of `lua` there.
    Trace { file: String, line: usize, lua: Option<String> },
    /// Has playing stop after the turn in which a line runs and `condition` is true there. `clear` removes the line's
    /// breakpoint or, with no line, every one. With no fields it only lists them.
    Break {
        file: Option<String>,
        line: Option<usize>,
        condition: Option<String>,
        #[serde(default)]
        clear: bool,
    },

    /// Lists what the packs define, of every kind or of one.
    List { kind: Option<Kind> },
    /// Lists the fights that can be started, or the monsters if there are none.
    Fights {},
    /// Gives the final numbers of whatever `key` names, and where each came from.
    Show { key: String, level: Option<u8> },
    /// Plays a fight many times. It leaves the session's own fight alone.
    Sim(Sim),
    /// Gives the verdict on a fight, which takes seconds. It leaves the session's own fight alone.
    Review { fight: String, level: Option<u8>, seed: Option<u64> },
    /// Runs the pack's tests, or those whose name or file holds `filter`.
    Test { filter: Option<String> },

    /// Writes a replay of the fight so far.
    Record { file: PathBuf },
    /// Opens a replay with the packs that it carries, at its end or at a round.
    Open { file: PathBuf, round: Option<u32> },
    /// Writes the campaign, as it is after a fight or between two, to `file` or else to the save that it came from.
    Save { file: Option<PathBuf> },
    /// Gives that campaign as the contents of a save.
    Campaign {},
    /// Gives the fight so far and its campaign as a text, or writes them to `file`. The fight stays open.
    Suspend { file: Option<PathBuf> },
    /// Opens a suspended fight, from its text or from its `file`, and says what differed under this release's rules.
    Resume { suspended: Option<String>, file: Option<PathBuf> },
    /// Writes the history as a test: `tests/FILE.lua` in the pack for a bare name, or else the path given.
    ExportTest { file: PathBuf },
    /// Runs a test, and opens its fight where the test left it.
    OpenTest { name: String },
}

/// The packs to load, as a [`Loader`](crate::Loader) takes them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Load {
    /// A folder, a bundle or a built-in name.
    pub pack: PathBuf,
    /// Other packs to load beside it.
    #[serde(default)]
    pub with: Vec<PathBuf>,
    /// Changes, each `PATH=VALUE`.
    #[serde(default)]
    pub set: Vec<String>,
    /// A file of figures to lay over the built-in catalog.
    pub catalog: Option<PathBuf>,
}

impl Load {
    /// This pack alone.
    pub fn new(pack: impl Into<PathBuf>) -> Load {
        Load { pack: pack.into(), ..Load::default() }
    }

    pub(super) fn loader(self) -> Loader {
        let mut loader = Loader::new(self.pack);
        for pack in self.with {
            loader = loader.with(pack);
        }
        for change in self.set {
            loader = loader.set(change);
        }
        if let Some(file) = self.catalog {
            loader = loader.catalog(file);
        }
        loader
    }
}

/// The fight to begin. Whatever is left out is the session's default or, with no `fight`, as in the open fight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Start {
    /// A boss's key, a formation's, or monsters joined by commas.
    pub fight: Option<String>,
    /// The party's level.
    pub level: Option<u8>,
    /// The seed of the random numbers.
    pub seed: Option<u64>,
    /// A script's `policy`, to give the orders that are left to auto-play.
    pub policy: Option<String>,
    /// Who gives those orders instead, as `--player` names one.
    pub player: Option<String>,
    /// The keys of a party file.
    pub party: Option<Value>,
    /// A save to take the party from. A missing file starts a campaign.
    pub save: Option<PathBuf>,
    /// The contents of a save, in place of a file.
    pub campaign: Option<Value>,
    /// Plays on with the party as the last fight, which must be over, and any request since have left it.
    pub carry: bool,
    /// Values for the scripts' `param`s, for this fight alone.
    pub params: BTreeMap<String, f64>,
    /// The first pack's `storage`, in place of the campaign's.
    pub storage: Option<Value>,
    /// Fills the saved party's HP and MP first.
    pub rest: bool,
    /// Stops as round 1 opens, even if no order is needed yet.
    pub hold: bool,
    /// Replies carry no events, and the fight keeps no `hud` events or reasons, which makes it many times as quick.
    pub quiet: bool,
}

impl Start {
    /// The fight of this name, with every default.
    pub fn new(fight: impl Into<String>) -> Start {
        Start { fight: Some(fight.into()), ..Start::default() }
    }
}

/// The party to have between fights. With nothing said, it is the session's own, or else a new one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Muster {
    /// A save to take the party from. A missing file starts a campaign.
    pub save: Option<PathBuf>,
    /// The contents of a save, in place of a file.
    pub campaign: Option<Value>,
    /// The level of a new campaign's party.
    pub level: Option<u8>,
    /// The keys of a party file, for a new campaign.
    pub party: Option<Value>,
    /// Fills the party's HP and MP.
    pub rest: bool,
}

/// The fights to play for a [`Simulation`](super::Simulation).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sim {
    /// As in [`Start`].
    pub fight: String,
    /// The party's level.
    pub level: Option<u8>,
    /// How many fights to play: 10,000 by default.
    pub runs: Option<u32>,
    /// The first of the seeds.
    pub seed: Option<u64>,
    /// A script's `policy`, to give the orders.
    pub policy: Option<String>,
    /// Who gives them instead, as `--player` names one.
    pub player: Option<String>,
}

impl Sim {
    /// The fight of this name, with every default.
    pub fn new(fight: impl Into<String>) -> Sim {
        Sim { fight: fight.into(), ..Sim::default() }
    }
}

/// How much of a fight [`Request::HandOver`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Span {
    /// The awaited hero's order.
    Order,
    /// One turn.
    Turn,
    /// Up to the start of the next round.
    Round,
    /// The rest of the fight. After a script's fault, the fight stands at the start of the round that has the fault.
    Fight,
}
