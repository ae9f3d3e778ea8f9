//! For each thing that only Lua can say, the nearest thing that TOML has.

/// For a key of a `monster` or `hooks` block.
pub(super) fn to_key(key: &str) -> &'static str {
    match key {
        "timeline" | "on_turn" | "on_choice" => {
            "give a phase `moves`, and order them with `cooldown`, `charge` and `when = { round = N }`"
        }
        "on_round" | "on_round_start" | "on_round_end" => {
            "begin a phase with `when = { round = N }`, or use the `enrage`"
        }
        "on_damage" | "on_heal" => "begin a phase with `when = { hp_below_pct = N }`",
        "on_lethal" => "use `last_stand`",
        "on_down" | "on_ally_down" => "begin a phase with `when = { allies_down = N }`, or give the formation `waves`",
        "on_arrive" | "on_battle_start" => "give the first phase a `line`, a `summon` or its stats",
        "before_status" | "on_status" => "list the status in `immune`",
        "before_damage" => "change `defence` or `element` in a phase",
        "on_dealt" | "on_action" => "use `hits`, or a phase's `heal_pct`",
        "on_level_up" => "write `[[level_rewards]]` in progression.toml, or a `learn` level for an art or a spell",
        "on_spoils" => "set the monster's `exp`, `gold` and `drop`, or the boss's `reward_items`",
        "on_encounter" => "give the scene's formations a `weight` in `[[encounters]]`",
        _ => "TOML has nothing like it; phases can change stats, the element and the moves",
    }
}

/// For a key of a phase.
pub(super) fn to_phase_key(key: &str) -> &'static str {
    match key {
        "when" => "write `when = { hp_below_pct = N }`, `{ round = N }` or `{ allies_down = N }`",
        "on_enter" => "a phase can set stats and `element`, and has `heal_pct`, `summon` and `line`",
        "hp" | "max_hp" => "use `heal_pct`, and set the monster's own `hp`",
        "mp" | "max_mp" => "give its spells `ignore_mp = true`, or set the monster's own `mp`",
        "udf" | "ldf" => "use `defence`, which changes both",
        "targetable" => "raise `defence` for the phase",
        "target" => TARGET_RULES,
        "state" => "remove it: only Lua could read it",
        _ => "write a whole number or `{ mul = X }`",
    }
}

/// For a key of a listed move.
pub(super) fn to_move_key(key: &str) -> &'static str {
    match key {
        "weight" => "write a whole number, and list the move only in the phases that should have it",
        "target" => TARGET_RULES,
        "wait" => "`charge = true` on the next move spends a turn",
        "attack" => "name one swing, as in `attack = 0, hits = 2`; a script with no phases keeps the retail AI",
        "spell" => "cast a retail spell, such as the `base` of this one",
        _ => "use `attack = N` or a retail `spell`",
    }
}

/// For a kind of block.
pub(super) fn to_block(kind: &str) -> &'static str {
    match kind {
        "move" => "use `attack = N` or a retail `spell`",
        "status" => "use a retail spell that inflicts a retail status",
        _ => "the game plays only its own rules; keep this in a pack of its own",
    }
}

const TARGET_RULES: &str = "write \"random\", \"lowest_hp\", \"highest_attack\" or \"healer\"";
