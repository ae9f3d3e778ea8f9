//! A boss does not waste turns by accident, under any game, and what a fight records is what happened.

use bosswright::Setup;
use serde_json::{Value, json};

use crate::support::{Pack, of_kind, play};

/// Ends a fight as round 9 opens, so that everyone has eight turns.
const EIGHT_ROUNDS: &str = r#"
hooks { on_round_start = function(battle) if battle.round == 9 then battle:finish("escape") end end }
"#;

/// The heroes `mage` and `tank`, and an `orc` whose MP pays for two bolts.
const JRPG: &str = r#"
require("bosswright/jrpg").game "game" {
  variance = 0,
  defaults = { hit = 100, eva = 0, crit = 0 },
  heroes = { mage = { hp = 5000, atk = 1 }, tank = { hp = 9000, atk = 1 } },
  monsters = { orc = { hp = 9000, mp = 4, atk = 5, agi = 50 } },
  skills = { bolt = { magic = true, mp = 2, damage = 100 }, slam = { damage = 10 } },
  statuses = { silence = { silences = true } },
}
"#;

/// The same fighters under a ruleset that declares no reach, and so picks its own targets.
const BARE: &str = r#"
ruleset "bare" {
  party = { "mage", "tank" },
  next_actor = function(battle)
    battle.state.turn = (battle.state.turn or 0) + 1
    local actor = battle:actors { alive = true }[battle.state.turn]
    battle.state.turn = actor and battle.state.turn
    return actor
  end,
  orders = function() return { { attack = true } } end,
  auto = function() return { attack = true } end,
  can = function(actor, _, action) return not action.skill or actor.mp >= 2, "not enough MP" end,
  perform = function(actor, battle, action)
    local foe = action.target or battle:pick("lowest_hp", actor.side == "party" and "monsters" or "party")
    actor:set { mp = actor.mp - (action.skill and 2 or 0) }
    foe:damage(1, { source = actor })
  end,
}
creature "mage" { ruleset = "bare", hp = 500 }
creature "tank" { ruleset = "bare", hp = 900 }
creature "orc" { ruleset = "bare", hp = 900, mp = 4 }
"#;

/// The same fighters under d20. The orc has one slot, and the mage stands nearer to it.
const D20: &str = r#"
require "bosswright/d20"
creature "mage" { ruleset = "d20", hp = 500, x = 5 }
creature "tank" { ruleset = "d20", hp = 900, x = 10 }
creature "orc" { ruleset = "d20", hp = 900, state = { slots = { 1 } } }
fight "lair" { ruleset = "d20", party = { "mage", "tank" }, monsters = { "orc" } }
"#;

const SPARES_THE_MAGE: &str =
    r#"can_use = function(_, _, action) if action.target and action.target.key == "mage" then return false end end"#;

fn lua_game(rules: &str, orc: &str) -> Pack {
    Pack::named("own").file("scripts/game.lua", format!("{rules}{EIGHT_ROUNDS}monster \"orc\" {{ {orc} }}"))
}

fn legaia(lua: &str) -> Pack {
    Pack::scripted(&format!("{lua}{EIGHT_ROUNDS}"))
}

fn events(pack: &Pack, fight: &str) -> Vec<Value> {
    play(&pack.game(), &Setup::new(fight).level(20), 1)
}

/// One field of each action of `actor`. No action may have been cancelled.
#[track_caller]
fn actions_of(events: &[Value], actor: &str, field: &str) -> Vec<Value> {
    assert_eq!(of_kind(events, "cancel"), Vec::<&Value>::new());
    let actions = of_kind(events, "action").into_iter().filter(|action| action["actor"] == actor);
    actions.map(|action| action[field].clone()).collect()
}

fn count(values: &[Value], wanted: &str) -> usize {
    values.iter().filter(|value| **value == wanted).count()
}

/// The texts that a Legaia fight shows when `body` runs in round 1.
fn said(body: &str) -> Vec<Value> {
    let hook = format!("on_round = function(self, battle) {body}; battle:finish('escape') end");
    let played = events(&Pack::scripted(&format!("monster 'dummy' {{ {hook} }}")), "dummy");
    of_kind(&played, "banner").into_iter().map(|banner| banner["text"].clone()).collect()
}

