//! Using one skill or item between fights, and listing those that a hero has.

use std::fmt;

use serde_json::Value;

use super::{Camp, TRIAL_SEED};
use crate::battle::{Action, ActorId, AimedAction, Battle, FaultResult, Fields, Shape};
use crate::engine::{Error, Fight};

/// A skill or an item that has been used.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    /// The user's id, and then its name.
    pub(crate) hero: (String, String),
    pub(crate) kind: String,
    pub(crate) name: String,
    /// The id and the name of the one hero that it was aimed at, if there was one.
    pub(crate) target: Option<(String, String)>,
}

impl fmt::Display for Use {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} uses {}", self.hero.1, self.name)?;
        match &self.target {
            Some((_, target)) => write!(formatter, " on {target}"),
            None => Ok(()),
        }
    }
}

/// An order for a hero between fights. It is plain data, since an action's number holds only in its own battle.
#[derive(Clone)]
pub(super) struct FieldOrder {
    pub(super) hero: ActorId,
    pub(super) table: Fields,
}

/// The battle in which an order has been carried out.
pub(super) struct Aftermath {
    pub(super) seated: Fight,
    pub(super) action: Action,
}

/// Whether an order with `action` names one hero.
pub(super) fn takes_a_target(battle: &Battle, action: &Action) -> bool {
    battle.reach(action).shape.is_none_or(|shape| shape == Shape::OneAlly)
}

impl Camp {
    /// Has the hero with this id use a skill or an item. `table` is an order as a fight would take it. Also returns
    /// the events.
    pub(crate) fn use_order(&mut self, hero: &str, table: Fields, seed: u64) -> Result<Vec<Value>, Error> {
        let hero = self.find_hero(hero)?;
        let aftermath = self.carry_out(&FieldOrder { hero, table }, seed)?;
        let events = aftermath.seated.events(0).collect();
        self.keep(aftermath)?;
        Ok(events)
    }

    /// The seat of the hero with this id.
    pub(crate) fn find_hero(&self, id: &str) -> Result<ActorId, Error> {
        self.seat_party(TRIAL_SEED).battle.require(id).map_err(Error::usage)
    }

    /// Each hero as [`Fight::actors`] gives it, with its `gear` and its `orders` between fights. An order that cannot be
    /// given now has a `reason`.
    pub(crate) fn heroes_with_menus(&self) -> Result<Vec<Value>, Error> {
        let mut seated = self.seat_party(TRIAL_SEED);
        let mut heroes = seated.actors();
        for ((hero, id), sheet) in heroes.iter_mut().zip(seated.battle.everyone()).zip(self.sheet().heroes) {
            hero["exp"] = sheet.exp.into();
            hero["gear"] = sheet.gear.unwrap_or_default().into();
            hero["orders"] = seated.run(|battle| listed_orders(battle, id))?.into();
        }
        Ok(heroes)
    }

    /// The names of the skills and items that the party has a use for between fights.
    pub(crate) fn remedy_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for hero in self.heroes_with_menus().unwrap_or_default() {
            let orders = hero["orders"].as_array().into_iter().flatten();
            names.extend(orders.filter_map(|order| order["name"].as_str()).map(str::to_owned));
        }
        names
    }

    /// Plays `order` in a battle of its own, which changes nothing until it is kept.
    pub(super) fn carry_out(&self, order: &FieldOrder, seed: u64) -> Result<Aftermath, Error> {
        let mut seated = self.seat_party(seed);
        let from = self.arena.game().world().main.as_deref();
        let action = seated.battle.read_action(order.hero, order.table.clone(), from).map_err(Error::usage)?;
        if let Some(objection) = seated.run(|battle| battle.field_objection(order.hero, &action))? {
            return Err(Error::usage(objection));
        }
        seated.run(|battle| battle.act_in_field(order.hero, action))?;
        Ok(Aftermath { seated, action })
    }

    pub(super) fn keep(&mut self, mut aftermath: Aftermath) -> Result<(), Error> {
        aftermath.seated.read_only(|scripts, _| scripts.keep_what_lasts())?;
        let campaign = aftermath.seated.campaign_now();
        // The next battle takes this one's VM.
        drop(aftermath);
        *self = self.with_campaign(campaign)?;
        Ok(())
    }
}

impl Aftermath {
    pub(super) fn describe(&self, hero: ActorId) -> Use {
        let battle = &self.seated.battle;
        let named = |actor: ActorId| (battle.id(actor), battle.title(actor));
        let label = battle.label(&AimedAction::untargeted(hero, self.action));
        let target = battle.aimed_actions.first().and_then(AimedAction::single_target);
        Use { hero: named(hero), kind: label.kind, name: label.name, target: target.map(named) }
    }
}

fn listed_orders(battle: &mut Battle, hero: ActorId) -> FaultResult<Vec<Value>> {
    let mut orders = Vec::new();
    for action in battle.field_actions(hero)? {
        let mut order = battle.write_action(&action);
        let label = battle.label(&AimedAction::untargeted(hero, action));
        order.insert("kind".to_owned(), label.kind.into());
        order.insert("name".to_owned(), label.name.into());
        let targets = battle.field_targets(hero, &action)?;
        if targets.is_empty()
            && let Some(reason) = battle.field_objection(hero, &action)?
        {
            order.insert("reason".to_owned(), reason.into());
        }
        order.insert("targets".to_owned(), targets.into_iter().map(|target| battle.id(target)).collect());
        orders.push(order.into());
    }
    Ok(orders)
}
