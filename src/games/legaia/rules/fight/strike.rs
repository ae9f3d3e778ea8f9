//! An attack, hit by hit.

use std::fmt::Write;

use super::seat::{self, Command, RetailActor};
use super::{Retail, afflict, explain};
use crate::battle::{ActorId, AimedAction, Battle, FaultResult, Hit, HitKind, MAX_POINTS, Side};
use crate::games::legaia::rules::arrows::{Arrow, Token};
use crate::games::legaia::rules::arts::HitModifier;
use crate::games::legaia::rules::catalog::Seru;
use crate::games::legaia::rules::content::Monster;
use crate::games::legaia::rules::formula::melee::{self, Blow};
use crate::games::legaia::rules::formula::{Fighter, OpposedRolls, magic, spoils};
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{Element, Height, MAX_DAMAGE, Power, Rider, Who};

/// The game's highest multiplier. With a much higher one, the formula's minimum damage would make defence useless.
/// So a script's stronger blow is rolled at this multiplier, and the result is scaled up.
const MAX_MULTIPLIER: i64 = 28;

/// One hit of a swing or an art, before any roll.
#[derive(Clone, Copy)]
struct PlannedHit<'a> {
    power: Power,
    /// The attack of the gear behind the hit.
    gear: i64,
    /// The arrow of a hero's swing.
    arrow: Option<Arrow>,
    art: Option<Token>,
    /// A pack art's changes to the hit.
    modifier: Option<&'a HitModifier>,
    rider: Option<Rider>,
}

impl PlannedHit<'_> {
    /// A hit with no gear, art or rider.
    fn plain(power: Power) -> Self {
        PlannedHit { power, gear: 0, arrow: None, art: None, modifier: None, rider: None }
    }
}

/// A hit's damage after each step that follows the rolls, in order.
#[derive(Clone, Copy)]
struct DamageSteps {
    after_element_guard: i64,
    after_shield: i64,
    after_script_power: i64,
    after_block_and_cap: i64,
    /// With a pack art's percent and element.
    dealt: i64,
}

impl DamageSteps {
    /// Names each step that changed the damage.
    fn explained(self, margin: i64, is_blocked: bool) -> String {
        let steps = [
            (self.after_element_guard, "element guard"),
            (self.after_shield, "Mystic Shield"),
            (self.after_script_power, "the rest of its power"),
            (self.after_block_and_cap, if is_blocked { "through a block" } else { "capped" }),
            (self.dealt, "the art's own percent and element"),
        ];
        let mut text = String::new();
        let mut previous = margin;
        for (damage, reason) in steps {
            if damage != previous {
                _ = write!(text, "; {reason}: {damage}");
            }
            previous = damage;
        }
        text
    }
}

/// An attack in progress.
struct AttackState<'a> {
    attacker: ActorId,
    target: ActorId,
    /// The target's record, if it is a monster.
    target_monster: Option<&'a Monster>,
    /// The damage so far. It leaves the target's HP only when the attack ends.
    total: i64,
    element: Element,
    /// No hit has reached the block test yet.
    is_first_hit: bool,
    /// The multiplier of a script's strike. Such a strike cannot be blocked, and works even if the attacker has fallen.
    script_multiplier: Option<i64>,
    /// The latest hit's rider, and whether that hit did damage without killing. The rider is not rolled at once,
    /// because the game draws for a capture before it rolls the last hit's rider.
    rider: Option<(Rider, bool)>,
    /// What to report if the whole attack does no damage.
    miss_reason: &'static str,
}

impl Retail {
    pub(super) fn attack(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        let attacker = aimed.actor;
        let Some(target) = aimed.single_target() else { return Ok(()) };
        if self.counter(battle, aimed)? {
            return Ok(());
        }
        let mut attack = self.open_attack(battle, attacker, target);
        if let Some(who) = battle[attacker].who() {
            if !Command::Spirit.is_on(&battle[attacker]) && !aimed.action.reaction {
                Command::Attack.put_on(&mut battle[attacker]);
            }
            if self.prepared.has_arts_to_learn[who] {
                self.learn_by_doing(battle, attacker, who, &aimed.steps);
            }
            let repeats = if battle[attacker].passives().has(Passive::AttackTwice) { 2 } else { 1 };
            for _ in 0..repeats {
                self.play_queue(battle, &mut attack, who, &aimed.steps)?;
            }
        } else if let Some(monster) = self.monster(&battle[attacker]) {
            for &swing_number in &aimed.steps {
                let Some(swing) = monster.swings.get(usize::from(swing_number)) else { continue };
                let rider = swing.status.map(|status| Rider { status, chance: None, spares_heroes: false });
                for power in swing.power.iter() {
                    self.roll_hit(battle, &mut attack, PlannedHit { rider, ..PlannedHit::plain(power) })?;
                }
            }
        }
        self.finish_attack(battle, attack)?;
        Ok(())
    }