#[test]
fn the_draw_leaves_out_what_a_status_forbids() {
    let orc = r#"on_arrive = function(self) self:add_status("silence") end,
        phases = { { moves = { { skill = "bolt", weight = 9 }, { skill = "slam" } } } }"#;
    assert_eq!(actions_of(&events(&lua_game(JRPG, orc), "orc"), "orc", "name"), vec![json!("slam"); 8]);
}

#[test]
fn the_draw_leaves_out_what_the_boss_cannot_pay_for() {
    let orc = r#"phases = { { moves = { { skill = "bolt" } } } }"#;
    for rules in [JRPG, BARE] {
        let names = actions_of(&events(&lua_game(rules, orc), "orc"), "orc", "name");
        assert_eq!((count(&names, "bolt"), names.len()), (2, 8));
    }
    let orc = r#"phases = { { moves = { { spell = "shield", weight = 99 }, { attack = "club" } } } }"#;
    let played = events(&lua_game(D20, orc), "lair");
    assert_eq!(count(&actions_of(&played, "orc", "name"), "shield"), 1);
    assert!(of_kind(&played, "fizzle").is_empty());
}

#[test]
fn a_move_that_is_left_out_does_not_cut_a_cooldown_short() {
    let orc = r#"on_arrive = function(self) self:set { mp = 0 } end,
        phases = { { moves = { { skill = "bolt" }, { skill = "slam", cooldown = 3 } } } }"#;
    assert_eq!(count(&actions_of(&events(&lua_game(JRPG, orc), "orc"), "orc", "name"), "slam"), 2);
}

#[test]
fn a_legaia_draw_leaves_out_forbidden_spells_and_moves_that_cost_too_much() {
    let pack = legaia(
        r#"move "Dear" { mp = 9999, run = function() end }
        monster "dummy" {
          can_use = function(_, _, action) if action.kind == "spell" then return false end end,
          phases = { { moves = {
            { spell = "Gimard", ignore_mp = true, weight = 9 }, { move = "Dear", weight = 9 }, { wait = true },
          } } },
        }"#,
    );
    assert_eq!(actions_of(&events(&pack, "dummy"), "dummy", "kind"), vec![json!("wait"); 8]);
}

#[test]
fn the_retail_ai_attacks_in_place_of_a_forbidden_spell() {
    let pack = legaia(
        r#"monster "dummy" {
          can_use = function(_, _, action) if action.kind == "spell" then return false end end,
          on_choice = function() return { spell = "Gimard" } end,
        }"#,
    );
    assert_eq!(actions_of(&events(&pack, "dummy"), "dummy", "kind"), vec![json!("attack"); 8]);
}

#[test]
fn an_action_with_no_named_target_is_aimed_among_those_allowed() {
    let by_rule = r#"phases = { { moves = { { attack = true, target = "lowest_hp" } } } }"#;
    let untargeted = "phases = { { moves = { { attack = true } } } }";
    for (rules, fight, script) in [
        (JRPG, "orc", ""),
        (JRPG, "orc", by_rule),
        (BARE, "orc", ""),
        (BARE, "orc", by_rule),
        (D20, "lair", by_rule),
        (D20, "lair", untargeted),
    ] {
        let played = events(&lua_game(rules, &format!("{SPARES_THE_MAGE}, {script}")), fight);
        let mut targets = actions_of(&played, "orc", "targets");
        // A d20 attack that chose its own target and missed lists nobody.
        targets.retain(|named| *named != json!([]));
        assert!(targets.len() >= 8 && targets.iter().all(|named| *named == json!(["tank"])), "{rules} {targets:?}");
    }
}

#[test]
fn a_legaia_monster_aims_among_those_allowed() {
    for script in ["", "phases = { { moves = { { attack = 0 } } } }"] {
        let taunt = r#"can_use = function(_, _, action) if action.target.key ~= "gala" then return false end end"#;
        let played = events(&legaia(&format!("monster 'dummy' {{ {taunt}, {script} }}")), "dummy");
        assert_eq!(actions_of(&played, "dummy", "targets"), vec![json!(["gala"]); 8]);
    }
}

#[test]
fn a_named_target_that_is_forbidden_stops_the_action() {
    let orc = "on_turn = function(_, battle) return { attack = true, target = battle.party[1] } end";
    let played = events(&lua_game(JRPG, &format!("{SPARES_THE_MAGE}, {orc}")), "orc");
    assert_eq!(of_kind(&played, "cancel").len(), 8);
}

