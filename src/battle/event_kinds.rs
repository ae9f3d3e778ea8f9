//! The documented kinds of event, as read from the schema of [`NamedEvent`].

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::{Battle, Fields, NamedEvent};

/// The fields that an event of any kind may have.
pub(crate) const COMMON_EVENT_FIELDS: [&str; 3] = ["event", "round", "clock_ms"];

static KINDS: LazyLock<Vec<EventKind>> = LazyLock::new(|| {
    let mut settings = SchemaSettings::draft2020_12().for_serialize();
    settings.inline_subschemas = true;
    let schema = settings.into_generator().into_root_schema_for::<NamedEvent>().to_value();
    let variants = schema["oneOf"].as_array().expect("an enum's schema lists its variants");
    variants.iter().map(EventKind::from_schema).collect()
});

/// One variant of [`NamedEvent`].
#[derive(Debug)]
pub(crate) struct EventKind {
    pub(crate) name: String,
    pub(crate) description: String,
    /// The schema of each field, by the field's name. The common fields are not among them.
    pub(crate) fields: Fields,
    /// A script that emits this kind chooses the fields, so the event may have others.
    pub(crate) scripts_may_emit: bool,
}

impl EventKind {
    pub(crate) fn all() -> &'static [EventKind] {
        &KINDS
    }

    pub(crate) fn named(name: &str) -> Option<&'static EventKind> {
        KINDS.iter().find(|kind| kind.name == name)
    }

    fn from_schema(variant: &Value) -> EventKind {
        let mut fields = variant["properties"].as_object().cloned().unwrap_or_default();
        let tag = fields.shift_remove("event").unwrap_or_default();
        // The defaults serve only to read incomplete events, so they are not published.
        for field in fields.values_mut().filter_map(Value::as_object_mut) {
            field.shift_remove("default");
        }
        EventKind {
            name: tag["const"].as_str().unwrap_or_default().to_owned(),
            description: variant["description"].as_str().unwrap_or_default().to_owned(),
            fields,
            scripts_may_emit: variant["x-scripts-may-emit"] == true,
        }
    }
}

impl Battle {
    /// Whether only the kernel or the ruleset may record events of this kind.
    pub(crate) fn is_reserved_event(&self, kind: &str) -> bool {
        let is_kernel_kind = EventKind::named(kind).is_some_and(|known| !known.scripts_may_emit);
        is_kernel_kind || self.rules.event_kinds().contains(&kind)
    }

    /// The names of the fields that an event of this kind may have in this game.
    pub(crate) fn event_fields<'a>(&'a self, kind: &'a EventKind) -> Vec<&'a str> {
        let mut names: Vec<&str> = kind.fields.keys().map(String::as_str).collect();
        if kind.name == "arrive" {
            let announced = self.rules.vocabulary().stats.iter().filter(|stat| stat.announced);
            names.extend(announced.map(|stat| stat.name.as_str()));
        }
        names.extend(COMMON_EVENT_FIELDS);
        names
    }
}
