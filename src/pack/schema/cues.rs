//! What a boss's phase shows and sounds, whether the boss is written in TOML or in Lua.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A piece of music. It never changes how a fight goes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
pub(crate) enum Music {
    /// A built-in track, 0 to 80.
    Bgm(u16),
    /// A track of `audio.toml`.
    Track(String),
    /// No music.
    Silence,
}

/// A sound effect. It never changes how a fight goes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
pub(crate) enum Sound {
    /// A built-in effect, 0 to 0xFF or 0x200 to 0x2FF.
    Sfx(u16),
    /// A sound of `audio.toml`.
    Sound(String),
}

/// A flash of the whole screen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Flash {
    /// Red, green and blue, 0 to 255. Not black.
    pub(crate) color: [u8; 3],
    /// How long it takes to fade, 1 to 600. 30 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) frames: Option<u16>,
}

/// A colour held over the fight from now on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tint {
    /// Red, green and blue, 0 to 255. Black clears the tint.
    pub(crate) color: [u8; 3],
    /// How long it takes to set in, 0 to 600. 40 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) frames: Option<u16>,
    /// `add` by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mode: Option<TintMode>,
}

/// Whether a tint brightens or darkens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TintMode {
    Add,
    Subtract,
}
