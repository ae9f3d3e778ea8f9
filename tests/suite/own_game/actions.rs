//! A ruleset's actions, events, dice and target rules.

use bosswright::Setup;
use serde_json::{Value, json};

use super::{assert_check_says, column, command, events, game};
use crate::support::Pack;

const FIGHT: &str = r#"
creature "ann" { ruleset = "plain", hp = 30, mp = 9, atk = 5 }
creature "bo" { ruleset = "plain", hp = 40, atk = 9 }
fight "raid" { ruleset = "plain", party = { "ann", "bo" }, monsters = { "orc" } }
"#;
const LISTED: &str = r#"actions = {
  { attack = true, name = "Swing", reach = "one_enemy", options = { "hits" } },
  { skill = "rally", kind = "shout", reach = "all_allies" },
},"#;

fn raid(more: &str, lua: &str) -> Pack {
    game(more, &format!("{FIGHT}{lua}"))
}

/// A field of the first event of `kind` whose `actor` is `actor`.
fn first(pack: &Pack, flags: &str, (kind, actor): (&str, &str), field: &str) -> Value {
    let played = events(pack, &format!("fight raid{flags}"));
    played.iter().find(|event| event["event"] == kind && event["actor"] == actor).unwrap()[field].clone()
}

fn refusal(pack: &Pack, order: Value) -> Option<String> {
    let mut fight = pack.game().arena(&Setup::new("raid")).unwrap().start(1);
    fight.advance().unwrap();
    fight.order("ann", &order).err().map(|error| error.to_string())
}

#[test]
fn a_roll_is_unbiased_at_any_size() {
    let count = "on_battle_start = function(battle) for _, faces in { 20000, 4e6 } do
      local low = 0
      for _ = 1, 10000 do low += battle:roll(faces) < faces / 2 and 1 or 0 end
      print(math.round(low / 1000))
    end end";
    let printed = column(&events(&raid(count, ""), "fight raid"), "print", "text");
    assert_eq!(printed, json!(["5", "5"]));
}

#[test]
fn the_target_rules_go_by_what_the_ruleset_says() {
    let boss =
        |rule| format!("monster 'orc' {{ target = '{rule}', phases = {{ {{ moves = {{ {{ attack = true }} }} }} }} }}");
    let target = |more, rule, flags| first(&raid(more, &boss(rule)), flags, ("action", "orc"), "targets");
    assert_eq!(target("", "highest_attack", ""), json!(["bo"]));
    assert_eq!(target("", "healer", ""), json!(["ann"]));
    assert_eq!(target("target_rules = { healer = 'atk' }", "healer", ""), json!(["bo"]));

    let renamed = |more| {
        let pack = raid(more, &boss("highest_attack"));
        let text = std::fs::read_to_string(pack.path().join("scripts/rules.lua")).unwrap();
        pack.file("scripts/rules.lua", text.replace("atk", "might"))
    };
    assert_check_says(&renamed(""), &["has no stat for it", "target_rules", "0 errors, 1 warning"]);
    let named = renamed("target_rules = { highest_attack = 'atk' }");
    assert_eq!(first(&named, "", ("action", "orc"), "targets"), json!(["bo"]));
}

#[test]
fn an_order_and_its_event_agree_on_a_skills_kind_and_name() {
    let pack = raid("orders = function() return { { skill = 'fire', name = 'Fire', about = 'Burns' } } end", "");
    let label = ["kind", "name"].map(|field| first(&pack, " --record fight.json", ("action", "ann"), field));
    assert_eq!(label, ["skill", "Fire"]);
    crate::support::run(&["replay", pack.path().join("fight.json").to_str().unwrap()]).ok();
}

#[test]
fn an_event_lists_whom_an_action_with_no_reach_hurt() {
    let sweep = "perform = function(actor, battle)
      for _, foe in ipairs(actor.side == 'party' and battle.monsters or battle.party) do foe:damage(2) end
      actor:heal(1)
    end";
    assert_eq!(first(&raid(sweep, ""), "", ("action", "orc"), "targets"), json!(["ann", "bo"]));
}

#[test]
fn a_ruleset_reports_a_miss_and_legaia_still_records_its_own() {
    let miss =
        |fields| raid(&format!("on_damage = function(self, battle) battle:emit('miss', {{ {fields} }}) end"), "");
    let reported = ["source", "reason"].map(|field| first(&miss("actor = self"), "", ("miss", "orc"), field));
    assert_eq!(reported, ["ann", "missed"]);
    command(&miss("actor = self, reson = 'x'"), "fight raid").fails(1, &["did you mean `reason`"]);
    let legaia =
        Pack::scripted("hooks { on_round = function(self, battle) battle:emit('miss', { actor = self }) end }");
    command(&legaia, "fight dummy").fails(1, &["the fight itself records `miss`"]);
}

