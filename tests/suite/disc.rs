//! `import disc`, the catalog keys that it writes, and `BOSSWRIGHT_CATALOG`.

mod made_up;
mod upstream;

use std::fs;

use bosswright::{Game, Loader, Setup};
use serde_json::{Value, json};
use tempfile::TempDir;

use self::made_up::{DATA_OFFSET, Disc, RAW_SECTOR, SECTOR};
use crate::mutation::Mutator;
use crate::support::{Ran, binary, of_kind, play};

const SHORT_SWORD: u8 = 36;

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let home = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(home.path().join(name), bytes).unwrap());
    home
}

/// Runs a command in `home`, with `BOSSWRIGHT_CATALOG` set to `catalog`.
fn run_in(home: &TempDir, catalog: Option<&str>, command: &str) -> Ran {
    let variable = catalog.map(|file| ("BOSSWRIGHT_CATALOG", file));
    Ran::of(binary(command.split(' ')).current_dir(home).envs(variable), "")
}

fn import(home: &TempDir, image: &str) -> Ran {
    run_in(home, None, &format!("import disc {image} --out out.toml"))
}

fn overlay(home: &TempDir) -> Value {
    toml::from_str(&fs::read_to_string(home.path().join("out.toml")).unwrap()).unwrap()
}

fn game_with(catalog: &str) -> Result<Game, bosswright::Error> {
    let home = folder(&[("own.toml", catalog.as_bytes())]);
    Loader::new("retail").catalog(home.path().join("own.toml")).load()
}

#[test]
fn a_small_image_gives_the_figures_that_it_was_built_from() {
    let home = folder(&[("game.bin", &Disc::default().image())]);
    let ran = import(&home, "game.bin").ok();
    let written = overlay(&home);
    let fly = json!({
        "hp": 321, "agility": 50, "mp": 40, "attack": 33, "udf": 11, "ldf": 12, "intelligence": 13, "speed": 14,
        "element": "fire", "height": "normal", "large": true, "blocks": true, "cast_clips": 1, "gold": 77, "exp": 88,
        "spells": [0x28], "blank_slots": 1, "seru": { "spell": 0x81, "chance": 45 },
        "drop": { "item": 119, "chance": 12 }, "steal": { "item": 120, "chance": 35 },
        "swings": [{ "power": [0x0D, "L20"], "cost": 25, "status": "venom" }, { "power": "U18", "cost": 20 }],
    });
    assert_eq!(written["monsters"], json!({ "1": fly }));
    let bubbles = json!({ "mp": 7, "target": "all_enemies", "kind": "plain", "power": 123, "status": "none" });
    assert_eq!(written["spells"]["40"], bubbles);
    assert_eq!(written["spells"]["46"], json!({ "mp": 8, "target": "one_ally", "kind": "restore", "power": 222 }));
    let scene = json!({ "steps": [20, 59], "formations": [[1], [1, 4]] });
    assert_eq!(written["scenes"], json!({ "cave01": scene, "vell": scene }));
    let (noa, arm) = (&written["heroes"]["noa"], json!({ "power": "U18", "cost": 31 }));
    assert_eq!(noa["arts"], json!({ "27": { "power": ["U12", "L28"] } }));
    assert_eq!(noa["growth"]["speed"], json!({ "start": 100, "end": 400, "jitter": 2, "curve": 1 }));
    let bare = json!({ "L": arm, "R": arm, "D": arm, "U": { "power": "L22", "cost": 29 } });
    assert_eq!(noa["arrows"], json!({ "0": bare, "34": { "L": arm } }));

    for (stream, part) in [
        (&ran.stdout, "  monsters    4 of "),
        (&ran.stdout, "  tables      2 of 2\n"),
        (&ran.stdout, "  scenes      4 of "),
        (&ran.stderr, "the heals' amounts: [111, 222, 333], not [200, 800, 9999]"),
        (&ran.stderr, "monsters with no record: 2, 3, 4, 5, 6, 7, 8, 9, and 177 more"),
    ] {
        assert!(stream.contains(part), "{part:?} is not in:\n{stream}");
    }
    assert!(!ran.stderr.contains("the sums of the growth curves"), "an anchor that matches is not listed");
}

