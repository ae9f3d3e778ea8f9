//! Arts, chains, captures, riders and banners, and what `check --upstream` says of a pack.

use bosswright::{Fight, Setup};
use serde_json::{Value, json};

use crate::support::{DUMMY, Pack, of_kind, play, run};

/// A fight after its first round, in which Vahn alone has given `order` with this many AP.
fn first_round(pack: &Pack, order: Value, ap: i64) -> Fight {
    pack.write("party.toml", format!("heroes = [{{ name = 'vahn', level = 99, ap = {ap} }}]"));
    let mut fight =
        pack.game().arena(&Setup::new("dummy").party_file(pack.path().join("party.toml"))).unwrap().start(1);
    fight.advance().unwrap();
    fight.order("vahn", &order).unwrap();
    fight.advance().unwrap();
    fight
}

fn round_of(pack: &Pack, order: Value, ap: i64) -> Vec<Value> {
    first_round(pack, order, ap).events(0).collect()
}

fn with_arts(arts: &str) -> Pack {
    Pack::named("test").file("battle.toml", DUMMY).file("arts.toml", arts)
}

fn art(key: &str, commands: &str, ap: u8, segments: usize) -> String {
    let segments = vec!["{ art = 'Somersault' }"; segments].join(", ");
    format!(
        "[arts.{key}]\ncharacter = 'vahn'\nname = '{key}'\ncommands = '{commands}'\nap = {ap}\nsegments = [{segments}]\n"
    )
}

fn chain(key: &str, links: &str, finisher: &str) -> String {
    format!("[chains.{key}]\ncharacter = 'vahn'\narts = [{links}]\nfinisher = '{finisher}'\n")
}

fn arts_used(pack: &Pack, arrows: &str, ap: i64) -> Value {
    let events = round_of(pack, json!({ "arts": arrows }), ap);
    of_kind(&events, "action").iter().find(|action| action["actor"] == "vahn").unwrap()["arts_used"].clone()
}

#[test]
fn a_segments_hits_are_its_clips_or_its_beats_and_power_only_replaces_them() {
    for (segment, hits) in [
        ("art = 'Cyclone', power = ['L28']", json!(["L28", "U18"])),
        ("art = 'Somersault', power = ['L28', 'L28', 'L28']", json!(["L28"])),
        ("art = 'Cyclone', beats = [5]", json!(["U18"])),
        ("art = 'Somersault', beats = [5, 9, 12], power = ['L12', 'L18']", json!(["L12", "L18"])),
        ("art = 'Rolling Combo 2', power = ['L12', 'L18', 'L20']", json!(["L12", "L18", "L20"])),
    ] {
        let pack = with_arts(&format!(
            "[arts.cut]\ncharacter = 'vahn'\nname = 'Cut'\ncommands = 'RURDU'\nsegments = [{{ {segment} }}]"
        ));
        assert_eq!(pack.run("show", &["cut", "--json"]).ok().json()[0]["facts"]["power"]["value"], hits, "{segment}");
    }
}

#[test]
fn the_longest_chain_wins_and_no_shorter_one_is_tried() {
    let arts = [art("ember", "RURDU", 0, 1), art("big", "", 50, 1), art("small", "", 0, 1)].concat();
    let pack = with_arts(
        &(arts + &chain("a", "0x29", "small") + &chain("b", "'ember', 0x29", "big") + &chain("c", "0x29", "small")),
    );
    assert_eq!(arts_used(&pack, "RURDULRL", 100), json!(["ember", "Hyper Elbow", "big"]));
    assert_eq!(arts_used(&pack, "RURDULRL", 40), json!(["ember", "Hyper Elbow"]));
    assert_eq!(arts_used(&pack, "LRL", 40), json!(["Hyper Elbow", "small"]));
}

#[test]
fn a_finisher_comes_only_if_the_queue_has_room() {
    for (segments, used, is_warned_of) in [(4, json!(["ember", "fin"]), false), (5, json!(["ember"]), true)] {
        let pack = with_arts(
            &[art("ember", "RURDU", 0, 8), art("fin", "", 0, segments), chain("a", "'ember'", "fin")].concat(),
        );
        assert_eq!(arts_used(&pack, "RURDU", 100), used);
        assert_eq!(pack.run("check", &[]).ok().stderr.contains("its finisher never comes"), is_warned_of);
    }
}

#[test]
fn an_art_that_is_pushed_out_of_the_queue_costs_nothing() {
    let pack = with_arts(&art("jab", "RR", 30, 8));
    assert_eq!(arts_used(&pack, "RRRR", 100), json!(["jab", "jab"]));
    let ap_after =
        |arrows: &str| first_round(&pack, json!({ "arts": arrows }), 100).actors()[0]["stats"]["ap"].as_i64().unwrap();
    assert_eq!(ap_after("RRRR"), ap_after("RRR"));
    assert!(ap_after("RR") - ap_after("RRR") >= 30);
}

