//! Call stacks, `stack`, `trace`, `break`, and line coverage.

use bosswright::Loader;
use bosswright::session::{Request, Session};
use serde_json::{Value, json};

use crate::repl::{DUMMY_FIGHT, piped};
use crate::support::Pack;

const GAME: &str = r#"require("bosswright/jrpg").game "g" {
  heroes = { hero = { hp = 900, atk = 10 } },
  monsters = { boss = { hp = 100, atk = 1 }, other = { hp = 100, atk = 1 } },
}
"#;

/// The second call of `tally`, at line 8, fails at line 2.
const FAULTY: &str = r#"local function tally(state, key, by)
  state[key] = state[key] + by
end
monster "boss" {
  on_arrive = function(self) self.state.hits = 0 end,
  on_damage = function(self, battle, hit)
    tally(self.state, "hits", 1)
    tally(self.state, "taken", hit.amount)
  end,
}
"#;

/// Line 9 runs once a round, and line 14 each time that the policy is asked.
const COUNTING: &str = r#"local rounds = 0
local function bump()
  rounds = rounds + 1
  return rounds
end
monster "dummy" {
  on_round = function(self, battle)
    local doubled = bump() * 2
    self.state.last = doubled + rounds + math.random(1)
  end,
}
policy "wary" {
  on_turn = function(hero, battle)
    return { spirit = true }
  end,
}
"#;

fn jrpg_pack(boss: &str) -> Pack {
    Pack::named("test").file("scripts/a_game.lua", GAME).file("scripts/boss.lua", boss)
}

struct Host(Session);

impl Host {
    fn over(pack: &Pack) -> Host {
        Host(Session::new(Loader::new(pack.path())).unwrap())
    }

    fn started(pack: &Pack, fight: &str) -> Host {
        let mut host = Host::over(pack);
        host.ask(json!({ "op": "start", "fight": fight, "hold": true }));
        host
    }

    fn send(&mut self, request: Value) -> Value {
        self.0.request(serde_json::from_value::<Request>(request).unwrap()).to_json(None)
    }

    #[track_caller]
    fn ask(&mut self, request: Value) -> Value {
        let reply = self.send(request);
        assert_eq!(reply["ok"], true, "{reply}");
        reply
    }