#[test]
fn the_stand_in_note_names_only_what_the_import_left_and_its_replay_verifies() {
    let home = folder(&[("game.bin", &Disc::default().image())]);
    import(&home, "game.bin").ok();
    let note = |command| run_in(&home, None, command).ok().stderr;
    assert!(note("fight retail 1 --level 5").contains("hero growth"));
    assert!(!note("fight retail 1 --level 5 --catalog out.toml --record a.replay").contains("stand-in"));
    let mixed = note("fight retail 1,4 --level 5 --catalog out.toml");
    assert!(mixed.contains("monster swings") && !mixed.contains("hero growth"), "{mixed}");
    assert!(note("replay a.replay").contains("verified"));
}

#[test]
fn a_figure_that_the_catalog_cannot_take_stays_a_stand_in_with_a_warning() {
    let mut disc = Disc::default();
    disc.monster.put(0x21, [0xF0]).put(0x101, [0x40]);
    let home = folder(&[("game.bin", &disc.image())]);
    import(&home, "game.bin").fails(0, &["`monsters.1.spells` names spell 240", "`monsters.1.swings` has a hit"]);
    run_in(&home, None, "fight retail 1 --catalog out.toml").fails(0, &["monster swings; monster spell lists"]);
}

#[test]
fn an_import_that_has_been_edited_is_left_alone() {
    let home = folder(&[("game.bin", &Disc::default().image())]);
    import(&home, "game.bin").ok();
    let file = home.path().join("out.toml");
    let edited = fs::read_to_string(&file).unwrap() + "# mine\n";
    fs::write(&file, &edited).unwrap();
    import(&home, "game.bin").fails(1, &["has been edited"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), edited);
}

#[test]
fn a_cue_sheet_reads_the_same_however_it_was_saved() {
    let home = folder(&[("My Game (USA).bin", &Disc::default().image())]);
    Ran::of(binary(["import", "disc", "My Game (USA).bin", "--out", "out.toml"]).current_dir(&home), "").ok();
    let wanted = overlay(&home);
    for sheet in [
        "FILE \"My Game (USA).bin\" BINARY\n  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\n",
        "\u{FEFF}file \"MY GAME (USA).BIN\" binary\r\nFILE \"second.bin\" BINARY\r\n",
        "REM é\r\n\t FILE\tMy Game (USA).bin  BINARY \r\n",
        "FILE \"C:\\Dumps\\My Game (USA).bin\" BINARY",
    ] {
        fs::write(home.path().join("game.CUE"), sheet).unwrap();
        import(&home, "game.CUE").fails(0, &["in place of an older import"]);
        assert_eq!(overlay(&home), wanted, "{sheet}");
    }
}

#[test]
fn another_release_another_format_or_a_damaged_image_is_refused_by_name() {
    let sound = Disc::default().image();
    let booting = |boot_line| Disc { boot_line, ..Disc::default() }.image();
    let iso = sound.chunks(RAW_SECTOR).map(|sector| &sector[DATA_OFFSET..][..SECTOR]);
    let mut lifeless = Disc::default();
    lifeless.monster.u16s(0x0C, &[0]);
    for (name, bytes, cause) in [
        ("a.bin", booting("BOOT=cdrom:\\SCPS_100.59;1"), "is a Japanese disc (SCPS_100.59)"),
        ("a.bin", booting("BOOT=cdrom:\\SCES_017.52;1"), "is a European disc (SCES_017.52)"),
        ("a.bin", booting("BOOT=cdrom:\\SCUS_943.66;1"), "is the American demo"),
        ("a.bin", booting("BOOT=cdrom:\\SLUS_000.01;1"), "is another game (SLUS_000.01)"),
        ("a.iso", Vec::from_iter(iso).concat(), "is an ISO with sectors of 2048 bytes"),
        ("a.chd", b"MComprHD....".into(), "is a CHD file"),
        ("a.pbp", b"\0PBP....".into(), "is a PBP file"),
        ("a.ecm", b"ECM\0....".into(), "is an ECM file"),
        ("a.zip", b"PK\x03\x04....".into(), "is a zip archive"),
        ("a.bin", Vec::new(), "is not a raw disc image"),
        ("a.cue", b"FILE \"gone.bin\" BINARY".into(), "names `gone.bin`, which is missing"),
        ("a.cue", b"TRACK 01".into(), "has no FILE line"),
        ("a.bin", sound[..sound.len() / 2].into(), "is damaged: it is cut short"),
        ("a.bin", lifeless.image(), "is damaged: `monsters.1.hp` must be"),
    ] {
        let home = folder(&[(name, &bytes)]);
        import(&home, name).fails(1, &[&format!("`{name}` {cause}")]);
        assert_eq!(fs::read_dir(&home).unwrap().count(), 1, "{cause}: nothing is written");
    }
}

