//! Whom an action reaches: the one aiming rule for moves, reactions, charges and redirections.

use serde::{Deserialize, Serialize};

use super::{Action, ActionKind, ActorId, Aim, AimedAction, Battle, FaultResult, Side, TargetRule};

/// Whom an action is for, as its user sees the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shape {
    OneEnemy,
    AllEnemies,
    OneAlly,
    AllAllies,
    #[serde(rename = "self")]
    Caster,
}

impl Shape {
    const NAMED: [(&str, Shape); 5] = [
        ("one_enemy", Shape::OneEnemy),
        ("all_enemies", Shape::AllEnemies),
        ("one_ally", Shape::OneAlly),
        ("all_allies", Shape::AllAllies),
        ("self", Shape::Caster),
    ];

    pub(crate) fn named(name: &str) -> Result<Shape, String> {
        let found = Self::NAMED.iter().find(|(known, _)| *known == name);
        // The names are too alike for the nearest to be a safe guess.
        let unknown = || format!("unknown reach `{name}`; use one of: {}", Self::NAMED.map(|it| it.0).join(", "));
        found.map(|(_, shape)| *shape).ok_or_else(unknown)
    }

    pub(crate) fn is_group(self) -> bool {
        matches!(self, Shape::AllEnemies | Shape::AllAllies)
    }

