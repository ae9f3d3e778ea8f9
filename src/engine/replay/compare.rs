//! Where two runs of a fight part.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// The first event that differs between two runs. A run that was over by then has none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Difference {
    /// The event of the earlier run.
    pub was: Option<Value>,
    /// The event of the later one.
    pub now: Option<Value>,
}

impl Difference {
    pub(crate) fn between(old: &[Value], new: &[Value]) -> Option<Difference> {
        let longest = old.len().max(new.len());
        let index = (0..longest).find(|index| old.get(*index) != new.get(*index))?;
        Some(Difference { was: old.get(index).cloned(), now: new.get(index).cloned() })
    }

    /// The earlier of the two events' rounds.
    pub(crate) fn round(&self) -> u64 {
        let events = [&self.was, &self.now].into_iter().flatten();
        events.filter_map(|event| event["round"].as_u64()).min().unwrap_or(0)
    }
}
