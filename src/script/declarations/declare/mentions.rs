//! Checks the names that scripts use against what exists, in code that has not run too.

use std::collections::HashSet;

use serde_json::Value;

use super::moves::RETAIL_ACTION_KEYS;
use super::node::Report;
use crate::battle::{HitKind, Side, TargetRule};
use crate::pack::{Diagnostic, Severity};
use crate::script::declarations::files::Role;
use crate::script::declarations::program::Program;
use crate::script::declarations::signatures::{
    BATTLE_MEMBERS, BUILT_IN_ACTOR_MEMBERS, HIT_FIELDS, LATER_ACTOR_MEMBERS,
};
use crate::script::declarations::{edits, unset};
use crate::script::syntax::{Mention, Noun};
use crate::text;

const PACK_GLOBALS: [&str; 2] = ["require", "storage"];
const SHARED_ACTION_KEYS: [&str; 3] = ["target", "charge", "charge_line"];

/// The unit and the first line of each function that is declared as a callback.
pub(in crate::script) type CallbackLines = HashSet<(usize, usize)>;

/// Reports each misused name. Without `names_known`, only what does not depend on declarations is judged.
pub(in crate::script) fn check(
    program: &mut Program,
    report: &Report,
    mut globals: Vec<String>,
    callbacks: &CallbackLines,
    names_known: bool,
) {
    globals.extend(PACK_GLOBALS.map(str::to_owned));
    globals.sort();
    let library = report.library;
    for (number, unit) in
        library.units.iter().enumerate().filter(|(_, unit)| matches!(unit.role, Role::Script | Role::Module))
    {
        let Ok(code) = library.code(number) else { continue };
        let assigned =
            code.mentions.iter().filter(|mention| mention.noun == Noun::AssignedGlobal).map(|mention| &mention.name);
        let visible: Vec<&String> = globals.iter().chain(assigned).filter(|name| !name.starts_with("__")).collect();
        let hooks = Vec::from_iter(code.function_lines.iter().filter(|it| callbacks.contains(&(number, *it.start()))));
        let mut warned = HashSet::new();
        for mention in &code.mentions {
            let name = &mention.name;
            let verdict = match mention.noun {
                Noun::AssignedGlobal if name == "storage" => Err("`storage` cannot be replaced; set its fields".into()),
                Noun::Global(_) if globals.binary_search(name).is_err() => Err(unset::complaint(name, &visible)),
                Noun::Param => {
                    program.params.entry(name.clone()).or_default();
                    Ok(())
                }
                _ if names_known => judge(program, unit.pack, mention),
                _ => Ok(()),
            };
            if verdict.is_ok() && mention.noun == Noun::TargetRule && program.has_ruleset[unit.pack] {
                let lacks_stat = program.rulesets.iter().all(|rules| rules.attack_stat.is_none());
                if lacks_stat && mention.name == TargetRule::HighestAttack.name() {
                    report.add(no_attack_stat(library.error(number, mention.position, "")));
                }
            }
            let Err(message) = verdict else { continue };
            let error = library.error(number, mention.position, &message);
            let may_be_unreached = unit.role == Role::Module
                && matches!(mention.noun, Noun::Global(_) | Noun::Module)
                && !hooks.iter().any(|lines| lines.contains(&mention.position.line));
            if !may_be_unreached {
                report.add(error);
            } else if warned.insert(name) {
                report.add(Diagnostic { severity: Severity::Warning, ..error.help(unset::consequence(name)) });
            }
        }
    }
}

/// The warning for a use of `highest_attack`, at the place of `used`.
pub(super) fn no_attack_stat(used: Diagnostic) -> Diagnostic {
    let warning = Diagnostic::warning("`highest_attack` picks the first seat, as the ruleset has no stat for it");
    let help = "name one in the ruleset: `target_rules = { highest_attack = \"STAT\" }`";
    Diagnostic { place: used.place, ..warning.help(help) }
}

fn among<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<(), String> {
    if known.clone().any(|known| known == name) { Ok(()) } else { Err(text::unknown(noun, name, known)) }
}

fn judge(program: &Program, pack: usize, mention: &Mention) -> Result<(), String> {
    let (library, name) = (&program.library, mention.name.as_str());
    let from = library.pack_id(Some(pack));
    let vocabularies =
        || (0..program.rulesets.len()).map(Some).chain([None]).map(|ruleset| program.vocabulary(ruleset));
    match mention.noun {
        Noun::ActorField => {
            let stats = vocabularies().flat_map(|vocabulary| &vocabulary.stats).map(|stat| stat.name.as_str());
            among("actor field", name, BUILT_IN_ACTOR_MEMBERS.into_iter().chain(LATER_ACTOR_MEMBERS).chain(stats))
        }
        Noun::BattleField if HIT_FIELDS.contains(&name) => {
            Err(format!("the battle has no `{name}`; a hit comes third, as in `function(self, battle, hit)`"))
        }
        Noun::BattleField => among("battle field", name, BATTLE_MEMBERS.into_iter()),
        Noun::HitField => among("hit field", name, HIT_FIELDS.into_iter()),
        Noun::WrittenField => {
            Err(format!("`{name}` is read-only; use `actor:set {{ {name} = ... }}`, or keep it in `state`"))
        }
        Noun::DotCall => Err(format!("call a method with a colon: `:{name}`, not `.{name}`")),
        Noun::DroppedKey => Err("an action returned here is dropped; use `self:react`, `self:act` in a timeline, \
            or return it from `on_turn`"
            .to_owned()),
        Noun::Element => {
            let elements = vocabularies().flat_map(|vocabulary| &vocabulary.elements);
            among("element", name, elements.map(String::as_str))
        }
        Noun::Side => among("side", name, Side::BOTH.map(Side::name).into_iter()),
        Noun::HitKind => among("kind of hit", name, HitKind::ALL.map(HitKind::name).into_iter()),
        Noun::Phase => {
            let phases = program.bosses.values().flat_map(|boss| &boss.phases);
            among("phase", name, phases.filter_map(|(name, _)| name.as_deref()))
        }
        Noun::SetKey => among("stat", name, vocabularies().flat_map(edits::keys).collect::<Vec<_>>().into_iter()),
        Noun::Status => program.statuses.find(name, program.status_scope(pack)).map(drop),
        Noun::Monster => program.find_monster(&Value::from(name), Some(pack)).map(drop),
        Noun::Move => among("move", name, program.move_names()),
        Noun::TargetRule => TargetRule::named(name).map(drop),
        Noun::Line => library.line(Some(pack), name).map(drop),
        Noun::Module if unset::LIBRARIES.contains(&name) => Ok(()),
        Noun::Module => library.module(pack, name).map(drop),
        // Another ruleset has actions, spells and items of its own.
        _ if !program.rulesets.is_empty() => Ok(()),
        Noun::ActionKey => among("key", name, RETAIL_ACTION_KEYS.into_iter().chain(SHARED_ACTION_KEYS)),
        Noun::Spell => library.content.spells.find(name, from).map(drop),
        Noun::Item => library.content.items.find(name, from).map(drop),
        Noun::Global(_) | Noun::AssignedGlobal | Noun::Param => Ok(()),
    }
}
