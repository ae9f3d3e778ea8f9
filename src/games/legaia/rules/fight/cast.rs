//! Spells, target by target.

use serde_json::json;

use super::seat::{self, RetailActor};
use super::{Retail, afflict, explain};
use crate::battle::{ActorId, AimedAction, Battle, Event, FaultResult, Hit, HitKind, Quantity, Side};
use crate::games::legaia::rules::catalog::SpellKind;
use crate::games::legaia::rules::content::Spell;
use crate::games::legaia::rules::formula::magic::{self, Finish, NightoResult};
use crate::games::legaia::rules::formula::{Fighter, levels, status};
use crate::games::legaia::rules::terms::{Element, MAX_AP, MAX_DAMAGE, MAX_SPELL_LEVEL, SpellId, Stat, Status, Who};

/// A cast in progress.
#[derive(Clone, Copy)]
pub(super) struct Casting<'a> {
    pub(super) caster: ActorId,
    pub(super) spell: &'a Spell,
    level: u8,
    element: Element,
    kind: HitKind,
    /// Whether this summon also lowers a stat of each target that it hits.
    has_side_effect: bool,
}

/// One hit of a damaging spell.
#[derive(Clone, Copy)]
pub(super) struct SpellHit {
    pub(super) power: i64,
    /// The hit deals its roll divided by this.
    pub(super) divisor: i64,
    /// The hit leaves at least 1 HP.
    pub(super) is_non_lethal: bool,
}

impl SpellHit {
    pub(super) fn whole(power: i64) -> SpellHit {
        SpellHit { power, divisor: 1, is_non_lethal: false }
    }
}

impl<'a> Casting<'a> {
    pub(super) fn new(battle: &Battle, caster: ActorId, spell: &'a Spell, level: u8, kind: HitKind) -> Self {
        Casting {
            caster,
            spell,
            level,
            element: spell.element.unwrap_or(battle[caster].element()),
            kind,
            has_side_effect: false,
        }
    }

    /// Damage with no roll. Says whether it did any.
    pub(super) fn deal_flat(&self, battle: &mut Battle, target: ActorId, amount: i64) -> FaultResult<bool> {
        battle.explain_hit(target, |_| format!("{} deals a flat {amount}", self.spell.label.name));
        let hit = self.hit(battle, target, amount);
        let amount = afflict::land_hit(battle, hit)?.unwrap_or(0);
        battle.take_hp(Hit { amount, ..hit })?;
        Ok(amount > 0)
    }

    /// What goes into the caster's roll, for an explanation.
    fn offence_in_words(&self, caster: &Fighter, power: i64, affinity: i64) -> String {
        let stat = match self.spell.kind {
            SpellKind::Piercing => format!("attack {}", caster.attack),
            _ => format!("2 x intelligence {}", caster.intelligence),
        };
        let text = format!("{}: power {power} + {stat}, affinity {affinity}%", self.spell.label.name);
        if self.spell.kind == SpellKind::Summon {
            format!("{text}, level {}", self.level)
        } else {
            caster.noting_poison(text)
        }
    }

    /// Notes the stats that go into the two rolls.
    #[cold]
    fn explain_stats(&self, battle: &mut Battle, target: ActorId) {
        if self.spell.kind == SpellKind::Piercing {
            battle.explain_stat(target, self.caster, seat::slot(Stat::Attack));
            battle.explain_stat(target, target, seat::slot(Stat::Udf));
            battle.explain_stat(target, target, seat::slot(Stat::Ldf));
        } else {
            battle.explain_stat(target, self.caster, seat::slot(Stat::Intelligence));
            battle.explain_stat(target, target, seat::slot(Stat::Intelligence));
        }
    }

    /// What goes into the defender's roll, for an explanation.
    fn defence_in_words(&self, defender: &Fighter) -> String {
        let mut text = match self.spell.kind {
            SpellKind::Piercing => format!("udf {} and ldf {}", defender.udf, defender.ldf),
            _ => format!("2 x intelligence {}", defender.intelligence),
        };
        if defender.spirit {
            text += ", Spirit x2";
        }
        defender.noting_poison(text)
    }

    pub(super) fn hit(&self, battle: &Battle, target: ActorId, amount: i64) -> Hit {
        Hit { element: Some(self.element as u8), ..battle.hit(Some(self.caster), target, amount, self.kind) }
    }
}

