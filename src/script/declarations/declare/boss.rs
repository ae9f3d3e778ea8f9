//! `monster` blocks: merging all the blocks for one monster, and making the plan that `lua/boss/` plays.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Block;
use super::callbacks::{Owner, block_keys, interest_of};
use super::moves::ContentNumbers;
use super::node::Node;
use super::phase::{self, PhaseKind, PlannedPhase};
use crate::battle::{Fields, Hook, HookSet, Template};
use crate::pack::limits;
use crate::script::declarations::program::{Audience, Boss, CallbackId, Effect, Program};
use crate::script::declarations::signatures::ACTOR_HOOKS;
use crate::script::declarations::values;
use crate::text;

/// In `immune`, this stands for whatever kills outright.
const DEATH: &str = "death";
/// The keys of a `monster` block that are not hooks.
const DATA_KEYS: [&str; 8] =
    ["phases", "enrage", "target", "immune", "last_stand", "timeline", INTENDED_LEVEL, INTENDED_POLICY];
/// The two data keys that play no part in a fight.
const INTENDED_LEVEL: &str = "intended_level";
const INTENDED_POLICY: &str = "intended_policy";

/// The value of each of [`DATA_KEYS`] that some block has set.
type BossData<'a> = BTreeMap<&'static str, Node<'a>>;

/// What the blocks so far say of one monster.
#[derive(Default)]
struct Draft<'a> {
    boss: Boss,
    data: BossData<'a>,
}

/// The blocks read so far, by monster.
#[derive(Default)]
pub(super) struct Drafts<'a>(BTreeMap<Template, Draft<'a>>);

impl<'a> Drafts<'a> {
    /// Hooks add up. A data key replaces the key of a TOML script, and may not be set by two Lua blocks.
    pub(super) fn add(&mut self, program: &mut Program, block: &Block<'a>) -> Option<()> {
        let body = &block.body;
        body.record(&block_keys(&ACTOR_HOOKS, &DATA_KEYS))?;
        let template = block.name.or_refuse(program.find_monster(block.name.value, Some(body.pack())))?;
        let monster_key = program.key_of(template).to_owned();
        let owner = Owner { name: &monster_key, template: Some(template), ruleset: program.ruleset_of(template) };
        let draft = self.0.entry(template).or_default();
        draft.boss.listeners.extend(program.read_listeners(body, &ACTOR_HOOKS, Audience::Everyone, owner));
        for key in DATA_KEYS {
            let Some(node) = body.get(key) else { continue };
            let spot = node.spot;
            if let Some(earlier) = draft.data.insert(key, node)
                && !earlier.is_generated()
            {
                body.report.add_duplicate(earlier.spot, spot, &format!("`{key}` of `{monster_key}`"));
            }
        }
        Some(())
    }

    /// Plans every monster, and adds the results to `program`.
    pub(super) fn finish(self, program: &mut Program) {
        for (template, draft) in self.0 {
            let monster_key = program.key_of(template).to_owned();
            let owner = Owner { name: &monster_key, template: Some(template), ruleset: program.ruleset_of(template) };
            let content_numbers = ContentNumbers::default();
            let planner = Planner { program, owner, template, boss: draft.boss, content_numbers };
            let boss = planner.plan(&draft.data);
            program.bosses.insert(template, boss);
        }
    }
}

/// Reads one monster's data keys. `phase.rs` and `moves.rs` hold the methods for phases and their moves.
pub(super) struct Planner<'p> {
    pub(super) program: &'p mut Program,
    pub(super) owner: Owner<'p>,
    pub(super) template: Template,
    pub(super) boss: Boss,
    pub(super) content_numbers: ContentNumbers,
}

