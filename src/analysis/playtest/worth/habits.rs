//! Doing without one skill or item, and favouring one.

use std::collections::BTreeSet;

use serde_json::Value;

use super::census::Thing;
use crate::battle::{Action, ActorId, Aim, Battle, Event, FaultResult, Shape, Side, Status, Without};
use crate::engine::Overrule;

#[derive(Debug)]
pub(super) struct Forgo {
    pub(super) name: String,
}

impl Overrule for Forgo {
    fn order(&self, battle: &mut Battle, hero: ActorId, usual: Action) -> FaultResult<Action> {
        let without = Without(&[&self.name]);
        if without.allows(battle, hero, usual) { Ok(usual) } else { battle.usual_order(hero, without) }
    }

    fn forgone(&self) -> Option<&str> {
        Some(&self.name)
    }
}

/// Gives one order whenever a sensible player could: not in place of a heal, and not on a target that it still holds.
#[derive(Debug)]
pub(super) struct Favour {
    name: String,
    users: BTreeSet<String>,
    is_remedy: bool,
}

impl Favour {
    pub(super) fn new(thing: &Thing) -> Favour {
        Favour { name: thing.name.clone(), users: thing.users.clone(), is_remedy: thing.is_remedy }
    }

    /// A skill that costs TP would never come within reach if cheaper skills went on spending them.
    fn save_up(&self, battle: &mut Battle, hero: ActorId, usual: Action) -> FaultResult<Action> {
        let other_skills = Without(&["skill"]);
        if self.is_remedy || other_skills.allows(battle, hero, usual) {
            return Ok(usual);
        }
        let is_known = battle.unavailable_orders(hero)?.iter().any(|order| order["name"] == self.name);
        if is_known { battle.usual_order(hero, other_skills) } else { Ok(usual) }
    }

    /// Whether a remedy is worth a turn for `patient`.
    fn is_needed(battle: &Battle, patient: ActorId) -> bool {
        2 * battle[patient].hp < battle[patient].max_hp
    }
}

impl Overrule for Favour {
    fn order(&self, battle: &mut Battle, hero: ActorId, usual: Action) -> FaultResult<Action> {
        if !self.users.contains(battle.key(hero))
            || (!self.is_remedy && battle.care_order(hero, Without::default())? == Some(usual))
        {
            return Ok(usual);
        }
        let listed = battle.orders(hero)?.into_iter().find(|order| order["name"] == self.name);
        let Some(order) = listed else { return self.save_up(battle, hero, usual) };
        let action = battle.listed_action(hero, &order)?;
        let (mut targets, takes_a_target) = targets_of(battle, hero, action, &order);
        let earlier = EarlierUses::of(battle, action);
        if self.is_remedy {
            targets.retain(|target| Favour::is_needed(battle, *target));
        } else if takes_a_target {
            targets.retain(|target| !earlier.still_holds(battle, *target));
        } else if targets.iter().any(|target| earlier.still_holds(battle, *target)) {
            return Ok(usual);
        }
        // The usual target goes first, and then the foe who will last longest or the ally who is most hurt.
        let urgency = |target: &ActorId| {
            let actor = &battle[*target];
            (usual.aim == Aim::At(*target), if actor.side == Side::Party { actor.max_hp - actor.hp } else { actor.hp })
        };
        let Some(target) = targets.into_iter().max_by_key(urgency) else { return Ok(usual) };
        let favoured = if takes_a_target { battle.with_aim(hero, action, Aim::At(target)) } else { action };
        Ok(if battle.objection(hero, &favoured)?.is_none() { favoured } else { usual })
    }
}

/// Whom `action` can affect, and whether its order must name one of them.
fn targets_of(battle: &Battle, hero: ActorId, action: Action, order: &Value) -> (Vec<ActorId>, bool) {
    let reach = battle.reach(&action);
    let listed = battle.listed_targets(order);
    match reach.shape {
        Some(Shape::Caster) => (vec![hero], false),
        Some(shape) if shape.is_group() => (battle.within_reach(hero, reach).collect(), false),
        // Some games let an attack be aimed at an ally, or a heal at a foe.
        Some(_) if reach.either_side => {
            (battle.within_reach(hero, reach).filter(|target| listed.contains(target)).collect(), true)
        }
        _ if listed.is_empty() => (vec![hero], false),
        _ => (listed, true),
    }
}

/// What a skill or an item has done so far in this fight.
#[derive(Default)]
struct EarlierUses {
    statuses: Vec<(ActorId, Status)>,
    /// Whom it has been aimed at.
    targets: Vec<ActorId>,
    has_hurt_or_healed: bool,
}

impl EarlierUses {
    fn of(battle: &Battle, action: Action) -> EarlierUses {
        let mut earlier = EarlierUses::default();
        let mut is_within_use = false;
        for logged in &battle.events {
            match &logged.event {
                Event::Action(id) => {
                    let aimed = battle.aimed(*id);
                    let is_same = (aimed.action.kind, aimed.action.subject) == (action.kind, action.subject);
                    is_within_use = is_same && battle[aimed.actor].side == Side::Party;
                    if is_within_use {
                        earlier.targets.extend(aimed.targets.iter().copied());
                    }
                }
                Event::Status { actor, status } if is_within_use => earlier.statuses.push((*actor, *status)),
                Event::Damage { hit, .. } | Event::Heal { hit, .. } if is_within_use && hit.aimed.is_some() => {
                    earlier.has_hurt_or_healed = true;
                }
                _ => {}
            }
        }
        earlier
    }

    /// Whether another use would add nothing. A boon that leaves no status is taken to last the whole fight.
    fn still_holds(&self, battle: &Battle, target: ActorId) -> bool {
        let actor = &battle[target];
        let is_lasting_boon = actor.side == Side::Party && self.statuses.is_empty() && !self.has_hurt_or_healed;
        let holds_status =
            self.statuses.iter().any(|(holder, status)| *holder == target && actor.statuses.contains(*status));
        holds_status || (is_lasting_boon && self.targets.contains(&target))
    }
}
