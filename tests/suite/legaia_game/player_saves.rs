//! `import save`, `export save` and the journal, on made-up cards.

use std::io::Read;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::mutation::Mutator;
use crate::support::{DUMMY, Pack, Ran, binary, sample_pack, shared};

const BLOCK: usize = 0x2000;
const NAME: &str = "BASCUS-94254PRO-";

fn put(bytes: &mut [u8], offset: usize, value: &[u8]) {
    bytes[offset..offset + value.len()].copy_from_slice(value);
}

/// Noa leads Vahn, both at level 12. Vahn has a Survival Knife, Somersault and Gimard at level 2.
fn block() -> Vec<u8> {
    let mut block = vec![0; BLOCK];
    put(&mut block, 0, b"SC");
    put(&mut block, 0x200, b"Rim Elm\0junk");
    put(&mut block, 0x454, &[2, 0, 0, 0, 1, 0]);
    put(&mut block, 0x45C, &750_i32.to_le_bytes());
    put(&mut block, 0x1618, &[0x40]);
    put(&mut block, 0x1818, &[119, 3, 0, 0, 119, 2]);
    for hero in 0..3 {
        let record = 0x5C8 + 0x414 * hero;
        put(&mut block, record + 0x106, &200_u16.to_le_bytes());
        put(&mut block, record + 0x11C, &[44, 1, 40, 0, 0, 0, 120, 0, 50, 0, 41, 0, 42, 0, 43, 0, 44, 0]);
        block[record + 0x130] = 12;
    }
    for (offset, value) in [(0x196 + 2, 34), (0x185, 1), (0x186, 0x27 - 0x1B), (0x13C, 1), (0x13D, 0x81), (0x161, 2)] {
        block[0x5C8 + offset] = value;
    }
    block
}

/// A card with these saves, each with a right checksum.
fn card(saves: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut card = vec![0; 16 * BLOCK];
    put(&mut card, 0, b"MC");
    for (place, (name, block)) in (1..).zip(saves) {
        card[0x80 * place] = 0x51;
        put(&mut card, 0x80 * place + 0x0A, name.as_bytes());
        put(&mut card, BLOCK * place, block);
        let sum = block[..0x1FFC]
            .chunks(4)
            .map(|word| u32::from_le_bytes(word.try_into().unwrap()))
            .fold(0, u32::wrapping_add);
        put(&mut card, BLOCK * place + 0x1FFC, &sum.to_le_bytes());
    }
    card
}

fn one_save(block: Vec<u8>) -> Vec<u8> {
    card(&[(&format!("{NAME}00"), block)])
}

/// A pack with a `once` boss, an art that its defeat teaches, and `file` as `card.mcr`.
fn pack_with(file: Vec<u8>) -> Pack {
    let art = "[arts.cut]\ncharacter = 'vahn'\nname = 'Cut'\ndescription = 'A clean|cut.'\ncommands = 'RURDU'
               segments = [{ art = 'Cyclone' }]\nlearn = { level = 12, requires = { bosses = ['dummy'] } }";
    let battle = DUMMY.replace("60000", "1") + "once = true";
    Pack::named("test").file("battle.toml", battle).file("arts.toml", art).file("card.mcr", file)
}

fn in_folder(pack: &Pack, words: &str) -> Ran {
    Ran::of(binary(words.split(' ')).current_dir(pack.path()), "")
}

fn saved(pack: &Pack, file: &str) -> Value {
    serde_json::from_slice(&std::fs::read(pack.path().join(file)).unwrap()).unwrap()
}

