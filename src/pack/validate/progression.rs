use super::At;
use crate::pack::limits::{GAINED_LEVELS, MAX_XP, ROSTER_SLOTS};
use crate::pack::schema::XpCurve;

pub(super) fn check(root: &At<'_>) {
    let progression = &root.pack().progression;
    factor(&root.key("xp_mul"), progression.xp_mul);
    factor(&root.key("gold_mul"), progression.gold_mul);
    if let Some(xp_curve) = &progression.xp_curve {
        curve(&root.key("xp_curve"), xp_curve);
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
    for (at, reward) in root.each("level_rewards", &progression.level_rewards) {
        at.key("level").within(reward.level, GAINED_LEVELS);
        at.key("character").within(reward.character, ROSTER_SLOTS);
        at.grants("items", &reward.items);
    }
}

fn factor(at: &At<'_>, factor: Option<f64>) {
    if let Some(factor) = factor.filter(|factor| !factor.is_finite() || *factor <= 0.0) {
        at.error(format_args!("cannot be {factor}"), "use a number above 0: 1 changes nothing");
    }
}

fn curve(at: &At<'_>, curve: &XpCurve) {
    match curve {
        XpCurve::Retail => {}
        XpCurve::Scaled { mul } => factor(&at.key("mul"), Some(*mul)),
        XpCurve::Banded { bands } => {
            for (at, band) in at.each("bands", bands) {
                at.key("from_level").within(band.from_level, GAINED_LEVELS);
                factor(&at.key("mul"), Some(band.mul));
            }
            rising(at.each("bands", bands).map(|(at, band)| (at.key("from_level"), band.from_level.into())));
        }
        XpCurve::Explicit { levels } => {
            if levels.len() != GAINED_LEVELS.len() {
                let help = format!("list {}: one for each level from 2 to 99", GAINED_LEVELS.len());
                at.key("levels").error(format_args!("has {} totals", levels.len()), help);
            }
            at.each("levels", levels).for_each(|(at, total)| at.within(*total, 1..=MAX_XP));
            rising(at.each("levels", levels).map(|(at, total)| (at, *total)));
        }
    }
}

pub(super) fn rising<'a>(values: impl Iterator<Item = (At<'a>, u32)>) {
    let mut previous = None;
    for (at, value) in values {
        if let Some(previous) = previous.replace(value).filter(|previous| value <= *previous) {
            at.error(format_args!("is {value}, which is not above the {previous} before it"), "make the list rise");
        }
    }
}
