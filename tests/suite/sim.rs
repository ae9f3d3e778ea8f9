//! `sim`: its figures are those of single fights, whatever the number of threads.

use std::collections::BTreeMap;

use bosswright::Setup;
use serde_json::{Value, json};

use crate::support::{Pack, Ran, binary, charts_in, of_kind, play, run};

/// A boss that decides the fight by the script's dice: the party wins about as often as `luck` says.
pub const GAMBLE: &str = r#"
local luck = param("luck", 0.5)
monster "dummy" {
  on_turn = function(self, battle)
    if math.random() < luck then
      self:damage(self.hp)
    else
      for _, hero in ipairs(battle.party) do hero:damage(hero.hp) end
    end
  end,
}
"#;

const OGRE: &str = r#"
[monsters.ogre]
base = { kind = "monster", id = 10 }
hp = 4000
attack = 190

[[monsters.ogre.script.phases]]
moves = [
    { attack = 0, hits = 2 },
    { spell = 0x5A, charge = true, ignore_mp = true },
]

[[monsters.ogre.script.phases]]
when = { hp_below_pct = 50 }

[[monsters.ogre.script.phases]]
when = { round = 999 }
moves = [{ attack = 0, hits = 8 }]

[formations.ogre]
monsters = ["ogre"]

[bosses.ogre]
formation = "ogre"
"#;

/// A whole game in Lua, whose jabs deal 1 and whose hooks deal 5.
pub const DUEL: &str = r#"
ruleset "duel" {
  next_actor = function(battle)
    battle.state.turn = (battle.state.turn or 0) + 1
    return (battle.state.turn % 2 == 1 and battle.party or battle.monsters)[1], battle.state.turn * 3000
  end,
  orders = function() return { { attack = "jab" }, { attack = "hook" } } end,
  auto = function() return { attack = math.random(2) == 1 and "jab" or "hook" } end,
  perform = function(actor, battle, action)
    (actor.side == "party" and battle.monsters or battle.party)[1]:damage(action.attack == "jab" and 1 or 5)
  end,
}
creature "red" { ruleset = "duel", hp = 30 }
creature "blue" { ruleset = "duel", hp = 30 }
fight "bout" { ruleset = "duel", party = { "red" }, monsters = { "blue" } }
"#;

pub fn ogre() -> Pack {
    Pack::named("test").file("battle.toml", OGRE)
}

pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn sim(pack: &Pack, arguments: &str) -> Ran {
    pack.run("sim", &words(arguments))
}

