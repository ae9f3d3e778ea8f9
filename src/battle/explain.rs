//! The reasons behind choices and hits, for `why`.
//!
//! A reason is noted before its action or hit exists, so the reason is first pending. It is filed under the action or
//! the hit once that is recorded.

use std::collections::BTreeMap;

use super::stat_history::StatHistory;
use super::{ActorId, AimedActionId, Battle, Reason};

/// Explanations are no part of the fight, so lines past this many are dropped without a fault.
const MAX_LINES: usize = 200_000;

/// Lines that await their action or hit, each with the actor who chooses or is hit.
#[derive(Debug, Default)]
struct Pending(Vec<(ActorId, Reason)>);

impl Pending {
    /// Takes out the lines about `actor`, or with `None` every line.
    fn take(&mut self, actor: Option<ActorId>) -> Vec<Reason> {
        let taken = self.0.extract_if(.., |(subject, _)| actor.is_none_or(|actor| actor == *subject));
        taken.map(|(_, line)| line).collect()
    }

    /// Puts lines about `actor` back, before any that were noted since.
    fn put_back(&mut self, actor: ActorId, lines: Vec<Reason>) {
        self.0.splice(..0, lines.into_iter().map(|line| (actor, line)));
    }
}

/// The pending lines of one hit, while a hook runs in the middle of the hit.
struct SetAside {
    terms: Vec<Reason>,
    figures: Vec<Reason>,
}

#[derive(Debug, Default)]
pub(crate) struct Explanations {
    /// Why each action was chosen.
    pub(crate) choices: BTreeMap<AimedActionId, Vec<Reason>>,
    /// What became of each action's hits that did no damage.
    pub(crate) misses: BTreeMap<AimedActionId, Vec<Reason>>,
    /// How each hit came to its amount, by the number of its `damage` or `heal` event.
    pub(crate) hits: BTreeMap<usize, Vec<Reason>>,
    /// How the stats that went into each hit came to be, by the number of the hit's event.
    pub(crate) figures: BTreeMap<usize, Vec<Reason>>,
    pub(super) stat_history: StatHistory,
    pending_figures: Pending,
    pending_choices: Pending,
    pending_hits: Pending,
    line_count: usize,
}

// Most fights keep no explanations, so these methods are cold and stay out of the turn loop.
impl Explanations {
    #[cold]
    fn note_choice(&mut self, actor: ActorId, line: Reason) {
        self.line_count += 1;
        self.pending_choices.0.push((actor, line));
    }

    #[cold]
    fn note_hit(&mut self, target: ActorId, line: Reason) {
        self.line_count += 1;
        self.pending_hits.0.push((target, line));
    }

    #[cold]
    fn file_choices(&mut self, actor: ActorId, action: Option<AimedActionId>) {
        let lines = self.pending_choices.take(Some(actor));
        if let Some(action) = action {
            self.choices.entry(action).or_default().extend(lines);
        }
    }

    #[cold]
    fn file_hit(&mut self, target: ActorId, event_number: usize) {
        self.hits.insert(event_number, self.pending_hits.take(Some(target)));
        self.figures.insert(event_number, self.pending_figures.take(Some(target)));
    }

    #[cold]
    fn set_aside(&mut self, target: ActorId) -> SetAside {
        SetAside { terms: self.pending_hits.take(Some(target)), figures: self.pending_figures.take(Some(target)) }
    }

    #[cold]
    fn put_back(&mut self, target: ActorId, lines: SetAside) {
        self.pending_hits.put_back(target, lines.terms);
        self.pending_figures.put_back(target, lines.figures);
    }

    #[cold]
    fn file_misses(&mut self, target: Option<ActorId>, action: Option<AimedActionId>) {
        self.pending_figures.take(target);
        if target.is_none() {
            self.stat_history.forget_readings();
        }
        let lines = self.pending_hits.take(target);
        if let Some(action) = action {
            self.misses.entry(action).or_default().extend(lines);
        }
    }
}

impl Battle {
    /// Whether explanations are kept.
    #[inline]
    pub(crate) fn is_explained(&self) -> bool {
        self.explanations.is_some()
    }

    #[inline]
    pub(super) fn has_room_to_explain(&self) -> bool {
        self.explanations.as_ref().is_some_and(|explanations| explanations.line_count < MAX_LINES)
    }

    /// Notes how a hit on `target` came to its amount. `text` runs only when explanations are kept.
    #[inline]
    pub(crate) fn explain_hit<R: Into<Reason>>(&mut self, target: ActorId, text: impl FnOnce(&Battle) -> R) {
        if self.has_room_to_explain() {
            std::hint::cold_path();
            let line = text(self).into();
            if let Some(explanations) = &mut self.explanations {
                explanations.note_hit(target, line);
            }
        }
    }

    /// Notes how a figure that goes into a hit on `target` came to be. The blows of one hit share their figures.
    #[cold]
    pub(crate) fn explain_figure(&mut self, target: ActorId, text: Reason) {
        let has_room = self.has_room_to_explain();
        let Some(explanations) = &mut self.explanations else { return };
        let figure = (target, text);
        if has_room && !explanations.pending_figures.0.contains(&figure) {
            explanations.line_count += figure.1.text().lines().count();
            explanations.pending_figures.0.push(figure);
        }
    }

    /// Notes why `actor` chose as it did. `text` runs only when explanations are kept.
    #[inline]
    pub(crate) fn explain_choice<R: Into<Reason>>(&mut self, actor: ActorId, text: impl FnOnce(&Battle) -> R) {
        if self.has_room_to_explain() {
            std::hint::cold_path();
            let line = text(self).into();
            if let Some(explanations) = &mut self.explanations {
                explanations.note_choice(actor, line);
            }
        }
    }

    /// Files `actor`'s reasons under its action, or drops the reasons if the turn came to no action.
    #[inline]
    pub(super) fn explain_action(&mut self, actor: ActorId, action: Option<AimedActionId>) {
        if let Some(explanations) = &mut self.explanations {
            explanations.file_choices(actor, action);
        }
    }

    /// Files the lines about a hit on `target` under the event that is about to be recorded.
    #[inline]
    pub(super) fn explain_next_event(&mut self, target: ActorId) {
        if let Some(explanations) = &mut self.explanations {
            explanations.file_hit(target, self.events.len());
        }
    }

    /// Files the lines about hits that came to nothing under the action in progress. With no `target`, this takes the
    /// lines about everyone.
    #[inline]
    pub(crate) fn explain_misses(&mut self, target: Option<ActorId>) {
        if let Some(explanations) = &mut self.explanations {
            explanations.file_misses(target, self.resolving);
        }
    }

    /// Notes under the action in progress what a hook did to a status on `target`.
    pub(crate) fn explain_effect(&mut self, target: ActorId, text: impl FnOnce(&Battle) -> Reason) {
        self.apart_from_hit(target, |battle| {
            battle.explain_hit(target, text);
            battle.explain_misses(Some(target));
        });
    }

    /// Runs a hook in the middle of a hit on `target`. The pending lines of that hit are set aside meanwhile, so that
    /// a hit which the hook deals does not take them.
    #[inline]
    pub(super) fn apart_from_hit<T>(&mut self, target: ActorId, hook: impl FnOnce(&mut Battle) -> T) -> T {
        let set_aside = self.explanations.as_mut().map(|explanations| explanations.set_aside(target));
        let result = hook(self);
        if let Some(lines) = set_aside
            && let Some(explanations) = &mut self.explanations
        {
            explanations.put_back(target, lines);
        }
        result
    }
}
