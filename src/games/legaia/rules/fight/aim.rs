//! From an order or a script's action to an action with its targets and steps.

use super::Retail;
use super::seat::RetailActor;
use crate::battle::{Action, ActionKind, Actor, ActorId, Aim, AimedAction, Battle, Side, Steps, TargetRule};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::arrows::{Arrow, Arrows};
use crate::games::legaia::rules::content::{Effect, Item, Monster, Spell};
use crate::games::legaia::rules::formula::ai;
use crate::games::legaia::rules::formula::gauges;
use crate::games::legaia::rules::one_off::{BLAZING_SLASH, MEGATON_PRESS, PLASMA_STRIKE};
use crate::games::legaia::rules::terms::{Shape, Stat, Status};

/// The actor has no such swing, spell or command.
pub(super) struct NoSuchAction;

/// `Ok(true)` if the action is ready to perform, and `Ok(false)` if the actor loses its turn.
type Aiming = Result<bool, NoSuchAction>;

/// Whom the actor means to hit or help. A fallen target or confusion may still change the real targets.
#[derive(Clone, Copy)]
pub(super) enum IntendedTarget {
    /// If this actor cannot be hit, another of its side is drawn.
    Foe(ActorId),
    Friend(ActorId),
    Foes(Side),
    Friends(Side),
}

impl Retail {
    pub(in crate::games::legaia::rules) fn spell_of(&self, action: &Action) -> Option<&Spell> {
        self.content().spells.get(action.subject.try_into().ok()?)
    }

    pub(in crate::games::legaia::rules) fn item_of(&self, action: &Action) -> Option<&Item> {
        self.content().items.get(action.subject.try_into().ok()?)
    }

    /// Whom an action reaches; none for one that needs no target, or names nothing real.
    pub(super) fn shape_of(&self, action: &Action) -> Option<Shape> {
        match action.kind {
            ActionKind::Attack | action_kinds::AUTO_ATTACK | action_kinds::ARTS => Some(Shape::OneEnemy),
            ActionKind::Spell => self.spell_of(action).map(|spell| spell.target),
            action_kinds::ITEM => self.content().item_shape(self.item_of(action)?),
            _ => None,
        }
    }

    pub(super) fn revives(&self, action: &Action) -> bool {
        action.kind == action_kinds::ITEM
            && self.item_of(action).is_some_and(|item| matches!(item.effect, Some(Effect::Revive { .. })))
    }

    pub(super) fn mp_cost(&self, caster: &Actor, spell: &Spell, action: &Action) -> i64 {
        if action.free { 0 } else { gauges::mp_cost(spell.mp, caster.passives()) }
    }

    /// How many different swings a monster has. A hero has none.
    pub(super) fn swing_count(&self, actor: &Actor) -> usize {
        self.monster(actor).map_or(0, |monster| monster.swings.len())
    }

    /// Gives the action its steps, its cost and its targets.
    pub(super) fn aim_action(&self, battle: &mut Battle, aimed: &mut AimedAction) -> Aiming {
        let id = aimed.actor;
        let action = &aimed.action;
        let actor = &battle[id];
        if actor.side == Side::Party && actor.has(Status::Confuse.into()) {
            return Ok(aim_confused_hero(battle, aimed));
        }
        let shape = match (action.kind, actor.who()) {
            (action_kinds::SPIRIT | action_kinds::ESCAPE, _) => return Ok(true),
            (action_kinds::ARTS, Some(who)) => {
                self.fill_queue(aimed, actor, who);
                Shape::OneEnemy
            }
            (ActionKind::Attack | action_kinds::AUTO_ATTACK, Some(who)) => {
                let subject = self.best_attack(actor, who).map_or(0, Arrows::packed);
                aimed.action = Action { kind: action_kinds::ARTS, subject, ..*action };
                return self.aim_action(battle, aimed);
            }
            (ActionKind::Attack, None) if (action.subject as usize) < self.swing_count(actor) => {
                aimed.steps = Steps::from_elem(action.subject as u8, ai::MAX_SWINGS.min(action.hits.into()));
                Shape::OneEnemy
            }
            (action_kinds::AUTO_ATTACK, None) if let Some(monster) = self.monster(actor) => {
                // The target is drawn before the swings.
                let Some(intended) = self.intended_target(battle, id, action, Shape::OneEnemy) else {
                    return Ok(false);
                };
                draw_swings(battle, monster, aimed);
                return Ok(self.settle_targets(battle, aimed, intended));
            }
            (ActionKind::Spell, who) if let Some(spell) = self.spell_of(action) => {
                aimed.cost = self.mp_cost(actor, spell, action);
                let is_cursed = actor.has(Status::Curse.into());
                if is_cursed || aimed.cost > actor.mp {
                    if who.is_none() {
                        return self.swing_instead(battle, aimed, spell);
                    }
                    report_lost_turn(battle, id, if is_cursed { "cursed" } else { "not enough MP" });
                    return Ok(false);
                }
                spell.target
            }
            (action_kinds::ITEM, who) if let Some(shape) = self.shape_of(action) => {
                if !battle.is_in_field && self.item_of(action).is_some_and(|item| item.is_only_for_field) {
                    return Err(NoSuchAction);
                }
                if who.is_some() && self.party.borrow().bag.count(action.subject as u16) == 0 {
                    report_lost_turn(battle, id, "none left");
                    return Ok(false);
                }
                shape
            }
            _ => return Err(NoSuchAction),
        };
        let Some(intended) = self.intended_target(battle, id, &aimed.action, shape) else { return Ok(false) };
        Ok(self.settle_targets(battle, aimed, intended))
    }

