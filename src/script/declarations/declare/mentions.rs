//! Checks the names that scripts use against what exists, even in code that has not run.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use indexmap::IndexSet;
use serde_json::Value;

use super::Report;
use super::action_mentions::Games;
use crate::battle::{HitKind, Side, TargetRule};
use crate::pack::{Diagnostic, Place, Severity};
use crate::script::declarations::files::Role;
use crate::script::declarations::program::Program;
use crate::script::declarations::signatures::{self, BATTLE_MEMBERS, HIT_FIELDS};
use crate::script::declarations::{edits, unset};
use crate::script::syntax::{Code, Mention, Noun};
use crate::text;

/// The globals that each pack has of its own.
const PACK_GLOBALS: [&str; 2] = ["require", "storage"];

/// The unit and the first line of each function that is declared as a callback.
pub(in crate::script) type CallbackLines = HashSet<(usize, usize)>;

/// Reports each misused name in the packs' own files, and adds each `param` that they name to `program`.
///
/// `globals` are the sandbox's. Unless `are_names_known`, some declaration failed, and only globals can be judged.
pub(in crate::script) fn check(
    program: &mut Program,
    report: &Report,
    mut globals: Vec<String>,
    callbacks: &CallbackLines,
    are_names_known: bool,
) {
    globals.extend(PACK_GLOBALS.map(str::to_owned));
    globals.sort();
    for (unit, _) in report.library.handwritten_units() {
        let Ok(code) = report.library.code(unit) else { continue };
        for mention in code.mentions.iter().filter(|mention| mention.noun == Noun::Param) {
            program.params.entry(mention.name.clone()).or_default();
        }
        let is_callback = |lines: &&RangeInclusive<usize>| callbacks.contains(&(unit, *lines.start()));
        let file = FileCheck {
            program,
            report,
            unit,
            games: Games::of_pack(program, report.library.units[unit].pack),
            globals: &globals,
            suggestions: suggestible_globals(&globals, code),
            callback_lines: code.function_lines.iter().filter(is_callback).collect(),
            are_names_known,
        };
        file.check_all(&code.mentions);
    }
}

/// The globals that a misspelling in this file may have meant: the sandbox's, and the file's own.
fn suggestible_globals<'a>(globals: &'a [String], code: &'a Code) -> Vec<&'a str> {
    let assignments = code.mentions.iter().filter(|mention| mention.noun == Noun::AssignedGlobal);
    let all = globals.iter().chain(assignments.map(|mention| &mention.name));
    let mut names: Vec<&str> = all.map(String::as_str).filter(|name| !name.starts_with("__")).collect();
    names.extend(crate::script::syntax::DECLARERS_ON_DEMAND);
    names
}

/// The check of one file.
struct FileCheck<'a> {
    program: &'a Program,
    report: &'a Report<'a>,
    unit: usize,
    games: Games<'a>,
    /// Sorted.
    globals: &'a [String],
    suggestions: Vec<&'a str>,
    /// The lines of each of the file's functions that is declared as a callback.
    callback_lines: Vec<&'a RangeInclusive<usize>>,
    are_names_known: bool,
}

impl FileCheck<'_> {
    fn pack(&self) -> usize {
        self.report.library.units[self.unit].pack
    }

    fn check_all(&self, mentions: &[Mention]) {
        let files = self.report.library;
        let mut warned_names = HashSet::new();
        for mention in mentions {
            if self.is_highest_attack_without_stat(mention) {
                self.report.add(no_attack_stat(files.place(self.unit, mention.position)));
            }
            if let Some(complaint) = self.judge_comparison(mention) {
                self.report.add(complaint);
            }
            let Err(message) = self.judge(mention) else { continue };
            let error = files.error(self.unit, mention.position, &message);
            if !self.may_never_run(mention) {
                self.report.add(error);
            } else if warned_names.insert(&mention.name) {
                let error = error.help(unset::consequence(&mention.name));
                self.report.add(Diagnostic { severity: Severity::Warning, ..error });
            }
        }
    }

    fn judge(&self, mention: &Mention) -> Result<(), String> {
        let name = &mention.name;
        match mention.noun {
            Noun::AssignedGlobal if name == "storage" => Err("`storage` cannot be replaced; set its fields".into()),
            Noun::Global(_) if self.globals.binary_search(name).is_err() => {
                Err(unset::complaint(name, &self.suggestions))
            }
            _ if !self.are_names_known => Ok(()),
            Noun::ActionKey => self.games.check_key(name),
            Noun::NumberedActionKey => self.games.check_value(name, &Value::from(0)),
            Noun::ActionValue => self.games.check_value(mention.key.as_deref().unwrap_or(""), &name.as_str().into()),
            _ => check_name(self.program, self.pack(), mention),
        }
    }

    /// The complaint about a comparison that can never hold.
    fn judge_comparison(&self, mention: &Mention) -> Option<Diagnostic> {
        let error = |message: &str| self.report.library.error(self.unit, mention.position, message);
        let warning =
            |message: &str, help: &str| Diagnostic { severity: Severity::Warning, ..error(message).help(help) };
        match mention.noun {
            Noun::LabelAsNumber => Some(warning(
                "a label is text, so it never equals a number",
                "compare `tonumber` of the label, or keep the number in `state`",
            )),
            Noun::ComparedWithAction(field) if self.are_names_known => {
                let unknown = self.games.check_compared(field, &mention.name).err()?;
                if unknown.has_near_name() {
                    return Some(error(&unknown.message));
                }
                // A name that is like no other may belong to a pack that is not loaded now.
                Some(warning(&unknown.message, "no action of the loaded packs has it, so the two are never equal"))
            }
            _ => None,
        }
    }

    /// A library may name a missing global or module in code that is never reached. A callback is always reached.
    fn may_never_run(&self, mention: &Mention) -> bool {
        let is_in_module = self.report.library.units[self.unit].role == Role::Module;
        let is_in_callback = || self.callback_lines.iter().any(|lines| lines.contains(&mention.position.line));
        is_in_module && matches!(mention.noun, Noun::Global(_) | Noun::Module) && !is_in_callback()
    }

    fn is_highest_attack_without_stat(&self, mention: &Mention) -> bool {
        mention.noun == Noun::TargetRule
            && mention.name == TargetRule::HighestAttack.name()
            && self.program.has_ruleset[self.pack()]
            && self.program.rulesets.iter().all(|definition| definition.attack_stat.is_none())
    }
}

