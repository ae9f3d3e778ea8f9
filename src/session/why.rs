//! The reasons that a fight kept for its actions and hits.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::battle::{ActorId, AimedAction, AimedActionId, Event, Explanations, HitCause, Reason, Side};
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
    /// The lines of the packs' files that any of those reasons cite, in the order of the reasons.
    pub sources: Vec<Citation>,
}

/// A line of a pack's file, and the reason that cites it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Citation {
    /// The file's path, as messages give it.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// What the line had a part in.
    pub part: CitedPart,
    /// The entry of `reasons` or `misses` that cites the line.
    pub reason: String,
}

/// What a cited line had a part in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CitedPart {
    /// The choice of the action.
    Choice,
    /// A hit: the line declares, deals, changes or stops it.
    Hit,
    /// A stat that went into a hit.
    Stat,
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
        let mut telling = Telling::default();
        let reasons = telling.lines(filed(&self.reasons.choices, &event.action), CitedPart::Choice);
        let mut hits = Vec::new();
        for hit in self.hits.iter().filter(|hit| hit.action == Some(event.action)) {
            hits.push(self.terms_of(*hit, &mut telling));
        }
        let misses = telling.lines(filed(&self.reasons.misses, &event.action), CitedPart::Hit);
        Explanation {
            round: self.fight.battle.events[event.number].round,
            action: Some(self.json_of(event.number)),
            reasons,
            hits,
            misses,
            sources: telling.citations,
        }
    }

    fn explain_hit(&self, hit: HitEvent) -> Explanation {
        let action = self.actions.iter().rfind(|event| Some(event.action) == hit.action);
        let mut telling = Telling::default();
        let reasons = telling.lines(self.choice_behind(hit), CitedPart::Choice);
        let hits = vec![self.terms_of(hit, &mut telling)];
        Explanation {
            round: self.fight.battle.events[hit.number].round,
            action: action.map(|event| self.json_of(event.number)),
            reasons,
            hits,
            misses: Vec::new(),
            sources: telling.citations,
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
    fn choice_behind(&self, hit: HitEvent) -> &[Reason] {
        match (hit.action, self.dealer_of(hit)) {
            (Some(id), Some(aimed)) if aimed.action.origin.is_none() => filed(&self.reasons.choices, &id),
            _ => &[],
        }
    }

    /// The lines of the listed move and of the declaration that `hit` comes from.
    fn sources_of(&self, hit: HitEvent) -> Vec<Reason> {
        let mut sources = Vec::new();
        let Some(aimed) = self.dealer_of(hit) else { return sources };
        if let Some(origin) = aimed.action.origin
            && let Some(listed_move) = self.fight.scripts.program().cite_listed_move(origin)
        {
            sources.push(listed_move.after("from the listed move "));
        }
        let battle = &self.fight.battle;
        if let Some(declaration) = battle.rules.cite_action(battle, aimed) {
            sources.push(declaration.after("from "));
        }
        sources
    }

    /// Where a hit comes from, its terms, and its stats.
    fn terms_of(&self, hit: HitEvent, telling: &mut Telling) -> HitExplanation {
        let mut reasons = telling.new_lines(&self.sources_of(hit), CitedPart::Hit);
        reasons.extend(telling.lines(filed(&self.reasons.hits, &hit.number), CitedPart::Hit));
        reasons.extend(telling.new_lines(filed(&self.reasons.figures, &hit.number), CitedPart::Stat));
        HitExplanation { hit: self.json_of(hit.number), reasons }
    }

    fn json_of(&self, event_number: usize) -> Value {
        self.fight.events(event_number).next().unwrap_or_default()
    }
}

fn filed<'a, Key: Ord>(reasons: &'a BTreeMap<Key, Vec<Reason>>, key: &Key) -> &'a [Reason] {
    reasons.get(key).map_or(&[], Vec::as_slice)
}

/// What one explanation has told so far.
#[derive(Default)]
struct Telling {
    /// The sources and the stats, which the hits of an action share.
    told_once: BTreeSet<String>,
    citations: Vec<Citation>,
}

impl Telling {
    /// A reason may be several lines long, and a reply gives each line by itself.
    fn lines(&mut self, reasons: &[Reason], part: CitedPart) -> Vec<String> {
        let mut lines = Vec::new();
        for (text, sites) in reasons.iter().flat_map(Reason::lines) {
            for site in sites {
                let citation = Citation { file: site.file.clone(), line: site.line, part, reason: text.to_owned() };
                self.citations.push(citation);
            }
            lines.push(text.to_owned());
        }
        lines
    }

    /// The lines of those `reasons` that no earlier hit has told.
    fn new_lines(&mut self, reasons: &[Reason], part: CitedPart) -> Vec<String> {
        let mut untold = reasons.to_vec();
        untold.retain(|reason| self.told_once.insert(reason.text().to_owned()));
        self.lines(&untold, part)
    }
}