#[test]
fn no_target_rule_picks_a_petrified_hero() {
    let petrify = "local hero = battle:actor('vahn'); hero:set { hp = 1 }; hero:add_status('stone')";
    assert_eq!(said(&format!("{petrify}; battle:say {{ text = tostring(battle:pick('lowest_hp').alive) }}")), ["true"]);
    let moves = "phases = { { moves = { { attack = 0, target = 'lowest_hp' } } } }";
    let hook = format!("on_turn = function(_, battle) if battle:actor('vahn').alive then {petrify} end end");
    let played = events(&legaia(&format!("monster 'dummy' {{ {moves}, {hook} }}")), "dummy");
    let targets = actions_of(&played, "dummy", "targets");
    assert!(targets.len() == 8 && !targets.contains(&json!(["vahn"])), "{targets:?}");
}

/// The uses and the failures of the move called `name`, in one simulated fight.
fn uses_and_failures(pack: &Pack, fight: &str, name: &str) -> Value {
    let summary = pack.run("sim", &[fight, "--runs=1", "--level=20", "--json"]).ok().json().remove(0);
    let rows = summary["moves"].as_array().unwrap();
    let row = rows.iter().find(|row| row["name"].as_str().unwrap().contains(name)).unwrap();
    json!([row["uses"], row["failures"]])
}

