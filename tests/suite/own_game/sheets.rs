//! `data/*.csv`, and `--set` on data files.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Map, Value, json};

use super::{assert_check_says, column, command, events, game};
use crate::support::{Pack, run};

const CAST: &str = "key,name,ruleset,hp,atk\nann,Ann,plain,30,5\n\nogre,Big\u{a0}Ogre,plain,42,4\n";
const DECLARE: &str = "for key, block in pairs(require 'data/cast') do creature(key)(block) end";

fn cast(sheet: &str) -> Pack {
    game("party = { 'ann' }", DECLARE).file("data/cast.csv", sheet)
}

/// A pack whose script reads `data/things`, and does nothing with it.
fn reader() -> Pack {
    Pack::named("own").file("scripts/read.lua", "require 'data/things'")
}

fn things(sheet: impl AsRef<[u8]>) -> Pack {
    reader().file("data/things.csv", sheet)
}

/// Each plain value of the entry `a`, by its path.
fn entry_a(pack: &Pack, flags: &[&str]) -> Value {
    let shown = pack.run("show", &[&["data.things.a", "--json"], flags].concat()).ok().json();
    let facts = shown[0]["facts"].as_object().unwrap();
    facts.iter().map(|(path, fact)| (path.clone(), fact["value"].clone())).collect::<Map<_, _>>().into()
}

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

/// A sheet whose entry `a` has `cell` under the heading `x`.
fn one_cell(cell: &str) -> Pack {
    things(format!("key,x\na,{}\n", quoted(cell)))
}

#[test]
fn dotted_headings_nest_and_an_empty_cell_is_absent() {
    let pack = things("hp,Rates.Fire,rates.ice,KEY,# why\n7,1.5,,a,50%\n");
    assert_eq!(entry_a(&pack, &[]), json!({ "hp": 7, "rates.fire": 1.5 }));
}

#[test]
fn a_cell_holds_a_short_list_or_table() {
    for (cell, expected) in [
        ("poison;hushed", json!({ "x[0]": "poison", "x[1]": "hushed" })),
        ("poison; hushed", json!({ "x[0]": "poison", "x[1]": "hushed" })),
        ("poison;", json!({ "x[0]": "poison" })),
        ("1;-2.5", json!({ "x[0]": 1, "x[1]": -2.5 })),
        ("tonic:10", json!({ "x.tonic": 10 })),
        ("ember: 1; rime: TRUE", json!({ "x.ember": 1, "x.rime": true })),
        ("hand:blade", json!({ "x.hand": "blade" })),
    ] {
        assert_eq!(entry_a(&one_cell(cell), &[]), expected, "{cell}");
    }
}

#[test]
fn prose_stays_text() {
    for cell in ["Heals; cures poison", "Note: bitter", "note: bitter", "12:30", "Hot; cold", "1.2.3", "nan", "2d6"] {
        assert_eq!(entry_a(&one_cell(cell), &[]), json!({ "x": cell }));
    }
}

#[test]
fn quotes_inside_a_cell_force_text() {
    assert_eq!(entry_a(&one_cell("\"007\""), &[]), json!({ "x": "007" }));
    assert_eq!(entry_a(&one_cell("“a;b”"), &[]), json!({ "x": "a;b" }));
}

#[test]
fn names_and_descriptions_are_always_text() {
    let pack = things("key,name,boss.description\na,007,TRUE\n");
    assert_eq!(entry_a(&pack, &[]), json!({ "name": "007", "boss.description": "TRUE" }));
}

#[test]
fn numbers_and_booleans_are_read_as_spreadsheets_write_them() {
    for (cell, expected) in [
        ("\u{2212}3", json!(-3)),
        ("1,234,567", json!(1_234_567)),
        ("1.234,5", json!(1234.5)),
        ("12\u{a0}000", json!(12_000)),
        ("1.125", json!(1.125)),
        ("0,125", json!(0.125)),
        ("2.5E-01", json!(0.25)),
        ("True", json!(true)),
        ("FALSCH", json!(false)),
    ] {
        assert_eq!(entry_a(&one_cell(cell), &[]), json!({ "x": expected }), "{cell}");
    }
}

