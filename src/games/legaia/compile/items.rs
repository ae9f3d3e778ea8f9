//! A pack's items and sets.

use super::{Compiler, TomlPath, element_of};
use crate::games::legaia::format::schema::{self, ITEMS};
use crate::games::legaia::rules::{Bonus, Effect, Item, ItemKind, Label, Passives, Set, Stats, Statuses};

impl Compiler<'_> {
    /// Sets come first, because gear refers to its set by index.
    pub(super) fn add_items(&mut self) {
        for (key, set) in &self.pack.items.sets {
            let label = Label::in_pack(self.pack.id(), key, &set.name);
            let tiers = set.bonuses.iter().map(|tier| (tier.pieces.into(), bonus_of(tier.stats(), &tier.passives)));
            self.compiled.content.sets.push(Set { label, tiers: tiers.collect() });
        }
        for (key, written) in &self.pack.items.items {
            let item = self.item_of(key, written);
            let added = self.compiled.content.items.push(item);
            self.ok_or_report(added, &TomlPath::new(ITEMS, "items").key(key));
        }
    }

    fn item_of(&self, key: &str, written: &schema::Item) -> Item {
        let label = Label::in_pack(self.pack.id(), key, &written.name);
        let mut item = Item { label, kind: kind_of(written.kind), price: written.price.into(), ..Item::default() };
        if written.kind.is_gear() {
            item.bonus = bonus_of(written.stats(), &written.passives);
            if let Some(element) = written.element.and_then(element_of) {
                item.bonus.passives = item.bonus.passives | Passives::guard(element);
            }
            item.heroes = written.characters.clone();
            item.set = written.set.as_ref().and_then(|set| self.find_set(set));
        } else if item.kind == ItemKind::Consumable
            && let Some(effect) = written.effect
        {
            item.all_party = written.all_party;
            item.is_only_for_fights = !written.field;
            item.is_only_for_field = !written.battle;
            self.set_effect(&mut item, effect);
        }
        item
    }

    fn find_set(&self, reference: &str) -> Option<usize> {
        let qualified = self.qualified(reference);
        self.compiled.content.sets.iter().rposition(|set| set.label.qualified() == qualified)
    }

    fn set_effect(&self, item: &mut Item, written: schema::Effect) {
        let restored = |amount: u32, full: bool| if full { Effect::FULL } else { i64::from(amount).min(Effect::FULL) };
        item.effect = match written {
            schema::Effect::HealHp { amount, full } => Some(Effect::HealHp(restored(amount, full))),
            schema::Effect::HealMp { amount, full } => Some(Effect::HealMp(restored(amount, full))),
            schema::Effect::Revive { percent } => Some(Effect::Revive { percent: percent.into(), draws: false }),
            schema::Effect::Cure { status } => Some(Effect::Cure(Statuses::of(&[status]))),
            schema::Effect::CureAll {} => Some(Effect::Cure(Statuses::ALL)),
            schema::Effect::Damage { amount } => Some(Effect::Damage(amount.into())),
            schema::Effect::AsItem { item: id } => {
                let Some(retail) = self.compiled.content.items.get(id.into()) else { return };
                item.all_party |= retail.all_party;
                retail.effect.clone()
            }
        };
    }
}

fn bonus_of(written: schema::GearStats, passives: &[u8]) -> Bonus {
    let both_defences = i64::from(written.defence);
    let stats = Stats {
        attack: written.attack.into(),
        udf: i64::from(written.udf) + both_defences,
        ldf: i64::from(written.ldf) + both_defences,
        speed: written.speed.into(),
        intelligence: written.intelligence.into(),
        ..Stats::default()
    };
    Bonus { stats, passives: Passives::numbered(passives.iter().copied()) }
}

fn kind_of(written: schema::ItemKind) -> ItemKind {
    match written {
        schema::ItemKind::Consumable => ItemKind::Consumable,
        schema::ItemKind::Weapon => ItemKind::Weapon,
        schema::ItemKind::Armor => ItemKind::Armor,
        schema::ItemKind::Helmet => ItemKind::Helmet,
        schema::ItemKind::Boots => ItemKind::Boots,
        schema::ItemKind::Accessory => ItemKind::Accessory,
        schema::ItemKind::Key => ItemKind::Key,
    }
}
