//! `solve`, the players, and `:hint`.

use serde_json::{Value, json};

use crate::repl::{DUMMY_FIGHT, piped};
use crate::support::{DUMMY, Pack, of_kind};

/// Each round it is lit or not. Whoever fails to guard while it is lit falls; the party wins by lasting four rounds.
const FUSE: &str = r#"
status "lit" { rounds = 1 }
monster "dummy" { on_turn = function() return { wait = true } end }
hooks {
  on_action = function(self, battle, action) self.state.guarded = action.kind == "spirit" and battle.round end,
  on_round_start = function(battle)
    battle.state.lit = battle:roll(2) == 0
    local boss = battle.monsters[1]
    CUE
  end,
  on_round_end = function(battle)
    for _, hero in ipairs(battle.party) do
      if (hero.state.guarded == battle.round) ~= battle.state.lit then return battle:finish("defeat") end
    end
    if battle.round == 4 then battle:finish("victory") end
  end,
}
"#;

/// The orders that are listed are `strike` and `duck`. `smite` would win at once, and no `can` forbids it.
const DUEL: &str = r#"
ruleset "duel" {
  next_actor = function(battle)
    battle.state.turn = (battle.state.turn or 0) % 3 + 1
    return battle:actors({})[battle.state.turn]
  end,
  orders = function(_, battle)
    return battle.round == 6 and { { smite = true } } or { { strike = true, targets = battle.monsters }, { duck = true } }
  end,
  auto = function() return { strike = true } end,
  perform = function(actor, battle, action)
    local knight, giant = battle:actor("knight"), battle:actor("giant")
    if actor == giant then
      if giant.labels.club and not knight.state.low then knight:damage(99) end
      giant:label("club", battle:roll(2) == 0 and "raised" or nil)
    else
      knight.state.low = action.duck
      giant:damage(action.smite and 99 or action.strike and 1 or 0)
    end
  end,
}
creature "knight" { ruleset = "duel", hp = 9 }
creature "giant" { ruleset = "duel", name = "Giant", hp = 50 }
fight "giant" { ruleset = "duel", party = { "knight" }, monsters = { "giant" } }
"#;

const LONE: &str = "level = 2\n[[heroes]]\nname = 'vahn'\n";
const LONE_FIGHT: [&str; 3] = ["dummy", "--party", "lone.toml"];

fn fuse(cue: &str) -> Pack {
    Pack::scripted(&FUSE.replace("CUE", cue)).file("lone.toml", LONE)
}

fn solve(pack: &Pack, arguments: &[&str]) -> Value {
    pack.run("solve", &[arguments, &["--json", "--runs", "100"]].concat()).ok().json().remove(0)
}

/// The written policy and `--player expert` must play the very same fights.
fn assert_policy_plays_the_same(pack: &Pack, arguments: &[&str], solved: &Value) {
    pack.write("scripts/solved.lua", solved["policy"].as_str().unwrap());
    assert!(pack.run("check", &[]).ok().stdout.contains("0 warnings"), "{}", solved["policy"]);
    let [by_policy, by_expert] = [["--policy", "solved"], ["--player", "expert"]]
        .map(|who| pack.run("sim", &[arguments, &who, &["--runs", "100", "--json"]].concat()).ok().json().remove(0));
    assert_eq!(by_policy["wins"], solved["wins"]);
    assert_eq!((&by_policy["moves"], &by_policy["rounds"]), (&by_expert["moves"], &by_expert["rounds"]));
}

/// `cue` is the Lua that shows the fuse, and `rule` is part of the rule that `solve` must find.
fn assert_warning_is_found(cue: &str, rule: &str) {
    let pack = fuse(cue);
    let solved = solve(&pack, &LONE_FIGHT);
    assert!(solved["auto"]["win_rate"].as_f64().unwrap() < 0.3 && solved["win_rate"] == 1.0, "{cue}: {solved}");
    assert!(solved["rules"].to_string().replace('\\', "").contains(rule), "{cue}: {}", solved["rules"]);
    assert_policy_plays_the_same(&pack, &LONE_FIGHT, &solved);
}

