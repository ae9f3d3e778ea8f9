//! A fight and a player as the page names them.

use serde::{Deserialize, Serialize};

use super::{Shared, lock};
use crate::analysis::sim::Scenario;
use crate::engine::{Error, Game, PartyChanges, Setup};
use crate::session::player_sharing;

/// Whatever is left out is as the command line gave it.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Choice {
    pub(super) fight: String,
    pub(super) level: Option<u8>,
    /// As text, since a script's numbers hold only 53 bits.
    pub(super) seed: String,
    pub(super) party: PartyChanges,
    /// As `--give`.
    pub(super) give: Vec<String>,
    /// As `--set`: the sliders that have moved and are not applied.
    pub(super) sets: Vec<String>,
}

/// The pack as it was last loaded with sliders' values. The reports of one setting share it, and so share the expert's
/// search.
pub(super) struct TriedGame {
    saved: Game,
    sets: Vec<String>,
    game: Game,
}

impl Choice {
    pub(super) fn seed(&self) -> Result<u64, Error> {
        self.seed.trim().parse().map_err(|_| Error::usage(format!("a seed is a whole number from 0 to {}", u64::MAX)))
    }

    pub(super) fn setup(&self, shared: &Shared) -> Result<Setup, Error> {
        let mut setup = shared.defaults.clone().of(self.fight.clone());
        setup.level = self.level;
        setup.party_changes = self.party.clone();
        for name in &self.give {
            setup = setup.give(name);
        }
        Ok(setup)
    }

    /// This choice without the heroes, items, gear and skills that `game` no longer has, and the keys of those.
    /// `None` if the choice fits, or if not even the usual party can have this fight.
    pub(super) fn fitted_to(&self, shared: &Shared, game: &Game) -> Option<(Choice, Vec<String>)> {
        let fits = |choice: &Choice| choice.setup(shared).is_ok_and(|setup| game.opening(&setup).is_ok());
        let party = PartyChanges { take_off: self.party.take_off.clone(), ..PartyChanges::default() };
        let mut fitted = Choice { party, give: Vec::new(), ..self.clone() };
        if fits(self) || !fits(&fitted) {
            return None;
        }
        let mut dropped = Vec::new();
        let mut try_adding = |key: &String, add: &dyn Fn(&mut Choice)| {
            let mut fuller = fitted.clone();
            add(&mut fuller);
            if fits(&fuller) {
                fitted = fuller;
            } else {
                dropped.push(key.clone());
            }
        };
        for hero in &self.party.heroes {
            try_adding(hero, &|choice| choice.party.heroes.push(hero.clone()));
        }
        for (item, count) in &self.party.bag {
            try_adding(item, &|choice| _ = choice.party.bag.insert(item.clone(), *count));
        }
        for (hero, pieces) in &self.party.put_on {
            for piece in pieces {
                try_adding(piece, &|choice| choice.party.put_on.entry(hero.clone()).or_default().push(piece.clone()));
            }
        }
        for skill in &self.give {
            try_adding(skill, &|choice| choice.give.push(skill.clone()));
        }
        Some((fitted, dropped))
    }

    pub(super) fn scenario(&self, shared: &Shared, game: &Game, player: &str) -> Result<Scenario, Error> {
        let mut setup = self.setup(shared)?;
        (setup.policy, setup.player) = player_sharing(player, &shared.reporting_expert)?;
        Scenario::new(&self.game_with_sets(shared, game)?, setup, false)
    }

    fn game_with_sets(&self, shared: &Shared, saved: &Game) -> Result<Game, Error> {
        if self.sets.is_empty() {
            return Ok(saved.clone());
        }
        if let Some(tried) = &*lock(&shared.tried_game)
            && tried.saved.is_same(saved)
            && tried.sets == self.sets
        {
            return Ok(tried.game.clone());
        }
        let game = saved.with_sets(&self.sets)?;
        *lock(&shared.tried_game) =
            Some(TriedGame { saved: saved.clone(), sets: self.sets.clone(), game: game.clone() });
        Ok(game)
    }
}