fn summary(pack: &Pack, arguments: &str) -> Value {
    sim(pack, &format!("{arguments} --json")).ok().json().remove(0)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn total<'a>(rows: impl IntoIterator<Item = &'a Value>, key: &str) -> i64 {
    rows.into_iter().map(|row| row[key].as_i64().unwrap()).sum()
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let fights = [["ember", "gauntlet"], ["ember", "kiln_tyrant"], ["retail", "Gimard,Gimard"]];
    for ([pack, fight], format) in fights.iter().flat_map(|fight| [(fight, "--json"), (fight, "--seed=9")]) {
        let printed =
            ["1", "2", "7"].map(|n| run(&["sim", pack, fight, format, "--runs=12", "--threads", n]).ok().stdout);
        assert!(printed[0].contains("12 runs") || printed[0].contains(r#""runs":12"#));
        assert_eq!([&printed[1], &printed[2]], [&printed[0]; 2]);
    }
}

#[test]
fn the_totals_are_those_of_the_single_fights_and_seeds_wrap() {
    let (pack, first) = (ogre(), u64::MAX - 20);
    let summary = summary(&pack, &format!("ogre --level 10 --runs 60 --seed {first}"));
    let (game, setup) = (pack.game(), Setup::new("ogre").level(10));
    let events: Vec<Value> = (0..60).flat_map(|run| play(&game, &setup, first.wrapping_add(run))).collect();
    let count =
        |kind, key: &str, value: Value| of_kind(&events, kind).iter().filter(|event| event[key] == value).count();

    assert_eq!(summary["wins"], count("end", "outcome", json!("victory")));
    assert_eq!(summary["actions"], of_kind(&events, "action").len());
    assert_eq!(summary["rounds"]["mean"], total(of_kind(&events, "end"), "round") as f64 / 60.0);
    assert_eq!(summary["phases"][1]["fights"], count("phase", "phase", json!(2)));
    for (key, expected) in [
        ("damage", total(of_kind(&events, "damage"), "amount")),
        ("healing", total(of_kind(&events, "heal"), "amount")),
        ("charges", count("action", "kind", json!("charge")) as i64),
    ] {
        assert!(expected > 0 && total(list(&summary["moves"]), key) == expected, "{key}: {expected}");
    }
    assert_eq!(total(list(&summary["items"]), "spent"), count("action", "kind", json!("item")) as i64);
    let falls = of_kind(&events, "down").len() - count("down", "actor", json!("ogre"));
    assert!(falls > 0 && total(list(&summary["falls"]), "falls") == falls as i64, "{falls}");
    assert_eq!(summary["hp"][0], json!({ "round": 0, "fights": 60, "party": vec![100; 5], "monsters": vec![100; 5] }));
}

#[test]
fn moves_stand_beside_their_lines_and_what_never_ran_is_named() {
    let hooks = "monster \"ogre\" {\n  on_heal = function() end,\n  on_damage = function() end,\n}\n\
                 monster \"Gimard\" { on_turn = function() end }";
    let pack = ogre().file("scripts/ogre.lua", hooks);
    let summary = summary(&pack, "ogre --level 10 --runs 30");
    assert_eq!(summary["moves"][0]["source"]["text"], "{ attack = 0, hits = 2 },");
    let idle = list(&summary["never_ran"]).map(|row| json!([row["name"], row["source"]["line"]]));
    let expected = json!([["ogre phase 3", 16], ["attack 0 x8 (ogre, phase 3)", 18], ["on_heal of ogre", 2]]);
    assert_eq!(idle.collect::<Value>(), expected);
    let text = sim(&pack, "ogre --level 10 --runs 30").ok().stdout;
    assert!(text.lines().any(|line| line.contains("attack 0 x2") && line.ends_with("9  { attack = 0, hits = 2 },")));
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
}

#[test]
fn each_named_seed_comes_with_a_command_that_plays_it() {
    let pack = Pack::scripted(GAMBLE).file("it's set.lua", "-- nothing");
    let arguments = ["dummy", "--level=5", "--runs=40", "--json", "--set=params.luck=0.4", "--setup=it's set.lua"];
    let seeds = pack.run("sim", &arguments).ok().json().remove(0)["seeds"].take();
    for (name, outcome) in [("quickest_win", "victory"), ("closest_win", "victory"), ("quickest_loss", "defeat")] {
        let mut command = shlex::split(seeds[name]["command"].as_str().unwrap()).unwrap();
        assert!(
            command[1] == "repl"
                && command.contains(&"params.luck=0.4".into())
                && command.contains(&"it's set.lua".into())
        );
        command.splice(..2, ["fight".into(), "--json".into()]);
        let end = Ran::of(binary(command).current_dir(pack.path()), "").ok().json().pop().unwrap();
        assert_eq!((&end["outcome"], &end["round"]), (&json!(outcome), &seeds[name]["rounds"]));
    }
}

#[test]
fn a_lua_rulesets_moves_are_told_apart_by_name() {
    let pack = Pack::scripted(DUEL);
    let summary = summary(&pack, "bout --runs 40 --threads 1");
    assert_eq!((&summary["level"], list(&summary["moves"]).count()), (&Value::Null, 4));
    for row in list(&summary["moves"]) {
        assert_eq!(
            row["damage_per_use"],
            json!({ "mean": if row["name"] == "jab" { 1.0 } else { 5.0 }, "error": 0.0 })
        );
    }
    assert_eq!(sim(&pack, "bout --runs 40 --threads 7 --json --html out.html").ok().json(), [summary]);
}

#[test]
fn every_run_starts_from_the_same_storage() {
    let once = r#"monster "dummy" { on_turn = function(self)
        assert(not storage.met, "met before"); storage.met = true; self:damage(self.hp)
    end }"#;
    assert_eq!(summary(&Pack::scripted(once), "dummy --level 5 --runs 20 --threads 1")["wins"], 20);
}

#[test]
fn versions_are_compared_seed_by_seed() {
    let pack = Pack::scripted(GAMBLE);
    let against = |other: Pack| summary(&pack, &format!("dummy --level 5 --runs 200 --vs {}", other.arg()));
    let same = against(Pack::scripted(GAMBLE));
    let mut difference = same["difference"].clone();
    // With no seed differing, the score interval's ends are z² / (runs + z²).
    let ends = Vec::from_iter(list(&difference["win_rate_ci"].take()).map(|end| (end.as_f64().unwrap() * 1e5).round()));
    let nothing = json!({
        "win_rate": 0.0, "win_rate_ci": null, "gained": 0, "lost": 0, "rounds": { "mean": 0.0, "error": 0.0 },
    });
    assert_eq!((difference, ends), (nothing, vec![-1885.0, 1885.0]));
    let harder = against(Pack::scripted(&GAMBLE.replace("0.5", "0.4")));
    let gained = total([&harder], "wins") - total([&harder["vs"]], "wins");
    assert_eq!((&harder["difference"]["gained"], &harder["difference"]["lost"]), (&json!(gained), &json!(0)));
    assert!(harder["difference"]["win_rate_ci"][0].as_f64().unwrap() > 0.0);
}

#[test]
fn both_versions_are_played_at_one_level() {
    let stronger = Pack::named("test").file("battle.toml", OGRE.replace("190", "900").replace("4000", "60000"));
    let (alone, both) =
        (summary(&stronger, "ogre --runs 1"), summary(&ogre(), &format!("ogre --runs 1 --vs {}", stronger.arg())));
    assert!(both["level"] == both["vs"]["level"] && both["level"] != alone["level"]);
}

#[test]
fn a_fault_is_reported_at_its_lowest_seed() {
    let pack = Pack::scripted(&GAMBLE.replace("if math", "assert(math.random(12) > 1, 'unlucky')\n if math"));
    let arena = pack.game().arena(&Setup::new("dummy").level(5)).unwrap();
    let lowest = (100..).find(|seed| arena.start(*seed).play().is_err()).unwrap();
    for threads in [1, 2, 7] {
        let ran = sim(&pack, &format!("dummy --level 5 --seed 100 --threads {threads}"));
        let said = ["unlucky", "boss.lua:5", &format!("repl . dummy --level 5 --seed {lowest}\n")];
        assert_eq!(ran.fails(1, &said).stdout, "");
    }
}

#[test]
fn expect_win_sets_the_exit_status() {
    let pack = Pack::scripted(GAMBLE);
    sim(&pack, "dummy --level 5 --runs 200 --expect-win 35..65").ok();
    let ran =
        sim(&pack, "dummy --level 5 --runs 200 --expect-win 80..100").fails(1, &["outside the expected 80% to 100%"]);
    assert!(ran.stdout.contains("Win rate"));
}

#[test]
fn a_sweep_and_the_boss_table_have_a_row_for_each() {
    let pack = ogre().append("battle.toml", crate::support::DUMMY).file("scripts/boss.lua", GAMBLE);
    let rows = sim(&pack, "--level 9..10 --runs 20 --json").ok().json();
    let rows: BTreeMap<String, &Value> =
        rows.iter().map(|row| (format!("{} {}", row["fight"].as_str().unwrap(), row["level"]), row)).collect();
    assert_eq!(Vec::from_iter(rows.keys()), ["dummy 10", "dummy 9", "ogre 10", "ogre 9"]);
    assert_eq!(*rows["ogre 10"], summary(&pack, "ogre --level 10 --runs 20"));
    assert_eq!(sim(&pack, "--runs 5").ok().stdout.lines().filter(|line| line.contains('%')).count(), 3);
}

#[test]
fn only_the_profile_holds_timing() {
    let pack = Pack::scripted(GAMBLE);
    let mut profiled = summary(&pack, "dummy --level 5 --runs 25 --profile");
    let profile = profiled.as_object_mut().unwrap().shift_remove("profile").unwrap();
    assert_eq!((&profile[0]["name"], &profile[0]["calls"]), (&json!("on_turn of dummy"), &json!(25)));
    assert!(total([&profile[0]], "steps") > 25);
    assert_eq!(profiled, summary(&pack, "dummy --level 5 --runs 25"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_the_runs_that_had_finished() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    let pack = ogre();
    let mut command = binary(words("sim . ogre --runs 1000000000 --threads 3 --json"));
    let mut child = command.current_dir(pack.path()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The first note comes once Ctrl-C is being watched for.
    let (mut stderr, mut notes) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    stderr.read_line(&mut notes).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(100));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let mut partial: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    stderr.read_to_string(&mut notes).unwrap();
    assert!(notes.contains("interrupted") && partial["interrupted"] == true, "{notes}");
    partial["interrupted"] = false.into();
    assert_eq!(partial, summary(&pack, &format!("ogre --runs {}", partial["runs"])));
}

#[test]
fn the_page_stands_alone_and_a_packs_text_stays_text() {
    let hostile = r#"monster "dummy" { phases = {
        { name = "</style><img src=x>", moves = { { wait = true } } }, --</code><script>
        { name = "</svg><script>", when = { round = 1 } },
    } }"#;
    let pack = Pack::scripted(&format!("{hostile}{GAMBLE}"));
    sim(&pack, "dummy --level 5 --runs 10 --html out.html").ok();
    let page = std::fs::read_to_string(pack.path().join("out.html")).unwrap();
    assert_eq!((charts_in(&page).len(), page.matches("<script").count(), page.matches("</script").count()), (3, 1, 1));
    assert!(page.contains("&lt;/svg&gt;&lt;script&gt;") && page.contains("--&lt;/code&gt;"));
    assert!(["\nimport ", "<img", "<link", "href=\"http", "url("].iter().all(|part| !page.contains(part)));
    let ran =
        sim(&pack, "dummy --level 5 --runs 2 --html nowhere/out.html").fails(1, &["cannot write `nowhere/out.html`"]);
    assert_eq!(ran.stdout, "", "the path is checked before any fight is played");
}

#[test]
fn wrong_usage_exits_with_2() {
    for (arguments, said) in [
        ("Gimard --runs 0", "--runs"),
        ("Gimard --threads 0", "--threads"),
        ("Gimard --level 9..3", "rising range"),
        ("Gimard --level 1..100", "from 1 to 99"),
        ("Gimard --expect-win 50", "write a range"),
        ("Gimard --expect-win 50..101", "from 0 to 100"),
        ("Gimard --expect-win NaN..5", "must be a number"),
        ("Gimard --policy bold", "unknown policy"),
        ("Gimerd", "did you mean"),
        ("--runs 5", "name a fight"),
    ] {
        run(&words(&format!("sim retail {arguments}"))).fails(2, &[said]);
    }
}

#[test]
fn a_phase_row_keeps_its_released_json_key() {
    let summary = crate::support::run(&words("sim ember kiln_tyrant --runs 1 --json")).ok().json().remove(0);
    assert_eq!(summary["phases"][0]["stage"], "phase 1");
}

/// [`DUEL`] with a policy for each blow, and one whose name has a comma.
pub fn duel_with_policies() -> Pack {
    let policy =
        |(name, blow)| format!("policy '{name}' {{ on_turn = function() return {{ attack = '{blow}' }} end }}\n");
    Pack::scripted(&(DUEL.to_owned() + &[("jabs", "jab"), ("hooks", "hook"), ("a,b", "hook")].map(policy).concat()))
}

/// Makes [`DUEL`] a fight of one blow, in which a hook wins and a jab loses, so that a search is quick.
pub const ONE_BLOW: &str = "--set creatures.red.hp=1 --set creatures.blue.hp=5";

fn page_of(pack: &Pack) -> String {
    std::fs::read_to_string(pack.path().join("out.html")).unwrap()
}

fn row<'a>(summary: &'a Value, name: &str) -> &'a Value {
    list(&summary["moves"]).find(|row| row["name"] == name).unwrap_or_else(|| panic!("{name}: {}", summary["moves"]))
}

