//! A game of one's own: a Lua ruleset with a party, its data files, and the JRPG module.

mod actions;
mod data;
mod jrpg;
mod jrpg_data;
mod party;
mod sheets;
mod trading;

use serde_json::Value;

use crate::support::{Pack, Ran, of_kind};

/// Everyone takes a turn in seat order, and hits the weakest foe for its `atk`. `MORE` stands for further keys.
const RULES: &str = r#"
local rules = {
  stats = { "atk" },
  next_actor = function(battle)
    battle.state.turn = (battle.state.turn or 0) + 1
    local actor = battle:actors { alive = true }[battle.state.turn]
    battle.state.turn = actor and battle.state.turn
    return actor
  end,
  orders = function() return { { attack = true } } end,
  auto = function(actor) return actor:orders()[1] end,
  perform = function(actor, battle, action)
    local foe = action.target or battle:pick("lowest_hp", actor.side == "party" and "monsters" or "party")
    foe:damage(actor.atk, { source = actor })
  end,
}
for key, value in pairs { MORE } do rules[key] = value end
ruleset "plain" (rules)
creature "orc" { ruleset = "plain", name = "Orc", hp = 20, atk = 3 }
"#;

/// A pack of [`RULES`] with `more` keys, and `lua` after them.
fn game(more: &str, lua: &str) -> Pack {
    Pack::named("own").file("scripts/rules.lua", RULES.replace("MORE", more) + lua)
}

/// Runs a command line, which has no `PACK`, in the pack's folder.
fn command(pack: &Pack, line: &str) -> Ran {
    let words: Vec<&str> = line.split(' ').collect();
    pack.run(words[0], &words[1..])
}

fn events(pack: &Pack, line: &str) -> Vec<Value> {
    command(pack, &format!("{line} --json")).ok().json()
}

/// One field of each event of a kind.
fn column(events: &[Value], kind: &str, field: &str) -> Value {
    of_kind(events, kind).iter().map(|event| event[field].clone()).collect()
}

#[track_caller]
fn assert_check_says(pack: &Pack, parts: &[&str]) {
    let ran = pack.run("check", &[]);
    let said = ran.stdout + &ran.stderr;
    parts.iter().for_each(|part| assert!(said.contains(part), "{part:?} is not in:\n{said}"));
}
