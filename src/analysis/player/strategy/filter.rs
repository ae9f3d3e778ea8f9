//! Which actors a rule means, in a condition or as a target.

use std::sync::Arc;

use super::sign::Sign;
use crate::battle::{ActorId, Battle, Side};
use crate::pack::lua_text::quoted;

/// An actor's key or id, and its name for people.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) struct Named {
    pub(in crate::analysis) key: Arc<str>,
    pub(in crate::analysis) name: Arc<str>,
}

impl Named {
    /// Stands for `actor`, and any others with its key.
    pub(in crate::analysis) fn kind_of(battle: &Battle, actor: ActorId) -> Named {
        Named { key: battle.key(actor).into(), name: battle.rules.name(battle[actor].template).into() }
    }

    /// Stands for `actor` alone.
    pub(in crate::analysis) fn only(battle: &Battle, actor: ActorId) -> Named {
        Named { key: battle.id(actor).into(), name: battle.title(actor).into() }
    }
}

/// Which of a side's standing actors are meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) struct Filter {
    pub(in crate::analysis) side: Side,
    /// `None` is anyone on the side.
    pub(in crate::analysis) who: Option<Named>,
    /// A sign, and whether it must show or must not.
    pub(in crate::analysis) sign: Option<(Sign, bool)>,
}

impl Filter {
    pub(in crate::analysis) fn any(side: Side) -> Filter {
        Filter { side, who: None, sign: None }
    }

    pub(in crate::analysis) fn of(side: Side, who: &Named) -> Filter {
        Filter { side, who: Some(who.clone()), sign: None }
    }

    pub(in crate::analysis) fn showing(&self, sign: Sign, wanted: bool) -> Filter {
        Filter { sign: Some((sign, wanted)), ..self.clone() }
    }

    /// This filter with its sign's mark moved, as [`Sign::moved`] does.
    pub(in crate::analysis) fn moved(&self, step: i64) -> Option<Filter> {
        let (sign, wanted) = self.sign.as_ref()?;
        Some(self.showing(sign.moved(step)?, *wanted))
    }

    pub(in crate::analysis) fn matches<'a>(&'a self, battle: &'a Battle) -> impl Iterator<Item = ActorId> + 'a {
        battle.standing(self.side).filter(|actor| {
            self.who.as_ref().is_none_or(|who| battle.key(*actor) == &*who.key)
                && self.sign.as_ref().is_none_or(|(sign, wanted)| sign.holds(battle, *actor) == *wanted)
        })
    }

    pub(super) fn noun(&self) -> &'static str {
        if self.side == Side::Party { "hero" } else { "enemy" }
    }

    /// A call of the `matching` function that a written policy defines. An enemy must also be in reach `as_target`.
    pub(super) fn lua(&self, as_target: bool) -> String {
        let mut tests = Vec::new();
        if let Some(who) = &self.who {
            tests.push(format!("actor.key == {}", quoted(&who.key)));
        }
        if let Some((sign, wanted)) = &self.sign {
            tests.push(sign.lua("actor", *wanted));
        }
        if as_target && self.side == Side::Monsters {
            tests.push("actor.targetable".to_owned());
        }
        let side = self.side.name();
        if tests.is_empty() {
            return format!("battle.{side}");
        }
        format!("matching(battle.{side}, function(actor) return {} end)", tests.join(" and "))
    }
}