#[test]
fn players_and_policies_share_a_table_and_each_reopens_as_itself() {
    let pack = duel_with_policies();
    let arguments = "bout --runs 20 --player auto,expert --policy jabs,hooks,auto --policy a,b --policy jabs";
    let rows = sim(&pack, &format!("{arguments} {ONE_BLOW} --json")).ok().json();
    assert_eq!(
        Value::from_iter(rows.iter().map(|row| row["player"].clone())),
        json!(["auto", "expert", "jabs", "hooks", "a,b"])
    );
    assert_eq!([1, 2, 3].map(|at| &rows[at]["wins"]), [20, 0, 20]);
    assert_eq!(rows[0], summary(&pack, &format!("bout --runs 20 {ONE_BLOW}")));
    for (row, flag) in rows.iter().zip(["hp=5", "--player expert", "--policy jabs", "--policy hooks", "--policy a,b"]) {
        let commands = row["seeds"].as_object().unwrap().values().map(|seed| seed["command"].as_str().unwrap());
        assert!(Vec::from_iter(commands)[0].replace('\'', "").contains(&format!("{flag} --seed")), "{}", row["seeds"]);
    }
    let text = sim(&pack, "bout --runs 5 --player novice --policy jabs").ok().stdout;
    assert!(text.contains("  novice  ") && text.contains("  policy jabs  "), "{text}");
    assert_eq!(sim(&pack, "bout --policy jabs,hoks --json").fails(2, &["did you mean `hooks`"]).stdout, "");
    sim(&pack, "bout --player auto,expret").fails(2, &["did you mean `expert`"]);
}

