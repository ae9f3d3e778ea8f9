//! The limits that the types of a catalog do not already hold it to. The rules rely on every one.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use super::{ArtKind, ArtRecord, Catalog, EffectKind, HeroRecord, ItemRecord, MonsterRecord, Outfit, Scene, SpellKind};
use crate::games::legaia::rules::arrows::{self, Arrows};
use crate::games::legaia::rules::passive::Passives;
use crate::games::legaia::rules::terms::{
    ItemId, MAX_LEVEL, MAX_RECORD_STAT, MAX_SPELL_LEVEL, MAX_STACK, SpellId, Stat, Who,
};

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

fn check_range(value: impl Into<i64>, field: impl Display, range: RangeInclusive<i64>) -> Checked {
    let value = value.into();
    let low = range.start();
    let high = range.end();
    require(range.contains(&value), field, format_args!("must be from {low} to {high}, not {value}"))
}

fn check_length<T>(list: &[T], field: &str, low: i64, high: i64) -> Checked {
    let wanted = if low == high { low.to_string() } else { format!("from {low} to {high}") };
    let length = list.len() as i64;
    require((low..=high).contains(&length), field, format_args!("must have {wanted} entries, not {length}"))
}

fn check_name(name: &str) -> Checked {
    require(!name.trim().is_empty() && name.len() <= 64, "name", "must be from 1 to 64 bytes of text")
}

/// Checks each record of a section, and puts `section.key` in front of the path of a flaw.
fn check_each<K: Display, V>(
    section: &str,
    records: impl IntoIterator<Item = (K, V)>,
    check: impl Fn(&K, V) -> Checked,
) -> Checked {
    for (key, record) in records {
        if let Err(flaw) = check(&key, record) {
            // A flaw in the record as a whole has an empty path.
            let path = format!("{section}.{key}.{}", flaw.path).trim_end_matches('.').to_owned();
            return Err(Flaw { path, ..flaw });
        }
    }
    Ok(())
}

impl Catalog {
    /// Finds the first figure that the rules could not play.
    pub(super) fn first_flaw(&self) -> Checked {
        self.check_tables()?;
        check_each("monsters", &self.monsters, |id, monster| self.check_monster(**id, monster))?;
        check_each("spells", &self.spells, |_, spell| {
            check_name(&spell.name)?;
            check_range(spell.chance.unwrap_or(0), "chance", 0..=100)?;
            check_length(&spell.raises, "raises", 0, 6)?;
            check_raises(&spell.raises)?;
            require(spell.kind != SpellKind::Status || spell.status.is_some(), "kind", "needs a `status`")
        })?;
        check_each("items", &self.items, |id, item| self.check_item(**id, item))?;
        check_each("heroes", Who::ALL.map(|who| (who.name(), &self.heroes[who])), |_, hero| self.check_hero(hero))?;
        check_each("scenes", &self.scenes, |_, scene| self.check_scene(scene))?;
        check_each("outfits", &self.outfits, |_, outfit| self.check_outfit(outfit))
    }

    fn check_tables(&self) -> Checked {
        let tables = &self.tables;
        check_length(&tables.exp_divisors, "tables.exp_divisors", LEVEL_UPS, LEVEL_UPS)?;
        // Noa's correction is 20 parts in the divisor, and must leave her something to earn.
        for &divisor in &tables.exp_divisors {
            check_range(divisor, "tables.exp_divisors", 21..=65535)?;
        }
        for curve in &tables.growth_curves {
            check_length(curve, "tables.growth_curves", LEVEL_UPS, LEVEL_UPS)?;
        }
        Ok(())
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
        check_name(&monster.name)?;
        check_range(monster.hp, "hp", 1..=65535)?;
        let stats = monster.stats();
        for stat in [Stat::Agility, Stat::Attack, Stat::Udf, Stat::Ldf, Stat::Speed, Stat::Intelligence] {
            check_range(stats[stat], stat.name(), 0..=MAX_RECORD_STAT)?;
        }
        for (field, loot) in [("drop", monster.drop), ("steal", monster.steal)] {
            let loot = loot.unwrap_or_default();
            check_range(loot.chance, format_args!("{field}.chance"), 0..=100)?;
            if loot.item != 0 {
                self.has_item(loot.item, field)?;
            }
        }
        if let Some(seru) = monster.seru {
            check_range(seru.chance, "seru.chance", 0..=100)?;
            self.has_spell(seru.spell, "seru")?;
        }
        check_length(&monster.spells, "spells", 0, 3)?;
        for &spell in &monster.spells {
            self.has_spell(spell, "spells")?;
        }
        check_range(monster.cast_clips, "cast_clips", 0..=16)?;
        check_length(&monster.swings, "swings", 0, 32)
    }

