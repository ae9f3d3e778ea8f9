//! From an order or a script's action to an action with its targets and steps.

use rustc_hash::FxHashMap;

use super::Retail;
use super::seat::{self, Seated};
use crate::battle::{
    Action, ActionKind, Actor, ActorId, Aim, AimedAction, Battle, Correction, Side, Steps, TargetRule,
};
use crate::retail::action_kinds;
use crate::retail::arrows::{Arrow, Arrows, Limbs};
use crate::retail::arts::{ArtSet, Queue};
use crate::retail::content::{Effect, Item, Monster, Spell};
use crate::retail::formula::ai;
use crate::retail::formula::gauges;
use crate::retail::one_off::{BLAZING_SLASH, MEGATON_PRESS, PLASMA_STRIKE};
use crate::retail::terms::{Shape, Stat, Status, Who};

/// A queue that is longer than this is cut short.
const MAX_STEPS: usize = 96;
const MAX_QUEUES_KEPT: usize = 4096;

/// By the hero, its arrows, its rotten limbs and its AP: the arts that it knew, and the steps and cost that came of it.
pub(super) type Queues = FxHashMap<(Who, u32, Limbs, i64), (ArtSet, Steps, i64)>;

/// The actor has no such swing, spell or command.
pub(super) struct NoSuchAction;

/// `None` loses the turn.
type Aiming = Result<Option<AimedAction>, NoSuchAction>;

/// Whom an action is for, before the fallen and confusion have their say.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// Replaced by another of its side if it cannot be hit.
    Foe(ActorId),
    Friend(ActorId),
    Foes(Side),
    Friends(Side),
}

impl Retail {
    pub(in crate::retail) fn spell_of(&self, action: &Action) -> Option<&Spell> {
        self.content().spells.get(action.subject.try_into().ok()?)
    }

