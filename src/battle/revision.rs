//! Rule revisions. A correction that changes what a seed plays is an entry here, so that older replays still verify.

use serde::{Deserialize, Serialize};

/// Which corrections a fight is played with: those of this revision and of every earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) struct Revision(u32);

/// A change to the rules. Once its revision is released, an entry never moves.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Correction {
    /// A session tells each change to what a display shows, in `hud` events.
    HudEvents,
    /// A script cannot emit a kind of event that the kernel, the ruleset or the boss library reports.
    ReservedEvents,
    /// An `action` event has the `banner` that the game shows with it.
    ActionBanners,
    /// `setmetatable` accepts a `__mode`, which has no effect. It used to raise an error that a script could catch.
    WeakTables,
    /// Lua's usual behaviour where the sandbox lacked it: `_VERSION`, `init.lua`, `require "math"`, a module's `...`,
    /// tables and functions as keys, `__pow`, `__pairs`, an unsigned NaN, and the last arguments of `math.atan`,
    /// `string.rep` and `string.gmatch`.
    StandardLua,
    /// The loader alone chooses how a file is optimised: a `--!` comment is ignored, and a large file that is dense
    /// with constants is not optimised. That can move the last bit of `math.sin(1)`, and the `#` of a list with holes.
    OptimisationLevel,
    /// Retail monsters play their scripts and one-off spells, and avoid recent targets. The counter strike, Attack x2,
    /// Final Heal, forced ambushes and the Luck Bells act.
    RetailAi,
    /// The `bosswright/` modules are this release's, and not the first's.
    Modules,
    /// Every status on an actor has its `on_turn` before the actor's charge and its other scripts, in any load order.
    StatusesDecideFirst,
    /// No move, action of a Lua ruleset or redirection keeps a target that has fallen, fled or hidden.
    OneAimingRule,
    /// A move's weight may be a fraction. It used to be rounded down.
    FractionalWeights,
    /// A side that falls to one round hook or status has lost before the next runs.
    FirstFallLoses,
    /// `react` in `on_lethal` or `on_down` happens although the actor falls.
    LastAttacks,
    /// An action that a hook stops is a `cancel` event, and one with no target is a `miss`.
    CancelEvents,
    /// A Lua ruleset's rolls are unbiased, and may have more than 32,768 faces.
    FairRolls,
    /// A Lua ruleset takes the party that it is given, and its creatures can be fought by key.
    RulesetParties,
    /// Under a Lua ruleset, `highest_attack` also goes by a stat called `atk`.
    AttackStat,
    /// A Lua ruleset's events name a `skill` and whom an action reached, and have `clock_ms` at time 0.
    RulesetEvents,
}

impl Correction {
    const fn since(self) -> Revision {
        match self {
            Correction::HudEvents => Revision(2),
            Correction::FairRolls | Correction::RulesetParties => Revision(2),
            Correction::AttackStat | Correction::RulesetEvents => Revision(2),
            Correction::StandardLua | Correction::OptimisationLevel => Revision(2),
            Correction::ReservedEvents | Correction::WeakTables => Revision(2),
            Correction::ActionBanners | Correction::RetailAi | Correction::Modules => Revision(2),
            Correction::StatusesDecideFirst | Correction::OneAimingRule | Correction::FractionalWeights => Revision(2),
            Correction::FirstFallLoses | Correction::LastAttacks | Correction::CancelEvents => Revision(2),
        }
    }
}

impl Revision {
    /// The rules of the first release, and of any replay that names no revision.
    pub(crate) const FIRST: Revision = Revision(1);
    pub(crate) const LATEST: Revision = Revision(2);

    pub(crate) fn has(self, correction: Correction) -> bool {
        self >= correction.since()
    }
}

impl Default for Revision {
    fn default() -> Revision {
        Revision::LATEST
    }
}

impl TryFrom<u32> for Revision {
    type Error = String;

    fn try_from(number: u32) -> Result<Revision, String> {
        let known = Revision::FIRST.0..=Revision::LATEST.0;
        let unknown = || format!("there is no rule revision {number}; this release plays 1 to {}", known.end());
        known.contains(&number).then_some(Revision(number)).ok_or_else(unknown)
    }
}

impl From<Revision> for u32 {
    fn from(revision: Revision) -> u32 {
        revision.0
    }
}

impl std::fmt::Display for Revision {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
