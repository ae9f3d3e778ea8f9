//! The players that `--player` names.

use std::sync::{Arc, Mutex, PoisonError};

use super::harvest::Harvest;
use super::search::search;
use super::strategy::{Order, Rule, Strategy, Tactic};
use super::trial::Trial;
use crate::analysis::runner::Workers;
use crate::battle::{Action, ActorId, Battle, FaultResult};
use crate::engine::{ArenaOptions, Error, Game, Opening, Player, PlayerChoice};
use crate::text;

/// A first-timer, as each game imagines one.
pub(crate) struct Novice;

impl Player for Novice {
    fn order(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Option<Action>> {
        let wanted = battle.rules.clone().novice(battle, hero)?;
        battle.or_permitted(hero, wanted).map(Some)
    }
}

impl PlayerChoice for Novice {
    fn name(&self) -> &str {
        "novice"
    }

    fn prepare(&self, _: &Game, _: &Opening, _: &ArenaOptions) -> Result<Arc<dyn Player>, Error> {
        Ok(Arc::new(Novice))
    }
}

/// Plays the strategy that a search finds for each fight.
pub(crate) struct Expert {
    threads: Option<u16>,
    /// The last two searches, the latest first. Two are kept because `sim --vs` asks for a pair of fights in turn.
    solved: Mutex<Vec<(Trial, Arc<Strategy>)>>,
}

impl Expert {
    pub(crate) fn new(threads: Option<u16>) -> Expert {
        Expert { threads, solved: Mutex::default() }
    }

    /// Searches for the fight's strategy, unless one of the last two searches was for this fight.
    pub(crate) fn strategy(
        &self,
        game: &Game,
        opening: &Opening,
        options: &ArenaOptions,
    ) -> Result<Arc<Strategy>, Error> {
        let workers = Workers { threads: self.threads, cancel: Arc::clone(&options.cancel), on_progress: None };
        let trial = Trial::new(game, opening, options, &workers);
        let mut solved = self.solved.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, strategy)) = solved.iter().find(|(earlier, _)| earlier.is_same_fight(&trial)) {
            return Ok(Arc::clone(strategy));
        }
        let strategy = search(&trial, Strategy::default())?.strategy;
        solved.truncate(1);
        solved.insert(0, (trial, Arc::clone(&strategy)));
        Ok(strategy)
    }
}

impl PlayerChoice for Expert {
    fn name(&self) -> &str {
        "expert"
    }

    fn prepare(&self, game: &Game, opening: &Opening, options: &ArenaOptions) -> Result<Arc<dyn Player>, Error> {
        Ok(self.strategy(game, opening, options)?)
    }
}

/// Gives one order whenever it is offered: `only:NAME`, or `mostly:NAME`, which lets auto-play heal first.
#[derive(Clone)]
pub(crate) struct Habit {
    /// The whole name, such as `only:Spirit`.
    name: String,
    order_name: String,
    heal_first: bool,
}

/// A habit that one party could have, ready to play.
pub(crate) struct PreparedHabit {
    /// What `--player` calls the habit.
    pub(crate) name: String,
    pub(crate) tactic: Arc<Tactic>,
    pub(crate) player: Arc<dyn Player>,
}

impl Habit {
    /// Each habit that the party of `trial` could have.
    pub(crate) fn all(trial: &Trial) -> Result<Vec<PreparedHabit>, Error> {
        let mut habits = Vec::new();
        for (tactic, order) in offered_orders(trial)? {
            for (prefix, heal_first) in [("only", false), ("mostly", true)] {
                habits.push(PreparedHabit {
                    name: format!("{prefix}:{}", tactic.name),
                    tactic: Arc::clone(&tactic),
                    player: always_giving(&order, heal_first),
                });
            }
        }
        Ok(habits)
    }
}

impl PlayerChoice for Habit {
    fn name(&self) -> &str {
        &self.name
    }

    fn prepare(&self, game: &Game, opening: &Opening, options: &ArenaOptions) -> Result<Arc<dyn Player>, Error> {
        let offered = offered_orders(&Trial::new(game, opening, options, &Workers::default()))?;
        match offered.iter().find(|(tactic, _)| tactic.name.eq_ignore_ascii_case(&self.order_name)) {
            Some((_, order)) => Ok(always_giving(order, self.heal_first)),
            None => {
                let known_names = offered.iter().map(|(tactic, _)| &tactic.name);
                Err(Error::usage(text::unknown("order", &self.order_name, known_names)))
            }
        }
    }
}

fn always_giving(order: &Order, heal_first: bool) -> Arc<dyn Player> {
    let rule = Rule { when: Vec::new(), order: order.clone(), heal_first };
    Arc::new(Strategy::default().with_rules(vec![rule]))
}

/// Each tactic that the party is offered, with its plainest order. Of tactics with one name, only the first is kept.
fn offered_orders(trial: &Trial) -> Result<Vec<(Arc<Tactic>, Order)>, Error> {
    let mut offered: Vec<(Arc<Tactic>, Order)> = Vec::new();
    for order in Harvest::of_auto_play(trial)?.plain_orders {
        if let Some(tactic) = order.tactic.clone()
            && offered.iter().all(|(earlier, _)| earlier.name != tactic.name)
        {
            offered.push((tactic, order));
        }
    }
    Ok(offered)
}

/// The player of this name, or `None` for auto-play. An expert searches on this many `threads`.
pub(crate) fn named(name: &str, threads: Option<u16>) -> Result<Option<Arc<dyn PlayerChoice>>, Error> {
    if let Some((prefix @ ("only" | "mostly"), order_name)) = name.split_once(':') {
        let habit = Habit { name: name.to_owned(), order_name: order_name.to_owned(), heal_first: prefix == "mostly" };
        return Ok(Some(Arc::new(habit)));
    }
    match name {
        "auto" => Ok(None),
        "novice" => Ok(Some(Arc::new(Novice))),
        "expert" => Ok(Some(Arc::new(Expert::new(threads)))),
        _ => {
            let known_names = ["novice", "auto", "expert", "only:ORDER", "mostly:ORDER"];
            Err(Error::usage(text::unknown("player", name, known_names)))
        }
    }
}
