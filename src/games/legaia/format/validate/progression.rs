//! The rules of `progression.toml`.

use super::Cursor;
use crate::games::legaia::format::limits::{GAINED_LEVELS, MAX_XP, ROSTER_SLOTS};
use crate::games::legaia::format::schema::XpCurve;

pub(super) fn check(root: &Cursor<'_>) {
    let progression = &root.contents().progression;
    check_factor(&root.key("xp_mul"), progression.xp_mul);
    check_factor(&root.key("gold_mul"), progression.gold_mul);
    if let Some(xp_curve) = &progression.xp_curve {
        check_curve(&root.key("xp_curve"), xp_curve);
    }
    if let Some(scaling) = &progression.enemy_scaling {
        let at = root.key("enemy_scaling");
        if !(0.0..f64::INFINITY).contains(&scaling.per_level) {
            let help = "use a number of 0 or more: 0.02 adds 2% a level";
            at.key("per_level").error(format_args!("cannot be {}", scaling.per_level), help);
        }
        if !(1.0..).contains(&scaling.max_mul) {
            at.key("max_mul").error(format_args!("cannot be {}", scaling.max_mul), "use a number of 1 or more");
        }
    }
    for (at, reward) in root.list_items("level_rewards", &progression.level_rewards) {
        at.key("level").check_range(reward.level, GAINED_LEVELS);
        at.key("character").check_range(reward.character, ROSTER_SLOTS);
        at.check_grants("items", &reward.items);
    }
}

fn check_factor(at: &Cursor<'_>, factor: Option<f64>) {
    if let Some(factor) = factor
        && (!factor.is_finite() || factor <= 0.0)
    {
        at.error(format_args!("cannot be {factor}"), "use a number above 0: 1 changes nothing");
    }
}

fn check_curve(at: &Cursor<'_>, curve: &XpCurve) {
    match curve {
        XpCurve::Retail => {}
        XpCurve::Scaled { mul } => check_factor(&at.key("mul"), Some(*mul)),
        XpCurve::Banded { bands } => {
            for (at, band) in at.list_items("bands", bands) {
                at.key("from_level").check_range(band.from_level, GAINED_LEVELS);
                check_factor(&at.key("mul"), Some(band.mul));
            }
            check_rising(
                at.list_items("bands", bands).map(|(at, band)| (at.key("from_level"), band.from_level.into())),
            );
        }
        XpCurve::Explicit { levels } => {
            if levels.len() != GAINED_LEVELS.len() {
                let help = format!("list {}: one for each level from 2 to 99", GAINED_LEVELS.len());
                at.key("levels").error(format_args!("has {} totals", levels.len()), help);
            }
            for (at, total) in at.list_items("levels", levels) {
                at.check_range(*total, 1..=MAX_XP);
            }
            check_rising(at.list_items("levels", levels).map(|(at, total)| (at, *total)));
        }
    }
}

/// Reports each value that is not above the value before.
pub(super) fn check_rising<'a>(values: impl Iterator<Item = (Cursor<'a>, u32)>) {
    let mut previous = None;
    for (at, value) in values {
        if let Some(previous) = previous
            && value <= previous
        {
            at.error(format_args!("is {value}, which is not above the {previous} before it"), "make the list rise");
        }
        previous = Some(value);
    }
}
