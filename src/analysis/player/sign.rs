//! What a person at the screen could see on one actor.
//!
//! Each sign is tested in three forms, which must agree: in Rust, in words and in Lua.

use crate::battle::{ActorId, Battle, Side};
use crate::pack::lua_text::quoted;

/// The shares of HP, in percent, that a rule may test for.
const HERO_HP_MARKS: [i64; 3] = [25, 50, 75];
const MONSTER_HP_MARKS: [i64; 4] = [15, 30, 50, 75];
/// What testing for a plain warning takes from a strategy's score. A test that is likelier to fit by coincidence
/// costs more.
pub(super) const CUE_COST: i64 = 30;
/// What testing a share of HP costs. A condition that costs this much or more is no cue.
pub(super) const HP_TEST_COST: i64 = 70;

/// Something that shows on one actor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sign {
    Status(String),
    /// A label's key, and its text unless any will do.
    Label(String, Option<String>),
    Charging,
    Untargetable,
    Phase(u32),
    Element(String),
    Name(String),
    LastAction(String),
    /// In percent.
    HpBelow(i64),
}

fn element(battle: &Battle, actor: ActorId) -> Option<&String> {
    battle.rules.vocabulary().elements.get(usize::from(battle[actor].element))
}

impl Sign {
    pub(super) fn holds(&self, battle: &Battle, id: ActorId) -> bool {
        let actor = &battle[id];
        match self {
            Sign::Status(name) => actor.statuses.iter().any(|status| battle.status_name(status) == name),
            Sign::Label(key, None) => actor.labels.iter().any(|(shown_key, _)| **shown_key == **key),
            Sign::Label(key, Some(text)) => {
                actor.labels.iter().any(|(shown_key, shown_text)| **shown_key == **key && **shown_text == **text)
            }
            Sign::Charging => battle.is_charging(id),
            Sign::Untargetable => !actor.targetable,
            Sign::Phase(phase) => actor.phase == *phase,
            Sign::Element(name) => element(battle, id) == Some(name),
            Sign::Name(name) => battle.name(id) == name,
            Sign::LastAction(name) => battle.last_action(id).as_ref() == Some(name),
            Sign::HpBelow(percent) => actor.hp * 100 < actor.max_hp * percent,
        }
    }

    /// Every sign that `id` shows.
    pub(super) fn all_on(battle: &Battle, id: ActorId) -> Vec<Sign> {
        let actor = &battle[id];
        let mut signs = Vec::new();
        for status in actor.statuses.iter() {
            signs.push(Sign::Status(battle.status_name(status).to_owned()));
        }
        for (key, text) in &actor.labels {
            signs.push(Sign::Label(key.to_string(), None));
            signs.push(Sign::Label(key.to_string(), Some(text.to_string())));
        }
        signs.push(Sign::Charging);
        signs.push(Sign::Untargetable);
        if actor.phase > 0 {
            signs.push(Sign::Phase(actor.phase));
        }
        if let Some(name) = &actor.renamed {
            signs.push(Sign::Name(name.to_string()));
        }
        if let Some(element) = element(battle, id) {
            signs.push(Sign::Element(element.clone()));
        }
        if let Some(action) = battle.last_action(id) {
            signs.push(Sign::LastAction(action));
        }
        let hp_marks: &[i64] = if actor.side == Side::Party { &HERO_HP_MARKS } else { &MONSTER_HP_MARKS };
        signs.extend(hp_marks.iter().copied().map(Sign::HpBelow));
        signs.retain(|sign| sign.holds(battle, id));
        signs
    }

    /// Words to follow the actor's name: that the actor shows the sign if it is `wanted`, and otherwise the opposite.
    pub(super) fn words(&self, wanted: bool) -> String {
        let is = if wanted { "is" } else { "is not" };
        let has = if wanted { "has" } else { "has no" };
        match self {
            // A name such as `misted` or `burning` reads as an adjective.
            Sign::Status(name) if name.ends_with("ed") || name.contains("ing") => {
                format!("{is} {}", name.replace('_', " "))
            }
            Sign::Status(name) => format!("{has} {name}"),
            Sign::Label(key, None) => format!("{has} [{key}]"),
            Sign::Label(key, Some(text)) => {
                format!("{} [{key}: {text}]", if wanted { "shows" } else { "does not show" })
            }
            Sign::Charging => format!("{is} charging"),
            Sign::Untargetable => format!("{is} out of reach"),
            Sign::Phase(phase) => format!("{is} in phase {phase}"),
            Sign::Element(name) => format!("{is} of {name}"),
            Sign::Name(name) => format!("{is} called {name}"),
            Sign::LastAction(name) => format!("{} just used {name}", if wanted { "has" } else { "has not" }),
            Sign::HpBelow(percent) => format!("{is} below {percent}% HP"),
        }
    }

    /// A Lua test of the variable named `actor`.
    pub(super) fn lua(&self, actor: &str, wanted: bool) -> String {
        let equals = if wanted { "==" } else { "~=" };
        let not = if wanted { "" } else { "not " };
        match self {
            Sign::Status(name) => format!("{not}{actor}:has_status({})", quoted(name)),
            Sign::Label(key, None) => format!("{not}{actor}.labels[{}]", quoted(key)),
            Sign::Label(key, Some(text)) => format!("{actor}.labels[{}] {equals} {}", quoted(key), quoted(text)),
            Sign::Charging => format!("{not}{actor}.charging"),
            Sign::Untargetable => format!("{}{actor}.targetable", if wanted { "not " } else { "" }),
            Sign::Phase(phase) => format!("{actor}.phase {equals} {phase}"),
            Sign::Element(name) => format!("{actor}.element {equals} {}", quoted(name)),
            Sign::Name(name) => format!("{actor}.name {equals} {}", quoted(name)),
            Sign::LastAction(name) => format!("{actor}.last_action {equals} {}", quoted(name)),
            Sign::HpBelow(percent) => {
                format!("{actor}.hp * 100 {} {actor}.max_hp * {percent}", if wanted { "<" } else { ">=" })
            }
        }
    }

    pub(super) fn cost(&self) -> i64 {
        match self {
            Sign::Status(_) | Sign::Label(..) | Sign::Charging | Sign::Untargetable => CUE_COST,
            Sign::Phase(_) | Sign::Element(_) | Sign::Name(_) => CUE_COST + 5,
            Sign::LastAction(_) => CUE_COST + 15,
            Sign::HpBelow(_) => HP_TEST_COST,
        }
    }
}
