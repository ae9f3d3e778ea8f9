//! Who acts next: everyone once a round, or each whenever its gauge fills.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{Command, JrpgRules};
use crate::battle::{Action, ActionKind, ActorId, Battle, Event, FaultResult, Side, Targets};
use crate::games::jrpg::data::stat;

const GUARD_PRIORITY: i64 = 100;

#[derive(Default)]
pub(super) struct TurnOrder {
    /// The round for which `queue` was drawn.
    queue_round: u32,
    /// Those whose turn this round is still to come, the next last.
    queue: Targets,
    /// Those whom a guard has put at the front of this round.
    guarding_first: Targets,
    /// By actor: agility times the milliseconds waited. An actor has none until the clock has run with it on the field.
    gauges: Vec<Option<i64>>,
    /// The gauge that gives a turn.
    full_gauge: i64,
    /// How many of the fight's events have been searched for a fall.
    events_seen: usize,
}

fn standing(battle: &Battle) -> Targets {
    Side::BOTH.into_iter().flat_map(|side| battle.standing(side)).collect()
}

/// Everyone acts at some time, however slow.
fn speed(battle: &Battle, actor: ActorId) -> i64 {
    battle[actor].stats[stat::AGI].max(1)
}

/// By rounds.
impl JrpgRules {
    pub(super) fn next_by_round(&self, battle: &mut Battle) -> FaultResult<Option<ActorId>> {
        // The queue is drawn at the first turn, once the orders are in.
        if self.turn_order.borrow().queue_round != battle.round {
            self.plan_monsters(battle)?;
            if battle.outcome().is_some() {
                return Ok(None);
            }
            self.draw_queue(battle);
        }
        let queue = &mut self.turn_order.borrow_mut().queue;
        Ok(std::iter::from_fn(|| queue.pop()).find(|actor| battle.is_standing(*actor)))
    }

    /// Has each monster whose choice can change the order of turns choose now, as the heroes have.
    fn plan_monsters(&self, battle: &mut Battle) -> FaultResult {
        let monsters: Targets = battle.standing(Side::Monsters).collect();
        for monster in monsters {
            let chooses_early = self.traits(battle, monster).chooses_early;
            if !chooses_early || !battle.can_act(monster) || battle.is_charging(monster) {
                continue;
            }
            let plan = match battle.ask_for_plan(monster)? {
                Some(scripted) => Some(scripted),
                None => self.unscripted_action(battle, monster)?,
            };
            battle[monster].plan = plan;
            // The script may have dealt damage, which may end the fight.
            battle.settle()?;
        }
        Ok(())
    }

    fn draw_queue(&self, battle: &mut Battle) {
        let mut queue = self.ranked(battle, |battle, actor| {
            let agility = battle[actor].stats[stat::AGI];
            agility + battle.roll(5 + agility.max(0) / 4)
        });
        queue.reverse();
        let is_guarding = |actor: &ActorId| self.priority(battle, *actor) == GUARD_PRIORITY;
        let guarding_first = queue.iter().copied().filter(is_guarding).collect();
        let order = &mut *self.turn_order.borrow_mut();
        order.queue_round = battle.round;
        order.queue = queue;
        order.guarding_first = guarding_first;
    }

    /// Those who stand, by priority and then by `initiative`. Ties go to the party, and then to the lower seat.
    fn ranked(&self, battle: &mut Battle, initiative: impl Fn(&mut Battle, ActorId) -> i64) -> Targets {
        let mut ranks: SmallVec<[((i64, i64), ActorId); 12]> = SmallVec::new();
        for actor in standing(battle) {
            ranks.push(((self.priority(battle, actor), initiative(battle, actor)), actor));
        }
        ranks.sort_by_key(|(rank, _)| Reverse(*rank));
        ranks.into_iter().map(|(_, actor)| actor).collect()
    }

