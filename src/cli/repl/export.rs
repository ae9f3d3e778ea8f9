//! `:export-test` and `:history`

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::json;

use super::commands::file;
use super::session::{Session, refusal};
use super::transcribe::{actor, begins_before_round_one, literal, statements};
use crate::battle::Side;
use crate::cli::terminal::{Done, Terminal};
use crate::compile::quoted;
use crate::game::{ArenaOptions, Command, Error, Fight, FileKind, Game, LuaDriver, OpeningSheet};
use crate::pack::Diagnostic;

/// The first line of an exported test. While a file has it, another export may replace the file.
const HEADER: &str = "-- Written by :export-test, which may replace this file for as long as this line is here.";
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
        let (handle, state) = (actor(&battle.id(id)), &battle[id]);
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

/// Runs a test as `bosswright test` would: on the pack as it is saved, with no `--set` or `--catalog`.
fn try_out(saved: &Game, lua: &str) -> Result<(), Error> {
    let mut sources = saved.world().sources.without_changes();
    let main = sources.main.as_mut().ok_or_else(|| Error::usage("a test belongs to a pack, and none is loaded"))?;
    main.files.retain(|path, _| !path.starts_with("tests/"));
    main.files.insert(TRIAL_PATH.to_owned(), lua.to_owned());
    let (_, console) = LuaDriver::open(&Game::build(sources, Vec::new())?, ArenaOptions::default())?;
    let ran = console.test_files().into_iter().try_for_each(|(file, _)| console.run_test(file, 0));
    ran.map_err(|fault| {
        let advice = "`:reload` if the pack has changed, and move any --set or --catalog figures into it";
        Diagnostic::error(format!("the test would fail, so it was not written: {}", fault.message)).help(advice).into()
    })
}

/// A bare name goes into the pack's `tests` folder.
fn destination(pack: &Path, typed: PathBuf) -> Result<PathBuf, Error> {
    let is_bare = typed.extension().is_none() && typed.components().count() == 1;
    let path = if is_bare && pack.is_dir() { pack.join("tests").join(typed) } else { typed };
    let path = if path.extension().is_none() { path.with_extension("lua") } else { path };
    Ok(path)
}

impl Session {
    pub(super) fn history(&mut self, _: &str, terminal: &mut Terminal) -> Done {
        let fight = self.fight()?;
        terminal.line(start(fight))?;
        statements(&fight.history()).iter().try_for_each(|line| terminal.line(line))
    }

    pub(super) fn export_test(&mut self, text: &str, terminal: &mut Terminal) -> Done {
        let pack = self.pack.clone();
        let pack = pack.ok_or_else(|| refusal("a test belongs to a pack; run `bosswright repl PACK --replay FILE`"))?;
        let (path, fight) = (destination(&pack.pack, file(text)?)?, self.fight()?);
        let history = fight.history();
        if history.entries.iter().any(|entry| matches!(entry.command, Command::Reseed(_) | Command::DropScripts)) {
            return Err(refusal("a test cannot change its dice or drop its scripts; `:record` can keep this fight"));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().replace(['_', '-'], " ");
        let body = [vec![start(fight)], statements(&history), facts(fight)].concat();
        let lua = format!("{HEADER}\n\ntest({}, function()\n  {}\nend)\n", quoted(&name), body.join("\n  "));
        try_out(&pack.load()?, &lua)?;
        let older = if path.exists() { ", in place of an older export" } else { "" };
        // If the folder cannot be made, writing says why.
        _ = path.parent().filter(|folder| folder.ends_with("tests")).map(std::fs::create_dir);
        terminal
            .claim(&path, FileKind { noun: "an exported test", recognises: |text| text.starts_with(HEADER) })?
            .write(&lua)?;
        terminal.note(format_args!("wrote the test `{name}` to {}{older}; it passes", path.display()));
        Ok(())
    }
}