    /// A scripted spell that a monster cannot cast becomes its first swing.
    #[cold]
    fn swing_instead(&self, battle: &mut Battle, aimed: &mut AimedAction, spell: &Spell) -> Aiming {
        battle.explain_choice(aimed.actor, |_| format!("it cannot cast {}, so it swings", spell.label.name));
        let meant_for_a_friend = matches!(aimed.action.aim, Aim::At(_)) && !spell.target.is_hostile();
        let aim = if meant_for_a_friend { Aim::Open } else { aimed.action.aim };
        // Reports count the spell as failed, and the swing as no use of the listed move.
        battle.note_unplayed(aimed);
        let swing = Action { kind: ActionKind::Attack, subject: 0, hits: 1, free: false, ..aimed.action };
        aimed.switch_to(Action { aim, origin: None, ..swing });
        self.aim_action(battle, aimed)
    }

    /// `None` if the action's rule finds nobody to aim at.
    fn intended_target(
        &self,
        battle: &mut Battle,
        id: ActorId,
        action: &Action,
        shape: Shape,
    ) -> Option<IntendedTarget> {
        let own_side = battle[id].side;
        let enemy_side = own_side.opposite();
        Some(match (shape, action.aim) {
            (Shape::Caster, _) => IntendedTarget::Friend(id),
            (Shape::OneEnemy, Aim::At(target)) => IntendedTarget::Foe(target),
            (Shape::OneEnemy, Aim::By(rule)) => IntendedTarget::Foe(battle.pick(enemy_side, rule)?),
            (Shape::OneEnemy, Aim::Open) => IntendedTarget::Foe(battle.pick(enemy_side, TargetRule::Random)?),
            (Shape::AllEnemies, Aim::At(target)) => IntendedTarget::Foes(battle[target].side),
            (Shape::AllEnemies, _) => IntendedTarget::Foes(enemy_side),
            (Shape::AllAllies, Aim::At(target)) => IntendedTarget::Friends(battle[target].side),
            (Shape::AllAllies, _) => IntendedTarget::Friends(own_side),
            (Shape::OneAlly, Aim::At(target)) => IntendedTarget::Friend(target),
            (Shape::OneAlly, _) if self.revives(action) => {
                let fallen_ally = battle.seats(own_side).iter().copied().find(|ally| battle[*ally].hp == 0);
                IntendedTarget::Friend(fallen_ally.unwrap_or(id))
            }
            // A hero's target rule picks among its allies here. A monster's rule is for enemies, so it is ignored.
            (Shape::OneAlly, Aim::By(rule)) if own_side == Side::Party => {
                IntendedTarget::Friend(battle.pick(own_side, rule)?)
            }
            (Shape::OneAlly, _) => IntendedTarget::Friend(id),
        })
    }

    /// Fills in the action's real targets. Returns `false` if the actor loses its turn.
    pub(super) fn settle_targets(
        &self,
        battle: &mut Battle,
        aimed: &mut AimedAction,
        intended: IntendedTarget,
    ) -> bool {
        if battle[aimed.actor].is_charmed {
            return settle_charmed(battle, aimed, intended);
        }
        let Some(corrected) = self.corrected_target(battle, aimed, intended) else { return false };
        aimed.single = matches!(corrected, IntendedTarget::Foe(_) | IntendedTarget::Friend(_));
        match corrected {
            IntendedTarget::Foe(target) | IntendedTarget::Friend(target) => aimed.targets.push(target),
            IntendedTarget::Foes(side) => {
                let reachable = battle.seats(side).iter().copied().filter(|id| can_be_hit(&battle[*id]));
                aimed.targets.extend(reachable);
            }
            IntendedTarget::Friends(side) if self.revives(&aimed.action) => {
                aimed.targets.extend_from_slice(battle.seats(side))
            }
            IntendedTarget::Friends(side) => aimed.targets.extend(battle.living(side)),
        }
        true
    }

