//! The heals and summons that auto-play chooses from for one hero.

use std::cmp::Reverse;

use super::playbook::{Average, unbeaten};
use crate::games::legaia::rules::catalog::SpellKind;
use crate::games::legaia::rules::content::Content;
use crate::games::legaia::rules::formula::{Fighter, gauges, magic};
use crate::games::legaia::rules::party::Hero;
use crate::games::legaia::rules::party::loadout::Loadout;
use crate::games::legaia::rules::terms::{MAX_DAMAGE, SpellId};

/// A healing spell as one hero casts it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heal {
    pub(super) spell: SpellId,
    pub(super) level: u8,
    pub(super) mp: i64,
}

/// A summon as one hero casts it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summon {
    pub(super) spell: SpellId,
    pub(super) mp: i64,
    creature: magic::Creature,
    caster_pct: i64,
    spell_pct: i64,
}

impl Summon {
    /// An estimate of the damage to `defender`, which ignores affinity.
    #[inline]
    pub(super) fn damage(&self, intelligence: i64, defender: &Fighter) -> i64 {
        let rolls = magic::summon(&mut Average, self.creature, intelligence, 100, defender);
        (rolls.margin() * self.caster_pct / 100 * self.spell_pct / 100).min(MAX_DAMAGE)
    }
}

#[derive(Debug, Default)]
pub(super) struct SpellList {
    /// The summons that hit one enemy, from the strongest to the cheapest.
    pub(super) single_summons: Vec<Summon>,
    /// The summons that hit every enemy, from the strongest to the cheapest.
    pub(super) group_summons: Vec<Summon>,
    pub(super) heals: Vec<Heal>,
    /// The MP to keep for healing: two casts of the dearest heal.
    pub(super) reserve: i64,
}

impl SpellList {
    pub(super) fn of(content: &Content, hero: &Hero, loadout: &Loadout) -> SpellList {
        let record = &content.catalog.heroes[hero.who];
        let known = hero.spells.iter().map(|known| (known.spell, known.level));
        let lent = loadout.lent.iter().map(|id| (*id, 1));
        let mut list = SpellList::default();
        for (id, level) in known.chain(lent) {
            let Some(spell) = content.spells.get(id) else { continue };
            let mp = gauges::mp_cost(spell.mp, loadout.passives);
            if spell.heals() && !spell.target.is_hostile() {
                list.heals.push(Heal { spell: id, level, mp });
                list.reserve = list.reserve.max(2 * mp);
            } else if spell.kind == SpellKind::Summon && spell.target.is_hostile() {
                let summon = Summon {
                    spell: id,
                    mp,
                    creature: spell.creature(level),
                    caster_pct: record.summon_share(spell.element.unwrap_or(record.element)),
                    spell_pct: spell.magnitude(100, level),
                };
                if spell.target.is_group() {
                    list.group_summons.push(summon);
                } else {
                    list.single_summons.push(summon);
                }
            }
        }
        list.single_summons = ranked(list.single_summons, loadout.stats.intelligence);
        list.group_summons = ranked(list.group_summons, loadout.stats.intelligence);
        list
    }
}

/// Sorts summons by their damage to an enemy as intelligent as the caster. Drops each that is weaker but no cheaper.
fn ranked(mut summons: Vec<Summon>, intelligence: i64) -> Vec<Summon> {
    let enemy = Fighter { intelligence, ..Fighter::default() };
    summons.sort_by_cached_key(|summon| (Reverse(summon.damage(intelligence, &enemy)), summon.mp));
    unbeaten(summons, |stronger, summon| stronger.mp <= summon.mp)
}
