//! A monster's own turn: its choice, the flee test, its script, and the turn away from recent targets.

use arrayvec::ArrayVec;
use serde_json::{Value, json};

use super::aim::{IntendedTarget, aim_confused_hero, draw_swings};
use super::seat::{self, MONSTER_SEATS, PARTY_SEATS, RetailActor};
use super::{Retail, afflict};
use crate::battle::{
    self, Action, ActionKind, Actor, ActorId, AimedAction, Battle, FaultResult, Fields, Hook, Quantity, Side,
};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::content::Monster;
use crate::games::legaia::rules::formula::ai::{Aim, Chooser, Habit, SpellSlot};
use crate::games::legaia::rules::formula::escape;
use crate::games::legaia::rules::monster_script::{self, Chosen, HeroView, Pick, ScriptState, Situation};
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{Shape, SpellId, Status};

const SPELL_SLOTS: usize = 3;
const TETSU: u8 = 79;
const MAX_PHASE: f64 = 255.0;

/// A monster's action and target while its turn is being decided. Each step may replace either.
struct Plan<'a> {
    aimed: &'a mut AimedAction,
    aim: Aim,
}

impl Plan<'_> {
    fn chosen(&self) -> Chosen {
        match self.aimed.action.kind {
            ActionKind::Spell => Chosen::Spell,
            action_kinds::ESCAPE => Chosen::Flee,
            _ => Chosen::Attack,
        }
    }
}

impl Retail {
    /// Chooses for an actor that has no order and no action from a pack. Returns `false` if the actor loses its turn.
    pub(super) fn unscripted_action(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool> {
        let id = aimed.actor;
        aimed.switch_to(Action::new(action_kinds::AUTO_ATTACK, 0));
        let Some(monster) = self.monster(&battle[id]) else {
            // A hero acts without an order only when charmed or Confused.
            if battle[id].is_charmed {
                return Ok(self.aim_action(battle, aimed).unwrap_or(false));
            }
            return Ok(battle[id].has(Status::Confuse.into()) && aim_confused_hero(battle, aimed));
        };
        let mut plan = self.choose_plan(battle, aimed, monster);
        let script_action = self.run_script(battle, monster, &mut plan)?;
        if !battle.is_acting(id) {
            return Ok(false);
        }
        if let Some(action) = script_action
            && !self.adopt(battle, monster, &mut plan, action)
        {
            // No retail script picks such an action, so it is aimed as a pack's action is.
            let mut replacement = AimedAction::untargeted(id, action);
            let aiming = if battle[id].has(Status::Numb.into()) {
                Ok(false)
            } else if action.kind == ActionKind::Move {
                Ok(battle.aim(&mut replacement)?)
            } else {
                self.aim_action(battle, &mut replacement)
            };
            if let Ok(is_aimed) = aiming {
                *plan.aimed = replacement;
                return Ok(is_aimed);
            }
            battle.explain_choice(id, |_| "it has no such swing or spell, so the choice stands");
        }
        if monster.base == TETSU && battle[id].seat == 0 && battle.round() == 2 {
            battle.explain_choice(id, |_| "Tetsu always passes in round 2".to_owned());
            plan.aimed.switch_to(Action::WAIT);
        }
        self.avoid_recent_targets(battle, &mut plan);
        if battle[id].has(Status::Numb.into()) {
            return Ok(false);
        }
        if matches!(plan.aimed.action.kind, action_kinds::ESCAPE | ActionKind::Wait) {
            return Ok(true);
        }
        let intended = match plan.aim {
            Aim::Hero(_) => seated_at(battle, plan.aim).map(IntendedTarget::Foe),
            Aim::Monster(_) => seated_at(battle, plan.aim).map(IntendedTarget::Friend),
            Aim::Party => Some(IntendedTarget::Foes(Side::Party)),
            Aim::Monsters => Some(IntendedTarget::Friends(Side::Monsters)),
        };
        let Some(intended) = intended else { return Ok(false) };
        Ok(self.settle_targets(battle, plan.aimed, intended))
    }

    fn avoid_recent_targets(&self, battle: &mut Battle, plan: &mut Plan) {
        let action = &plan.aimed.action;
        let spell = if action.kind == ActionKind::Spell { self.spell_of(action) } else { None };
        let retail_spell = spell.map(|spell| spell.base);
        let party_size = battle.seats(Side::Party).len();
        plan.aim = self.memory.borrow_mut().recent.steer(battle.dice(), plan.aim, retail_spell, party_size);
    }

    /// The choice that every monster makes before its script runs: an attack with its swings, a spell, or flight.
    fn choose_plan<'a>(&self, battle: &mut Battle, aimed: &'a mut AimedAction, monster: &Monster) -> Plan<'a> {
        let id = aimed.actor;
        let actor = &battle[id];
        let mut spell_ids = ArrayVec::<SpellId, SPELL_SLOTS>::new();
        let mut slots = ArrayVec::<SpellSlot, SPELL_SLOTS>::new();
        for &spell_id in &monster.spells {
            if let Some(spell) = self.content().spells.get(spell_id)
                && !slots.is_full()
            {
                spell_ids.push(spell_id);
                slots.push(SpellSlot { target: spell.target, heals: spell.heals(), mp: spell.mp });
            }
        }
        let mut monsters = ArrayVec::<(i64, i64), MONSTER_SEATS>::new();
        for &ally in battle.seats(Side::Monsters).iter().take(MONSTER_SEATS) {
            let fighter = battle[ally].fighter();
            monsters.push((fighter.hp, fighter.max_hp));
        }
        let chooser = Chooser {
            spells: &slots,
            blanks: usize::from(monster.blank_slots).min(SPELL_SLOTS - slots.len()),
            habit: Habit::of(monster.base, battle.round()),
            cast_clips: monster.cast_clips.into(),
            mp: actor.mp,
            party_size: battle.seats(Side::Party).len(),
            monsters: &monsters,
            own: actor.seat,
        };
        let choice = chooser.choose(battle.dice());

