//! From an order or a script's action to an action with its targets and steps.

use rustc_hash::FxHashMap;

use super::Retail;
use super::seat::{self, Seated};
use crate::battle::{Action, ActionKind, Actor, ActorId, Aim, AimedAction, Battle, Side, Steps, TargetRule};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::arrows::{Arrow, Arrows, Limbs};
use crate::games::legaia::rules::arts::{ArtSet, Queue};
use crate::games::legaia::rules::content::{Effect, Item, Monster, Spell};
use crate::games::legaia::rules::formula::ai;
use crate::games::legaia::rules::formula::gauges;
use crate::games::legaia::rules::one_off::{BLAZING_SLASH, MEGATON_PRESS, PLASMA_STRIKE};
use crate::games::legaia::rules::terms::{MAX_AP, Shape, Stat, Status, Who};

/// A queue that is longer than this is cut short.
const MAX_STEPS: usize = 96;
const MAX_QUEUES_KEPT: usize = 4096;

/// By the hero, its arrows and its rotten limbs: the arts that it knew, and the steps and cost with AP to spare.
pub(super) type Queues = FxHashMap<(Who, u32, Limbs), (ArtSet, Steps, i64)>;

/// The actor has no such swing, spell or command.
pub(super) struct NoSuchAction;

/// `false` loses the turn.
type Aiming = Result<bool, NoSuchAction>;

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

    pub(super) fn known_arts(&self, who: Who) -> ArtSet {
        self.party.borrow().hero(who).map(|hero| hero.arts).unwrap_or_default()
    }

    /// The queue that `arrows` make for a hero as it now is.
    pub(super) fn queue(&self, hero: &Actor, who: Who, arrows: Arrows) -> Queue {
        self.queue_with(hero, who, arrows, hero.stats[seat::AP])
    }

    fn queue_with(&self, hero: &Actor, who: Who, arrows: Arrows, ap: i64) -> Queue {
        let sound = arrows.iter().filter(|arrow| arrow.limb() & hero.rotten() == 0).collect();
        self.content().arts[who].queue(sound, &self.prepared.loadouts[who].performer(self.known_arts(who), ap))
    }

    #[cold]
    fn steps_and_cost(&self, hero: &Actor, who: Who, arrows: u32, ap: i64) -> (Steps, i64) {
        let queue = self.queue_with(hero, who, Arrows::unpacked(arrows), ap);
        (Steps::from_slice(&queue.tokens[..queue.tokens.len().min(MAX_STEPS)]), queue.ap_cost)
    }

    /// Gives a hero's attack its steps and its cost in AP. AP only ever rules an art out, so any amount that pays for
    /// the whole queue makes the same one.
    pub(super) fn fill_queue(&self, aimed: &mut AimedAction, hero: &Actor, who: Who) {
        let (known, arrows, ap) = (self.known_arts(who), aimed.action.subject, hero.stats[seat::AP]);
        let (key, mut queues) = ((who, arrows, hero.rotten()), self.prepared.queues.borrow_mut());
        if let Some((_, steps, cost)) = queues.get(&key).filter(|kept| kept.0 == known) {
            (aimed.steps, aimed.cost) = (Steps::from_slice(steps), *cost);
        } else {
            if queues.len() >= MAX_QUEUES_KEPT {
                queues.clear();
            }
            (aimed.steps, aimed.cost) = self.steps_and_cost(hero, who, arrows, MAX_AP);
            queues.insert(key, (known, aimed.steps.clone(), aimed.cost));
        }
        if aimed.cost > ap {
            (aimed.steps, aimed.cost) = self.steps_and_cost(hero, who, arrows, ap);
        }
    }

    pub(super) fn aim_action(&self, battle: &mut Battle, aimed: &mut AimedAction) -> Aiming {
        let (id, action) = (aimed.actor, &aimed.action);
        let actor = &battle[id];
        if actor.side == Side::Party && actor.has(Status::Confuse.into()) {
            return Ok(flail(battle, aimed));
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
            (ActionKind::Attack, _)
                if self.monster(actor).is_some_and(|it| (action.subject as usize) < it.swings.len()) =>
            {
                aimed.steps = Steps::from_elem(action.subject as u8, ai::MAX_SWINGS.min(action.hits.into()));
                Shape::OneEnemy
            }
            (action_kinds::AUTO_ATTACK, _) if let Some(monster) = self.monster(actor) => {
                let Some(mark) = self.mark(battle, id, action, Shape::OneEnemy) else { return Ok(false) };
                draw_swings(battle, monster, aimed);
                return Ok(self.settle_targets(battle, aimed, mark));
            }
            (ActionKind::Spell, who) if let Some(spell) = self.spell_of(action) => {
                aimed.cost = self.mp_cost(actor, spell, action);
                let cursed = actor.has(Status::Curse.into());
                match (cursed || aimed.cost > actor.mp, who) {
                    (false, _) => spell.target,
                    (true, Some(_)) => return Ok(fail(battle, id, if cursed { "cursed" } else { "not enough MP" })),
                    (true, None) => return self.swing_instead(battle, aimed, spell),
                }
            }
            (action_kinds::ITEM, who) if let Some(shape) = self.shape_of(action) => {
                if who.is_some() && self.party.borrow().bag.count(action.subject as u16) == 0 {
                    return Ok(fail(battle, id, "none left"));
                }
                shape
            }
            _ => return Err(NoSuchAction),
        };
        Ok(self.mark(battle, id, &aimed.action, shape).is_some_and(|mark| self.settle_targets(battle, aimed, mark)))
    }

    /// A scripted spell that a monster cannot cast becomes its first swing.
    #[cold]
    fn swing_instead(&self, battle: &mut Battle, aimed: &mut AimedAction, spell: &Spell) -> Aiming {
        battle.explain_choice(aimed.actor, |_| format!("it cannot cast {}, so it swings", spell.label.name));
        let meant_for_a_friend = matches!(aimed.action.aim, Aim::At(_)) && !spell.target.is_hostile();
        let aim = if meant_for_a_friend { Aim::Open } else { aimed.action.aim };
        aimed.switch_to(Action { kind: ActionKind::Attack, subject: 0, hits: 1, free: false, aim, ..aimed.action });
        self.aim_action(battle, aimed)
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

    /// `false` loses the turn.
    pub(super) fn settle_targets(&self, battle: &mut Battle, aimed: &mut AimedAction, mark: Mark) -> bool {
        if battle[aimed.actor].is_charmed {
            return settle_charmed(battle, aimed, mark);
        }
        let Some(mark) = self.final_mark(battle, aimed, mark) else { return false };
        aimed.single = matches!(mark, Mark::Foe(_) | Mark::Friend(_));
        match mark {
            Mark::Foe(target) | Mark::Friend(target) => aimed.targets.push(target),
            Mark::Foes(side) => {
                aimed.targets.extend(battle.seats(side).iter().copied().filter(|id| can_be_hit(&battle[*id])))
            }
            Mark::Friends(side) if self.revives(&aimed.action) => aimed.targets.extend_from_slice(battle.seats(side)),
            Mark::Friends(side) => aimed.targets.extend(battle.living(side)),
        }
        true
    }

    fn final_mark(&self, battle: &mut Battle, aimed: &AimedAction, mut mark: Mark) -> Option<Mark> {
        let is_monster = battle[aimed.actor].side == Side::Monsters;
        if is_monster {
            mark = replace_fallen(battle, mark)?;
            if action_kinds::is_attack(aimed.action.kind) {
                self.draw_counter(battle, aimed.actor, if let Mark::Foe(target) = mark { Some(target) } else { None });
            }
        }
        if battle[aimed.actor].has(Status::Confuse.into()) {
            let Some(mistaken) = mistake(battle, aimed.actor, mark) else {
                fail(battle, aimed.actor, "confused");
                return None;
            };
            mark = mistaken;
        }
        if is_monster && let Some(leader) = self.duel_target(battle, &aimed.action) {
            mark = Mark::Foe(leader);
        }
        replace_fallen(battle, mark)
    }

    /// The Delilas' specials strike the first hero, whatever their target.
    fn duel_target(&self, battle: &Battle, action: &Action) -> Option<ActorId> {
        let spell = self.spell_of(action).filter(|_| action.kind == ActionKind::Spell)?;
        let is_delilas = matches!(spell.base, BLAZING_SLASH | MEGATON_PRESS | PLASMA_STRIKE);
        battle.seats(Side::Party).first().copied().filter(|leader| is_delilas && can_be_hit(&battle[*leader]))
    }
}

