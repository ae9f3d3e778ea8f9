//! A fight put aside, to go on in another process: its replay, its campaign, and who gives the orders.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::opening::OpenFight;
use super::{Answer, MAX_REQUEST_BYTES, Session, Written};
use crate::engine::{ArenaOptions, Error, FileKind, MAX_OUTPUT_BYTES, Output, Replay, ResumeOptions, Save, Setup};
use crate::pack::{Diagnostic, read_text_within};

const FORMAT: &str = "bosswright-suspended-fight";
const VERSION: u64 = 1;
const KIND: FileKind = FileKind { noun: "a suspended fight", recognises: claims_to_be_suspended };
/// What a `resume` request may need beside the text.
const REQUEST_MARGIN: usize = 1024;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Suspended {
    format: String,
    version: u64,
    policy: Option<String>,
    player: Option<String>,
    /// The save that the fight began from. It holds what the replay's party lacks: things of packs that are not loaded.
    campaign: Option<Value>,
    replay: Value,
}

fn claims_to_be_suspended(text: &str) -> bool {
    text.chars().take(100).collect::<String>().contains(FORMAT)
}

impl Suspended {
    fn parse(text: &str, shown: &str) -> Result<Suspended, Diagnostic> {
        let damaged = |cause| Diagnostic::error(format!("the suspended fight `{shown}` is damaged: {cause}"));
        let value = match serde_json::from_str::<Value>(text) {
            Ok(value) if value["format"] == FORMAT => value,
            Err(error) if claims_to_be_suspended(text) => return Err(damaged(error)),
            _ => {
                return Err(
                    Diagnostic::error(format!("`{shown}` is not a suspended fight")).help("`suspend` makes one")
                );
            }
        };
        if let Some(version) = value["version"].as_u64().filter(|version| *version != VERSION) {
            let refusal = format!("`{shown}` has format version {version}, and this release reads {VERSION}");
            return Err(Diagnostic::error(refusal).help("update Bosswright"));
        }
        serde_json::from_value(value).map_err(damaged)
    }
}

impl Session {
    pub(super) fn suspend(&mut self, file: Option<PathBuf>) -> Result<Answer, Error> {
        let OpenFight { fight, save, .. } = self.open()?;
        let ArenaOptions { policy, player, .. } = fight.arena.options();
        let suspended = Suspended {
            format: FORMAT.to_owned(),
            version: VERSION,
            policy: policy.clone(),
            player: player.as_ref().map(|player| player.name().to_owned()),
            campaign: save.as_ref().map(Save::to_data),
            replay: json!(Replay::of(fight)),
        };
        let text = json!(suspended).to_string();
        if let Some(file) = file {
            let replaced = Output::claim(&file, KIND, || {})?.write(&(text + "\n"))?;
            Ok(Answer::Written(Written { file, replaced }))
        } else if json!(text).to_string().len() + REQUEST_MARGIN > MAX_REQUEST_BYTES {
            Err(Error::usage("this fight is too big for a `resume` request to bring back; suspend it to a `file`"))
        } else {
            Ok(Answer::Suspended(text))
        }
    }

    /// The fight goes on under the packs that it began with. The loaded ones stay, for the next `start`.
    pub(super) fn resume(&mut self, text: Option<String>, file: Option<PathBuf>) -> Result<Answer, Error> {
        let shown = file.as_ref().map_or("suspended".to_owned(), |file| file.display().to_string());
        let text = match (text, file) {
            (Some(text), None) => text,
            (None, Some(file)) => read_text_within(&file, &shown, MAX_OUTPUT_BYTES)?,
            _ => return Err(Error::usage("give the `suspended` text or its `file`")),
        };
        let Suspended { policy, player, campaign, replay, .. } = Suspended::parse(&text, &shown)?;
        let replay = Replay::parse(&replay.to_string(), &shown)?;
        let player = player.map(|name| crate::analysis::player::named(&name, None)).transpose()?.flatten();
        let playback =
            replay.play(&replay.game(crate::games::build)?, ArenaOptions { policy, player, ..self.options() })?;
        self.stop_if_cancelled()?;
        let differs = playback.difference.map(|difference| format!("it differs in round {}", difference.round()));
        if let Some(cause) = playback.stopped.or(differs) {
            return Err(Diagnostic::error(format!("`{shown}` no longer plays as it did: {cause}")).into());
        }
        let mut fight = playback.fight;
        fight.rewind_before_fault()?;
        let mut save = campaign.as_ref().map(Save::from_data).transpose()?;
        if let Some(save) = &mut save {
            // Only so that it knows again what sits out.
            save.resume(fight.system(), &Setup::default(), 1, ResumeOptions::default())?;
        }
        self.adopt(OpenFight::recorded(fight, save));
        Ok(Answer::Done)
    }
}