#[test]
fn the_other_numbers_of_a_sheet_settle_an_ambiguous_one() {
    assert_eq!(entry_a(&things("key;x;y\na;1.234;0,5\n"), &[])["x"], 1234);
    assert_eq!(entry_a(&things("key;x;y\na;1.234;0.5\n"), &[])["x"], 1.234);
}

#[test]
fn an_ambiguous_number_names_its_cell_and_the_fix() {
    assert_check_says(&things("key;x\na;1.234\n"), &["cell B2", "`1.234` could mean", "`1234`", "`1.2340`"]);
    assert_check_says(&one_cell("1,234"), &["cell B2", "`1,234` could mean", "`1234`", "`1,2340`"]);
}

#[test]
fn a_cell_that_could_be_misread_is_refused() {
    for (cell, cause) in [
        ("50%", "`50%` is a percentage"),
        ("tonic:10%", "`10%` is a percentage"),
        ("$40", "currency"),
        ("１．５", "full-width"),
        ("(5)", "accounting"),
        ("#DIV/0!", "failed formula"),
        ("ember:1;rime", "part list and part table"),
        ("ember:1;ember:2", "`ember` is in this cell twice"),
        ("1e999", "`inf` or `nan`"),
        ("99999999999999999999", "a number this large"),
    ] {
        assert_check_says(&one_cell(cell), &[cause, "cell B2, in the column `x`"]);
    }
}

#[test]
fn a_faulty_layout_is_refused_at_its_cell() {
    for (sheet, cause, place) in [
        ("key,hp\na,1\na,2\n", "two rows have the key `a`", "cell A3"),
        ("key,hp,HP\n", "two columns are headed `hp`", "cell C1"),
        ("key,rates.fire,rates\n", "`rates` is both a column and the table", "cell B1"),
        ("key,hp.\n", "a dot with no key", "cell B1"),
        ("key,hp\na,1,5\n", "`5` is in a column that has no heading", "cell C2"),
        ("key,hp\n,1\n", "no `key`", "cell B2"),
        ("key,name\na,\"Ann\nb,Bob\n", "quotes in this cell", "cell B2"),
        ("key,name,x\na, \"Ann, Sr\"\n", "quotes in this cell", "cell B2"),
        ("id,name,price\nkey,Old Key,5\n", "no column headed `key`", "things.csv:1"),
        ("", "no column headed `key`", "things.csv:1"),
    ] {
        assert_check_says(&things(sheet), &[cause, place]);
    }
}

#[test]
fn a_cell_is_named_as_a_spreadsheet_shows_it() {
    let padding = ";".repeat(25);
    let sheet = format!("sep=;\nTitle\n\nkey;name{padding};x\nb;\"two\nlines\"\na;{padding};5%\n");
    assert_check_says(&things(sheet), &["cell AB5", "things.csv:7"]);
}

#[test]
fn a_sheet_beside_its_toml_is_refused() {
    let pack = things("key\n").file("data/things.toml", "");
    assert_check_says(&pack, &["things.csv` and `./data/things.toml` have the same name"]);
}

#[test]
fn a_workbook_gets_a_hint_only_until_it_is_saved_as_csv() {
    let pack = reader().file("data/things.xlsx", [0x50, 0x4b, 0, 0xff]);
    assert_check_says(&pack, &["things.xlsx` is not loaded", "`data/things.csv`"]);
    assert_check_says(&pack.file("data/things.csv", "key\n"), &["0 errors, 0 warnings"]);
}

#[test]
fn a_fault_that_a_declaration_finds_names_the_cell() {
    assert_check_says(&cast(&CAST.replace("42", "lots")), &["data.cast.ogre.hp", "cell D4, in the column `hp`"]);
}

#[test]
fn tune_names_the_cell() {
    for path in ["data.cast.ogre.hp", "monsters.ogre.hp", "data.cast.BIG OGRE.hp"] {
        let tuned = cast(CAST).run("tune", &["ogre", "--vary", path, "--win", "100", "--runs", "10"]).ok();
        assert!(tuned.stdout.contains("data/cast.csv, cell D4"), "{tuned:?}");
    }
}