#[test]
fn sim_counts_failed_turns_apart_from_uses() {
    let pack = lua_game(JRPG, r#"on_turn = function() return { skill = "bolt" } end"#);
    assert_eq!(uses_and_failures(&pack, "orc", "bolt"), json!([2, 6]));
    let report = pack.run("sim", &["orc", "--runs=2"]).ok().stdout;
    let row = report.lines().find(|line| line.contains("bolt")).unwrap();
    assert!(report.contains(" failed ") && ["2.00", "6.00", "100"].iter().all(|cell| row.contains(cell)), "{report}");

    let pack = lua_game(D20, r#"on_turn = function() return { spell = "shield" } end"#);
    let counts = uses_and_failures(&pack, "lair", "shield");
    assert!(counts[0] == 1 && counts[1].as_u64() > Some(0), "{counts}");

    let dear = "move 'Dear' { mp = 9999, run = function() end }";
    let pack = legaia(&format!("{dear} monster 'dummy' {{ on_turn = function() return {{ move = 'Dear' }} end }}"));
    assert_eq!(uses_and_failures(&pack, "dummy", "Dear"), json!([0, 8]));

    let pack = legaia("monster 'dummy' { phases = { { mp = 0, moves = { { spell = 'Gimard' } } } } }");
    assert_eq!(uses_and_failures(&pack, "dummy", "Gimard"), json!([0, 8]));
}

/// The gold of a `once` fight against an ogre and an imp, which the ogre's `turn` ends, and whether it is then cleared.
fn gold_and_cleared(turn: &str) -> (Value, bool) {
    let battle = r#"
        monsters.ogre = { base = { kind = "monster", id = 128 }, name = "Ogre", hp = 9000, gold = 0, spells = [] }
        monsters.imp = { base = { kind = "monster", id = 10 }, name = "Imp", hp = 900, gold = 0, spells = [] }
        formations.den = { monsters = ["imp", "ogre"] }
        bosses.ogre = { formation = "den", reward_gold = 500, once = true }"#;
    let script =
        format!("monster 'ogre' {{ on_round = function(ogre, battle) local imp = battle:actor('imp'); {turn} end }}");
    let pack = Pack::named("test").file("battle.toml", battle).file("scripts/ogre.lua", script);
    let played = pack.run("fight", &["ogre", "--level=1", "--save=run.json", "--json"]).ok().json();
    let save = std::fs::read_to_string(pack.path().join("run.json")).unwrap();
    (of_kind(&played, "end")[0]["gold"].clone(), save.contains("test:ogre"))
}

#[test]
fn a_boss_that_flees_pays_no_reward_and_is_not_cleared() {
    assert_eq!(gold_and_cleared("ogre:flee(); imp:damage(9999)"), (json!(0), false));
    assert_eq!(gold_and_cleared("imp:flee(); ogre:damage(99999)"), (json!(500), true));
    assert_eq!(gold_and_cleared("ogre:flee(); imp:flee(); battle:finish('victory')"), (json!(500), true));
}

#[test]
fn a_large_roll_reaches_its_whole_range() {
    for faces in ["65536", "1e6", "2^50"] {
        let roll = format!("local most = 0; for _ = 1, 99 do most = math.max(most, battle:roll({faces})) end");
        let verdict = format!("battle:say {{ text = tostring(most > 0.9 * {faces} and most < {faces}) }}");
        assert_eq!(said(&format!("{roll}; {verdict}")), ["true"]);
    }
    let pack = Pack::scripted("monster 'dummy' { on_round = function(_, battle) battle:roll(2^60) end }");
    pack.run("fight", &["dummy"]).fails(1, &["boss.lua:1", "at most 2^53"]);
}

#[test]
fn a_legaia_status_is_unknown_in_a_lua_game_until_it_is_declared() {
    let orc = r#"on_arrive = function(self) self:add_status("venom") end"#;
    for (rules, fight) in [(JRPG, "orc"), (BARE, "orc"), (D20, "lair")] {
        lua_game(rules, orc).run("fight", &[fight]).fails(1, &["game.lua:", "unknown status `venom`"]);
    }
    let declared = lua_game(&format!("{BARE} status 'venom' {{}}"), orc);
    assert_eq!(of_kind(&events(&declared, "orc"), "status").len(), 1);
}

#[test]
fn an_illegal_order_before_round_1_changes_nothing() {
    let mut fight = legaia("").game().arena(&Setup::new("dummy").level(20)).unwrap().start(1);
    let event_count = fight.events(0).len();
    assert!(fight.order("vahn", &json!({ "arts": "U", "target": "noa" })).is_err());
    assert_eq!((fight.round(), fight.events(0).len()), (0, event_count));
    fight.order("vahn", &json!({ "arts": "U", "target": "dummy" })).unwrap();
    assert_eq!(fight.round(), 1);
}

#[test]
fn events_tell_only_of_items_given_and_labels_removed() {
    let pack = Pack::scripted(
        r#"monster "dummy" { on_round = function(self, battle)
          battle:take("Healing Leaf", 99)
          for _, count in ipairs { 97, 5, 5 } do battle:give("Healing Leaf", count) end
          self:label("absent", nil)
          self:label("note", 1)
          self:label("note", nil)
          battle:finish("escape")
        end }"#,
    );
    let played = events(&pack, "dummy");
    let column =
        |kind, field: &str| -> Value { of_kind(&played, kind).iter().map(|event| event[field].clone()).collect() };
    assert_eq!(column("give", "count"), json!([97, 2]));
    assert_eq!(column("label", "key"), json!(["note", "note"]));
}

#[test]
fn a_status_lasts_while_either_of_two_casters_keeps_it_up() {
    for fallen in ["abbot", "novice"] {
        let lua = format!(
            r#"require "bosswright/d20"
            creature "abbot" {{ ruleset = "d20", hp = 90, state = {{ spells = {{ "bless" }} }} }}
            creature "novice" {{ ruleset = "d20", hp = 90, y = 10, state = {{ spells = {{ "bless" }} }} }}
            creature "dummy" {{ ruleset = "d20", hp = 90, x = 900, state = {{ passive = true }} }}
            fight "chapel" {{ ruleset = "d20", party = {{ "abbot", "novice" }}, monsters = {{ "dummy" }} }}
            hooks {{
              on_turn = function(self)
                return (self.last_action or self.key == "dummy") and {{ wait = true }} or {{ spell = "bless" }}
              end,
              on_round_start = function(battle)
                if battle.round == 2 then battle:actor("{fallen}"):damage(999) end
                if battle.round == 13 then battle:finish("escape") end
              end,
            }}"#
        );
        let played = play(&Pack::named("own").file("scripts/game.lua", lua).game(), &Setup::new("chapel"), 1);
        let endings = of_kind(&played, "concentration_end");
        let endings: Value =
            endings.iter().map(|end| json!([end["actor"] == fallen, end["why"], end["round"]])).collect();
        assert_eq!(endings, json!([[true, "down", 2], [false, "over", 11]]));
        let rounds: Value = of_kind(&played, "status_end").iter().map(|end| end["round"].clone()).collect();
        assert_eq!(rounds, json!([11]));
    }
}
