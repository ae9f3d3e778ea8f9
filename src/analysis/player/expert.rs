//! The player `expert`, who searches each fight once, and `expert:LEVEL`, who brings what it learnt at that level.

use std::sync::{Arc, Mutex, PoisonError};

use super::choices::Intended;
use super::expertise::{COMPARING_SEEDS, Effort, Expertise};
use super::repertoire::Repertoire;
use super::study::Study;
use super::trial::Trial;
use crate::analysis::runner::Workers;
use crate::analysis::sim::RELIABLE;
use crate::engine::{ArenaOptions, Error, Game, Opening, Player, PlayerChoice};
use crate::pack::limits::LEVELS;

const NAME: &str = "expert";

/// How many searches a player remembers: enough for the levels of a chart, which are played more than once.
const MAX_REMEMBERED: usize = 8;

/// The last fights that a player has searched, the latest first.
pub(super) struct Searched<T>(Mutex<Vec<(Trial, T)>>);

impl<T> Default for Searched<T> {
    fn default() -> Self {
        Searched(Mutex::default())
    }
}

impl<T: Clone> Searched<T> {
    pub(super) fn get_or_search(&self, trial: &Trial, search: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let mut searched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, result)) = searched.iter().find(|(earlier, _)| earlier.is_same_fight(trial)) {
            return Ok(result.clone());
        }
        let result = search()?;
        searched.truncate(MAX_REMEMBERED - 1);
        searched.insert(0, (trial.clone(), result.clone()));
        Ok(result)
    }
}

pub(super) fn trial_on_threads(threads: Option<u16>, game: &Game, opening: &Opening, options: &ArenaOptions) -> Trial {
    Trial::new(game, opening, options, &Workers { threads, cancel: Arc::clone(&options.cancel), on_progress: None })
}

/// How the expert plays a fight at the level that it has studied.
#[derive(Clone)]
struct Mastery {
    expertise: Arc<Expertise>,
    /// The strategy that the search found, or the author's own answer if that wins more often.
    player: Arc<dyn Player>,
}

/// Plays what `solve` finds for each fight. Its clones share their searches.
#[derive(Clone)]
pub(crate) struct Expert {
    threads: Option<u16>,
    /// The level at which the expert studies a fight. With `None`, it is the level at which the fight is played.
    studied_level: Option<u8>,
    masteries: Arc<Searched<Mastery>>,
    repertoires: Arc<Searched<Option<Arc<Repertoire>>>>,
}

impl Expert {
    pub(crate) fn new(threads: Option<u16>) -> Expert {
        Expert { threads, studied_level: None, masteries: Arc::default(), repertoires: Arc::default() }
    }

    /// This expert as `name` asks for one, or `None` if `name` is another player's.
    pub(crate) fn called(&self, name: &str) -> Result<Option<Expert>, Error> {
        let studied_level = match name.split_once(':') {
            None if name == NAME => None,
            Some((NAME, level)) => {
                let refusal = || Error::usage(format!("in `{name}`, write a level from 1 to {}", LEVELS.end()));
                Some(level.parse().ok().filter(|level| LEVELS.contains(level)).ok_or_else(refusal)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(Expert { studied_level, ..self.clone() }))
    }

    /// What the expert knows of a fight from searching it at its own level.
    pub(super) fn expertise(
        &self,
        game: &Game,
        opening: &Opening,
        options: &ArenaOptions,
    ) -> Result<Arc<Expertise>, Error> {
        Ok(self.mastery(&trial_on_threads(self.threads, game, opening, options))?.expertise)
    }

    fn mastery(&self, trial: &Trial) -> Result<Mastery, Error> {
        self.masteries.get_or_search(trial, || {
            let intended = Intended::of(trial, None)?.map(|intended| intended.as_player());
            let expertise = Expertise::gain(trial, Study::of(trial)?, Effort::default(), intended.as_ref())?;
            let mut player = expertise.found.strategy.as_player();
            if let Some(intended) = intended {
                player = better_of(trial, player, intended)?;
            }
            Ok(Mastery { expertise: Arc::new(expertise), player })
        })
    }
}

impl PlayerChoice for Expert {
    fn name(&self) -> &str {
        NAME
    }

    fn flag_value(&self) -> String {
        self.studied_level.map_or(NAME.to_owned(), |level| format!("{NAME}:{level}"))
    }

    fn studying_at(&self, level: u8) -> Option<Arc<dyn PlayerChoice>> {
        Some(Arc::new(Expert { studied_level: self.studied_level.or(Some(level)), ..self.clone() }))
    }

    fn prepare(&self, game: &Game, opening: &Opening, options: &ArenaOptions) -> Result<Arc<dyn Player>, Error> {
        let trial = trial_on_threads(self.threads, game, opening, options);
        let Some(studied_level) = self.studied_level.filter(|level| Some(*level) != opening.level()) else {
            return Ok(self.mastery(&trial)?.player);
        };
        let studied = trial.at_level(studied_level)?;
        let repertoire =
            self.repertoires.get_or_search(&studied, || self.mastery(&studied)?.expertise.repertoire(&studied))?;
        let Some(repertoire) = repertoire else { return Ok(self.mastery(&studied)?.player) };
        let known_player = repertoire.best_for(&trial)?;
        if trial.play_until_clear(&known_player, RELIABLE, COMPARING_SEEDS)?.win_rate() >= RELIABLE {
            return Ok(known_player);
        }
        // Where its repertoire falls short, the expert searches as it would if it knew no other level.
        better_of(&trial, known_player, self.mastery(&trial)?.player)
    }
}

/// A tie goes to `first`.
fn better_of(trial: &Trial, first: Arc<dyn Player>, second: Arc<dyn Player>) -> Result<Arc<dyn Player>, Error> {
    let results = trial.play(&[Arc::clone(&first), Arc::clone(&second)], COMPARING_SEEDS)?;
    Ok(if results[1].wins > results[0].wins { second } else { first })
}