    #[track_caller]
    fn refusal(&mut self, request: Value) -> String {
        self.send(request)["error"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn traced(&mut self, line: usize, lua: &str) -> Value {
        let reply = self.ask(json!({ "op": "trace", "file": "boss.lua", "line": line, "lua": lua }));
        each(&reply["trace"]["runs"], "value")
    }

    fn frames_of_fault(&mut self) -> Value {
        self.ask(json!({ "op": "stack" }))["stack"]["frames"].clone()
    }
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
fn local<'a>(frame: &'a Value, name: &str) -> &'a str {
    let found = frame["locals"].as_array().unwrap().iter().find(|local| local["name"] == name);
    found.unwrap_or_else(|| panic!("no `{name}` in {frame}"))["value"].as_str().unwrap()
}

#[test]
fn a_fault_names_the_authors_calls_in_commands_tests_and_replies() {
    let pack = jrpg_pack(FAULTY).file("tests/a.lua", "test('plays', function() start('boss'):play() end)");
    for (command, arguments) in [("fight", &["boss"][..]), ("sim", &["boss", "--runs", "2"]), ("test", &[])] {
        let stderr = pack.run(command, arguments).fails(1, &["boss.lua:2", "boss.lua:8"]).stderr;
        assert_eq!(stderr.matches("called from").count(), 1, "{stderr}");
    }
    let reply = Host::started(&pack, "boss").send(json!({ "op": "play" }));
    assert_eq!(each(&reply["diagnostics"][0]["called_from"], "line"), json!([8]));
}

#[test]
fn a_refused_call_a_limit_and_a_load_have_stacks_too() {
    for body in ["self:heal('lots')", "while true do end", "error('no')"] {
        let lua = format!(
            "local function act(self)\n{body}\nend\nmonster 'dummy' {{ on_round = function(self)\nact(self)\nend }}"
        );
        let mut host = Host::over(&Pack::scripted(&lua));
        let reply = host.send(json!({ "op": "start", "fight": "dummy" }));
        assert_eq!(each(&reply["diagnostics"][0]["called_from"], "line"), json!([5]), "{body}");
        let frames = host.frames_of_fault();
        assert_eq!(each(&frames, "line"), json!([2, 5]), "{body}");
        assert_eq!(local(&frames[0], "self"), "dummy");
    }
    let pack = Pack::scripted("local function make()\nerror('no')\nend\nmake()");
    pack.run("check", &[]).fails(1, &["called from", "boss.lua:4"]);
}

#[test]
fn the_stack_of_a_fault_has_each_calls_locals() {
    let mut host = Host::started(&jrpg_pack(FAULTY), "boss");
    assert!(host.refusal(json!({ "op": "stack" })).contains("no script has faulted"));
    host.refusal(json!({ "op": "play" }));
    let frames = host.frames_of_fault();
    assert_eq!(each(&frames, "function"), json!(["tally", "on_damage"]));
    assert_eq!(local(&frames[0], "key"), "\"taken\"");
    assert!(local(&frames[0], "state").starts_with("{ hits = 1"));

    host.refusal(json!({ "op": "eval", "lua": "boss:damage(37)" }));
    assert_eq!(local(&host.frames_of_fault()[0], "by"), "37");
}

#[test]
fn a_policys_fault_has_a_stack() {
    let pack = Pack::scripted("policy 'p' { on_turn = function(hero)\nlocal plan = 7\nreturn plan.order\nend }");
    let mut host = Host::over(&pack);
    host.ask(json!({ "op": "start", "fight": "dummy", "policy": "p" }));
    host.refusal(json!({ "op": "step" }));
    assert_eq!(local(&host.frames_of_fault()[0], "plan"), "7");
}

#[test]
fn a_trace_tells_the_past_and_changes_nothing() {
    let mut host = Host::started(&Pack::scripted(COUNTING), "dummy");
    host.ask(json!({ "op": "round", "count": 2 }));
    let log = host.ask(json!({ "op": "log" }));
    let trace = host.ask(json!({ "op": "trace", "file": "scripts/boss.lua", "line": 9 }))["trace"].clone();
    assert_eq!(each(&trace["runs"], "round"), json!([1, 2, 3]));
    assert_eq!([local(&trace["runs"][2], "doubled"), local(&trace["runs"][2], "rounds")], ["6", "3"]);
    assert_eq!(host.traced(9, "self.state.last"), json!(["nil", "4", "7"]));

    // What the expression writes at one run shows at no other.
    assert_eq!(host.traced(9, "bump()"), json!(["2", "3", "4"]));
    assert_eq!(host.traced(9, "(function() self:damage(5) return self.hp end)()"), host.traced(9, "self.hp - 5"));
    assert_eq!(host.ask(json!({ "op": "log" })), log);
    assert_eq!(host.ask(json!({ "op": "eval", "lua": "dummy.state.last" }))["values"], json!(["10"]));
}

#[test]
fn a_trace_follows_a_policy_only_where_it_was_asked() {
    let mut host = Host::over(&Pack::scripted(COUNTING));
    host.ask(json!({ "op": "start", "fight": "dummy", "level": 20, "policy": "wary" }));
    host.ask(json!({ "op": "order", "action": { "spirit": true } }));
    host.ask(json!({ "op": "auto" }));
    host.ask(json!({ "op": "step" }));
    assert_eq!(host.traced(14, "hero"), json!(["noa", "gala"]));
}

#[test]
fn a_long_trace_keeps_the_last_runs_and_sees_into_coroutines() {
    let lua = "monster 'dummy' { on_arrive = function()\ncoroutine.wrap(function()\nfor n = 1, 1000 do\n\
               local half = n / 2\nend\nend)()\nend }";
    let mut host = Host::started(&Pack::scripted(lua), "dummy");
    let trace = host.ask(json!({ "op": "trace", "file": "boss.lua", "line": 4, "lua": "n" }))["trace"].clone();
    assert_eq!(trace["count"], 1000);
    assert_eq!(each(&trace["runs"], "value"), (801..=1000).map(|n| n.to_string()).collect::<Value>());
}

#[test]
fn a_line_or_an_expression_that_cannot_be_traced_is_a_clear_error() {
    let mut host = Host::started(&Pack::scripted(COUNTING), "dummy");
    for (file, line, lua, cause) in [
        ("scripts/bos.lua", 9, "1", "unknown script `scripts/bos.lua`"),
        ("boss.lua", 10, "1", "no statement begins at boss.lua:10; the nearest line that a fight can run is 9"),
        ("boss.lua", 1, "1", "runs as the file loads"),
        ("boss.lua", 9, "rounds = 1", "is not a Lua expression"),
    ] {
        let error = host.refusal(json!({ "op": "trace", "file": file, "line": line, "lua": lua }));
        assert!(error.contains(cause), "{error}");
    }
    let reply = host.ask(json!({ "op": "trace", "file": "boss.lua", "line": 9, "lua": "dubbled" }));
    assert!(reply["trace"]["runs"][0]["error"].as_str().unwrap().contains("`dubbled` is not in scope"), "{reply}");
}

#[test]
fn playing_stops_at_a_breakpoint_and_goes_on_as_it_would_have() {
    let pack = Pack::scripted(COUNTING);
    let mut plain = Host::started(&pack, "dummy");
    plain.ask(json!({ "op": "round", "count": 5 }));
    for condition in ["rounds == 3", "bump() == 4"] {
        let mut host = Host::started(&pack, "dummy");
        host.ask(json!({ "op": "break", "file": "boss.lua", "line": 9, "condition": condition }));
        let reply = host.ask(json!({ "op": "round", "count": 5 }));
        assert_eq!(reply["round"], 3);
        assert_eq!(local(&reply["stopped"]["frames"][0], "doubled"), "6");
        assert!(host.ask(json!({ "op": "round", "count": 3 }))["stopped"].is_null());
        assert_eq!(host.ask(json!({ "op": "log" })), plain.ask(json!({ "op": "log" })));
        assert_eq!(host.ask(json!({ "op": "undo" }))["round"], 3);
    }
}

#[test]
fn a_breakpoint_stops_before_a_later_fault() {
    let lua = "monster 'dummy' { on_round = function(self, battle)\nassert(battle.round < 4)\nend }";
    let mut host = Host::started(&Pack::scripted(lua), "dummy");
    host.ask(json!({ "op": "break", "file": "boss.lua", "line": 2 }));
    assert_eq!(host.ask(json!({ "op": "play" }))["round"], 2);
    assert_eq!(host.ask(json!({ "op": "play" }))["round"], 3);
    assert!(host.refusal(json!({ "op": "play" })).contains("assertion failed"));

    host.ask(json!({ "op": "rewind", "round": 1 }));
    let reply = host.ask(json!({ "op": "trace", "file": "boss.lua", "line": 2 }));
    assert!(reply["notes"][0].as_str().unwrap().contains("the trace ends before it"), "{reply}");
}

#[test]
fn the_prompt_sets_lists_and_clears_breakpoints() {
    let lines = ":break boss.lua:3 if rounds == 1\n:run\n:trace boss.lua:9 doubled\n:break clear boss.lua:3\n";
    let stdout = piped(&Pack::scripted(COUNTING), &DUMMY_FIGHT, lines).ok().stdout;
    for part in ["boss.lua:3 if rounds == 1", "boss.lua:8 in on_round", "round 2, turn 0: 4", "No breakpoints."] {
        assert!(stdout.contains(part), "{part} is not in:\n{stdout}");
    }
}

const PARTLY_RUN: &str = r#"local function scaled(amount)
  return amount * 2
end
local LIMIT = scaled(99999)
local function shout(battle)
  battle:say { text = "Never." }
end
local function others_helper()
  return 1
end
monster "boss" {
  on_damage = function(self, battle, hit)
    if hit.amount > LIMIT then
      shout(battle)
      self:heal(1)
    elseif math.random(200) == 1 then
      self.state.lucky = true
    end
  end,
  on_heal = function(self)
    self.state.healed = true
  end,
}
monster "other" {
  on_round = function(self)
    self.state.n = others_helper()
  end,
}
"#;

#[test]
fn sim_lists_only_this_fights_unreached_lines_on_any_number_of_threads() {
    let pack = jrpg_pack(PARTLY_RUN);
    for threads in ["1", "3"] {
        let summary = &pack.run("sim", &["boss", "--runs", "300", "--threads", threads, "--json"]).ok().json()[0];
        let rows = summary["never_ran"].as_array().unwrap();
        let lines: Value = rows.iter().filter(|row| row["kind"] == "line").cloned().collect();
        assert_eq!(each(&lines, "name"), json!(["line 6", "lines 14 to 15"]));
        assert_eq!(each(&lines, "last_line"), json!([6, 15]));
        assert_eq!(lines[1]["source"]["text"], "shout(battle)");
    }
}

#[test]
fn sim_names_the_known_skills_that_nobody_used() {
    let game = r#"require("bosswright/jrpg").game "g" {
      heroes = { hero = { hp = 900, mp = 9, atk = 10, skills = { dud = 1, blast = 1, later = 9 } } },
      monsters = { boss = { hp = 900, mp = 0, atk = 1, skills = { nova = 1 } } },
      skills = {
        dud = { mp = 1, damage = 1 }, blast = { damage = 200 }, later = { damage = 1 }, nova = { mp = 50, damage = 999 },
      },
    }"#;
    let pack = Pack::named("test").file("scripts/game.lua", game);
    let summary = &pack.run("sim", &["boss", "--runs", "20", "--level", "1", "--json"]).ok().json()[0];
    assert_eq!(each(&summary["never_ran"], "name"), json!(["dud (hero)", "nova (boss)"]));
}

#[test]
fn tests_write_lcov_and_never_over_another_file() {
    let test = "test('hurts', function() start('boss'):actor('boss'):damage(1) end)";
    let pack = jrpg_pack(PARTLY_RUN).file("tests/a.lua", test).file("notes.txt", "mine");
    let file = pack.path().join("lcov.info");
    for _ in 0..2 {
        pack.run("test", &["--coverage", file.to_str().unwrap()]).ok();
    }
    let report = std::fs::read_to_string(file).unwrap();
    let (_, record) = report.split_once("boss.lua\n").unwrap();
    for line in ["DA:4,1", "DA:6,0", "DA:13,1", "DA:14,0", "DA:26,0", "end_of_record"] {
        assert!(record.lines().any(|written| written == line), "{line} is not in:\n{record}");
    }
    let notes = pack.path().join("notes.txt");
    pack.run("test", &["--coverage", notes.to_str().unwrap()]).fails(1, &["is not an LCOV report"]);
}
