//! Which orders are legal, and what giving one does at once.

use serde_json::Value;

use super::Retail;
use super::aim::can_be_hit;
use super::seat::{self, Command, Seated};
use crate::battle::{Action, ActionKind, Actor, ActorId, Aim, AimedAction, Battle, Hook, Side};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::arrows::{Arrow, Arrows};
use crate::games::legaia::rules::catalog::ArtKind;
use crate::games::legaia::rules::terms::{ItemId, Shape, SpellId, Status, Who};

fn require(holds: bool, objection: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(objection()) }
}

impl Retail {
    /// Calls `read` with the spells that an actor knows, those of its talismans included.
    pub(super) fn with_spells<T>(&self, actor: &Actor, read: impl FnOnce(&mut dyn Iterator<Item = SpellId>) -> T) -> T {
        let party = self.party.borrow();
        match actor.who().and_then(|who| party.hero(who)) {
            Some(hero) => {
                let lent = self.prepared.loadouts[hero.who].lent.iter().copied().filter(|id| hero.spell(*id).is_none());
                read(&mut hero.spells.iter().map(|known| known.spell).chain(lent))
            }
            None => read(&mut self.monster(actor).into_iter().flat_map(|monster| monster.spells.iter().copied())),
        }
    }

    pub(super) fn check(&self, battle: &Battle, id: ActorId, action: &Action) -> Result<(), String> {
        let (actor, name) = (&battle[id], battle.name(id));
        match (action.kind, actor.who()) {
            (action_kinds::ARTS, Some(who)) => self.check_arrows(actor, who, name, Arrows::unpacked(action.subject))?,
            (action_kinds::ARTS, None) => return Err(format!("{name} has no arts")),
            (ActionKind::Attack | action_kinds::AUTO_ATTACK, Some(who)) => {
                require(self.best_attack(actor, who).is_some(), || format!("{name} has no arrow left to attack with"))?;
            }
            (ActionKind::Attack, None) => {
                let swings = self.monster(actor).map_or(0, |monster| monster.swings.len());
                require((action.subject as usize) < swings, || format!("{name} has {swings} swings, counted from 0"))?;
            }
            (ActionKind::Spell, _) => self.check_spell(actor, name, action)?,
            (action_kinds::ITEM, who) => {
                let item = self.content().items.name(action.subject as ItemId);
                require(self.shape_of(action).is_some(), || format!("{item} has no use in a fight"))?;
                let held = who.is_none() || self.spare(battle, id, action.subject as ItemId);
                require(held, || format!("the bag has no {item} to spare"))?;
            }
            _ => {}
        }
        match (self.shape_of(action), action.aim) {
            (Some(shape), Aim::At(target)) => self.check_target(battle, id, action, shape, target),
            _ => Ok(()),
        }
    }

    fn check_arrows(&self, hero: &Actor, who: Who, name: &str, arrows: Arrows) -> Result<(), String> {
        require(!arrows.is_empty(), || "an attack needs at least one arrow".to_owned())?;
        if let Some(arrow) = arrows.iter().find(|arrow| arrow.limb() & hero.rotten() != 0) {
            return Err(format!("Rot keeps {name} from using {}", arrow.letter()));
        }
        let (cost, gauge) = (self.prepared.loadouts[who].gauge_cost(arrows), hero.stats[seat::GAUGE]);
        require(cost <= gauge, || format!("{arrows} takes a gauge of {cost}, and {name}'s is {gauge}"))
    }

    fn check_spell(&self, caster: &Actor, name: &str, action: &Action) -> Result<(), String> {
        let spell = self.spell_of(action).ok_or_else(|| format!("no spell has the id {}", action.subject))?;
        if caster.side == Side::Party {
            let known = self.with_spells(caster, |spells| spells.map(u32::from).any(|id| id == action.subject));
            require(known, || format!("{name} does not know {}", spell.label.name))?;
            require(!action.free, || "an order cannot have `ignore_mp`".to_owned())?;
        }
        require(!caster.has(Status::Curse.into()), || format!("{name} is cursed and cannot cast"))?;
        let cost = self.mp_cost(caster, spell, action);
        require(cost <= caster.mp, || format!("{} costs {cost} MP, and {name} has {}", spell.label.name, caster.mp))
    }

    fn check_target(
        &self,
        battle: &Battle,
        id: ActorId,
        action: &Action,
        shape: Shape,
        target: ActorId,
    ) -> Result<(), String> {
        let (actor, name) = (&battle[target], battle.name(target));
        let is_foe = actor.side != battle[id].side;
        require(is_foe == shape.is_hostile(), || format!("{name} is on the wrong side for that"))?;
        match shape {
            Shape::OneAlly if self.revives(action) => require(actor.hp == 0, || format!("{name} has not fallen")),
            Shape::OneAlly | Shape::OneEnemy if !actor.living() => Err(format!("{name} is out of the fight")),
            Shape::OneEnemy => require(can_be_hit(actor), || format!("{name} cannot be targeted")),
            Shape::Caster => require(target == id, || "that reaches only its caster".to_owned()),
            _ => Ok(()),
        }
    }

