//! A pack's items, sets and Seru magic.

use super::monsters::element;
use super::{Compiler, Skill};
use crate::games::legaia::format::schema::{self, ITEMS, SPELLS, SpellTarget};
use crate::games::legaia::rules::{
    Bonus, Effect, Item, ItemKind, Label, Passives, Rider, Set, Shape, Stats, Statuses, Who,
};

pub(super) fn rider(rider: &schema::Rider) -> Rider {
    Rider { status: rider.status, chance: Some(rider.chance) }
}

/// `figures` are attack, defence, UDF, LDF, speed and intelligence.
fn bonus(figures: [i16; 6], passives: &[u8]) -> Bonus {
    let [attack, defence, udf, ldf, speed, intelligence] = figures.map(i64::from);
    let stats = Stats { attack, udf: udf + defence, ldf: ldf + defence, speed, intelligence, ..Stats::default() };
    Bonus { stats, passives: Passives::numbered(passives.iter().copied()) }
}

fn kind(kind: schema::ItemKind) -> ItemKind {
    match kind {
        schema::ItemKind::Consumable => ItemKind::Consumable,
        schema::ItemKind::Weapon => ItemKind::Weapon,
        schema::ItemKind::Armor => ItemKind::Armor,
        schema::ItemKind::Helmet => ItemKind::Helmet,
        schema::ItemKind::Boots => ItemKind::Boots,
        schema::ItemKind::Accessory => ItemKind::Accessory,
        schema::ItemKind::Key => ItemKind::Key,
    }
}

impl Compiler<'_> {
    pub(super) fn add_items(&mut self) {
        let pack = self.pack;
        for (key, set) in &pack.items.sets {
            let tiers = set.bonuses.iter().map(|tier| {
                let figures = [tier.attack, tier.defence, tier.udf, tier.ldf, tier.speed, tier.intelligence];
                (tier.pieces.into(), bonus(figures, &tier.passives))
            });
            self.out
                .content
                .sets
                .push(Set { label: Label::in_pack(pack.id(), key, &set.name), tiers: tiers.collect() });
        }
        for (key, written) in &pack.items.items {
            let item = self.item_of(key, written);
            let added = self.out.content.items.push(item);
            self.checked(added, (ITEMS, &format!("items.{key}")));
        }
    }

    fn item_of(&self, key: &str, written: &schema::Item) -> Item {
        let label = Label::in_pack(self.pack.id(), key, &written.name);
        let mut item = Item { label, kind: kind(written.kind), ..Item::default() };
        if written.kind.is_gear() {
            let figures =
                [written.attack, written.defence, written.udf, written.ldf, written.speed, written.intelligence];
            item.bonus = bonus(figures, &written.passives);
            item.bonus.passives =
                written.element.and_then(element).map_or(Passives::NONE, Passives::guard) | item.bonus.passives;
            item.heroes = written.characters.clone();
            let set = written.set.as_ref().map(|set| self.qualified(set));
            item.set =
                set.and_then(|set| self.out.content.sets.iter().rposition(|known| known.label.qualified() == set));
        } else if let Some(effect) =
            written.effect.as_ref().filter(|_| written.battle && item.kind == ItemKind::Consumable)
        {
            (item.effect, item.all_party) = self.effect_of(effect, written.all_party);
        }
        item
    }

    /// What a consumable does, and whether to the whole party.
    fn effect_of(&self, effect: &schema::Effect, all_party: bool) -> (Option<Effect>, bool) {
        let restored = |amount: u32, full: bool| if full { Effect::FULL } else { i64::from(amount).min(Effect::FULL) };
        let effect = match *effect {
            schema::Effect::HealHp { amount, full } => Effect::HealHp(restored(amount, full)),
            schema::Effect::HealMp { amount, full } => Effect::HealMp(restored(amount, full)),
            schema::Effect::Revive { percent } => Effect::Revive { percent: percent.into(), draws: false },
            schema::Effect::Cure { status: cured } => Effect::Cure(Statuses::of(&[cured])),
            schema::Effect::CureAll {} => Effect::Cure(Statuses::ALL),
            schema::Effect::Damage { amount } => Effect::Damage(amount.into()),
            schema::Effect::AsItem { item } => {
                let retail = self.out.content.items.get(item.into());
                return (
                    retail.and_then(|item| item.effect.clone()),
                    all_party || retail.is_some_and(|item| item.all_party),
                );
            }
        };
        (Some(effect), all_party)
    }

    pub(super) fn add_spells(&mut self) {
        let pack = self.pack;
        for (key, written) in &pack.spells.spells {
            let path = format!("spells.{key}");
            let base = self.out.content.spells.find_id(written.base.into());
            let base = self.checked(base, (SPELLS, &format!("{path}.base")));
            let Some(mut spell) = base.and_then(|id| self.out.content.spells.get(id).cloned()) else { continue };
            spell.label = Label::in_pack(pack.id(), key, &written.name);
            spell.mp = written.mp.map_or(spell.mp, i64::from);
            (spell.percent, spell.growth) = (written.power.into(), written.growth.into());
            spell.element = written.element.and_then(element).or(spell.element);
            spell.rider = written.status.as_ref().map(rider).or(spell.rider);
            spell.heroes = written.characters.clone();
            spell.target = written.target.map_or(spell.target, |target| match target {
                SpellTarget::OneEnemy => Shape::OneEnemy,
                SpellTarget::AllEnemies => Shape::AllEnemies,
                SpellTarget::OneAlly => Shape::OneAlly,
                SpellTarget::AllAllies => Shape::AllAllies,
            });
            let heroes = if spell.heroes.is_empty() { Who::ALL.to_vec() } else { spell.heroes.clone() };
            let added = self.out.content.spells.push(spell);
            if let Some(id) = self.checked(added, (SPELLS, &path)) {
                self.add_lesson(Skill::Spell(id), heroes, &written.learn, (SPELLS, &path));
            }
        }
    }
}
