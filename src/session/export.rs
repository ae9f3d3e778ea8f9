//! A fight's history as Lua, and as a test of its pack.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::json;

use super::transcribe::{begins_before_round_one, statements};
use super::{Session, Written, testing};
use crate::battle::Side;
use crate::engine::{ArenaOptions, Command, Error, Fight, FileKind, Game, OpeningSheet, Output};
use crate::pack::Diagnostic;
use crate::pack::lua_text::{actor_handle, literal, quoted};

/// The first line of an exported test. While a file has it, another export may replace the file.
const HEADER: &str = "-- Written by :export-test, which may replace this file for as long as this line is here.";
const EXPORTED_TEST: FileKind = FileKind { noun: "an exported test", recognises: |text| text.starts_with(HEADER) };
const TRIAL_PATH: &str = "tests/exported.lua";

/// The call that starts the same fight.
fn start(fight: &Fight) -> String {
    let (arena, sheet) = (&fight.arena, OpeningSheet::of(&fight.arena));
    let (game, level) = (arena.game(), arena.level().or(sheet.level));
    let options = json!({
        "level": level,
        "seed": fight.seed,
        "round": begins_before_round_one(&fight.history()).then_some(0),
        "party": OpeningSheet::unusual_party(arena),
        "storage": game.world().main.as_ref().and_then(|main| sheet.storage.get(main)),
    });
    format!("local fight = start({}, {})", quoted(&sheet.fight), literal(&options))
}

/// Where the fight stands: its round and outcome, everyone's HP and phase, and what the monsters have done.
fn facts(fight: &Fight) -> Vec<String> {
    let battle = &fight.battle;
    let outcome = literal(&fight.outcome().map(|outcome| outcome.name()).into());
    let mut facts = vec![("fight.round".to_owned(), fight.round().to_string()), ("fight.outcome".to_owned(), outcome)];
    for id in battle.everyone().filter(|id| !battle[*id].gone) {
        let (handle, state) = (actor_handle(&battle.id(id)), &battle[id]);
        facts.push((format!("{handle}.hp"), state.hp.to_string()));
        facts.extend((state.phase > 0).then(|| (format!("{handle}.phase"), state.phase.to_string())));
    }
    let mut uses = IndexMap::<String, usize>::new();
    for event in fight.events(0).filter(|event| event["event"] == "action") {
        if event["actor"].as_str().and_then(|id| battle.find(id)).is_some_and(|id| battle[id].side == Side::Monsters) {
            let filter = json!({ "event": "action", "actor": event["actor"], "name": event["name"] });
            *uses.entry(format!("#fight:events {}", literal(&filter))).or_default() += 1;
        }
    }
    facts.extend(uses.into_iter().map(|(events, count)| (events, count.to_string())));
    facts.iter().map(|(actual, wanted)| format!("expect({actual}, {wanted})")).collect()
}

/// Runs a test as `bosswright test` would: on the pack as it is saved, with no changes.
fn try_out(saved: &Game, lua: &str) -> Result<(), Error> {
    let mut sources = saved.world().sources.without_changes();
    let main = sources.main.as_mut().ok_or_else(|| Error::usage("a test belongs to a pack, and none is loaded"))?;
    main.files.retain(|path, _| !path.starts_with("tests/"));
    main.files.insert(TRIAL_PATH.to_owned(), lua.to_owned());
    let mut failure = None;
    testing::run(&sources.into_game()?, ArenaOptions::default(), |_, _| true, |it, _| failure = it.error)?;
    failure.map_or(Ok(()), |fault| {
        let advice = "reload if the pack has changed, and move any --set or --catalog figures into it";
        Err(Diagnostic::error(format!("the test would fail, so it was not written: {}", fault.message))
            .help(advice)
            .into())
    })
}

/// Whether `file` would lie under the `scripts` folder of any pack, where every fight would run it.
fn is_among_scripts(file: &Path) -> bool {
    let file = std::path::absolute(file).unwrap_or_default();
    let folder = file.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
    // The folder need not exist yet, and a link may lead into it.
    let is_scripts = |folder: &Path| {
        folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("scripts"))
            && folder.with_file_name("pack.toml").exists()
    };
    folder.ancestors().chain(file.parent()).any(is_scripts)
}

/// A bare name goes into the pack's `tests` folder.
fn destination(pack: Option<&Path>, typed: PathBuf) -> Result<PathBuf, Error> {
    let is_bare = typed.extension().is_none() && typed.components().count() == 1;
    let path = pack.filter(|_| is_bare).map_or(typed.clone(), |pack| pack.join("tests").join(typed));
    let path = if path.extension().is_none() { path.with_extension("lua") } else { path };
    if is_among_scripts(&path) {
        let refusal = format!("`{}` is under scripts/, where a test would stop the pack from loading", path.display());
        return Err(Diagnostic::error(refusal).help("give a bare name, which goes under tests/").into());
    }
    Ok(path)
}

/// The statements that start the same fight and play it to here.
pub(super) fn history(fight: &Fight) -> Vec<String> {
    [vec![start(fight)], statements(&fight.history())].concat()
}

impl Session {
    pub(super) fn export_test(&mut self, file: PathBuf) -> Result<Written, Error> {
        let no_pack = || Error::usage("a test belongs to a pack; run `bosswright repl PACK --replay FILE`");
        let loader = self.loader.clone().ok_or_else(no_pack)?;
        let (file, fight) = (destination(loader.folder(), file)?, self.fight()?);
        let is_beyond_lua = |command: &Command| matches!(command, Command::Reseed(_) | Command::DropScripts);
        if fight.history().entries.iter().any(|entry| is_beyond_lua(&entry.command)) {
            return Err(Error::usage("a test cannot reseed or drop its scripts; `record` can keep this fight"));
        }
        let name = file.file_stem().unwrap_or_default().to_string_lossy().replace(['_', '-'], " ");
        let body = [history(fight), facts(fight)].concat();
        let lua = format!("{HEADER}\n\ntest({}, function()\n  {}\nend)\n", quoted(&name), body.join("\n  "));
        try_out(&loader.load()?, &lua)?;
        // If the folder cannot be made, writing says why.
        _ = file.parent().filter(|folder| folder.ends_with("tests")).map(std::fs::create_dir);
        let replaced = Output::claim(&file, EXPORTED_TEST, || {})?.write(&lua)?;
        Ok(Written { file, replaced })
    }
}