#[test]
fn the_full_report_names_the_expert_and_gives_its_rules() {
    let pack = Pack::scripted(DUEL);
    let text = sim(&pack, &format!("bout {ONE_BLOW} --runs 5 --player expert --threads 1 --html out.html")).ok().stdout;
    for report in [text, page_of(&pack)] {
        assert!(
            ["played by expert", "1. always: ", "Otherwise: auto-play"].iter().all(|part| report.contains(part)),
            "{report}"
        );
    }
}

#[test]
fn a_sweep_has_a_line_for_each_player_a_goal_and_a_row_for_each_level() {
    let pack = Pack::scripted(GAMBLE);
    let rows = sim(&pack, "dummy --level 5..6 --runs 4 --player novice,auto --html out.html --json").ok().json();
    let order = Value::from_iter(rows.iter().map(|row| json!([row["level"], row["player"]])));
    assert_eq!(order, json!([[5, "novice"], [5, "auto"], [6, "novice"], [6, "auto"]]));
    let page = page_of(&pack);
    assert!(page.contains("fights played by novice, auto."));
    let chart = charts_in(&page).remove(0);
    assert_eq!([&chart["series"][0]["name"], &chart["series"][1]["name"]], ["novice", "auto"]);
    assert_ne!(chart["series"][0]["look"], chart["series"][1]["look"]);
    assert_eq!(chart["series"][1]["points"][1][1], rows[3]["win_rate"]);
    assert_eq!(chart["goals"], json!([{ "y": 0.9, "text": "90%" }]));
    let table = page.split("Wins at every level").nth(1).unwrap().split("</table>").next().unwrap();
    assert!(table.contains("<tr><td class=\"\">5</td>") && table.contains("<tr><td class=\"\">6</td>"), "{table}");
}

