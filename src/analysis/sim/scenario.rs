//! One fight at one level, in a form that threads can share.

use std::sync::Arc;

use crate::engine::{Arena, ArenaOptions, Error, Game, Opening, PreparedPlayer, Setup};
use crate::script::Observer;

/// All that it takes to make an arena, which each thread then does for itself.
#[derive(Clone)]
pub(crate) struct Scenario {
    pub(crate) game: Game,
    pub(crate) setup: Setup,
    pub(super) opening: Opening,
    pub(crate) options: ArenaOptions,
    /// Whether a summary lists the lines that no fight reached.
    lists_unreached_lines: bool,
    /// The rules of a prepared player, in words.
    pub(super) rules: Option<Vec<String>>,
}

impl Scenario {
    pub(crate) fn new(game: &Game, setup: Setup, profiling: bool) -> Result<Scenario, Error> {
        let options = ArenaOptions { profiling, ..setup.options()? };
        Ok(Scenario {
            game: game.clone(),
            opening: game.opening(&setup)?,
            options,
            setup,
            lists_unreached_lines: false,
            rules: None,
        })
    }

    pub(crate) fn listing_unreached_lines(self) -> Scenario {
        Scenario { lists_unreached_lines: true, ..self }
    }

    /// See [`Opening::notes`].
    pub(crate) fn notes_on_party(&self) -> &[String] {
        &self.opening.notes
    }

    /// The same fight in another game. A level that was left open stays the one that suits this game.
    pub(crate) fn in_game(&self, game: &Game) -> Result<Scenario, Error> {
        Ok(Scenario { game: game.clone(), opening: game.reopening(&self.setup, &self.opening)?, ..self.unprepared() })
    }

    pub(crate) fn at_level(&self, level: u8) -> Result<Scenario, Error> {
        let setup = self.setup.clone().level(level);
        Ok(Scenario { opening: self.game.opening(&setup)?, setup, ..self.unprepared() })
    }

    /// One of several levels of this fight that are shown together. An expert studies the fight once, at this scenario's
    /// level, as it does in a review.
    pub(crate) fn beside_at_level(&self, level: u8) -> Result<Scenario, Error> {
        let own_level = self.level().unwrap_or(1);
        let mut scenario = self.clone();
        if level != own_level
            && let Some(player) = self.setup.player.as_ref().and_then(|player| player.studying_at(own_level))
        {
            scenario.setup.player = Some(player);
        }
        scenario.at_level(level)
    }

    /// Has the player study the fight now, so that the arena of each thread need not.
    pub(super) fn prepared(&self) -> Result<Scenario, Error> {
        let Some(choice) = &self.options.player else { return Ok(self.clone()) };
        let player = choice.prepare(&self.game, &self.opening, &self.options)?;
        let mut prepared = Scenario { rules: player.rules(), ..self.clone() };
        prepared.options.player = Some(Arc::new(PreparedPlayer { name: choice.name().to_owned(), player }));
        Ok(prepared)
    }

    /// Gives the fights to come an observer of their own, if their lines must be counted.
    pub(super) fn observed(mut self) -> Scenario {
        if self.lists_unreached_lines {
            self.options.observer = Some(Observer::of_coverage());
        }
        self
    }

    /// Forgets what the player has studied, for a scenario that is about to become another fight.
    fn unprepared(&self) -> Scenario {
        let options = ArenaOptions { player: self.setup.player.clone(), ..self.options.clone() };
        Scenario { options, rules: None, ..self.clone() }
    }

    /// An arena for questions about the fight. It has no player, since preparing an expert would take a search.
    pub(crate) fn arena_without_player(&self) -> Result<Arena, Error> {
        Arena::new(&self.game, self.opening.clone(), ArenaOptions { player: None, ..self.options.clone() })
    }

    pub(crate) fn arena(&self) -> Result<Arena, Error> {
        Arena::new(&self.game, self.opening.clone(), self.options.clone())
    }

    /// As [`Opening::level`].
    pub(crate) fn level(&self) -> Option<u8> {
        self.opening.level()
    }
}
