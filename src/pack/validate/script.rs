use std::collections::BTreeSet;

use super::At;
use crate::pack::boss_rules;
use crate::pack::limits::{
    ALLIES_DOWN, ELEMENTS, FLASH_FRAMES, HEAL_PCT, HITS, HP_BELOW_PCT, MAX_LIVE_STAT, MAX_MOVES, MAX_PHASES,
    MAX_SUMMONS, ROUND, SPELL_IDS, TINT_FRAMES, WEIGHT,
};
use crate::pack::schema::{Move, Phase, Script, Stat, When};

pub(super) const BATTLE_STATS: [&str; 5] = ["attack", "defence", "agility", "speed", "intelligence"];

pub(super) fn check(at: &At<'_>, script: &Script) {
    let mut immune = BTreeSet::new();
    for (at, _) in at.each("immune", &script.immune).filter(|(_, status)| !immune.insert(*status)) {
        at.error("repeats an immunity", "remove it");
    }
    at.key("last_stand").key("line").banner(script.last_stand.as_ref().and_then(|stand| stand.line.as_deref()));
    at.key("phases").counts(script.phases.len(), "phases", 0..=MAX_PHASES);
    sequence(at, &script.phases);
    at.each("phases", &script.phases).for_each(|(at, entry)| phase(&at, entry));
    if let Some(enrage) = &script.enrage {
        let at = at.key("enrage");
        if !matches!(enrage.when, Some(When { round: Some(_), hp_below_pct: None, allies_down: None })) {
            at.key("when").error("must set `round` and nothing else", "write `when = { round = 10 }`, or use a phase");
        }
        phase(&at, enrage);
    }
    if script.phases.is_empty() && script.enrage.is_none() && script.immune.is_empty() && script.last_stand.is_none() {
        at.warn("does nothing", "give it `phases`, an `enrage`, `immune` or a `last_stand`");
    }
}

/// The rules that depend on where a phase stands in the list.
fn sequence(at: &At<'_>, phases: &[Phase]) {
    let mut thresholds = Vec::new();
    for (index, (at, phase)) in at.each("phases", phases).enumerate() {
        if let Some(broken) = phase.when.as_ref().and(boss_rules::when(index)) {
            at.key("when").error(broken.complaint, broken.help);
        }
        if index == 0 {
            if phase.moves.is_empty() {
                at.error("is the first phase, so it needs `moves`", "add `moves = [{ attack = 0 }]`");
            }
            continue;
        }
        let Some(when) = phase.when.as_ref().filter(|&when| *when != When::default()) else {
            at.error("needs a `when` that begins it", "add one, such as `when = { hp_below_pct = 50 }`");
            continue;
        };
        thresholds.extend(when.hp_below_pct.map(|percent| (percent.into(), at.key("when").key("hp_below_pct"))));
    }
    for (broken, at, earlier) in boss_rules::rising_thresholds(&thresholds) {
        at.clash(broken.complaint, broken.help, earlier);
    }
}

fn phase(at: &At<'_>, phase: &Phase) {
    if let Some(when) = &phase.when {
        let at = at.key("when");
        at.key("hp_below_pct").within(when.hp_below_pct, HP_BELOW_PCT);
        at.key("round").within(when.round, ROUND);
        at.key("allies_down").within(when.allies_down, ALLIES_DOWN);
    }
    at.key("line").banner(phase.line.as_deref());
    let stats = [phase.attack, phase.defence, phase.agility, phase.speed, phase.intelligence];
    multipliers(at, BATTLE_STATS, stats);
    for (key, stat) in BATTLE_STATS.into_iter().zip(stats) {
        if let Some(Stat::Set(figure)) = stat {
            at.key(key).capped(figure, MAX_LIVE_STAT);
        }
    }
    at.key("element").within(phase.element, ELEMENTS);
    at.key("heal_pct").within(phase.heal_pct, HEAL_PCT);
    at.key("summon").counts(phase.summon.len(), "monsters", 0..=MAX_SUMMONS);
    at.monsters("summon", &phase.summon);
    at.key("music").music(phase.music.as_ref());
    at.key("sound").sound(phase.sound.as_ref());
    if let Some(flash) = &phase.flash {
        at.key("flash").key("frames").within(flash.frames, FLASH_FRAMES);
        if let Some(broken) = boss_rules::flash_color(flash.color) {
            at.key("flash").key("color").error(broken.complaint, broken.help);
        }
    }
    at.key("tint").key("frames").within(phase.tint.as_ref().and_then(|tint| tint.frames), TINT_FRAMES);
    at.key("moves").counts(phase.moves.len(), "moves", 0..=MAX_MOVES);
    at.each("moves", &phase.moves).for_each(|(at, entry)| one_move(&at, entry));
    At::weights(at.each("moves", &phase.moves).map(|(at, entry)| (at, entry.weight.unwrap_or(1))));
}

fn one_move(at: &At<'_>, entry: &Move) {
    match (entry.attack, entry.spell) {
        (Some(_), Some(_)) => at.error("has both `attack` and `spell`", "make it two moves"),
        (None, None) => at.error("has neither `attack` nor `spell`", "add `attack = 0` for the monster's first swing"),
        _ => {}
    }
    at.key("spell").within(entry.spell, SPELL_IDS);
    at.key("hits").within(entry.hits, HITS);
    at.key("weight").within(entry.weight, WEIGHT);
    at.key("charge_line").banner(entry.charge_line.as_deref());
    at.key("charge_sound").sound(entry.charge_sound.as_ref());
    if !at.is_intact() {
        return;
    }
    if entry.hits.is_some() && entry.attack.is_none() {
        let (complaint, help) = ("needs `attack`", "only a swing lands more than once: remove it");
        if entry.hits == Some(1) {
            at.key("hits").tolerate(complaint, help)
        } else {
            at.key("hits").error(complaint, help)
        }
    }
    if entry.ignore_mp == Some(true) && entry.spell.is_none() {
        at.key("ignore_mp").error("needs `spell`", "a swing costs no MP: remove it");
    }
    let is_charged = entry.charge == Some(true);
    if let Some(broken) = entry.charge_line.as_ref().and(boss_rules::charge_line(is_charged)) {
        at.key("charge_line").error(broken.complaint, broken.help);
    }
    if let Some(broken) = entry.charge_sound.as_ref().and(boss_rules::charge_sound(is_charged)) {
        at.key("charge_sound").warn(broken.complaint, broken.help);
    }
}

/// The format lets a stat's `mul` be anything, but only a positive one does what it seems to.
pub(super) fn multipliers<const N: usize>(at: &At<'_>, keys: [&str; N], stats: [Option<Stat>; N]) {
    for (key, stat) in keys.into_iter().zip(stats) {
        if let Some(Stat::Scale { mul }) = stat
            && !(mul.is_finite() && mul > 0.0)
        {
            let help = format!("use a factor above 0, or set the stat outright, as in `{key} = 0`");
            at.key(key).key("mul").warn(format_args!("is {mul}, which leaves the stat at 1"), help);
        }
    }
}