#[test]
fn the_output_is_claimed_first_and_replaces_no_other_kind_of_file() {
    let home = folder(&[("out.toml", b"[monsters.10]\nhp = 5\n")]);
    import(&home, "absent.bin").fails(1, &["was left alone"]);
    assert_eq!(overlay(&home)["monsters"]["10"]["hp"], 5);
}

#[test]
fn a_mutated_image_is_imported_or_refused_and_never_panics() {
    let sound = Disc::default().image();
    // Most of an image is padding, so each change falls at a byte in use, in a sector that has any.
    let in_use = |start: usize| Vec::from_iter((start..start + SECTOR).filter(|at| sound[*at] != 0));
    let sectors =
        Vec::from_iter((DATA_OFFSET..sound.len()).step_by(RAW_SECTOR).map(in_use).filter(|it| !it.is_empty()));
    let (home, mut statuses) = (folder(&[]), [0; 2]);
    for seed in 0..80 {
        let (mut random, mut image) = (Mutator::new(seed), sound.clone());
        for _ in 0..=random.below(4) {
            let places = &sectors[random.below(sectors.len())];
            let at = places[random.below(places.len())] + random.below(2);
            let byte = [0, 0xFF, 0x7F, random.below(256) as u8][random.below(4)];
            image[at..at + 1 + random.below(4)].fill(byte);
        }
        fs::write(home.path().join("game.bin"), image).unwrap();
        let ran = import(&home, "game.bin");
        assert!(ran.status == 0 || ran.status == 1 && ran.stderr.contains("`game.bin` "), "seed {seed}: {ran:?}");
        statuses[ran.status as usize] += 1;
    }
    assert!(statuses.iter().all(|count| *count >= 5), "{statuses:?}");
}

#[test]
fn a_swing_deals_each_of_its_hits_for_one_cost() {
    let fight = |power: &str| {
        let record = format!("hp = 9000\nattack = 60\nspells = []\nswings = [{{ power = {power}, cost = 60 }}]");
        let game = game_with(&format!("[monsters.10]\n{record}"))?;
        Ok::<_, bosswright::Error>(play(&game, &Setup::new("10").level(3), 1))
    };
    let dealt = |events: &[Value]| {
        let blows = of_kind(events, "damage").into_iter().filter(|event| event["source"] == "gimard");
        blows.filter_map(|event| event["amount"].as_i64()).max()
    };
    let single = fight("'U20'").unwrap();
    assert_eq!(fight("[0x18]").unwrap(), single);
    assert!(dealt(&fight("['U20', 'U20', 'U20', 'U20']").unwrap()).unwrap() > 2 * dealt(&single).unwrap());
    assert_eq!(dealt(&fight("[]").unwrap()), None);
    assert!(fight("[12, 12, 12, 12, 12]").unwrap_err().to_string().contains("a list of up to 4"));
}

