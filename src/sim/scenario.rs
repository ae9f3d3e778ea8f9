//! One fight at one level, in a form that threads can share.

use crate::game::{Arena, ArenaOptions, Bout, Error, Game, Opening, Setup};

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
        let campaign = self.setup.campaign(game, self.game.world().suited_level(&self.opening.bout))?;
        let opening = Opening { campaign, ..game.opening(&self.setup)? };
        Ok(Scenario { game: game.clone(), opening, ..self.clone() })
    }

    pub(crate) fn at_level(&self, level: u8) -> Result<Scenario, Error> {
        let setup = self.setup.clone().level(level);
        Ok(Scenario { opening: self.game.opening(&setup)?, setup, ..self.clone() })
    }

    pub(crate) fn arena(&self) -> Result<Arena, Error> {
        Arena::new(&self.game, self.opening.clone(), self.options.clone())
    }

    /// The party's highest level. Under a Lua ruleset there is one only if it was given.
    pub(crate) fn level(&self) -> Option<u8> {
        match self.opening.bout {
            Bout::Retail(_) => Some(self.opening.campaign.party.highest_level()),
            Bout::Lua(_) => self.opening.creature_level,
        }
    }

    pub(super) fn ruleset(&self) -> Option<usize> {
        match self.opening.bout {
            Bout::Retail(_) => None,
            Bout::Lua(place) => Some(self.game.program().fights[place].ruleset),
        }
    }
}
