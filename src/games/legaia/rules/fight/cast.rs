//! Spells, target by target.

use serde_json::json;

use super::seat::{self, Seated};
use super::{Retail, afflict, explain};
use crate::battle::{ActorId, AimedAction, Battle, Event, FaultResult, Hit, HitKind, Quantity, Side};
use crate::games::legaia::rules::catalog::SpellKind;
use crate::games::legaia::rules::content::Spell;
use crate::games::legaia::rules::formula::magic::{self, Finish, NightoResult};
use crate::games::legaia::rules::formula::{levels, status};
use crate::games::legaia::rules::terms::{Element, MAX_AP, MAX_DAMAGE, MAX_SPELL_LEVEL, SpellId, Stat, Status, Who};

/// A cast in progress.
#[derive(Clone, Copy)]
pub(super) struct Casting<'a> {
    pub(super) caster: ActorId,
    pub(super) spell: &'a Spell,
    level: u8,
    element: Element,
    kind: HitKind,
    /// It has its side effect.
    saps: bool,
}

/// One hit of a damaging spell.
#[derive(Clone, Copy)]
pub(super) struct Volley {
    pub(super) power: i64,
    /// It deals its roll divided by this.
    pub(super) divisor: i64,
    /// It leaves at least 1 HP.
    pub(super) spares: bool,
}

impl Volley {
    pub(super) fn whole(power: i64) -> Volley {
        Volley { power, divisor: 1, spares: false }
    }
}

impl<'a> Casting<'a> {
    pub(super) fn new(battle: &Battle, caster: ActorId, spell: &'a Spell, level: u8, kind: HitKind) -> Self {
        Casting { caster, spell, level, element: spell.element.unwrap_or(battle[caster].element()), kind, saps: false }
    }

    /// Damage with no roll. Says whether it did any.
    pub(super) fn deal_flat(&self, battle: &mut Battle, target: ActorId, amount: i64) -> FaultResult<bool> {
        battle.explain_hit(target, |_| format!("{} deals a flat {amount}", self.spell.label.name));
        let hit = self.hit(battle, target, amount);
        let amount = afflict::land(battle, hit)?.unwrap_or(0);
        battle.take_hp(Hit { amount, ..hit }).map(|_| amount > 0)
    }

    pub(super) fn hit(&self, battle: &Battle, target: ActorId, amount: i64) -> Hit {
        Hit { element: Some(self.element as u8), ..battle.hit(Some(self.caster), target, amount, self.kind) }
    }
}

impl Retail {
    pub(super) fn cast_spell(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        let (id, Some(spell)) = (aimed.action.subject as SpellId, self.spell_of(&aimed.action)) else { return Ok(()) };
        let caster = &mut battle[aimed.actor];
        caster.mp = (caster.mp - aimed.cost).max(0);
        let who = caster.who();
        let level = who.and_then(|who| Some(self.party.borrow().hero(who)?.spell(id)?.level)).unwrap_or(1);
        let xp = self.cast(battle, aimed, spell, level, HitKind::Spell)?;
        if let Some(level) = who.and_then(|who| self.add_spell_xp(who, id, spell, xp)) {
            std::hint::cold_path();
            let fields = json!({ "actor": battle.id(aimed.actor), "name": spell.label.name, "level": level });
            battle.emit(Event::other(super::SPELL_LEVEL_EVENT, &fields));
        }
        Ok(())
    }

    /// Adds a cast's XP to a known spell, and gives its new level if it gained one.
    fn add_spell_xp(&self, who: Who, id: SpellId, spell: &Spell, xp: i64) -> Option<u8> {
        let mut party = self.party.borrow_mut();
        let known = party.hero_mut(who)?.spells.iter_mut().find(|known| known.spell == id)?;
        known.xp = known.xp.saturating_add(xp);
        let level = levels::spell_level(&self.content().catalog.tables.spell_xp, known.level, known.xp, spell.slow);
        (std::mem::replace(&mut known.level, level) != level).then_some(level)
    }

