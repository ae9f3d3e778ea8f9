//! Opening a replay in a session, and recording one.

use std::path::{Path, PathBuf};

use super::opening::OpenFight;
use super::time::start_of_played_round;
use super::timeline::Timeline;
use super::{Recorded, Replayed, Session, Written};
use crate::engine::{ArenaOptions, Error, Game, Output, Playback, Replay};
use crate::games;

/// Plays a replay's orders under `game`. If a script faults on the way, the fight stands just before the fault.
pub(super) fn play_orders(replay: &Replay, game: &Game, options: ArenaOptions) -> Result<Playback, Error> {
    let mut playback = replay.play(game, options)?;
    playback.fight.rewind_before_fault()?;
    Ok(playback)
}

/// Says why none of a recording's orders could be played.
pub(super) fn cannot_begin(error: &Error) -> String {
    format!("The fight cannot begin under this release's rules: {}", error.brief())
}

impl Session {
    pub(super) fn open_replay(&mut self, file: &Path, round: Option<u32>) -> Result<Replayed, Error> {
        self.play_replay(&Replay::read(file)?, round)
    }

    /// Makes the replay's fight the session's, at `round` or at its end. A replay of other rules always opens: if its
    /// fight cannot even begin today, the reply still has the recorded events, and the session keeps its own fight.
    pub(crate) fn play_replay(&mut self, replay: &Replay, round: Option<u32>) -> Result<Replayed, Error> {
        let recorded = Recorded::of(replay);
        let setup = &self.defaults.setup;
        let options = ArenaOptions { policy: setup.policy.clone(), player: setup.player.clone(), ..self.options() };
        let playback = replay.game(games::build).and_then(|game| play_orders(replay, &game, options));
        self.stop_if_cancelled()?;
        let Playback { mut fight, difference, stopped, .. } = match playback {
            Ok(playback) => playback,
            Err(error) if recorded.is_some() => {
                return Ok(Replayed { stopped: Some(cannot_begin(&error)), recorded, ..Replayed::default() });
            }
            Err(error) => return Err(error),
        };

        let whole_history = fight.history();
        match round {
            // Today's rules may end the fight before a round that the recording has.
            Some(round) if recorded.is_some() && round > whole_history.end.round => {}
            Some(round) => fight.rewind(start_of_played_round(&whole_history, round)?),
            None if replay.faulted && recorded.is_none() => {
                self.remarks.notes.push("the recording ends just before a script's fault; a step meets it".to_owned());
            }
            None => {}
        }
        self.replace_game(fight.game().clone());
        let mut open = OpenFight::recorded(fight, None);
        open.recorded_sets.clone_from(&replay.sets);
        open.timeline = Timeline::new(whole_history);
        open.timeline.move_to(0, open.fight.history());
        self.adopt(open);
        Ok(Replayed { difference, stopped, recorded, campaign: None })
    }

    pub(super) fn record(&mut self, file: PathBuf) -> Result<Written, Error> {
        let replay = Replay::of(self.fight()?);
        let replaced = replay.write(Output::claim(&file, Replay::KIND, || {})?)?;
        Ok(Written { file, replaced })
    }

    /// The text of a replay of the fight as far as it has ever been played, even if it is now rewound.
    pub(crate) fn whole_replay_text(&mut self) -> Result<String, Error> {
        let open = self.open()?;
        let (mut furthest, _) = open.fight.arena.replay(open.fight.seed, &open.timeline.furthest());
        furthest.rewind_before_fault()?;
        Replay::of(&furthest).to_text()
    }
}