#[test]
fn a_cards_party_is_imported_plays_and_takes_its_progress_back() {
    let pack = pack_with(one_save(block()));
    in_folder(&pack, "import save card.mcr --with . --out a.json").ok();
    let save = saved(&pack, "a.json");
    let vahn = &save["party"]["heroes"][1];
    assert_eq!((&save["party"]["gold"], &save["party"]["bag"]), (&json!(750), &json!({ "Healing Leaf": 5 })));
    assert_eq!(
        json!([vahn["name"], vahn["hp"], vahn["gear"], vahn["arts"]]),
        json!(["vahn", 200, ["Survival Knife"], ["Somersault"]])
    );
    assert_eq!(json!([vahn["stats"]["hp"], vahn["stats"]["speed"], vahn["spells"][0]["level"]]), json!([300, 43, 2]));
    assert_eq!(save["progress"]["story_flags"], json!([1]));

    in_folder(&pack, "export save a.json --onto card.mcr --with . --out same.mcr").ok();
    assert!(std::fs::read(pack.path().join("same.mcr")).unwrap() == one_save(block()));
    in_folder(&pack, "fight . dummy --save a.json").ok();
    assert!(
        in_folder(&pack, "export save a.json --onto card.mcr --with . --out new.mcr")
            .ok()
            .stderr
            .contains("may never end")
    );
    in_folder(&pack, "import save new.mcr --with . --out b.json").ok();
    let again = saved(&pack, "b.json");
    assert_eq!(again["progress"]["cleared"], json!(["test:dummy"]));
    assert_eq!(again["party"]["heroes"][1]["arts"], json!(["Somersault", "test:cut"]));
    assert!(
        in_folder(&pack, "import save new.mcr --out c.json").ok().stderr.contains("the pack `test`, which is left out")
    );
}

#[test]
fn a_card_given_as_a_save_is_sent_to_import() {
    let pack = pack_with(one_save(block()));
    in_folder(&pack, "fight . dummy --save card.mcr").fails(1, &["binary data", "import save"]);
}

#[test]
fn progress_is_not_exported_as_another_packs() {
    let pack = pack_with(one_save(block()));
    in_folder(&pack, "import save card.mcr --with . --out a.json").ok();
    let mut save = saved(&pack, "a.json");
    save["progress"]["cleared"] = json!(["test:dummy"]);
    pack.write("a.json", save.to_string());
    in_folder(&pack, "export save a.json --onto card.mcr --with ember --out new.mcr").fails(1, &["that of `test`"]);
}

#[test]
fn no_file_of_the_users_is_ever_lost() {
    let pack = pack_with(one_save(block()));
    in_folder(&pack, "fight retail Gimard --save a.json").ok();
    assert!(in_folder(&pack, "import save card.mcr --out a.json").ok().stderr.contains("a.json.1.bak"));
    in_folder(&pack, "import save card.mcr --out card.mcr").fails(1, &["card.mcr"]);
    in_folder(&pack, "export save a.json --onto card.mcr --with . --out card.mcr").fails(1, &["left alone"]);
    assert!(std::fs::read(pack.path().join("card.mcr")).unwrap() == one_save(block()));
}

#[test]
fn several_slots_are_listed_and_a_damaged_one_leaves_the_others() {
    let mut file =
        card(&[(&format!("{NAME}03"), block()), ("BASLUS-00001OTHER", block()), (&format!("{NAME}00"), block())]);
    file[3 * BLOCK + 0x45C] ^= 1;
    let pack = pack_with(file);
    let listed = in_folder(&pack, "import save card.mcr --out a.json").fails(2, &["add --slot 4"]).stdout;
    assert_eq!(listed, "slot 1 is damaged: its checksum is wrong\nslot 4  Rim Elm  0:00  Noa 12, Vahn 12\n");
    in_folder(&pack, "import save card.mcr --slot 1 --out a.json").fails(1, &["slot 1 of `card.mcr` is damaged"]);
    in_folder(&pack, "import save card.mcr --slot 4 --out a.json").ok();
}

#[test]
fn what_is_not_a_save_of_ours_is_refused_by_name() {
    let mut twice = block();
    twice[0x459] = 1;
    for (file, cause) in [
        (card(&[("BISCPS-10059PRO-00", block())]), "the Japanese release"),
        (card(&[("BESCES-01752PRO-00", block())]), "the European release"),
        (card(&[("BASLUS-00001OTHER", block())]), "only BASLUS-00001OTHER"),
        (one_save(block())[..9000].to_vec(), "cut short"),
        (b"\0VSP....".to_vec(), "PS3"),
        (b"LGSF\x09".to_vec(), "version 9"),
        (Vec::new(), "is not a memory card"),
        (one_save(twice), "twice"),
    ] {
        in_folder(&pack_with(file), "import save card.mcr --out a.json").fails(1, &[cause]);
    }
}

#[test]
fn a_cheaters_figures_are_held_to_their_ranges_with_notes() {
    let mut cheat = block();
    put(&mut cheat, 0x45C, &(-5_i32).to_le_bytes());
    put(&mut cheat, 0x1818, &[119, 90, 18, 1, 119, 90]);
    put(&mut cheat, 0x5C8 + 0x106, &[0, 0]);
    cheat[0x5C8 + 0x130] = 200;
    let pack = pack_with(one_save(cheat));
    in_folder(&pack, "import save card.mcr --out a.json")
        .fails(0, &["gold is -5", "item 18", "only 99", "level is 200", "HP is 0"]);
    in_folder(&pack, "fight retail Gimard --save a.json").ok();
}

