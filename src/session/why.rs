//! The reasons that a fight kept for its actions and hits.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::battle::{ActorId, AimedAction, AimedActionId, Event, Explanations, HitCause, Side};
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
    /// The damage and the healing in its course.
    pub hits: Vec<HitExplanation>,
    /// What became of the hits that did no damage.
    pub misses: Vec<String>,
}

/// How one hit came to its amount.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HitExplanation {
    /// The `damage` or `heal` event.
    pub hit: Value,
    /// Each term of the amount.
    pub reasons: Vec<String>,
}

/// An `action` or `cancel` event.
#[derive(Clone, Copy)]
struct ActionEvent {
    number: usize,
    action: AimedActionId,
    actor: ActorId,
}

/// A `damage` or `heal` event.
#[derive(Clone, Copy)]
struct HitEvent {
    number: usize,
    /// The action that was in progress, if one was.
    action: Option<AimedActionId>,
    /// The action itself dealt the hit, and no hook or status that ran in its course.
    is_actions_own: bool,
}

/// A fight that keeps its reasons, with the events that can be explained.
struct Explainer<'a> {
    fight: &'a Fight,
    reasons: &'a Explanations,
    actions: Vec<ActionEvent>,
    hits: Vec<HitEvent>,
}

/// Explains an actor's last action, the `hit`th last hit, or the event of a number. With none of the three, explains
/// the latest turn of a monster.
pub(super) fn explain(
    fight: &Fight,
    actor: Option<&str>,
    hit: Option<usize>,
    event: Option<usize>,
) -> Result<Vec<Explanation>, Error> {
    let Some(reasons) = &fight.battle.explanations else {
        return Err(Error::usage("this fight keeps no reasons; `start` it without `quiet`"));
    };
    let explainer = Explainer::new(fight, reasons);
    let explanation = match (actor, hit, event) {
        (None, None, None) => return explainer.latest(),
        (Some(id), None, None) => explainer.last_action_of(id),
        (None, Some(place_from_end), None) => explainer.recent_hit(place_from_end),
        (None, None, Some(number)) => explainer.numbered_event(number),
        _ => Err("give one of `actor`, `hit` and `event`".to_owned()),
    };
    Ok(vec![explanation.map_err(Error::usage)?])
}

impl<'a> Explainer<'a> {
    fn new(fight: &'a Fight, reasons: &'a Explanations) -> Self {
        let mut actions = Vec::new();
        let mut hits = Vec::new();
        for (number, logged) in fight.battle.events.iter().enumerate() {
            match logged.event {
                Event::Action(action) | Event::Cancel { aimed: action, .. } => {
                    if let Some(aimed) = fight.battle.aimed_action(action) {
                        actions.push(ActionEvent { number, action, actor: aimed.actor });
                    }
                }
                Event::Damage { hit, .. } | Event::Heal { hit, .. } => {
                    let is_actions_own = hit.aimed.is_some() && hit.cause == HitCause::Action;
                    hits.push(HitEvent { number, action: hit.aimed, is_actions_own });
                }
                _ => {}
            }
        }
        Explainer { fight, reasons, actions, hits }
    }

    /// The last action of a boss, or else of any monster. Then the last hit, if a later action or a hook dealt it.
    fn latest(&self) -> Result<Vec<Explanation>, Error> {
        let battle = &self.fight.battle;
        let of_monsters = || self.actions.iter().filter(|event| battle[event.actor].side == Side::Monsters);
        let last_of_boss = of_monsters().rfind(|event| battle[event.actor].phase > 0);
        let turn = last_of_boss.or_else(|| of_monsters().next_back());
        let mut explanations = Vec::new();
        if let Some(turn) = turn {
            explanations.push(self.explain_action(*turn));
        }
        if let Some(hit) = self.hits.last()
            && turn.is_none_or(|turn| hit.number > turn.number && hit.action != Some(turn.action))
        {
            explanations.push(self.explain_hit(*hit));
        }
        if explanations.is_empty() {
            return Err(Error::usage("no monster has acted yet; play a round first"));
        }
        Ok(explanations)
    }

    fn last_action_of(&self, id: &str) -> Result<Explanation, String> {
        let actor = self.fight.battle.require(id)?;
        match self.actions.iter().rfind(|event| event.actor == actor) {
            Some(event) => Ok(self.explain_action(*event)),
            None => Err(format!("{id} has not acted yet")),
        }
    }