    /// The Spirit stance holds from the moment of the order, and Run is the whole party's order.
    pub(super) fn take_order(&self, battle: &mut Battle, hero: ActorId) {
        let command = match battle[hero].order.map(|order| order.kind) {
            Some(action_kinds::SPIRIT) => Command::Spirit,
            Some(action_kinds::ESCAPE) => Command::Run,
            _ => Command::Other,
        };
        command.put_on(&mut battle[hero]);
        for seat in (0..battle.seats(Side::Party).len()).take_while(|_| command == Command::Run) {
            let id = battle.seats(Side::Party)[seat];
            if battle[id].is_waiting() && battle.takes_orders(id) {
                battle[id].order = battle[hero].order;
                command.put_on(&mut battle[id]);
            }
        }
    }

    /// The attacks worth listing: the best that fits, each art that can be paid for, and the single arrows.
    fn attacks(&self, hero: &Actor, who: Who) -> Vec<Arrows> {
        let (bank, known) = (&self.content().arts[who], self.known_arts(who));
        let on_offer =
            bank.arts().filter(|art| known.has(art.token) || matches!(art.kind, ArtKind::Super | ArtKind::Miracle));
        let arts = on_offer
            .filter(|art| bank.performed(&self.queue(hero, who, art.arrows).tokens).any(|done| done == art.token));
        let singles = Arrow::ALL.map(|arrow| Arrows::from_iter([arrow]));
        let best = self.best_attack(hero, who);
        best.into_iter()
            .chain(arts.map(|art| art.arrows).chain(singles).filter(|arrows| Some(*arrows) != best))
            .collect()
    }

    pub(super) fn list_orders(&self, battle: &Battle, id: ActorId) -> Vec<Value> {
        let actor = &battle[id];
        let spells: Vec<Action> = self.with_spells(actor, |spells| spells.map(|id| Action::spell(id.into())).collect());
        let actions: Vec<Action> = match actor.who() {
            Some(who) => {
                let attacks =
                    self.attacks(actor, who).into_iter().map(|arrows| Action::new(action_kinds::ARTS, arrows.packed()));
                let bag = self.party.borrow().bag.clone();
                let items = bag.stacks().map(|stack| Action::new(action_kinds::ITEM, stack.item.into()));
                let escape = (!self.is_scripted()).then_some(Action::new(action_kinds::ESCAPE, 0));
                attacks.chain(spells).chain(items).chain([Action::new(action_kinds::SPIRIT, 0)]).chain(escape).collect()
            }
            None => {
                let swings = self.monster(actor).map_or(0, |monster| monster.swings.len() as u32);
                (0..swings).map(|swing| Action::attack(swing, 1)).chain(spells).collect()
            }
        };
        actions.iter().filter_map(|action| self.listed(battle, id, action)).collect()
    }

    /// A legal action with its cost (AP for arts, MP for spells) and the actors that it may be aimed at.
    pub(super) fn listed(&self, battle: &Battle, id: ActorId, action: &Action) -> Option<Value> {
        self.check(battle, id, action).ok()?;
        let (actor, shape) = (&battle[id], self.shape_of(action));
        let may_aim_at = |target: &ActorId| {
            shape.is_some_and(|shape| self.check_target(battle, id, action, shape, *target).is_ok())
                && (battle[*target].living() || self.revives(action))
        };
        let targets: Vec<Value> =
            battle.everyone().filter(may_aim_at).map(|target| battle.actor_value(target)).collect();
        // `can_use` may allow a target that the rules do not.
        if shape.is_some() && targets.is_empty() && !battle.wants(id, Hook::CanUse) {
            return None;
        }
        let mut aimed = AimedAction::untargeted(id, *action);
        match (action.kind, actor.who()) {
            (action_kinds::ARTS, Some(who)) => self.fill_queue(&mut aimed, actor, who),
            (ActionKind::Spell, _) => aimed.cost = self.mp_cost(actor, self.spell_of(action)?, action),
            _ => {}
        }
        let label = self.content().label(actor.who(), &aimed);
        let mut fields = self.content().write_action(action);
        let details = [
            ("kind", label.kind.into()),
            ("name", label.name.into()),
            ("cost", aimed.cost.into()),
            ("targets", targets.into()),
        ];
        fields.extend(details.map(|(key, value)| (key.to_owned(), value)));
        Some(fields.into())
    }

    pub(super) fn status_lines(&self, battle: &Battle) -> Vec<String> {
        let heroes = battle.standing(Side::Party).map(|id| {
            let hero = &battle[id];
            let rotten: Arrows = Arrow::ALL.into_iter().filter(|arrow| arrow.limb() & hero.rotten() != 0).collect();
            let stance = if Command::Spirit.is_on(hero) { ", in the Spirit stance" } else { "" };
            let rot = if rotten.is_empty() { String::new() } else { format!(", Rot forbids {rotten}") };
            format!("{}: gauge {}{stance}{rot}", battle.name(id), hero.stats[seat::GAUGE])
        });
        let party = self.party.borrow();
        let stacks: Vec<String> = party
            .bag
            .stacks()
            .map(|stack| format!("{} x{}", self.content().items.name(stack.item), stack.count))
            .collect();
        heroes
            .chain([format!("Bag: {}", if stacks.is_empty() { "empty".to_owned() } else { stacks.join(", ") })])
            .collect()
    }
}