    /// Rolls every hit of a hero's swings and arts.
    fn play_queue(&self, battle: &mut Battle, attack: &mut AttackState, who: Who, queue: &[Token]) -> FaultResult {
        let bank = &self.content().arts[who];
        let loadout = &self.prepared.loadouts[who];
        for &token in queue {
            if let Some(arrow) = Arrow::from_token(token) {
                let gear = loadout.gear_attack.of_swing(arrow);
                let swing = PlannedHit { gear, arrow: Some(arrow), ..PlannedHit::plain(loadout.power(arrow)) };
                self.roll_hit(battle, attack, swing)?;
            } else if let Some(clip) = bank.clip(token) {
                let gear = loadout.gear_attack.of_art();
                let modifier = clip.twist.as_ref();
                let rider = modifier.and_then(|modifier| modifier.rider);
                for &power in &clip.hits {
                    self.roll_hit(
                        battle,
                        attack,
                        PlannedHit { power, gear, arrow: None, art: Some(clip.art), modifier, rider },
                    )?;
                }
            }
        }
        Ok(())
    }

    /// A physical attack of these `hits`, for a spell that strikes as a weapon does.
    pub(super) fn strike_with(
        &self,
        battle: &mut Battle,
        attacker: ActorId,
        target: ActorId,
        hits: impl Iterator<Item = Power>,
    ) -> FaultResult {
        let mut attack = self.open_attack(battle, attacker, target);
        for power in hits {
            self.roll_hit(battle, &mut attack, PlannedHit::plain(power))?;
        }
        self.finish_attack(battle, attack)?;
        Ok(())
    }

    /// One hit that cannot be blocked, at `multiplier` sixteenths. Gives the HP lost.
    pub(super) fn unblockable_hit(
        &self,
        battle: &mut Battle,
        attacker: ActorId,
        target: ActorId,
        multiplier: i64,
        element: Option<Element>,
    ) -> FaultResult<i64> {
        let mut attack = self.open_attack(battle, attacker, target);
        attack.script_multiplier = Some(multiplier);
        attack.element = element.unwrap_or(attack.element);
        self.roll_hit(battle, &mut attack, PlannedHit::plain(Power::U20))?;
        self.finish_attack(battle, attack)
    }

