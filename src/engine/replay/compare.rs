//! Where two runs of a fight part.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// The kinds of event that a replay is verified on, with their fields beside `event` and `round`. Releases add other
/// kinds and fields freely. Adding one here would fail every older replay.
const LASTING: [(&str, &[&str]); 10] = [
    ("arrive", &["actor", "name", "side", "hp", "attack", "udf", "ldf", "speed", "intelligence"]),
    ("action", &["actor", "kind", "name", "targets"]),
    ("damage", &["actor", "source", "amount", "hp"]),
    ("heal", &["actor", "source", "amount", "hp"]),
    ("phase", &["actor", "phase"]),
    ("banner", &["text"]),
    ("print", &["text"]),
    ("wave", &["wave", "of"]),
    ("down", &["actor"]),
    ("end", &["outcome", "exp", "gold", "items", "rng"]),
];

/// The events and fields that stay the same from release to release.
pub(super) fn lasting(events: impl Iterator<Item = Value>) -> Vec<Value> {
    let cut_down = |mut event: Value| {
        let (_, fields) = LASTING.iter().find(|(kind, _)| event["event"] == *kind)?;
        event.as_object_mut()?.retain(|key, _| key == "event" || key == "round" || fields.contains(&key.as_str()));
        Some(event)
    };
    events.filter_map(cut_down).collect()
}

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
        let place = (0..old.len().max(new.len())).find(|place| old.get(*place) != new.get(*place))?;
        Some(Difference { was: old.get(place).cloned(), now: new.get(place).cloned() })
    }

    pub(crate) fn round(&self) -> u64 {
        self.was.iter().chain(&self.now).filter_map(|event| event["round"].as_u64()).min().unwrap_or_default()
    }
}
