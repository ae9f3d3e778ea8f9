//! The names of the API: each hook with its parameters, and the members of an actor, the battle and a hit.

use crate::battle::Hook;
use crate::script::syntax::{Shape, Signatures};

/// The standard globals that make a declaration.
pub(in crate::script) const DECLARERS: [&str; 9] =
    ["monster", "hooks", "move", "status", "policy", "ruleset", "creature", "fight", "scene"];

pub(super) const SIGNATURES: Signatures = Signatures { declarers: &DECLARERS, parameters_of: parameters };

/// Something that listeners are told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::script) enum Topic {
    Actor(Hook),
    BattleStart,
    RoundStart,
    RoundEnd,
    Wave,
    Spoils,
    LevelUp,
    BattleEnd,
    Encounter,
    StatusApplied,
    StatusExpired,
    StatusRemoved,
}

impl Topic {
    /// Whether the fight is judged after each listener of this topic, because no action is in progress.
    pub(in crate::script) fn is_a_step_of_its_own(self) -> bool {
        matches!(self, Topic::RoundStart | Topic::RoundEnd | Topic::Actor(Hook::OnRound))
    }

    /// The topic's bit in a set of topics.
    pub(in crate::script) fn bit(self) -> u32 {
        let position = match self {
            Topic::Actor(hook) => 12 + hook as u32,
            Topic::BattleStart => 1,
            Topic::RoundStart => 2,
            Topic::RoundEnd => 3,
            Topic::Wave => 4,
            Topic::Spoils => 5,
            Topic::LevelUp => 6,
            Topic::BattleEnd => 7,
            Topic::Encounter => 8,
            Topic::StatusApplied => 9,
            Topic::StatusExpired => 10,
            Topic::StatusRemoved => 11,
        };
        1 << position
    }
}

/// The hooks about one actor. A `monster`, a `status`, a `hooks` block and a `ruleset` all take these.
pub(in crate::script) const ACTOR_HOOKS: [(&str, Topic); 17] = [
    ("on_arrive", Topic::Actor(Hook::OnArrive)),
    ("on_round", Topic::Actor(Hook::OnRound)),
    ("on_turn", Topic::Actor(Hook::OnTurn)),
    ("on_choice", Topic::Actor(Hook::OnChoice)),
    ("can_use", Topic::Actor(Hook::CanUse)),
    ("before_action", Topic::Actor(Hook::BeforeAction)),
    ("on_action", Topic::Actor(Hook::OnAction)),
    ("before_targeted", Topic::Actor(Hook::BeforeTargeted)),
    ("before_affected", Topic::Actor(Hook::BeforeAffected)),
    ("before_damage", Topic::Actor(Hook::BeforeDamage)),
    ("on_lethal", Topic::Actor(Hook::OnLethal)),
    ("on_damage", Topic::Actor(Hook::OnDamage)),
    ("on_dealt", Topic::Actor(Hook::OnDealt)),
    ("before_heal", Topic::Actor(Hook::BeforeHeal)),
    ("on_heal", Topic::Actor(Hook::OnHeal)),
    ("before_status", Topic::Actor(Hook::BeforeStatus)),
    ("on_down", Topic::Actor(Hook::OnDown)),
];

/// The hooks about a whole fight, which a `hooks` block and a `ruleset` take.
pub(in crate::script) const BATTLE_HOOKS: [(&str, Topic); 8] = [
    ("on_battle_start", Topic::BattleStart),
    ("on_round_start", Topic::RoundStart),
    ("on_round_end", Topic::RoundEnd),
    ("on_wave", Topic::Wave),
    ("on_spoils", Topic::Spoils),
    ("on_level_up", Topic::LevelUp),
    ("on_battle_end", Topic::BattleEnd),
    ("on_encounter", Topic::Encounter),
];

/// The hooks that only a `status` takes.
pub(in crate::script) const STATUS_HOOKS: [(&str, Topic); 3] =
    [("on_apply", Topic::StatusApplied), ("on_expire", Topic::StatusExpired), ("on_remove", Topic::StatusRemoved)];