        if let Some(slot) = choice.spell {
            aimed.action = Action::spell(spell_ids[slot].into());
            aimed.cost = slots[slot].mp;
        } else {
            draw_swings(battle, monster, aimed);
        }
        if self.wants_to_flee(battle, id) {
            battle.explain_choice(id, |_| "the retail AI finds the party too strong".to_owned());
            aimed.switch_to(Action::new(action_kinds::ESCAPE, 0));
        } else {
            battle.explain_choice(id, |_| chooser.explained());
        }
        Plan { aimed, aim: choice.aim }
    }

    fn wants_to_flee(&self, battle: &mut Battle, id: ActorId) -> bool {
        // The formula reads the battle while it draws, so it draws from a copy of the dice.
        let mut dice = *battle.dice();
        let no_escape = seat::party_passives(battle).has(Passive::NoEscape);
        let stays = self.is_scripted() || self.memory.borrow().bee_ambush;
        let flees = escape::monster_flees(&mut dice, &battle[id].fighter(), seat::fighters(battle), no_escape, stays);
        *battle.dice() = dice;
        flees
    }

    /// Runs the pack's `on_choice` hook if the monster has one, and otherwise its retail script.
    /// Returns the action that replaces the plan's, if the script picks one.
    fn run_script(&self, battle: &mut Battle, monster: &Monster, plan: &mut Plan) -> FaultResult<Option<Action>> {
        let id = plan.aimed.actor;
        let shield = self.is_shield_up(battle);
        let mut party = ArrayVec::<HeroView, PARTY_SEATS>::new();
        for &hero in battle.seats(Side::Party).iter().take(PARTY_SEATS) {
            let hero = &battle[hero];
            party.push(HeroView { hp: hero.hp, mp: hero.mp, statuses: hero.ailments(), waiting: hero.is_waiting() });
        }
        let actor = &battle[id];
        let situation = Situation {
            monster: monster.base,
            seat: actor.seat,
            monster_seats: battle.seats(Side::Monsters).len(),
            hp: actor.hp,
            max_hp: actor.max_hp,
            mp: actor.mp,
            confused: actor.has(Status::Confuse.into()),
            round: battle.round(),
            chosen: plan.chosen(),
            loot: actor.stats[seat::LOOT] != 0,
            shield,
            party: &party,
        };
        let mut state = ScriptState {
            latch: actor.stats[seat::LATCH] != 0,
            phase: self.memory.borrow().phase,
            charged: self.memory.borrow().charged,
            ap: actor.stats[seat::AP],
            one_swing: false,
        };

        let action = if battle.wants(id, Hook::OnChoice) {
            ask_hook(battle, id, &situation, &mut state)?
        } else if let Some((line, pick)) = situation.decide(battle.dice(), &mut state) {
            battle.explain_choice(id, |_| monster_script::cite(monster.base, line));
            afflict::set(battle, id, Quantity::Stat(seat::AP as u8), state.ap)?;
            pick.map(|pick| as_action(battle, pick))
        } else {
            None
        };
        battle[id].stats[seat::LATCH] = state.latch.into();
        let mut memory = self.memory.borrow_mut();
        memory.phase = state.phase;
        memory.charged = state.charged;
        if state.one_swing {
            plan.aimed.steps.truncate(1);
        }
        Ok(action)
    }

    /// Puts a script's pass, attack or spell into the plan. Returns `false`, and leaves the plan, for any other action.
    /// The spell needs no MP, and Curse does not stop it.
    fn adopt(&self, battle: &mut Battle, monster: &Monster, plan: &mut Plan, action: Action) -> bool {
        let id = plan.aimed.actor;
        let shape = match action.kind {
            ActionKind::Wait => {
                plan.aimed.switch_to(Action::WAIT);
                return true;
            }
            action_kinds::AUTO_ATTACK => {
                if plan.chosen() != Chosen::Attack {
                    plan.aimed.switch_to(Action::new(action.kind, 0));
                    draw_swings(battle, monster, plan.aimed);
                }
                Shape::OneEnemy
            }
            ActionKind::Spell if let Some(spell) = self.spell_of(&action) => {
                plan.aimed.switch_to(Action { aim: battle::Aim::Open, ..action });
                plan.aimed.cost = self.mp_cost(&battle[id], spell, &action);
                spell.target
            }
            _ => return false,
        };
        let target = match action.aim {
            battle::Aim::At(target) => Some(target),
            battle::Aim::By(rule) if shape == Shape::OneEnemy => battle.pick(Side::Party, rule),
            _ => None,
        };
        plan.aim = match (target, shape) {
            (Some(target), _) => aim_at(&battle[target], shape),
            (None, Shape::OneEnemy) => plan.aim,
            (None, Shape::AllEnemies) => Aim::Party,
            (None, Shape::AllAllies) => Aim::Monsters,
            (None, Shape::OneAlly | Shape::Caster) => Aim::Monster(battle[id].seat),
        };
        true
    }
}

