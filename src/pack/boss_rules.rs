//! The rules that a boss must keep whether it is written in TOML or in Lua. The ranges are in [`super::limits`].
//!
//! Each caller finds the position and picks the severity, because the two languages differ. A TOML boss must also suit
//! the game's own engine, so a rule may be an error in TOML. A Lua boss that can still be played draws only a warning.

use super::limits::DRAW_VALUES;

/// A broken rule.
pub(crate) struct Violation {
    /// The rest of a sentence that starts with the key at fault.
    pub(crate) complaint: String,
    pub(crate) help: &'static str,
}

impl Violation {
    fn new(complaint: impl Into<String>, help: &'static str) -> Violation {
        Violation { complaint: complaint.into(), help }
    }
}

/// Judges a `when` on the phase at `index`, counting from 0.
pub(crate) fn when(index: usize) -> Option<Violation> {
    if index > 0 {
        return None;
    }
    Some(Violation::new("cannot be set on the first phase", "the first phase opens the fight: remove it"))
}

/// Takes each `hp_below_pct` in phase order, with its position. For each threshold that is not below the one before,
/// gives the violation, the threshold's position and the earlier threshold's position.
pub(crate) fn rising_thresholds<At>(thresholds: &[(i64, At)]) -> impl Iterator<Item = (Violation, &At, &At)> {
    let mut violations = Vec::new();
    for pair in thresholds.windows(2) {
        let (earlier_percent, earlier_at) = &pair[0];
        let (percent, at) = &pair[1];
        if percent >= earlier_percent {
            let complaint = format!("is {percent}, which is not below the {earlier_percent} of an earlier phase");
            let help = "phases run in order, so list the thresholds from high to low";
            violations.push((Violation::new(complaint, help), at, earlier_at));
        }
    }
    violations.into_iter()
}

const ADD_CHARGE: &str = "add `charge = true`, or remove it";

/// Judges a move that has a `charge_line`.
pub(crate) fn charge_line(is_charged: bool) -> Option<Violation> {
    if is_charged { None } else { Some(Violation::new("needs `charge`", ADD_CHARGE)) }
}

/// Judges a move that has a `charge_sound`.
pub(crate) fn charge_sound(is_charged: bool) -> Option<Violation> {
    if is_charged { None } else { Some(Violation::new("is never played without `charge`", ADD_CHARGE)) }
}

/// Judges a flash's `color`.
pub(crate) fn flash_color(color: [u8; 3]) -> Option<Violation> {
    if color != [0, 0, 0] {
        return None;
    }
    Some(Violation::new("is black, and a flash only adds light", "pick a brighter colour"))
}

/// Takes the weights of one draw in order, each with its position. Gives each entry that a draw does not wholly reach.
pub(crate) fn unreached_weights<At>(weights: impl IntoIterator<Item = (i64, At)>) -> Vec<(Violation, At)> {
    let help = "the game's draw has only 32768 values: scale the weights down to a total well under that";
    let mut unreached = Vec::new();
    let mut total = 0;
    for (weight, at) in weights {
        let total_before = total;
        total += weight;
        if weight == 0 || total <= DRAW_VALUES {
            continue;
        }
        let reached_weight = DRAW_VALUES - total_before;
        let complaint = if reached_weight <= 0 {
            format!("is never drawn against the entries before it, whose weights add up to {total_before}")
        } else {
            format!("takes the total weight to {total}, so it is drawn as if its weight were {reached_weight}")
        };
        unreached.push((Violation::new(complaint, help), at));
    }
    unreached
}