impl Planner<'_> {
    fn plan(mut self, data: &BossData) -> Boss {
        let monster_target = data.get("target").and_then(|target| self.read_target(target));
        let phase_nodes = data.get("phases").map(Node::items).unwrap_or_default();
        phase::warn_of_rising_thresholds(&phase_nodes);
        let mut phases = Vec::new();
        for (number, node) in (1..).zip(&phase_nodes) {
            phases.extend(self.read_phase(node, PhaseKind::Numbered(number), monster_target.as_ref()));
        }
        let enrage =
            data.get("enrage").and_then(|node| self.read_phase(node, PhaseKind::Enrage, monster_target.as_ref()));
        let timeline = data.get("timeline").and_then(|node| self.program.read_callback(node, self.owner));
        let last_stand = data.get("last_stand").and_then(|node| self.read_last_stand(node));
        let immunities = data.get("immune").map(|node| self.read_immunities(node)).unwrap_or_default();
        let library_callback = self.add_library_callback(data);
        let next_ruled_phases = next_ruled_phases(&phases);

        let mut boss = self.boss;
        boss.library = library_callback;
        boss.intended_level =
            data.get(INTENDED_LEVEL).and_then(|node| node.whole(limits::LEVELS)).map(|level| level as u8);
        boss.intended_policy = data.get(INTENDED_POLICY).and_then(|node| read_policy_name(self.program, node));
        boss.next_rules = next_ruled_phases.iter().map(|next| next.and_then(|index| phases[index].rule)).collect();
        boss.enrage_rule = enrage.as_ref().and_then(|enrage| enrage.rule);
        boss.enrage_site = data.get("enrage").map(|node| node.site());
        boss.has_phases = !phases.is_empty() || enrage.is_some();
        boss.has_on_turn = interest_of(&boss.listeners).contains(Hook::OnTurn);
        boss.timeline = timeline;
        boss.has_timeline = timeline.is_some();
        boss.has_turns = boss.has_phases || boss.has_timeline;
        boss.has_immunities = !immunities.is_empty();
        boss.resists_death = immunities.contains_key(DEATH);
        boss.has_last_stand = last_stand.is_some();
        boss.interest = hooks_needed_by(&boss);

        let phase_plans: Vec<Value> = phases.into_iter().map(|phase| phase.plan).collect();
        // Lua counts phases from 1.
        let upcoming: Vec<Value> = next_ruled_phases.iter().map(|next| or_false(next.map(|index| index + 1))).collect();
        boss.plan = json!({
            "phases": phase_plans,
            "enrage": enrage.map(|enrage| enrage.plan),
            "immune": immunities,
            "last_stand": last_stand,
            "timeline": timeline.map(|callback| callback.0),
            "upcoming": upcoming,
        });
        boss
    }

    fn read_last_stand(&mut self, node: &Node) -> Option<Value> {
        if *node.value == false {
            return None;
        }
        node.record(&["line"])?;
        Some(json!({ "line": self.read_line(node, "line") }))
    }

    /// The list `immune` as a set: each name with `true`.
    fn read_immunities(&self, list: &Node) -> Fields {
        let mut immunities = Fields::new();
        for item in list.items() {
            let Some(name) = item.text() else { continue };
            if name == DEATH || item.or_refuse(self.program.find_status_of(self.owner.ruleset, name)).is_some() {
                immunities.insert(name.to_owned(), true.into());
            }
        }
        immunities
    }

    /// Adds the callback under which a profile counts the work of `lua/boss/`. `None` if there is no such work.
    fn add_library_callback(&mut self, data: &BossData) -> Option<CallbackId> {
        let mut playing_keys = DATA_KEYS.iter().filter(|key| ![INTENDED_LEVEL, INTENDED_POLICY].contains(key));
        let first_node = playing_keys.find_map(|key| data.get(key))?;
        // The empty path says that no script wrote this callback.
        let node = Node { path: Vec::new(), ..first_node.clone() };
        let name = format!("phases and moves of {}", self.owner.name);
        Some(self.program.add_callback(&node, name, self.owner))
    }

    /// Reads the dialog line under an optional key, and returns its index in `Program::effects`.
    pub(super) fn read_line(&mut self, parent: &Node, key: &str) -> Option<usize> {
        let node = parent.get(key)?;
        let text = node.or_refuse(values::line(node.report.library, Some(node.pack()), node.value))?;
        Some(self.program.add_effect(&node, Effect::Line(text)))
    }
}

impl Program {
    /// Returns the effect's index in `effects`.
    pub(super) fn add_effect(&mut self, node: &Node, effect: Effect) -> usize {
        self.effects.push((effect, node.site()));
        self.effects.len() - 1
    }
}

fn read_policy_name(program: &Program, node: &Node) -> Option<String> {
    let name = node.text()?;
    let known = program.find_policy(name).ok_or_else(|| text::unknown("policy", name, program.policy_names()));
    node.or_refuse(known)?;
    Some(name.to_owned())
}

/// For each count of phases begun, from none to all: the index of the next phase that has a rule.
fn next_ruled_phases(phases: &[PlannedPhase]) -> Vec<Option<usize>> {
    let mut next = vec![None; phases.len() + 1];
    for (index, phase) in phases.iter().enumerate().rev() {
        next[index] = if phase.rule.is_some() { Some(index) } else { next[index + 1] };
    }
    next
}

/// The hooks that the kernel must call: those that the blocks declare, and those that `lua/boss/` needs.
fn hooks_needed_by(boss: &Boss) -> HookSet {
    let library_hooks = [
        (Hook::BeforeRound, boss.has_phases),
        (Hook::OnTurn, boss.has_turns),
        (Hook::BeforeStatus, boss.has_immunities),
        (Hook::OnLethal, boss.has_last_stand),
    ];
    let mut hooks = interest_of(&boss.listeners);
    for (hook, is_needed) in library_hooks {
        if is_needed {
            hooks = hooks.with(hook);
        }
    }
    hooks
}

/// A plan holds `false` for an absent value, because Luau is slower to find that a key is absent.
pub(super) fn or_false(value: Option<impl Into<Value>>) -> Value {
    value.map_or(Value::Bool(false), Into::into)
}