impl Retail {
    pub(super) fn cast_spell(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        let id = aimed.action.subject as SpellId;
        let Some(spell) = self.spell_of(&aimed.action) else { return Ok(()) };
        let caster = &mut battle[aimed.actor];
        caster.mp = (caster.mp - aimed.cost).max(0);
        let who = caster.who();
        let level = self.known_spell_level(who, id).unwrap_or(1);
        let xp = self.cast(battle, aimed, spell, level, HitKind::Spell)?;
        if let Some(level) = who.and_then(|who| self.add_spell_xp(who, id, spell, xp)) {
            std::hint::cold_path();
            let fields = json!({ "actor": battle.id(aimed.actor), "name": spell.label.name, "level": level });
            battle.emit(Event::other(super::SPELL_LEVEL_EVENT, &fields));
        }
        Ok(())
    }

    /// `None` for a monster's spell, and for one that a talisman lends.
    fn known_spell_level(&self, who: Option<Who>, id: SpellId) -> Option<u8> {
        let party = self.party.borrow();
        Some(party.hero(who?)?.spell(id)?.level)
    }

    /// Adds a cast's XP to a known spell, and gives its new level if it gained one.
    fn add_spell_xp(&self, who: Who, id: SpellId, spell: &Spell, xp: i64) -> Option<u8> {
        let mut party = self.party.borrow_mut();
        let known = party.hero_mut(who)?.spells.iter_mut().find(|known| known.spell == id)?;
        known.xp = known.xp.saturating_add(xp);
        let level = levels::spell_level(&self.content().catalog.tables.spell_xp, known.level, known.xp, spell.slow);
        if level == known.level {
            return None;
        }
        known.level = level;
        Some(level)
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
        let caster = aimed.actor;
        let level = level.clamp(1, MAX_SPELL_LEVEL);
        let mut casting = Casting::new(battle, caster, spell, level, kind);
        casting.has_side_effect = spell.side_effect && self.roll_side_effect(battle, aimed, level, casting.element);
        self.end_wind_up(battle, casting);
        let is_special = matches!(spell.kind, SpellKind::Plain | SpellKind::Boss | SpellKind::Piercing);
        if is_special && self.play_multi_hit_special(battle, casting, &aimed.targets)? {
            return Ok(0);
        }
        let mut xp = 0;
        for &target in &aimed.targets {
            if !battle.is_acting(caster) {
                break;
            }
            let had_effect = match spell.kind {
                _ if !battle[target].living() => false,
                SpellKind::Plain | SpellKind::Boss | SpellKind::Piercing | SpellKind::Summon => {
                    self.deal_spell_hit(battle, casting, SpellHit::whole(spell.power), target, &mut xp)?.is_some()
                }
                SpellKind::Heal | SpellKind::Restore => cast_heal(battle, casting, target, &mut xp)?,
                SpellKind::Hex => self.cast_nighto(battle, casting, target, &mut xp)?,
                SpellKind::Status => cast_status(battle, casting, target)?,
                SpellKind::Buff => {
                    afflict::buff(battle, target, &spell.raises);
                    true
                }
                SpellKind::OneOff => self.one_off(battle, casting, target)?,
                SpellKind::None => false,
            };
            if !had_effect {
                let opposed = matches!(spell.kind, SpellKind::Hex | SpellKind::Status);
                battle.miss(caster, target, if opposed { "resisted" } else { "no effect" });
            }
        }
        Ok(xp)
    }

    fn roll_side_effect(&self, battle: &mut Battle, aimed: &AimedAction, level: u8, element: Element) -> bool {
        let first_target = aimed.targets.iter().map(|target| &battle[*target]).find(|target| target.living());
        let mut stat_is_unchanged = false;
        if let Some(target) = first_target
            && let Some(monster) = self.monster(target)
            && let Some(&stat) = magic::side_effect_stats(element).first()
        {
            stat_is_unchanged = self.prepared.record(monster)[stat] == target.stat(stat);
        }
        let leader_element = battle.seats(Side::Monsters).first().map_or(Element::Neutral, |id| battle[*id].element());
        let affinity = self.content().affinity(element, leader_element);
        magic::has_side_effect(battle.dice(), level, element, self.is_scripted(), affinity, stat_is_unchanged)
    }