    /// Applies the game's corrections in the game's order: fallen targets, the counter draw, confusion and the duels.
    fn corrected_target(
        &self,
        battle: &mut Battle,
        aimed: &AimedAction,
        mut intended: IntendedTarget,
    ) -> Option<IntendedTarget> {
        let is_monster = battle[aimed.actor].side == Side::Monsters;
        if is_monster {
            intended = replace_fallen(battle, intended)?;
            if action_kinds::is_attack(aimed.action.kind) {
                let single_foe = if let IntendedTarget::Foe(target) = intended { Some(target) } else { None };
                self.draw_counter(battle, aimed.actor, single_foe);
            }
        }
        if battle[aimed.actor].has(Status::Confuse.into()) {
            let Some(mistaken) = confused_target(battle, aimed.actor, intended) else {
                report_lost_turn(battle, aimed.actor, "confused");
                return None;
            };
            intended = mistaken;
        }
        if is_monster && let Some(leader) = self.duel_target(battle, &aimed.action) {
            intended = IntendedTarget::Foe(leader);
        }
        replace_fallen(battle, intended)
    }

    /// The Delilas' specials strike the first hero, whatever their target.
    fn duel_target(&self, battle: &Battle, action: &Action) -> Option<ActorId> {
        if action.kind != ActionKind::Spell {
            return None;
        }
        if !matches!(self.spell_of(action)?.base, BLAZING_SLASH | MEGATON_PRESS | PLASMA_STRIKE) {
            return None;
        }
        let leader = *battle.seats(Side::Party).first()?;
        if can_be_hit(&battle[leader]) { Some(leader) } else { None }
    }
}

/// A charmed actor's target was chosen as if it still fought for its own side, so the kernel aims the action again.
#[cold]
fn settle_charmed(battle: &mut Battle, aimed: &mut AimedAction, intended: IntendedTarget) -> bool {
    let reach = battle.reach(&aimed.action);
    let ordered_aim = aimed.action.aim;
    if let IntendedTarget::Foe(target) | IntendedTarget::Friend(target) = intended {
        aimed.action.aim = Aim::At(target);
    }
    let is_aimed = battle.aim_within(aimed, reach);
    aimed.action.aim = ordered_aim;
    if !is_aimed {
        report_lost_turn(battle, aimed.actor, "no target");
    }
    is_aimed
}

fn replace_fallen(battle: &mut Battle, intended: IntendedTarget) -> Option<IntendedTarget> {
    match intended {
        IntendedTarget::Foe(target) if !can_be_hit(&battle[target]) => {
            draw_target(battle, battle[target].side).map(IntendedTarget::Foe)
        }
        _ => Some(intended),
    }
}

#[cold]
fn report_lost_turn(battle: &mut Battle, id: ActorId, reason: &'static str) {
    battle.miss(id, id, reason);
}

pub(super) fn draw_swings(battle: &mut Battle, monster: &Monster, aimed: &mut AimedAction) {
    let gauge = battle[aimed.actor].stat(Stat::Agility);
    let swings = &monster.swings;
    aimed.steps.extend(ai::swings(battle.dice(), gauge, swings.len(), |swing| swings[swing].cost.into()));
}

pub(super) fn can_be_hit(actor: &Actor) -> bool {
    actor.living() && actor.targetable
}

/// Draws seats of `side` until one can be hit.
#[cold]
fn draw_target(battle: &mut Battle, side: Side) -> Option<ActorId> {
    if !battle.seats(side).iter().any(|id| can_be_hit(&battle[*id])) {
        return None;
    }
    loop {
        let seat = battle.roll(battle.seats(side).len() as i64);
        let id = battle.seats(side)[seat as usize];
        if can_be_hit(&battle[id]) {
            return Some(id);
        }
    }
}

/// A Confused monster's action goes to the other side. `None` if the monster loses its turn instead.
#[cold]
fn confused_target(battle: &mut Battle, id: ActorId, intended: IntendedTarget) -> Option<IntendedTarget> {
    match intended {
        IntendedTarget::Foe(target) | IntendedTarget::Friend(target) => {
            let drawn = draw_target(battle, battle[target].side.opposite())?;
            if drawn == id { None } else { Some(IntendedTarget::Friend(drawn)) }
        }
        // An action on a whole side is lost two times in three.
        IntendedTarget::Foes(_) | IntendedTarget::Friends(_) if battle.roll(3) != 0 => None,
        IntendedTarget::Foes(side) => Some(IntendedTarget::Foes(side.opposite())),
        IntendedTarget::Friends(side) => Some(IntendedTarget::Friends(side.opposite())),
    }
}

/// A Confused hero swings twice at a random ally. Returns `false` if the hero draws itself, and so loses its turn.
#[cold]
pub(super) fn aim_confused_hero(battle: &mut Battle, aimed: &mut AimedAction) -> bool {
    let id = aimed.actor;
    let Some(target) = draw_target(battle, Side::Party).filter(|ally| *ally != id) else {
        report_lost_turn(battle, id, "confused");
        return false;
    };
    let arrows: Arrows = (0..2).map(|_| if battle.roll(2) == 0 { Arrow::Left } else { Arrow::Right }).collect();
    *aimed = AimedAction::on(id, Action::new(action_kinds::ARTS, arrows.packed()), target);
    aimed.steps.extend(arrows.iter().map(Arrow::token));
    true
}
