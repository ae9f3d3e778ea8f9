//! Whom an action reaches: the one aiming rule for moves, reactions, charges and redirections.

use serde::{Deserialize, Serialize};

use super::{Action, ActionKind, ActorId, Aim, AimedAction, Battle, FaultResult, Hook, Side, TargetRule};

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
        if let Some((_, shape)) = Self::NAMED.iter().find(|(known, _)| *known == name) {
            return Ok(*shape);
        }
        // The names are too alike for the nearest to be a safe guess.
        let names = Self::NAMED.map(|(known, _)| known);
        Err(format!("unknown reach `{name}`; use one of: {}", names.join(", ")))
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
    /// With no shape, the action may be aimed at anyone, and is taken to be hostile.
    pub(crate) shape: Option<Shape>,
    /// The action is for the fallen, and not for those who stand.
    pub(crate) fallen: bool,
    /// An order may name a target of the other side than the shape's.
    pub(crate) either_side: bool,
}

impl Reach {
    pub(super) fn is_hostile(self) -> bool {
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

    /// `action` with this aim. An aim at an ally who is already down marks the action as meant for the fallen.
    pub(crate) fn with_aim(&self, actor: ActorId, action: Action, aim: Aim) -> Action {
        let at_fallen = match aim {
            Aim::At(target) => self.has_fallen(target) && self[target].side == self[actor].fights_for(),
            Aim::Open | Aim::By(_) => false,
        };
        Action { aim, at_fallen, ..action }
    }

    /// Whether `actor` is out of the fight, and could be revived or cured.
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
        let Some(id) = self.resolving else { return false };
        let aimed = self.aimed(id);
        self.is_within(aimed.actor, target, self.reach(&aimed.action))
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

    /// Those of `side` whom the rules would choose among. Two charmed actors are not enemies of each other.
    pub(crate) fn candidates(&self, user: ActorId, side: Side, reach: Reach) -> impl Iterator<Item = ActorId> + Clone {
        self.seats(side).iter().copied().filter(move |candidate| {
            let are_both_charmed = self[user].is_charmed && self[*candidate].is_charmed;
            self.is_within(user, *candidate, reach) && !(reach.is_hostile() && are_both_charmed)
        })
    }

    /// Those whom an order of this reach may name.
    pub(crate) fn within_reach(&self, user: ActorId, reach: Reach) -> impl Iterator<Item = ActorId> {
        let side = self.side_reached(user, reach);
        let of_other_side = self.candidates(user, side.opposite(), reach).take_while(move |_| reach.either_side);
        let candidates = self.candidates(user, side, reach).chain(of_other_side);
        candidates.filter(move |target| reach.shape != Some(Shape::Caster) || *target == user)
    }

    /// Why an order of this reach may not have this aim, if it may not.
    pub(crate) fn aim_objection(&self, user: ActorId, reach: Reach, aim: Aim) -> Option<String> {
        let shape = reach.shape?;
        let Aim::At(target) = aim else { return None };
        if shape == Shape::Caster && target != user {
            return Some("that reaches only its user".to_owned());
        }
        let complaint = if self[target].side != self.side_reached(user, reach) && !reach.either_side {
            "is on the wrong side for that"
        } else if shape.is_group() || self.is_within(user, target, reach) {
            return None;
        } else if !self.is_standing(target) {
            "is out of the fight"
        } else if reach.fallen {
            "has not fallen"
        } else {
            "cannot be targeted"
        };
        Some(format!("{} {complaint}", self.name(target)))
    }

    /// One of [`Battle::candidates`], chosen by `rule`.
    pub(crate) fn pick_for(&mut self, user: ActorId, side: Side, reach: Reach, rule: TargetRule) -> Option<ActorId> {
        let candidates = self.candidates(user, side, reach).collect();
        self.pick_among(candidates, rule)
    }

    /// Settles an action's targets; `false` if it has none.
    pub(crate) fn aim_within(&mut self, aimed: &mut AimedAction, reach: Reach) -> bool {
        aimed.single = !reach.shape.is_some_and(Shape::is_group);
        if aimed.single {
            if let Some(target) = self.single_target(aimed, reach) {
                aimed.targets.push(target);
            }
        } else {
            let side = match aimed.action.aim {
                Aim::At(named) if reach.either_side => self[named].side,
                _ => self.side_reached(aimed.actor, reach),
            };
            aimed.targets.extend(self.candidates(aimed.actor, side, reach));
        }
        !aimed.targets.is_empty()
    }

    /// A named target that is out of reach gives way to another of its side.
    fn single_target(&mut self, aimed: &AimedAction, reach: Reach) -> Option<ActorId> {
        let user = aimed.actor;
        if reach.shape == Some(Shape::Caster) {
            return Some(user);
        }
        let side = self.side_reached(user, reach);
        match aimed.action.aim {
            // A charm has turned the user round since the target was named.
            Aim::At(named) if self[user].is_charmed && named != user && self[named].side != side => {
                self.pick_for(user, side, reach, TargetRule::Random)
            }
            Aim::At(named) if aimed.keeps_named_target || self.is_still_within(aimed, named) => Some(named),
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
        let events_before = self.events.len();
        let is_reaction = aimed.action.reaction;
        if self.wants(aimed.actor, Hook::CanUse) {
            aimed.keeps_named_target = self.may_revive_the_standing(aimed.actor, &aimed.action)?;
        }
        let is_aimed = match aimed.action.kind {
            // A charged action is aimed on the turn that releases it.
            _ if aimed.action.charge => true,
            ActionKind::Wait => true,
            ActionKind::Move => self.aim_move(aimed),
            _ => self.rules.clone().aim(self, aimed)?,
        };
        // The ruleset may have put another action in place of a reaction. The substitute is a reaction too.
        aimed.action.reaction = is_reaction;
        let has_told_why = self.events.len() != events_before;
        if !is_aimed && !has_told_why {
            self.miss(aimed.actor, aimed.actor, "no target");
        }
        if is_aimed {
            self.aim_among_permitted(aimed)?;
        } else {
            self.note_unplayed(aimed);
        }
        Ok(is_aimed)
    }

    /// Turns an action that is aimed at one enemy on the first of that side who taunts. A reaction keeps its target.
    #[cold]
    pub(super) fn follow_taunt(&mut self, aimed: &mut AimedAction) -> FaultResult {
        let user = aimed.actor;
        let Some(target) = aimed.single_target() else { return Ok(()) };
        let is_taunting = |actor: ActorId| self[actor].statuses.intersects(self.config.taunting);
        let is_at_an_enemy = self[target].side != self[user].fights_for() && self.is_standing(target);
        if !is_at_an_enemy || aimed.action.reaction || is_taunting(target) {
            return Ok(());
        }
        let mut candidates = self.candidates(user, self[target].side, Reach::default());
        let taunter = candidates.find(|candidate| *candidate != user && is_taunting(*candidate));
        drop(candidates);
        if let Some(taunter) = taunter
            && !self.is_forbidden(user, &aimed.action.at(taunter))?
        {
            aimed.targets[0] = taunter;
            self.explain_choice(user, |battle| {
                format!("meant to aim at {}, but {} taunts it", battle.title(target), battle.title(taunter))
            });
        }
        Ok(())
    }

    /// Keeps an action that failed before it could be recorded, for reports to count.
    #[cold]
    pub(crate) fn note_unplayed(&mut self, aimed: &AimedAction) {
        self.unplayed_actions.push(aimed.clone());
    }
}
