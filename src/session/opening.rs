//! Starting a fight by name, and what a session remembers of how its fight began.

use std::collections::BTreeMap;

use super::timeline::Timeline;
use super::{Answer, Session, Start};
use crate::engine::{
    Arena, ArenaOptions, Error, Fight, Game, History, Opening, OpeningSheet, PartySheet, Save, Setup, path_of_set,
};

pub(super) type Params = BTreeMap<String, f64>;

/// A session's fight, and how it came to be as it is.
pub(super) struct OpenFight {
    pub(super) fight: Fight,
    pub(super) timeline: Timeline,
    /// The history that the last reload could not play to its end. It is kept until the fight next changes.
    pub(super) unplayed: Option<History>,
    setup: Setup,
    /// How it began, if a replay, a test or a save decided that and not `setup`.
    sheet: Option<OpeningSheet>,
    pub(super) save: Option<Save>,
    /// What `start` laid over the loaded packs.
    pub(super) params: Params,
    /// The `--set`s of the replay or suspended fight that it came from. A reload keeps them.
    pub(super) recorded_sets: Vec<String>,
}

impl OpenFight {
    fn new(fight: Fight, setup: Setup, sheet: Option<OpeningSheet>, save: Option<Save>) -> OpenFight {
        let timeline = Timeline::new(fight.history());
        OpenFight {
            timeline,
            unplayed: None,
            fight,
            setup,
            sheet,
            save,
            params: Params::new(),
            recorded_sets: Vec::new(),
        }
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

    /// How this fight would begin in `game`.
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
    match (policy, player) {
        (None, None) => {}
        (Some(_), Some(_)) => return Err(Error::usage("give a `policy` or a `player`, not both")),
        (Some(policy), None) => {
            setup.policy = Some(policy);
            setup.player = None;
        }
        (None, Some(player)) => {
            setup.policy = None;
            setup.player = crate::analysis::player::named(&player, None)?;
        }
    }
    Ok(())
}

impl Session {
    pub(super) fn start(&mut self, mut start: Start) -> Result<Answer, Error> {
        // With no `fight`, the request restarts the open one.
        let restarted = if start.fight.is_none() { self.open.as_ref() } else { None };
        let (mut setup, seed) = match (start.fight.take(), restarted) {
            (Some(fight), _) => (self.defaults.setup.clone().of(fight), self.defaults.seed),
            (None, Some(open)) => (open.setup.clone(), open.fight.seed),
            (None, None) => return Err(Error::usage("name the `fight` to start")),
        };
        let (game, params, recorded_sets) = match restarted {
            Some(open) if start.params.is_empty() => {
                (open.fight.game().clone(), open.params.clone(), open.recorded_sets.clone())
            }
            _ => (with_params(&self.game, &start.params)?, start.params.clone(), Vec::new()),
        };
        // A restart that says nothing of the party begins just as the open fight did.
        let changes_party = start.level.is_some() || start.party.is_some() || start.names_campaign();
        let again = if changes_party { None } else { restarted };
        let resumed = self.campaign_to_resume(&start, again.is_some())?;
        setup.level = start.level.or(setup.level);
        choose_player(&mut setup, start.policy, start.player)?;
        if let Some(party) = start.party {
            let party = PartySheet::from_json(party).map_err(Error::usage)?;
            setup = setup.with_party(party);
        } else if start.carry {
            setup.party = None;
        }
        let mut opening = match again {
            Some(open) => open.reopening(&game)?,
            None => game.opening(&setup)?,
        };
        let mut save = again.and_then(|open| open.save.as_ref()).map(Save::copy);
        let mut notes = Vec::new();
        if let Some((resumed, options)) = resumed {
            notes = save.insert(resumed).resume_fight(&mut opening, &setup, options)?;
        }
        let needs_sheet = save.is_some() || start.storage.is_some() || again.is_some_and(|open| open.sheet.is_some());
        if let Some(storage) = start.storage {
            opening.campaign.replace_storage(&game, storage)?;
        }
        let ArenaOptions { policy, player, script, .. } = setup.options()?;
        let options = ArenaOptions { policy, player, script, explaining: !start.quiet, ..self.options() };
        let arena = Arena::new(&game, opening, options)?;
        let sheet = if needs_sheet { Some(OpeningSheet::of(&arena)) } else { None };

        let mut fight = arena.start(start.seed.unwrap_or(seed));
        let play = |fight: &mut Fight| if start.hold { fight.play_to_round(1) } else { fight.advance() };
        self.remarks.fault = Session::attempt(self.defaults.play_on, &mut self.debugger, &mut fight, play)?;
        self.remarks.notes = notes;
        self.adopt(OpenFight { params, recorded_sets, ..OpenFight::new(fight, setup, sheet, save) });
        // The new fight stands even if its breakpoints cannot be searched for.
        match self.go_back_to_breakpoint(None) {
            Ok(Some(stack)) => {
                let open = self.open()?;
                open.timeline = Timeline::new(open.fight.history());
                return Ok(Answer::Stopped(stack));
            }
            Ok(None) => {}
            Err(error) => self.remarks.notes.push(error.brief()),
        }
        Ok(Answer::Done)
    }

    /// What was chosen for the user as the fight began, and which unpublished figures it leans on.
    pub(crate) fn assumptions(&self) -> Vec<String> {
        self.open.as_ref().map(|open| open.fight.arena.assumptions(&open.setup)).unwrap_or_default()
    }

    /// Makes `open` the session's fight.
    pub(super) fn adopt(&mut self, open: OpenFight) {
        self.open = Some(open);
        self.interlude = None;
        self.debugger.delegated_orders.clear();
        self.events_told = 0;
        self.remarks.changed = true;
    }

    /// Makes a fight that a test began the session's fight. Its game becomes the one that is loaded.
    pub(super) fn adopt_recorded(&mut self, fight: Fight) {
        self.replace_game(fight.game().clone());
        self.adopt(OpenFight::recorded(fight, None));
    }

    /// Opens a fight of a playthrough at its first round, with the party and the player that it had there.
    pub(crate) fn open_met_fight(&mut self, opening: Opening, options: ArenaOptions, seed: u64) -> Result<(), Error> {
        let options = ArenaOptions { explaining: true, cancel: self.cancel.clone(), ..options };
        let mut fight = Arena::new(&self.game, opening, options)?.start(seed);
        fight.play_to_round(1)?;
        self.adopt(OpenFight::recorded(fight, None));
        Ok(())
    }

    /// Stops a recording's `--set` of `path` from hiding what the pack now says.
    pub(crate) fn forget_recorded_set(&mut self, path: &str) {
        if let Some(open) = &mut self.open {
            open.recorded_sets.retain(|set| path_of_set(set) != path);
        }
    }

    pub(super) fn replace_game(&mut self, game: Game) {
        if let Some((driver, _)) = &self.console {
            driver.replace_game(&game);
        }
        self.game = game;
    }
}
