//! The limits that the types of a catalog do not already hold it to. The rules rely on every one.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use super::{ArtKind, ArtRecord, Catalog, EffectKind, HeroRecord, ItemRecord, MonsterRecord, Outfit, Scene, SpellKind};
use crate::games::legaia::rules::arrows::{self, Arrows};
use crate::games::legaia::rules::passive::Passives;
use crate::games::legaia::rules::terms::{ItemId, MAX_LEVEL, MAX_SPELL_LEVEL, MAX_STACK, SpellId, Stat, Who};

const MAX_RECORD_STAT: i64 = 16383;
const LEVEL_UPS: i64 = MAX_LEVEL as i64 - 1;

pub(super) struct Flaw {
    /// Dotted, from the top of the catalog.
    pub(super) path: String,
    problem: String,
}

impl Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` {}", self.path, self.problem)
    }
}

type Checked = Result<(), Flaw>;

fn require(holds: bool, field: impl Display, problem: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Flaw { path: field.to_string(), problem: problem.to_string() }) }
}

fn within(value: impl Into<i64>, field: impl Display, range: RangeInclusive<i64>) -> Checked {
    let (value, low, high) = (value.into(), range.start(), range.end());
    require(range.contains(&value), field, format_args!("must be from {low} to {high}, not {value}"))
}

fn count<T>(list: &[T], field: &str, low: i64, high: i64) -> Checked {
    let wanted = if low == high { low.to_string() } else { format!("from {low} to {high}") };
    let length = list.len() as i64;
    require((low..=high).contains(&length), field, format_args!("must have {wanted} entries, not {length}"))
}

fn named(name: &str) -> Checked {
    require(!name.trim().is_empty() && name.len() <= 64, "name", "must be from 1 to 64 bytes of text")
}

fn each<K: Display, V>(
    section: &str,
    records: impl IntoIterator<Item = (K, V)>,
    check: impl Fn(&K, V) -> Checked,
) -> Checked {
    records.into_iter().try_for_each(|(key, record)| {
        check(&key, record).map_err(|flaw| Flaw {
            path: format!("{section}.{key}.{}", flaw.path).trim_end_matches('.').to_owned(),
            ..flaw
        })
    })
}

impl Catalog {
    /// Refuses any figure that the rules could not play. Call it on a catalog that came from outside.
    pub(crate) fn validate(&self) -> Result<(), String> {
        self.first_flaw().map_err(|flaw| flaw.to_string())
    }

    pub(super) fn first_flaw(&self) -> Checked {
        self.check_tables()?;
        each("monsters", &self.monsters, |id, monster| self.check_monster(**id, monster))?;
        each("spells", &self.spells, |_, spell| {
            named(&spell.name)?;
            within(spell.chance.unwrap_or(0), "chance", 0..=100)?;
            count(&spell.raises, "raises", 0, 6)?;
            check_raises(&spell.raises)?;
            require(spell.kind != SpellKind::Status || spell.status.is_some(), "kind", "needs a `status`")
        })?;
        each("items", &self.items, |id, item| self.check_item(**id, item))?;
        each("heroes", Who::ALL.map(|who| (who.name(), &self.heroes[who])), |_, hero| self.check_hero(hero))?;
        each("scenes", &self.scenes, |_, scene| self.check_scene(scene))?;
        each("outfits", &self.outfits, |_, outfit| self.check_outfit(outfit))
    }

    fn check_tables(&self) -> Checked {
        let tables = &self.tables;
        count(&tables.exp_divisors, "tables.exp_divisors", LEVEL_UPS, LEVEL_UPS)?;
        // Noa's correction is 20 parts in the divisor, and must leave her something to earn.
        tables.exp_divisors.iter().try_for_each(|z| within(*z, "tables.exp_divisors", 21..=65535))?;
        tables.growth_curves.iter().try_for_each(|curve| count(curve, "tables.growth_curves", LEVEL_UPS, LEVEL_UPS))
    }

    fn has_item(&self, id: ItemId, field: &str) -> Checked {
        let known = u8::try_from(id).is_ok_and(|id| self.items.contains_key(&id));
        require(known, field, format_args!("names item {id}, which the catalog lacks"))
    }

    fn has_spell(&self, id: SpellId, field: &str) -> Checked {
        let known = u8::try_from(id).is_ok_and(|id| self.spells.contains_key(&id));
        require(known, field, format_args!("names spell {id}, which the catalog lacks"))
    }

    fn check_monster(&self, id: u8, monster: &MonsterRecord) -> Checked {
        let follows_on = id == 1 || id.checked_sub(1).is_some_and(|before| self.monsters.contains_key(&before));
        require(follows_on, "", "leaves a gap: monster ids count up from 1")?;
        named(&monster.name)?;
        within(monster.hp, "hp", 1..=65535)?;
        let stats = monster.stats();
        Stat::ALL[2..].iter().try_for_each(|stat| within(stats[*stat], stat.name(), 0..=MAX_RECORD_STAT))?;
        for (field, loot) in [("drop", monster.drop), ("steal", monster.steal)] {
            let loot = loot.unwrap_or_default();
            within(loot.chance, format_args!("{field}.chance"), 0..=100)?;
            if loot.item != 0 {
                self.has_item(loot.item, field)?;
            }
        }
        if let Some(seru) = monster.seru {
            within(seru.chance, "seru.chance", 0..=100)?;
            self.has_spell(seru.spell, "seru")?;
        }
        count(&monster.spells, "spells", 0, 3)?;
        monster.spells.iter().try_for_each(|spell| self.has_spell(*spell, "spells"))?;
        within(monster.cast_clips, "cast_clips", 0..=16)?;
        count(&monster.swings, "swings", 0, 32)
    }

    fn check_item(&self, id: u8, item: &ItemRecord) -> Checked {
        require(id != 0, "", "is taken: item 0 means no item")?;
        named(&item.name)?;
        let bonuses = [item.attack, item.udf, item.ldf, item.speed, item.intelligence];
        Stat::ALL[3..].iter().zip(bonuses).try_for_each(|(stat, bonus)| within(bonus, stat.name(), -999..=999))?;
        within(item.arm_cost.unwrap_or(1), "arm_cost", 1..=255)?;
        item.passives.iter().try_for_each(|number| within(*number, "passives", 0..=Passives::LAST_NUMBER.into()))?;
        item.spell.iter().try_for_each(|spell| self.has_spell(*spell, "spell"))?;
        count(&item.raises, "raises", 0, 6)?;
        check_raises(&item.raises)?;
        match item.effect {
            Some(EffectKind::Cast) => require(item.spell.is_some(), "effect", "needs a `spell`"),
            Some(EffectKind::Revive) => within(item.amount, "amount", 1..=100),
            _ => Ok(()),
        }
    }

    fn check_hero(&self, hero: &HeroRecord) -> Checked {
        named(&hero.name)?;
        within(hero.first_level.hp, "first_level.hp", 1..=9999)?;
        each("growth", Stat::ALL.map(|stat| (stat.name(), &hero.growth[stat])), |_, growth| {
            within(growth.end, "end", growth.start.into()..=65535)?;
            within(growth.curve, "curve", 0..=self.tables.growth_curves.len() as i64 - 1)
        })?;
        each("arrows", &hero.arrows, |item, arrows| {
            if **item != 0 {
                self.has_item((**item).into(), "")?;
            }
            arrows.iter().try_for_each(|(arrow, it)| within(it.cost, format_args!("{}.cost", arrow.letter()), 1..=255))
        })?;
        each("arts", &hero.arts, |token, art| check_art(hero, **token, art))
    }

    fn check_scene(&self, scene: &Scene) -> Checked {
        let [fewest, most] = scene.steps;
        require((1..=most).contains(&fewest), "steps", "must be a least and a greatest count, from 1")?;
        count(&scene.formations, "formations", 1, 256)?;
        for formation in &scene.formations {
            count(formation, "formations", 1, 4)?;
            formation.iter().try_for_each(|id| within(*id, "formations", 1..=self.monsters.len() as i64))?;
        }
        Ok(())
    }

    fn check_outfit(&self, outfit: &Outfit) -> Checked {
        for stack in &outfit.bag {
            self.has_item(stack.item, "bag")?;
            within(stack.count, "bag", 1..=MAX_STACK.into())?;
        }
        for seru in &outfit.seru {
            self.has_spell(seru.spell, "seru")?;
            within(seru.level, "seru", 1..=MAX_SPELL_LEVEL.into())?;
        }
        for who in Who::ALL {
            outfit.gear[who].iter().try_for_each(|item| self.has_item(*item, "gear"))?;
            outfit.hypers[who].iter().try_for_each(|token| has_art(&self.heroes[who], *token, "hypers"))?;
        }
        Ok(())
    }
}

fn check_raises(stats: &[Stat]) -> Checked {
    require(!stats.contains(&Stat::Hp) && !stats.contains(&Stat::Mp), "raises", "cannot hold `hp` or `mp`")
}

fn has_art(hero: &HeroRecord, token: u8, field: &str) -> Checked {
    require(hero.arts.contains_key(&token), field, format_args!("names art {token}, which {} lacks", hero.name))
}

fn check_art(hero: &HeroRecord, token: u8, art: &ArtRecord) -> Checked {
    within(token, "", arrows::FIRST_ART.into()..=i64::from(arrows::FIRST_PACK_ART) - 1)?;
    named(&art.name)?;
    count(&art.power, "power", 0, arrows::MAX_CLIP_HITS as i64)?;
    if art.kind != ArtKind::Segment {
        let readable = Arrows::parse(&art.arrows).is_ok_and(|arrows| arrows.len() >= 2);
        require(readable, "arrows", "must be from 2 to 9 of the letters L, R, D and U")?;
    }
    art.part_of.iter().try_for_each(|whole| has_art(hero, *whole, "part_of"))?;
    count(&art.writes, "writes", 0, arrows::MAX_WRITES as i64)?;
    // Only a Miracle, which ends the walk, may write arrows: they would match again.
    let own_tokens = art.writes.iter().filter(|token| art.kind != ArtKind::Miracle || **token >= arrows::FIRST_ART);
    own_tokens.copied().try_for_each(|token| has_art(hero, token, "writes"))?;
    if art.kind == ArtKind::Super { count(&art.follows, "follows", 2, 16) } else { Ok(()) }
}