    /// Plays a spell on each of the action's targets, and gives the spell XP that it earned.
    pub(super) fn cast(
        &self,
        battle: &mut Battle,
        aimed: &AimedAction,
        spell: &Spell,
        level: u8,
        kind: HitKind,
    ) -> FaultResult<i64> {
        let (caster, level) = (aimed.actor, level.clamp(1, MAX_SPELL_LEVEL));
        let mut casting = Casting::new(battle, caster, spell, level, kind);
        casting.saps = spell.side_effect && self.roll_side_effect(battle, aimed, level, casting.element);
        self.release(battle, casting);
        let is_special = matches!(spell.kind, SpellKind::Plain | SpellKind::Boss | SpellKind::Piercing);
        if is_special && self.set_piece(battle, casting, &aimed.targets)? {
            return Ok(0);
        }
        let mut xp = 0;
        for &target in &aimed.targets {
            if !battle.is_acting(caster) {
                break;
            }
            let took = match spell.kind {
                _ if !battle[target].living() => false,
                SpellKind::Plain | SpellKind::Boss | SpellKind::Piercing | SpellKind::Summon => {
                    self.blast(battle, casting, Volley::whole(spell.power), target, &mut xp)?.is_some()
                }
                SpellKind::Heal | SpellKind::Restore => mend(battle, casting, target, &mut xp)?,
                SpellKind::Hex => self.hex(battle, casting, target, &mut xp)?,
                SpellKind::Status => bewitch(battle, casting, target)?,
                SpellKind::Buff => {
                    afflict::buff(battle, target, &spell.raises);
                    true
                }
                SpellKind::OneOff => self.one_off(battle, casting, target)?,
                SpellKind::None => false,
            };
            if !took {
                let opposed = matches!(spell.kind, SpellKind::Hex | SpellKind::Status);
                battle.miss(caster, target, if opposed { "resisted" } else { "no effect" });
            }
        }
        Ok(xp)
    }

    fn roll_side_effect(&self, battle: &mut Battle, aimed: &AimedAction, level: u8, element: Element) -> bool {
        let first_target = aimed.targets.iter().map(|target| &battle[*target]).find(|target| target.living());
        let untouched = first_target.zip(magic::sapped_stats(element).first()).is_some_and(|(target, stat)| {
            self.monster(target).is_some_and(|monster| self.prepared.record(monster)[*stat] == target.stat(*stat))
        });
        let leader = battle.seats(Side::Monsters).first().map_or(Element::Neutral, |id| battle[*id].element());
        magic::saps(
            battle.dice(),
            level,
            element,
            self.is_scripted(),
            self.content().affinity(element, leader),
            untouched,
        )
    }

