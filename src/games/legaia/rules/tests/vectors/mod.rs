//! Every formula and monster script against figures that the legend-of-legaia-re project computed, draw for draw.
//! `tests/fixtures/vectors/README.md` describes the sample that the repository carries.

mod formulas;
mod given;
mod monster_ai;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use self::given::Given;
use super::{RETAIL, Recorded};
use crate::games::legaia::rules::monster_script;

const SAMPLE_FOLDER: &str = "tests/fixtures/vectors";

struct Vector {
    formula: String,
    inputs: Value,
    /// Exactly the draws that the formula must take.
    draws: Vec<u32>,
    /// An object that holds each expected result.
    results: Value,
    /// The file and line, for a failure's message.
    origin: String,
}

impl Vector {
    fn check(&self) {
        let Vector { formula, inputs, draws, results, origin } = self;
        let given = Given(inputs);
        let roll = &mut Recorded::new(draws.clone());
        let played = formulas::play_round(formula, given, roll)
            .or_else(|| formulas::play_attack(formula, given, roll))
            .or_else(|| formulas::play_magic(formula, given, roll))
            .or_else(|| formulas::play_ending(formula, given, roll))
            .or_else(|| monster_ai::play(formula, given, roll))
            .unwrap_or_else(|| panic!("{origin}: nothing plays the formula `{formula}`"));
        for (name, expected) in results.as_object().unwrap() {
            assert_eq!(played.get(name), Some(expected), "{origin}: `{name}`");
        }
        assert_eq!(roll.taken, draws.len(), "{origin}: the number of draws");
    }
}

/// The files with this extension in a folder, which is relative to the crate.
fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let entries = std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|found| found == extension));
    assert!(!files.is_empty(), "{} holds no vectors", folder.display());
    files
}

/// Stores a cell under its column's name, such as `hp`, `defender.udf` or `party[].hp`.
fn store_cell(row: &mut Value, column: &str, cell: Value) {
    if let Some((list, field)) = column.split_once("[].") {
        let values = cell.as_array().unwrap();
        if row[list].is_null() {
            row[list] = vec![json!({}); values.len()].into();
        }
        for (index, value) in values.iter().enumerate() {
            row[list][index][field] = value.clone();
        }
    } else if let Some((table, field)) = column.split_once('.') {
        row[table][field] = cell;
    } else {
        row[column] = cell;
    }
}

fn sample() -> Vec<Vector> {
    let mut vectors = Vec::new();
    for path in files_in(SAMPLE_FOLDER, "tsv") {
        let text = std::fs::read_to_string(&path).unwrap();
        let (header, rows) = text.split_once('\n').unwrap();
        for (line_number, line) in (2..).zip(rows.lines()) {
            let mut row = json!({ "draws": [] });
            for (column, cell) in header.split('\t').zip(line.split('\t')) {
                if !cell.is_empty() {
                    let value = serde_json::from_str(cell).unwrap_or_else(|_| cell.into());
                    store_cell(&mut row, column, value);
                }
            }
            vectors.push(Vector {
                formula: path.file_stem().unwrap().to_str().unwrap().to_owned(),
                draws: serde_json::from_value(row["draws"].take()).unwrap(),
                results: row["out"].take(),
                inputs: row,
                origin: format!("{}:{line_number}", path.display()),
            });
        }
    }
    vectors
}

/// Checks every vector of a folder in the reference set, which holds one JSON object a line.
fn check_full_set(folder: &str) {
    let sampled_formulas: BTreeSet<String> = sample().into_iter().map(|vector| vector.formula).collect();
    for path in files_in(folder, "jsonl") {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(!text.is_empty(), "{} holds no vectors", path.display());
        for (line_number, line) in (1..).zip(text.lines()) {
            let mut line: Value = serde_json::from_str(line).unwrap();
            // The reference set gives spare draws, and a null cost for a queue that it does not price.
            let mut draws: Vec<u32> = serde_json::from_value(line["rolls"].take()).unwrap();
            draws.truncate(Given(&line).int("draws") as usize);
            let mut results = line["out"].take();
            results.as_object_mut().unwrap().retain(|name, value| name != "ap_cost" || !value.is_null());
            let vector = Vector {
                formula: Given(&line).text("formula").to_owned(),
                inputs: line["in"].take(),
                draws,
                results,
                origin: format!("{}:{line_number}", path.display()),
            };
            vector.check();
            assert!(sampled_formulas.contains(&vector.formula), "{SAMPLE_FOLDER} lacks `{}`", vector.formula);
        }
    }
}

#[test]
fn the_sample_matches_in_results_and_draws() {
    let vectors = sample();
    assert!(vectors.len() >= 300, "only {} vectors were read", vectors.len());
    for vector in vectors {
        vector.check();
    }
}

#[test]
fn the_sample_covers_every_monster_script() {
    let mut sampled_monsters = BTreeSet::new();
    for vector in sample() {
        if vector.formula == "monster_script" {
            sampled_monsters.insert(Given(&vector.inputs).int("id") as u8);
        }
    }
    let has_script = |id: &u8| monster_script::as_lua(&RETAIL, *id, "").is_some();
    let scripted_monsters: BTreeSet<u8> = RETAIL.catalog.monsters.keys().copied().filter(has_script).collect();
    assert_eq!(sampled_monsters, scripted_monsters);
}

#[test]
#[ignore = "needs ../shared/retail/vectors, which is not in the repository"]
fn the_full_set_of_formula_vectors_matches() {
    check_full_set("../shared/retail/vectors");
}

#[test]
#[ignore = "needs ../shared/retail/ai-vectors, which is not in the repository"]
fn the_full_set_of_monster_ai_vectors_matches() {
    check_full_set("../shared/retail/ai-vectors");
}