#[test]
fn an_arrow_has_the_power_and_the_cost_of_the_item_that_it_strikes_with() {
    // A narrow high blow misses a short monster, and at this cost no art fits in the gauge.
    let bare = ["L", "R", "D", "U"].map(|arrow| format!("{arrow} = {{ power = 0x0C, cost = 75 }}")).join(", ");
    let heroes = ["vahn", "noa", "gala"].map(|hero| format!("{hero}.arrows.0 = {{ {bare} }}\n")).concat();
    let sword = format!("vahn.arrows.{SHORT_SWORD}.L = {{ power = 'U28', cost = 75 }}");
    let home = folder(&[("own.toml", format!("monsters.10.height = 'short'\n[heroes]\n{heroes}{sword}").as_bytes())]);
    let strikers = |flags: &str| {
        let events = run_in(&home, Some("own.toml"), &format!("fight retail 10 --level 1 --json{flags}")).ok().json();
        assert!(of_kind(&events, "miss").iter().any(|event| event["reason"] == "out of reach"));
        let blows = of_kind(&events, "damage").into_iter().filter(|event| event["actor"] == "gimard");
        std::collections::BTreeSet::from_iter(blows.map(|event| event["source"].as_str().unwrap().to_owned()))
    };
    assert!(strikers("").is_empty());
    assert_eq!(Vec::from_iter(strikers(&format!(" --give {SHORT_SWORD}"))), ["vahn"]);
    let flaw = game_with("heroes.noa.arrows.0.L = { power = 12, cost = 0 }").map(drop).unwrap_err();
    assert!(flaw.to_string().contains("`heroes.noa.arrows.0.L.cost` must be from 1 to 255"), "{flaw}");
}

#[test]
fn none_takes_away_a_built_in_figure() {
    let home = folder(&[("own.toml", b"spells.0x28.status = 'none'")]);
    let shown = |catalog| run_in(&home, catalog, "show retail spell:0x28").ok().stdout;
    assert!(shown(None).contains("venom") && !shown(Some("own.toml")).contains("venom"));
}

#[test]
fn the_environment_stands_for_the_flag_and_says_so() {
    let home = folder(&[("a.toml", b"monsters.10.hp = 111"), ("b.toml", b"monsters.10.hp = 222")]);
    let fight = |catalog, flags: &str| {
        let ran = run_in(&home, catalog, &format!("fight retail 10 --level 5 --json{flags}")).ok();
        let hp = ran.json().into_iter().find(|event| event["actor"] == "gimard").unwrap()["hp"].clone();
        (hp, ran.stderr.matches("--catalog a.toml, from BOSSWRIGHT_CATALOG").count())
    };
    assert_eq!(fight(Some("a.toml"), ""), (json!(111), 1));
    assert_eq!(fight(Some("a.toml"), " --catalog b.toml"), (json!(222), 0));
    assert_eq!(fight(Some(""), ""), fight(None, " --record plain.replay"));

    let replayed = run_in(&home, Some("a.toml"), "replay plain.replay").fails(0, &["verified"]);
    assert!(!replayed.stderr.contains("BOSSWRIGHT_CATALOG"));
    run_in(&home, Some("gone.toml"), "list retail").fails(1, &["gone.toml, from BOSSWRIGHT_CATALOG"]);
    let sim = run_in(&home, Some("a.toml"), "sim retail 10 --level 5 --runs 4 --json").ok();
    assert!(sim.stdout.contains("--catalog a.toml --seed"), "{}", sim.stdout);
    assert_eq!(sim.stderr.matches("BOSSWRIGHT_CATALOG").count(), 1);
}

#[test]
fn a_power_makes_a_one_off_spell_an_ordinary_one() {
    let hardest = |power: u32| {
        let catalog = format!("[monsters.4]\nhp = 9000\nspells = [0xB8]\n[spells.0xB8]\nmp = 0\npower = {power}");
        let events = play(&game_with(&catalog).unwrap(), &Setup::new("4").level(3), 1);
        let blows = of_kind(&events, "damage").into_iter().filter(|event| event["source"] == "gobu_gobu");
        blows.filter_map(|event| event["amount"].as_i64()).max().unwrap()
    };
    assert!(hardest(2000) > 5 * hardest(60));
}