/// The mark was chosen as if the actor still fought for its own side, which the kernel's rule corrects.
#[cold]
fn settle_charmed(battle: &mut Battle, aimed: &mut AimedAction, mark: Mark) -> bool {
    let (reach, aim) = (battle.reach(&aimed.action), aimed.action.aim);
    if let Mark::Foe(target) | Mark::Friend(target) = mark {
        aimed.action.aim = Aim::At(target);
    }
    let is_aimed = battle.aim_within(aimed, reach);
    aimed.action.aim = aim;
    is_aimed || fail(battle, aimed.actor, "no target")
}

fn replace_fallen(battle: &mut Battle, mark: Mark) -> Option<Mark> {
    match mark {
        Mark::Foe(target) if !can_be_hit(&battle[target]) => redraw(battle, battle[target].side).map(Mark::Foe),
        _ => Some(mark),
    }
}

/// Loses the turn for this reason, and gives `false`.
#[cold]
fn fail(battle: &mut Battle, id: ActorId, reason: &'static str) -> bool {
    battle.miss(id, id, reason);
    false
}

pub(super) fn draw_swings(battle: &mut Battle, monster: &Monster, aimed: &mut AimedAction) {
    let (gauge, swings) = (battle[aimed.actor].stat(Stat::Agility), &monster.swings);
    aimed.steps.extend(ai::swings(battle.dice(), gauge, swings.len(), |swing| swings[swing].cost.into()));
}

pub(super) fn can_be_hit(actor: &Actor) -> bool {
    actor.living() && actor.targetable
}

/// Draws seats of `side` until one can be hit.
#[cold]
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
#[cold]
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
#[cold]
pub(super) fn flail(battle: &mut Battle, aimed: &mut AimedAction) -> bool {
    let id = aimed.actor;
    let Some(target) = redraw(battle, Side::Party).filter(|ally| *ally != id) else {
        return fail(battle, id, "confused");
    };
    let arrows: Arrows = (0..2).map(|_| if battle.roll(2) == 0 { Arrow::Left } else { Arrow::Right }).collect();
    *aimed = AimedAction::on(id, Action::new(action_kinds::ARTS, arrows.packed()), target);
    aimed.steps.extend(arrows.iter().map(Arrow::token));
    true
}