#[test]
fn a_damaged_card_is_imported_as_a_playable_save_or_refused() {
    let pack = pack_with(one_save(block()));
    in_folder(&pack, "import save card.mcr --with . --out a.json").ok();
    in_folder(&pack, "fight . dummy --save a.json").ok();
    in_folder(&pack, "export save a.json --onto card.mcr --with . --out new.mcr").ok();
    let with_tail = std::fs::read(pack.path().join("new.mcr")).unwrap()[BLOCK..2 * BLOCK].to_vec();
    let mut imports = 0;
    for seed in 0..60 {
        let mut mutator = Mutator::new(seed);
        let mut damaged = with_tail.clone();
        for _ in 0..4 {
            let (start, length) =
                [(0x454, 12), (0x5C8 + 0x104, 0xA0), (0x1818, 8), (0x1A18, 80), (0x1A22, 3)][mutator.below(5)];
            damaged[start + mutator.below(length)] = mutator.below(256) as u8;
        }
        pack.write("bad.mcr", one_save(damaged));
        let statuses = [
            in_folder(&pack, &format!("import save bad.mcr --with . --out {seed}.json")).status,
            in_folder(&pack, &format!("export save a.json --onto bad.mcr --with . --out {seed}.mcr")).status,
        ];
        assert!(statuses.iter().all(|status| [0, 1].contains(status)), "seed {seed}: {statuses:?}");
        if statuses[0] == 0 {
            in_folder(&pack, &format!("fight . Gimard --save {seed}.json")).ok();
            imports += 1;
        }
    }
    assert!((10..60).contains(&imports), "{imports}");
}

#[test]
fn the_journal_says_what_is_known_and_what_would_teach_the_rest() {
    let pack = pack_with(one_save(block()));
    in_folder(&pack, "import save card.mcr --with . --out a.json").ok();
    let entries = in_folder(&pack, "list . --save a.json --json").ok().json();
    let of_vahn = |name: &str| entries.iter().find(|entry| entry["hero"] == "vahn" && entry["name"] == name).unwrap();
    assert_eq!(json!([of_vahn("Gimard")["level"], of_vahn("Somersault")["known"]]), json!([2, true]));
    assert_eq!(
        json!([of_vahn("Cut")["needs"], of_vahn("Cut")["description"]]),
        json!([["test:dummy beaten"], "A clean cut."])
    );
    assert_eq!(of_vahn("Cyclone")["needs"], json!(["DUUU performed"]));
    assert_eq!(
        in_folder(&pack, "show . cut --save a.json --json").ok().json()[0]["facts"]["vahn"]["value"],
        "needs test:dummy beaten"
    );
    assert_eq!(
        in_folder(&pack, "show . hero:vahn --save a.json --json").ok().json()[0]["facts"]["spell Gimard"]["value"],
        "known at level 2"
    );
}

/// A folder with one of the reference saves as `card.mcr`.
fn with_reference(file: &str) -> Pack {
    let mut bytes = Vec::new();
    let packed = std::fs::File::open(shared(&format!("retail/saves/{file}.gz"))).unwrap();
    flate2::read::GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
    Pack::named("test").file("card.mcr", bytes)
}

