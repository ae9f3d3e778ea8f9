//! What the balancing tools ask about the scripts: which callbacks belong to a fight, and where a `param` stands.

use super::{Audience, Callback, CallbackId, Program};
use crate::battle::Template;
use crate::pack::Place;
use crate::script::declarations::signatures::Topic;
use crate::script::syntax::Noun;

impl Program {
    /// The indices of the handwritten callbacks that an author would expect to run in a fight among `cast`.
    pub(crate) fn expected_callbacks(&self, ruleset: Option<usize>, cast: &[Template]) -> Vec<usize> {
        let shared = self.expected_shared_callbacks(ruleset, cast);
        let mut expected = Vec::new();
        for (index, callback) in self.callbacks.iter().enumerate() {
            let is_handwritten = callback.is_written() && self.library.units[callback.unit].is_handwritten();
            if is_handwritten && (callback.belongs_to(cast) || shared.iter().any(|id| id.index() == index)) {
                expected.push(index);
            }
        }
        expected
    }

    /// The expected callbacks that belong to no monster.
    ///
    /// Any script may use any move or status. One counts here if the cast lists it, or has a callback in its file.
    fn expected_shared_callbacks(&self, ruleset: Option<usize>, cast: &[Template]) -> Vec<CallbackId> {
        let cast_callbacks = self.callbacks.iter().filter(|callback| callback.belongs_to(cast));
        let cast_units: Vec<usize> = cast_callbacks.map(|callback| callback.unit).collect();
        let shares_file_with_cast =
            |id: CallbackId| self.callback(id).is_some_and(|callback| cast_units.contains(&callback.unit));

        let mut expected = Vec::new();
        for listener in &self.listeners {
            let is_expected = match listener.audience {
                // `on_encounter` runs in a walk, outside any fight.
                Audience::Everyone => listener.topic != Topic::Encounter,
                Audience::Holders(_) => shares_file_with_cast(listener.callback),
                Audience::Ruleset(own_ruleset) => Some(own_ruleset) == ruleset,
            };
            if is_expected {
                expected.push(listener.callback);
            }
        }
        for (name, &run) in self.move_names().zip(&self.move_callbacks) {
            let is_listed =
                self.moves_listed_by(cast).any(|(action, _)| action.get("move").is_some_and(|used| used == name));
            if is_listed || shares_file_with_cast(run) {
                expected.push(run);
            }
        }
        expected
    }

    /// The default of a `param` that only a function asks for, and that so has no value as the pack loads.
    pub(crate) fn written_param_default(&self, name: &str) -> Option<f64> {
        let mut files = self.library.handwritten_units();
        files.find_map(|(_, file)| crate::script::syntax::written_param_default(&file.chunk.text, name))
    }

    /// Where a script first asks for this `param`.
    pub(crate) fn param_place(&self, name: &str) -> Option<Place> {
        for (unit, _) in self.library.handwritten_units() {
            let Ok(code) = self.library.code(unit) else { continue };
            let mention = code.mentions.iter().find(|mention| mention.noun == Noun::Param && mention.name == name);
            if let Some(mention) = mention {
                return self.library.place(unit, mention.position);
            }
        }
        None
    }
}

impl Callback {
    fn belongs_to(&self, cast: &[Template]) -> bool {
        self.owner.is_some_and(|owner| cast.contains(&owner))
    }
}