#[test]
fn a_status_that_warns_is_found_and_written_to_a_file_that_wins() {
    let pack = fuse("if battle.state.lit then boss:add_status('lit') end");
    let solved = pack.run("solve", &[&LONE_FIGHT[..], &["--runs", "10", "--out", "scripts/solved.lua"]].concat()).ok();
    assert!(solved.stdout.contains("1. while Dummy has lit: Spirit"), "{solved:?}");
    let by_policy = ["--policy", "solved", "--runs", "20", "--expect-win", "100..100"];
    pack.run("sim", &[&LONE_FIGHT[..], &by_policy].concat()).ok();
}

#[test]
#[ignore = "slow: twelve searches"]
fn each_kind_of_warning_is_found_and_written_as_a_policy_that_plays_the_same() {
    for (cue, rule) in [
        ("if battle.state.lit then boss:add_status('lit') end", "Dummy has lit"),
        ("boss:label('fuse', battle.state.lit and 'a\"]]\\nend' or 'out')", "[fuse: "),
        ("if battle.state.lit then battle:say { text = 'Hiss' } end", "\"Hiss\""),
        ("boss:set { element = battle.state.lit and 'fire' or 'water' }", "Dummy is of "),
        ("if battle.state.lit then battle.party[1]:add_status('lit') end", "hero has lit"),
        ("battle.state.lit = battle.round % 2 == 0", "rounds"),
    ] {
        assert_warning_is_found(cue, rule);
    }
}

#[test]
#[ignore = "slow: a search that finds nothing"]
fn what_only_the_scripts_state_knows_cannot_be_solved() {
    let solved = solve(&fuse("local _ = boss"), &LONE_FIGHT);
    let rates = [&solved["auto"], &solved].map(|result| result["win_rate"].as_f64().unwrap());
    assert!(rates[0] <= rates[1] && rates[1] < 0.2, "{solved}");
}

#[test]
#[ignore = "slow: two searches that luck keeps going"]
fn the_result_is_the_same_on_any_number_of_threads() {
    let pack = fuse("if battle.state.lit and battle:roll(8) > 0 then boss:add_status('lit') end");
    let [one, five] = ["1", "5"].map(|threads| solve(&pack, &[&LONE_FIGHT[..], &["--threads", threads]].concat()));
    assert!((0.5..1.0).contains(&one["win_rate"].as_f64().unwrap()), "{one}");
    assert_eq!(one, five);
}

#[test]
fn the_right_target_is_found() {
    let script = "monster 'dummy' { on_down = function(_, battle) battle:finish('victory') end }
        monster 'decoy' { on_damage = function(_, battle) battle:finish('defeat') end }
        hooks { on_turn = function(self) return self.side == 'monsters' and { wait = true } or nil end }";
    let decoy =
        "[monsters.decoy]\nbase = { kind = 'monster', id = 10 }\nname = 'Decoy'\nhp = 20\nattack = 10\nspells = []\n";
    let pack = Pack::scripted(script).file("battle.toml", DUMMY.replace("60000", "40") + decoy).file("lone.toml", LONE);
    let fight = ["decoy,dummy", "--party", "lone.toml"];
    let solved = solve(&pack, &fight);
    assert!(solved["win_rate"] == 1.0 && solved["rules"][0].as_str().unwrap().contains("on Dummy"), "{solved}");
    assert_policy_plays_the_same(&pack, &fight, &solved);
}

#[test]
#[ignore = "slow: three searches of a fight that can stall"]
fn a_lua_ruleset_is_solved_with_only_the_orders_that_it_lists() {
    let pack = Pack::scripted(DUEL);
    let solved = solve(&pack, &["giant"]);
    assert!(solved["win_rate"] == 1.0 && solved["auto"]["win_rate"].as_f64().unwrap() < 0.2, "{solved}");
    assert_policy_plays_the_same(&pack, &["giant"], &solved);
    let events = pack.run("fight", &["giant", "--player", "expert", "--json"]).ok().json();
    assert_eq!(of_kind(&events, "end")[0]["round"], 6);
}

