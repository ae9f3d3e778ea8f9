//! The reasons that a fight kept for its actions and hits.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::battle::{ActorId, AimedActionId, Event, Side};
use crate::engine::{Error, Fight};

/// Why an action was chosen, and how its hits came to their amounts.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Explanation {
    /// The round in which it happened.
    pub round: u32,
    /// The `action` or `cancel` event. A hit that came between actions has none.
    pub action: Option<Value>,
    /// Why the action was chosen.
    pub reasons: Vec<String>,
    /// The damage that was dealt in its course.
    pub hits: Vec<HitExplanation>,
    /// What became of the hits that did no damage.
    pub misses: Vec<String>,
}

/// How one hit came to its amount.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HitExplanation {
    /// The `damage` event.
    pub hit: Value,
    /// Each term of the amount.
    pub reasons: Vec<String>,
}

fn lines(texts: Option<&Vec<String>>) -> Vec<String> {
    texts.into_iter().flatten().flat_map(|text| text.lines()).map(str::to_owned).collect()
}

/// The number of each `action` or `cancel` event, with its action and actor.
fn actions(fight: &Fight) -> impl DoubleEndedIterator<Item = (usize, AimedActionId, ActorId)> {
    fight.battle.events.iter().enumerate().filter_map(|(number, logged)| match logged.event {
        Event::Action(action) | Event::Cancel { aimed: action, .. } => {
            Some((number, action, fight.battle.aimed_action(action)?.actor))
        }
        _ => None,
    })
}

/// The number of each `damage` event, with the action that it was part of.
fn hits(fight: &Fight) -> impl DoubleEndedIterator<Item = (usize, Option<AimedActionId>)> {
    fight.battle.events.iter().enumerate().filter_map(|(number, logged)| match &logged.event {
        Event::Damage { hit, .. } => Some((number, hit.aimed)),
        _ => None,
    })
}

fn event(fight: &Fight, number: usize) -> Value {
    fight.events(number).next().unwrap_or_default()
}

fn hit_terms(fight: &Fight, number: usize) -> HitExplanation {
    let kept = fight.battle.explanations.as_ref();
    HitExplanation { hit: event(fight, number), reasons: lines(kept.and_then(|kept| kept.hits.get(&number))) }
}

fn of_action(fight: &Fight, (number, action, _): (usize, AimedActionId, ActorId)) -> Explanation {
    let kept = fight.battle.explanations.as_ref();
    let own_hits = hits(fight).filter(|(_, cause)| *cause == Some(action));
    Explanation {
        round: fight.battle.events[number].round,
        action: Some(event(fight, number)),
        reasons: lines(kept.and_then(|kept| kept.choices.get(&action))),
        hits: own_hits.map(|(hit, _)| hit_terms(fight, hit)).collect(),
        misses: lines(kept.and_then(|kept| kept.misses.get(&action))),
    }
}

fn of_hit(fight: &Fight, (number, cause): (usize, Option<AimedActionId>)) -> Explanation {
    let action = actions(fight).rfind(|(_, action, _)| Some(*action) == cause);
    Explanation {
        round: fight.battle.events[number].round,
        action: action.map(|(action, ..)| event(fight, action)),
        reasons: Vec::new(),
        hits: vec![hit_terms(fight, number)],
        misses: Vec::new(),
    }
}

/// The last action of a boss, or else of any monster, and then the last hit if that came later.
fn latest(fight: &Fight) -> Result<Vec<Explanation>, Error> {
    let battle = &fight.battle;
    let of_monsters = || actions(fight).filter(|(.., actor)| battle[*actor].side == Side::Monsters);
    let turn = of_monsters().rfind(|(.., actor)| battle[*actor].phase > 0).or_else(|| of_monsters().next_back());
    let is_later =
        |(hit, cause): &(usize, _)| turn.is_none_or(|(turn, action, _)| *hit > turn && *cause != Some(action));
    let hit = hits(fight).next_back().filter(is_later);
    let found =
        Vec::from_iter(turn.map(|turn| of_action(fight, turn)).into_iter().chain(hit.map(|hit| of_hit(fight, hit))));
    if found.is_empty() { Err(Error::usage("no monster has acted yet; play a round first")) } else { Ok(found) }
}

/// Explains an actor's last action, the `hit`th last hit, or the event of a number; with none, the latest.
pub(super) fn explain(
    fight: &Fight,
    actor: Option<&str>,
    hit: Option<usize>,
    event: Option<usize>,
) -> Result<Vec<Explanation>, Error> {
    let found = match (actor, hit, event) {
        _ if !fight.arena.options().explaining => Err("this fight keeps no reasons; `start` it without `quiet`".into()),
        (None, None, None) => return latest(fight),
        (Some(id), None, None) => {
            let actor = fight.battle.require(id).map_err(Error::usage)?;
            let turn = actions(fight).rfind(|(.., other)| *other == actor);
            turn.map(|turn| of_action(fight, turn)).ok_or_else(|| format!("{id} has not acted yet"))
        }
        (None, Some(back), None) => {
            let hit = back.checked_sub(1).and_then(|back| hits(fight).nth_back(back));
            hit.map(|hit| of_hit(fight, hit)).ok_or_else(|| "there has been no such hit yet".to_owned())
        }
        (None, None, Some(wanted)) => {
            let own = fight.event_number_without_hud(wanted);
            let action = actions(fight).find(|(number, ..)| Some(*number) == own).map(|turn| of_action(fight, turn));
            let found = action.or_else(|| Some(of_hit(fight, hits(fight).find(|(number, _)| Some(*number) == own)?)));
            found.ok_or_else(|| format!("event {wanted} is no `action`, `cancel` or `damage` event"))
        }
        _ => Err("give one of `actor`, `hit` and `event`".to_owned()),
    };
    found.map(|explanation| vec![explanation]).map_err(Error::usage)
}
