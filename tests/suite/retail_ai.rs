//! The retail monsters' scripts and one-off spells, and the passives that came with them.

use bosswright::{Loader, Setup};

use crate::support::{DUMMY, Pack, checkout, of_kind, play, run};

#[test]
fn each_script_spell_and_passive_does_what_it_does_in_the_game() {
    let ran = run(&["test", checkout().join("tests/packs/retail-ai").to_str().unwrap()]).ok();
    assert!(ran.stdout.contains("passed"), "{}", ran.stdout);
}

#[test]
fn koru_wipes_the_party_in_round_5() {
    let last_event = |loader: Loader| {
        let game = loader.set("monsters.koru.hp=65535").load().unwrap();
        let events = play(&game, &Setup::new("Koru").level(50), 1);
        let crisis = of_kind(&events, "action").iter().any(|action| action["name"] == "Dead End Crisis");
        (crisis, events.last().unwrap().clone())
    };
    let (crisis, end) = last_event(Loader::new("retail"));
    assert!(crisis && end["outcome"] == "defeat" && end["round"] == 5, "{end}");
}

#[test]
fn check_warns_of_a_listed_spell_that_does_nothing() {
    let listing = |spell| {
        Pack::scripted(&format!("monster 'dummy' {{ phases = {{ {{ moves = {{ {{ spell = '{spell}' }} }} }} }} }}"))
    };
    listing("Jedo").run("check", &[]).fails(0, &["Jedo does nothing here", "boss.lua:1:"]);
    assert!(listing("Dead End Crisis").run("check", &[]).ok().stdout.contains("0 warnings"));
    let slots = Pack::named("test").file("battle.toml", DUMMY.replace("spells = []", "spells = [0x9D]"));
    slots.run("check", &[]).fails(0, &["Jedo does nothing here", "battle.toml:"]);
}

#[test]
fn an_ejected_retail_script_can_be_saved_and_changed() {
    let lua = run(&["eject", "retail", "Zeto"]).ok().stdout;
    let pack = Pack::named("test").file("scripts/zeto.lua", lua.replace("< 4", "< 10"));
    let events = play(&pack.game(), &Setup::new("Zeto").level(15), 1);
    let names = of_kind(&events, "action").into_iter().filter(|it| it["actor"] == "zeto").map(|it| &it["name"]);
    assert_eq!(names.take(3).collect::<Vec<_>>(), ["Call Wave", "Big Wave", "Call Wave"]);
    run(&["eject", "retail", "Caruban"]).fails(2, &["no retail script"]);
}

#[test]
fn on_choice_refuses_what_it_cannot_keep() {
    for (body, part) in [
        ("turn.lach = true", "did you mean `latch`"),
        ("turn.phase = 'two'", "`turn.phase` must be a number"),
        ("turn.shield = true", "`turn.shield` is read-only"),
        ("return { attack = 0, charge = true }", "cannot charge"),
    ] {
        let pack = Pack::scripted(&format!("monster 'dummy' {{ on_choice = function(_, _, turn) {body} end }}"));
        pack.run("fight", &["dummy"]).fails(1, &[part, "boss.lua:1"]);
    }
}

#[test]
fn why_names_the_line_of_the_script() {
    let arguments = ["repl", "retail", "Koru", "--level", "50"];
    let ran = crate::support::Ran::of(&mut crate::support::binary(arguments), "fight:play { rounds = 1 }\n:why koru\n");
    assert!(ran.stdout.contains("line 1 of retail monster 182's script decides: battle.round == 1"), "{ran:?}");
}

/// The steps at which a level 30 Vahn, wearing `gear`, meets a fight, and the advantages in those fights.
fn walk(pack: &Pack, scene: &str, gear: &str) -> (Vec<u64>, usize) {
    pack.write("party.toml", format!("level = 30\n[[heroes]]\nname = 'vahn'\nequip = [{gear}]"));
    let arguments =
        [scene, "--steps", "160", "--party", "party.toml", "--catalog", "scenes.toml", "--seed", "1", "--json"];
    let events = pack.run("walk", &arguments).ok().json();
    let ambushes = of_kind(&events, "advantage").iter().filter(|it| it["kind"] == "back_attack").count();
    (of_kind(&events, "encounter").iter().map(|it| it["step"].as_u64().unwrap()).collect(), ambushes)
}

#[test]
fn the_luck_bells_change_the_rate_and_the_bees_ambush_at_home() {
    let scene = |name| format!("[scenes.{name}]\nsteps = [80, 80]\nformations = [[61]]\n");
    let pack = Pack::named("test").file("scenes.toml", scene("town01") + &scene("town0b"));
    assert_eq!(walk(&pack, "town01", ""), (vec![80, 160], 0));
    assert_eq!(walk(&pack, "town0b", ""), (vec![80, 160], 2));
    assert_eq!(walk(&pack, "town01", "'Good Luck Bell'").0, [160]);
    assert_eq!(walk(&pack, "town01", "'Bad Luck Bell'").0, [20, 40, 60, 80, 100, 120, 140, 160]);
}
