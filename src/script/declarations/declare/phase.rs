//! One phase of a monster, or its enrage: when the phase begins, and what happens as it does.

use serde_json::{Value, json};

use super::boss::{Planner, or_false};
use super::creature::read_plain_record;
use super::cues::read_phase_cues;
use super::game::read_rates;
use super::moves::{ListContext, Target};
use super::node::Node;
use crate::battle::{Fields, Quantity, Template};
use crate::pack::{Severity, boss_rules, limits};
use crate::script::declarations::edits::Edits;
use crate::script::declarations::program::{Effect, PhaseRule};

/// A phase also takes the stats of its game, and [`TRAIT_KEYS`].
const PHASE_KEYS: [&str; 13] = [
    "name", "when", "line", "moves", "target", "heal_pct", "summon", "flash", "tint", "music", "sound", "on_enter",
    "state",
];
const TRAIT_KEYS: [&str; 2] = ["element", "targetable"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PhaseKind {
    /// An entry of `phases`, counted from 1.
    Numbered(usize),
    Enrage,
}

pub(super) struct PlannedPhase {
    /// What `lua/boss/` reads.
    pub(super) plan: Value,
    /// `None` for a phase that only `enter_phase` begins.
    pub(super) rule: Option<PhaseRule>,
}

impl Planner<'_> {
    pub(super) fn read_phase(
        &mut self,
        node: &Node,
        kind: PhaseKind,
        monster_target: Option<&Target>,
    ) -> Option<PlannedPhase> {
        let edits = self.check_keys_and_read_edits(node)?;
        let name = node.text_at("name");
        if kind != PhaseKind::Enrage {
            self.add_phase_name(node, name);
        }
        let cues = read_phase_cues(node);
        let summons: Vec<Template> = node.items_of("summon").iter().filter_map(|item| self.read_summon(item)).collect();
        self.boss.summons.extend(&summons);
        let phase_target = node.get("target").and_then(|target| self.read_target(&target));
        let rule = self.read_when(node, kind);

        let edits_effect =
            if edits.is_empty() { None } else { Some(self.program.add_effect(node, Effect::Edits(edits))) };
        let line_effect = self.read_line(node, "line");
        let cues_effect = if cues.is_empty() { None } else { Some(self.program.add_effect(node, Effect::Cues(cues))) };
        let on_enter = self.program.read_callback_at(node, "on_enter", self.owner);
        let list_name = match kind {
            PhaseKind::Numbered(number) => format!("phase {number}"),
            PhaseKind::Enrage => "enrage".to_owned(),
        };
        let list = ListContext { name: list_name, phase_target, monster_target };
        let move_list = self.read_moves(&node.items_of("moves"), &list);

        let summon_numbers: Vec<u32> = summons.iter().map(|template| template.0).collect();
        let plan = json!({
            "name": or_false(name),
            "changes": or_false(edits_effect),
            "state": or_false(self.read_state(node)),
            "rates": or_false(node.get("rates").and_then(|rates| self.read_rates(&rates))),
            "heal_pct": or_false(node.whole_at("heal_pct", limits::HEAL_PCT)),
            "summon": summon_numbers,
            "line": or_false(line_effect),
            "cues": or_false(cues_effect),
            "on_enter": or_false(on_enter.map(|callback| callback.0)),
            "moves": move_list,
        });
        Some(PlannedPhase { plan, rule })
    }

    /// Checks the phase's keys, and reads those that change the monster. `None` if the phase is not a table.
    fn check_keys_and_read_edits(&self, phase: &Node) -> Option<Edits> {
        let vocabulary = self.program.vocabulary(self.owner.ruleset);
        let edit_keys: Vec<&str> = Quantity::names(vocabulary).chain(TRAIT_KEYS).collect();
        let rates_key: &[&str] = if self.rate_names().is_some() { &["rates"] } else { &[] };
        phase.record(&[&PHASE_KEYS[..], &edit_keys, rates_key].concat())?;
        let mut edits = Edits::default();
        for key in edit_keys {
            if let Some(node) = phase.get(key) {
                node.or_refuse(edits.add(key, node.value, vocabulary));
            }
        }
        Some(edits)
    }

    /// The keys that `rates` may have. `None` in a game that has no rates.
    fn rate_names(&self) -> Option<&[String]> {
        Some(&self.program.rulesets[self.owner.ruleset?].native.as_ref()?.rate_names)
    }

    fn read_rates(&self, node: &Node) -> Option<Fields> {
        let rates = read_rates(node, self.rate_names()?);
        Some(rates.into_iter().map(|(name, rate)| (name.to_owned(), rate.into())).collect())
    }

    fn read_state(&self, phase: &Node) -> Option<Fields> {
        if let Some(rates) = phase.get("state")?.get("rates") {
            self.read_rates(&rates);
        }
        Some(read_plain_record(phase, "state"))
    }

    fn add_phase_name(&mut self, phase: &Node, name: Option<&str>) {
        if let Some(name) = name
            && self.boss.phases.iter().any(|(earlier, _)| earlier.as_deref() == Some(name))
        {
            phase.error(&format!("two phases are named `{name}`"));
        }
        self.boss.phases.push((name.map(str::to_owned), phase.site()));
    }

    fn read_when(&mut self, phase: &Node, kind: PhaseKind) -> Option<PhaseRule> {
        let Some(when) = phase.get("when") else {
            if kind == PhaseKind::Numbered(1) {
                return Some(PhaseRule::AT_ONCE);
            }
            return phase.refuse("this needs a `when`: a rule, a function, or `false` for `enter_phase` alone");
        };
        if let PhaseKind::Numbered(number) = kind
            && let Some(violation) = boss_rules::when(number - 1)
        {
            when.violates(Severity::Error, violation);
            return None;
        }
        if *when.value == false {
            return None;
        }
        if when.is_function() {
            let callback = self.program.read_callback(&when, self.owner)?;
            return Some(PhaseRule { callback: Some(callback), ..PhaseRule::NEVER });
        }
        read_thresholds(&when)
    }

    fn read_summon(&self, node: &Node) -> Option<Template> {
        let template = node.or_refuse(self.program.find_monster(node.value, Some(node.pack())))?;
        if self.program.ruleset_of(template) != self.owner.ruleset {
            return node.refuse(&format!("`{}` belongs to another ruleset", self.program.key_of(template)));
        }
        Some(template)
    }
}