    pub(in crate::retail) fn item_of(&self, action: &Action) -> Option<&Item> {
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

    /// The queue that `arrows` make for a hero as it now is.
    pub(super) fn queue(&self, hero: &Actor, who: Who, mut arrows: Arrows) -> Queue {
        let rotten = hero.rotten();
        if rotten != 0 {
            arrows = arrows.iter().filter(|arrow| arrow.limb() & rotten == 0).collect();
        }
        let known = self.party.borrow().hero(who).map(|hero| hero.arts).unwrap_or_default();
        self.content().arts[who].queue(arrows, &self.prepared.loadouts[who].performer(known, hero.stats[seat::AP]))
    }

    /// Gives a hero's attack its steps and its cost in AP.
    pub(super) fn fill_queue(&self, aimed: &mut AimedAction, hero: &Actor, who: Who) {
        let known = self.party.borrow().hero(who).map(|hero| hero.arts).unwrap_or_default();
        let (key, mut queues) =
            ((who, aimed.action.subject, hero.rotten(), hero.stats[seat::AP]), self.prepared.queues.borrow_mut());
        if queues.len() >= MAX_QUEUES_KEPT {
            queues.clear();
        }
        let make = || {
            let queue = self.queue(hero, who, Arrows::unpacked(aimed.action.subject));
            (known, Steps::from_slice(&queue.tokens[..queue.tokens.len().min(MAX_STEPS)]), queue.ap_cost)
        };
        let kept = queues.entry(key).or_insert_with(make);
        if kept.0 != known {
            *kept = make();
        }
        aimed.steps.extend_from_slice(&kept.1);
        aimed.cost = kept.2;
    }

    pub(super) fn action_of(&self, battle: &mut Battle, id: ActorId, action: Action) -> Aiming {
        let actor = &battle[id];
        if actor.side == Side::Party && actor.has(Status::Confuse.into()) {
            return Ok(flail(battle, id));
        }
        let mut aimed = AimedAction::untargeted(id, action);
        match (action.kind, actor.who(), self.monster(actor)) {
            (action_kinds::SPIRIT | action_kinds::ESCAPE, ..) => return Ok(Some(aimed)),
            (action_kinds::ARTS, Some(who), _) => self.fill_queue(&mut aimed, actor, who),
            (ActionKind::Attack | action_kinds::AUTO_ATTACK, Some(who), _) => {
                let subject = self.best_attack(actor, who).map_or(0, Arrows::packed);
                return self.action_of(battle, id, Action { kind: action_kinds::ARTS, subject, ..action });
            }
            (ActionKind::Attack, _, Some(monster)) if (action.subject as usize) < monster.swings.len() => {
                aimed.steps.extend(std::iter::repeat_n(action.subject as u8, action.hits.into()).take(ai::MAX_SWINGS));
            }
            (action_kinds::AUTO_ATTACK, _, Some(monster)) => {
                let Some(mark) = self.mark(battle, id, &action, Shape::OneEnemy) else { return Ok(None) };
                draw_swings(battle, monster, &mut aimed);
                return Ok(self.settle_targets(battle, aimed, mark));
            }
            (ActionKind::Spell, who, _) if let Some(spell) = self.spell_of(&action) => {
                aimed.cost = self.mp_cost(actor, spell, &action);
                let cursed = actor.has(Status::Curse.into());
                match (cursed || aimed.cost > actor.mp, who) {
                    (false, _) => {}
                    (true, Some(_)) => return Ok(fail(battle, id, if cursed { "cursed" } else { "not enough MP" })),
                    (true, None) => return self.swing_instead(battle, id, action, spell),
                }
            }
            (action_kinds::ITEM, who, _) if self.shape_of(&action).is_some() => {
                if who.is_some() && self.party.borrow().bag.count(action.subject as u16) == 0 {
                    return Ok(fail(battle, id, "none left"));
                }
            }
            _ => return Err(NoSuchAction),
        }
        let mark = self.shape_of(&action).and_then(|shape| self.mark(battle, id, &action, shape));
        Ok(mark.and_then(|mark| self.settle_targets(battle, aimed, mark)))
    }

    /// A scripted spell that a monster cannot cast becomes its first swing.
    fn swing_instead(&self, battle: &mut Battle, id: ActorId, action: Action, spell: &Spell) -> Aiming {
        battle.explain_choice(id, |_| format!("it cannot cast {}, so it swings", spell.label.name));
        let meant_for_a_friend = matches!(action.aim, Aim::At(_)) && !spell.target.is_hostile();
        let aim = if meant_for_a_friend { Aim::Open } else { action.aim };
        self.action_of(battle, id, Action { kind: ActionKind::Attack, subject: 0, hits: 1, free: false, aim, ..action })
    }

    fn mark(&self, battle: &mut Battle, id: ActorId, action: &Action, shape: Shape) -> Option<Mark> {
        let own = battle[id].side;
        Some(match (shape, action.aim) {
            (Shape::Caster, _) => Mark::Friend(id),
            (Shape::OneEnemy, Aim::At(target)) => Mark::Foe(target),
            (Shape::OneEnemy, Aim::By(rule)) => Mark::Foe(battle.pick(own.opposite(), rule)?),
            (Shape::OneEnemy, Aim::Open) => Mark::Foe(battle.pick(own.opposite(), TargetRule::Random)?),
            (Shape::AllEnemies, Aim::At(target)) => Mark::Foes(battle[target].side),
            (Shape::AllEnemies, _) => Mark::Foes(own.opposite()),
            (Shape::AllAllies, Aim::At(target)) => Mark::Friends(battle[target].side),
            (Shape::AllAllies, _) => Mark::Friends(own),
            (Shape::OneAlly, Aim::At(target)) => Mark::Friend(target),
            (Shape::OneAlly, _) if self.revives(action) => {
                Mark::Friend(battle.seats(own).iter().copied().find(|ally| battle[*ally].hp == 0).unwrap_or(id))
            }
            // A monster's rule is its script's way to choose enemies, but a hero's can only mean an ally.
            (Shape::OneAlly, Aim::By(rule)) if own == Side::Party => Mark::Friend(battle.pick(own, rule)?),
            (Shape::OneAlly, _) => Mark::Friend(id),
        })
    }

    pub(super) fn settle_targets(
        &self,
        battle: &mut Battle,
        mut aimed: AimedAction,
        mut mark: Mark,
    ) -> Option<AimedAction> {
        let is_retail_monster = battle[aimed.actor].side == Side::Monsters && battle.has(Correction::RetailAi);
        if battle[aimed.actor].is_charmed {
            let reach = battle.reach(&aimed.action);
            // The mark was chosen as if it still fought for its own side, which the kernel's rule corrects.
            let action = match mark {
                Mark::Foe(target) | Mark::Friend(target) => aimed.action.at(target),
                _ => aimed.action,
            };
            let Some(turned) = battle.aim_within(aimed.actor, action, reach) else {
                return fail(battle, aimed.actor, "no target");
            };
            return Some(AimedAction { targets: turned.targets, single: turned.single, ..aimed });
        }
        if is_retail_monster {
            mark = replace_fallen(battle, mark)?;
            if action_kinds::is_attack(aimed.action.kind) {
                self.draw_counter(battle, aimed.actor, if let Mark::Foe(target) = mark { Some(target) } else { None });
            }
        }
        if battle[aimed.actor].has(Status::Confuse.into()) {
            let Some(mistaken) = mistake(battle, aimed.actor, mark) else {
                return fail(battle, aimed.actor, "confused");
            };
            mark = mistaken;
        }
        if is_retail_monster && let Some(leader) = self.duel_target(battle, &aimed.action) {
            mark = Mark::Foe(leader);
        }
        aimed.single = matches!(mark, Mark::Foe(_) | Mark::Friend(_));
        match replace_fallen(battle, mark)? {
            Mark::Foe(target) | Mark::Friend(target) => aimed.targets.push(target),
            Mark::Foes(side) => {
                aimed.targets.extend(battle.seats(side).iter().copied().filter(|id| can_be_hit(&battle[*id])))
            }
            Mark::Friends(side) if self.revives(&aimed.action) => {
                aimed.targets.extend(battle.seats(side).iter().copied())
            }
            Mark::Friends(side) => aimed.targets.extend(battle.living(side)),
        }
        Some(aimed)
    }

    /// The Delilas' specials strike the first hero, whatever their target.
    fn duel_target(&self, battle: &Battle, action: &Action) -> Option<ActorId> {
        let spell = self.spell_of(action).filter(|_| action.kind == ActionKind::Spell)?;
        let is_delilas = matches!(spell.base, BLAZING_SLASH | MEGATON_PRESS | PLASMA_STRIKE);
        battle.seats(Side::Party).first().copied().filter(|leader| is_delilas && can_be_hit(&battle[*leader]))
    }
}

fn replace_fallen(battle: &mut Battle, mark: Mark) -> Option<Mark> {
    match mark {
        Mark::Foe(target) if !can_be_hit(&battle[target]) => redraw(battle, battle[target].side).map(Mark::Foe),
        _ => Some(mark),
    }
}

/// Loses the turn, for this reason.
fn fail(battle: &mut Battle, id: ActorId, reason: &'static str) -> Option<AimedAction> {
    battle.miss(id, id, reason);
    None
}

pub(super) fn draw_swings(battle: &mut Battle, monster: &Monster, aimed: &mut AimedAction) {
    let (gauge, swings) = (battle[aimed.actor].stat(Stat::Agility), &monster.swings);
    aimed.steps.extend(ai::swings(battle.dice(), gauge, swings.len(), |swing| swings[swing].cost.into()));
}

pub(super) fn can_be_hit(actor: &Actor) -> bool {
    actor.living() && actor.targetable
}

/// Draws seats of `side` until one can be hit.
fn redraw(battle: &mut Battle, side: Side) -> Option<ActorId> {
    battle.seats(side).iter().find(|id| can_be_hit(&battle[**id]))?;
    loop {
        let seat = battle.roll(battle.seats(side).len() as i64);
        let id = battle.seats(side)[seat as usize];
        if can_be_hit(&battle[id]) {
            return Some(id);
        }
    }
}

/// Where a Confused monster's action goes; nowhere if it loses the turn.
fn mistake(battle: &mut Battle, id: ActorId, mark: Mark) -> Option<Mark> {
    match mark {
        Mark::Foe(target) | Mark::Friend(target) => {
            redraw(battle, battle[target].side.opposite()).filter(|other| *other != id).map(Mark::Friend)
        }
        Mark::Foes(side) => (battle.roll(3) == 0).then_some(Mark::Foes(side.opposite())),
        Mark::Friends(side) => (battle.roll(3) == 0).then_some(Mark::Friends(side.opposite())),
    }
}

/// A Confused hero swings twice at an ally.
pub(super) fn flail(battle: &mut Battle, id: ActorId) -> Option<AimedAction> {
    let Some(target) = redraw(battle, Side::Party).filter(|ally| *ally != id) else {
        return fail(battle, id, "confused");
    };
    let arrows: Arrows = (0..2).map(|_| if battle.roll(2) == 0 { Arrow::Left } else { Arrow::Right }).collect();
    let mut aimed = AimedAction::on(id, Action::new(action_kinds::ARTS, arrows.packed()), target);
    aimed.steps.extend(arrows.iter().map(Arrow::token));
    Some(aimed)
}
