//! The orders: how they are written, which are legal, and what they cost.

use serde_json::Value;
use smallvec::SmallVec;

use super::effects::comes_off;
use super::{JrpgRules, Skills};
use crate::battle::{
    Action, ActionKind, ActorId, AimedAction, Amount, Battle, Change, Event, FaultResult, Fields, Hook, Label,
    OrderDetails, Outcome, Quantity, Side,
};
use crate::games::jrpg::data::{GameData, MAX_HITS, MAX_TP, Skill, SkillId, SkillKind, stat};

/// The chance to escape from a side that is as quick as one's own.
const ESCAPE_PERCENT: f64 = 50.0;

/// An action of this game, without its aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::games::jrpg) enum Command {
    /// The plain attack, a skill or an item.
    Use(SkillId),
    Guard,
    Escape,
}

impl Command {
    /// `action` must be one of this game's own.
    pub(in crate::games::jrpg) fn of(action: &Action) -> Command {
        match action.kind {
            ActionKind::Custom(0) => Command::Use(SkillId(action.subject)),
            ActionKind::Custom(1) => Command::Guard,
            _ => Command::Escape,
        }
    }

    /// With `hits` at 0, the action strikes as often as its skill says.
    pub(in crate::games::jrpg) fn action(self) -> Action {
        let (kind, subject) = match self {
            Command::Use(skill) => (0, skill.0),
            Command::Guard => (1, 0),
            Command::Escape => (2, 0),
        };
        Action { hits: 0, ..Action::new(ActionKind::Custom(kind), subject) }
    }
}

pub(in crate::games::jrpg) fn label_of(skill: &Skill) -> Label {
    let kind = match skill.kind {
        SkillKind::Attack => "attack",
        SkillKind::Physical => "skill",
        SkillKind::Magic => "spell",
        SkillKind::Item => "item",
    };
    Label { kind: kind.to_owned(), name: skill.name.clone(), parts: Vec::new() }
}

/// The `hits` of an action table, or 0 if it has none.
pub(in crate::games::jrpg) fn read_hits(fields: &Fields) -> Result<u8, String> {
    let Some(written) = fields.get("hits") else { return Ok(0) };
    match written.as_u64().and_then(|hits| u8::try_from(hits).ok()) {
        Some(hits @ 1..=MAX_HITS) => Ok(hits),
        _ => Err(format!("`hits` must be a whole number from 1 to {MAX_HITS}")),
    }
}

impl JrpgRules {
    /// `None` for a guard, an escape, a wait or a move.
    pub(in crate::games::jrpg) fn skill_of(&self, action: &Action) -> Option<&Skill> {
        match (action.kind, Command::of(action)) {
            (ActionKind::Custom(_), Command::Use(skill)) => Some(self.data().skill(skill)),
            _ => None,
        }
    }

    pub(super) fn read_command(&self, fields: &Fields) -> Result<Action, String> {
        if fields.is_empty() {
            return Err("an action needs a key that says what to do".to_owned());
        }
        self.game.program.check_action(self.game.ruleset, fields)?;
        let data = self.data();
        let named = |verb: &str| fields.get(verb)?.as_str();
        let command = if let Some(skill) = named("skill").and_then(|key| data.skills_by_key.get(key)) {
            Command::Use(*skill)
        } else if let Some(item) = named("item").and_then(|key| data.items_by_key.get(key)) {
            Command::Use(*item)
        } else if fields.contains_key("guard") {
            Command::Guard
        } else if fields.contains_key("escape") {
            Command::Escape
        } else {
            Command::Use(GameData::ATTACK)
        };
        Ok(Action { hits: read_hits(fields)?, ..command.action() })
    }

    pub(super) fn write_command(&self, action: &Action) -> Fields {
        let (verb, subject): (&str, Value) = match Command::of(action) {
            Command::Guard => ("guard", true.into()),
            Command::Escape => ("escape", true.into()),
            Command::Use(skill) => match self.data().skill(skill) {
                Skill { kind: SkillKind::Attack, .. } => ("attack", true.into()),
                Skill { kind: SkillKind::Item, key, .. } => ("item", key.as_str().into()),
                Skill { key, .. } => ("skill", key.as_str().into()),
            },
        };
        let mut fields = Fields::from_iter([(verb.to_owned(), subject)]);
        if action.hits > 0 {
            fields.insert("hits".to_owned(), action.hits.into());
        }
        fields
    }

    pub(super) fn label_of_command(&self, command: Command) -> Label {
        let (kind, name) = match command {
            Command::Use(skill) => return label_of(self.data().skill(skill)),
            Command::Guard => ("guard", "Guard"),
            Command::Escape => ("escape", "Escape"),
        };
        Label { kind: kind.to_owned(), name: name.to_owned(), parts: Vec::new() }
    }

