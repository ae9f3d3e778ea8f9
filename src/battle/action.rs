//! What an actor means to do, before and after its targets are settled.

use smallvec::SmallVec;

use super::ActorId;

/// Plain named data: an action table, an event, an order in a history.
pub(crate) type Fields = serde_json::Map<String, serde_json::Value>;

/// The kernel plays `Wait` and `Move` itself, and the ruleset plays the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ActionKind {
    /// Made by [`Action::attack`].
    Attack,
    /// Made by [`Action::spell`].
    Spell,
    /// One of the ruleset's own kinds, as it numbers them.
    Custom(u8),
    Wait,
    /// A move that a script defines.
    Move,
}

/// The ruleset's breakdown of an action, such as a queue of blows.
pub(crate) type Steps = SmallVec<[u8; 24]>;

pub(crate) type Targets = SmallVec<[ActorId; 8]>;

/// A way to choose one enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetRule {
    /// Any of them, by one draw from the battle stream.
    Random,
    /// The one with the least HP.
    LowestHp,
    /// The one with the most attack.
    HighestAttack,
    /// One who can heal, the most MP first.
    Healer,
}

impl TargetRule {
    const NAMED: [(&str, TargetRule); 4] = [
        ("random", TargetRule::Random),
        ("lowest_hp", TargetRule::LowestHp),
        ("highest_attack", TargetRule::HighestAttack),
        ("healer", TargetRule::Healer),
    ];

    pub(crate) fn named(name: &str) -> Result<TargetRule, String> {
        match Self::NAMED.iter().find(|(known, _)| *known == name) {
            Some((_, rule)) => Ok(*rule),
            None => Err(Self::unknown("target rule", name, Self::names())),
        }
    }

    /// The message for an unknown name. The word `self` in quotes is a common slip, and has advice of its own.
    pub(super) fn unknown<S: AsRef<str>>(noun: &str, name: &str, known: impl Iterator<Item = S>) -> String {
        match name {
            "self" => format!(
                "`self` is no {noun}; in a hook write `target = self` with no quotes, \
                 and in a list of moves `target = function(self) return self end`"
            ),
            _ => crate::text::unknown(noun, name, known),
        }
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        Self::NAMED.iter().map(|(name, _)| *name)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, rule)| *rule == self).map_or("", |(name, _)| name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Aim {
    /// Nobody was named: an enemy at random for a hostile action, the actor itself for a friendly one.
    Open,
    At(ActorId),
    /// Applied only if the action turns out to need a single enemy.
    By(TargetRule),
}

/// Something an actor can spend a turn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    pub(crate) kind: ActionKind,
    /// Which attack, spell or move; the ruleset says what it means for its own kinds.
    pub(crate) subject: u32,
    pub(crate) hits: u8,
    pub(crate) aim: Aim,
    /// The action costs no MP.
    pub(crate) free: bool,
    /// This turn only announces the action.
    pub(crate) charge: bool,
    pub(crate) reaction: bool,
    /// The action is a last attack: a reaction that happens even if its actor has fallen.
    pub(crate) is_last: bool,
    /// The target had already fallen when it was named, so the action is meant for the fallen.
    pub(crate) at_fallen: bool,
    /// A status chose the action, and the actor's charge waits for the next turn.
    pub(crate) keeps_charge: bool,
    /// Which entry of a script's move lists chose the action.
    pub(crate) origin: Option<u32>,
}

impl Action {
    pub(crate) const WAIT: Action = Action::new(ActionKind::Wait, 0);

    pub(crate) const fn new(kind: ActionKind, subject: u32) -> Self {
        Action {
            kind,
            subject,
            hits: 1,
            aim: Aim::Open,
            free: false,
            charge: false,
            reaction: false,
            is_last: false,
            at_fallen: false,
            keeps_charge: false,
            origin: None,
        }
    }

    /// A monster's attack number `index` (from 0), `hits` times over.
    pub const fn attack(index: u32, hits: u8) -> Self {
        Action { hits, ..Action::new(ActionKind::Attack, index) }
    }

    /// The spell with this id.
    pub const fn spell(id: u32) -> Self {
        Action::new(ActionKind::Spell, id)
    }

    /// This action, aimed at `target`.
    #[must_use]
    pub const fn at(self, target: ActorId) -> Self {
        Action { aim: Aim::At(target), ..self }
    }

    /// This action, aimed by `rule` if it needs a single enemy.
    #[must_use]
    pub const fn by(self, rule: TargetRule) -> Self {
        Action { aim: Aim::By(rule), ..self }
    }

    /// This action at no cost in MP.
    #[must_use]
    pub const fn ignoring_mp(self) -> Self {
        Action { free: true, ..self }
    }

    /// A turn spent announcing this action.
    #[must_use]
    pub const fn charged(self) -> Self {
        Action { charge: true, ..self }
    }
}

/// An index into the fight's actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AimedActionId(pub(crate) u32);

/// An action with its targets settled, ready to resolve.
#[derive(Debug)]
pub(crate) struct AimedAction {
    pub(crate) actor: ActorId,
    pub(crate) action: Action,
    pub(crate) targets: Targets,
    /// The action is aimed at one actor, not at a group that happens to have one member.
    pub(crate) single: bool,
    /// `can_use` has allowed the target that the action names, though that target is outside the action's reach.
    pub(crate) keeps_named_target: bool,
    pub(crate) steps: Steps,
    /// What the ruleset will charge for the action.
    pub(crate) cost: i64,
    /// The ruleset found, as it came to perform the action, that the actor could not take it.
    pub(crate) has_failed: bool,
}

impl Clone for AimedAction {
    /// A derived clone would copy each list one item at a time.
    #[inline]
    fn clone(&self) -> Self {
        AimedAction { targets: Targets::from_slice(&self.targets), steps: Steps::from_slice(&self.steps), ..*self }
    }
}

impl AimedAction {
    pub(crate) fn untargeted(actor: ActorId, action: Action) -> Self {
        AimedAction {
            actor,
            action,
            targets: Targets::new(),
            single: false,
            keeps_named_target: false,
            steps: Steps::new(),
            cost: 0,
            has_failed: false,
        }
    }

    /// Starts again with another action.
    pub(crate) fn switch_to(&mut self, action: Action) {
        *self = AimedAction::untargeted(self.actor, action);
    }

    /// An action that is aimed at one actor.
    pub(crate) fn on(actor: ActorId, action: Action, target: ActorId) -> Self {
        AimedAction { targets: Targets::from_slice(&[target]), single: true, ..AimedAction::untargeted(actor, action) }
    }

    pub(crate) fn single_target(&self) -> Option<ActorId> {
        if self.single { self.targets.first().copied() } else { None }
    }
}