#[test]
fn a_bundle_and_a_replay_carry_a_sheet() {
    let pack = cast(CAST);
    let [bundle, replay] = ["own.lxpack", "fight.json"].map(|name| pack.path().join(name).to_str().unwrap().to_owned());
    pack.run("bundle", &["--out", &bundle]).ok();
    std::fs::remove_dir_all(pack.path().join("data")).unwrap();
    run(&["fight", &bundle, "ogre", "--record", &replay]).ok();
    assert!(run(&["replay", &replay]).ok().stdout.contains("arrives with 42 HP"));
}

#[test]
fn set_finds_an_entry_by_its_name() {
    assert_eq!(column(&events(&cast(CAST), "fight ogre --set data.cast.aNN.hp=7"), "arrive", "hp"), json!([7, 42]));
}

#[test]
fn set_refuses_a_name_that_two_entries_share() {
    let pack = things("key,name,hp\na,Rat,1\nb,rat,2\n");
    command(&pack, "check --set data.things.rat.hp=3").fails(1, &["`a` and `b` are both named `rat`"]);
}

#[test]
fn set_adds_a_key_that_another_entry_has() {
    let pack = reader().file("data/things.toml", "a.hp = 1\nb.rates.fire = 2");
    assert_eq!(entry_a(&pack, &["--set", "data.things.a.rates.fire=3"]), json!({ "hp": 1, "rates.fire": 3 }));
    command(&pack, "check --set data.things.a.rates.fire=hot").fails(1, &["`b.rates.fire` is a number"]);
}

#[test]
fn set_adds_a_key_whose_column_is_empty() {
    assert_eq!(entry_a(&things("key,hits\na,\n"), &["--set", "data.things.a.hits=2"]), json!({ "hits": 2 }));
}

#[test]
fn set_refuses_a_key_that_the_file_has_nowhere() {
    let pack = things("key,hp,rates.fire\na,1,\nb,1,2\n");
    command(&pack, "check --set data.things.a.rates.fier=3").fails(1, &["did you mean `fire`", "in the file first"]);
    command(&pack, "check --set data.things.c.hp=3").fails(1, &["unknown key `c`"]);
}

/// A JRPG whose skills are a sheet. A script reads `data/things` too, but the game does not.
fn jrpg() -> Pack {
    let lua = "require('bosswright/jrpg').game 'g' {
      heroes = { hero = { hp = 100, skills = { 'slash' } } },
      monsters = { rat = { hp = 100, atk = 1 } },
      skills = require 'data/skills',
    }";
    things("key,hp\na,1\n").file("scripts/game.lua", lua).file("data/skills.csv", "key,damage\nslash,10\n")
}

#[test]
fn set_adds_any_key_that_a_jrpg_knows() {
    let line = "show data.skills.slash --set data.skills.slash.hits=2 --set data.skills.slash.hits=3";
    assert_eq!(events(&jrpg(), line)[0]["facts"]["hits"]["value"], 3);
}

#[test]
fn a_jrpg_refuses_a_misspelt_key_at_its_set() {
    command(&jrpg(), "check --set data.skills.slash.hitz=2").fails(1, &["did you mean `hits`", "--> --set"]);
}

#[test]
fn set_adds_no_key_that_a_jrpg_leaves_unchecked() {
    for path in ["data.things.a.hits", "data.skills.slash.extra.hits"] {
        command(&jrpg(), &format!("check --set {path}=2")).fails(1, &["in the file first"]);
    }
}

#[test]
fn a_fault_that_a_jrpg_finds_names_the_cell() {
    let pack = jrpg().file("data/skills.csv", "key,damage,reach\nslash,10,everyone\n");
    assert_check_says(&pack, &["everyone", "cell C2, in the column `reach`"]);
}

/// Stops the load unless each of the sheets `data/s0` to `data/s39` holds what the TOML of its number holds.
const COMPARE: &str = "
local function includes(a, b, path)
  if type(a) ~= 'table' or type(b) ~= 'table' then return assert(a == b, path) end
  for key, value in pairs(b) do includes(a[key], value, path .. '.' .. key) end
