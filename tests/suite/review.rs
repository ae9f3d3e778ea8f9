//! `review`, `--give` and `intended_level`, on bosses small enough to judge in a moment.

use bosswright::Loader;
use bosswright::session::{Request, Session};
use serde_json::{Value, json};

use crate::support::{Pack, Ran, binary, of_kind};

/// One squire against a troll that deals 10 a turn. With no more script, the squire wins with 10 HP left.
/// The fight is lost after round 4, so that a squire who only guards does not make a review slow.
const SKIRMISH: &str = r#"
ruleset "skirmish" {
  next_actor = function(battle)
    battle.state.turn = (battle.state.turn or 0) + 1
    local actor = battle:actors { alive = true }[battle.state.turn]
    if not actor then battle.state.turn = 0 end
    return actor
  end,
  orders = function() return { { hit = true }, { guard = true } } end,
  auto = function() return { hit = true } end,
  perform = function(actor, battle, action)
    if battle.round > 4 then return battle:finish("defeat") end
    if action.guard then return actor:add_status("braced") end
    local foe = actor.side == "party" and battle.monsters[1] or battle.party[1]
    if foe and not foe:has_status("braced") then foe:damage(10, { source = actor }) end
  end,
}
status "braced" { rounds = 1 }
creature "squire" { ruleset = "skirmish", hp = 30 }
creature "troll" { ruleset = "skirmish", hp = 30 }
fight "troll" { ruleset = "skirmish", party = { "squire" }, monsters = { "troll" } }
"#;

/// On its second turn it kills a squire who is not braced.
pub const STOMP: &str = r#"
monster "troll" {
  on_turn = function(self, battle)
    local squire = battle.party[1]
    if battle.round == 1 then return { wait = true } end
    if battle.round == 2 and not squire:has_status("braced") then squire:damage(99, { source = self }) end
  end,
}
"#;

const WARNING: &str = r#"
monster "troll" { on_round = function(_, battle) if battle.round == 2 then battle:say { text = "<b>Up</b> goes a foot" } end end }
"#;

/// A Legaia boss whose fight is one round. It falls to a party of level 4, or to any that confuses it.
const OX: &str = r#"
[monsters.ox]
base = { kind = "monster", id = 10 }
name = "Ox"
hp = 60000
attack = 12
spells = []

[formations.ox]
monsters = ["ox"]

[bosses.ox]
formation = "ox"
"#;

const OX_SCRIPT: &str = r#"
monster "ox" {
  intended_level = 4,
  on_round = function(self, battle)
    if battle.round == 1 then return end
    local hero = battle.party[1]
    if hero.level < 4 and not self:has_status("confuse") then return battle:finish("defeat") end
    self:damage(self.hp, { source = hero })
  end,
}
"#;

pub fn skirmish(lua: &str) -> Pack {
    Pack::named("test").file("scripts/game.lua", [SKIRMISH, lua].concat())
}

fn ox() -> Pack {
    Pack::named("test").file("battle.toml", OX).file("scripts/ox.lua", OX_SCRIPT)
}

fn review(pack: &Pack, arguments: &[&str]) -> Value {
    pack.run("review", &[arguments, &["--json"]].concat()).ok().json().remove(0)
}

fn findings<'a>(review: &'a Value, kind: &str) -> Vec<&'a Value> {
    review["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == kind).collect()
}

/// Runs a finding's command, with `--json`.
fn shown(pack: &Pack, finding: &Value) -> Ran {
    let words = shlex::split(finding["command"].as_str().unwrap()).unwrap();
    assert_eq!(words[0], "bosswright");
    Ran::of(binary(&words[1..]).arg("--json").current_dir(pack.path()), "")
}

#[test]
fn a_boss_that_any_order_beats_is_trivial_and_its_level_changes_nothing() {
    let (pack, weak) = (skirmish(""), ["--set", "creatures.troll.hp=10"]);
    let review = review(&pack, &weak);
    assert_eq!((&review["fight"], &review["level_matters"]), (&json!("troll"), &json!(false)));
    assert_eq!(review["levels"], json!({ "novice": null, "auto": null, "expert": null }));
    let [trivial] = findings(&review, "trivial")[..] else { panic!("{review}") };
    assert!(trivial["command"].as_str().unwrap().contains("creatures.troll.hp=10"), "{trivial}");
    assert_eq!(shown(&pack, trivial).ok().json()[0]["wins"], review["players"]["novice"]["wins"]);
    let other_kinds_denied = [&weak[..], &["--deny", "fault", "--deny", "unwarned_wipe"]].concat();
    assert!(pack.run("review", &other_kinds_denied).ok().stdout.contains("the level changes nothing"));
}

