//! Changes to a party's outfit: what could be added to it, adding it, and taking a kind of order away.

use std::collections::BTreeSet;

use super::Legaia;
use super::party::sheet_of;
use crate::engine::PartySheet;
use crate::engine::system::Extra;
use crate::games::legaia::compile::Skill;
use crate::games::legaia::rules::{Effect, Item, ItemId, ItemKind, MAX_STACK, Party, SpellId, SpellKind};
use crate::text;

impl Legaia {
    pub(super) fn sheet_of(&self, sheet: &PartySheet) -> Result<Party, String> {
        self.party_of(sheet, 1, None).map_err(|fault| fault.to_string())
    }

    /// `spell` as an extra, if it kills outright or inflicts a status.
    fn affliction(&self, spell: SpellId, name: String, order: &str) -> Option<Extra> {
        let spell = self.content.spells.get(spell).filter(|spell| spell.target.is_hostile())?;
        let status = spell.rider.map(|rider| rider.status.name().to_owned()).filter(|_| spell.kind != SpellKind::Hex);
        (status.is_some() || spell.kind == SpellKind::Hex).then(|| Extra {
            name,
            order: Some(order.to_owned()),
            status,
        })
    }

    pub(super) fn extras_of(&self, sheet: &PartySheet) -> Vec<Extra> {
        let (Ok(party), content) = (self.sheet_of(sheet), &self.content) else { return Vec::new() };
        let captured = content.monsters().filter_map(|(_, monster)| Some(monster.seru?.spell));
        let taught = self.lessons.iter().filter_map(|it| if let Skill::Spell(id) = it.skill { Some(id) } else { None });
        let unknown = captured.chain(taught).filter(|id| party.heroes.iter().all(|hero| hero.spell(*id).is_none()));
        let spells = BTreeSet::from_iter(unknown)
            .into_iter()
            .filter_map(|id| self.affliction(id, content.spells.spelling(id), content.spells.name(id)));
        let items = content.items.iter().filter_map(|(id, item)| match item.effect {
            Some(Effect::Cast(spell)) if party.bag.count(id) == 0 => {
                self.affliction(spell, content.items.spelling(id), &item.label.name)
            }
            _ if item.kind == ItemKind::Accessory => {
                let name = content.items.spelling(id);
                let lent =
                    item.lends.and_then(|spell| self.affliction(spell, name.clone(), content.spells.name(spell)));
                lent.or(Some(Extra { name, order: None, status: None }))
            }
            _ => None,
        });
        spells.chain(items).filter(|extra| self.with_gift(sheet, &extra.name).is_ok()).collect()
    }

    /// An item's name wins over a spell's.
    pub(super) fn with_gift(&self, sheet: &PartySheet, name: &str) -> Result<PartySheet, String> {
        let (content, from, mut party) = (&self.content, self.main.as_deref(), self.sheet_of(sheet)?);
        let item = content.items.find(name, from).ok().and_then(|id| Some((id, content.items.get(id)?)));
        let spell = content.spells.find(name, from).ok().and_then(|id| Some((id, content.spells.get(id)?)));
        match (item, spell) {
            (Some((id, item)), _) => self.give_item(&mut party, id, item)?,
            (None, Some((id, spell))) => {
                let learners =
                    party.heroes.iter_mut().filter(|it| spell.heroes.is_empty() || spell.heroes.contains(&it.who));
                if learners.map(|hero| hero.learn_spell(id)).count() == 0 {
                    return Err(format!("nobody in the party can learn {}", spell.label.name));
                }
            }
            (None, None) => {
                let spells = content.spells.iter().map(|(id, _)| content.spells.spelling(id));
                let items = content.items.iter().map(|(id, _)| content.items.spelling(id));
                return Err(text::unknown("spell or item", name, spells.chain(items)));
            }
        }
        Ok(sheet_of(&self.content, &party))
    }

    fn give_item(&self, party: &mut Party, id: ItemId, item: &Item) -> Result<(), String> {
        if matches!(item.kind, ItemKind::Consumable | ItemKind::Key) {
            party.bag.add(id, MAX_STACK);
            return Ok(());
        }
        let worn = Vec::from_iter(party.heroes.iter_mut().map(|hero| {
            let before = hero.stats(&self.content);
            hero.equip(&self.content, id)?;
            // A higher maximum comes filled, and a wounded hero lacks what it lacked before.
            let after = hero.stats(&self.content);
            (hero.hp, hero.mp) = ((hero.hp + after.hp - before.hp).max(1), (hero.mp + after.mp - before.mp).max(0));
            Ok(())
        }));
        worn.into_iter().reduce(Result::or).unwrap_or(Ok(()))
    }
}

/// Takes away what orders of this kind need, so that auto-play heals by other means.
pub(super) fn take_away(party: &mut PartySheet, kind: &str) {
    match kind {
        "spell" => party.heroes.iter_mut().for_each(|hero| hero.spells = Some(Vec::new())),
        "item" => party.bag = Some(Default::default()),
        _ => {}
    }
}
