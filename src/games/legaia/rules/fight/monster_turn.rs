//! A monster's own turn: its choice, the flee test, its script, and the turn away from recent targets.

use arrayvec::ArrayVec;
use serde_json::{Value, json};

use super::aim::{Mark, draw_swings, flail};
use super::seat::{self, MONSTER_SEATS, PARTY_SEATS, Seated};
use super::{Retail, afflict};
use crate::battle::{
    self, Action, ActionKind, ActorId, AimedAction, Battle, FaultResult, Fields, Hook, Quantity, Side,
};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::content::Monster;
use crate::games::legaia::rules::formula::ai::{Aim, Chooser, Habit, SpellSlot};
use crate::games::legaia::rules::formula::escape;
use crate::games::legaia::rules::monster_script::{self, Chosen, HeroView, Notes, Pick, Situation};
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{Shape, Status};

const SPELL_SLOTS: usize = 3;
const TETSU: u8 = 79;
const MAX_PHASE: f64 = 255.0;

/// An action, and the target that stands for it so far.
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
    /// Makes `aimed` what its actor does with no pack's action and no order. `false` loses the turn.
    pub(super) fn unscripted_action(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool> {
        let id = aimed.actor;
        aimed.switch_to(Action::new(action_kinds::AUTO_ATTACK, 0));
        let Some(monster) = self.monster(&battle[id]) else {
            if battle[id].is_charmed {
                return Ok(self.aim_action(battle, aimed).unwrap_or(false));
            }
            return Ok(battle[id].has(Status::Confuse.into()) && flail(battle, aimed));
        };
        let mut plan = self.choose_plan(battle, aimed, monster);
        let scripted = self.run_script(battle, monster, &mut plan)?;
        if !battle.is_acting(id) {
            return Ok(false);
        }
        if let Some(other) = scripted.filter(|action| !self.adopt(battle, monster, &mut plan, *action)) {
            let mut other = AimedAction::untargeted(id, other);
            let is_aimed = match other.action.kind {
                _ if battle[id].has(Status::Numb.into()) => Some(false),
                ActionKind::Move => Some(battle.aim(&mut other)?),
                _ => self.aim_action(battle, &mut other).ok(),
            };
            if let Some(is_aimed) = is_aimed {
                *plan.aimed = other;
                return Ok(is_aimed);
            }
            battle.explain_choice(id, |_| "it has no such swing or spell, so the choice stands".into());
        }
        if monster.base == TETSU && battle[id].seat == 0 && battle.round() == 2 {
            battle.explain_choice(id, |_| "Tetsu always passes in round 2".to_owned());
            plan.aimed.switch_to(Action::WAIT);
        }
        let spell = self.spell_of(&plan.aimed.action).filter(|_| plan.aimed.action.kind == ActionKind::Spell);
        let (spell, party_size) = (spell.map(|spell| spell.base), battle.seats(Side::Party).len());
        plan.aim = self.memory.borrow_mut().recent.steer(battle.dice(), plan.aim, spell, party_size);
        if battle[id].has(Status::Numb.into()) {
            return Ok(false);
        }
        if matches!(plan.aimed.action.kind, action_kinds::ESCAPE | ActionKind::Wait) {
            return Ok(true);
        }
        let mark = match plan.aim {
            Aim::Hero(_) => seated_at(battle, plan.aim).map(Mark::Foe),
            Aim::Monster(_) => seated_at(battle, plan.aim).map(Mark::Friend),
            Aim::Party => Some(Mark::Foes(Side::Party)),
            Aim::Monsters => Some(Mark::Friends(Side::Monsters)),
        };
        Ok(mark.is_some_and(|mark| self.settle_targets(battle, plan.aimed, mark)))
    }

    /// The choice that every monster makes, with its swings and the flee test.
    fn choose_plan<'a>(&self, battle: &mut Battle, aimed: &'a mut AimedAction, monster: &Monster) -> Plan<'a> {
        let id = aimed.actor;
        let actor = &battle[id];
        let spells: ArrayVec<_, SPELL_SLOTS> = monster
            .spells
            .iter()
            .filter_map(|id| Some((*id, self.content().spells.get(*id)?)))
            .take(SPELL_SLOTS)
            .collect();
        let slots: ArrayVec<_, SPELL_SLOTS> = spells
            .iter()
            .map(|(_, spell)| SpellSlot { target: spell.target, heals: spell.heals(), mp: spell.mp })
            .collect();
        let vitals =
            battle.seats(Side::Monsters).iter().map(|id| battle[*id].fighter()).map(|seat| (seat.hp, seat.max_hp));
        let monsters: ArrayVec<_, MONSTER_SEATS> = vitals.take(MONSTER_SEATS).collect();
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

        match choice.spell.map(|slot| spells[slot]) {
            Some((spell, record)) => (aimed.action, aimed.cost) = (Action::spell(spell.into()), record.mp),
            None => draw_swings(battle, monster, aimed),
        }
        let plan = Plan { aimed, aim: choice.aim };
        if self.wants_to_flee(battle, id) {
            battle.explain_choice(id, |_| "the retail AI finds the party too strong".to_owned());
            plan.aimed.switch_to(Action::new(action_kinds::ESCAPE, 0));
        } else {
            battle.explain_choice(id, |_| chooser.explained());
        }
        plan
    }

    fn wants_to_flee(&self, battle: &mut Battle, id: ActorId) -> bool {
        let (mut dice, no_escape) = (*battle.dice(), seat::party_has(battle).has(Passive::NoEscape));
        let stays = self.is_scripted() || self.memory.borrow().bee_ambush;
        let flees = escape::monster_flees(&mut dice, &battle[id].fighter(), seat::fighters(battle), no_escape, stays);
        *battle.dice() = dice;
        flees
    }

    /// Plays the monster's lines of the table, or `on_choice` in their place. Gives the action that they pick.
    fn run_script(&self, battle: &mut Battle, monster: &Monster, plan: &mut Plan) -> FaultResult<Option<Action>> {
        let (id, shield) = (plan.aimed.actor, self.is_shield_up(battle));
        let party: ArrayVec<_, PARTY_SEATS> = (battle.seats(Side::Party).iter().map(|hero| &battle[*hero]))
            .map(|hero| HeroView { hp: hero.hp, mp: hero.mp, statuses: hero.ailments(), waiting: hero.is_waiting() })
            .take(PARTY_SEATS)
            .collect();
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
        let (phase, charged) = (self.memory.borrow().phase, self.memory.borrow().charged);
        let (latch, ap) = (actor.stats[seat::LATCH] != 0, actor.stats[seat::AP]);
        let mut notes = Notes { latch, phase, charged, ap, one_swing: false };

        let action = if battle.wants(id, Hook::OnChoice) {
            ask_hook(battle, id, &situation, &mut notes)?
        } else if let Some((line, pick)) = situation.decide(battle.dice(), &mut notes) {
            battle.explain_choice(id, |_| monster_script::cite(monster.base, line));
            afflict::set(battle, id, Quantity::Stat(seat::AP as u8), notes.ap)?;
            pick.map(|pick| as_action(battle, pick))
        } else {
            None
        };
        battle[id].stats[seat::LATCH] = notes.latch.into();
        let mut memory = self.memory.borrow_mut();
        (memory.phase, memory.charged) = (notes.phase, notes.charged);
        if notes.one_swing {
            plan.aimed.steps.truncate(1);
        }
        Ok(action)
    }

    /// Puts a script's pass, attack or spell in the choice's place; `false` for any other action.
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
        plan.aim = match (target.map(|target| (battle[target].side, battle[target].seat)), shape) {
            (Some((Side::Party, _)), _) if shape.is_group() => Aim::Party,
            (Some(_), _) if shape.is_group() => Aim::Monsters,
            (Some((Side::Party, seat)), _) => Aim::Hero(seat),
            (Some((_, seat)), _) => Aim::Monster(seat),
            (None, Shape::OneEnemy) => plan.aim,
            (None, Shape::AllEnemies) => Aim::Party,
            (None, Shape::AllAllies) => Aim::Monsters,
            (None, Shape::OneAlly | Shape::Caster) => Aim::Monster(battle[id].seat),
        };
        true
    }
}

