//! Which orders are legal, and what giving one does at once.

use serde_json::Value;

use super::Retail;
use super::aim::can_be_hit;
use super::seat::{self, Command, RetailActor};
use crate::battle::{Action, ActionKind, Actor, ActorId, Aim, AimedAction, Battle, Hook, Side};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::arrows::{Arrow, Arrows};
use crate::games::legaia::rules::catalog::{ArtKind, ItemKind};
use crate::games::legaia::rules::content::{Item, Spell};
use crate::games::legaia::rules::terms::{ItemId, Shape, SpellId, Status, Who};

fn require(holds: bool, objection: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(objection()) }
}

impl Retail {
    /// The spells that an actor knows, and then those that its talismans lend.
    fn known_spells(&self, actor: &Actor) -> Vec<SpellId> {
        let party = self.party.borrow();
        let Some(hero) = actor.who().and_then(|who| party.hero(who)) else {
            return self.monster(actor).map(|monster| monster.spells.clone()).unwrap_or_default();
        };
        let mut spells: Vec<SpellId> = hero.spells.iter().map(|known| known.spell).collect();
        for &lent in &self.prepared.loadouts[hero.who].lent {
            if hero.spell(lent).is_none() {
                spells.push(lent);
            }
        }
        spells
    }

    /// Whether one of the actor's [`Self::known_spells`] passes `test`.
    pub(super) fn knows_spell_that(&self, actor: &Actor, test: impl Fn(SpellId) -> bool) -> bool {
        let party = self.party.borrow();
        let Some(hero) = actor.who().and_then(|who| party.hero(who)) else {
            return self.monster(actor).is_some_and(|monster| monster.spells.iter().copied().any(test));
        };
        hero.spells.iter().any(|known| test(known.spell))
            || self.prepared.loadouts[hero.who].lent.iter().copied().any(test)
    }