fn retail_names(kind: &str) -> Vec<Value> {
    crate::support::run(&["list", "retail", kind, "--json"]).ok().json()
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn the_reference_saves_import_as_expected_and_fight() {
    let sample = sample_pack().display().to_string();
    let (items, spells) = (retail_names("items"), retail_names("spells"));
    let is_named = |rows: &[Value], id: &Value, name: &Value| {
        name.as_str() == Some(&id.to_string()) || rows.iter().any(|row| row["id"] == *id && row["name"] == *name)
    };
    for file in ["card-a.mcr", "dexdrive-a.gme", "single-a.mcs", "engine-a.lgsf"] {
        let expected =
            std::fs::read(shared(&format!("retail/saves/{}.expected.json", file.split('.').next().unwrap()))).unwrap();
        for slot in serde_json::from_slice::<Value>(&expected).unwrap()["slots"].as_array().unwrap() {
            let pack = with_reference(file);
            in_folder(&pack, &format!("import save card.mcr --slot {} --with {sample} --out a.json", slot["slot"]))
                .ok();
            let save = saved(&pack, "a.json");
            let party = &save["party"];
            assert_eq!(party["gold"], slot["gold"]);
            let retail_bag: Vec<_> =
                party["bag"].as_object().unwrap().iter().filter(|(name, _)| !name.contains(':')).collect();
            assert_eq!(retail_bag.len(), slot["bag"].as_object().unwrap().len());
            for (id, count) in slot["bag"].as_object().unwrap() {
                assert!(retail_bag.iter().any(|(name, held)| is_named(
                    &items,
                    &json!(id.parse::<u8>().unwrap()),
                    &json!(name)
                ) && *held == count));
            }
            assert_eq!(party["heroes"].as_array().unwrap().len(), slot["heroes"].as_array().unwrap().len());
            for (hero, wanted) in party["heroes"].as_array().unwrap().iter().zip(slot["heroes"].as_array().unwrap()) {
                let retail = |key: &str| -> Vec<Value> {
                    hero[key]
                        .as_array()
                        .unwrap()
                        .iter()
                        .filter(|entry| !entry.to_string().contains("sample:"))
                        .cloned()
                        .collect()
                };
                assert_eq!(
                    ["name", "level", "exp"].map(|key| &hero[key]),
                    ["name", "level", "exp"].map(|key| &wanted[key])
                );
                assert_eq!(hero["hp"], wanted["hp"].as_i64().unwrap().max(1));
                assert_eq!(
                    ["gear", "arts", "spells"].map(|key| retail(key).len()),
                    ["gear", "arts", "spells"].map(|key| wanted[key].as_array().unwrap().len())
                );
                assert!(
                    retail("gear")
                        .iter()
                        .zip(wanted["gear"].as_array().unwrap())
                        .all(|(name, id)| is_named(&items, id, name))
                );
                for (spell, wanted) in retail("spells").iter().zip(wanted["spells"].as_array().unwrap()) {
                    assert!(is_named(&spells, &wanted[0], &spell["name"]) && spell["level"] == wanted[1]);
                }
            }
            for key in ["cleared", "arts"].iter().flat_map(|list| slot["pack"][list].as_array()).flatten() {
                assert!(save.to_string().contains(&format!("\"sample:{}\"", key.as_str().unwrap())), "{key}");
            }
            in_folder(&pack, &format!("fight {sample} Gimard --save a.json")).ok();
        }
    }
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn the_reference_writes_give_their_hashes() {
    let sample = sample_pack().display().to_string();
    let spell = |name: &str, level: u8, xp: u32| json!({ "name": format!("sample:{name}"), "level": level, "xp": xp });
    let spells = [("vahn", "spells", spell("hearthfire", 4, 95)), ("noa", "spells", spell("grove_fang", 1, 0))];
    let art = [("vahn", "arts", json!("sample:ember_cascade"))];
    for (file, slot, boss, gains, hash) in [
        (
            "card-a.mcr",
            1,
            "verdant_colossus",
            &spells[..],
            "85e0458b8f1d045761ea1a98010604d477cb2d6607abd3ebff7051b523a0cf32",
        ),
        ("card-a.mcr", 4, "isles_hive_queen", &[], "92dcbd5a4feac73facfd90345d06fa4f0ed650877233ca776b90a824099fa7e6"),
        ("engine-a.lgsf", 1, "cinder_warden", &art, "a65ffdf896031d47398e23cbd3435594606fb09eeb5916de210142ee768f07ef"),
    ] {
        let pack = with_reference(file);
        in_folder(&pack, &format!("import save card.mcr --slot {slot} --with {sample} --out a.json")).ok();
        let mut save = saved(&pack, "a.json");
        save["progress"]["cleared"].as_array_mut().unwrap().push(format!("sample:{boss}").into());
        for (name, list, gain) in gains {
            let hero =
                save["party"]["heroes"].as_array_mut().unwrap().iter_mut().find(|hero| hero["name"] == *name).unwrap();
            hero[list].as_array_mut().unwrap().push(gain.clone());
        }
        pack.write("a.json", save.to_string());
        in_folder(&pack, &format!("export save a.json --onto card.mcr --slot {slot} --with {sample} --out new")).ok();
        let digest = Sha256::digest(std::fs::read(pack.path().join("new")).unwrap());
        assert_eq!(digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>(), hash);
    }
}
