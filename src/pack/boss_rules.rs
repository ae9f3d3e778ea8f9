//! The rules that a boss must keep whether it is written in TOML or in Lua. Its ranges are in [`super::limits`].
//!
//! Each front end finds the position and picks the severity. A rule that released Lua packs could break stays a
//! warning in Lua.

use super::limits::DRAW_VALUES;

/// A broken rule.
pub(crate) struct Violation {
    /// The rest of a sentence that starts with the key at fault.
    pub(crate) complaint: String,
    pub(crate) help: &'static str,
}

fn violation_if(is_broken: bool, complaint: &str, help: &'static str) -> Option<Violation> {
    is_broken.then(|| Violation { complaint: complaint.to_owned(), help })
}

/// For a `when` on the phase at `index`, from 0.
pub(crate) fn when(index: usize) -> Option<Violation> {
    violation_if(index == 0, "cannot be set on the first phase", "the first phase opens the fight: remove it")
}

/// Takes each `hp_below_pct` in phase order, with its position. Gives each one that fails to fall, and the one before.
pub(crate) fn rising_thresholds<At>(thresholds: &[(i64, At)]) -> impl Iterator<Item = (Violation, &At, &At)> {
    let pairs = thresholds.iter().zip(thresholds.iter().skip(1));
    pairs.filter(|((last, _), (percent, _))| percent >= last).map(|((last, earlier), (percent, at))| {
        let complaint = format!("is {percent}, which is not below the {last} of an earlier phase");
        (Violation { complaint, help: "phases run in order, so list the thresholds from high to low" }, at, earlier)
    })
}

const ADD_CHARGE: &str = "add `charge = true`, or remove it";

/// For a move's `charge_line`.
pub(crate) fn charge_line(is_charged: bool) -> Option<Violation> {
    violation_if(!is_charged, "needs `charge`", ADD_CHARGE)
}

/// For a move's `charge_sound`.
pub(crate) fn charge_sound(is_charged: bool) -> Option<Violation> {
    violation_if(!is_charged, "is never played without `charge`", ADD_CHARGE)
}

/// For a flash's `color`.
pub(crate) fn flash_color(color: [u8; 3]) -> Option<Violation> {
    violation_if(color == [0; 3], "is black, and a flash only adds light", "pick a brighter colour")
}

/// Takes the weights of one draw in order, each with its position. Gives each entry that a draw does not wholly reach.
pub(crate) fn unreached_weights<At>(weights: impl IntoIterator<Item = (i64, At)>) -> Vec<(Violation, At)> {
    let mut total = 0;
    let unreached = weights.into_iter().filter_map(|(weight, at)| {
        let before = total;
        total += weight;
        let complaint = if weight == 0 || total <= DRAW_VALUES {
            return None;
        } else if before >= DRAW_VALUES {
            format!("is never drawn against the entries before it, whose weights add up to {before}")
        } else {
            format!("takes the total weight to {total}, so it is drawn as if its weight were {}", DRAW_VALUES - before)
        };
        let help = "the game's draw has only 32768 values: scale the weights down to a total well under that";
        Some((Violation { complaint, help }, at))
    });
    unreached.collect()
}