/// The seat of `target`, or its whole side if the action reaches a group.
fn aim_at(target: &Actor, shape: Shape) -> Aim {
    match target.side {
        Side::Party if shape.is_group() => Aim::Party,
        Side::Party => Aim::Hero(target.seat),
        Side::Monsters if shape.is_group() => Aim::Monsters,
        Side::Monsters => Aim::Monster(target.seat),
    }
}

fn seated_at(battle: &Battle, aim: Aim) -> Option<ActorId> {
    match aim {
        Aim::Hero(seat) => battle.seats(Side::Party).get(seat).copied(),
        Aim::Monster(seat) => battle.seats(Side::Monsters).get(seat).copied(),
        Aim::Party | Aim::Monsters => None,
    }
}

/// A retail script's pick as the action that its ejected Lua would return, so that the two play alike.
fn as_action(battle: &Battle, pick: Pick) -> Action {
    let (action, aim) = match pick {
        Pick::Spell(spell, aim) => (Action::spell(spell.into()), aim),
        Pick::Attack(aim) => (Action::new(action_kinds::AUTO_ATTACK, 0), aim),
        Pick::Pass => (Action::WAIT, None),
    };
    match aim.and_then(|aim| seated_at(battle, aim)) {
        Some(target) => action.at(target),
        None => action,
    }
}

/// Calls `on_choice` with the `turn` table, and copies the fields that the hook may change back into `state`.
#[cold]
fn ask_hook(
    battle: &mut Battle,
    id: ActorId,
    situation: &Situation,
    state: &mut ScriptState,
) -> FaultResult<Option<Action>> {
    let seats = |side| -> Value { battle.seats(side).iter().map(|actor| battle.actor_value(*actor)).collect() };
    let mut waiting = Fields::new();
    for &hero in battle.seats(Side::Party) {
        waiting.insert(battle.id(hero), battle[hero].is_waiting().into());
    }
    let choice = match situation.chosen {
        Chosen::Attack => "attack",
        Chosen::Spell => "spell",
        Chosen::Flee => "flee",
    };
    let facts = json!({
        "choice": choice,
        "party": seats(Side::Party),
        "monsters": seats(Side::Monsters),
        "waiting": waiting,
        "loot": situation.loot,
        "shield": situation.shield,
    });
    let mut writable =
        json!({ "latch": state.latch, "phase": state.phase, "charged": state.charged, "one_swing": false });
    let action = battle.review_choice(id, &facts, &mut writable)?;
    state.latch = writable["latch"] == true;
    state.charged = writable["charged"] == true;
    state.one_swing = writable["one_swing"] == true;
    state.phase = writable["phase"].as_f64().unwrap_or(0.0).clamp(0.0, MAX_PHASE) as i64;
    Ok(action)
}
