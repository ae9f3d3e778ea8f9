//! Whom a rule aims its order at.
//!
//! Each target is found in three forms, which must agree: in Rust, in words and in Lua.

use super::filter::Filter;
use crate::battle::{ActorId, Aim, Battle, Side};

/// Which one of several actors is taken. The earlier seat wins a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) enum Preference {
    LeastHp,
    MostHp,
    /// The lowest share of its HP.
    MostHurt,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::analysis) enum Target {
    /// The order names no target.
    None,
    /// The hero who is given the order.
    Own,
    /// The first hero who has fallen.
    Fallen,
    Pick(Filter, Preference),
}

impl Preference {
    /// The lowest rank is preferred.
    fn rank(self, battle: &Battle, actor: ActorId) -> f64 {
        let (hp, max_hp) = battle.hp(actor);
        match self {
            Preference::LeastHp => hp as f64,
            Preference::MostHp => -hp as f64,
            Preference::MostHurt => hp as f64 / max_hp as f64,
        }
    }

    fn adjective(self) -> &'static str {
        match self {
            Preference::LeastHp => "weakest",
            Preference::MostHp => "healthiest",
            Preference::MostHurt => "most hurt",
        }
    }

    /// The name of the function that a written policy defines for it, and that function's rank of `actor`.
    pub(super) fn lua(self) -> (&'static str, &'static str) {
        match self {
            Preference::LeastHp => ("weakest", "actor.hp"),
            Preference::MostHp => ("healthiest", "-actor.hp"),
            Preference::MostHurt => ("most_hurt", "actor.hp / actor.max_hp"),
        }
    }
}

impl Target {
    /// The weakest enemy or the most hurt hero that `filter` matches.
    pub(in crate::analysis) fn among(filter: Filter) -> Target {
        let preference = if filter.side == Side::Party { Preference::MostHurt } else { Preference::LeastHp };
        Target::Pick(filter, preference)
    }

    pub(in crate::analysis) fn filter(&self) -> Option<&Filter> {
        if let Target::Pick(filter, _) = self { Some(filter) } else { None }
    }

    /// `None` if nobody in reach fits.
    pub(super) fn aim(&self, battle: &Battle, hero: ActorId) -> Option<Aim> {
        let target = match self {
            Target::None => return Some(Aim::Open),
            Target::Own => hero,
            Target::Fallen => {
                battle.everyone().find(|actor| battle[*actor].side == Side::Party && !battle.is_standing(*actor))?
            }
            Target::Pick(filter, preference) => {
                let in_reach =
                    filter.matches(battle).filter(|actor| filter.side == Side::Party || battle[*actor].targetable);
                in_reach
                    .min_by(|one, other| preference.rank(battle, *one).total_cmp(&preference.rank(battle, *other)))?
            }
        };
        Some(Aim::At(target))
    }

    /// Words to follow the order's name.
    pub(super) fn words(&self) -> String {
        let (filter, preference) = match self {
            Target::None => return String::new(),
            Target::Own => return " on oneself".to_owned(),
            Target::Fallen => return " on a fallen hero".to_owned(),
            Target::Pick(filter, preference) => (filter, *preference),
        };
        let state = filter.sign.as_ref().map(|(sign, wanted)| sign.words(*wanted));
        let (adjective, noun) = (preference.adjective(), filter.noun());
        match (&filter.who, state) {
            (Some(who), None) if preference == Preference::MostHp => format!(" on the {adjective} {}", who.name),
            (Some(who), None) => format!(" on {}", who.name),
            (Some(who), Some(state)) => format!(" on {0}, if {0} {state}", who.name),
            (None, Some(state)) => format!(" on the {adjective} {noun} that {state}"),
            (None, None) => format!(" on the {adjective} {noun}"),
        }
    }

    /// A Lua expression for the target, which may be nil. `None` if the order names no target.
    pub(super) fn lua(&self) -> Option<String> {
        match self {
            Target::None => None,
            Target::Own => Some("hero".to_owned()),
            Target::Fallen => Some(r#"battle:actors({ side = "party", alive = false })[1]"#.to_owned()),
            Target::Pick(filter, preference) => Some(format!("{}({})", preference.lua().0, filter.lua(true))),
        }
    }

    /// What the target takes from a strategy's score.
    pub(super) fn cost(&self) -> i64 {
        let Target::Pick(filter, preference) = self else { return 0 };
        filter.sign.as_ref().map_or(0, |(sign, _)| sign.cost() - 2) + i64::from(*preference == Preference::MostHp)
    }
}