end
for n = 0, 39 do
  local sheet, toml = require('data/' .. 's' .. n), require('data/' .. 't' .. n)
  includes(sheet, toml, 's' .. n)
  includes(toml, sheet, 's' .. n)
end";

fn pick<T: Copy>(rng: &mut Pcg32, choices: &[T]) -> T {
    choices[rng.next_u32() as usize % choices.len()]
}

/// A value as a cell and as TOML.
fn random_value(rng: &mut Pcg32, decimal_mark: &str) -> (String, String) {
    let whole = i64::from(rng.next_u32() % 20_000) - 10_000;
    let fraction = format!("{whole}.{}", rng.next_u32() % 100);
    let fraction_cell = fraction.replace('.', decimal_mark);
    let prose = pick(rng, &["Heals; cures poison", "a, \"b\"\tc", "two\nlines", "épée", "Note: bitter"]);
    match rng.next_u32() % 6 {
        0 => (whole.to_string(), whole.to_string()),
        1 => (fraction_cell, fraction),
        2 => (pick(rng, &["TRUE", "true"]).to_owned(), "true".to_owned()),
        3 => (format!("rime;{whole}"), format!("['rime', {whole}]")),
        4 => (format!("ember:{fraction_cell};rime:FALSE"), format!("{{ ember = {fraction}, rime = false }}")),
        _ => (prose.to_owned(), json!(prose).to_string()),
    }
}

/// A table as rows of cells under their headings, and as TOML.
fn random_table(rng: &mut Pcg32) -> (Vec<Vec<String>>, String) {
    let headings = ["key", "HP", "rates.fire", "Rates.Ice", "damage.user.atk"];
    let decimal_mark = pick(rng, &[".", ","]);
    let mut rows = vec![headings.map(str::to_owned).to_vec()];
    let mut toml = String::new();
    for entry in 0..6 {
        let mut row = vec![format!("e{entry}")];
        toml += &format!("[e{entry}]\n");
        for heading in &headings[1..] {
            if pick(rng, &[true, false, false]) {
                row.push(String::new());
            } else {
                let (cell, value) = random_value(rng, decimal_mark);
                row.push(cell);
                toml += &format!("{} = {value}\n", heading.to_lowercase());
            }
        }
        rows.push(row);
    }
    (rows, toml)
}

fn saved_in_random_dialect(rng: &mut Pcg32, rows: Vec<Vec<String>>) -> Vec<u8> {
    let delimiter = pick(rng, &[",", ";", "\t"]);
    let line_end = pick(rng, &["\n", "\r\n", "\r", "\n\n"]);
    let padding = pick(rng, &["", " "]);
    let empty_columns = delimiter.repeat(pick(rng, &[0, 2]));
    let rotation = pick(rng, &[0, 1, 3]);
    let mut text = pick(rng, &["", "sep=@\n", "Monsters, v2@@\n@@\n"]).replace('@', delimiter);
    for mut row in rows {
        row.rotate_left(rotation);
        for cell in &mut row {
            *cell = format!("{padding}{cell}{padding}");
            if cell.contains(delimiter) || cell.contains(['"', '\n']) || pick(rng, &[true, false]) {
                *cell = quoted(cell);
            }
        }
        text += &format!("{}{empty_columns}{line_end}", row.join(delimiter));
    }
    let marked = format!("\u{feff}{text}");
    match rng.next_u32() % 3 {
        0 => text.into_bytes(),
        1 => marked.into_bytes(),
        _ => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

#[test]
fn a_table_in_any_dialect_loads_as_its_toml_does() {
    let mut rng = Pcg32::seed_from_u64(1);
    let pack = Pack::named("own").file("scripts/compare.lua", COMPARE);
    for number in 0..40 {
        let (rows, toml) = random_table(&mut rng);
        pack.write(&format!("data/s{number}.csv"), saved_in_random_dialect(&mut rng, rows));
        pack.write(&format!("data/t{number}.toml"), toml);
    }
    pack.run("check", &[]).ok();
    pack.write("data/t39.toml", "");
    assert_check_says(&pack, &["s39.e0"]);
}
