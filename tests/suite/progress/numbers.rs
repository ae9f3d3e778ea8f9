//! Monsters' numbers, waves and staging.

use serde_json::{Value, json};

use super::{arrival, column, farm};
use crate::support::{Pack, run};

fn figures(event: &Value) -> [i64; 6] {
    ["hp", "attack", "udf", "ldf", "speed", "intelligence"].map(|stat| event[stat].as_i64().unwrap())
}

/// Its base has 99 HP, attack 23, defences 12 and 15, speed 22 and intelligence 16.
fn imp(keys: &str) -> Pack {
    let battle = format!(
        "[monsters.imp]\nbase = {{ kind = \"monster\", id = 10 }}\n{keys}\n[formations.wild]\nmonsters = [\"imp\"]\n\
         [formations.lair]\nmonsters = [\"imp\"]\n[bosses.king]\nformation = \"lair\"\n"
    );
    Pack::named("imps").file("battle.toml", battle)
}

#[test]
fn each_step_rounds_for_itself() {
    let pack = imp("hp = { mul = 1.5 }\nattack = { mul = 0.0 }\ndefence = { mul = 1.1 }\nspeed = 99999");
    assert_eq!(figures(arrival(&pack.events("fight wild --level 50"), "imp")), [149, 1, 22, 29, 16383, 20]);
    for fight in ["king", "lair"] {
        assert_eq!(figures(arrival(&pack.events(&format!("fight {fight}")), "imp")), [149, 1, 26, 34, 16383, 18]);
    }
}

#[test]
fn enemy_scaling_reaches_its_scope_up_to_its_cap() {
    let scaling = "[enemy_scaling]\nfrom_level = 10\nper_level = 0.05\nmax_mul = 2.0\n";
    let pack = imp("").file("progression.toml", scaling);
    let hp = |words: &str, actor| arrival(&pack.events(&format!("fight {words}")), actor)["hp"].clone();
    assert_eq!([5, 10, 11, 99].map(|level| hp(&format!("wild --level {level}"), "imp")), [99, 99, 104, 198]);
    assert_eq!(figures(arrival(&pack.events("fight king --level 20"), "imp")), [149, 43, 36, 46, 33, 27]);
    assert_eq!(hp("10 --level 99", "gimard"), 99);
    assert_eq!(hp("10 --level 99 --set enemy_scaling.scope=all", "gimard"), 198);
    let gold = |flags| pack.events(&format!("fight king --level 99 {flags}")).pop().unwrap()["gold"].clone();
    assert_eq!([gold(""), gold("--set enemy_scaling.rewards=true")], [15, 30]);
}

#[test]
fn set_and_catalog_reach_the_fight() {
    let pack = imp("hp = { mul = 2 }").file("mine.toml", "[monsters.10]\nhp = 500");
    let hp = |words: &str, actor| arrival(&pack.events(&format!("fight {words}")), actor)["hp"].clone();
    assert_eq!(hp("wild --set monsters.imp.hp=7", "imp"), 7);
    assert_eq!(hp("wild --catalog mine.toml", "imp"), 1000);
    assert_eq!(hp("10 --catalog mine.toml --set monsters.gimard.hp.mul=3", "gimard"), 1500);
    pack.write("mine.toml", "[monsters.10]\nhp = \"many\"");
    pack.cli("fight wild --catalog mine.toml").fails(1, &["mine.toml:2"]);
}

#[test]
fn a_wipe_wave_waits_and_the_boss_pays_once_after_the_last() {
    let events =
        farm().events(r#"fight scarecrow --level 30 --set formations.rick.waves=[{monsters=["straw","straw"]}]"#);
    let story = events.iter().filter(|event| event["side"] != "party").filter_map(|event| event["event"].as_str());
    let story = Vec::from_iter(story.filter(|kind| ["arrive", "down", "end"].contains(kind)));
    assert_eq!(story, ["arrive", "down", "arrive", "arrive", "down", "down", "end"]);
    assert_eq!(column(&events, "wave", "wave").last().unwrap(), 2);
    assert_eq!(column(&events, "end", "gold"), [5300]);
    assert_eq!(column(&events, "end", "items"), [json!(["Survival Knife", "Survival Knife"])]);
}

#[test]
fn a_refill_wave_tops_up_from_round_one_and_never_passes_its_cap() {
    let wave = r#"formations.rick.waves=[{monsters=["straw"],arrival="refill",count=5,max_standing=2}]"#;
    let events = farm().events(&format!("fight rick --level 30 --set {wave}"));
    let (mut standing, mut counts) = (0, Vec::new());
    for event in events.iter().filter(|event| event["actor"].as_str().is_some_and(|id| id.starts_with("straw"))) {
        standing += i32::from(event["event"] == "arrive") - i32::from(event["event"] == "down");
        counts.extend((event["event"] == "arrive").then_some(standing));
    }
    assert_eq!((counts.len(), &counts[..2], counts.iter().max()), (6, &[1, 2][..], Some(&2)));
}

#[test]
fn a_bosss_stage_and_music_win_over_its_formations() {
    let pack = farm();
    let flags = r#"--set formations.rick.stage={scene="barn"} --set bosses.scarecrow.music={kind="bgm",id=4}"#;
    assert_eq!(column(&pack.events(&format!("fight rick {flags}")), "stage", "scene"), ["barn"]);
    let events = pack.events(&format!(r#"fight scarecrow {flags} --set bosses.scarecrow.stage={{scene="loft"}}"#));
    assert_eq!(
        (column(&events, "stage", "scene"), column(&events, "music", "id")),
        (vec![json!("loft")], vec![json!(4)])
    );
}

#[test]
fn a_level_that_was_chosen_for_the_user_is_printed() {
    let chosen = run(&["fight", "retail", "Caruban"]).ok();
    let level = chosen.stderr.strip_prefix("note: level ").unwrap().split(' ').next().unwrap();
    let given = run(&["fight", "retail", "Caruban", "--level", level]).ok();
    assert!(given.stdout == chosen.stdout && !given.stderr.contains("suits"));
    let pack = farm().file("party.toml", "[[heroes]]\nname = \"noa\"");
    assert!(pack.cli("fight hay --party party.toml").ok().stderr.contains("suits this fight"));
}

#[test]
fn a_catalog_cannot_give_a_hero_a_stat_that_a_save_could_not_hold() {
    let pack = Pack::named("test").file("mine.toml", "[heroes.vahn.first_level]\nattack = 40000\n");
    pack.cli("fight 10 --level 1 --catalog mine.toml").fails(1, &["heroes[0].stats.attack", "40000"]);
}