/// The warning for a use of `highest_attack` at `place`.
pub(super) fn no_attack_stat(place: Option<Place>) -> Diagnostic {
    let warning = Diagnostic::warning("`highest_attack` picks the first seat, as the ruleset has no stat for it");
    let help = "name one in the ruleset: `target_rules = { highest_attack = \"STAT\" }`";
    Diagnostic { place: place.map(Box::new), ..warning.help(help) }
}

fn check_among<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
    let known: IndexSet<&str> = known.into_iter().collect();
    if known.contains(name) { Ok(()) } else { Err(text::unknown(noun, name, known)) }
}

/// Checks a mention in a file of `pack` against the API and the declarations.
fn check_name(program: &Program, pack: usize, mention: &Mention) -> Result<(), String> {
    let files = &program.library;
    let name = mention.name.as_str();
    let pack_id = files.pack_id(Some(pack));
    match mention.noun {
        Noun::ActorField => {
            let stats = program.vocabularies().flat_map(|vocabulary| &vocabulary.stats);
            let stat_names = stats.map(|stat| stat.name.as_str());
            check_among("actor field", name, signatures::actor_members().chain(stat_names))
        }
        Noun::BattleField if HIT_FIELDS.contains(&name) => {
            Err(format!("the battle has no `{name}`; a hit comes third, as in `function(self, battle, hit)`"))
        }
        Noun::BattleField => check_among("battle field", name, BATTLE_MEMBERS),
        Noun::HitField => check_among("hit field", name, HIT_FIELDS),
        Noun::WrittenField => {
            Err(format!("`{name}` is read-only; use `actor:set {{ {name} = ... }}`, or keep it in `state`"))
        }
        Noun::DotCall => Err(format!("call a method with a colon: `:{name}`, not `.{name}`")),
        Noun::DroppedKey => Err("an action returned here is dropped; use `self:react`, `self:act` in a timeline, \
            or return it from `on_turn`"
            .to_owned()),
        Noun::Element => {
            let elements = program.vocabularies().flat_map(|vocabulary| &vocabulary.elements);
            check_among("element", name, elements.map(String::as_str))
        }
        Noun::Side => check_among("side", name, Side::BOTH.map(Side::name)),
        Noun::HitKind => check_among("kind of hit", name, HitKind::ALL.map(HitKind::name)),
        Noun::Phase => {
            let phases = program.bosses.values().flat_map(|boss| &boss.phases);
            check_among("phase", name, phases.filter_map(|(name, _)| name.as_deref()))
        }
        Noun::SetKey => check_among("stat", name, program.vocabularies().flat_map(edits::keys)),
        Noun::Status => program.statuses.find(name, program.status_scope(pack)).map(drop),
        Noun::Monster => program.find_monster(&Value::from(name), Some(pack)).map(drop),
        Noun::Move => check_among("move", name, program.move_names()),
        Noun::TargetRule => TargetRule::named(name).map(drop),
        Noun::Line => files.line(Some(pack), name).map(drop),
        Noun::Module if unset::LIBRARIES.contains(&name) => Ok(()),
        Noun::Module => files.module(pack, name).map(drop),
        Noun::RateKey => check_rate(program, pack, name),
        // The code may run under a Lua ruleset, which has spells and items of its own.
        Noun::Spell | Noun::Item if !program.rulesets.is_empty() => Ok(()),
        Noun::Spell => files.built_in.check_spell(name, pack_id),
        Noun::Item => files.built_in.check_item(name, pack_id),
        // `FileCheck` judges these.
        Noun::ActionKey | Noun::ActionValue | Noun::NumberedActionKey => Ok(()),
        Noun::ComparedWithAction(_) | Noun::LabelAsNumber => Ok(()),
        Noun::Global(_) | Noun::AssignedGlobal | Noun::Param => Ok(()),
    }
}

/// Checks a key of `rates`. In any but a native game, `state.rates` is the author's own table.
fn check_rate(program: &Program, pack: usize, name: &str) -> Result<(), String> {
    if !program.has_ruleset[pack] || !program.has_native_game() {
        return Ok(());
    }
    let games = program.rulesets.iter().filter_map(|definition| definition.native.as_ref());
    check_among("element or status", name, games.flat_map(|native| &native.rate_names).map(String::as_str))
}
