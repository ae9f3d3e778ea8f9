use std::collections::BTreeMap;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{bog, documented, line, loaded, rendered, sole};
use crate::games::legaia::format::schema::{Line, PACK_FORMAT, Stat, json_schemas};
use crate::games::legaia::format::{LegaiaPack, join};
use crate::pack::limits::MAX_UNREADABLE;
use crate::pack::{Diagnostic, Override, PackFiles, parse_toml};

const TOAD: &str = "[monsters.toad]
base = { kind = 'monster', id = 4 }
attack = 30
[[monsters.toad.script.phases]]
moves = [{ attack = 0 }]
[[monsters.toad.script.phases]]
when = { hp_below_pct = 50 }
speed = { mul = 2 }
sound = { id = 3, kind = 'sfx' }
moves = [
    { spell = 9, charge = false },
]
";

fn toad() -> PackFiles {
    bog(&[("battle.toml", TOAD)])
}

fn set(text: &str) -> Override {
    Override::parse(text).unwrap()
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn the_real_sample_loads_with_one_warning_for_each_file_it_lacks() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/real-packs/sample");
    let (files, warnings) = PackFiles::read(&dir, &PACK_FORMAT).unwrap();
    let (pack, found) = LegaiaPack::parse(files, &[]);
    assert_eq!((warnings.len(), found.len()), (0, 4), "{}", rendered(&found));
    let LegaiaPack { battle, items, .. } = pack.unwrap();
    let counts = [battle.monsters.len(), battle.formations.len(), battle.encounters.len(), battle.bosses.len()];
    assert_eq!((counts, items.items.len()), ([41, 33, 13, 8], 20));
}

#[test]
fn the_manuals_examples_make_a_clean_pack_with_every_file() {
    let files = documented();
    assert!(PACK_FORMAT.played_files().all(|file| files.files.contains_key(file)));
    assert_eq!(files.files.len(), PACK_FORMAT.played_files().count());
    assert_eq!(rendered(&LegaiaPack::parse(files, &[]).1), "");
}

#[test]
fn the_manual_names_every_key_of_the_json_schemas() {
    let page = include_str!("../../../../../docs/packs.md");
    for (stem, schema) in json_schemas() {
        let definitions = schema["definitions"].as_object().into_iter().flat_map(|all| all.values());
        let keys: Vec<_> =
            definitions.chain([&schema]).filter_map(|table| table["properties"].as_object()).flatten().collect();
        assert!(!keys.is_empty(), "{stem}");
        for (key, _) in keys {
            assert!([format!("`{key}`"), format!("{key} = ")].iter().any(|form| page.contains(form)), "{stem}: {key}");
        }
    }
}

#[test]
fn every_fault_is_reported_in_one_run_at_its_own_index() {
    let battle = "[monsters.a]\nhp = 'x'\ndefense = 1\nbase = { kind = 'monster', id = 1 }\nelement = 9
[monsters.b]\nspeed = 1.5
[formations.c]\nmonsters = [7, 'a', 'b', 'nobody']";
    let files = bog(&[("battle.toml", battle), ("arts.toml", "= 1"), ("progression.toml", "xp_mul = -1")]);
    let (_, found) = LegaiaPack::parse(files, &[]);
    assert_eq!(found.iter().map(line).collect::<Vec<_>>(), [1, 2, 3, 5, 6, 7, 9, 9, 1], "{}", rendered(&found));
    sole(&found[7..8], "`formations.c.monsters[3]` names an unknown monster `nobody`");
}

#[test]
fn a_file_with_broken_syntax_makes_no_reference_into_it_undefined() {
    let battle = format!("{TOAD}line = 'croak'");
    let (_, found) =
        LegaiaPack::parse(bog(&[("battle.toml", &battle), ("dialog.toml", "[lines.croak\ntext = 'Oh'")]), &[]);
    sole(&found, "invalid TOML");
}

#[test]
fn limits_are_stated_when_passed() {
    let junk: String = (0..1000).map(|n| format!("key{n} = 1\n")).collect();
    let (_, found) = LegaiaPack::parse(bog(&[("battle.toml", &junk)]), &[]);
    sole(&found[MAX_UNREADABLE..], "stopped reading this file after 200 faults");
    let nested = format!("xp_mul = {}{}", "[".repeat(40), "]".repeat(40));
    sole(&LegaiaPack::parse(bog(&[("progression.toml", &nested)]), &[]).1, "limit of 32 levels");
    for bottomless in [format!("a = {}", "[".repeat(100_000)), format!("{}a = 1", "a.".repeat(100_000))] {
        assert!(LegaiaPack::parse(bog(&[("progression.toml", &bottomless)]), &[]).0.is_none());
    }
    sole(&LegaiaPack::parse(PackFiles::new("bog", [("battle.toml", "")]), &[]).1, "`bog/pack.toml` is missing");
}

#[test]
fn a_script_serializes_as_it_was_written() {
    let pack = loaded(toad(), &[]);
    let second = json!({
        "when": { "hp_below_pct": 50 },
        "speed": { "mul": 2.0 },
        "sound": { "kind": "sfx", "id": 3 },
        "moves": [{ "spell": 9, "charge": false }],
    });
    assert_eq!(
        json!(pack.battle.monsters["toad"].script),
        json!({ "phases": [{ "moves": [{ "attack": 0 }] }, second] })
    );
}