fn seated_at(battle: &Battle, aim: Aim) -> Option<ActorId> {
    match aim {
        Aim::Hero(seat) => battle.seats(Side::Party).get(seat).copied(),
        Aim::Monster(seat) => battle.seats(Side::Monsters).get(seat).copied(),
        Aim::Party | Aim::Monsters => None,
    }
}

/// A line's pick as its Lua would return it, so that both take one path from here.
fn as_action(battle: &Battle, pick: Pick) -> Action {
    let (action, aim) = match pick {
        Pick::Spell(spell, aim) => (Action::spell(spell.into()), aim),
        Pick::Attack(aim) => (Action::new(action_kinds::AUTO_ATTACK, 0), aim),
        Pick::Pass => (Action::WAIT, None),
    };
    aim.and_then(|aim| seated_at(battle, aim)).map_or(action, |target| action.at(target))
}

#[cold]
fn ask_hook(battle: &mut Battle, id: ActorId, situation: &Situation, notes: &mut Notes) -> FaultResult<Option<Action>> {
    let seats = |side| Value::from_iter(battle.seats(side).iter().map(|actor| battle.actor_value(*actor)));
    let waiting = battle.seats(Side::Party).iter().map(|hero| (battle.id(*hero), battle[*hero].is_waiting().into()));
    let choice = match situation.chosen {
        Chosen::Attack => "attack",
        Chosen::Spell => "spell",
        Chosen::Flee => "flee",
    };
    let facts = json!({
        "choice": choice, "party": seats(Side::Party), "monsters": seats(Side::Monsters),
        "waiting": Fields::from_iter(waiting), "loot": situation.loot, "shield": situation.shield,
    });
    let mut kept = json!({ "latch": notes.latch, "phase": notes.phase, "charged": notes.charged, "one_swing": false });
    let action = battle.review_choice(id, &facts, &mut kept)?;
    [notes.latch, notes.charged, notes.one_swing] = ["latch", "charged", "one_swing"].map(|key| kept[key] == true);
    notes.phase = kept["phase"].as_f64().unwrap_or(0.0).clamp(0.0, MAX_PHASE) as i64;
    Ok(action)
}
