//! The figures of items, spells and arts.

use serde_json::json;

use super::{Inspector, Layers, with_source_of};
use crate::engine::Fact;
use crate::games::legaia::compile::Skill;
use crate::games::legaia::format::schema::{ARTS, ITEMS, SPELLS};
use crate::games::legaia::rules::{ArtKind, Bonus, Content, Effect, ItemKind, Rider, Stat, Token, Who};

const GEAR_STATS: [Stat; 5] = [Stat::Attack, Stat::Udf, Stat::Ldf, Stat::Speed, Stat::Intelligence];

fn passives(bonus: &Bonus) -> Vec<String> {
    (0..u64::BITS).filter(|bit| bonus.passives.0 >> bit & 1 != 0).map(|bit| format!("{bit:#04x}")).collect()
}

fn describe_rider(rider: Rider) -> String {
    rider.chance.iter().fold(rider.status.name().to_owned(), |status, chance| format!("{status} {chance}%"))
}

fn describe_effect(effect: &Effect, content: &Content) -> String {
    let amount = |amount: i64| if amount >= Effect::FULL { "all".to_owned() } else { amount.to_string() };
    match effect {
        Effect::HealHp(hp) => format!("restores {} HP", amount(*hp)),
        Effect::HealMp(mp) => format!("restores {} MP", amount(*mp)),
        Effect::Revive { percent, .. } => format!("revives with {percent}% of HP"),
        Effect::Cure(statuses) => format!("cures {}", Vec::from_iter(statuses.iter().map(|it| it.name())).join(", ")),
        Effect::Buff(stats) => format!("raises {}", Vec::from_iter(stats.iter().map(|it| it.name())).join(", ")),
        Effect::Fury => "lengthens the arts gauge".to_owned(),
        Effect::Damage(damage) => format!("deals {damage}"),
        Effect::Cast(spell) => format!("casts {}", content.spells.name(*spell)),
    }
}

/// A value that a pack writes under one of `keys`, and the catalog under `field`.
fn renamed(layers: &Layers, field: &str, keys: &[&str], value: impl serde::Serialize) -> Fact {
    let sources: Vec<String> = keys.iter().filter_map(|key| layers.written(key)).collect();
    if sources.is_empty() {
        layers.recorded(field, field, value)
    } else {
        Fact::new(field, value, sources.join(" and "))
    }
}

