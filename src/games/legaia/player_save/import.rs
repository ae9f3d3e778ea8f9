//! From a player's save to one of ours. Whatever is dropped or changed on the way gets a note.

use std::ops::RangeInclusive;
use std::path::Path;

use super::expansion::{Expansion, WornPiece};
use super::record::Record;
use super::{PlayerFile, Reading};
use crate::engine::{Campaign, Error, Game, Progress, Save};
use crate::games::legaia::Legaia;
use crate::games::legaia::party::MAX_STAT;
use crate::games::legaia::rules::{
    ArtKind, Content, Hero, ItemId, KnownSpell, MAX_AP, MAX_EXP, MAX_GOLD, MAX_LEVEL, MAX_SPELL_LEVEL, MAX_STACK,
    Party, SpellId, Stat, Who,
};

/// The game lists these for a worn Talisman, and here the gear grants them by itself.
const TALISMAN_SPELLS: RangeInclusive<u8> = 0x99..=0x9D;
const SERU_SPELLS: RangeInclusive<u8> = 0x81..=0xA0;

/// Writes one slot of `file` to `out`, for the packs of `game`. Returns notes for the user.
pub(crate) fn import(game: &Game, file: &PlayerFile, slot: Option<u8>, out: &Path) -> Result<Vec<String>, Error> {
    let legaia = Legaia::of(game)?;
    let (_, reading) = file.slot(slot)?;
    let mut importer = Importer { content: &legaia.content, party: Party::default(), notes: reading.warnings.clone() };
    let mut progress = Progress { story_flags: reading.story_flags.clone(), ..Progress::default() };
    importer.add_retail_part(reading);
    match reading.expansion.as_deref().map(Expansion::parse) {
        Some(Some(expansion)) if game.world().pack(&expansion.pack).is_some() => {
            importer.add_pack_part(reading, &expansion, &mut progress);
        }
        Some(Some(Expansion { pack, .. })) => importer.notes.push(format!(
            "the save has progress in the pack `{pack}`, which is left out; name that pack's folder with --with"
        )),
        Some(None) => importer.notes.push("the pack's progress is damaged, so only the retail part is read".to_owned()),
        None => {}
    }
    importer.set_points(reading);

    let Importer { party, mut notes, .. } = importer;
    let campaign = Campaign { party: Some(legaia.keep(party)), progress, ..Campaign::default() };
    notes.extend(Save::empty().store_in(out, campaign, legaia)?);
    Ok(notes)
}

struct Importer<'a> {
    content: &'a Content,
    party: Party,
    notes: Vec<String>,
}