#[test]
fn the_page_heads_a_fight_and_a_finding_with_names() {
    let named = SKIRMISH.replace(r#"creature "troll" {"#, r#"creature "troll" { name = "Cave Troll","#);
    let pack = Pack::named("test").file("scripts/game.lua", named);
    pack.run("review", &["--set", "creatures.troll.hp=10", "--html", "page.html"]).ok();
    let page = std::fs::read_to_string(pack.path().join("page.html")).unwrap();
    assert!(page.contains("<h1>Cave Troll<") && page.contains("<h3>Trivial</h3>"), "{page}");
}

#[test]
#[ignore = "slow: two reviews of two searches each"]
fn a_death_from_full_hp_is_a_finding_unless_a_cue_came_first() {
    let pack = skirmish(STOMP);
    let unwarned = review(&pack, &[]);
    let [wipe] = findings(&unwarned, "unwarned_wipe")[..] else { panic!("{unwarned}") };
    let events = shown(&pack, wipe).ok().json();
    assert_eq!(of_kind(&events, "down")[0]["round"], 2);

    let warned = review(&skirmish(&[STOMP, WARNING].concat()), &[]);
    assert_eq!(warned["findings"], json!([]));
    assert_eq!((&warned["players"]["auto"]["wins"], &warned["players"]["expert"]["wins"]), (&json!(0), &json!(400)));
    assert_eq!((&warned["demands"][0]["without"], &warned["demands"][0]["needed"]), (&json!("guarding"), &json!(true)));
}

#[test]
#[ignore = "slow: a review of two searches"]
fn a_banner_that_comes_with_the_blow_is_no_warning() {
    let late = STOMP.replace("squire:damage", "battle:say { text = \"Stomp\" } squire:damage");
    assert_eq!(findings(&review(&skirmish(&late), &[]), "unwarned_wipe").len(), 1);
}

#[test]
fn outwaiting_a_boss_is_cheese_and_deny_fails_on_it() {
    let pack = skirmish(
        r#"monster "troll" { on_round = function(self, battle) if battle.round == 4 then self:flee() end end }"#,
    );
    let denied = pack.run("review", &["--json", "--deny", "fault,cheese"]).fails(1, &["denied finding, cheese"]);
    let review = denied.json().remove(0);
    let [cheese] = findings(&review, "cheese")[..] else { panic!("{review}") };
    assert!(cheese["text"].as_str().unwrap().starts_with("Stalling works"), "{cheese}");
    assert_eq!(shown(&pack, cheese).ok().json()[0]["wins"], 400);
    pack.run("review", &["--deny", "chese"]).fails(2, &["cheese"]);
}

#[test]
#[ignore = "slow: two searches that find nothing"]
fn a_boss_that_no_order_beats_is_unsolved_until_its_authors_answer_loses_too() {
    let pack = skirmish(
        r#"hooks { on_round_end = function(battle) battle:finish("defeat") end }
        policy "turtle" { on_turn = function() return { guard = true } end }"#,
    );
    let unanswered = review(&pack, &[]);
    let [unsolved] = unanswered["findings"].as_array().unwrap().as_slice() else { panic!("{unanswered}") };
    assert_eq!((&unsolved["kind"], &unanswered["stopped"]), (&json!("unsolved"), &json!("stalled")));
    assert!(unsolved["command"].as_str().unwrap().ends_with("--effort 4"), "{unsolved}");

    let answered = review(&pack, &["--policy", "turtle"]);
    let [unwinnable] = answered["findings"].as_array().unwrap().as_slice() else { panic!("{answered}") };
    assert_eq!(unwinnable["kind"], "unwinnable");
    assert_eq!(shown(&pack, unwinnable).ok().json()[0]["player"], "turtle");
}

/// Only a squire who guards in the round that the troll has picked lives, and only `state` says which round that is.
const SECRET: &str = r#"
monster "troll" {
  intended_policy = "peek",
  on_arrive = function(self, battle) self.state.round = 1 + battle:roll(3) end,
  on_turn = function(self, battle)
    local is_braced = battle.party[1]:has_status("braced")
    if is_braced ~= (battle.round == self.state.round) then battle:finish("defeat") end
    return { wait = true }
  end,
}
policy "peek" { on_turn = function(_, battle) return battle.round == battle.monsters[1].state.round and { guard = true } or nil end }
"#;

#[test]
#[ignore = "slow: searches that find nothing"]
fn the_expert_is_never_below_the_authors_answer() {
    let pack = skirmish(SECRET);
    let review = review(&pack, &[]);
    assert_eq!([&review["players"]["intended"]["wins"], &review["players"]["expert"]["wins"]], [400, 400]);
    assert!(review["strategy"]["wins"].as_u64() < Some(200) && review["findings"] == json!([]), "{review}");
    let solved = pack.run("solve", &["troll", "--json"]).ok().json().remove(0);
    assert_eq!((&solved["win_rate"], &solved["intended_policy"]), (&json!(1.0), &json!("peek")));
    pack.run("sim", &["troll", "--player", "expert", "--runs", "50", "--expect-win", "100..100"]).ok();
}

#[test]
fn an_answer_must_be_a_policy_that_exists() {
    skirmish(&SECRET.replace("= \"peek\"", "= \"peak\"")).run("check", &[]).fails(1, &["did you mean `peek`"]);
    skirmish(SECRET).run("review", &["--policy", "peak"]).fails(2, &["did you mean `peek`"]);
    skirmish("").run("review", &["--effort", "0"]).fails(2, &["--effort"]);
}

#[test]
#[ignore = "slow: a review of two searches"]
fn an_enrage_warns_for_as_long_as_it_stands() {
    let late_stomp = STOMP.replace("round == 1", "round < 4").replace("round == 2", "round == 4");
    let tough = ["--set", "creatures.troll.hp=50"];
    assert_eq!(findings(&review(&skirmish(&late_stomp), &tough), "unwarned_wipe").len(), 1);
    let enraged = late_stomp + r#"monster "troll" { enrage = { when = { round = 1 } } }"#;
    assert_eq!(findings(&review(&skirmish(&enraged), &tough), "unwarned_wipe").len(), 0);
}

#[test]
fn a_fault_behind_one_order_is_a_finding_and_one_under_auto_play_is_an_error() {
    let pack = skirmish(r#"monster "squire" { before_status = function() error("cracked shield") end }"#);
    let review = review(&pack, &[]);
    let [fault] = findings(&review, "fault")[..] else { panic!("{review}") };
    shown(&pack, fault).fails(1, &["cracked shield"]);
    let always = skirmish(r#"monster "troll" { on_round = function() error("no brain") end }"#);
    always.run("review", &[]).fails(1, &["no brain", "bosswright fight . troll --seed 1"]);
}

#[test]
#[ignore = "slow: three reviews of two searches each"]
fn threads_a_session_and_the_page_all_give_the_same_review() {
    let pack = skirmish(&[STOMP, WARNING].concat());
    let alone = review(&pack, &["--threads", "1", "--html", "page.html"]);
    assert_eq!(alone, review(&pack, &["--threads", "3"]));
    let request = Request::Review { fight: "troll".into(), level: None, seed: None };
    assert_eq!(Session::new(Loader::new(pack.path())).unwrap().request(request).to_json(None)["review"], alone);
    let page = std::fs::read_to_string(pack.path().join("page.html")).unwrap();
    assert!(page.contains("no way found without guarding") && !page.contains("<b>Up"), "{page}");
    pack.run("review", &["--html", "pack.toml"]).fails(1, &["pack.toml"]);
}

#[test]
#[ignore = "slow: two reviews that scan every level and extra"]
fn nighto_far_below_the_stated_level_is_cheese_until_the_boss_is_immune() {
    let pack = ox();
    let nighto = |review: &Value| {
        findings(review, "cheese")
            .into_iter()
            .find(|finding| finding["text"].as_str().unwrap().contains("Nighto"))
            .cloned()
    };
    let open = review(&pack, &[]);
    assert_eq!((&open["level"], &open["level_source"]), (&json!(4), &json!("stated")));
    let summary = shown(&pack, &nighto(&open).unwrap_or_else(|| panic!("{open}"))).ok().json().remove(0);
    assert!(summary["level"] == 3 && summary["wins"].as_u64() >= Some(200), "{summary}");

    assert_eq!(open["levels"], json!({ "novice": 4, "auto": 4, "expert": 4 }));

    let ward = r#"monster "ox" { immune = { "confuse" } }"#;
    assert_eq!(nighto(&review(&pack.append("scripts/ox.lua", ward), &[])), None);
}

#[test]
fn a_stated_level_is_the_default_and_must_be_a_level() {
    let pack = ox();
    assert!(pack.run("fight", &["ox"]).ok().stderr.contains("level 4 is intended"));
    let level =
        |arguments: &[&str]| pack.run("sim", &[&["--runs", "1", "--json"], arguments].concat()).ok().json().remove(0);
    assert_eq!((&level(&[])["level"], &level(&["--level", "3"])["level"]), (&json!(4), &json!(3)));
    let lua_game = skirmish(r#"monster "troll" { intended_level = 4 }"#);
    assert_eq!(lua_game.run("sim", &["--runs", "1", "--json"]).ok().json()[0]["level"], 4);
    skirmish(r#"monster "troll" { intended_level = 100 }"#).run("check", &[]).fails(1, &["from 1 to 99"]);
}

#[test]
fn give_adds_a_spell_an_item_or_an_accessory() {
    let pack = ox();
    let events = |arguments: &[&str]| pack.run("fight", &[&["ox", "--json"], arguments].concat()).ok().json();
    for name in ["Nighto", "Lippian Flute"] {
        let used = events(&["--give", name, "--player", &format!("only:{name}")]);
        assert!(of_kind(&used, "action").iter().any(|action| action["name"] == name), "{name}");
    }
    let first_hero = |arguments: &[&str]| of_kind(&events(arguments), "arrive")[0].clone();
    let (usual, ringed) = (first_hero(&[]), first_hero(&["--give", "Life Ring"]));
    assert!(ringed["max_hp"].as_u64() > usual["max_hp"].as_u64() && ringed["hp"] == ringed["max_hp"], "{ringed}");

    pack.run("fight", &["ox", "--give", "Nihgto"]).fails(2, &["Nighto"]);
    pack.run("fight", &["ox", "--give", "Nighto", "--save", "game.json"]).fails(2, &["--give"]);
    skirmish("").run("fight", &["troll", "--give", "Nighto"]).fails(2, &["brings its own party"]);
}

#[test]
fn a_range_of_levels_shows_the_level_that_the_review_gives_the_expert() {
    // From level 2, a leader who takes Spirit wins too.
    let script =
        OX_SCRIPT.replace(r#"not self:has_status("confuse")"#, r#"(hero.level < 2 or hero.last_action ~= "Spirit")"#);
    let pack = ox().file("scripts/ox.lua", script);
    assert_eq!(review(&pack, &[])["levels"], json!({ "novice": 4, "auto": 4, "expert": 2 }));

    let rows = pack.run("sim", &["ox", "--level", "2..4", "--player", "expert", "--runs", "20", "--json"]).ok().json();
    assert!(rows.iter().all(|row| row["wins"] == 20 && row["player"] == "expert"), "{rows:?}");
    let command = |row: &Value| row["seeds"]["quickest_win"]["command"].as_str().unwrap().to_owned();
    assert!(command(&rows[0]).contains("--level 2 --player expert:4 "), "{}", rows[0]);
    assert!(command(&rows[2]).contains("--level 4 --player expert "), "{}", rows[2]);
    pack.run("fight", &["ox", "--level", "2", "--player", "expert:4"]).ok().stdout.find("Victory").unwrap();
    pack.run("fight", &["ox", "--player", "expert:0"]).fails(2, &["a level from 1 to 99"]);
}

/// What `solve` sees of `fight` in the JRPG starter, with a sturdier slime and one more script.
fn seen_in_the_jrpg_starter(fight: &str, script: &str) -> Vec<Value> {
    let home = tempfile::TempDir::new().unwrap();
    let folder = home.path().to_str().unwrap();
    crate::support::run(&["new", folder, "--game", "jrpg"]).ok();
    std::fs::write(home.path().join("scripts/slime.lua"), script).unwrap();
    let flags = ["--level", "10", "--set", "monsters.slime.hp=4000", "--runs", "10", "--json"];
    let solution = crate::support::run(&[&["solve", folder, fight], &flags[..]].concat()).ok().json().remove(0);
    solution["seen"].as_array().unwrap().clone()
}

/// The slime counters any hit for which `condition` holds.
fn seen_of_a_countering_slime(condition: &str) -> Vec<Value> {
    let script = format!(
        r#"monster "slime" {{
          enrage = {{ when = {{ round = 3 }} }},
          on_damage = function(self, _, hit)
            if self.alive and {condition} then self:react {{ attack = true, target = hit.source }} end
          end,
        }}"#
    );
    seen_in_the_jrpg_starter("slime", &script)
}

#[test]
fn an_absorbed_element_is_told_of_its_own_monster_with_no_condition() {
    let script = r#"monster "slime" { phases = { { rates = { ice = -1 } } } }"#;
    let seen = seen_in_the_jrpg_starter("slime,whelp,whelp", script);
    assert!(seen.contains(&json!("The heroes' Ice can heal Slime.")), "{seen:?}");
}

#[test]
fn a_counter_is_told_with_the_element_or_the_kind_that_draws_it() {
    let seen = seen_of_a_countering_slime(r#"hit.element == "ice""#);
    assert_eq!(seen[0], "Slime answers any ice spell that hits with Attack.");
    assert!(seen.contains(&json!("Slime becomes enraged as early as round 3.")), "{seen:?}");
    let seen = seen_of_a_countering_slime(r#"hit.kind == "spell""#);
    assert_eq!(seen[0], "Slime answers any spell that hits with Attack.");
    assert_eq!(seen_of_a_countering_slime("true")[0], "Slime answers a hit with Attack.");
}
