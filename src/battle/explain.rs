//! The reasons behind choices and hits. Each is noted before its action or hit exists, and filed under it then.

use std::collections::BTreeMap;

use super::{ActorId, AimedActionId, Battle};

/// Explanations are no part of the fight, so any past this many are dropped and stop nothing.
const MAX_LINES: usize = 200_000;

/// Lines that await their action or hit, each with the actor who chooses or is hit.
type Pending = Vec<(ActorId, String)>;

#[derive(Debug, Default)]
pub(crate) struct Explanations {
    /// Why each action was chosen.
    pub(crate) choices: BTreeMap<AimedActionId, Vec<String>>,
    /// What became of each action's hits that did no damage.
    pub(crate) misses: BTreeMap<AimedActionId, Vec<String>>,
    /// How each hit came to its amount, by the number of its `damage` event.
    pub(crate) hits: BTreeMap<usize, Vec<String>>,
    pending_choices: Pending,
    pending_hits: Pending,
    lines: usize,
}

/// Takes out the lines about `actor`, or with `None` about anyone.
fn take(pending: &mut Pending, actor: Option<ActorId>) -> Vec<String> {
    pending.extract_if(.., |(about, _)| actor.is_none_or(|actor| actor == *about)).map(|(_, line)| line).collect()
}

impl Battle {
    /// Whether explanations are kept.
    #[inline]
    pub(crate) fn is_explained(&self) -> bool {
        self.explanations.is_some()
    }

    /// Notes how a hit on `target` came to its amount. `text` runs only when explanations are kept.
    #[inline]
    pub(crate) fn explain_hit(&mut self, target: ActorId, text: impl FnOnce(&Battle) -> String) {
        if self.is_explained() {
            self.note(target, text, |kept| &mut kept.pending_hits);
        }
    }

    /// Notes why `actor` chose as it did. `text` runs only when explanations are kept.
    #[inline]
    pub(crate) fn explain_choice(&mut self, actor: ActorId, text: impl FnOnce(&Battle) -> String) {
        if self.is_explained() {
            self.note(actor, text, |kept| &mut kept.pending_choices);
        }
    }

    #[cold]
    fn note(
        &mut self,
        actor: ActorId,
        text: impl FnOnce(&Battle) -> String,
        pending: fn(&mut Explanations) -> &mut Pending,
    ) {
        let line = self.explanations.as_ref().filter(|kept| kept.lines < MAX_LINES).map(|_| text(self));
        if let Some((kept, line)) = self.explanations.as_deref_mut().zip(line) {
            kept.lines += 1;
            pending(kept).push((actor, line));
        }
    }

    /// Files `actor`'s reasons under its action, or drops them if its turn came to none.
    #[inline]
    pub(super) fn explain_action(&mut self, actor: ActorId, action: Option<AimedActionId>) {
        if self.is_explained() {
            self.file_choices(actor, action);
        }
    }

    #[cold]
    fn file_choices(&mut self, actor: ActorId, action: Option<AimedActionId>) {
        if let Some(kept) = &mut self.explanations {
            let lines = take(&mut kept.pending_choices, Some(actor));
            if let Some(action) = action {
                kept.choices.entry(action).or_default().extend(lines);
            }
        }
    }

    /// Files the lines about a hit on `target` under the event that is about to be recorded.
    #[inline]
    pub(super) fn explain_next_event(&mut self, target: ActorId) {
        if self.is_explained() {
            self.file_hits(target);
        }
    }

    #[cold]
    fn file_hits(&mut self, target: ActorId) {
        if let Some(kept) = &mut self.explanations {
            kept.hits.insert(self.events.len(), take(&mut kept.pending_hits, Some(target)));
        }
    }

    /// Files the lines about hits on `target`, or on anyone, that came to nothing, under the action in progress.
    #[inline]
    pub(super) fn explain_misses(&mut self, target: Option<ActorId>) {
        if self.is_explained() {
            self.file_misses(target);
        }
    }

    #[cold]
    fn file_misses(&mut self, target: Option<ActorId>) {
        if let Some(kept) = &mut self.explanations {
            let lines = take(&mut kept.pending_hits, target);
            if let Some(action) = self.resolving {
                kept.misses.entry(action).or_default().extend(lines);
            }
        }
    }

    /// Notes under the action in progress what a hook did to a heal or a status on `target`.
    pub(crate) fn explain_effect(&mut self, target: ActorId, text: impl FnOnce(&Battle) -> String) {
        self.apart_from_hit(target, |battle| {
            battle.explain_hit(target, text);
            battle.explain_misses(Some(target));
        });
    }

    /// Runs a hook in the middle of a hit on `target`, so that a hit which the hook deals keeps its own lines.
    #[inline]
    pub(super) fn apart_from_hit<T>(&mut self, target: ActorId, hook: impl FnOnce(&mut Battle) -> T) -> T {
        let held = self.explanations.as_mut().map(|kept| take(&mut kept.pending_hits, Some(target)));
        let result = hook(self);
        if let Some((kept, held)) = self.explanations.as_mut().zip(held) {
            kept.pending_hits.splice(..0, held.into_iter().map(|line| (target, line)));
        }
        result
    }
}