    /// The last hit has place 1.
    fn recent_hit(&self, place_from_end: usize) -> Result<Explanation, String> {
        if place_from_end == 0 || place_from_end > self.hits.len() {
            return Err("there has been no such hit yet".to_owned());
        }
        Ok(self.explain_hit(self.hits[self.hits.len() - place_from_end]))
    }

    /// A host counts `hud` events too, so its number for an event is not the fight's own.
    fn numbered_event(&self, host_number: usize) -> Result<Explanation, String> {
        if let Some(number) = self.fight.event_number_without_hud(host_number) {
            if let Some(event) = self.actions.iter().find(|event| event.number == number) {
                return Ok(self.explain_action(*event));
            }
            if let Some(hit) = self.hits.iter().find(|hit| hit.number == number) {
                return Ok(self.explain_hit(*hit));
            }
        }
        Err(format!("event {host_number} is no `action`, `cancel`, `damage` or `heal` event"))
    }

    fn explain_action(&self, event: ActionEvent) -> Explanation {
        let mut hits = Vec::new();
        let mut already_told = BTreeSet::new();
        for hit in self.hits.iter().filter(|hit| hit.action == Some(event.action)) {
            hits.push(self.terms_of(*hit, &mut already_told));
        }
        Explanation {
            round: self.fight.battle.events[event.number].round,
            action: Some(self.json_of(event.number)),
            reasons: single_lines(self.reasons.choices.get(&event.action)),
            hits,
            misses: single_lines(self.reasons.misses.get(&event.action)),
        }
    }

    fn explain_hit(&self, hit: HitEvent) -> Explanation {
        let action = self.actions.iter().rfind(|event| Some(event.action) == hit.action);
        Explanation {
            round: self.fight.battle.events[hit.number].round,
            action: action.map(|event| self.json_of(event.number)),
            reasons: self.choice_behind(hit),
            hits: vec![self.terms_of(hit, &mut BTreeSet::new())],
            misses: Vec::new(),
        }
    }

    /// The action that dealt `hit`, if an action did.
    fn dealer_of(&self, hit: HitEvent) -> Option<&AimedAction> {
        if !hit.is_actions_own {
            return None;
        }
        self.fight.battle.aimed_action(hit.action?)
    }

    /// Why the action that dealt `hit` was chosen. The draw of a listed move is left out, as the hit cites the move.
    fn choice_behind(&self, hit: HitEvent) -> Vec<String> {
        match (hit.action, self.dealer_of(hit)) {
            (Some(id), Some(aimed)) if aimed.action.origin.is_none() => single_lines(self.reasons.choices.get(&id)),
            _ => Vec::new(),
        }
    }

    /// The lines of the listed move and of the declaration that `hit` comes from.
    fn sources_of(&self, hit: HitEvent) -> Vec<String> {
        let mut sources = Vec::new();
        let Some(aimed) = self.dealer_of(hit) else { return sources };
        if let Some(origin) = aimed.action.origin
            && let Some(listed_move) = self.fight.scripts.program().cite_listed_move(origin)
        {
            sources.push(format!("from the listed move {listed_move}"));
        }
        let battle = &self.fight.battle;
        if let Some(declaration) = battle.rules.cite_action(battle, aimed) {
            sources.push(format!("from {declaration}"));
        }
        sources
    }

    /// Where a hit comes from, its terms, and its stats. A source or a stat in `already_told` is not told again.
    fn terms_of(&self, hit: HitEvent, already_told: &mut BTreeSet<String>) -> HitExplanation {
        let mut reasons = self.sources_of(hit);
        reasons.retain(|source| already_told.insert(source.clone()));
        reasons.extend(self.reasons.hits.get(&hit.number).cloned().unwrap_or_default());
        let mut figures = self.reasons.figures.get(&hit.number).cloned().unwrap_or_default();
        figures.retain(|figure| already_told.insert(figure.clone()));
        reasons.extend(figures);
        HitExplanation { hit: self.json_of(hit.number), reasons: single_lines(Some(&reasons)) }
    }

    fn json_of(&self, event_number: usize) -> Value {
        self.fight.events(event_number).next().unwrap_or_default()
    }
}

/// A reason may be several lines long, and a reply gives each line by itself.
fn single_lines(reasons: Option<&Vec<String>>) -> Vec<String> {
    let Some(reasons) = reasons else { return Vec::new() };
    reasons.iter().flat_map(|reason| reason.lines()).map(str::to_owned).collect()
}