/// The shapes of the parameters of a function declared under `key`.
pub(in crate::script) fn parameters(key: &str) -> &'static [Shape] {
    let is_among = |hooks: &[(&str, Topic)]| hooks.iter().any(|(name, _)| *name == key);
    match key {
        "before_damage" | "on_lethal" | "on_damage" | "on_dealt" | "before_heal" | "on_heal" => {
            &[Shape::Actor, Shape::Battle, Shape::Hit]
        }
        "can_use" | "before_action" | "on_action" | "before_targeted" | "before_affected" => {
            &[Shape::Actor, Shape::Battle, Shape::Action]
        }
        "run" => &[Shape::Actor, Shape::Battle, Shape::Actor],
        "on_encounter" => &[],
        "timeline" | "on_enter" | "when" | "weight" | "target" | "on_level_up" => &[Shape::Actor, Shape::Battle],
        _ if is_among(&ACTOR_HOOKS) || is_among(&STATUS_HOOKS) => &[Shape::Actor, Shape::Battle],
        _ if is_among(&BATTLE_HOOKS) => &[Shape::Battle],
        _ => &[],
    }
}

/// Whether `key` takes nothing but a function.
pub(in crate::script) fn is_callback(key: &str) -> bool {
    key.starts_with("on_") || key.starts_with("before_") || ["timeline", "run", "can_use"].contains(&key)
}

/// Every field and method of an actor, beside the stats of its game. A test keeps these in step with the bindings.
pub(in crate::script) fn actor_members<'a>() -> impl Iterator<Item = &'a str> {
    ESSENTIAL_ACTOR_MEMBERS.into_iter().chain(HIDEABLE_ACTOR_MEMBERS)
}

/// Whether a ruleset may give a stat this name. A stat hides the actor member of its name, and only the essential
/// members may not be hidden.
pub(super) fn may_name_a_stat(name: &str) -> bool {
    !ESSENTIAL_ACTOR_MEMBERS.contains(&name)
}

/// The members that a stat may hide. Add each new member here, so that no ruleset's stat becomes an error.
const HIDEABLE_ACTOR_MEMBERS: [&str; 14] = [
    "auto",
    "care",
    "data",
    "fights_for",
    "gear",
    "guarding",
    "is_claimed",
    "is_offered",
    "labels",
    "last_action",
    "order",
    "saw",
    "skills",
    "strike",
];

/// The members that mean one thing under every ruleset.
const ESSENTIAL_ACTOR_MEMBERS: [&str; 37] = [
    "act",
    "add_status",
    "add_turn",
    "alive",
    "can",
    "charging",
    "damage",
    "element",
    "enter_phase",
    "explain",
    "flee",
    "grow",
    "has_status",
    "heal",
    "hp",
    "id",
    "interrupt",
    "key",
    "label",
    "learn",
    "level",
    "max_hp",
    "max_mp",
    "mp",
    "name",
    "orders",
    "phase",
    "phase_name",
    "react",
    "remove_status",
    "revive",
    "set",
    "side",
    "state",
    "status",
    "statuses",
    "targetable",
];

/// Every field and method of the battle.
pub(in crate::script) const BATTLE_MEMBERS: [&str; 22] = [
    "actor",
    "actors",
    "bag",
    "count",
    "emit",
    "finish",
    "give",
    "monsters",
    "outcome",
    "party",
    "pick",
    "roll",
    "round",
    "rounds_since",
    "say",
    "spell",
    "state",
    "summon",
    "take",
    "time",
    "upcoming",
    "wave",
];

pub(in crate::script) const HIT_FIELDS: [&str; 7] = ["action", "amount", "element", "kind", "lost", "source", "target"];

/// The names that `check` knows for a class of the editor stubs, so that a test can compare the two.
#[cfg(test)]
pub(crate) fn names_known_to_check(class: &str) -> Vec<&'static str> {
    let hook_names = |hooks: &[(&'static str, Topic)]| hooks.iter().map(|(name, _)| *name).collect();
    match class {
        "Actor" => actor_members().collect(),
        "Battle" => BATTLE_MEMBERS.into(),
        "Hit" => HIT_FIELDS.into(),
        "ActorHooks" => hook_names(&ACTOR_HOOKS),
        "Hooks" => hook_names(&BATTLE_HOOKS),
        "StatusBlock" => hook_names(&STATUS_HOOKS),
        _ => Vec::new(),
    }
}