    /// Plays one hit of a damaging spell, and adds the spell XP that it earns to `xp`.
    /// Returns the HP that the target lost, or `None` if the hit did no damage.
    pub(super) fn deal_spell_hit(
        &self,
        battle: &mut Battle,
        casting: Casting,
        spell_hit: SpellHit,
        target: ActorId,
        xp: &mut i64,
    ) -> FaultResult<Option<i64>> {
        let Casting { spell, level, element, .. } = casting;
        let caster = battle[casting.caster].fighter();
        let defender = battle[target].fighter();
        let affinity = self.content().affinity(element, battle[target].element());
        let summoned = spell.kind == SpellKind::Summon;
        let rolls = if summoned {
            magic::summon(battle.dice(), spell.creature(level), caster.intelligence, affinity, &defender)
        } else {
            magic::special(battle.dice(), spell.kind, spell_hit.power, affinity, &caster, &defender)
        };
        let caster_pct = match battle[casting.caster].who() {
            Some(who) if summoned => self.content().catalog.heroes[who].summon_share(element),
            _ => 100,
        };
        let guardable = if caster.hero || spell.kind == SpellKind::Piercing { None } else { Some(element) };
        let shield = !defender.hero && self.is_shield_up(battle);
        let finish = Finish { guardable, shield, caster_pct };
        let finished = magic::finish(battle.dice(), rolls.margin(), finish, &defender);
        let whole = spell.magnitude(finished, level).min(MAX_DAMAGE);
        let most_damage = if spell_hit.is_non_lethal { defender.hp - 1 } else { MAX_DAMAGE };
        let amount = (whole / spell_hit.divisor).min(most_damage);
        if battle.is_explained() {
            casting.explain_stats(battle, target);
        }
        explain!(battle, target, |battle| {
            let offence = casting.offence_in_words(&battle[casting.caster].fighter(), spell_hit.power, affinity);
            let defence = casting.defence_in_words(&battle[target].fighter());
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
        let Some(amount) = afflict::land_hit(battle, hit)? else { return Ok(None) };
        *xp += magic::summon_xp(amount, &defender, spell.target.is_group());
        let lost = battle.take_hp(Hit { amount, ..hit })?;
        if casting.has_side_effect && battle[target].living() {
            for &stat in magic::side_effect_stats(element) {
                match stat {
                    Stat::Mp => {
                        afflict::set(battle, target, Quantity::Mp, magic::after_side_effect(battle[target].mp, level))?
                    }
                    _ => afflict::alter(battle, target, &[stat], |value| magic::after_side_effect(value, level))?,
                }
            }
        }
        if let Some(rider) = spell.rider {
            afflict::roll_rider(battle, target, rider, amount > 0 && battle[target].living())?;
        }
        if amount > 0 { Ok(Some(lost)) } else { Ok(None) }
    }

    fn cast_nighto(&self, battle: &mut Battle, casting: Casting, target: ActorId, xp: &mut i64) -> FaultResult<bool> {
        let immune = self.is_scripted() && self.monster(&battle[target]).is_some_and(|monster| monster.large);
        let by_gala = battle[casting.caster].who() == Some(Who::Gala);
        match magic::nighto(battle.dice(), casting.level, by_gala, immune) {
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

/// Heals one target. Higher levels also cure statuses, and the top level doubles the target's AP.
fn cast_heal(battle: &mut Battle, casting: Casting, target: ActorId, xp: &mut i64) -> FaultResult<bool> {
    let Casting { spell, level, .. } = casting;
    let full = spell.healing(level);
    let lost = battle[target].fighter().missing_hp();
    if !battle.is_standing(target) {
        return Ok(false);
    }
    battle.explain_hit(target, move |_| format!("{} at level {level} heals {full}", spell.label.name));
    if battle.restore_hp(casting.hit(battle, target, full))?.is_none() {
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
fn cast_status(battle: &mut Battle, casting: Casting, target: ActorId) -> FaultResult<bool> {
    let caster_intelligence = battle[casting.caster].stat(Stat::Intelligence);
    let target_intelligence = battle[target].stat(Stat::Intelligence);
    match casting.spell.rider {
        Some(rider) if rider.chance.is_some() => afflict::roll_rider(battle, target, rider, true),
        Some(rider) if status::overpowers(battle.dice(), caster_intelligence, target_intelligence) => {
            afflict::inflict(battle, target, rider.status, None, None)
        }
        _ => Ok(false),
    }
}
