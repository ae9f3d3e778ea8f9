//! The ways into a fight, by name or from a replay, and the files that come out of one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::time::start_of_played_round;
use super::timeline::Timeline;
use super::{Answer, Replayed, Session, Start, Written};
use crate::engine::{
    Arena, ArenaOptions, Error, Fight, Game, History, Opening, OpeningSheet, Output, Replay, Save, Setup,
};

pub(super) type Params = BTreeMap<String, f64>;

/// A session's fight, and how it came to be as it is.
pub(super) struct OpenFight {
    pub(super) fight: Fight,
    pub(super) timeline: Timeline,
    /// What the last reload could not play to its end, until the fight next changes.
    pub(super) unplayed: Option<History>,
    setup: Setup,
    /// How it began, if a replay, a test or a save decided that and not `setup`.
    sheet: Option<OpeningSheet>,
    pub(super) save: Option<Save>,
    /// What `start` laid over the loaded packs.
    pub(super) params: Params,
}

impl OpenFight {
    fn new(fight: Fight, setup: Setup, sheet: Option<OpeningSheet>, save: Option<Save>) -> OpenFight {
        let timeline = Timeline::new(fight.history());
        OpenFight { timeline, unplayed: None, fight, setup, sheet, save, params: Params::new() }
    }

    /// A fight that no `start` began.
    pub(super) fn recorded(fight: Fight, save: Option<Save>) -> OpenFight {
        let sheet = OpeningSheet::of(&fight.arena);
        // What a set-up file did is in the history, and the defaults' party was not this fight's.
        let mut setup = Setup::new(&sheet.fight);
        setup.policy.clone_from(&fight.arena.options().policy);
        setup.player.clone_from(&fight.arena.options().player);
        OpenFight::new(fight, setup, Some(sheet), save)
    }

    /// The same beginning in `game`.
    pub(super) fn reopening(&self, game: &Game) -> Result<Opening, Error> {
        match &self.sheet {
            Some(sheet) => sheet.resolve(game),
            None => game.reopening(&self.setup, self.fight.arena.opening()),
        }
    }
}

/// Params are read as the scripts load, so other values need another game.
pub(super) fn with_params(game: &Game, params: &Params) -> Result<Game, Error> {
    if params.is_empty() {
        return Ok(game.clone());
    }
    let mut sources = game.world().sources.clone();
    for (name, value) in params {
        if !game.program().params.contains_key(name) {
            return Err(Error::usage(crate::text::unknown("param", name, game.program().params.keys())));
        }
        sources.sets.push(format!("params.{name}={value:?}"));
    }
    sources.into_game()
}

/// Has `setup` played by the policy or the player that a request names, if it names one.
pub(super) fn choose_player(setup: &mut Setup, policy: Option<String>, player: Option<String>) -> Result<(), Error> {
    (setup.policy, setup.player) = match (policy, player) {
        (None, None) => return Ok(()),
        (Some(_), Some(_)) => return Err(Error::usage("give a `policy` or a `player`, not both")),
        (policy, None) => (policy, None),
        (None, Some(player)) => (None, crate::analysis::player::named(&player, None)?),
    };
    Ok(())
}

