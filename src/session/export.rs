//! A fight's history as Lua, and as a test of its pack.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::json;

use super::transcribe::{begins_before_round_one, statements};
use super::{Session, Written, testing};
use crate::battle::Side;
use crate::engine::{ArenaOptions, Command, CommentSyntax, Error, Fight, Game, OpeningSheet, Output, SealedKind};
use crate::pack::Diagnostic;
use crate::pack::lua_text::{actor_handle, literal, quoted};
use crate::script::start_options_as_lua;

const EXPORTED_TEST: SealedKind =
    SealedKind { noun: "an exported test", writer: ":export-test", syntax: CommentSyntax::Lua };
/// The path that a test has in the pack's copy in memory, where it is tried before it is written.
const TRIAL_PATH: &str = "tests/exported.lua";

impl Session {
    pub(super) fn export_test(&mut self, file: PathBuf) -> Result<Written, Error> {
        let Some(loader) = self.loader.clone() else {
            return Err(Error::usage("a test belongs to a pack; run `bosswright repl PACK --replay FILE`"));
        };
        let file = destination(loader.folder(), file)?;
        let fight = self.fight()?;
        let has_no_lua_form = |command: &Command| matches!(command, Command::Reseed(_) | Command::DropScripts);
        if fight.history().entries.iter().any(|entry| has_no_lua_form(&entry.command)) {
            return Err(Error::usage("a test cannot reseed or drop its scripts; `record` can keep this fight"));
        }
        let test_name = file.file_stem().unwrap_or_default().to_string_lossy().replace(['_', '-'], " ");
        let mut body = history(fight);
        body.extend(expectations(fight));
        let lua = format!("\ntest({}, function()\n  {}\nend)\n", quoted(&test_name), body.join("\n  "));
        check_test_passes(&loader.load()?, &lua)?;

        if let Some(folder) = file.parent()
            && folder.ends_with("tests")
        {
            // If the folder cannot be made, the claim says why.
            _ = std::fs::create_dir(folder);
        }
        let replaced = Output::claim_sealed(&file, EXPORTED_TEST, || {})?.write(&lua)?;
        Ok(Written { file, replaced })
    }
}

/// The statements that start `fight` again and play it to where it stands.
pub(super) fn history(fight: &Fight) -> Vec<String> {
    let mut lines = vec![start_statement(fight)];
    lines.extend(statements(&fight.history()));
    lines
}

fn start_statement(fight: &Fight) -> String {
    let arena = &fight.arena;
    let sheet = OpeningSheet::of(arena);
    let main_pack = arena.game().world().main.as_ref();
    let first_round = if begins_before_round_one(&fight.history()) { Some(0) } else { None };
    let options = json!({
        "level": arena.level().or(sheet.level),
        "seed": fight.seed,
        "round": first_round,
        "party": OpeningSheet::unusual_party(arena),
        "storage": main_pack.and_then(|pack| sheet.storage.get(pack)),
    });
    format!("local fight = start({}, {})", quoted(&sheet.fight), start_options_as_lua(options))
}

/// `expect` calls on where the fight stands: its round and outcome, everyone's HP and phase, and how often each
/// monster has used each move.
fn expectations(fight: &Fight) -> Vec<String> {
    let battle = &fight.battle;
    let outcome = literal(&fight.outcome().map(|outcome| outcome.name()).into());
    let mut lines =
        vec![format!("expect(fight.round, {})", fight.round()), format!("expect(fight.outcome, {outcome})")];
    for id in battle.everyone().filter(|id| !battle[*id].gone) {
        let handle = actor_handle(&battle.id(id));
        let actor = &battle[id];
        lines.push(format!("expect({handle}.hp, {})", actor.hp));
        if actor.phase > 0 {
            lines.push(format!("expect({handle}.phase, {})", actor.phase));
        }
    }
    for (filter, count) in count_monster_actions(fight) {
        lines.push(format!("expect(#fight:events {filter}, {count})"));
    }
    lines
}

/// How often each monster used each move, by the Lua table that `fight:events` takes to find those actions.
fn count_monster_actions(fight: &Fight) -> IndexMap<String, usize> {
    let battle = &fight.battle;
    let mut counts = IndexMap::new();
    for event in fight.events(0).filter(|event| event["event"] == "action") {
        let actor = event["actor"].as_str().and_then(|id| battle.find(id));
        if actor.is_some_and(|actor| battle[actor].side == Side::Monsters) {
            let filter = json!({ "event": "action", "actor": event["actor"], "name": event["name"] });
            *counts.entry(literal(&filter)).or_default() += 1;
        }
    }
    counts
}

/// Runs the test in `lua` as `bosswright test` would: on the pack as it is saved, with no `--set` or `--catalog`.
fn check_test_passes(saved_game: &Game, lua: &str) -> Result<(), Error> {
    let mut sources = saved_game.world().sources.without_changes();
    let pack = sources.main.as_mut().ok_or_else(|| Error::usage("a test belongs to a pack, and none is loaded"))?;
    pack.files.retain(|path, _| !path.starts_with("tests/"));
    pack.files.insert(TRIAL_PATH.to_owned(), lua.to_owned());
    let mut failure = None;
    testing::run(&sources.into_game()?, ArenaOptions::default(), |_, _| true, |result, _| failure = result.error)?;
    let Some(failure) = failure else { return Ok(()) };
    let refusal = Diagnostic::error(format!("the test would fail, so it was not written: {}", failure.message));
    Err(refusal.help("reload if the pack has changed, and move any --set or --catalog figures into it").into())
}

/// The file that the user means by `typed`. A bare name goes into the pack's `tests` folder.
fn destination(pack_folder: Option<&Path>, typed: PathBuf) -> Result<PathBuf, Error> {
    let is_bare_name = typed.extension().is_none() && typed.components().count() == 1;
    let mut path = match pack_folder {
        Some(pack_folder) if is_bare_name => pack_folder.join("tests").join(typed),
        _ => typed,
    };
    if path.extension().is_none() {
        path.set_extension("lua");
    }
    let twin = path.with_extension(if path.extension().is_some_and(|ending| ending == "lua") { "luau" } else { "lua" });
    if twin.exists() {
        let refusal = format!("`{}` has that name, and a pack cannot hold both", twin.display());
        return Err(Diagnostic::error(refusal).help("give another name").into());
    }
    if is_among_scripts(&path) {
        let refusal = format!("`{}` is under scripts/, where a test would stop the pack from loading", path.display());
        return Err(Diagnostic::error(refusal).help("give a bare name, which goes under tests/").into());
    }
    Ok(path)
}

/// Whether `file` would lie under the `scripts` folder of any pack, where every fight would run it.
fn is_among_scripts(file: &Path) -> bool {
    let is_scripts_folder = |folder: &Path| {
        folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("scripts"))
            && folder.with_file_name("pack.toml").exists()
    };
    let file = std::path::absolute(file).unwrap_or_default();
    // A link may lead into a `scripts` folder, so look at the real path of as much as exists.
    let real_path = file.ancestors().find_map(|ancestor| ancestor.canonicalize().ok()).unwrap_or_default();
    // The file's own folder need not exist yet, and is then not part of the real path.
    real_path.ancestors().any(is_scripts_folder) || file.parent().is_some_and(is_scripts_folder)
}
