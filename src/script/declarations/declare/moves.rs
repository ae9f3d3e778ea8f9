//! A phase's list of moves, checked into the form that the draw takes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::boss::Planner;
use super::cues::{Cue, read_cue};
use super::mentions::no_attack_stat;
use super::node::{Node, without_marks};
use crate::battle::{Action, ActionKind, Aim, Fields, Shape, Side, TargetRule};
use crate::pack::boss_rules::{self, Violation};
use crate::pack::schema::Sound;
use crate::pack::{Severity, limits};
use crate::script::declarations::built_in::MoveReview;
use crate::script::declarations::program::{CallbackId, Effect, ListedMove, MoveEntry, MoveList, label_of};

/// The keys of an entry that say how the move is picked and announced. All other keys are the action's.
const LIST_KEYS: [&str; 6] = ["weight", "cooldown", "target", "charge", "charge_line", "charge_sound"];

/// How a move's target is chosen.
#[derive(Clone, Copy, PartialEq)]
enum Targeting {
    Rule(TargetRule),
    Function(CallbackId),
}

/// The `target` of a move, a phase or a monster.
pub(super) struct Target {
    targeting: Targeting,
    written: Value,
}

/// The phase that a list of moves belongs to.
pub(super) struct ListContext<'a> {
    /// Such as `phase 2` or `enrage`.
    pub(super) name: String,
    pub(super) phase_target: Option<Target>,
    pub(super) monster_target: Option<&'a Target>,
}

/// Numbers moves and lists so that identical ones get one number. A cooldown outlasts a phase by that number.
#[derive(Default)]
pub(super) struct ContentNumbers(BTreeMap<String, usize>);

impl ContentNumbers {
    fn number(&mut self, content: &Value) -> usize {
        let next = self.0.len();
        *self.0.entry(content.to_string()).or_insert(next)
    }
}

/// The `charge` and `charge_sound` of an entry.
struct Charge {
    is_charged: bool,
    sound: Option<Cue>,
}

impl Planner<'_> {
    pub(super) fn read_target(&mut self, node: &Node) -> Option<Target> {
        let targeting = match node.value.as_str() {
            Some(name) => Targeting::Rule(node.or_refuse(TargetRule::named(name))?),
            None if node.is_function() => Targeting::Function(self.program.read_callback(node, self.owner)?),
            None => return node.expected("a target rule or a function"),
        };
        if targeting == Targeting::Rule(TargetRule::HighestAttack)
            && let Some(ruleset) = self.owner.ruleset
            && self.program.rulesets[ruleset].attack_stat.is_none()
        {
            node.report.add(no_attack_stat(node.report.place(node.spot)));
        }
        Some(Target { targeting, written: node.value.clone() })
    }

    /// Returns the list's index in `Program::move_lists`. `None` for a list with no valid move.
    pub(super) fn read_moves(&mut self, nodes: &[Node], list: &ListContext) -> Option<usize> {
        let mut entries = Vec::new();
        let mut entry_nodes = Vec::new();
        for node in nodes {
            if let Some(entry) = self.read_move(node, list) {
                entries.push(entry);
                entry_nodes.push(node);
            }
        }
        let content = self.content_numbers.number(&entries.iter().map(|entry| entry.content).collect());
        warn_if_all_can_cool(&entries, entry_nodes.first()?);
        warn_of_unreached_weights(&entries, &entry_nodes);
        self.program.move_lists.push(MoveList { entries, content });
        Some(self.program.move_lists.len() - 1)
    }

    fn read_move(&mut self, node: &Node, list: &ListContext) -> Option<MoveEntry> {
        let fields = self.read_action_fields(node)?;
        let review = self.review_action(node, &fields)?;
        if let Some(warning) = review.warning {
            node.warn(&warning.message, warning.help);
        }

        let own_target = node.get("target").and_then(|target| self.read_target(&target));
        // The monster's `target` is equal in all phases, so it is left out of the move's content.
        let listed_target = own_target.as_ref().or(list.phase_target.as_ref());
        // A phase's or a monster's function chooses among enemies, so it must not aim a heal or a group spell.
        let takes_function = own_target.is_some() || review.shape.is_none_or(|shape| shape == Shape::OneEnemy);
        let (aim, target_callback) = match listed_target.or(list.monster_target).map(|target| target.targeting) {
            Some(Targeting::Rule(rule)) => (Aim::By(rule), None),
            Some(Targeting::Function(callback)) if takes_function => (Aim::Open, Some(callback)),
            _ => (Aim::Open, None),
        };
        let weight = self.read_weight(node);
        let cooldown = node.whole_at("cooldown", limits::COOLDOWN).unwrap_or(0);
        let charge = read_charge(node);

        let written_weight = match weight {
            Ok(number) => json!(number),
            Err(_function) => node.value["weight"].clone(),
        };
        let content = self.content_numbers.number(&json!([
            without_defaults(&fields),
            written_weight,
            cooldown,
            listed_target.map(|target| &target.written),
            charge.is_charged,
            node.value.get("charge_line").map(without_marks),
            charge.sound,
        ]));
        let mut label = review.label.unwrap_or_else(|| label_of(&fields).name);
        if charge.is_charged {
            label.push_str(" (charged)");
        }
        self.program.listed_moves.push(ListedMove {
            owner: self.template,
            pack: node.pack(),
            fields,
            aim,
            site: node.site(),
            list: list.name.clone(),
            label,
        });
        Some(MoveEntry {
            listed: self.program.listed_moves.len() - 1,
            content,
            weight,
            target: target_callback,
            cooldown: cooldown as u32,
            charge: charge.is_charged,
            charge_line: self.read_line(node, "charge_line"),
            charge_cues: charge.sound.map(|cue| self.program.add_effect(node, Effect::Cues(vec![cue]))),
        })
    }

    /// The entry's action table, sorted by key. `None` if any key has a fault.
    fn read_action_fields(&self, node: &Node) -> Option<Fields> {
        let faults_before = node.report.count();
        if self.owner.ruleset.is_none() {
            node.record(&[&LIST_KEYS, self.program.library.built_in.action_keys()].concat())?;
        }
        let mut fields = Fields::new();
        for (key, field) in node.entries()? {
            if !LIST_KEYS.contains(&key)
                && let Some(value) = field.plain()
            {
                fields.insert(key.to_owned(), value);
            }
        }
        if node.report.count() > faults_before {
            return None;
        }
        fields.sort_keys();
        Some(fields)
    }

    /// Has the monster's game check the action. `None` if the game refuses the action.
    fn review_action(&self, node: &Node, fields: &Fields) -> Option<MoveReview> {
        let program = &*self.program;
        let built_in = &program.library.built_in;
        let declared_actions = self.owner.ruleset.map(|ruleset| &program.rulesets[ruleset].actions);
        let read_game_action = |game_fields: &Fields| match declared_actions {
            Some(actions) => {
                actions.check(game_fields)?;
                if let Some(native) = self.owner.ruleset.and_then(|ruleset| program.rulesets[ruleset].native.as_ref()) {
                    (native.game.check_move)(game_fields)?;
                }
                Ok(Action::new(ActionKind::Custom(0), 0))
            }
            None => built_in.read_monster_action(game_fields, program.library.pack_id(Some(node.pack()))),
        };
        let action = node.or_refuse(Action::read(fields.clone(), &program.moves, read_game_action))?;

        let mut review = match declared_actions {
            Some(actions) => MoveReview { label: actions.label_with_options(fields), ..MoveReview::default() },
            None => built_in.review_move(self.template, &action),
        };
        if action.kind == ActionKind::Move
            && let Some(rules) = program.moves.get(action.subject as usize)
        {
            // A Lua ruleset's creature may fight on either side.
            if rules.users == Some(Side::Party) && self.owner.ruleset.is_none() {
                return node.refuse(&format!("only the party can use `{}`; change its `users`", rules.name));
            }
            review.shape = rules.reach.shape;
        }
        Some(review)
    }

    /// The entry's weight, or the function that gives one.
    fn read_weight(&mut self, entry: &Node) -> Result<f64, CallbackId> {
        let Some(weight) = entry.get("weight") else { return Ok(1.0) };
        if weight.is_function()
            && let Some(callback) = self.program.read_callback(&weight, self.owner)
        {
            return Err(callback);
        }
        match weight.value.as_f64() {
            Some(number) if number > 0.0 && number <= f64::from(*limits::WEIGHT.end()) => Ok(number),
            _ => Ok(weight.whole(limits::WEIGHT).unwrap_or(1) as f64),
        }
    }
}

