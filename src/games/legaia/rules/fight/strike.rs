//! An attack, hit by hit.

use std::fmt::Write;

use super::seat::{self, Command, Seated};
use super::{Retail, afflict, explain};
use crate::battle::{ActorId, AimedAction, Battle, FaultResult, Hit, HitKind, MAX_POINTS, Side};
use crate::games::legaia::rules::arrows::{Arrow, Token};
use crate::games::legaia::rules::arts::HitModifier;
use crate::games::legaia::rules::catalog::Seru;
use crate::games::legaia::rules::content::Monster;
use crate::games::legaia::rules::formula::melee::{self, Blow};
use crate::games::legaia::rules::formula::{Fighter, OpposedRolls, magic, spoils};
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{Element, Height, MAX_DAMAGE, Power, Rider};

/// The game's highest. Much past it the formula's least damage would outgrow every defence, so a script's stronger blow
/// scales the result instead.
const MAX_MULTIPLIER: i64 = 28;

/// One hit of a swing or an art, before any roll.
#[derive(Clone, Copy)]
struct Stroke<'a> {
    power: Power,
    gear: i64,
    art: Option<Token>,
    twist: Option<&'a HitModifier>,
    rider: Option<Rider>,
}

/// An attack in progress.
struct AttackState<'a> {
    attacker: ActorId,
    target: ActorId,
    /// The target's record, if it is a monster.
    target_monster: Option<&'a Monster>,
    total: i64,
    element: Element,
    /// No hit has reached the block test yet.
    opening: bool,
    /// A script's multiplier. Its blow cannot be blocked, and its striker need not stand.
    scripted: Option<i64>,
    /// The latest hit's rider, and whether that hit wounded. It waits, since a capture is drawn before the last one.
    rider: Option<(Rider, bool)>,
    /// Why the latest hit that did nothing did not.
    miss_reason: &'static str,
}

