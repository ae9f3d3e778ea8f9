//! The rules of `arts.toml` and `spells.toml`.

use std::collections::{BTreeMap, BTreeSet};

use super::Cursor;
use super::progression::check_rising;
use crate::games::legaia::format::limits::{
    AP, ARROWS, CHAIN_LINKS, DAMAGE_PCT, ELEMENTS, MAX_HERO_SEGMENTS, MAX_SPELLS, PERCENT, SEGMENT_HITS, SEGMENTS,
    SERU_IDS, SPELL_POWER, TRUE_ELEMENTS,
};
use crate::games::legaia::format::links::wrong_hero_complaint;
use crate::games::legaia::format::schema::{Art, ArtRef, Chain, Kind, Learn, Rider, Segment, Spell};
use crate::games::legaia::rules::Who;
use crate::pack::limits::LEVELS;

/// A spell that grows past this percent is more likely a slip than a design.
const PLAUSIBLE_POWER: u32 = 999;
/// How many times `growth` has been added at the top magic level.
const GROWTH_STEPS: u32 = 8;

pub(super) fn check_arts(root: &Cursor<'_>) {
    let file = &root.contents().arts;
    let mut chained_arts = BTreeSet::new();
    for (at, _, chain) in root.entries(Kind::Chain, &file.chains) {
        chained_arts.extend(check_chain(&at, chain));
    }
    let mut combos = BTreeMap::new();
    let mut segments_by_hero = BTreeMap::<Who, usize>::new();
    for (at, key, art) in root.entries(Kind::Art, &file.arts) {
        check_art(&at, art);
        let hero = art.character;
        let arrows = art.arrows();
        if arrows.is_empty() {
            if root.is_intact() && !chained_arts.contains(key) {
                at.warn("can never be performed", "give it `commands`, or make it a chain's `finisher`");
            }
        } else if let Some(earlier) = combos.insert((hero, arrows), at.key("commands")) {
            let complaint = format_args!("repeats a combo of {}'s", hero.title());
            at.key("commands").report_clash(complaint, "change the arrows of one of the two", &earlier);
        }
        // Only the art that crosses the limit is reported.
        let segments = segments_by_hero.entry(hero).or_default();
        let was_within_limit = *segments <= MAX_HERO_SEGMENTS;
        *segments += art.segments.len();
        if was_within_limit && *segments > MAX_HERO_SEGMENTS {
            let complaint = format_args!("takes {} past {MAX_HERO_SEGMENTS} segments in all", hero.title());
            at.key("segments").error(complaint, "shorten or remove some of this hero's arts");
        }
    }
}

/// Returns the keys of this pack's arts that the chain uses.
fn check_chain<'t>(at: &Cursor<'_>, chain: &'t Chain) -> Vec<&'t str> {
    at.key("arts").check_count(chain.arts.len(), "links", CHAIN_LINKS);
    let mut used_arts = Vec::new();
    for (link_at, link) in at.list_items("arts", &chain.arts) {
        if let ArtRef::Name(reference) = link {
            used_arts.extend(check_chained_art(&link_at, reference, chain.character));
        }
    }
    used_arts.extend(check_chained_art(&at.key("finisher"), &chain.finisher, chain.character));
    used_arts
}

/// Returns the art's key if the art is in this pack.
fn check_chained_art<'t>(at: &Cursor<'_>, reference: &'t str, hero: Who) -> Option<&'t str> {
    let key = at.check_reference_of_hero(Kind::Art, reference, Some(hero))?;
    if let Some(art) = at.contents().arts.arts.get(key)
        && art.character != hero
    {
        at.error(wrong_hero_complaint(art.character, hero), "a chain holds one hero's arts");
    }
    Some(key)
}