#[test]
#[ignore = "slow: a search that finds nothing"]
fn a_fault_that_some_order_leads_to_is_reported() {
    let fault = "hooks { on_action = function(_, _, action) assert(action.kind ~= 'item', 'boom') end,
        on_round_end = function(battle) battle:finish('defeat') end }";
    let pack = Pack::scripted(fault).file("lone.toml", LONE);
    let ran = pack.run("solve", &[&LONE_FIGHT[..], &["--runs", "10"]].concat()).ok();
    assert!(ran.stderr.contains("boom") && ran.stdout.contains("No rules were found"), "{ran:?}");
}

#[test]
fn a_hint_gives_the_experts_order_and_its_rule() {
    let pack = fuse(
        "battle.state.lit = battle.round == 1 or battle.state.lit; boss:label('lit', battle.state.lit and 'yes' or nil)",
    );
    let said = piped(&pack, &LONE_FIGHT, ":hint\n:history\n:odds 20").ok().stdout;
    assert!(said.contains("vahn: Spirit") && said.contains("[lit]: Spirit") && !said.contains("fight:order"), "{said}");
    let expert = piped(&pack, &[&LONE_FIGHT[..], &["--player", "expert"]].concat(), ":odds 20").ok().stdout;
    assert!(expert.contains("`expert` wins 100.0%") && said.contains("Auto-play wins 0.0%"), "{expert}");
}

#[test]
fn the_novice_heals_late_and_ignores_a_charge() {
    let pack = Pack::scripted("monster 'dummy' { on_turn = function() return { attack = 0, charge = true } end }");
    let first_order = |player: &str, lua: &str| {
        let said =
            piped(&pack, &[&DUMMY_FIGHT[..], &["--player", player]].concat(), &format!("{lua}\n:auto\n:history"));
        said.ok().stdout.lines().rfind(|line| line.starts_with("fight:order")).unwrap().to_owned()
    };
    let (hurt, dying) = ("noa:set { hp = noa.max_hp // 3 }", "noa:set { hp = noa.max_hp // 5 }");
    let heals = |order: String| !order.contains("target = \"dummy\"");
    assert_eq!(
        [("auto", hurt), ("novice", hurt), ("novice", dying)].map(|(a, b)| heals(first_order(a, b))),
        [true, false, true]
    );
    assert_eq!(["auto", "novice"].map(|player| first_order(player, ":round").contains("spirit")), [true, false]);
}

#[test]
fn a_habit_gives_one_order_and_a_wrong_name_is_refused() {
    let pack = Pack::scripted("hooks { on_round_end = function(battle) battle:finish('defeat') end }");
    let play = |player| pack.run("fight", &[&DUMMY_FIGHT[..], &["--json", "--player", player]].concat());
    let events = play("only:spirit").ok().json();
    let of_heroes = of_kind(&events, "action").into_iter().filter(|action| action["actor"] != "dummy");
    assert_eq!(Value::from_iter(of_heroes.map(|action| action["name"].clone())), json!(["Spirit", "Spirit", "Spirit"]));
    play("only:Sprit").fails(2, &["did you mean `Spirit`"]);
    play("exprt").fails(2, &["did you mean `expert`"]);
}

#[test]
fn a_boss_that_is_immune_to_death_is_never_killed_outright() {
    let wins = |lua| {
        let flags = ["dummy", "--level", "8", "--give", "Nighto", "--player", "only:Nighto", "--runs", "20", "--json"];
        let script = format!("{lua}\nhooks {{ on_round_end = function(battle) battle:finish('defeat') end }}");
        Pack::scripted(&script).run("sim", &flags).ok().json()[0]["wins"].as_u64().unwrap()
    };
    assert!(wins("") > 0);
    assert_eq!(wins("monster 'dummy' { immune = { 'death' } }"), 0);
}

