//! What the balancing tools ask about the scripts: which parts belong to a fight, and where a `param` stands.

use super::{Audience, Callback, CallbackId, Program};
use crate::battle::Template;
use crate::pack::Place;
use crate::script::declarations::files::Role;
use crate::script::declarations::signatures::Topic;
use crate::script::syntax::Noun;

impl Program {
    /// The places in `callbacks` of those that an author would expect to run in a fight among `cast`.
    ///
    /// Any script may use any move or status, so those count when the cast lists them or shares their file.
    pub(crate) fn expected_callbacks(&self, ruleset: Option<usize>, cast: &[Template]) -> Vec<usize> {
        let belongs_to_cast = |callback: &Callback| callback.owner.is_some_and(|owner| cast.contains(&owner));
        let units: Vec<usize> = self.callbacks.iter().filter(|it| belongs_to_cast(it)).map(|it| it.unit).collect();
        let is_nearby = |id: CallbackId| self.callback(id).is_some_and(|callback| units.contains(&callback.unit));
        let is_listed = |name: &str| {
            let mut listed = self.listed_moves.iter().filter(|listed| cast.contains(&listed.owner));
            listed.any(|listed| listed.fields.get("move").is_some_and(|written| written == name))
        };
        let listeners = self.listeners.iter().filter(|listener| match listener.audience {
            Audience::Everyone => listener.topic != Topic::Encounter,
            Audience::Holders(_) => is_nearby(listener.callback),
            Audience::Ruleset(own) => Some(own) == ruleset,
        });
        let moves = self.move_names().zip(&self.move_callbacks);
        let moves = moves.filter(|(name, id)| is_listed(name) || is_nearby(**id)).map(|(_, id)| id.index());
        let shared: Vec<usize> = listeners.map(|listener| listener.callback.index()).chain(moves).collect();
        let is_handwritten = |callback: &Callback| {
            let role = self.library.units.get(callback.unit).map(|unit| unit.role);
            callback.is_written() && matches!(role, Some(Role::Script | Role::Module))
        };
        let expected = self.callbacks.iter().enumerate().filter(|(index, callback)| {
            is_handwritten(callback) && (belongs_to_cast(callback) || shared.contains(index))
        });
        expected.map(|(index, _)| index).collect()
    }

    /// Where a script first asks for this `param`.
    pub(crate) fn param_place(&self, name: &str) -> Option<Place> {
        let library = &self.library;
        let mut units =
            library.units.iter().enumerate().filter(|(_, it)| matches!(it.role, Role::Script | Role::Module));
        units.find_map(|(unit, _)| {
            let mentions = &library.code(unit).ok()?.mentions;
            let mention = mentions.iter().find(|mention| mention.noun == Noun::Param && mention.name == name)?;
            library.place(unit, mention.position)
        })
    }
}