    pub(crate) fn is_hostile(self) -> bool {
        matches!(self, Shape::OneEnemy | Shape::AllEnemies)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach {
    /// With none, it may be aimed at anyone, and is taken to be hostile.
    pub(crate) shape: Option<Shape>,
    /// It is for the fallen, and not for those who stand.
    pub(crate) fallen: bool,
}

impl Reach {
    fn is_hostile(self) -> bool {
        self.shape.is_none_or(Shape::is_hostile)
    }
}

impl Battle {
    pub(crate) fn reach(&self, action: &Action) -> Reach {
        match action.kind {
            ActionKind::Wait => Reach::default(),
            ActionKind::Move => self.move_rules(action).map(|rules| rules.reach).unwrap_or_default(),
            _ => self.rules.reach(action),
        }
    }

    /// `action` with this aim. One that names an ally who is already down asks for the fallen.
    pub(crate) fn with_aim(&self, actor: ActorId, action: Action, aim: Aim) -> Action {
        let at_fallen = matches!(aim, Aim::At(it) if self.has_fallen(it) && self[it].side == self[actor].fights_for());
        Action { aim, at_fallen, ..action }
    }

    /// It is out of the fight, and could be revived or cured.
    pub(super) fn has_fallen(&self, actor: ActorId) -> bool {
        !self.is_standing(actor) && !self[actor].fled
    }

    /// Whether `target` stands, and is not hidden from `user`.
    pub(crate) fn can_reach(&self, user: ActorId, target: ActorId) -> bool {
        let is_friend = || user == target || self[target].side == self[user].fights_for();
        self.is_standing(target) && (self[target].targetable || is_friend())
    }

    /// Whether a hook may send the action in progress to `target`.
    pub(crate) fn can_redirect(&self, target: ActorId) -> bool {
        let aimed = self.resolving.and_then(|aimed| self.aimed_action(aimed));
        aimed.is_some_and(|aimed| self.is_within(aimed.actor, target, self.reach(&aimed.action)))
    }

    pub(super) fn is_within(&self, user: ActorId, target: ActorId, reach: Reach) -> bool {
        if reach.fallen { self.has_fallen(target) } else { self.can_reach(user, target) }
    }

    /// Whether `target` is still one that `aimed` is for.
    pub(super) fn is_still_within(&self, aimed: &AimedAction, target: ActorId) -> bool {
        self.is_within(aimed.actor, target, self.reach(&aimed.action))
            || (aimed.action.at_fallen && self.has_fallen(target))
    }

    /// The side that an action of this reach is for.
    pub(super) fn side_reached(&self, user: ActorId, reach: Reach) -> Side {
        let friends = self[user].fights_for();
        if reach.is_hostile() { friends.opposite() } else { friends }
    }

    /// Those of `side` whom the rules would choose among. A charmed actor is no enemy of its own.
    pub(crate) fn candidates(&self, user: ActorId, side: Side, reach: Reach) -> impl Iterator<Item = ActorId> + Clone {
        self.seats(side).iter().copied().filter(move |it| {
            let is_turncoat = self[user].is_charmed && self[*it].is_charmed;
            self.is_within(user, *it, reach) && !(reach.is_hostile() && is_turncoat)
        })
    }

    /// Those whom an order of this reach may name.
    pub(crate) fn within_reach(&self, user: ActorId, reach: Reach) -> impl Iterator<Item = ActorId> {
        let candidates = self.candidates(user, self.side_reached(user, reach), reach);
        candidates.filter(move |target| reach.shape != Some(Shape::Caster) || *target == user)
    }

    /// Why an order of this reach may not have this aim, if it may not.
    pub(crate) fn aim_objection(&self, user: ActorId, reach: Reach, aim: Aim) -> Option<String> {
        let (Some(shape), Aim::At(target)) = (reach.shape, aim) else { return None };
        let fault = match shape {
            Shape::Caster if target != user => return Some("that reaches only its user".to_owned()),
            _ if self[target].side != self.side_reached(user, reach) => "is on the wrong side for that",
            _ if shape.is_group() || self.is_within(user, target, reach) => return None,
            _ if !self.is_standing(target) => "is out of the fight",
            _ if reach.fallen => "has not fallen",
            _ => "cannot be targeted",
        };
        Some(format!("{} {fault}", self.name(target)))
    }

    /// One of `candidates`, by `rule`.
    pub(crate) fn pick_for(&mut self, user: ActorId, side: Side, reach: Reach, rule: TargetRule) -> Option<ActorId> {
        let candidates = self.candidates(user, side, reach).collect();
        self.pick_among(candidates, rule)
    }

    /// Settles an action's targets; `false` if it has none.
    pub(crate) fn aim_within(&mut self, aimed: &mut AimedAction, reach: Reach) -> bool {
        aimed.single = !reach.shape.is_some_and(Shape::is_group);
        if aimed.single {
            let target = self.single_target(aimed, reach);
            aimed.targets.extend(target);
        } else {
            aimed.targets.extend(self.candidates(aimed.actor, self.side_reached(aimed.actor, reach), reach));
        }
        !aimed.targets.is_empty()
    }

    /// A named target that is out of reach gives way to another of its side.
    fn single_target(&mut self, aimed: &AimedAction, reach: Reach) -> Option<ActorId> {
        let (user, side) = (aimed.actor, self.side_reached(aimed.actor, reach));
        match aimed.action.aim {
            _ if reach.shape == Some(Shape::Caster) => Some(user),
            Aim::At(named) if self[user].is_charmed && named != user && self[named].side != side => {
                self.pick_for(user, side, reach, TargetRule::Random)
            }
            Aim::At(named) if self.is_still_within(aimed, named) => Some(named),
            Aim::At(named) => self.pick_for(user, self[named].side, reach, TargetRule::Random),
            Aim::By(rule) => self.pick_for(user, side, reach, rule),
            Aim::Open if reach.fallen => self.candidates(user, side, reach).next(),
            Aim::Open if reach.is_hostile() => self.pick_for(user, side, reach, TargetRule::Random),
            Aim::Open => Some(user),
        }
    }

    /// Settles the targets of any action that has none yet. `false` loses the turn.
    #[inline]
    pub(crate) fn aim(&mut self, aimed: &mut AimedAction) -> FaultResult<bool> {
        let (recorded, reaction) = (self.events.len(), aimed.action.reaction);
        let is_aimed = match aimed.action.kind {
            _ if aimed.action.charge => true,
            ActionKind::Wait => true,
            ActionKind::Move => self.aim_move(aimed),
            _ => self.rules.clone().aim(self, aimed)?,
        };
        // The ruleset may do something else in its place, which is as much a reaction.
        aimed.action.reaction = reaction;
        if !is_aimed && self.events.len() == recorded {
            self.miss(aimed.actor, aimed.actor, "no target");
        }
        Ok(is_aimed)
    }
}
