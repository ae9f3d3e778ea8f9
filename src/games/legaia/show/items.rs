//! The figures of consumables, gear and sets.

use serde_json::json;

use super::{Inspector, Layers, USER_CATALOG};
use crate::engine::Fact;
use crate::games::legaia::format::schema::ITEMS;
use crate::games::legaia::rules::{Bonus, Content, Effect, Item, ItemKind, Stat, Who};

const GEAR_STATS: [Stat; 5] = [Stat::Attack, Stat::Udf, Stat::Ldf, Stat::Speed, Stat::Intelligence];

impl Inspector<'_> {
    pub(in crate::games::legaia) fn item(&self, id: u16) -> Option<Vec<Fact>> {
        let content = &self.legaia.content;
        let item = content.items.get(id)?;
        let retail_id = u8::try_from(id).ok();
        let pack_table = self.pack_table(&item.label, ITEMS, "items");
        let layers = self.layers(pack_table, |catalog| json!(retail_id.and_then(|id| catalog.items.get(&id))));

        let mut facts = vec![layers.fact("kind", item.kind)];
        match item.kind {
            ItemKind::Consumable => {
                facts.push(effect_fact(item, &layers, content));
                facts.push(layers.fact("all_party", item.all_party));
            }
            ItemKind::Key => {}
            _ => facts.extend(gear_facts(item, &layers, content)),
        }
        if item.price > 0 {
            facts.push(layers.fact("price", item.price));
        }
        if let Some(set) = item.set.and_then(|set| content.sets.get(set)) {
            facts.push(layers.fact("set", &set.label.key));
            let source = self.pack_table(&set.label, ITEMS, "sets")?.source();
            for (pieces, bonus) in &set.tiers {
                facts.push(Fact::new(&format!("with {pieces} pieces"), describe_bonus(bonus), &source));
            }
        }
        Some(facts)
    }
}

/// A record has an effect in two fields, `effect` and `amount`. A user's catalog may have changed only the amount.
fn effect_fact(item: &Item, layers: &Layers, content: &Content) -> Fact {
    let description = item.effect.as_ref().map(|effect| describe_effect(effect, content));
    let mut fact = layers.fact("effect", &description);
    let is_stand_in = fact.stand_in || layers.is_stand_in("amount");
    if layers.source_in_record("amount") == USER_CATALOG {
        fact = Fact::new("effect", description, USER_CATALOG);
    }
    fact.marked(is_stand_in)
}

fn gear_facts(item: &Item, layers: &Layers, content: &Content) -> Vec<Fact> {
    let mut facts = Vec::new();
    for stat in changed_stats(&item.bonus) {
        let mut keys = vec![stat.name()];
        if matches!(stat, Stat::Udf | Stat::Ldf) {
            keys.push("defence");
        }
        facts.push(layers.fact_from_keys(stat.name(), &keys, item.bonus.stats[stat]));
    }
    facts.push(layers.fact_from_keys("passives", &["passives", "element"], passive_numbers(&item.bonus)));
    let wearers = if item.heroes.is_empty() { &Who::ALL[..] } else { &item.heroes };
    facts.push(layers.fact_from_keys("heroes", &["characters"], wearers));
    if let Some(hero) = item.suits {
        facts.push(layers.fact("suits", hero));
    }
    if let Some(cost) = item.arm_cost {
        facts.push(layers.fact("arm_cost", cost));
    }
    if let Some(spell) = item.lends {
        facts.push(layers.fact("spell", content.spells.name(spell)));
    }
    facts
}

fn changed_stats(bonus: &Bonus) -> impl Iterator<Item = Stat> {
    GEAR_STATS.into_iter().filter(|&stat| bonus.stats[stat] != 0)
}

/// The number of each passive effect, in hex as the manual lists them.
fn passive_numbers(bonus: &Bonus) -> Vec<String> {
    let numbers = (0..u64::BITS).filter(|number| bonus.passives.0 & (1 << number) != 0);
    numbers.map(|number| format!("{number:#04x}")).collect()
}

fn describe_bonus(bonus: &Bonus) -> Vec<String> {
    let stats = changed_stats(bonus).map(|stat| format!("{} {:+}", stat.name(), bonus.stats[stat]));
    stats.chain(passive_numbers(bonus)).collect()
}

fn describe_effect(effect: &Effect, content: &Content) -> String {
    let amount = |amount: i64| if amount >= Effect::FULL { "all".to_owned() } else { amount.to_string() };
    match effect {
        Effect::HealHp(hp) => format!("restores {} HP", amount(*hp)),
        Effect::HealMp(mp) => format!("restores {} MP", amount(*mp)),
        Effect::Revive { percent, .. } => format!("revives with {percent}% of HP"),
        Effect::Cure(statuses) => {
            let names: Vec<&str> = statuses.iter().map(|status| status.name()).collect();
            format!("cures {}", names.join(", "))
        }
        Effect::Buff(stats) => {
            let names: Vec<&str> = stats.iter().map(|stat| stat.name()).collect();
            format!("raises {}", names.join(", "))
        }
        Effect::Fury => "lengthens the arts gauge".to_owned(),
        Effect::Damage(damage) => format!("deals {damage}"),
        Effect::Cast(spell) => format!("casts {}", content.spells.name(*spell)),
    }
}
