//! A fight put aside, to go on in another process: its replay, its campaign, and who gives the orders.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::opening::OpenFight;
use super::replays::{cannot_begin, play_orders};
use super::{Answer, MAX_REQUEST_BYTES, Recorded, Replayed, Session, Written};
use crate::analysis::player;
use crate::engine::{
    ArenaOptions, Bookmark, Error, FileFormat, FileKind, Game, MAX_OUTPUT_BYTES, Output, Playback, Replay,
    ResumeOptions, Save, Setup,
};
use crate::games;
use crate::pack::read_text_within;

const FORMAT: FileFormat = FileFormat {
    name: "bosswright-suspended-fight",
    noun: "suspended fight",
    version: 1,
    how_to_make: "`suspend` makes one",
};
const KIND: FileKind = FileKind { noun: "a suspended fight", recognises: |text| FORMAT.is_claimed_by(text) };
/// The bytes that a `resume` request may need beside the text.
const REQUEST_MARGIN: usize = 1024;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Suspended {
    format: String,
    version: u64,
    policy: Option<String>,
    player: Option<String>,
    /// The save that the fight began from. Unlike the replay's party, it has the things of packs that are not loaded.
    campaign: Option<Value>,
    /// What of `campaign` sits out, and which files it may replace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bookmark: Option<Bookmark>,
    replay: Value,
}

impl Session {
    pub(super) fn suspend(&mut self, file: Option<PathBuf>) -> Result<Answer, Error> {
        let OpenFight { fight, save, .. } = self.open()?;
        let ArenaOptions { policy, player, .. } = fight.arena.options();
        let suspended = Suspended {
            format: FORMAT.name.to_owned(),
            version: FORMAT.version,
            policy: policy.clone(),
            player: player.as_ref().map(|player| player.flag_value()),
            campaign: save.as_ref().map(Save::to_data),
            bookmark: save.as_ref().map(Save::bookmark),
            replay: json!(Replay::of(fight)),
        };
        let text = json!(suspended).to_string();
        if let Some(file) = file {
            let replaced = Output::claim(&file, KIND, || {})?.write(&(text + "\n"))?;
            return Ok(Answer::Written(Written { file, replaced }));
        }
        let quoted_bytes = json!(text).to_string().len();
        if quoted_bytes + REQUEST_MARGIN > MAX_REQUEST_BYTES {
            return Err(Error::usage(
                "this fight is too big for a `resume` request to bring back; suspend it to a `file`",
            ));
        }
        Ok(Answer::Suspended(text))
    }

    /// Plays a suspended fight's orders as far as they are legal under this release's rules, and says what differed.
    /// The session's loaded packs stay, for the next `start`.
    pub(super) fn resume(&mut self, text: Option<String>, file: Option<PathBuf>) -> Result<Replayed, Error> {
        let shown = file.as_ref().map_or("suspended".to_owned(), |file| file.display().to_string());
        let text = match (text, file) {
            (Some(text), None) => text,
            (None, Some(file)) => read_text_within(&file, &shown, MAX_OUTPUT_BYTES)?,
            _ => return Err(Error::usage("give the `suspended` text or its `file`")),
        };
        let suspended: Suspended = FORMAT.decode(FORMAT.parse(&text, &shown)?.contents, &shown)?;
        let replay = Replay::from_data(suspended.replay, &shown)?;
        let recorded = Recorded::of(&replay);
        let mut save = match &suspended.campaign {
            Some(campaign) => Save::from_data(campaign)?,
            None => Save::empty().detached(),
        };
        let player = match &suspended.player {
            Some(name) => player::named(name, None)?,
            None => None,
        };

        let options = ArenaOptions { policy: suspended.policy, player, ..self.options() };
        let playback = self.play_suspended(&replay, &options);
        self.stop_if_cancelled()?;
        let Playback { mut fight, difference, stopped, .. } = match playback {
            Ok(playback) => playback,
            Err(error) => {
                let stopped = Some(cannot_begin(&error));
                return Ok(Replayed { difference: None, stopped, recorded, campaign: suspended.campaign });
            }
        };
        let replayed = Replayed { difference, stopped, recorded, campaign: None };
        // The host left a fight that awaited an order, and the orders may now run out in the middle of a round.
        if !replayed.played_the_same() && fight.advance().is_err() {
            fight.rewind_before_fault()?;
        }
        if let Some(bookmark) = suspended.bookmark {
            save.restore(bookmark);
        } else if suspended.campaign.is_some() {
            // Recompute which saved things belong to unloaded packs, so that the next save keeps them.
            save.resume(fight.system(), &Setup::default(), 1, ResumeOptions::default())?;
        }
        let mut open = OpenFight::recorded(fight, Some(save));
        open.recorded_sets = replay.sets;
        self.adopt(open);
        Ok(replayed)
    }

    /// Plays the orders under the packs that the fight began with. If this release cannot begin the fight with those,
    /// it tries the loaded packs, which their author may have brought up to date.
    fn play_suspended(&mut self, replay: &Replay, options: &ArenaOptions) -> Result<Playback, Error> {
        let play_under = |game: Game| play_orders(replay, &game, options.clone());
        let refusal = match replay.game(games::build).and_then(play_under) {
            Ok(playback) => return Ok(playback),
            Err(refusal) => refusal,
        };
        let Ok(playback) = self.game.with_recorded_sets(&replay.sets).and_then(play_under) else { return Err(refusal) };
        let note = format!("the fight goes on under the loaded packs, since its own do not play: {}", refusal.brief());
        self.remarks.notes.push(note);
        Ok(playback)
    }
}