    /// One hit of a damaging spell. Gives the HP lost, unless it did no damage.
    pub(super) fn blast(
        &self,
        battle: &mut Battle,
        casting: Casting,
        volley: Volley,
        target: ActorId,
        xp: &mut i64,
    ) -> FaultResult<Option<i64>> {
        let Casting { spell, level, element, .. } = casting;
        let (caster, defender) = (battle[casting.caster].fighter(), battle[target].fighter());
        let affinity = self.content().affinity(element, battle[target].element());
        let summoned = spell.kind == SpellKind::Summon;
        let rolls = if summoned {
            magic::summon(battle.dice(), spell.creature(level), caster.intelligence, affinity, &defender)
        } else {
            magic::special(battle.dice(), (spell.kind, volley.power), affinity, &caster, &defender)
        };
        let piercing = spell.kind == SpellKind::Piercing;
        let summoner = battle[casting.caster].who().filter(|_| summoned);
        let caster_pct = summoner.map_or(100, |who| self.content().catalog.heroes[who].summon_share(element));
        let shield = !defender.hero && self.is_shield_up(battle);
        let finish = Finish { guardable: (!caster.hero && !piercing).then_some(element), shield, caster_pct };
        let finished = magic::finish(battle.dice(), rolls.margin(), finish, &defender);
        let whole = spell.magnitude(finished, level).min(MAX_DAMAGE);
        let amount = (whole / volley.divisor).min(if volley.spares { defender.hp - 1 } else { MAX_DAMAGE });
        explain!(battle, target, |battle| {
            let (caster, defender) = (battle[casting.caster].fighter(), battle[target].fighter());
            let (name, power) = (&spell.label.name, volley.power);
            let (offence, defence) = match spell.kind {
                SpellKind::Piercing => {
                    (format!("attack {}", caster.attack), format!("udf {} and ldf {}", defender.udf, defender.ldf))
                }
                _ => (
                    format!("2 x intelligence {}", caster.intelligence),
                    format!("2 x intelligence {}", defender.intelligence),
                ),
            };
            let offence = format!("{name}: power {power} + {offence}, affinity {affinity}%");
            let offence = if summoned { format!("{offence}, level {level}") } else { caster.noting_poison(offence) };
            let defence = defender.noting_poison(defence + if defender.spirit { ", Spirit x2" } else { "" });
            let mut text = rolls.explained(&offence, &defence);
            if finished != rolls.margin() {
                let guards = if shield { "Mystic Shield" } else { "guards" };
                text += &format!("; after {guards}, stance, the caster's {caster_pct}% and the cap: {finished}");
            }
            if whole != finished {
                text += &format!("; the spell's own {}%: {whole}", spell.magnitude(100, level));
            }
            if amount != whole {
                text += &format!("; this hit's part of that: {amount}");
            }
            text
        });

        let hit = casting.hit(battle, target, amount);
        let Some(amount) = afflict::land(battle, hit)? else { return Ok(None) };
        *xp += magic::summon_xp(amount, &defender, spell.target.is_group());
        let lost = battle.take_hp(Hit { amount, ..hit })?;
        if casting.saps && battle[target].living() {
            for &stat in magic::sapped_stats(element) {
                match stat {
                    Stat::Mp => afflict::set(battle, target, Quantity::Mp, magic::sapped(battle[target].mp, level))?,
                    _ => afflict::alter(battle, target, &[stat], |value| magic::sapped(value, level))?,
                }
            }
        }
        if let Some(rider) = spell.rider {
            afflict::ride(battle, target, rider, amount > 0 && battle[target].living())?;
        }
        Ok((amount > 0).then_some(lost))
    }

    fn hex(&self, battle: &mut Battle, casting: Casting, target: ActorId, xp: &mut i64) -> FaultResult<bool> {
        let immune = self.is_scripted() && self.monster(&battle[target]).is_some_and(|monster| monster.large);
        let by_gala = battle[casting.caster].who() == Some(Who::Gala);
        match magic::hex(battle.dice(), casting.level, by_gala, immune) {
            NightoResult::Resisted => Ok(false),
            NightoResult::Kills if battle.resists_death(target) => Ok(false),
            NightoResult::Confuses => afflict::inflict(battle, target, Status::Confuse, None, None),
            NightoResult::Kills => {
                let victim = battle[target].fighter();
                battle.explain_hit(target, |_| format!("{} kills outright", casting.spell.label.name));
                let lost = battle.inflict_damage(casting.hit(battle, target, victim.hp), false)?;
                *xp += magic::summon_xp(lost, &victim, casting.spell.target.is_group());
                Ok(lost > 0)
            }
        }
    }
}

fn mend(battle: &mut Battle, casting: Casting, target: ActorId, xp: &mut i64) -> FaultResult<bool> {
    let Casting { spell, level, .. } = casting;
    let (full, lost) = (spell.healing(level), battle[target].fighter().lost());
    if !battle.is_standing(target) || battle.restore_hp(casting.hit(battle, target, full))?.is_none() {
        return Ok(false);
    }
    *xp += magic::heal_xp(full, lost, spell.target.is_group());
    afflict::cure(battle, target, magic::heal_cures(level))?;
    if level == MAX_SPELL_LEVEL {
        let ap = &mut battle[target].stats[seat::AP];
        *ap = (*ap * 2).min(MAX_AP);
    }
    Ok(true)
}

/// A spell that is a status and nothing else.
fn bewitch(battle: &mut Battle, casting: Casting, target: ActorId) -> FaultResult<bool> {
    let [caster, defender] = [casting.caster, target].map(|id| battle[id].stat(Stat::Intelligence));
    match casting.spell.rider {
        Some(rider) if rider.chance.is_some() => afflict::ride(battle, target, rider, true),
        Some(rider) if status::overpowers(battle.dice(), caster, defender) => {
            afflict::inflict(battle, target, rider.status, None, None)
        }
        _ => Ok(false),
    }
}
