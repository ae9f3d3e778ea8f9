//! `bundle --upstream`

use bosswright::{Game, Setup};

use crate::support::{Pack, Ran, of_kind, play, run, sample_pack};

fn ship(pack: &Pack) -> Ran {
    pack.run("bundle", &["--upstream", "--out", "out.lxpack"])
}

#[test]
fn a_computed_lua_boss_becomes_toml_that_the_game_takes_and_that_plays_the_same() {
    let pack = Pack::scripted(
        r#"local breath = { spell = "Fire Breath", cooldown = 2, charge = true, charge_line = { text = "Deep {breath}" } }
           local phases = { { moves = { { attack = 0, weight = 3 }, breath } } }
           for step = 1, 2 do
             phases[step + 1] = { name = "rage " .. step, when = { round = step * 3 }, attack = { mul = 1 + step / 4 },
               element = "water", line = { text = "Rage " .. step }, summon = { "Gobu Gobu" }, moves = { { attack = 1 }, breath } }
           end
           monster "dummy" { phases = phases, immune = { "sleep" }, last_stand = {}, intended_level = 8, intended_policy = "calm" }
           policy "calm" { on_turn = function() end }
           route "trip" { stops = { { fight = "dummy" } } }"#,
    );
    pack.write("battle.toml", crate::support::DUMMY.replace("60000", "2500"));
    pack.write("tests/boss.lua", "test('nothing', function() end)");
    ship(&pack).fails(0, &["played the same events in 300 fights", "policies", "routes"]);
    let bundle = pack.path().join("out.lxpack");
    run(&["check", bundle.to_str().unwrap(), "--upstream"]).ok();
    let banners = |game: &Game| {
        of_kind(&play(game, &Setup::new("dummy").level(8), 99), "banner").into_iter().cloned().collect::<Vec<_>>()
    };
    let shipped = banners(&Game::load(&bundle).unwrap());
    assert_eq!(shipped, banners(&pack.game()));
    assert!(shipped.iter().any(|banner| banner["text"] == "Rage 1"), "{shipped:?}");
}

#[test]
fn each_line_that_keeps_a_boss_out_is_listed_with_the_nearest_toml() {
    let pack = Pack::scripted(
        r#"monster "dummy" {
             on_lethal = function() return true end,
             phases = {
               { moves = { { wait = true },
                           { attack = 0, weight = 0.5 } } },
               { when = function() return true end },
             },
           }
           monster "Gimard" { immune = { "sleep" } }
           hooks { on_level_up = function() end }"#,
    );
    let parts = [
        "boss.lua:2",
        "`last_stand`",
        "boss.lua:4",
        "boss.lua:5",
        "boss.lua:6",
        "hp_below_pct",
        "id = 10",
        "[[level_rewards]]",
    ];
    ship(&pack).fails(1, &parts);
    assert!(!pack.path().join("out.lxpack").exists());
}

#[test]
fn a_limit_of_the_format_is_reported_at_the_line_of_lua() {
    let moves = ["{ attack = 0 }"; 13].join(", ");
    let pack = Pack::scripted(&format!(
        "monster 'dummy' {{ phases = {{\n{{ moves = {{ {moves} }} }},\n{{ when = {{ round = 2 }} }} }} }}"
    ));
    ship(&pack).fails(1, &["as TOML", "boss.lua:2"]);
    let pack = Pack::scripted("monster 'dummy' {\n\nlast_stand = { line = { text = 'Grüß' } } }");
    ship(&pack).fails(1, &["as TOML", "boss.lua:3"]);
}

#[test]
fn a_boss_that_would_play_differently_is_not_written() {
    let pack =
        Pack::scripted("monster 'dummy' { phases = { { line = { text = ' padded ' }, moves = { { attack = 0 } } } } }");
    ship(&pack).fails(1, &["plays differently", "seed 1"]);
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn every_boss_of_the_sample_pack_survives_eject_and_bundle() {
    let sample = sample_pack();
    let pack = Pack::named("sample");
    for file in std::fs::read_dir(&sample).unwrap().map(|file| file.unwrap().path()) {
        pack.write(file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    let mut battle: toml::Table = std::fs::read_to_string(sample.join("battle.toml")).unwrap().parse().unwrap();
    let mut scripted = Vec::new();
    for (key, monster) in battle["monsters"].as_table_mut().unwrap() {
        if monster.as_table_mut().unwrap().remove("script").is_some() {
            pack.write(&format!("scripts/{key}.lua"), run(&["eject", sample.to_str().unwrap(), key]).ok().stdout);
            scripted.push(key.clone());
        }
    }
    // The reference copy lacks the files that Bosswright does not play, so these stand in for them.
    let words = std::fs::read_to_string(sample.join("battle.toml")).unwrap()
        + &std::fs::read_to_string(sample.join("dialog.toml")).unwrap()
        + &std::fs::read_to_string(sample.join("items.toml")).unwrap()
        + &std::fs::read_to_string(sample.join("spells.toml")).unwrap();
    for file in ["audio.toml", "cutscenes.toml", "quests.toml", "modes.toml"] {
        pack.write(file, words.lines().map(|line| format!("# {line}\n")).collect::<String>());
    }
    pack.write("assets/cover.png", b"\x89PNG\r\n\x1a\n");
    pack.write("battle.toml", battle.to_string());

    ship(&pack).ok();
    let bundle = pack.path().join("out.lxpack");
    run(&["check", bundle.to_str().unwrap(), "--upstream"]).ok();
    let (original, shipped) = (Game::load(&sample).unwrap(), Game::load(&bundle).unwrap());
    assert!(scripted.len() >= 8, "{scripted:?}");
    for (key, seed) in scripted.iter().flat_map(|key| (100..110).map(move |seed| (key, seed))) {
        assert_eq!(play(&shipped, &Setup::new(key), seed), play(&original, &Setup::new(key), seed), "{key}");
    }
}