#[test]
fn a_rulesets_stat_may_have_the_name_of_a_later_member() {
    let game = DUEL.replace("  next_actor", "  stats = { 'auto' },\n  defaults = { auto = 7 },\n  next_actor");
    assert_eq!(piped(&Pack::scripted(&game), &["giant"], "knight.auto").ok().stdout.lines().last(), Some("7"));
}

#[test]
fn auto_play_can_be_asked_to_do_without_an_order() {
    let pack = Pack::scripted(DUMMY_SCRIPT);
    let ask = |lua: &str| {
        let input = format!("noa:set {{ hp = noa.max_hp // 3 }}\n{lua}");
        piped(&pack, &["dummy", "--level", "20"], &input).ok().stdout.lines().last().unwrap().to_owned()
    };
    assert_eq!(ask("vahn:care().spell ~= nil"), "true");
    assert_eq!(ask("vahn:care({ without = { 'spell' } }).item ~= nil"), "true");
    assert_eq!(ask("vahn:care({ without = { 'spell', 'item' } }) == nil"), "true");
    assert_eq!(ask("vahn:auto({ without = { 'spell', 'item' } }).arts ~= nil"), "true");
}

#[test]
fn a_policy_can_count_rounds_from_a_cue_and_see_what_is_ordered() {
    let pack = Pack::scripted(DUMMY_SCRIPT);
    let ask = |input: &str| piped(&pack, &DUMMY_FIGHT, input).ok().stdout.lines().last().unwrap().to_owned();
    assert_eq!(ask(":round\n:round\nbattle:rounds_since('Hm') .. ',' .. battle:rounds_since('Wait')"), "\"2,1\"");
    assert_eq!(ask("battle:rounds_since('Wait') == nil"), "true");
    assert_eq!(ask(":spirit vahn\nnoa:is_claimed { spirit = true } and not vahn:is_claimed { spirit = true }"), "true");
}

/// It does nothing, but for one banner as round 1 opens.
const DUMMY_SCRIPT: &str = "monster 'dummy' {
  on_turn = function() return { wait = true } end,
  on_round = function(_, battle) if battle.round == 1 then battle:say { text = 'Hm' } end end,
}";

#[test]
#[ignore = "slow: nine searches"]
fn a_count_of_rounds_a_number_and_a_ban_are_written_as_policies_that_play_the_same() {
    let counted = "battle.state.lit = battle.round == battle.state.due
      if not battle.state.due and battle:roll(4) > 0 then battle.state.due = battle.round + 2 battle:say { text = 'Tick' } end";
    assert_warning_is_found(counted, "2 rounds after \"Tick\"");
    let heat = "local heat = 1 + battle:roll(9) boss:label('heat', heat .. ' degrees') battle.state.lit = heat >= 5";
    assert_warning_is_found(heat, "[heat] at 5 or more");

    let jealous = "hooks {
      on_round_start = function(battle) for _, hero in ipairs(battle.party) do hero:set { hp = 300 } end end,
      on_action = function(_, battle, action) if action.kind == 'spell' then battle:finish('defeat') end end,
      on_round_end = function(battle) battle:finish(battle.party[1].hp > 300 and 'victory' or 'defeat') end,
      on_turn = function(self) return self.side == 'monsters' and { wait = true } or nil end }";
    let (pack, fight) = (Pack::scripted(jealous), ["dummy", "--level", "20"]);
    let solved = solve(&pack, &fight);
    assert_eq!((&solved["rules"], &solved["win_rate"]), (&json!(["never use any spell"]), &json!(1.0)));
    assert_eq!((&solved["without_rule"][0]["wins"], &solved["stopped"]), (&json!(0), &json!("solved")));
    assert_policy_plays_the_same(&pack, &fight, &solved);
}