fn read_charge(entry: &Node) -> Charge {
    let is_charged = entry.flag_at("charge");
    if let Some(line) = entry.get("charge_line")
        && let Some(violation) = boss_rules::charge_line(is_charged)
    {
        line.violates(Severity::Error, violation);
    }
    let Some(sound) = entry.get("charge_sound") else { return Charge { is_charged, sound: None } };
    if let Some(violation) = boss_rules::charge_sound(is_charged) {
        sound.violates(Severity::Warning, violation);
    }
    Charge { is_charged, sound: read_cue::<Sound>(&sound, "sound") }
}

/// An action table less `hits = 1` and each `false`, which say nothing.
fn without_defaults(fields: &Fields) -> Fields {
    let mut essentials = fields.clone();
    essentials.retain(|key, value| {
        let is_default = *value == false || (key == "hits" && *value == 1);
        !is_default
    });
    essentials
}

/// Warns of an entry that a draw among whole weights can never reach.
fn warn_of_unreached_weights(entries: &[MoveEntry], nodes: &[&Node]) {
    let weights: Vec<f64> = entries.iter().map(|entry| entry.weight.unwrap_or(0.0)).collect();
    if weights.iter().any(|weight| weight.fract() != 0.0) {
        return;
    }
    let whole_weights = weights.iter().map(|weight| *weight as i64);
    for (violation, node) in boss_rules::unreached_weights(whole_weights.zip(nodes)) {
        let complaint = format!("has an entry that {}", violation.complaint);
        node.violates(Severity::Warning, Violation { complaint, ..violation });
    }
}

/// Warns of a list whose moves can all be cooling at once, since one move is then used before its time.
fn warn_if_all_can_cool(entries: &[MoveEntry], first_entry: &Node) {
    let mut cooldowns: Vec<u32> = entries.iter().map(|entry| entry.cooldown).collect();
    cooldowns.sort_unstable();
    // In the worst order the longest cooldown starts first. The n-th shortest must then last n turns.
    let can_all_cool = (1..).zip(cooldowns).all(|(turns, cooldown)| cooldown >= turns);
    if can_all_cool {
        first_entry.warn(
            "every move of this list can be cooling at once, and then the one that is ready soonest is used early",
            "add a move with no `cooldown`, such as a plain attack, or shorten a cooldown",
        );
    }
}