    /// `Err` holds the reason why the actor may not be given this order.
    pub(super) fn check(&self, battle: &Battle, id: ActorId, action: &Action) -> Result<(), String> {
        let actor = &battle[id];
        let name = battle.name(id);
        match (action.kind, actor.who()) {
            (action_kinds::ARTS, Some(who)) => self.check_arrows(actor, who, name, Arrows::unpacked(action.subject))?,
            (action_kinds::ARTS, None) => return Err(format!("{name} has no arts")),
            (ActionKind::Attack | action_kinds::AUTO_ATTACK, Some(who)) => {
                require(self.best_attack(actor, who).is_some(), || format!("{name} has no arrow left to attack with"))?;
            }
            (ActionKind::Attack, None) => {
                let swings = self.swing_count(actor);
                require((action.subject as usize) < swings, || format!("{name} has {swings} swings, counted from 0"))?;
            }
            (ActionKind::Spell, _) => self.check_spell(actor, name, action)?,
            (action_kinds::ITEM, who) => {
                let item = self.content().items.name(action.subject as ItemId);
                let is_usable = self.item_of(action).is_some_and(|item| battle.is_in_field || !item.is_only_for_field);
                let place = if battle.is_in_field { "outside" } else { "in" };
                require(is_usable && self.shape_of(action).is_some(), || format!("{item} has no use {place} a fight"))?;
                let held = who.is_none() || self.has_unclaimed(battle, id, action.subject as ItemId);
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
        if let Some(arrow) = arrows.iter().find(|arrow| arrow.uses(hero.rotten())) {
            return Err(format!("Rot keeps {name} from using {}", arrow.letter()));
        }
        let cost = arrows.gauge_cost(&self.prepared.loadouts[who].arrow_costs);
        let gauge = hero.stats[seat::GAUGE];
        require(cost <= gauge, || format!("{arrows} takes a gauge of {cost}, and {name}'s is {gauge}"))
    }

    fn check_spell(&self, caster: &Actor, name: &str, action: &Action) -> Result<(), String> {
        let spell = self.spell_of(action).ok_or_else(|| format!("no spell has the id {}", action.subject))?;
        if caster.side == Side::Party {
            let known = self.knows_spell_that(caster, |id| u32::from(id) == action.subject);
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
        let actor = &battle[target];
        let name = battle.name(target);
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
        if command != Command::Run {
            return;
        }
        for seat in 0..battle.seats(Side::Party).len() {
            let id = battle.seats(Side::Party)[seat];
            if battle[id].is_waiting() && battle.takes_orders(id) {
                battle[id].order = battle[hero].order;
                command.put_on(&mut battle[id]);
            }
        }
    }

    /// The attacks worth listing: the best that fits, each art that can be paid for, and the single arrows.
    fn attacks(&self, hero: &Actor, who: Who) -> Vec<Arrows> {
        let bank = &self.content().arts[who];
        let known = self.known_arts(who);
        let mut attacks = Vec::new();
        for art in bank.arts() {
            let is_on_offer = known.has(art.token) || matches!(art.kind, ArtKind::Super | ArtKind::Miracle);
            if !is_on_offer {
                continue;
            }
            let queue = self.queue(hero, who, art.arrows, hero.stats[seat::AP]);
            if bank.performed(&queue.tokens).any(|performed| performed == art.token) {
                attacks.push(art.arrows);
            }
        }
        attacks.extend(Arrow::ALL.map(Arrows::single));
        if let Some(best) = self.best_attack(hero, who) {
            attacks.retain(|arrows| *arrows != best);
            attacks.insert(0, best);
        }
        attacks
    }

    pub(super) fn list_orders(&self, battle: &Battle, id: ActorId) -> Vec<Value> {
        let actor = &battle[id];
        let spells = self.known_spells(actor).into_iter().map(|spell| Action::spell(spell.into()));
        let mut actions = Vec::new();
        if let Some(who) = actor.who() {
            for arrows in self.attacks(actor, who) {
                actions.push(Action::new(action_kinds::ARTS, arrows.packed()));
            }
            actions.extend(spells);
            for stack in self.party.borrow().bag.stacks() {
                actions.push(Action::new(action_kinds::ITEM, stack.item.into()));
            }
            actions.push(Action::new(action_kinds::SPIRIT, 0));
            if !self.is_scripted() {
                actions.push(Action::new(action_kinds::ESCAPE, 0));
            }
        } else {
            for swing in 0..self.swing_count(actor) {
                actions.push(Action::attack(swing as u32, 1));
            }
            actions.extend(spells);
        }
        actions.iter().filter_map(|action| self.listed(battle, id, action)).collect()
    }

    /// Each art that a hero knows, each spell, each consumable in the bag, and Run.
    pub(super) fn whole_menu(&self, actor: &Actor) -> Vec<Action> {
        let mut actions = Vec::new();
        if let Some(who) = actor.who() {
            let known = self.known_arts(who);
            for art in self.content().arts[who].arts().filter(|art| known.has(art.token) && !art.arrows.is_empty()) {
                actions.push(Action::new(action_kinds::ARTS, art.arrows.packed()));
            }
        }
        actions.extend(self.known_spells(actor).into_iter().map(|spell| Action::spell(spell.into())));
        if actor.who().is_some() {
            actions.extend(self.items_in_bag(|item| item.kind == ItemKind::Consumable));
            actions.push(Action::new(action_kinds::ESCAPE, 0));
        }
        actions
    }

    /// The healing spells of a hero, and the items in the bag that have a use between fights.
    pub(super) fn field_menu(&self, hero: &Actor) -> Vec<Action> {
        let mut spells = self.known_spells(hero);
        spells.retain(|spell| self.content().spells.get(*spell).is_some_and(Spell::heals));
        let mut actions: Vec<Action> = spells.into_iter().map(|spell| Action::spell(spell.into())).collect();
        actions.extend(self.items_in_bag(Item::has_field_use));
        actions
    }

    fn items_in_bag(&self, is_wanted: impl Fn(&Item) -> bool) -> Vec<Action> {
        let party = self.party.borrow();
        let wanted = party.bag.stacks().filter(|stack| self.content().items.get(stack.item).is_some_and(&is_wanted));
        wanted.map(|stack| Action::new(action_kinds::ITEM, stack.item.into())).collect()
    }

    /// A legal action with its cost (AP for arts, MP for spells) and the actors that it may be aimed at.
    pub(super) fn listed(&self, battle: &Battle, id: ActorId, action: &Action) -> Option<Value> {
        self.check(battle, id, action).ok()?;
        let actor = &battle[id];
        let shape = self.shape_of(action);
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
        fields.insert("kind".to_owned(), label.kind.into());
        fields.insert("name".to_owned(), label.name.into());
        fields.insert("cost".to_owned(), aimed.cost.into());
        fields.insert("targets".to_owned(), targets.into());
        Some(fields.into())
    }

    /// An action's name as the menu lists it. A string of arrows has the name of the arts that it forms, and its signs.
    pub(super) fn name_in_menu(&self, battle: &Battle, id: ActorId, action: Action) -> String {
        let actor = &battle[id];
        let mut aimed = AimedAction::untargeted(id, action);
        let (action_kinds::ARTS, Some(who)) = (action.kind, actor.who()) else { return battle.label(&aimed).name };
        self.fill_queue(&mut aimed, actor, who);
        let signs: String = Arrows::unpacked(action.subject).iter().map(Arrow::sign).collect();
        format!("{} {signs}", battle.label(&aimed).name).trim_end().to_owned()
    }

    /// A line for each standing hero's gauge, and one for the bag.
    pub(super) fn status_lines(&self, battle: &Battle) -> Vec<String> {
        let mut lines = Vec::new();
        for id in battle.standing(Side::Party) {
            let hero = &battle[id];
            let mut line = format!("{}: gauge {}", battle.name(id), hero.stats[seat::GAUGE]);
            if Command::Spirit.is_on(hero) {
                line += ", in the Spirit stance";
            }
            let forbidden: Arrows = Arrow::ALL.into_iter().filter(|arrow| arrow.uses(hero.rotten())).collect();
            if !forbidden.is_empty() {
                line += &format!(", Rot forbids {forbidden}");
            }
            lines.push(line);
        }
        let mut stacks = Vec::new();
        for stack in self.party.borrow().bag.stacks() {
            stacks.push(format!("{} x{}", self.content().items.name(stack.item), stack.count));
        }
        let bag = if stacks.is_empty() { "empty".to_owned() } else { stacks.join(", ") };
        lines.push(format!("Bag: {bag}"));
        lines
    }
}