#[test]
fn the_page_heads_a_boss_by_name_and_charts_exp_only_if_the_pack_changes_it() {
    let has_exp_chart = |page: &str| charts_in(page).iter().any(|chart| chart["title"] == "Total EXP by level");
    let pack = Pack::named("test").file("battle.toml", OGRE.replace("hp = 4000", "name = 'Hill Ogre'\nhp = 4000"));
    sim(&pack, "ogre --level 5..6 --runs 1 --html out.html").ok();
    assert!(page_of(&pack).contains("<h1>Hill Ogre<") && !has_exp_chart(&page_of(&pack)));
    let pack = pack.file("progression.toml", "xp_curve = { kind = 'scaled', mul = 0.5 }");
    sim(&pack, "ogre --level 5..6 --runs 1 --html out.html").ok();
    assert!(has_exp_chart(&page_of(&pack)));
}

#[test]
fn hurting_ones_own_side_and_healing_the_other_stand_apart() {
    let pack = Pack::scripted(
        r#"move "Pact" { run = function(self, battle, target)
            self:damage(500, { source = self })
            self:damage(200)
            self:heal(30)
            target:damage(10, { source = self })
            target:heal(4, { source = self })
            battle:finish("victory")
        end }
        monster "dummy" { phases = { { moves = { { move = "Pact" } } } } }"#,
    );
    let summary = summary(&pack, "dummy --level 5 --runs 3");
    let figures = ["damage", "healing", "own_side_damage", "other_side_healing"];
    assert_eq!(figures.map(|key| &row(&summary, "Pact")[format!("{key}_per_use")]["mean"]), [10.0, 30.0, 700.0, 4.0]);
    assert!(list(&summary["moves"]).all(|row| row["kind"] != "effect"));
    assert!(sim(&pack, "dummy --level 5 --runs 3").ok().stdout.contains("hurts own side  heals other side"));
}