    fn check_item(&self, id: u8, item: &ItemRecord) -> Checked {
        require(id != 0, "", "is taken: item 0 means no item")?;
        check_name(&item.name)?;
        let bonuses = [
            ("attack", item.attack),
            ("udf", item.udf),
            ("ldf", item.ldf),
            ("speed", item.speed),
            ("intelligence", item.intelligence),
        ];
        for (field, bonus) in bonuses {
            check_range(bonus, field, -999..=999)?;
        }
        check_range(item.arm_cost.unwrap_or(1), "arm_cost", 1..=255)?;
        for &number in &item.passives {
            check_range(number, "passives", 0..=Passives::LAST_NUMBER.into())?;
        }
        if let Some(spell) = item.spell {
            self.has_spell(spell, "spell")?;
        }
        check_length(&item.raises, "raises", 0, 6)?;
        check_raises(&item.raises)?;
        match item.effect {
            Some(EffectKind::Cast) => require(item.spell.is_some(), "effect", "needs a `spell`"),
            Some(EffectKind::Revive) => check_range(item.amount, "amount", 1..=100),
            _ => Ok(()),
        }
    }

    fn check_hero(&self, hero: &HeroRecord) -> Checked {
        check_name(&hero.name)?;
        check_range(hero.first_level.hp, "first_level.hp", 1..=9999)?;
        check_each("growth", Stat::ALL.map(|stat| (stat.name(), &hero.growth[stat])), |_, growth| {
            check_range(growth.end, "end", growth.start.into()..=65535)?;
            check_range(growth.curve, "curve", 0..=self.tables.growth_curves.len() as i64 - 1)
        })?;
        check_each("arrows", &hero.arrows, |item, arrows| {
            if **item != 0 {
                self.has_item((**item).into(), "")?;
            }
            for (arrow, record) in arrows {
                check_range(record.cost, format_args!("{}.cost", arrow.letter()), 1..=255)?;
            }
            Ok(())
        })?;
        check_each("arts", &hero.arts, |token, art| check_art(hero, **token, art))
    }

    fn check_scene(&self, scene: &Scene) -> Checked {
        let [fewest, most] = scene.steps;
        require((1..=most).contains(&fewest), "steps", "must be a least and a greatest count, from 1")?;
        check_length(&scene.formations, "formations", 1, 256)?;
        for formation in &scene.formations {
            check_length(formation, "formations", 1, 4)?;
            for &id in formation {
                check_range(id, "formations", 1..=self.monsters.len() as i64)?;
            }
        }
        Ok(())
    }

    fn check_outfit(&self, outfit: &Outfit) -> Checked {
        for stack in &outfit.bag {
            self.has_item(stack.item, "bag")?;
            check_range(stack.count, "bag", 1..=MAX_STACK.into())?;
        }
        for seru in &outfit.seru {
            self.has_spell(seru.spell, "seru")?;
            check_range(seru.level, "seru", 1..=MAX_SPELL_LEVEL.into())?;
        }
        for who in Who::ALL {
            for &item in &outfit.gear[who] {
                self.has_item(item, "gear")?;
            }
            for &token in &outfit.hypers[who] {
                has_art(&self.heroes[who], token, "hypers")?;
            }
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
    check_range(token, "", arrows::FIRST_ART.into()..=i64::from(arrows::FIRST_PACK_ART) - 1)?;
    check_name(&art.name)?;
    check_length(&art.power, "power", 0, arrows::MAX_CLIP_HITS as i64)?;
    if art.kind != ArtKind::Segment {
        let readable = Arrows::parse(&art.arrows).is_ok_and(|arrows| arrows.len() >= 2);
        require(readable, "arrows", "must be from 2 to 9 of the letters L, R, D and U")?;
    }
    if let Some(whole_art) = art.part_of {
        has_art(hero, whole_art, "part_of")?;
    }
    check_length(&art.writes, "writes", 0, arrows::MAX_WRITES as i64)?;
    for &written in &art.writes {
        // Only a Miracle may write arrows, because matching stops after it. Another art's arrows would match again.
        let is_arrow_of_miracle = art.kind == ArtKind::Miracle && written < arrows::FIRST_ART;
        if !is_arrow_of_miracle {
            has_art(hero, written, "writes")?;
        }
    }
    if art.kind == ArtKind::Super { check_length(&art.follows, "follows", 2, 16) } else { Ok(()) }
}
