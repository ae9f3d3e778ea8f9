//! Changes to a party's outfit: what could be added to it, and adding it.

use std::collections::BTreeSet;

use super::Legaia;
use super::party::sheet_of;
use crate::engine::PartySheet;
use crate::engine::system::Extra;
use crate::games::legaia::compile::Skill;
use crate::games::legaia::rules::{Effect, Item, ItemId, ItemKind, MAX_STACK, Party, SpellId, SpellKind};
use crate::text;

impl Legaia {
    /// The party of a sheet that spells out every level.
    fn party_of_whole_sheet(&self, sheet: &PartySheet) -> Result<Party, String> {
        self.party_of(sheet, 1, None).map_err(|fault| fault.to_string())
    }

    /// Whether the spell kills outright or inflicts a status.
    fn afflicts(&self, spell: SpellId) -> bool {
        let Some(spell) = self.content.spells.get(spell) else { return false };
        spell.target.is_hostile() && (spell.kind == SpellKind::Hex || spell.rider.is_some())
    }

    pub(super) fn extras_of(&self, sheet: &PartySheet) -> Vec<Extra> {
        let Ok(party) = self.party_of_whole_sheet(sheet) else { return Vec::new() };
        let spells = &self.content.spells;
        let mut extras = Vec::new();
        for spell in self.learnable_spells() {
            if party.heroes.iter().all(|hero| hero.spell(spell).is_none()) && self.afflicts(spell) {
                extras.push(Extra { name: spells.spelling(spell), is_only_worn: false });
            }
        }
        for (id, item) in self.content.items.iter() {
            extras.extend(self.item_as_extra(id, item, &party));
        }
        extras.retain(|extra| self.with_gift(sheet, &extra.name).is_ok());
        extras
    }

    /// The spells that a capture or a lesson teaches.
    fn learnable_spells(&self) -> BTreeSet<SpellId> {
        let captured = self.content.monsters().filter_map(|(_, monster)| monster.seru);
        let mut spells: BTreeSet<SpellId> = captured.map(|seru| seru.spell).collect();
        for lesson in &self.lessons {
            if let Skill::Spell(spell) = lesson.skill {
                spells.insert(spell);
            }
        }
        spells
    }

    /// Every accessory is an extra, and so is an item that casts an affliction and is not in the bag.
    fn item_as_extra(&self, id: ItemId, item: &Item, party: &Party) -> Option<Extra> {
        let name = self.content.items.spelling(id);
        match item.effect {
            Some(Effect::Cast(spell))
                if !item.is_only_for_field && party.bag.count(id) == 0 && self.afflicts(spell) =>
            {
                Some(Extra { name, is_only_worn: false })
            }
            _ if item.kind == ItemKind::Accessory => {
                Some(Extra { name, is_only_worn: !item.lends.is_some_and(|spell| self.afflicts(spell)) })
            }
            _ => None,
        }
    }

    /// An item's name wins over a spell's.
    pub(super) fn with_gift(&self, sheet: &PartySheet, name: &str) -> Result<PartySheet, String> {
        let content = &self.content;
        let from = self.main.as_deref();
        let mut party = self.party_of_whole_sheet(sheet)?;
        if let Ok(item) = content.items.find(name, from) {
            self.give_item(&mut party, item)?;
        } else if let Ok(spell) = content.spells.find(name, from) {
            self.give_spell(&mut party, spell)?;
        } else {
            let spells = content.spells.iter().map(|(id, _)| content.spells.spelling(id));
            let items = content.items.iter().map(|(id, _)| content.items.spelling(id));
            return Err(text::unknown("spell or item", name, spells.chain(items)));
        }
        Ok(sheet_of(content, &party))
    }

    /// Teaches a spell to every hero who can learn it.
    fn give_spell(&self, party: &mut Party, id: SpellId) -> Result<(), String> {
        let spells = &self.content.spells;
        let mut has_learner = false;
        for hero in &mut party.heroes {
            if spells.get(id).is_some_and(|spell| spell.heroes.is_empty() || spell.heroes.contains(&hero.who)) {
                hero.learn_spell(id);
                has_learner = true;
            }
        }
        if has_learner { Ok(()) } else { Err(format!("nobody in the party can learn {}", spells.name(id))) }
    }

    /// Fills the item's stack, or has every hero wear the item who can.
    fn give_item(&self, party: &mut Party, id: ItemId) -> Result<(), String> {
        let content = &self.content;
        if content.items.get(id).is_some_and(|item| matches!(item.kind, ItemKind::Consumable | ItemKind::Key)) {
            party.bag.add(id, MAX_STACK);
            return Ok(());
        }
        let mut refusals = Vec::new();
        for hero in &mut party.heroes {
            let before = hero.stats(content);
            if let Err(refusal) = hero.equip(content, id) {
                refusals.push(refusal);
                continue;
            }
            // A higher maximum comes filled, and a wounded hero lacks as much as before.
            let after = hero.stats(content);
            hero.hp = (hero.hp + after.hp - before.hp).max(1);
            hero.mp = (hero.mp + after.mp - before.mp).max(0);
        }
        let nobody_wears_item = refusals.len() == party.heroes.len();
        match refusals.pop() {
            Some(refusal) if nobody_wears_item => Err(refusal),
            _ => Ok(()),
        }
    }
}
