//! A phase's list of moves, checked into the form that the draw takes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::boss::{Planner, read_cue};
use super::node::{Node, unmarked};
use crate::battle::{Action, ActionKind, Aim, Fields, Shape, Side, TargetRule};
use crate::pack::schema::Sound;
use crate::pack::{Diagnostic, Severity, boss_rules, limits};
use crate::script::declarations::program::{CallbackId, Effect, ListedMove, MoveEntry, MoveList, label_of};

/// The keys of an entry that are about picking it, not about the action.
const LIST_KEYS: [&str; 6] = ["weight", "cooldown", "target", "charge", "charge_line", "charge_sound"];
pub(super) const RETAIL_ACTION_KEYS: [&str; 10] =
    ["attack", "hits", "spell", "ignore_mp", "move", "wait", "arts", "item", "spirit", "escape"];

/// A `target` as read, and as written.
pub(super) struct Target {
    rule: Result<TargetRule, CallbackId>,
    written: Value,
}

pub(super) struct ListContext<'a> {
    pub(super) name: String,
    /// The phase's rule, which becomes part of each of its moves.
    pub(super) target: Option<Target>,
    /// The script's rule.
    pub(super) fallback: Option<&'a Target>,
}

/// Numbers moves and lists so that identical ones get the same number.
#[derive(Default)]
pub(super) struct Contents(BTreeMap<String, usize>);

impl Contents {
    fn number(&mut self, content: &Value) -> usize {
        let next = self.0.len();
        *self.0.entry(content.to_string()).or_insert(next)
    }
}