#[test]
fn a_place_falls_back_to_the_nearest_written_parent() {
    let pack = loaded(toad(), &[]);
    let place = |path| pack.pack.place("battle.toml", path).to_string();
    assert_eq!(place("monsters.toad.script.phases[1].moves[0]"), "bog/battle.toml:11:5");
    assert_eq!(place("monsters.toad.script.phases[1].flash.frames"), "bog/battle.toml:6:1");
}

#[test]
fn overrides_change_the_tree_before_it_is_read() {
    let changes = [
        "monsters.toad.attack.mul=1.5",
        "monsters.toad.hp = 0x10",
        "monsters.toad.name=Old \"Toad\" = king",
        "monsters.toad.script.phases[1].when.hp_below_pct=40",
        "xp_mul=2",
    ];
    let pack = loaded(toad(), &changes.map(set));
    let toad = &pack.battle.monsters["toad"];
    assert_eq!((toad.attack, toad.hp), (Some(Stat::Scale { mul: 1.5 }), Some(Stat::Set(16))));
    assert_eq!(toad.name.as_deref(), Some("Old \"Toad\" = king"));
    assert_eq!(toad.script.as_ref().unwrap().phases[1].when.as_ref().unwrap().hp_below_pct, Some(40));
    assert_eq!(pack.progression.xp_mul, Some(2.0));
}

#[test]
fn a_bad_override_is_named() {
    for (text, words) in [
        ("monsters.taod.hp=1", "did you mean `toad`?"),
        ("monster.toad.hp=1", "did you mean `monsters`?"),
        ("monsters.toad.defense=1", "did you mean `defence`?"),
        ("monsters.toad.hp=lots", "not the text \"lots\""),
        ("monsters.toad.element=9", "out of range"),
        ("monsters.toad.script.phases[2].attack=1", "is a list of 2"),
        ("monsters.toad.hp", "there is no `=`"),
        ("monsters..hp=1", "malformed"),
        ("monsters.toad.spells[x]=1", "malformed"),
    ] {
        let found = Override::parse(text).map_or_else(Vec::from, |change| LegaiaPack::parse(toad(), &[change]).1);
        assert!(sole(&found, words).message.starts_with(&format!("`--set {text}`: ")), "{}", rendered(&found));
    }
}

#[test]
fn a_pack_owns_only_what_it_defines() {
    let pack = loaded(toad(), &[]);
    for (text, owned) in
        [("monsters.toad.mp=1", true), ("monsters.newt.mp=1", false), ("params.a=1", false), ("xp_mul=2", false)]
    {
        assert_eq!([pack.pack.owns(&set(text)), pack.pack.files.owns(&set(text), &PACK_FORMAT)], [owned; 2], "{text}");
    }
}

#[test]
fn a_banner_is_the_first_page_decoded() {
    let text = "\n {cf:02}{c1:01}, run!{cf:00} \n{7b}é{7D}\n\nLater.".to_owned();
    assert_eq!(Line { text, speaker: None, choices: Vec::new() }.banner(), "Noa, run! {é}");
}

#[test]
fn any_toml_file_gets_plain_words() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(untagged)]
    enum Gear {
        Id(u8),
        Name(String),
    }
    let read = parse_toml::<BTreeMap<String, (f64, Gear)>>;
    assert_eq!(read("p.toml", "a = [1, 2]").unwrap()["a"], (1.0, Gear::Id(2)));
    let found = read("p.toml", "a = [1, true]\nb = ['1', 2]").unwrap_err();
    assert_eq!(line(sole(&found[..1], "`a[1]` is in none of the forms")), 1);
    assert_eq!(line(sole(&found[1..], "quoted")), 2);
}

const SPLICES: [&str; 20] = [
    "",
    "0",
    "-1",
    "255",
    "1e99",
    "nan",
    "99999999999999999999",
    "\"\"",
    "\"a:b\"",
    "\"{é\"",
    "\"\\u001b[2J\"",
    "[]",
    "{}",
    "[[1]]",
    "true",
    "1999-01-01",
    "\n",
    "\u{1b}",
    "\"",
    "{ kind = 1 }",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_mutated_pack_loads_or_says_where_it_is_wrong(edits in prop::collection::vec(any::<(Index, Index, Index, u8)>(), 1..5)) {
        let mut files = documented();
        let played_files: Vec<&str> = PACK_FORMAT.played_files().collect();
        for (file, position, splice, style) in edits {
            let text = files.files.get_mut(*file.get(&played_files)).unwrap();
            let mut start = text.floor_char_boundary(position.index(text.len()));
            // Most edits replace one value, which keeps the syntax whole and so reaches the rules.
            if style % 4 != 0 {
                start = text[start..].find("= ").map_or(start, |offset| start + offset + 2);
            }
            let end = text[start..].find([',', '\n', '}']).map_or(text.len(), |offset| start + offset);
            text.replace_range(start..end, SPLICES[splice.index(SPLICES.len())]);
        }
        let (pack, found) = LegaiaPack::parse(files, &[]);
        prop_assert_eq!(pack.is_none(), found.iter().any(Diagnostic::is_error));
        prop_assert!(found.iter().all(|fault| fault.place.is_some()));
        let said = rendered(&found);
        for leak in ["\u{1b}", "u8", "u16", "u32", "f64", "struct ", "enum ", "variant"] {
            prop_assert!(!said.contains(leak), "{}", said);
        }
        prop_assert!(join(pack.into_iter().collect()).is_ok());
    }
}