    /// The priority of what `actor` is known to do next.
    fn priority(&self, battle: &Battle, actor: ActorId) -> i64 {
        let actor = &battle[actor];
        match actor.charging.or(actor.order).or(actor.plan) {
            Some(action @ Action { kind: ActionKind::Custom(_), charge: false, .. }) => match Command::of(&action) {
                Command::Use(skill) => self.data().skill(skill).priority,
                Command::Guard => GUARD_PRIORITY,
                Command::Escape => 0,
            },
            _ => 0,
        }
    }

    pub(super) fn guards_first(&self, actor: ActorId) -> bool {
        self.turn_order.borrow().guarding_first.contains(&actor)
    }

    pub(super) fn turns_to_come(&self, battle: &mut Battle) -> Vec<ActorId> {
        let order = self.turn_order.borrow();
        let mut actors = standing(battle);
        if self.data().gauge_round_ms.is_some() {
            actors.sort_by_key(|actor| (order.wait(battle, *actor), Reverse(speed(battle, *actor))));
        } else if order.queue_round == battle.round {
            actors = order.queue.iter().rev().copied().filter(|actor| battle.is_standing(*actor)).collect();
        } else {
            actors = self.ranked(battle, |battle, actor| battle[actor].stats[stat::AGI]);
        }
        actors.into_vec()
    }
}

/// By gauge.
impl JrpgRules {
    /// Winds the clock on to the next full gauge, or to the end of the round. Agility changes only while the clock
    /// stands, so each gauge fills at its holder's present agility.
    pub(super) fn next_by_gauge(&self, battle: &mut Battle, round_ms: i64) -> Option<ActorId> {
        let order = &mut *self.turn_order.borrow_mut();
        let actors = standing(battle);
        order.update_gauges(battle, &actors, round_ms);
        let next = actors.iter().copied().min_by_key(|actor| order.wait(battle, *actor))?;
        let time_left = i64::from(battle.round) * round_ms - battle.time;
        let wait = order.wait(battle, next);
        let elapsed = wait.min(time_left);
        battle.time += elapsed;
        for actor in actors {
            if let Some(gauge) = &mut order.gauges[actor.index()] {
                *gauge += elapsed * speed(battle, actor);
            }
        }
        // The round closes first, and may change who is next.
        if wait >= time_left {
            return None;
        }
        if let Some(gauge) = &mut order.gauges[next.index()] {
            // What is left over carries on, but never as much as another turn in the same millisecond.
            *gauge = (*gauge - order.full_gauge).min(order.full_gauge - 1);
        }
        Some(next)
    }
}

impl TurnOrder {
    /// Empties the gauges of those who have fallen, and gives each newcomer one that is up to half full.
    fn update_gauges(&mut self, battle: &mut Battle, actors: &[ActorId], round_ms: i64) {
        if self.full_gauge == 0 {
            // Someone with the opening line-up's mean agility acts once a round.
            let total_speed: i64 = actors.iter().map(|actor| speed(battle, *actor)).sum();
            self.full_gauge = (round_ms * total_speed / actors.len().max(1) as i64).max(1);
        }
        self.gauges.resize(battle.actors.len(), None);
        for logged in &battle.events[self.events_seen..] {
            if let Event::Down(actor) = logged.event {
                self.gauges[actor.index()] = Some(0);
            }
        }
        self.events_seen = battle.events.len();
        for actor in actors {
            if self.gauges[actor.index()].is_none() {
                self.gauges[actor.index()] = Some(battle.roll(self.full_gauge / 2 + 1));
            }
        }
    }

    /// The milliseconds until `actor`'s gauge is full.
    fn wait(&self, battle: &Battle, actor: ActorId) -> i64 {
        let gauge = self.gauges.get(actor.index()).copied().flatten().unwrap_or(0);
        let missing = (self.full_gauge - gauge).max(0) as u64;
        missing.div_ceil(speed(battle, actor) as u64) as i64
    }
}