fn check_art(at: &Cursor<'_>, art: &Art) {
    at.check_labels(&art.name, art.description.as_deref());
    let arrows = art.arrows();
    if let Some(bad) = arrows.chars().find(|&arrow| !"LRUD".contains(arrow)) {
        at.key("commands").error(format_args!("holds {bad:?}, which is not an arrow"), "use only L, R, U and D");
    } else if !arrows.is_empty() {
        at.key("commands").check_count(arrows.len(), "arrows", ARROWS);
    }
    at.key("ap").check_range(art.ap, AP);
    at.key("segments").check_count(art.segments.len(), "segments", SEGMENTS);
    for (at, entry) in at.list_items("segments", &art.segments) {
        check_segment(&at, entry);
    }
    at.key("damage_pct").check_range(art.damage_pct, DAMAGE_PCT);
    at.key("element").check_range(art.element, TRUE_ELEMENTS);
    check_rider(&at.key("rider"), art.rider);
    check_learn(&at.key("learn"), &art.learn);
    if art.learn.capture.is_some() {
        at.key("learn").key("capture").error("is for spells only", "remove it");
    }
}

fn check_segment(at: &Cursor<'_>, Segment { power, beats, .. }: &Segment) {
    at.key("power").check_count(power.len(), "hits", SEGMENT_HITS);
    at.key("beats").check_count(beats.len(), "beats", SEGMENT_HITS);
    for (at, frame) in at.list_items("beats", beats) {
        at.check_range(*frame, 1..=u8::MAX);
    }
    check_rising(at.list_items("beats", beats).map(|(at, frame)| (at, u32::from(*frame))));
    if !power.is_empty() && !beats.is_empty() && power.len() != beats.len() {
        at.warn("has `power` and `beats` of unequal length", "give each hit one beat");
    }
}

fn check_rider(at: &Cursor<'_>, rider: Option<Rider>) {
    at.key("chance").check_range(rider.map(|rider| rider.chance), PERCENT);
}

fn check_learn(at: &Cursor<'_>, learn: &Learn) {
    at.key("level").check_range(learn.level, LEVELS);
    at.key("requires").check_gate(&learn.requires);
    if let Some(item) = &learn.item {
        at.key("item").check_item(item);
    }
}

pub(super) fn check_spells(root: &Cursor<'_>) {
    let spells = &root.contents().spells.spells;
    root.key("spells").check_count(spells.len(), "spells", 0..=MAX_SPELLS);
    let mut spells_by_captured_monster = BTreeMap::new();
    for (at, _, spell) in root.entries(Kind::Spell, spells) {
        check_spell(&at, spell);
        let capture_at = at.key("learn").key("capture");
        if let Some(reference) = &spell.learn.capture
            && let Some(monster) = capture_at.check_reference(Kind::Monster, reference)
            && let Some(earlier_spell) = spells_by_captured_monster.insert(monster, at)
        {
            let complaint = format_args!("names the monster that also teaches `{}`", earlier_spell.path());
            capture_at.warn(complaint, "give each spell a monster of its own");
        }
    }
}

fn check_spell(at: &Cursor<'_>, spell: &Spell) {
    at.check_labels(&spell.name, spell.description.as_deref());
    if !SERU_IDS.contains(&spell.base) {
        let help = format!("use a number from {:#X} to {:#X}", SERU_IDS.start(), SERU_IDS.end());
        at.key("base").error(format_args!("is {:#X}, which is not a Seru's spell", spell.base), help);
    }
    at.key("power").check_range(spell.power, SPELL_POWER);
    let peak = u32::from(spell.power) + u32::from(spell.growth) * GROWTH_STEPS;
    if spell.growth > 0 && peak > PLAUSIBLE_POWER {
        let help = format!("lower `power` or `growth` to stay within {PLAUSIBLE_POWER}%");
        at.key("growth").warn(format_args!("takes the spell to {peak}% at magic level 9"), help);
    }
    at.key("element").check_range(spell.element, ELEMENTS);
    check_rider(&at.key("status"), spell.status);
    check_learn(&at.key("learn"), &spell.learn);
    if spell.learn == Learn::default() {
        at.warn("is known from the start", "add a condition, such as `learn = { level = 20 }`");
    }
}