impl Planner<'_> {
    pub(super) fn read_target(&mut self, node: &Node) -> Option<Target> {
        let rule = match node.value.as_str() {
            Some(name) => Ok(node.or_refuse(TargetRule::named(name))?),
            None if node.is_function() => Err(self.program.read_callback(node, self.owner)?),
            None => return node.expected("a target rule or a function"),
        };
        let lacks_stat = self.owner.ruleset.is_some_and(|it| self.program.rulesets[it].attack_stat.is_none());
        if lacks_stat && rule == Ok(TargetRule::HighestAttack) {
            node.report.add(super::mentions::no_attack_stat(node.report.error(node.spot, "")));
        }
        Some(Target { rule, written: node.value.clone() })
    }

    /// Gives the list's place in [`Program::move_lists`].
    pub(super) fn read_moves(&mut self, nodes: &[Node], list: &ListContext) -> Option<usize> {
        let (nodes, entries): (Vec<&Node>, Vec<MoveEntry>) =
            nodes.iter().filter_map(|node| Some((node, self.read_move(node, list)?))).unzip();
        let content = self.contents.number(&entries.iter().map(|entry| entry.content).collect());
        let weights = entries.iter().map(|entry| entry.weight.unwrap_or(0.0));
        let is_whole = weights.clone().all(|weight| weight.fract() == 0.0);
        warn_if_all_can_cool(&entries, nodes.first()?);
        for (broken, node) in boss_rules::unreached_weights(weights.filter(|_| is_whole).map(|it| it as i64).zip(nodes))
        {
            let complaint = format!("has an entry that {}", broken.complaint);
            node.violates(Severity::Warning, boss_rules::Violation { complaint, ..broken });
        }
        self.program.move_lists.push(MoveList { entries, content });
        Some(self.program.move_lists.len() - 1)
    }

    fn read_move(&mut self, node: &Node, list: &ListContext) -> Option<MoveEntry> {
        let faults = node.report.found.borrow().len();
        if self.owner.ruleset.is_none() {
            node.record(&[&LIST_KEYS[..], &RETAIL_ACTION_KEYS].concat())?;
        }
        let own_keys = node.keys()?.into_iter().filter(|key| !LIST_KEYS.contains(key));
        let mut fields: Fields = own_keys.filter_map(|key| Some((key.to_owned(), node.get(key)?.plain()?))).collect();
        fields.sort_keys();
        if node.report.found.borrow().len() > faults {
            return None;
        }
        let (action, label) = self.check_action(node, &fields)?;

        let own_target = node.get("target").and_then(|target| self.read_target(&target));
        let baked_target = own_target.as_ref().or(list.target.as_ref());
        // A phase's or a script's function chooses among enemies, so it must not aim a heal or a group spell.
        let spell =
            node.report.library.content.spells.get(action.subject as u16).filter(|_| action.kind == ActionKind::Spell);
        let scripted = self.program.moves.get(action.subject as usize).filter(|_| action.kind == ActionKind::Move);
        let shape = spell.map(|spell| spell.target).or(scripted.and_then(|rules| rules.reach.shape));
        let takes_any = own_target.is_some() || shape.is_none_or(|shape| shape == Shape::OneEnemy);
        if let Some(rules) = scripted.filter(|rules| rules.users == Some(Side::Party) && self.owner.ruleset.is_none()) {
            return node.refuse(&format!("only the party can use `{}`; change its `users`", rules.name));
        }
        let rule = baked_target.or(list.fallback).map(|target| target.rule).filter(|rule| rule.is_ok() || takes_any);
        let weight = node.get("weight");
        let weight_callback = weight.as_ref().filter(|weight| weight.is_function());
        let weight_callback = weight_callback.and_then(|weight| self.program.read_callback(weight, self.owner));
        let fixed_weight = weight.as_ref().filter(|weight| !weight.is_function());
        let fixed_weight = fixed_weight.and_then(read_weight).unwrap_or(1.0);
        let cooldown = node.get("cooldown").and_then(|cooldown| cooldown.whole(limits::COOLDOWN)).unwrap_or(0);
        let charge = node.get("charge").and_then(|charge| charge.flag()).unwrap_or(false);
        if let Some((line, broken)) = node.get("charge_line").zip(boss_rules::charge_line(charge)) {
            line.violates(Severity::Error, broken);
        }
        if let Some((sound, broken)) = node.get("charge_sound").zip(boss_rules::charge_sound(charge)) {
            sound.violates(Severity::Warning, broken);
        }
        let charge_sound = node.get("charge_sound").and_then(|sound| read_cue::<Sound>(&sound, "sound"));

        let mut essentials = fields.clone();
        essentials.retain(|key, value| !((key == "hits" && *value == 1) || *value == false));
        let content = self.contents.number(&json!([
            essentials,
            fixed_weight,
            weight_callback.and(weight.map(|weight| weight.value)),
            cooldown,
            baked_target.map(|target| &target.written),
            charge,
            node.value.get("charge_line").map(unmarked),
            charge_sound,
        ]));
        let aim = rule.and_then(Result::ok).map_or(Aim::Open, Aim::By);
        let label = if charge { format!("{label} (charged)") } else { label };
        let (owner, pack, site, list) = (self.template, node.pack(), node.site(), list.name.clone());
        self.program.listed_moves.push(ListedMove { owner, pack, fields, aim, site, list, label });
        Some(MoveEntry {
            listed: self.program.listed_moves.len() - 1,
            content,
            weight: weight_callback.map_or(Ok(fixed_weight), Err),
            target: rule.and_then(Result::err),
            cooldown: cooldown as u32,
            charge,
            charge_line: self.read_line(node, "charge_line"),
            charge_cues: charge_sound.map(|cue| self.program.add_effect(node, Effect::Cues(vec![cue]))),
        })
    }

    /// Checks what the entry does, and gives a short name for it.
    fn check_action(&self, node: &Node, fields: &Fields) -> Option<(Action, String)> {
        let library = node.report.library;
        let monster = self.program.monster(self.template);
        let actions = self.owner.ruleset.map(|ruleset| &self.program.rulesets[ruleset].actions);
        let read = Action::read(fields.clone(), &self.program.moves, |rest| match monster {
            Some(_) => library.content.read_action(None, rest, library.pack_id(Some(node.pack()))),
            None => {
                actions.map_or(Ok(()), |actions| actions.check(rest)).map(|()| Action::new(ActionKind::Custom(0), 0))
            }
        });
        let action = node.or_refuse(read)?;
        let warn = |lack: String, help: &str| {
            let warning = Diagnostic { severity: Severity::Warning, ..node.report.error(node.spot, &lack) };
            node.report.add(warning.help(help));
        };
        let falls_back = |lack| warn(lack, "whenever this move is picked, the retail AI takes the turn instead");
        let label = match (action.kind, monster) {
            (ActionKind::Attack, Some(monster)) => {
                if action.subject as usize >= monster.swings.len() {
                    falls_back(format!("the base monster has {} swings, numbered from 0", monster.swings.len()));
                }
                let hits = if action.hits > 1 { format!(" x{}", action.hits) } else { String::new() };
                format!("attack {}{hits}", action.subject)
            }
            (ActionKind::Spell, _) => match library.content.spells.get(action.subject as u16) {
                Some(spell) => {
                    if let Some(idle) = spell.idle_warning() {
                        warn(idle, "choose another spell, or write the effect as a `move`");
                    }
                    spell.label.name.clone()
                }
                None => {
                    falls_back(format!("the catalog has no spell {:#04X}", action.subject));
                    format!("spell {:#04X}", action.subject)
                }
            },
            _ => match actions.and_then(|actions| actions.find(fields)) {
                Some(declared) => {
                    let options = fields.iter().filter(|(key, _)| declared.options.contains(key));
                    options.fold(declared.label.name.clone(), |name, (key, value)| format!("{name} {key}={value}"))
                }
                None => label_of(fields).name,
            },
        };
        Some((action, label))
    }
}

fn read_weight(node: &Node) -> Option<f64> {
    let is_allowed = |weight: &f64| *weight > 0.0 && *weight <= f64::from(*limits::WEIGHT.end());
    let exact = node.value.as_f64().filter(is_allowed);
    exact.or_else(|| node.whole(limits::WEIGHT).map(|weight| weight as f64))
}

/// Warns of a list whose moves can all be cooling at once, since one is then used before its time.
fn warn_if_all_can_cool(entries: &[MoveEntry], node: &Node) {
    let mut cooldowns: Vec<u32> = entries.iter().map(|entry| entry.cooldown).collect();
    cooldowns.sort_unstable();
    // The longest is used first, and must outlast the turns of all the others.
    if (1..).zip(cooldowns).all(|(turns, cooldown)| cooldown >= turns) {
        let message =
            "every move of this list can be cooling at once, and then the one that is ready soonest is used early";
        let help = "add a move with no `cooldown`, such as a plain attack, or shorten a cooldown";
        node.report.add(Diagnostic { severity: Severity::Warning, ..node.report.error(node.spot, message).help(help) });
    }
}