    /// Why `actor` cannot use a skill now, whatever its aim.
    pub(in crate::games::jrpg) fn lack(&self, battle: &Battle, actor: ActorId, skill: &Skill) -> Option<&'static str> {
        let actor = &battle[actor];
        if !skill.is_for_fights && !battle.is_in_field {
            Some("it has no use in a fight")
        } else if actor.mp < skill.mp {
            Some("not enough MP")
        } else if skill.tp > 0 && actor.stats[stat::TP] < skill.tp {
            Some("not enough TP")
        } else if skill.is_magic && actor.statuses.intersects(self.data().silencing) {
            Some("silenced")
        } else {
            None
        }
    }

    /// How many of an item the other heroes' orders will use up.
    fn reserved(&self, battle: &Battle, hero: ActorId, item: SkillId) -> i64 {
        let fellows = battle.standing(Side::Party).filter(|fellow| *fellow != hero);
        let orders = fellows.filter_map(|fellow| battle[fellow].order);
        let wanted = Command::Use(item).action();
        orders.filter(|order| order.kind == wanted.kind && order.subject == wanted.subject).count() as i64
    }

    pub(in crate::games::jrpg) fn faces_a_boss(&self, battle: &Battle) -> bool {
        battle.standing(Side::Monsters).any(|monster| self.traits(battle, monster).is_boss)
    }

    /// The skills that `hero` knows, and then the items in the bag.
    pub(super) fn belongings(&self, hero: ActorId) -> Skills {
        let mut belongings = self.skills_of(hero);
        self.party.visit_bag(|key, _| belongings.extend(self.data().items_by_key.get(key).copied()));
        belongings
    }

    /// What `actor` has and can pay for now, whether or not anyone is within its reach.
    pub(in crate::games::jrpg) fn menu(&self, battle: &Battle, actor: ActorId) -> SmallVec<[Command; 32]> {
        let data = self.data();
        let mut usable: SmallVec<[SkillId; 32]> = SmallVec::from_slice(&[GameData::ATTACK]);
        usable.extend_from_slice(&self.skills_of(actor));
        let is_hero = battle[actor].side == Side::Party;
        if is_hero {
            self.party.visit_bag(|key, count| {
                if let Some(item) = data.items_by_key.get(key)
                    && count > self.reserved(battle, actor, *item)
                {
                    usable.push(*item);
                }
            });
        }
        let mut menu = SmallVec::new();
        for skill in usable {
            if self.lack(battle, actor, data.skill(skill)).is_none() {
                menu.push(Command::Use(skill));
            }
        }
        if is_hero && !self.faces_a_boss(battle) {
            menu.push(Command::Escape);
        }
        menu.push(Command::Guard);
        menu
    }

    pub(super) fn list_orders(&self, battle: &Battle, actor: ActorId) -> Vec<Value> {
        let mut orders = Vec::new();
        for command in self.menu(battle, actor) {
            let action = command.action();
            let mut order = self.write_command(&action);
            let mut targets = Vec::new();
            if let Some(skill) = self.skill_of(&action) {
                targets.extend(battle.within_reach(actor, skill.reach).map(|target| battle.actor_value(target)));
                // `can_use` may allow other targets. The kernel drops the order if it allows none.
                if targets.is_empty() && !battle.wants(actor, Hook::CanUse) {
                    continue;
                }
                if let Some(cost) = [skill.mp, skill.tp].into_iter().find(|cost| *cost > 0) {
                    order.insert("cost".to_owned(), cost.into());
                }
            }
            let label = self.label_of_command(command);
            order.insert("kind".to_owned(), label.kind.into());
            order.insert("name".to_owned(), label.name.into());
            order.insert("targets".to_owned(), targets.into());
            orders.push(order.into());
        }
        orders
    }

    /// A skill's cost in MP and TP, or an item's count.
    pub(super) fn details_of(&self, action: &Action) -> OrderDetails {
        let mut details = OrderDetails::default();
        let Some(skill) = self.skill_of(action) else { return details };
        let mut costs = Vec::new();
        for (amount, unit) in [(skill.mp, "MP"), (skill.tp, "TP")] {
            if amount > 0 {
                costs.push(format!("{amount} {unit}"));
            }
        }
        if !costs.is_empty() {
            details.cost = Some(costs.join(", "));
        }
        if skill.kind == SkillKind::Item {
            details.count = Some(self.party.count(&skill.key));
        }
        details
    }

    /// Why `actor` may not be told to do this, if it may not.
    pub(super) fn judge(&self, battle: &Battle, actor: ActorId, action: &Action) -> Option<String> {
        if let Some(refusal) = self.command_objection(battle, actor, action) {
            return Some(refusal);
        }
        let reach = self.skill_of(action)?.reach;
        if let Some(refusal) = battle.aim_objection(actor, reach, action.aim) {
            return Some(refusal);
        }
        if battle.within_reach(actor, reach).next().is_none() {
            return Some("nobody is within its reach".to_owned());
        }
        None
    }

    /// What speaks against an action, whatever its aim. A monster's script may use any skill or item, but a hero only
    /// its own.
    pub(super) fn command_objection(&self, battle: &Battle, actor: ActorId, action: &Action) -> Option<String> {
        let is_hero = battle[actor].side == Side::Party;
        let id = match Command::of(action) {
            Command::Escape if is_hero && self.faces_a_boss(battle) => {
                return Some("there is no escape from this fight".to_owned());
            }
            Command::Escape | Command::Guard => return None,
            Command::Use(id) => id,
        };
        let skill = self.data().skill(id);
        if is_hero {
            if action.hits > 0 {
                return Some("a hero cannot choose `hits`".to_owned());
            }
            match skill.kind {
                SkillKind::Physical | SkillKind::Magic
                    if !self.fighters.borrow()[actor.index()].skills.contains(&id) =>
                {
                    return Some(format!("{} does not know {}", battle.name(actor), skill.key));
                }
                SkillKind::Item if self.party.count(&skill.key) <= self.reserved(battle, actor, id) => {
                    return Some(format!("there is no {} to spare", skill.key));
                }
                _ => {}
            }
        }
        self.lack(battle, actor, skill).map(str::to_owned)
    }

    pub(super) fn carry_out(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        let user = aimed.actor;
        let id = match Command::of(&aimed.action) {
            Command::Guard => return self.guard(battle, user),
            Command::Escape => {
                self.escape(battle, user);
                return Ok(());
            }
            Command::Use(id) => id,
        };
        let skill = self.data().skill(id);
        if let Some(lack) = self.pay_for(battle, user, skill)? {
            battle.miss(user, user, lack);
            battle.mark_action_failed();
            return Ok(());
        }
        self.note_turned_aside(battle, user, skill);
        let hits = if aimed.action.hits > 0 { aimed.action.hits } else { skill.hits };
        for &target in &aimed.targets {
            if battle.is_acting(user) && (battle.is_standing(target) || skill.revive.is_some()) {
                self.apply(battle, user, id, target, hits)?;
            }
        }
        Ok(())
    }

    /// Has the party remember each monster whose `before_affected` has just kept a hero's skill from reaching it.
    fn note_turned_aside(&self, battle: &Battle, user: ActorId, skill: &Skill) {
        let since_action = battle.events.iter().rev().take_while(|logged| !matches!(logged.event, Event::Action(_)));
        for logged in since_action {
            if let Event::Miss { actor, source, reason } = &logged.event
                && *source == user
                && battle[user].side == Side::Party
                && battle[*actor].side == Side::Monsters
            {
                self.memory.borrow_mut().note_turned_aside(battle, *actor, skill.hit_kind(), reason == "deflected");
            }
        }
    }

    /// Takes what a skill costs. If `user` cannot pay, this takes nothing and gives the reason.
    fn pay_for(&self, battle: &mut Battle, user: ActorId, skill: &Skill) -> FaultResult<Option<&'static str>> {
        if let Some(lack) = self.lack(battle, user, skill) {
            return Ok(Some(lack));
        }
        if skill.kind == SkillKind::Item && battle[user].side == Side::Party {
            if self.party.take(&skill.key, 1) == 0 {
                return Ok(Some("none left"));
            }
            battle.emit(Event::Take { item: skill.key.as_str().into(), count: 1 });
        }
        if skill.mp > 0 {
            add_mp(battle, user, -skill.mp)?;
        }
        let tp_gain =
            if self.fighters.borrow()[user.index()].knows_tp_skill || skill.tp > 0 { self.data().tp_gain } else { 0 };
        let tp = battle[user].stats[stat::TP];
        if skill.tp > 0 || (tp_gain > 0 && tp < MAX_TP) {
            let amount = Amount::Exactly((tp - skill.tp + tp_gain).min(MAX_TP));
            battle.change(user, Change { quantity: Quantity::Stat(stat::TP as u8), amount })?;
        }
        Ok(None)
    }

    fn guard(&self, battle: &mut Battle, user: ActorId) -> FaultResult {
        // The kernel ends any guard at its holder's next turn. One that went first in a round also ends with the round.
        let rounds = if self.guards_first(user) { Some(1) } else { None };
        battle.add_status(user, self.data().guarding, rounds)?;
        Ok(())
    }

    fn escape(&self, battle: &mut Battle, user: ActorId) {
        if battle[user].side == Side::Monsters {
            battle.flee(user);
            return;
        }
        let chance = ESCAPE_PERCENT * mean_agility(battle, Side::Party) / mean_agility(battle, Side::Monsters);
        if !self.faces_a_boss(battle) && comes_off(battle, chance) {
            battle.finish(Outcome::Escape);
        } else {
            battle.miss(user, user, "could not escape");
        }
    }
}

/// Adds to an actor's MP within its bounds, and gives how much it really changed.
pub(super) fn add_mp(battle: &mut Battle, actor: ActorId, amount: i64) -> FaultResult<i64> {
    let before = battle[actor].mp;
    battle.change(actor, Change { quantity: Quantity::Mp, amount: Amount::Exactly(before.saturating_add(amount)) })?;
    Ok(battle[actor].mp - before)
}

fn mean_agility(battle: &Battle, side: Side) -> f64 {
    let total: i64 = battle.standing(side).map(|actor| battle[actor].stats[stat::AGI].max(1)).sum();
    total as f64 / battle.standing(side).count().max(1) as f64
}