#[test]
fn listed_actions_are_named_aimed_and_the_only_ones() {
    let pack =
        raid(&format!("{LISTED} orders = function() return {{ {{ attack = true }}, {{ skill = 'rally' }} }} end"), "");
    let mut fight = pack.game().arena(&Setup::new("raid")).unwrap().start(1);
    let orders = json!([
        { "attack": true, "kind": "attack", "name": "Swing", "targets": ["orc"] },
        { "skill": "rally", "kind": "shout", "name": "rally", "targets": ["ann", "bo"] },
    ]);
    assert_eq!(json!(fight.orders("ann").unwrap()), orders);
    assert_eq!(refusal(&pack, orders[1].clone()), None);
    for (order, cause) in [
        (json!({ "skill": "raly" }), "did you mean `rally`"),
        (json!({ "atack": true }), "did you mean `attack`"),
        (json!({ "attack": true, "hit": 2 }), "did you mean `hits`"),
        (json!({ "attack": true, "target": "bo" }), "wrong side"),
    ] {
        assert!(refusal(&pack, order).unwrap().contains(cause), "{cause}");
    }
    let boss = raid(LISTED, "monster 'orc' { phases = { { moves = { { skill = 'raly' } } } } }");
    assert_check_says(&boss, &["did you mean `rally`", "rules.lua:"]);
}

#[test]
fn a_script_and_a_host_are_given_the_same_orders() {
    let listed = "{ { attack = true, cost = 2, targets = battle.monsters }, { skill = 'rally', name = 'Rally!' } }";
    let unlisted =
        "{ { rest = true, targets = {} }, { walk = true, dx = 2, target = actor }, { slot = 3 }, { wait = true } }";
    for (actions, orders) in [(LISTED, listed), ("", listed), ("", unlisted)] {
        let compare =
            "on_battle_start = function(battle) battle:emit('seen', { orders = battle.party[1]:orders() }) end";
        let pack = raid(&format!("{actions} orders = function(actor, battle) return {orders} end, {compare}"), "");
        let mut fight = pack.game().arena(&Setup::new("raid")).unwrap().start(1);
        let seen = column(&Vec::from_iter(fight.events(0)), "seen", "orders").to_string().replace("{}", "[]");
        assert_eq!(serde_json::from_str::<Value>(&seen).unwrap()[0], json!(fight.orders("ann").unwrap()));
    }
}

#[test]
fn a_strict_ruleset_takes_only_what_it_lists() {
    let orders = "orders = function(_, battle) return { { attack = true, targets = battle.monsters } } end";
    let (strict, lax) = (raid(&format!("strict = true, {orders}"), ""), raid(orders, ""));
    assert_eq!(refusal(&strict, json!({ "attack": true, "target": "orc" })), None);
    for order in
        [json!({ "smite": true }), json!({ "attack": true, "target": "bo" }), json!({ "attack": true, "hits": 9 })]
    {
        assert!(refusal(&strict, order.clone()).unwrap().contains("not among"), "{order}");
        assert_eq!(refusal(&lax, order), None);
    }
}

#[test]
fn all_orders_may_be_taken_before_anyone_acts() {
    let mut fight = raid("orders_at = 'round_start'", "").game().arena(&Setup::new("raid")).unwrap().start(1);
    for hero in ["ann", "bo"] {
        fight.advance().unwrap();
        assert_eq!(
            (fight.awaiting().unwrap(), column(&Vec::from_iter(fight.events(0)), "action", "actor")),
            (hero.into(), json!([]))
        );
        fight.auto_order().unwrap();
    }
}

#[test]
fn every_event_has_the_time_under_a_clock_and_none_without() {
    let timed = |events: Vec<Value>| (events.iter().filter(|event| event["clock_ms"].is_i64()).count(), events.len());
    let ticking = "next_actor = function(battle) return battle.party[1], battle.time + 500 end";
    let (with, all) = timed(events(&raid(ticking, ""), "fight raid"));
    assert_eq!(with, all);
    assert_eq!(timed(events(&raid("", ""), "fight raid")).0, 0);
    let unplayed = raid("round_ms = 1000", "").game().arena(&Setup::new("raid")).unwrap().start(1);
    assert_eq!(timed(unplayed.events(0).collect()), (3, 3));
}

#[test]
fn at_load_is_a_part_of_its_file() {
    let late = "at_load(function() print('loading') creature 'imp' { ruleset = 'plain', hp = 1 } end)
      hooks { on_battle_start = function() print('fighting') end }";
    assert_eq!(column(&events(&raid("", late), "fight imp"), "print", "text"), json!(["fighting"]));
    let hook = "at_load(function() hooks { on_battle_start = function() print('inside') end } end)";
    assert_eq!(
        column(
            &events(&raid("", &format!("{hook} creature 'imp' {{ ruleset = 'plain', hp = 1 }}")), "fight imp"),
            "print",
            "text"
        ),
        json!(["inside"])
    );
}