#[test]
fn a_capture_behind_a_shut_gate_teaches_nothing() {
    let learned = |level: u8| {
        let pack = Pack::named("test")
            .file("battle.toml", "[monsters.imp]\nbase = { kind = 'monster', id = 10 }\nhp = 1")
            .file(
                "spells.toml",
                format!("[spells.glow]\nname = 'Glow'\nbase = 0x81\nlearn = {{ capture = 'imp', level = {level} }}"),
            );
        let game = pack.game();
        let fights = (1..30).map(|seed| play(&game, &Setup::new("imp").level(1), seed));
        let names = fights.flat_map(|events| {
            of_kind(&events, "learn").iter().map(|event| event["name"].to_string()).collect::<Vec<_>>()
        });
        names.collect::<std::collections::BTreeSet<_>>().into_iter().collect::<Vec<_>>()
    };
    assert_eq!((learned(1), learned(90)), (vec!["\"Glow\"".to_owned()], vec![]));
}

#[test]
fn a_packs_rider_lands_on_monsters_and_never_on_heroes() {
    for (target, statuses) in [("one_enemy", 1), ("one_ally", 0)] {
        let spell = format!(
            "[spells.sting]\nname = 'Sting'\nbase = 0x81\ntarget = '{target}'\nstatus = {{ status = 'venom', chance = 100 }}"
        );
        let pack = Pack::named("test").file("battle.toml", DUMMY).file("spells.toml", spell);
        assert_eq!(of_kind(&round_of(&pack, json!({ "spell": "Sting" }), 0), "status").len(), statuses);
    }
}

#[test]
fn only_stock_banners_have_the_name_filled_in_and_each_says_how_long_it_stands() {
    let pack =
        Pack::scripted("monster 'dummy' { phases = { { line = 'wake', moves = { { attack = 0, charge = true } } } } }")
            .file(
                "dialog.toml",
                "[lines.wake]\ntext = '<name> wakes'\n[lines.boss_charging]\ntext = '<name> winds up'",
            );
    let events = round_of(&pack, json!({ "spirit": true }), 0);
    let banners: Vec<Value> =
        of_kind(&events, "banner").iter().map(|banner| json!([banner["text"], banner["frames"]])).collect();
    assert_eq!(banners, [json!(["<name> wakes", 120]), json!(["Dummy winds up", 120])]);
}

#[test]
fn a_clip_must_be_spelt_as_the_game_spells_it() {
    for (written, meant) in
        [("Cross-Kick", "Cross Kick"), ("Tornado Flame", "Tornado Flame (Hyper)"), ("pyro_pummel", "Pyro Pummel")]
    {
        let with_clip = |clip: &str| with_arts(&art("cut", "RURDU", 0, 1).replace("Somersault", clip));
        with_clip(written).run("check", &[]).ok();
        with_clip(written).run("check", &["--upstream"]).fails(1, &[&format!("write \"{meant}\"")]);
        with_clip(&format!(" {} ", meant.to_uppercase())).run("check", &["--upstream"]).ok();
    }
    assert!(run(&["list", "retail", "arts"]).ok().stdout.contains("in a segment, \"Cross Kick\""));
}

#[test]
fn the_game_refuses_files_by_their_names_and_contents() {
    for (path, bytes, complaint) in [
        ("build.BAT", &b"x"[..], "is a program"),
        ("notes/a.xml", b"x", "is a program"),
        ("game.cue", b"x", "like a disc's file"),
        ("System.cnf", b"x", "like a disc's file"),
        ("assets/a.wav", b"RIFF....AVI ", "is not a WAVE"),
        ("assets/a.glb", b"glTF\x01\0\0\0", "is not a glTF 2"),
        ("assets/a.gltf", b"[]", "is not a JSON object"),
        ("assets/a.txt", b"a\0", "with no NUL"),
        ("assets/a.txt", b"about PS-X EXE files", "data from a disc"),
        ("assets/a.png", b"\x10\0\0\0", "data from a disc"),
    ] {
        Pack::named("test").file(path, bytes).run("check", &["--upstream"]).fails(1, &[complaint]);
    }
    Pack::named("test")
        .file("assets/a.wav", b"RIFF....WAVE")
        .file("assets/a.gltf", " {}")
        .run("check", &["--upstream"])
        .ok();
}

#[test]
fn a_required_pack_may_conflict_in_some_versions() {
    let base = Pack::named("base");
    let with_conflict = |conflict: &str| {
        Pack::named("test").append("pack.toml", &format!("requires = ['base']\nconflicts = ['{conflict}']"))
    };
    with_conflict("base@<1").run("check", &["--with", base.arg()]).ok();
    with_conflict("base@<2").run("check", &["--with", base.arg()]).fails(1, &["conflicts"]);
    with_conflict("base").run("check", &["--with", base.arg()]).fails(1, &["also in `requires`"]);
}
