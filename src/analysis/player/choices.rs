//! The players that `--player` names.

use std::sync::Arc;

use super::cheats;
use super::expert::{Expert, Searched, trial_on_threads};
use super::strategy::{Order, Rule, Strategy, Tactic};
use super::study::{Entry, Menu};
use super::trial::Trial;
use crate::analysis::runner::Workers;
use crate::battle::{Action, ActorId, Battle, FaultResult};
use crate::engine::{ArenaOptions, Error, Game, Opening, Player, PlayerChoice, find_policy};
use crate::script::CallbackId;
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

    fn studies(&self) -> bool {
        false
    }

    fn prepare(&self, _: &Game, _: &Opening, _: &ArenaOptions) -> Result<Arc<dyn Player>, Error> {
        Ok(Arc::new(Novice))
    }
}

/// The author's own answer: a policy of the pack.
pub(crate) struct Intended {
    pub(crate) name: String,
    policy: CallbackId,
}

impl Intended {
    /// The policy that is `given`, or else the one that the fight's monsters name, if they name one.
    pub(crate) fn of(trial: &Trial, given: Option<&str>) -> Result<Option<Arc<Intended>>, Error> {
        let Some(name) = given.or(trial.opening.lineup.intended_policy()) else { return Ok(None) };
        Ok(Some(Arc::new(Intended { name: name.to_owned(), policy: find_policy(&trial.game, name)? })))
    }

    pub(crate) fn as_player(self: &Arc<Intended>) -> Arc<dyn Player> {
        self.clone()
    }
}

impl Player for Intended {
    fn order(&self, _: &mut Battle, _: ActorId) -> FaultResult<Option<Action>> {
        Ok(None)
    }

    fn policy(&self) -> Option<CallbackId> {
        Some(self.policy)
    }
}

/// Makes the most of one cheat that `review` has named: `cheat:NAME`.
struct Cheater {
    /// The whole name, such as `cheat:Vanish+Doom`.
    name: String,
    cheat_name: String,
    threads: Option<u16>,
    searched: Searched<Arc<Strategy>>,
}

impl PlayerChoice for Cheater {
    fn name(&self) -> &str {
        &self.name
    }

    fn prepare(&self, game: &Game, opening: &Opening, options: &ArenaOptions) -> Result<Arc<dyn Player>, Error> {
        let trial = trial_on_threads(self.threads, game, opening, options);
        Ok(self.searched.get_or_search(&trial, || cheats::strategy_named(trial.clone(), &self.cheat_name))?)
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
    pub(crate) heals_first: bool,
    /// A study has seen the order deal damage.
    pub(crate) deals_damage: bool,
    /// The order is a guard or the like, and no hero ever gives another.
    pub(crate) only_guards: bool,
    pub(crate) player: Arc<dyn Player>,
}

impl PreparedHabit {
    pub(crate) fn rules(&self) -> Vec<String> {
        self.player.rules().unwrap_or_default()
    }
}

impl Habit {
    /// Each habit that a party with this `menu` could have.
    pub(crate) fn all(menu: &Menu) -> Vec<PreparedHabit> {
        let mut habits = Vec::new();
        for (tactic, order) in offered_orders(menu) {
            for (prefix, heal_first) in [("only", false), ("mostly", true)] {
                habits.push(PreparedHabit {
                    name: format!("{prefix}:{}", tactic.name),
                    tactic: Arc::clone(&tactic),
                    heals_first: heal_first,
                    deals_damage: menu.entry_for(&tactic).is_some_and(|entry| entry.on_monsters.damage > 0),
                    only_guards: !heal_first && menu.entry_for(&tactic).is_some_and(Entry::is_stance),
                    player: always_giving(&order, heal_first),
                });
            }
        }
        habits
    }
}

impl PlayerChoice for Habit {
    fn name(&self) -> &str {
        &self.name
    }

    fn prepare(&self, game: &Game, opening: &Opening, options: &ArenaOptions) -> Result<Arc<dyn Player>, Error> {
        let offered = offered_orders(&Menu::of(&Trial::new(game, opening, options, &Workers::default()))?);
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
    Arc::new(Strategy::new(vec![Rule::always(Order { heal_first, ..order.clone() })]))
}

/// Each tactic that the party is offered, with its plainest order. Of tactics with one name, only the first is kept.
fn offered_orders(menu: &Menu) -> Vec<(Arc<Tactic>, Order)> {
    let mut offered: Vec<(Arc<Tactic>, Order)> = Vec::new();
    for entry in &menu.entries {
        if offered.iter().all(|(earlier, _)| earlier.name != entry.tactic.name) {
            offered.push((Arc::clone(&entry.tactic), entry.plain_order()));
        }
    }
    offered
}

/// The player of this name, or `None` for auto-play. An expert searches on this many `threads`.
pub(crate) fn named(name: &str, threads: Option<u16>) -> Result<Option<Arc<dyn PlayerChoice>>, Error> {
    if let Some((prefix @ ("only" | "mostly"), order_name)) = name.split_once(':') {
        let habit = Habit { name: name.to_owned(), order_name: order_name.to_owned(), heal_first: prefix == "mostly" };
        return Ok(Some(Arc::new(habit)));
    }
    if let Some(cheat_name) = name.strip_prefix("cheat:") {
        let searched = Searched::default();
        return Ok(Some(Arc::new(Cheater {
            name: name.to_owned(),
            cheat_name: cheat_name.to_owned(),
            threads,
            searched,
        })));
    }
    if let Some(expert) = Expert::new(threads).called(name)? {
        return Ok(Some(Arc::new(expert)));
    }
    match name {
        "auto" => Ok(None),
        "novice" => Ok(Some(Arc::new(Novice))),
        _ => {
            let known_names = ["novice", "auto", "expert", "expert:LEVEL", "only:ORDER", "mostly:ORDER", "cheat:NAME"];
            Err(Error::usage(text::unknown("player", name, known_names)))
        }
    }
}