#[test]
fn each_status_has_its_row_and_its_falls() {
    let pack = Pack::scripted(
        r#"status "burn" { on_round = function(self) self:damage(3, { kind = "status" }) end }
        status "doom" { rounds = 2, on_expire = function(self) self:damage(9999) end }
        status "chill" {}
        monster "dummy" { on_turn = function(self, battle)
            local vahn, noa = battle.party[1], battle.party[2]
            if battle.round == 1 then vahn:add_status("doom"); vahn:add_status("burn"); noa:add_status("venom") end
            if battle.round == 4 then battle:finish("defeat") end
            vahn:damage(2, { status = "chill" })
            return { wait = true }
        end }
        policy "idle" { on_turn = function() return { wait = true } end }"#,
    );
    let summary = summary(&pack, "dummy --level 5 --runs 3 --policy idle");
    assert_eq!(["burn", "chill"].map(|name| &row(&summary, name)["damage_per_use"]["mean"]), [3.0, 2.0]);
    assert!(total([row(&summary, "venom")], "damage") > 0);
    assert_eq!(summary["falls"][0]["causes"], json!([{ "name": "doom", "falls": 3 }]));
    assert_eq!(summary["falls_per_fight"]["mean"], 1.0);
}

#[test]
fn a_boss_that_fled_is_reported_as_fled() {
    let pack = Pack::scripted(r#"monster "dummy" { on_turn = function(self) self:flee() end }"#);
    let summary = summary(&pack, "dummy --level 5 --runs 4");
    assert_eq!(summary["fled"], json!({ "fights": 4, "wins": 4, "monsters": { "dummy": 4 } }));
    assert!(summary["hp"][1]["monsters"][0].as_u64().unwrap() > 90);
    assert!(sim(&pack, "dummy --level 5 --runs 4").ok().stdout.contains("dummy fled; 0% of fights were won"));
    assert!(sim(&pack, "dummy --level 5..6 --runs 4 --html out.html").ok().stdout.contains("monster fled"));
    assert!(page_of(&pack).contains("dummy fled; 0% of fights were won"));
}

#[test]
fn a_pack_is_compared_with_itself_under_other_values() {
    let pack = Pack::scripted(GAMBLE);
    let both = summary(&pack, "dummy --level 5 --runs 10 --set params.luck=1 --vs-set params.luck=0");
    assert_eq!([&both["wins"], &both["vs"]["wins"], &both["difference"]["gained"]], [10, 0, 10]);
    assert!(both["vs"]["seeds"]["quickest_loss"]["command"].as_str().unwrap().contains("params.luck=0"));
    let text = sim(&pack, "dummy --level 5 --runs 100 --vs . --vs-set monsters.dummy.gold=7").ok().stdout;
    assert!(text.contains("interval -3.7 to +3.7") && text.contains("in . with monsters.dummy.gold=7"), "{text}");
}

#[test]
fn a_table_notes_its_stand_ins_once() {
    let pack = ogre().append("battle.toml", crate::support::DUMMY).file("scripts/boss.lua", GAMBLE);
    let notes = sim(&pack, "--level 1..2 --runs 1").ok().stderr;
    assert_eq!(["leans on", "hero growth"].map(|part| notes.matches(part).count()), [1, 1], "{notes}");
}

#[test]
fn a_walk_names_its_player() {
    let walk = |format: &str| run(&words(&format!("walk retail cave01 --steps 1 --player novice {format}"))).ok();
    assert!(walk("--seed=1").stdout.contains("Played by: novice"));
    assert_eq!(walk("--json").json().pop().unwrap()["player"], "novice");
}

#[test]
fn the_levels_that_a_victory_brings_change_no_figure_of_hp() {
    let home = tempfile::TempDir::new().unwrap();
    let folder = home.path().to_str().unwrap();
    crate::support::run(&["new", folder, "--game", "jrpg"]).ok();
    let [unpaid, paid] = ["monsters.dragon.exp=0", "monsters.dragon.exp=20000"].map(|set| {
        crate::support::run(&["sim", folder, "lair", "--runs", "20", "--set", set, "--json"]).ok().json().remove(0)
    });
    assert!(unpaid["hp_left"]["mean"].as_f64() > Some(0.0), "{}", unpaid["hp_left"]);
    assert_eq!((&paid["hp_left"], &paid["hp"]), (&unpaid["hp_left"], &unpaid["hp"]));
}