/// A `when` that is a table.
fn read_thresholds(when: &Node) -> Option<PhaseRule> {
    when.record(&["hp_below_pct", "round", "allies_down"])?;
    if when.keys()?.is_empty() {
        return when.refuse("an empty `when` never holds; write `false` for a phase that only `enter_phase` begins");
    }
    let mut rule = PhaseRule::NEVER;
    if let Some(percent) = when.whole_at("hp_below_pct", limits::HP_BELOW_PCT) {
        rule.hp_below_pct = percent;
    }
    if let Some(round) = when.whole_at("round", limits::ROUND) {
        rule.round = round as u32;
    }
    if let Some(count) = when.whole_at("allies_down", limits::ALLIES_DOWN) {
        rule.allies_down = count as u32;
    }
    Some(rule)
}

/// Warns of a phase whose `hp_below_pct` is not below that of an earlier phase.
pub(super) fn warn_of_rising_thresholds(phases: &[Node]) {
    let mut thresholds = Vec::new();
    for phase in phases.iter().skip(1) {
        if let Some(node) = phase.get("when").and_then(|when| when.get("hp_below_pct"))
            && let Some(percent) = node.value.as_f64()
        {
            thresholds.push((percent as i64, node));
        }
    }
    for (violation, node, _earlier_node) in boss_rules::rising_thresholds(&thresholds) {
        node.violates(Severity::Warning, violation);
    }
}
