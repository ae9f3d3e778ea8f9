//! A pack monster's numbers, laid over those of its base.

use super::Compiler;
use crate::battle::{scale, thousandths};
use crate::games::legaia::format::schema::{self, BATTLE};
use crate::games::legaia::rules::{Element, Label, Loot, MAX_RECORD_POOL, MAX_RECORD_STAT, Monster};
use crate::pack::{Diagnostic, Override};

const FIGURES: [&str; 9] = ["hp", "mp", "attack", "defence", "agility", "speed", "intelligence", "exp", "gold"];

/// Sets or scales the figure that the format calls `key`. Gives a warning if it had to be clamped.
fn alter(monster: &mut Monster, key: &str, value: schema::Stat) -> Result<Option<Diagnostic>, String> {
    let stats = &mut monster.stats;
    let (places, cap) = match key {
        "hp" => (vec![&mut stats.hp], MAX_RECORD_POOL),
        "mp" => (vec![&mut stats.mp], MAX_RECORD_POOL),
        "exp" => (vec![&mut monster.exp], MAX_RECORD_POOL),
        "gold" => (vec![&mut monster.gold], MAX_RECORD_POOL),
        "attack" => (vec![&mut stats.attack], MAX_RECORD_STAT),
        "defence" => (vec![&mut stats.udf, &mut stats.ldf], MAX_RECORD_STAT),
        "agility" => (vec![&mut stats.agility], MAX_RECORD_STAT),
        "speed" => (vec![&mut stats.speed], MAX_RECORD_STAT),
        "intelligence" => (vec![&mut stats.intelligence], MAX_RECORD_STAT),
        _ => return Err(crate::text::unknown("figure", key, FIGURES)),
    };
    let mut highest = 0;
    for place in places {
        let wanted = match value {
            schema::Stat::Set(exact) => i64::from(exact),
            schema::Stat::Scale { mul } => scale(*place, thousandths(mul), i64::MAX),
        };
        (*place, highest) = (wanted.min(cap), wanted.max(highest));
    }
    let clamped =
        || Diagnostic::warning(format!("{highest} is clamped to {cap}")).help(format!("keep it within {cap}"));
    Ok((highest > cap).then(clamped))
}

/// Applies a `--set monsters.KEY.figure` to a retail monster.
pub(crate) fn alter_retail_monster(monster: &mut Monster, change: &Override) -> Result<(), String> {
    let (figure, value) = change.figure()?;
    alter(monster, figure, serde_json::from_value(value).map_err(|error| error.to_string())?).map(drop)
}

impl Compiler<'_> {
    pub(super) fn add_monsters(&mut self) {
        for (key, written) in &self.pack.battle.monsters {
            let path = format!("monsters.{key}");
            let base = self.checked(self.out.content.retail_monster(written.base.id.into()), (BATTLE, &path));
            let base = base.and_then(|template| self.out.content.monster(template).cloned());
            if let Some(monster) = base.map(|base| self.derive(base, key, written, &path)) {
                let added = self.out.content.add_monster(monster);
                self.checked(added, (BATTLE, &path));
            }
        }
    }

    fn derive(&mut self, mut monster: Monster, key: &str, written: &schema::Monster, path: &str) -> Monster {
        monster.label = Label::in_pack(self.pack.id(), key, written.name.as_ref().unwrap_or(&monster.label.name));
        let schema::Monster { hp, mp, attack, defence, agility, speed, intelligence, exp, gold, .. } = *written;
        for (figure, value) in
            FIGURES.into_iter().zip([hp, mp, attack, defence, agility, speed, intelligence, exp, gold])
        {
            if let Some(value) = value
                && let Some(Some(clamped)) = self.checked(alter(&mut monster, figure, value), (BATTLE, path))
            {
                self.report(clamped, (BATTLE, &format!("{path}.{figure}")));
            }
        }
        monster.element = written.element.and_then(element).unwrap_or(monster.element);
        for (field, loot, place) in
            [("drop", &written.drop, &mut monster.drop), ("steal", &written.steal, &mut monster.steal)]
        {
            if let Some(loot) = loot {
                let item = self.item(&loot.item, (BATTLE, &format!("{path}.{field}.item")));
                *place = item.map(|item| Loot { item, chance: loot.chance_pct });
                monster.stand_in.retain(|mark| mark != field);
            }
        }
        if let Some(spells) = &written.spells {
            monster.spells = spells.iter().map(|id| u16::from(*id)).collect();
            monster.blank_slots = 0;
            monster.stand_in.retain(|mark| mark != "spells");
            let idle = monster.spells.iter().filter_map(|id| self.out.content.spells.get(*id)?.idle_warning());
            for idle in idle.collect::<Vec<_>>() {
                self.report(
                    Diagnostic::warning(idle).help("choose another spell"),
                    (BATTLE, &format!("{path}.spells")),
                );
            }
            if let Some(gap) = monster.spells.iter().find_map(|id| self.out.content.spells.find_id((*id).into()).err())
            {
                self.report(Diagnostic::warning(gap).help("it is never cast"), (BATTLE, &format!("{path}.spells")));
            }
        }
        monster
    }
}

pub(super) fn element(id: u8) -> Option<Element> {
    Element::ALL.get(usize::from(id)).copied()
}
