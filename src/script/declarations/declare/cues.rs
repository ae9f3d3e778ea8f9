//! Cues: the flashes, tints, music and sounds that a phase or a charge asks a host to play.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::node::Node;
use crate::battle::Fields;
use crate::pack::schema::{Flash, Music, Sound, Tint};
use crate::pack::{Severity, boss_rules, limits};

const DEFAULT_FLASH_FRAMES: i64 = 30;
const DEFAULT_TINT_FRAMES: i64 = 40;

/// The kind of a cue's event, and the event's fields.
pub(super) type Cue = (String, Fields);

/// Reads a cue through `Schema`, its type in the TOML format, so that Lua and TOML accept equal cues.
pub(super) fn read_cue<Schema: DeserializeOwned + Serialize>(node: &Node, kind: &str) -> Option<Cue> {
    let checked = serde_json::from_value::<Schema>(node.plain()?).and_then(serde_json::to_value);
    match checked {
        Ok(Value::Object(fields)) => Some((kind.to_owned(), fields)),
        Ok(_) => None,
        Err(error) => node.refuse(&format!("`{}`: {error}", node.key())),
    }
}

/// A phase's cues, in the order that they are played.
pub(super) fn read_phase_cues(phase: &Node) -> Vec<Cue> {
    let flash = phase.get("flash").and_then(|node| read_flash(&node));
    let tint = phase.get("tint").and_then(|node| read_tint(&node));
    let music = phase.get("music").and_then(|node| read_cue::<Music>(&node, "music"));
    let sound = phase.get("sound").and_then(|node| read_cue::<Sound>(&node, "sound"));
    [flash, tint, music, sound].into_iter().flatten().collect()
}

fn read_flash(node: &Node) -> Option<Cue> {
    if let Some(color) = node.get("color")
        && let Ok(channels) = serde_json::from_value(color.value.clone())
        && let Some(violation) = boss_rules::flash_color(channels)
    {
        color.violates(Severity::Warning, violation);
    }
    let frames = read_frames(node, limits::FLASH_FRAMES, DEFAULT_FLASH_FRAMES)?;
    let (kind, mut fields) = read_cue::<Flash>(node, "flash")?;
    fields.insert("frames".into(), frames.into());
    Some((kind, fields))
}

fn read_tint(node: &Node) -> Option<Cue> {
    let frames = read_frames(node, limits::TINT_FRAMES, DEFAULT_TINT_FRAMES)?;
    let (kind, mut fields) = read_cue::<Tint>(node, "tint")?;
    fields.insert("frames".into(), frames.into());
    fields.entry("mode").or_insert("add".into());
    Some((kind, fields))
}

fn read_frames<T: Copy + Into<i64>>(cue: &Node, range: RangeInclusive<T>, default: i64) -> Option<i64> {
    match cue.get("frames") {
        Some(frames) => frames.whole(range),
        None => Some(default),
    }
}
