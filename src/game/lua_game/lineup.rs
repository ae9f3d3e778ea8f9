//! A `fight` that a script declares.

use std::rc::Rc;
use std::sync::Arc;

use super::LuaGame;
use crate::battle::{Ruleset, Setting, Template, Wave};
use crate::game::system::{FightRules, GameSystem, Lineup, PreparedLineup};
use crate::game::{ArenaOptions, Error, Opening};
use crate::script::{LuaRules, Pool, Program, Scripts};

pub(super) struct LuaLineup {
    pub(super) game: Arc<LuaGame>,
    /// In the program's fights.
    pub(super) place: usize,
}

struct Prepared {
    program: Arc<Program>,
    place: usize,
    /// Replaces the level of the party's creatures.
    party_level: Option<u8>,
}

impl Lineup for LuaLineup {
    fn system(&self) -> &dyn GameSystem {
        &*self.game
    }

    fn key(&self) -> &str {
        &self.game.program.fights[self.place].key
    }

    fn title(&self) -> &str {
        &self.game.program.fights[self.place].name
    }

    fn stated_level(&self) -> Option<u8> {
        let program = &self.game.program;
        program.intended_level(program.fights[self.place].monsters.iter().copied())
    }

    fn suited_level(&self) -> u8 {
        self.stated_level().unwrap_or(1)
    }

    fn party_level(&self, opening: &Opening) -> Option<u8> {
        opening.asked_level.or_else(|| self.stated_level())
    }

    fn expected_callbacks(&self, cast: &[Template]) -> Vec<usize> {
        self.game.program.expected_callbacks(Some(self.game.ruleset), cast)
    }

    fn prepare(&self, opening: &Opening) -> Result<Rc<dyn PreparedLineup>, Error> {
        let program = Arc::clone(&self.game.program);
        Ok(Rc::new(Prepared { program, place: self.place, party_level: self.party_level(opening) }))
    }
}

impl PreparedLineup for Prepared {
    fn setting(&self) -> Setting {
        let fight = &self.program.fights[self.place];
        self.program.setting(fight.party.clone(), vec![Wave { monsters: fight.monsters.clone(), refill: None }])
    }

    fn script_pool(&self, options: &ArenaOptions) -> Pool {
        Pool::new(Arc::clone(&self.program), Some(self.place), options.profiling, Arc::clone(&options.cancel))
    }

    fn rules(self: Rc<Self>, scripts: &Rc<Scripts>) -> Box<dyn FightRules> {
        Box::new(Rc::new(LuaRules::new(Rc::clone(scripts), self.party_level.map(i64::from))))
    }
}

impl FightRules for Rc<LuaRules> {
    fn ruleset(&self) -> Rc<dyn Ruleset> {
        self.clone()
    }
}
