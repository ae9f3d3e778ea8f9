//! What a game tells a menu and a map. No rule reads any of it.
//!
//! The doc comments of the fields are published in `docs/protocol.schema.json`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a menu shows beside an order's name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OrderDetails {
    /// The cost with its unit, such as `12 MP`. An order that is free has none.
    pub cost: Option<String>,
    /// How many more times the order can be given, such as the count of its item.
    pub count: Option<i64>,
    /// A warning about an order that is legal, such as that it lacks the points to have its whole effect.
    pub note: Option<String>,
    /// The ground that the order covers.
    pub area: Option<Area>,
}

/// A circle or a strip of the map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Area {
    /// The order takes an `x` and a `y` in place of a `target`. Otherwise the area lies around the actor.
    pub takes_point: bool,
    /// The radius of a circle.
    pub radius: Option<f64>,
    /// The whole width of a strip that runs from the actor to the point.
    pub width: Option<f64>,
    /// How far the strip runs on past the point.
    pub overshoot: Option<f64>,
}

/// What a map shows beside the actors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MapDetails {
    /// How much ground to show around the actors, so that there is somewhere to walk to.
    pub margin: f64,
    /// The things on the ground.
    pub marks: Vec<MapMark>,
}

/// A thing on the ground, such as a chest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MapMark {
    /// The thing's name for people.
    pub name: String,
    /// From the left.
    pub x: f64,
    /// From the top.
    pub y: f64,
    /// The radius of a thing that covers ground.
    pub radius: Option<f64>,
}