impl Importer<'_> {
    /// `value`, or the nearest that `range` allows.
    fn held_to(&mut self, what: &str, value: impl Into<i64>, range: RangeInclusive<i64>) -> i64 {
        let value = value.into();
        let held = value.clamp(*range.start(), *range.end());
        if held != value {
            self.notes.push(format!("{what} is {value}, and is taken as {held}"));
        }
        held
    }

    fn add_retail_part(&mut self, reading: &Reading) {
        self.party.gold = self.held_to("the gold", reading.gold, 0..=MAX_GOLD);
        for (id, count) in reading.bag.iter().filter(|(id, count)| *id != 0 && *count != 0) {
            if let Some(item) = self.retail_item(*id) {
                self.stow(item, *count);
            }
        }
        for (who, record) in &reading.members {
            let hero = self.hero_of(*who, record);
            self.party.heroes.push(hero);
            for id in record.gear.into_iter().filter(|id| *id != 0) {
                if let Some(item) = self.retail_item(id) {
                    self.wear(*who, item);
                }
            }
        }
    }

    fn retail_item(&mut self, id: u8) -> Option<ItemId> {
        let item = self.content.items.find_id(id.into());
        item.map_err(|_| self.notes.push(format!("item {id} is not in the catalog, and is dropped"))).ok()
    }

    fn stow(&mut self, item: ItemId, count: u8) {
        if self.party.bag.add(item, count) < count {
            self.notes.push(format!("the bag holds only {MAX_STACK} of {}", self.content.items.name(item)));
        }
    }

    fn wear(&mut self, who: Who, item: ItemId) {
        let worn = self.party.hero_mut(who).map(|hero| hero.wear(self.content, item));
        if let Some(Err(reason)) = worn {
            self.notes.push(format!("{reason}, so {} goes to the bag", self.content.items.name(item)));
            self.stow(item, 1);
        }
    }

    /// The hero with nothing on.
    fn hero_of(&mut self, who: Who, record: &Record) -> Hero {
        let name = who.title();
        let mut hero = Hero::bare(self.content, who, 1);
        hero.level = self.held_to(&format!("{name}'s level"), record.level, 1..=MAX_LEVEL.into()) as u8;
        hero.exp = self.held_to(&format!("{name}'s EXP"), record.exp, 0..=MAX_EXP);
        hero.ap = self.held_to(&format!("{name}'s AP"), record.ap, 0..=MAX_AP);
        for stat in Stat::ALL {
            hero.base[stat] = self.held_to(&format!("{name}'s {}", stat.name()), record.base[stat], 0..=MAX_STAT);
        }
        if record.has_overlong_list {
            self.notes.push(format!("{name} counts more arts or spells than a record holds"));
        }
        for token in &record.arts {
            let art = self.content.arts[who].art(*token);
            let can_be_known =
                art.is_some_and(|art| matches!(art.kind, ArtKind::Miracle | ArtKind::Hyper | ArtKind::Normal));
            if !(can_be_known && hero.learn_art(*token)) {
                self.notes.push(format!("{name}'s art {token:#04X} is unknown or repeated, and is dropped"));
            }
        }
        for spell in record.spells.iter().filter(|spell| !TALISMAN_SPELLS.contains(&spell.id)) {
            let found = self.content.spells.find_id(spell.id.into()).ok().filter(|_| SERU_SPELLS.contains(&spell.id));
            match found.filter(|id| hero.spell(*id).is_none()) {
                Some(id) => hero.spells.push(self.known_spell(id, spell.level, spell.xp)),
                None => {
                    self.notes.push(format!("{name}'s spell {:#04X} is unknown or repeated, and is dropped", spell.id))
                }
            }
        }
        hero
    }

    fn known_spell(&mut self, spell: SpellId, level: u8, xp: u32) -> KnownSpell {
        let name = self.content.spells.name(spell);
        KnownSpell {
            spell,
            level: self.held_to(&format!("a level of {name}"), level, 1..=MAX_SPELL_LEVEL.into()) as u8,
            xp: self.held_to(&format!("the XP of {name}"), xp, 0..=i32::MAX.into()),
        }
    }

    fn add_pack_part(&mut self, reading: &Reading, expansion: &Expansion, progress: &mut Progress) {
        let content = self.content;
        let qualified = |key: &String| format!("{}:{key}", expansion.pack);
        progress.cleared.extend(expansion.cleared.iter().map(qualified));
        progress.flags.extend(expansion.flags.iter().map(qualified));
        progress.quests.extend(expansion.quests.iter().map(qualified));
        for (key, count) in expansion.bag.iter().filter(|(_, count)| *count != 0) {
            if let Some(item) = self.or_note_gone(key, content.items.find(&qualified(key), None).ok()) {
                self.stow(item, *count);
            }
        }
        for WornPiece { hero, place, key } in &expansion.gear {
            let Some((who, record)) = reading.members.iter().find(|(who, _)| *who as u8 == *hero) else { continue };
            let Some(item) = self.or_note_gone(key, content.items.find(&qualified(key), None).ok()) else { continue };
            if record.gear[usize::from(*place)] == 0 {
                self.wear(*who, item);
            } else {
                self.notes.push(format!(
                    "{} wears something else in its place, so {} goes to the bag",
                    who.title(),
                    content.items.name(item)
                ));
                self.stow(item, 1);
            }
        }
        for key in &expansion.arts {
            let owned_art =
                Who::ALL.into_iter().find_map(|who| Some((who, content.find_art(who, &qualified(key), None).ok()?)));
            if let Some((who, art)) = self.or_note_gone(key, owned_art)
                && let Some(hero) = self.party.hero_mut(who)
            {
                hero.learn_art(art);
            }
        }
        for ((number, key), (level, xp)) in &expansion.spells {
            let Some(seat) = self.party.heroes.iter().position(|hero| hero.who as u8 == *number) else { continue };
            let Some(spell) = self.or_note_gone(key, content.spells.find(&qualified(key), None).ok()) else { continue };
            let known = self.known_spell(spell, *level, *xp);
            self.party.heroes[seat].spells.push(known);
        }
    }

    fn or_note_gone<T>(&mut self, key: &str, found: Option<T>) -> Option<T> {
        if found.is_none() {
            self.notes.push(format!("the pack no longer has `{key}`, which is left out"));
        }
        found
    }

    /// Comes last, since gear may raise the maxima.
    fn set_points(&mut self, reading: &Reading) {
        for (seat, (who, record)) in reading.members.iter().enumerate() {
            let maxima = self.party.heroes[seat].stats(self.content);
            self.party.heroes[seat].hp =
                self.held_to(&format!("{}'s HP", who.title()), record.hp, 1..=maxima.hp.max(1));
            self.party.heroes[seat].mp =
                self.held_to(&format!("{}'s MP", who.title()), record.mp, 0..=maxima.mp.max(0));
        }
    }
}