impl Retail {
    pub(super) fn attack(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        let (attacker, Some(target)) = (aimed.actor, aimed.single_target()) else { return Ok(()) };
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
            let (bank, worn) = (&self.content().arts[who], &self.prepared.loadouts[who].gear_attack);
            let twice = battle[attacker].passives().has(Passive::AttackTwice);
            for &token in aimed.steps.iter().chain(if twice { &aimed.steps[..] } else { &[] }) {
                if let Some(arrow) = Arrow::from_token(token) {
                    let stroke = Stroke {
                        power: self.prepared.loadouts[who].power(arrow),
                        gear: worn.of_swing(arrow),
                        art: None,
                        twist: None,
                        rider: None,
                    };
                    self.deal(battle, &mut attack, stroke)?;
                } else if let Some(clip) = bank.clip(token) {
                    let (art, twist) = (Some(clip.art), clip.twist.as_ref());
                    let rider = twist.and_then(|twist| twist.rider);
                    for &power in &clip.hits {
                        self.deal(battle, &mut attack, Stroke { power, gear: worn.of_art(), art, twist, rider })?;
                    }
                }
            }
        } else if let Some(monster) = self.monster(&battle[attacker]) {
            for swing in aimed.steps.iter().filter_map(|swing| monster.swings.get(usize::from(*swing))) {
                let rider = swing.status.map(|status| Rider { status, chance: None });
                for power in swing.power.iter() {
                    self.deal(battle, &mut attack, Stroke { power, gear: 0, art: None, twist: None, rider })?;
                }
            }
        }
        self.conclude(battle, attack).map(drop)
    }

    /// An attack of these hits, which a spell makes.
    pub(super) fn strike_with(
        &self,
        battle: &mut Battle,
        attacker: ActorId,
        target: ActorId,
        hits: impl Iterator<Item = Power>,
    ) -> FaultResult {
        let mut attack = self.open_attack(battle, attacker, target);
        for power in hits {
            self.deal(battle, &mut attack, Stroke { power, gear: 0, art: None, twist: None, rider: None })?;
        }
        self.conclude(battle, attack).map(drop)
    }

    /// One hit that cannot be blocked, at `multiplier` sixteenths. Gives the HP lost.
    pub(super) fn sure_hit(
        &self,
        battle: &mut Battle,
        attacker: ActorId,
        target: ActorId,
        multiplier: i64,
        element: Option<Element>,
    ) -> FaultResult<i64> {
        let mut attack = self.open_attack(battle, attacker, target);
        (attack.scripted, attack.element) = (Some(multiplier), element.unwrap_or(attack.element));
        self.deal(battle, &mut attack, Stroke { power: Power::U20, gear: 0, art: None, twist: None, rider: None })?;
        self.conclude(battle, attack)
    }

    fn open_attack(&self, battle: &Battle, attacker: ActorId, target: ActorId) -> AttackState<'_> {
        let (target_monster, element) = (self.monster(&battle[target]), battle[attacker].element());
        AttackState {
            attacker,
            target,
            target_monster,
            total: 0,
            element,
            opening: true,
            scripted: None,
            rider: None,
            miss_reason: "no effect",
        }
    }

    #[inline]
    fn deal(&self, battle: &mut Battle, attack: &mut AttackState, stroke: Stroke) -> FaultResult {
        let (source, target) = (attack.attacker, attack.target);
        if let Some((rider, wound)) = attack.rider.take() {
            afflict::ride(battle, target, rider, wound)?;
        }
        let (attacker, defender) = (battle[source].fighter(), battle[target].fighter());
        if !(battle.is_acting(source) || attack.scripted.is_some()) || !defender.is_living() {
            return Ok(());
        }
        if attacker.hero
            && !stroke.power.reaches(attack.target_monster.map_or(Height::Normal, |monster| monster.height))
        {
            attack.miss_reason = "out of reach";
            explain!(battle, target, |battle| format!("{} is out of reach", self.stroke_name(battle, source, &stroke)));
            return Ok(());
        }
        let own_element = if attack.scripted.is_some() { attack.element } else { battle[source].element() };
        let their_element = battle[target].element();
        let affinity = self.content().affinity(own_element, their_element);
        let opening = std::mem::take(&mut attack.opening);
        let mut blow = Blow::new(stroke.power, stroke.art.is_some(), stroke.gear, affinity, opening);
        blow.multiplier = attack.scripted.map_or(blow.multiplier, |multiplier| multiplier.min(MAX_MULTIPLIER));
        let may_block = attack.scripted.is_none()
            && attack.target_monster.is_none_or(|monster| monster.blocks)
            && attack.total < defender.hp;
        let blocked = may_block && melee::blocks(battle.dice(), &blow, &attacker, &defender);
        if blocked && !attacker.passives.has(Passive::GuardAttack) {
            attack.miss_reason = "blocked";
            explain!(battle, target, |battle| format!("{} is blocked", self.stroke_name(battle, source, &stroke)));
            return Ok(());
        }

        let running_safely = Command::Run.is_on(&battle[target]) && seat::party_has(battle).has(Passive::SafeEscape);
        let braced = defender.spirit || running_safely;
        let rolls = melee::strike(battle.dice(), &blow, &attacker, &defender, braced);
        let guarded =
            if attacker.hero { rolls.margin() } else { magic::guarded(rolls.margin(), own_element, defender.passives) };
        let shielded = if !defender.hero && self.is_shield_up(battle) { guarded / 2 } else { guarded };
        let scaled = attack.scripted.map_or(shielded, |multiplier| shielded * multiplier / blow.multiplier);
        let plain = if blocked { scaled.min(MAX_DAMAGE) / 4 } else { scaled.min(MAX_DAMAGE) };
        let element = stroke.twist.and_then(|twist| twist.element);
        let amount = stroke.twist.map_or(plain, |twist| {
            let affinity = element.map_or(100, |element| self.content().affinity(element, their_element));
            (plain * twist.damage_pct / 100 * affinity / 100).min(MAX_DAMAGE)
        });
        let scripted = attack.scripted;
        explain!(battle, target, |battle| {
            let (attacker, defender) = (battle[source].fighter(), battle[target].fighter());
            let name =
                scripted.map_or_else(|| self.stroke_name(battle, source, &stroke), |_| "a script's strike".into());
            let mut text = name + ": " + &terms(&blow, &attacker, &defender, braced, rolls);
            let through_block = if blocked { "through a block" } else { "capped" };
            let steps = [
                (rolls.margin(), guarded, "element guard"),
                (guarded, shielded, "Mystic Shield"),
                (shielded, scaled, "the rest of its power"),
                (scaled, plain, through_block),
                (plain, amount, "the art's own percent and element"),
            ];
            text.extend(steps.iter().filter(|(from, to, _)| from != to).map(|(_, to, why)| format!("; {why}: {to}")));
            text
        });

        let struck = element.unwrap_or(own_element);
        let hit = Hit { element: Some(struck as u8), ..battle.hit(Some(source), target, amount, HitKind::Attack) };
        if let Some(amount) = afflict::land(battle, hit)? {
            attack.total = (attack.total + amount).min(MAX_POINTS);
            attack.element = element.unwrap_or(attack.element);
            attack.rider = stroke.rider.map(|rider| (rider, amount > 0 && attack.total < battle[target].hp));
        }
        Ok(())
    }

    /// Takes the total from the target's HP, with the capture and the steal that a hero's killing blow may bring.
    fn conclude(&self, battle: &mut Battle, attack: AttackState) -> FaultResult<i64> {
        let AttackState { attacker, target, total, .. } = attack;
        let lethal = battle[attacker].side == Side::Party && battle[target].living() && total >= battle[target].hp;
        let target_monster = attack.target_monster.filter(|_| lethal);
        let passives = battle[attacker].passives();
        let seru: Option<Seru> = target_monster
            .and_then(|monster| monster.seru)
            .filter(|seru| spoils::captures(battle.dice(), seru.chance, passives));
        if let Some((rider, wound)) = attack.rider {
            afflict::ride(battle, target, rider, wound)?;
        }
        if total == 0 {
            battle.miss(attacker, target, attack.miss_reason);
        }
        let hit = battle.hit(Some(attacker), target, total, HitKind::Attack);
        let lost = battle.take_hp(Hit { element: Some(attack.element as u8), ..hit })?;
        if let Some(monster) = target_monster.filter(|_| battle[target].hp == 0) {
            if let Some(seru) = seru {
                self.capture(battle, attacker, target, seru.spell);
            }
            if battle[target].stats[seat::LOOT] == 0 && !self.memory.borrow().bee_ambush {
                self.steal(battle, attacker, monster);
            }
        }
        Ok(lost)
    }

    fn stroke_name(&self, battle: &Battle, attacker: ActorId, stroke: &Stroke) -> String {
        let art = battle[attacker].who().zip(stroke.art).and_then(|(who, art)| self.content().arts[who].art(art));
        format!("{} {}", art.map_or("swing", |art| &art.label.name), stroke.power)
    }
}

/// How a blow came to its margin.
fn terms(blow: &Blow, attacker: &Fighter, defender: &Fighter, braced: bool, rolls: OpposedRolls) -> String {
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
