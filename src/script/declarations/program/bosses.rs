//! What `monster` blocks declare: phases, moves and their effects.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{CallbackId, Listener, Program};
use crate::battle::{Aim, Fields, HookSet, Site, Template};
use crate::script::declarations::edits::Edits;

/// All the `monster` blocks for one monster, merged.
#[derive(Debug, Default)]
pub(crate) struct Boss {
    pub(in crate::script) listeners: Vec<Listener>,
    /// The hooks that the kernel must call for this monster.
    pub(in crate::script) interest: HookSet,
    /// The phases, immunities and last stand, as `lua/boss/` reads them.
    pub(in crate::script) plan: Value,
    /// The callback under which a profile counts the work of `lua/boss/`.
    pub(in crate::script) library: Option<CallbackId>,
    /// By the number of the current phase, which is 0 before the first: the rule of the next phase that has a rule.
    pub(in crate::script) next_rules: Vec<Option<PhaseRule>>,
    pub(in crate::script) enrage_rule: Option<PhaseRule>,
    pub(in crate::script) has_phases: bool,
    /// Whether `lua/boss/` plays the turns, from phases or from a timeline.
    pub(in crate::script) has_turns: bool,
    pub(in crate::script) has_on_turn: bool,
    pub(in crate::script) has_timeline: bool,
    pub(in crate::script) has_immunities: bool,
    pub(in crate::script) resists_death: bool,
    pub(in crate::script) has_last_stand: bool,
    /// The name, if any, and position of each phase.
    pub(crate) phases: Vec<(Option<String>, Site)>,
    pub(in crate::script) enrage_site: Option<Site>,
    /// The monsters that the phases summon.
    pub(crate) summons: Vec<Template>,
    pub(in crate::script) intended_level: Option<u8>,
    pub(in crate::script) intended_policy: Option<String>,
    pub(in crate::script) timeline: Option<CallbackId>,
    /// In a native game, the skills and the other actions that the source of its `on_turn` or timeline names.
    pub(crate) named_actions: BTreeSet<String>,
}

/// When a phase or the enrage begins: as any threshold is met, or as a function says.
#[derive(Clone, Copy, Debug)]
pub(in crate::script) struct PhaseRule {
    pub(in crate::script) hp_below_pct: i64,
    pub(in crate::script) round: u32,
    pub(in crate::script) allies_down: u32,
    pub(in crate::script) callback: Option<CallbackId>,
}

impl PhaseRule {
    /// The rule of the first phase, which opens the fight.
    pub(in crate::script) const AT_ONCE: PhaseRule = PhaseRule { round: 0, ..PhaseRule::NEVER };
    /// No threshold of this rule can be met.
    pub(in crate::script) const NEVER: PhaseRule =
        PhaseRule { hp_below_pct: 0, round: u32::MAX, allies_down: u32::MAX, callback: None };
}

/// One entry of a list of moves.
#[derive(Debug)]
pub(crate) struct ListedMove {
    pub(crate) owner: Template,
    pub(in crate::script) pack: usize,
    /// The action table.
    pub(in crate::script) fields: Fields,
    pub(in crate::script) aim: Aim,
    pub(crate) site: Site,
    /// Such as `phase 2` or `enrage`.
    pub(crate) list: String,
    /// Such as `attack 2 x2` or `Fire Breath`.
    pub(crate) label: String,
}

/// A phase's moves.
#[derive(Debug)]
pub(in crate::script) struct MoveList {
    pub(in crate::script) entries: Vec<MoveEntry>,
    /// A number that is equal for two of a boss's lists if their moves are identical.
    pub(in crate::script) content: usize,
}

/// How one of a phase's moves is drawn and aimed.
#[derive(Debug)]
pub(in crate::script) struct MoveEntry {
    /// An index in [`Program::listed_moves`].
    pub(in crate::script) listed: usize,
    /// A number that is equal for two of a boss's moves if they are identical.
    pub(in crate::script) content: usize,
    /// A number, or the function that gives one.
    pub(in crate::script) weight: Result<f64, CallbackId>,
    /// The function that chooses the target.
    pub(in crate::script) target: Option<CallbackId>,
    pub(in crate::script) cooldown: u32,
    pub(in crate::script) charge: bool,
    /// An index in [`Program::effects`].
    pub(in crate::script) charge_line: Option<usize>,
    /// An index in [`Program::effects`].
    pub(in crate::script) charge_cues: Option<usize>,
}

/// A fixed effect of a phase, parsed at load.
#[derive(Debug)]
pub(in crate::script) enum Effect {
    Edits(Edits),
    Line(String),
    Cues(Vec<(String, Fields)>),
}

impl Program {
    pub(crate) fn boss(&self, template: Template) -> Option<&Boss> {
        self.bosses.get(&self.original(template))
    }

    /// The keys of the skills in the monster's lists of moves.
    pub(crate) fn listed_skills(&self, monster: Template) -> impl Iterator<Item = &str> {
        let own_moves = self.listed_moves.iter().filter(move |listed| listed.owner == self.original(monster));
        own_moves.filter_map(|listed| listed.fields.get("skill")?.as_str())
    }

    /// Whether the monster's script lists this status, or `death`, as `immune`.
    pub(crate) fn is_immune(&self, monster: Template, name: &str) -> bool {
        self.boss(monster).is_some_and(|boss| boss.plan["immune"][name] == true)
    }

    /// The highest party level that any of these monsters is meant for.
    pub(crate) fn intended_level(&self, monsters: impl Iterator<Item = Template>) -> Option<u8> {
        monsters.filter_map(|monster| self.boss(monster)?.intended_level).max()
    }

    /// The policy by which the first of these monsters that names one is meant to be beaten.
    pub(crate) fn intended_policy(&self, mut monsters: impl Iterator<Item = Template>) -> Option<&str> {
        monsters.find_map(|monster| self.boss(monster)?.intended_policy.as_deref())
    }

    /// These monsters, and every monster that their phases summon, directly or through a summoned monster.
    pub(crate) fn with_summons(&self, monsters: impl IntoIterator<Item = Template>) -> Vec<Template> {
        let mut found: indexmap::IndexSet<Template> = monsters.into_iter().collect();
        let mut next = 0;
        while let Some(monster) = found.get_index(next) {
            if let Some(boss) = self.boss(*monster) {
                found.extend(&boss.summons);
            }
            next += 1;
        }
        found.into_iter().collect()
    }

    /// Each action table in these monsters' lists of moves, with the id of the pack that wrote it.
    pub(crate) fn moves_listed_by(&self, monsters: &[Template]) -> impl Iterator<Item = (&Fields, Option<&str>)> {
        let listed = self.listed_moves.iter().filter(|listed| monsters.contains(&listed.owner));
        listed.map(|listed| (&listed.fields, self.library.pack_id(Some(listed.pack))))
    }

    pub(crate) fn can_enrage(&self, template: Template) -> bool {
        self.boss(template).is_some_and(|boss| !boss.plan["enrage"].is_null())
    }
}
