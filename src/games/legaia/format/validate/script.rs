//! The rules of a monster's `script`.

use std::collections::BTreeSet;

use super::{Cursor, check_weights};
use crate::games::legaia::format::limits::{
    ELEMENTS, HITS, MAX_LIVE_STAT, MAX_MOVES, MAX_PHASES, MAX_SUMMONS, SPELL_IDS,
};
use crate::games::legaia::format::schema::{Move, Phase, Script, Stat, When};
use crate::pack::limits::{ALLIES_DOWN, FLASH_FRAMES, HEAL_PCT, HP_BELOW_PCT, ROUND, TINT_FRAMES, WEIGHT};
use crate::pack::{Severity, boss_rules};

pub(super) fn check(at: &Cursor<'_>, script: &Script) {
    let mut immune = BTreeSet::new();
    for (status_at, status) in at.list_items("immune", &script.immune) {
        if !immune.insert(status) {
            status_at.error("repeats an immunity", "remove it");
        }
    }
    at.key("last_stand").key("line").check_banner(script.last_stand.as_ref().and_then(|stand| stand.line.as_deref()));
    at.key("phases").check_count(script.phases.len(), "phases", 0..=MAX_PHASES);
    check_sequence(at, &script.phases);
    for (at, entry) in at.list_items("phases", &script.phases) {
        check_phase(&at, entry);
    }
    if let Some(enrage) = &script.enrage {
        let at = at.key("enrage");
        if !matches!(enrage.when, Some(When { round: Some(_), hp_below_pct: None, allies_down: None })) {
            at.key("when").error("must set `round` and nothing else", "write `when = { round = 10 }`, or use a phase");
        }
        check_phase(&at, enrage);
    }
    if script.phases.is_empty() && script.enrage.is_none() && script.immune.is_empty() && script.last_stand.is_none() {
        at.warn("does nothing", "give it `phases`, an `enrage`, `immune` or a `last_stand`");
    }
}

/// The rules that depend on where a phase stands in the list.
fn check_sequence(script_at: &Cursor<'_>, phases: &[Phase]) {
    let mut thresholds = Vec::new();
    for (index, (at, phase)) in script_at.list_items("phases", phases).enumerate() {
        if phase.when.is_some()
            && let Some(violation) = boss_rules::when(index)
        {
            at.key("when").report_violation(Severity::Error, violation);
        }
        if index == 0 {
            if phase.moves.is_empty() {
                at.error("is the first phase, so it needs `moves`", "add `moves = [{ attack = 0 }]`");
            }
            continue;
        }
        let when = phase.when.clone().unwrap_or_default();
        if when == When::default() {
            at.error("needs a `when` that begins it", "add one, such as `when = { hp_below_pct = 50 }`");
        } else if let Some(percent) = when.hp_below_pct {
            thresholds.push((percent.into(), at.key("when").key("hp_below_pct")));
        }
    }
    for (violation, at, earlier) in boss_rules::rising_thresholds(&thresholds) {
        at.report_clash(violation.complaint, violation.help, earlier);
    }
}

fn check_phase(at: &Cursor<'_>, phase: &Phase) {
    if let Some(when) = &phase.when {
        let at = at.key("when");
        at.key("hp_below_pct").check_range(when.hp_below_pct, HP_BELOW_PCT);
        at.key("round").check_range(when.round, ROUND);
        at.key("allies_down").check_range(when.allies_down, ALLIES_DOWN);
    }
    at.key("line").check_banner(phase.line.as_deref());
    for (key, stat) in phase.stats() {
        check_multiplier(at, key, stat);
        if let Some(Stat::Set(figure)) = stat {
            at.key(key).warn_if_clamped(figure, MAX_LIVE_STAT);
        }
    }
    at.key("element").check_range(phase.element, ELEMENTS);
    at.key("heal_pct").check_range(phase.heal_pct, HEAL_PCT);
    at.key("summon").check_count(phase.summon.len(), "monsters", 0..=MAX_SUMMONS);
    at.check_monsters("summon", &phase.summon);
    at.key("music").check_music(phase.music.as_ref());
    at.key("sound").check_sound(phase.sound.as_ref());
    if let Some(flash) = &phase.flash {
        at.key("flash").key("frames").check_range(flash.frames, FLASH_FRAMES);
        if let Some(violation) = boss_rules::flash_color(flash.color) {
            at.key("flash").key("color").report_violation(Severity::Error, violation);
        }
    }
    at.key("tint").key("frames").check_range(phase.tint.as_ref().and_then(|tint| tint.frames), TINT_FRAMES);
    at.key("moves").check_count(phase.moves.len(), "moves", 0..=MAX_MOVES);
    for (at, entry) in at.list_items("moves", &phase.moves) {
        check_move(&at, entry);
    }
    let moves = at.list_items("moves", &phase.moves);
    check_weights(moves.map(|(at, entry)| (i64::from(entry.weight.unwrap_or(1)), at)).collect());
}

fn check_move(at: &Cursor<'_>, entry: &Move) {
    match (entry.attack, entry.spell) {
        (Some(_), Some(_)) => at.error("has both `attack` and `spell`", "make it two moves"),
        (None, None) => at.error("has neither `attack` nor `spell`", "add `attack = 0` for the monster's first swing"),
        _ => {}
    }
    at.key("spell").check_range(entry.spell, SPELL_IDS);
    at.key("hits").check_range(entry.hits, HITS);
    at.key("weight").check_range(entry.weight, WEIGHT);
    at.key("charge_line").check_banner(entry.charge_line.as_deref());
    at.key("charge_sound").check_sound(entry.charge_sound.as_ref());
    if at.is_intact() {
        check_keys_suit_move(at, entry);
    }
}

/// Some keys of a move mean something only beside another key.
fn check_keys_suit_move(at: &Cursor<'_>, entry: &Move) {
    if entry.attack.is_none() {
        let help = "only a swing lands more than once: remove it";
        match entry.hits {
            None => {}
            Some(1) => at.key("hits").upstream_error("needs `attack`", help),
            Some(_) => at.key("hits").error("needs `attack`", help),
        }
    }
    if entry.ignore_mp == Some(true) && entry.spell.is_none() {
        at.key("ignore_mp").error("needs `spell`", "a swing costs no MP: remove it");
    }
    let is_charged = entry.charge == Some(true);
    if entry.charge_line.is_some()
        && let Some(violation) = boss_rules::charge_line(is_charged)
    {
        at.key("charge_line").report_violation(Severity::Error, violation);
    }
    if entry.charge_sound.is_some()
        && let Some(violation) = boss_rules::charge_sound(is_charged)
    {
        at.key("charge_sound").report_violation(Severity::Warning, violation);
    }
}

/// The format lets the `mul` of the stat `key` be anything, but only a positive factor does what it seems to do.
pub(super) fn check_multiplier(at: &Cursor<'_>, key: &str, stat: Option<Stat>) {
    if let Some(Stat::Scale { mul }) = stat
        && (!mul.is_finite() || mul <= 0.0)
    {
        let help = format!("use a factor above 0, or set the stat outright, as in `{key} = 0`");
        at.key(key).key("mul").warn(format_args!("is {mul}, which leaves the stat at 1"), help);
    }
}
