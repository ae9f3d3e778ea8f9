//! Which actors a rule means, in a condition or as a target.

use super::sign::Sign;
use crate::battle::{ActorId, Battle, Side};
use crate::pack::lua_text::quoted;

/// An actor's key or id, and its name for people.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Named {
    pub(super) key: String,
    pub(super) name: String,
}

/// Which of a side's standing actors are meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Filter {
    pub(super) side: Side,
    /// `None` is anyone on the side.
    pub(super) who: Option<Named>,
    /// A sign, and whether it must show or must not.
    pub(super) sign: Option<(Sign, bool)>,
}

impl Filter {
    pub(super) fn any(side: Side) -> Filter {
        Filter { side, who: None, sign: None }
    }

    /// Matches `actor`, and any others with its key.
    pub(super) fn of(battle: &Battle, actor: ActorId) -> Filter {
        let name = battle.rules.name(battle[actor].template).to_owned();
        let key = battle.key(actor).to_owned();
        Filter { side: battle[actor].side, who: Some(Named { key, name }), sign: None }
    }

    pub(super) fn showing(&self, sign: Sign, wanted: bool) -> Filter {
        Filter { sign: Some((sign, wanted)), ..self.clone() }
    }

    pub(super) fn matches<'a>(&'a self, battle: &'a Battle) -> impl Iterator<Item = ActorId> + 'a {
        battle.standing(self.side).filter(|actor| {
            self.who.as_ref().is_none_or(|who| battle.key(*actor) == who.key)
                && self.sign.as_ref().is_none_or(|(sign, wanted)| sign.holds(battle, *actor) == *wanted)
        })
    }

    fn noun(&self) -> &'static str {
        if self.side == Side::Party { "hero" } else { "enemy" }
    }

    /// The filter in words, as the target of an order.
    pub(super) fn words(&self) -> String {
        match (&self.who, &self.sign) {
            (Some(who), _) => who.name.clone(),
            (None, Some((sign, wanted))) => format!("the {} that {}", self.noun(), sign.words(*wanted)),
            (None, None) => format!("the weakest {}", self.noun()),
        }
    }

    /// A call of the `weakest` function that a written policy defines. An enemy must also be in reach `as_target`.
    pub(super) fn lua(&self, as_target: bool) -> String {
        let mut tests = Vec::new();
        if let Some(who) = &self.who {
            tests.push(format!("it.key == {}", quoted(&who.key)));
        }
        if let Some((sign, wanted)) = &self.sign {
            tests.push(sign.lua("it", *wanted));
        }
        if as_target && self.side == Side::Monsters {
            tests.push("it.targetable".to_owned());
        }
        let side = self.side.name();
        if tests.is_empty() {
            format!("weakest(battle.{side})")
        } else {
            format!("weakest(battle.{side}, function(it) return {} end)", tests.join(" and "))
        }
    }
}
