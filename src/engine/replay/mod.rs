//! A recorded fight. It carries everything that the fight was made from, so it plays the same on any machine.

mod compare;
mod opening;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::compare::Difference;
pub(crate) use self::opening::OpeningSheet;
use super::{Arena, ArenaOptions, Error, Fight, FileKind, Game, History, MAX_OUTPUT_BYTES, Output, Sources, Stop};
use crate::pack::limits::{MAX_FILE_BYTES, MEBIBYTE};
use crate::pack::{Diagnostic, PackFiles, read_text_within};

const FORMAT: &str = "bosswright-replay";
/// Version 1 has no `revision` and no `modules`.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replay {
    format: String,
    version: u64,
    /// The release that wrote it.
    release: String,
    #[serde(default = "first_revision")]
    pub(crate) revision: u32,
    pub(crate) seed: u64,
    pub(crate) opening: OpeningSheet,
    /// Each `--set`.
    pub(crate) sets: Vec<String>,
    pub(crate) history: History,
    /// A script faulted just after the history's end.
    pub(crate) faulted: bool,
    /// The part of the events that a later release must reproduce.
    events: Vec<Value>,
    main: Option<PackFiles>,
    with: Vec<PackFiles>,
    /// The `bosswright/` Lua modules that the packs required, by path.
    #[serde(default)]
    modules: BTreeMap<String, String>,
    catalog: Value,
}

fn first_revision() -> u32 {
    1
}

/// What came of playing a replay.
pub(crate) struct Playback {
    pub(crate) fight: Fight,
    /// Why it did not reach the end of the recording.
    pub(crate) stopped: Option<String>,
    /// The script fault that stopped it, if that is why.
    pub(crate) fault: Option<Error>,
    pub(crate) difference: Option<Difference>,
}

/// A pack's played files, under its id in place of a path of this machine.
fn portable(game: &Game, files: &PackFiles) -> PackFiles {
    let pack = game.world().packs.iter().find(|pack| pack.files.label == files.label);
    let mut files = PackFiles { label: pack.map_or("pack", |pack| pack.id()).to_owned(), ..files.clone() };
    files.files.retain(|path, _| !path.starts_with("tests/"));
    files
}

/// Whether `text` says that it is a replay, however damaged the rest of it is.
fn claims_to_be_a_replay(text: &str) -> bool {
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(100).collect();
    opening.starts_with(&format!("{{\"format\":\"{FORMAT}\""))
}

impl Replay {
    pub(crate) const KIND: FileKind = FileKind { noun: "a replay", recognises: claims_to_be_a_replay };

    /// The fight so far or, after a fault, up to the last point at which it was whole.
    pub(crate) fn of(fight: &Fight) -> Replay {
        let (game, history) = (fight.game(), fight.history());
        let whole = fight.fault().map(|_| fight.arena.replay(fight.seed, &history).0);
        let sources = &game.world().sources;
        Replay {
            format: FORMAT.to_owned(),
            version: VERSION,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            revision: crate::battle::RULES,
            seed: fight.seed,
            opening: OpeningSheet::of(&fight.arena),
            sets: sources.sets.clone(),
            history,
            faulted: whole.is_some(),
            events: compare::lasting(whole.as_ref().unwrap_or(fight).events(0)),
            main: sources.main.as_ref().map(|files| portable(game, files)),
            with: sources.with.iter().map(|files| portable(game, files)).collect(),
            modules: BTreeMap::new(),
            catalog: sources.catalog.as_ref().map(|file| file.text.as_str()).into(),
        }
    }

    /// `true` if it replaced an older replay.
    pub(crate) fn write(&self, output: Output) -> Result<bool, Error> {
        let text = serde_json::to_string(self).map_err(|error| Diagnostic::error(error.to_string()))?;
        Ok(output.write(&(text + "\n"))?)
    }

    pub(crate) fn read(path: &Path) -> Result<Replay, Error> {
        let shown = path.display().to_string();
        Replay::parse(&read_text_within(path, &shown, MAX_OUTPUT_BYTES)?, &shown)
    }

    /// `shown` names the text in messages.
    pub(crate) fn parse(text: &str, shown: &str) -> Result<Replay, Error> {
        let damaged = |cause: String| Diagnostic::error(format!("the replay `{shown}` is damaged: {cause}"));
        let value = match serde_json::from_str::<Value>(text) {
            Ok(value) if value["format"] == FORMAT => value,
            Err(error) if claims_to_be_a_replay(text) => return Err(damaged(error.to_string()).into()),
            _ => {
                let refusal = Diagnostic::error(format!("`{shown}` is not a replay"));
                return Err(refusal.help("make one with `bosswright fight PACK FIGHT --record FILE`").into());
            }
        };
        match value["version"].as_u64() {
            Some(1..=VERSION) => {}
            Some(version) if version > VERSION => {
                let refusal =
                    format!("`{shown}` is a version {version} replay, and this release reads up to {VERSION}");
                return Err(Diagnostic::error(refusal).help("update Bosswright").into());
            }
            _ => return Err(damaged("it has no version".to_owned()).into()),
        }
        let replay: Replay = serde_json::from_value(value).map_err(|error| damaged(error.to_string()))?;
        Ok(replay)
    }

    fn sources(&self, build: super::BuildGame) -> Result<Sources, String> {
        let mut files = self.main.iter().chain(&self.with).flat_map(|pack| &pack.files).chain(&self.modules);
        if let Some((path, _)) = files.find(|(_, text)| text.len() > MAX_FILE_BYTES) {
            return Err(format!("`{path}` is over the limit of {} MiB for a file", MAX_FILE_BYTES / MEBIBYTE));
        }
        let catalog =
            self.catalog.as_str().map(|text| super::CatalogFile { label: "catalog".to_owned(), text: text.to_owned() });
        Ok(Sources { main: self.main.clone(), with: self.with.clone(), sets: self.sets.clone(), catalog, build })
    }

    /// The game as it was when the fight was recorded.
    pub(crate) fn game(&self, build: super::BuildGame) -> Result<Game, Error> {
        self.sources(build).map_err(Diagnostic::error)?.into_game()
    }

    /// Plays the recorded orders under `game`, and compares the events with the recorded ones.
    pub(crate) fn play(&self, game: &Game, options: ArenaOptions) -> Result<Playback, Error> {
        let (fight, stop) = Arena::new(game, self.opening.resolve(game)?, options)?.replay(self.seed, &self.history);
        let recorded = compare::lasting(self.events.iter().cloned());
        let difference = Difference::between(&recorded, &compare::lasting(fight.events(0)));
        // A fight that faults as it begins has no whole point for its recording to end at.
        let is_recorded = |stop: &Stop| matches!(stop, Stop::Faulted(_)) && self.faulted && self.history.end.round == 0;
        let stopped = stop.filter(|stop| !is_recorded(stop)).map(|stop| stop.describe(&self.history, &fight));
        Ok(Playback { fault: fight.fault().cloned(), fight, stopped, difference })
    }

    /// How many events verifying compares.
    pub(crate) fn event_count(&self) -> usize {
        self.events.len()
    }
}
