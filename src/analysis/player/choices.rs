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

/// The seeds of the fights that show which orders the party is offered.
const SAMPLE_SEEDS: std::ops::Range<u64> = 1..5;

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
    /// The last two searches, since each thread of a batch asks for the same fight or pair of fights.
    solved: Mutex<Vec<(Trial, Arc<Strategy>)>>,
}

impl Expert {
    pub(crate) fn new(threads: Option<u16>) -> Expert {
        Expert { threads, solved: Mutex::default() }
    }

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
    name: String,
    order: String,
    heal_first: bool,
}

/// A habit's name for `--player`, its tactic, and the player.
type NamedHabit = (String, Arc<Tactic>, Arc<dyn Player>);

impl Habit {
    fn strategy(order: &Order, heal_first: bool) -> Arc<Strategy> {
        let rule = Rule { when: Vec::new(), order: order.clone(), heal_first };
        Arc::new(Strategy::default().with_rules(vec![rule]))
    }

    /// Every order that the party is offered, under a name that no earlier one has.
    fn orders(trial: &Trial) -> Result<Vec<(Arc<Tactic>, Order)>, Error> {
        let mut named: Vec<(Arc<Tactic>, Order)> = Vec::new();
        for order in Harvest::of(trial, &Arc::default(), SAMPLE_SEEDS)?.plain_orders {
            let tactic = order.tactic.clone().filter(|new| named.iter().all(|(known, _)| known.name != new.name));
            named.extend(tactic.map(|tactic| (tactic, order)));
        }
        Ok(named)
    }

    /// Each habit that this party could have.
    pub(crate) fn all(trial: &Trial) -> Result<Vec<NamedHabit>, Error> {
        let habits = Habit::orders(trial)?.into_iter().flat_map(|(tactic, order)| {
            [("only", false), ("mostly", true)].map(|(prefix, heal_first)| {
                let player: Arc<dyn Player> = Habit::strategy(&order, heal_first);
                (format!("{prefix}:{}", tactic.name), Arc::clone(&tactic), player)
            })
        });
        Ok(habits.collect())
    }
}

impl PlayerChoice for Habit {
    fn name(&self) -> &str {
        &self.name
    }

    fn prepare(&self, game: &Game, opening: &Opening, options: &ArenaOptions) -> Result<Arc<dyn Player>, Error> {
        let orders = Habit::orders(&Trial::new(game, opening, options, &Workers::default()))?;
        let found = orders.iter().find(|(tactic, _)| tactic.name.eq_ignore_ascii_case(&self.order));
        let unknown = || Error::usage(text::unknown("order", &self.order, orders.iter().map(|(it, _)| &it.name)));
        Ok(Habit::strategy(&found.ok_or_else(unknown)?.1, self.heal_first))
    }
}

/// The player of this name; `None` is auto-play.
pub(crate) fn named(name: &str, threads: Option<u16>) -> Result<Option<Arc<dyn PlayerChoice>>, Error> {
    Ok(match (name, name.split_once(':')) {
        ("auto", _) => None,
        ("novice", _) => Some(Arc::new(Novice)),
        ("expert", _) => Some(Arc::new(Expert::new(threads))),
        (_, Some((prefix @ ("only" | "mostly"), order))) => {
            Some(Arc::new(Habit { name: name.to_owned(), order: order.to_owned(), heal_first: prefix == "mostly" }))
        }
        _ => {
            let known = ["novice", "auto", "expert", "only:ORDER", "mostly:ORDER"];
            return Err(Error::usage(text::unknown("player", name, known)));
        }
    })
}