impl Inspector<'_> {
    pub(in crate::games::legaia) fn item(&self, id: u16) -> Option<Vec<Fact>> {
        let content = &self.legaia.content;
        let item = content.items.get(id)?;
        let entry = self.entry(&item.label, ITEMS, "items");
        let layers = self.layers(entry, |catalog| json!(u8::try_from(id).ok().and_then(|id| catalog.items.get(&id))));
        let mut facts = vec![layers.fact("kind", item.kind)];
        if item.kind == ItemKind::Consumable {
            let effect = layers.fact("effect", item.effect.as_ref().map(|effect| describe_effect(effect, content)));
            let amount = layers.recorded("", "amount", ());
            let is_guessed = effect.stand_in || amount.stand_in;
            facts
                .extend([with_source_of(effect, &amount).marked(is_guessed), layers.fact("all_party", item.all_party)]);
        } else if item.kind != ItemKind::Key {
            facts.extend(GEAR_STATS.into_iter().filter(|stat| item.bonus.stats[*stat] != 0).map(|stat| {
                let keys = [stat.name(), "defence"];
                let keys = if matches!(stat, Stat::Udf | Stat::Ldf) { &keys[..] } else { &keys[..1] };
                renamed(&layers, stat.name(), keys, item.bonus.stats[stat])
            }));
            let heroes = if item.heroes.is_empty() { &Who::ALL[..] } else { &item.heroes };
            facts.push(renamed(&layers, "passives", &["passives", "element"], passives(&item.bonus)));
            facts.push(renamed(&layers, "heroes", &["characters"], heroes));
            facts.extend(item.suits.map(|who| layers.fact("suits", who)));
            facts.extend(item.arm_cost.map(|cost| layers.fact("arm_cost", cost)));
            facts.extend(item.lends.map(|spell| layers.fact("spell", content.spells.name(spell))));
        }
        if let Some(set) = item.set.and_then(|set| content.sets.get(set)) {
            facts.push(layers.fact("set", &set.label.key));
            let source = self.entry(&set.label, ITEMS, "sets")?.cite();
            facts.extend(set.tiers.iter().map(|(pieces, bonus)| {
                let stats = GEAR_STATS.into_iter().filter(|stat| bonus.stats[*stat] != 0);
                let stats = stats.map(|stat| format!("{} {:+}", stat.name(), bonus.stats[stat]));
                Fact::new(&format!("with {pieces} pieces"), Vec::from_iter(stats.chain(passives(bonus))), &source)
            }));
        }
        Some(facts)
    }

    pub(in crate::games::legaia) fn spell(&self, id: u16) -> Option<Vec<Fact>> {
        let content = &self.legaia.content;
        let (spell, base) = content.spells.get(id).and_then(|spell| Some((spell, u8::try_from(spell.base).ok()?)))?;
        let layers =
            self.layers(self.entry(&spell.label, SPELLS, "spells"), |catalog| json!(catalog.spells.get(&base)));
        let mut facts = vec![
            layers.fact("mp", spell.mp),
            layers.fact("kind", spell.kind),
            layers.fact("target", spell.target),
            layers.fact("element", spell.element),
            layers.fact("status", spell.rider.map(describe_rider)),
            layers.recorded(if layers.entry.is_some() { "base_power" } else { "power" }, "power", spell.power),
            layers.fact("intelligence", spell.intelligence),
        ];
        if let Some(entry) = &layers.entry {
            facts.insert(0, entry.fact("base", format!("{} ({base:#04x})", content.spells.name(spell.base))));
            facts.extend([entry.fact("power", spell.percent), entry.fact("growth", spell.growth)]);
            facts.push(entry.fact("learn", self.conditions(Skill::Spell(id), None)));
        }
        Some(facts)
    }

    pub(in crate::games::legaia) fn art(&self, who: Who, token: Token) -> Option<Vec<Fact>> {
        let bank = &self.legaia.content.arts[who];
        let art = bank.art(token)?;
        let entry = self.entry(&art.label, ARTS, "arts");
        let layers = self.layers(entry, |catalog| json!(catalog.heroes[who].arts.get(&token)));
        let hits = bank.clips_of(token).flat_map(|clip| &clip.hits).map(ToString::to_string);
        let mut facts = vec![
            layers.fact("character", who),
            renamed(&layers, "arrows", &["commands"], Some(art.arrows.to_string()).filter(|it| !it.is_empty())),
            layers.fact("ap", art.cost(false)),
            renamed(&layers, "power", &["segments"], Vec::from_iter(hits)),
        ];
        facts.extend((art.kind != ArtKind::Pack).then(|| layers.fact("kind", art.kind)));
        if let (Some(entry), Some(twist)) = (&layers.entry, bank.clip(token)?.twist) {
            facts.extend([
                entry.fact("damage_pct", twist.damage_pct),
                entry.fact("element", twist.element),
                entry.fact("rider", twist.rider.map(describe_rider)),
                entry.fact("learn", self.conditions(Skill::Art(token), Some(who))),
            ]);
        }
        let chains = bank.chains().iter().filter(|chain| chain.finisher == token).map(|chain| {
            let links = chain.links.iter().filter_map(|link| bank.art(*link)).map(|link| link.label.name.as_str());
            Vec::from_iter(links).join(" then ")
        });
        let chains = Some(Vec::from_iter(chains)).filter(|chains| !chains.is_empty());
        facts.extend(chains.map(|chains| Fact::new("follows", chains, "chains")));
        Some(facts)
    }

    /// What learning a pack's art or spell takes, in words.
    fn conditions(&self, skill: Skill, who: Option<Who>) -> Option<Vec<String>> {
        let (content, mut lessons) = (&self.legaia.content, self.legaia.lessons.iter());
        let lesson = lessons.find(|it| it.skill == skill && who.is_none_or(|who| it.heroes.contains(&who)))?;
        let gate = &lesson.gate;
        let mut conditions = vec![format!("level {}", lesson.level)];
        conditions.extend(gate.min_level.map(|level| format!("a hero of level {level}")));
        let named = [
            ("beaten", &gate.bosses),
            ("not beaten", &gate.bosses_unbeaten),
            ("completed", &gate.quests),
            ("set", &gate.flags),
            ("not set", &gate.flags_clear),
        ];
        conditions.extend(named.iter().flat_map(|(state, names)| names.iter().map(move |it| format!("{it} {state}"))));
        for (state, flags) in [("set", &gate.story_flags), ("not set", &gate.story_flags_clear)] {
            conditions.extend(flags.iter().map(|flag| format!("story flag {flag} {state}")));
        }
        conditions.extend(lesson.item.map(|item| format!("{} held", content.items.name(item))));
        conditions.extend(lesson.capture.map(|monster| format!("{} captured", self.legaia.program.key_of(monster))));
        Some(conditions)
    }
}