    fn open_attack(&self, battle: &Battle, attacker: ActorId, target: ActorId) -> AttackState<'_> {
        let target_monster = self.monster(&battle[target]);
        let element = battle[attacker].element();
        AttackState {
            attacker,
            target,
            target_monster,
            total: 0,
            element,
            is_first_hit: true,
            script_multiplier: None,
            rider: None,
            miss_reason: "no effect",
        }
    }

    /// Rolls one hit, and adds its damage to the attack's total.
    #[inline]
    fn roll_hit(&self, battle: &mut Battle, attack: &mut AttackState, planned: PlannedHit) -> FaultResult {
        let source = attack.attacker;
        let target = attack.target;
        if let Some((rider, wounded)) = attack.rider.take() {
            afflict::roll_rider(battle, target, rider, wounded)?;
        }
        let attacker = battle[source].fighter();
        let defender = battle[target].fighter();
        let script_multiplier = attack.script_multiplier;
        let can_strike = battle.can_strike_again(source) || script_multiplier.is_some();
        if !can_strike || !defender.is_living() {
            return Ok(());
        }
        let height = attack.target_monster.map_or(Height::Normal, |monster| monster.height);
        if attacker.hero && !planned.power.reaches(height) {
            attack.miss_reason = "out of reach";
            explain!(battle, target, |battle| format!("{} is out of reach", self.hit_name(battle, source, &planned)));
            return Ok(());
        }

        let own_element = if script_multiplier.is_some() { attack.element } else { battle[source].element() };
        let target_element = battle[target].element();
        let affinity = self.content().affinity(own_element, target_element);
        let is_first_hit = std::mem::take(&mut attack.is_first_hit);
        let mut blow = Blow::new(planned.power, planned.art.is_some(), planned.gear, affinity, is_first_hit);
        if let Some(multiplier) = script_multiplier {
            blow.multiplier = multiplier.min(MAX_MULTIPLIER);
        }
        let may_block = script_multiplier.is_none()
            && attack.target_monster.is_none_or(|monster| monster.blocks)
            && attack.total < defender.hp;
        let is_blocked = may_block && melee::blocks(battle.dice(), &blow, &attacker, &defender);
        if is_blocked && !attacker.passives.has(Passive::GuardAttack) {
            attack.miss_reason = "blocked";
            explain!(battle, target, |battle| format!("{} is blocked", self.hit_name(battle, source, &planned)));
            return Ok(());
        }

        let running_safely =
            Command::Run.is_on(&battle[target]) && seat::party_passives(battle).has(Passive::SafeEscape);
        let braced = defender.spirit || running_safely;
        let rolls = melee::strike(battle.dice(), &blow, &attacker, &defender, braced);
        let margin = rolls.margin();
        let after_element_guard =
            if attacker.hero { margin } else { magic::guarded(margin, own_element, defender.passives) };
        let is_shielded = !defender.hero && self.is_shield_up(battle);
        let after_shield = if is_shielded { after_element_guard / 2 } else { after_element_guard };
        let after_script_power =
            script_multiplier.map_or(after_shield, |wanted| after_shield * wanted / blow.multiplier);
        let capped = after_script_power.min(MAX_DAMAGE);
        let after_block_and_cap = if is_blocked { capped / 4 } else { capped };
        let dealt = self.pack_art_damage(after_block_and_cap, planned.modifier, target_element);
        let steps = DamageSteps { after_element_guard, after_shield, after_script_power, after_block_and_cap, dealt };
        if battle.is_explained() {
            Self::explain_blow_stats(battle, source, target, blow.power.is_upper());
            if planned.gear != 0 {
                self.explain_gear(battle, source, target, planned.arrow);
            }
        }
        explain!(battle, target, |battle| {
            let name = match script_multiplier {
                Some(_) => "a script's strike".to_owned(),
                None => self.hit_name(battle, source, &planned),
            };
            let rolls_text = explain_rolls(&blow, &battle[source].fighter(), &battle[target].fighter(), braced, rolls);
            format!("{name}: {rolls_text}{}", steps.explained(margin, is_blocked))
        });

        let art_element = planned.modifier.and_then(|modifier| modifier.element);
        let hit_element = art_element.unwrap_or(own_element);
        let hit = Hit { element: Some(hit_element as u8), ..battle.hit(Some(source), target, dealt, HitKind::Attack) };
        if let Some(amount) = afflict::land_hit(battle, hit)? {
            attack.total = (attack.total + amount).min(MAX_POINTS);
            attack.element = art_element.unwrap_or(attack.element);
            attack.rider = planned.rider.map(|rider| (rider, amount > 0 && attack.total < battle[target].hp));
        }
        Ok(())
    }

    /// Applies a pack art's percent, and the affinity of its element, to one hit's `damage`.
    #[inline]
    fn pack_art_damage(&self, damage: i64, modifier: Option<&HitModifier>, target_element: Element) -> i64 {
        let Some(modifier) = modifier else { return damage };
        let affinity = modifier.element.map_or(100, |element| self.content().affinity(element, target_element));
        (damage * modifier.damage_pct / 100 * affinity / 100).min(MAX_DAMAGE)
    }

    /// Takes the total from the target's HP, with the capture and the steal that a hero's killing blow may bring.
    fn finish_attack(&self, battle: &mut Battle, attack: AttackState) -> FaultResult<i64> {
        let AttackState { attacker, target, total, .. } = attack;
        let lethal = battle[attacker].side == Side::Party && battle[target].living() && total >= battle[target].hp;
        let dying_monster = if lethal { attack.target_monster } else { None };
        let passives = battle[attacker].passives();
        let mut captured: Option<Seru> = None;
        if let Some(seru) = dying_monster.and_then(|monster| monster.seru)
            && spoils::captures(battle.dice(), seru.chance, passives)
        {
            captured = Some(seru);
        }
        if let Some((rider, wounded)) = attack.rider {
            afflict::roll_rider(battle, target, rider, wounded)?;
        }
        if total == 0 {
            battle.miss(attacker, target, attack.miss_reason);
        }
        let hit = battle.hit(Some(attacker), target, total, HitKind::Attack);
        let lost = battle.take_hp(Hit { element: Some(attack.element as u8), ..hit })?;
        // A script may have kept the monster alive.
        if let Some(monster) = dying_monster
            && battle[target].hp == 0
        {
            if let Some(seru) = captured {
                self.capture(battle, attacker, target, seru.spell);
            }
            if battle[target].stats[seat::LOOT] == 0 && !self.memory.borrow().bee_ambush {
                self.steal(battle, attacker, monster);
            }
        }
        Ok(lost)
    }

    fn hit_name(&self, battle: &Battle, attacker: ActorId, planned: &PlannedHit) -> String {
        let art = match (battle[attacker].who(), planned.art) {
            (Some(who), Some(token)) => self.content().arts[who].art(token),
            _ => None,
        };
        format!("{} {}", art.map_or("swing", |art| &art.label.name), planned.power)
    }
}

/// The figures that went into a blow's two rolls, in words.
fn explain_rolls(blow: &Blow, attacker: &Fighter, defender: &Fighter, braced: bool, rolls: OpposedRolls) -> String {
    let mut text = format!("attack {}", attacker.attack);
    if blow.gear != 0 {
        _ = write!(text, " + gear {}/2", blow.gear);
    }
    _ = write!(text, ", x{}/16", blow.multiplier);
    if blow.art {
        text += if attacker.passives.has(Passive::ArtsPower) { ", art x1.4" } else { ", art x1.3" };
    }
    if blow.affinity != 100 {
        _ = write!(text, ", affinity {}%{}", blow.affinity, if blow.art { " twice" } else { "" });
    }
    let guard = format!("{} {}", if blow.power.is_upper() { "udf" } else { "ldf" }, blow.defence(defender));
    rolls.explained(
        &attacker.noting_poison(text),
        &defender.noting_poison(guard + if braced { ", braced x3" } else { "" }),
    )
}
