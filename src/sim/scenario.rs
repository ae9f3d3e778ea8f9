//! One fight at one level, in a form that threads can share.

use crate::game::{Arena, ArenaOptions, Error, Game, Opening, Setup};

#[derive(Clone)]
pub(crate) struct Scenario {
    pub(crate) game: Game,
    pub(crate) setup: Setup,
    pub(super) opening: Opening,
    pub(super) options: ArenaOptions,
}

impl Scenario {
    pub(crate) fn new(game: &Game, setup: Setup, profiling: bool) -> Result<Scenario, Error> {
        let options = ArenaOptions { profiling, ..setup.options()? };
        Ok(Scenario { game: game.clone(), opening: game.opening(&setup)?, options, setup })
    }

    /// The same fight in another game. A level that was left open stays the one that suits this game.
    pub(crate) fn in_game(&self, game: &Game) -> Result<Scenario, Error> {
        Ok(Scenario { game: game.clone(), opening: game.reopening(&self.setup, &self.opening)?, ..self.clone() })
    }

    pub(crate) fn at_level(&self, level: u8) -> Result<Scenario, Error> {
        let setup = self.setup.clone().level(level);
        Ok(Scenario { opening: self.game.opening(&setup)?, setup, ..self.clone() })
    }

    pub(crate) fn arena(&self) -> Result<Arena, Error> {
        Arena::new(&self.game, self.opening.clone(), self.options.clone())
    }

    /// As [`Opening::level`].
    pub(crate) fn level(&self) -> Option<u8> {
        self.opening.level()
    }
}