impl Session {
    pub(super) fn start(&mut self, mut start: Start) -> Result<Answer, Error> {
        let same = self.open.as_ref().filter(|_| start.fight.is_none());
        let (mut setup, seed) = match (start.fight.take(), same) {
            (Some(fight), _) => (self.defaults.setup.clone().of(fight), self.defaults.seed),
            (None, Some(open)) => (open.setup.clone(), open.fight.seed),
            (None, None) => return Err(Error::usage("name the `fight` to start")),
        };
        let (game, params) = match same.filter(|_| start.params.is_empty()) {
            Some(open) => (open.fight.game().clone(), open.params.clone()),
            None => (with_params(&self.game, &start.params)?, start.params.clone()),
        };
        let again = same.filter(|_| start.level.is_none() && start.party.is_none() && !start.names_campaign());
        let resumed = self.campaign_to_resume(&start, again.is_some())?;
        setup.level = start.level.or(setup.level);
        choose_player(&mut setup, start.policy, start.player)?;
        if let Some(party) = start.party {
            let party = serde_json::from_value(party).map_err(|error| Error::usage(format!("`party`: {error}")))?;
            setup = setup.with_party(party);
        } else if start.carry {
            setup.party = None;
        }
        let mut opening = again.map_or_else(|| game.opening(&setup), |open| open.reopening(&game))?;
        let (mut save, mut notes) = (again.and_then(|open| open.save.as_ref()).map(Save::copy), Vec::new());
        if let Some((resumed, options)) = resumed {
            notes = save.insert(resumed).resume_fight(&mut opening, &setup, options)?;
        }
        let needs_sheet = save.is_some() || start.storage.is_some() || again.is_some_and(|open| open.sheet.is_some());
        start.storage.map(|storage| opening.campaign.replace_storage(&game, storage)).transpose()?;
        let ArenaOptions { policy, player, script, .. } = setup.options()?;
        let options = ArenaOptions { policy, player, script, explaining: !start.quiet, ..self.options() };
        let arena = Arena::new(&game, opening, options)?;
        let sheet = needs_sheet.then(|| OpeningSheet::of(&arena));

        let mut fight = arena.start(start.seed.unwrap_or(seed));
        let play = |fight: &mut Fight| if start.hold { fight.play_to_round(1) } else { fight.advance() };
        self.remarks.fault = Session::attempt(self.defaults.play_on, &mut fight, play)?;
        self.remarks.notes = notes;
        self.adopt(OpenFight { params, ..OpenFight::new(fight, setup, sheet, save) });
        Ok(Answer::Done)
    }

    /// What was chosen for the user as the fight began, and which unpublished figures it leans on.
    pub(crate) fn assumptions(&self) -> Vec<String> {
        self.open.as_ref().map(|open| open.fight.arena.assumptions(&open.setup)).unwrap_or_default()
    }

    /// Makes `open` the session's fight.
    pub(super) fn adopt(&mut self, open: OpenFight) {
        (self.open, self.told, self.remarks.changed) = (Some(open), 0, true);
    }

    /// The same for a fight that a replay or a test began, whose game becomes the one that is loaded.
    pub(super) fn adopt_recorded(&mut self, fight: Fight) {
        self.replace_game(fight.game().clone());
        self.adopt(OpenFight::recorded(fight, None));
    }

    pub(super) fn replace_game(&mut self, game: Game) {
        self.console.iter().for_each(|(driver, _)| driver.replace_game(&game));
        self.game = game;
    }

    pub(super) fn open_replay(&mut self, file: &Path, round: Option<u32>) -> Result<Replayed, Error> {
        self.play_replay(&Replay::read(file)?, round)
    }

    pub(crate) fn play_replay(&mut self, replay: &Replay, round: Option<u32>) -> Result<Replayed, Error> {
        let Setup { policy, player, .. } = self.defaults.setup.clone();
        let options = ArenaOptions { policy, player, ..self.options() };
        let playback = replay.play(&replay.game(crate::games::build)?, options)?;
        self.stop_if_cancelled()?;
        let mut fight = playback.fight;
        fight.rewind_before_fault()?;
        let whole = fight.history();
        if let Some(round) = round {
            fight.rewind(start_of_played_round(&whole, round)?);
        } else if replay.faulted {
            self.remarks.notes.push("the recording ends just before a script's fault; a step meets it".to_owned());
        }
        self.adopt_recorded(fight);
        let open = self.open()?;
        open.timeline = Timeline::new(whole);
        open.timeline.move_to(0, open.fight.history());
        Ok(Replayed { difference: playback.difference, stopped: playback.stopped })
    }

    pub(super) fn record(&mut self, file: PathBuf) -> Result<Written, Error> {
        let replaced = Replay::of(self.fight()?).write(Output::claim(&file, Replay::KIND, || {})?)?;
        Ok(Written { file, replaced })
    }
}
