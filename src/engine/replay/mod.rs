//! A recorded fight: its whole event log, and everything that the fight was made from.
//!
//! ```text
//! { "format": "bosswright-replay", "version": 4, "rules": 4, "seed": 7,
//!   "opening": { "fight": "twins", "party": ... },   how the fight began
//!   "history": { "entries": [...] },                 the orders and edits
//!   "events": [...],                                 what happened
//!   "main": { "files": ... }, "sets": [...] }        the packs
//! ```
//!
//! Watching a replay reads `events` and runs no rule. Playing `history` again verifies the replay if its `rules` are
//! this release's. Under other rules it only shows how the same orders fare today.

mod compare;
mod extract;
mod migrate;
mod opening;
mod sets;

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::compare::Difference;
pub(crate) use self::opening::OpeningSheet;
pub(crate) use self::sets::path_of_set;
use super::{
    Arena, ArenaOptions, BuildGame, CatalogFile, Envelope, Error, Fight, FileFormat, FileKind, Game, History,
    MAX_OUTPUT_BYTES, Output, Sources, Stop,
};
use crate::battle::RULES;
use crate::pack::limits::{MAX_FILE_BYTES, MEBIBYTE};
use crate::pack::{Diagnostic, PackFiles, read_text_within};

const FORMAT: FileFormat = FileFormat {
    name: "bosswright-replay",
    noun: "replay",
    version: 4,
    how_to_make: "make one with `bosswright fight PACK FIGHT --record FILE`",
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replay {
    format: String,
    /// The version of the file that this was read from.
    version: u64,
    /// The release that wrote it.
    release: String,
    /// The [`RULES`] of that release.
    rules: u32,
    seed: u64,
    opening: OpeningSheet,
    /// Each `--set`.
    pub(crate) sets: Vec<String>,
    history: History,
    /// A script faulted just after the history's end.
    pub(crate) faulted: bool,
    pub(crate) events: Vec<Value>,
    main: Option<PackFiles>,
    with: Vec<PackFiles>,
    /// The text of the user's `--catalog` file, if the fight read one. The built-in figures are part of the rules.
    catalog: Option<String>,
}

/// What came of playing a replay's orders.
pub(crate) struct Playback {
    pub(crate) fight: Fight,
    /// Why the fight did not reach the end of the recording.
    pub(crate) stopped: Option<String>,
    /// The script fault that stopped the fight, if one did.
    pub(crate) fault: Option<Error>,
    pub(crate) difference: Option<Difference>,
}

impl Replay {
    pub(crate) const KIND: FileKind = FileKind { noun: "a replay", recognises: |text| FORMAT.is_claimed_by(text) };

    /// The fight so far or, after a fault, up to just before the fault.
    pub(crate) fn of(fight: &Fight) -> Replay {
        let game = fight.game();
        let sources = &game.world().sources;
        let history = fight.history();
        let faulted = fight.fault().is_some();
        let events = if faulted {
            let (before_fault, _) = fight.arena.replay(fight.seed, &history);
            before_fault.events(0).collect()
        } else {
            fight.events(0).collect()
        };
        Replay {
            format: FORMAT.name.to_owned(),
            version: FORMAT.version,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            rules: RULES,
            seed: fight.seed,
            opening: OpeningSheet::of(&fight.arena),
            sets: sources.sets.clone(),
            history,
            faulted,
            events,
            main: sources.main.as_ref().map(|files| portable(game, files)),
            with: sources.with.iter().map(|files| portable(game, files)).collect(),
            catalog: catalog_used_by(fight),
        }
    }

    pub(crate) fn to_text(&self) -> Result<String, Error> {
        let text = serde_json::to_string(self).map_err(|error| Diagnostic::error(error.to_string()))?;
        Ok(text + "\n")
    }

    /// Returns `true` if the file replaced an older replay.
    pub(crate) fn write(&self, output: Output) -> Result<bool, Error> {
        Ok(output.write(&self.to_text()?)?)
    }

    pub(crate) fn read(path: &Path) -> Result<Replay, Error> {
        let shown = path.display().to_string();
        Replay::parse(&read_text_within(path, &shown, MAX_OUTPUT_BYTES)?, &shown)
    }

    /// `shown` names the text in messages.
    pub(crate) fn parse(text: &str, shown: &str) -> Result<Replay, Error> {
        Replay::from_envelope(FORMAT.parse(text, shown)?, shown)
    }

    /// Reads a replay that is a part of another file, which `shown` names.
    pub(crate) fn from_data(data: Value, shown: &str) -> Result<Replay, Error> {
        Replay::from_envelope(FORMAT.open(data, shown)?, shown)
    }

    fn from_envelope(envelope: Envelope, shown: &str) -> Result<Replay, Error> {
        let contents = migrate::to_current_layout(envelope).map_err(|cause| FORMAT.damaged(shown, cause))?;
        let replay: Replay = FORMAT.decode(contents, shown)?;
        for (path, text) in replay.packs().flat_map(|pack| &pack.files) {
            if text.len() > MAX_FILE_BYTES {
                let cause = format!("`{path}` is over the limit of {} MiB for a file", MAX_FILE_BYTES / MEBIBYTE);
                return Err(FORMAT.damaged(shown, cause).into());
            }
        }
        Ok(replay)
    }

    /// The number of the rules that the fight was recorded under, unless those are this release's.
    pub(crate) fn other_rules(&self) -> Option<u32> {
        if self.rules == RULES { None } else { Some(self.rules) }
    }

    /// The packs that the replay carries, the main one first.
    fn packs(&self) -> impl Iterator<Item = &PackFiles> {
        self.main.iter().chain(&self.with)
    }

    /// Loads the packs that the replay carries.
    pub(crate) fn game(&self, build: BuildGame) -> Result<Game, Error> {
        let catalog = self.catalog.clone().map(|text| CatalogFile { label: "the replay's catalog".to_owned(), text });
        Sources { main: self.main.clone(), with: self.with.clone(), sets: self.sets.clone(), catalog, build }
            .into_game()
    }

    /// Plays the recorded orders under `game` as far as they are legal, and compares the events with the recorded ones.
    pub(crate) fn play(&self, game: &Game, options: ArenaOptions) -> Result<Playback, Error> {
        let arena = Arena::new(game, self.opening.resolve(game)?, options)?;
        let (fight, stop) = arena.replay(self.seed, &self.history);
        let played = migrate::as_stored(self.version, fight.events(0));
        let difference = Difference::between(&self.events, &played);
        // A fight that faulted as it began was recorded with nothing before its fault, so it meets the fault again.
        let began_with_fault = self.faulted && self.history.end.round == 0;
        let stopped = match stop {
            None => None,
            Some(Stop::Faulted(_)) if began_with_fault => None,
            Some(stop) => Some(stop.describe(&self.history, &fight)),
        };
        Ok(Playback { fault: fight.fault().cloned(), fight, stopped, difference })
    }
}

/// A pack's played files, labelled with the pack's id in place of a path of this machine.
fn portable(game: &Game, files: &PackFiles) -> PackFiles {
    let pack = game.world().packs.iter().find(|pack| pack.files.label == files.label);
    let mut files = files.clone();
    files.label = pack.map_or("pack", |pack| pack.id()).to_owned();
    files.files.retain(|path, _| !path.starts_with("tests/"));
    files
}

/// The text of the user's catalog, unless the fight reads none of it and the packs load without it.
fn catalog_used_by(fight: &Fight) -> Option<String> {
    let sources = &fight.game().world().sources;
    let catalog = sources.catalog.as_ref()?;
    let loads_without = || Sources { catalog: None, ..sources.clone() }.into_game().is_ok();
    if !fight.system().facts().reads_catalog && loads_without() {
        return None;
    }
    Some(catalog.text.clone())
}
