//! The first pack's data as it is written, beside what an editor of it must offer.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::change::{data_files, text_of, values_of};
use super::files::stamp;
use crate::battle::TargetRule;
use crate::engine::{Game, Kind, Row};
use crate::games::{ARTS, BATTLE, PROGRESSION, jrpg_json_schemas};
use crate::pack::{Pack, Place, lua_stem};
use crate::script::Entry;

/// The key and value of each entry in a section of a TOML file, such as `[monsters]`.
fn section_entries(game: &Game, file: &str, section: &str) -> Map<String, Value> {
    match values_of(game, file)[section].take() {
        Value::Object(entries) => entries,
        _ => Map::new(),
    }
}

/// The things of one kind that the game itself has. Only those have an id.
fn built_in(game: &Game, kind: Kind) -> Vec<Row> {
    game.every(kind).into_iter().filter(|row| row.id.is_some()).collect()
}

/// Where Lua sets each key of a monster's script. Such a key replaces the TOML's.
fn keys_in_lua(game: &Game, monster: &str) -> Map<String, Value> {
    let template = game.monster(monster).ok();
    let mut sources = Map::new();
    for block in game.program().written_blocks.iter().filter(|block| template.is_some() && block.monster == template) {
        for (key, written) in &block.keys {
            sources.insert(key.clone(), written.place.as_ref().map(Place::source).unwrap_or_default().into());
        }
    }
    sources
}

fn monster(game: &Game, key: &str, entry: &Value) -> Value {
    let cards = game.show(&format!("monster:{key}"), None).unwrap_or_default();
    let card = json!(cards.first());
    json!({
        "key": key,
        "name": card["name"],
        "base": card["facts"]["base"]["value"],
        "swings": card["facts"]["swings"]["value"],
        "swings_are_stand_ins": card["facts"]["swings"]["stand_in"],
        "script": entry["script"],
        "keys_in_lua": keys_in_lua(game, key),
    })
}

/// An art's collisions are the warnings that loading gives at its arrows.
fn art(game: &Game, pack: &Pack, key: &str, entry: &Value) -> Value {
    let arrows = pack.place(ARTS, &format!("arts.{key}.commands"));
    let mut collisions = Vec::new();
    for warning in game.world().warnings.iter() {
        if warning.place.as_deref() == Some(&arrows) {
            collisions.push(&warning.message);
        }
    }
    json!({ "key": key, "written": entry, "collisions": collisions })
}

fn lua_files(pack: &Pack) -> Vec<Value> {
    let mut files = Vec::new();
    for (file, text) in &pack.files.files {
        if lua_stem(file).is_some() {
            files.push(json!({ "file": file, "text": text }));
        }
    }
    files
}

/// The section of a native game that takes its entries from `file`, such as `skills`.
fn section_of(game: &Game, pack: &Pack, file: &str) -> Option<&'static str> {
    let program = game.program();
    let shown_path = pack.files.path_of(file);
    let is_from_file = |entry: &&Entry| {
        let place = entry.values.first().and_then(|value| program.place_of_value(value));
        place.is_some_and(|place| place.file == shown_path)
    };
    program.entries.iter().find(is_from_file).map(|entry| entry.section)
}

/// A file under `data/`, with the schema of one entry if the game has one.
fn table(game: &Game, pack: &Pack, file: &str, schemas: &[(String, Value)]) -> Value {
    let section = section_of(game, pack, file);
    let schema = schemas.iter().find(|(name, _)| name.strip_prefix("jrpg-") == section);
    let entries = values_of(game, file);
    let mut scripts = Map::new();
    if section == Some("monsters") {
        for key in entries.as_object().into_iter().flat_map(Map::keys) {
            scripts.insert(key.clone(), keys_in_lua(game, key).into());
        }
    }
    json!({
        "file": file,
        "section": section,
        "keys_in_lua": scripts,
        "schema": schema.map(|(_, schema)| &schema["additionalProperties"]),
        "entries": entries,
    })
}

/// The keys of the native games' entries by section, for the fields that name one.
fn names(game: &Game) -> BTreeMap<&str, Vec<&str>> {
    let mut names: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for entry in &game.program().entries {
        names.entry(entry.section).or_default().push(&entry.key);
    }
    names
}

/// What the editors of the expansion-pack format show, or null if the pack is for another game.
fn expansion_pack(game: &Game, pack: &Pack) -> Value {
    let has_its_files = [BATTLE, PROGRESSION, ARTS].iter().any(|file| pack.files.files.contains_key(*file));
    if !has_its_files && game.program().declared_creatures().next().is_some() {
        return Value::Null;
    }
    let monsters: Vec<Value> =
        section_entries(game, BATTLE, "monsters").iter().map(|(key, entry)| monster(game, key, entry)).collect();
    let arts: Vec<Value> =
        section_entries(game, ARTS, "arts").iter().map(|(key, entry)| art(game, pack, key, entry)).collect();
    let target_rules: Vec<_> = TargetRule::names().collect();
    let line_keys: Vec<_> = pack.banners.keys().collect();
    let exp = game.exp_curves();
    json!({
        "monsters": monsters,
        "spells": built_in(game, Kind::Spell),
        "target_rules": target_rules,
        "statuses": game.built_in_statuses(),
        "heroes": game.every(Kind::Hero),
        "lines": line_keys,
        "xp_curve": values_of(game, PROGRESSION)["xp_curve"],
        "exp": exp.map(|curves| json!({ "loaded": curves.loaded, "original": curves.original, "most": curves.most })),
        "arts": arts,
        "built_in_arts": built_in(game, Kind::Art),
    })
}

/// Everything that the page's editors show, or null if no pack is loaded.
pub(crate) fn editable_data(game: &Game) -> Value {
    let Some(pack) = game.world().main_pack() else { return Value::Null };
    let files = data_files(game);
    let editable_files = files.iter().map(String::as_str).chain([BATTLE, PROGRESSION, ARTS]);
    let stamps: BTreeMap<&str, String> = editable_files.map(|file| (file, stamp(text_of(game, file)))).collect();
    let schemas = jrpg_json_schemas();
    let tables: Vec<Value> = files.iter().map(|file| table(game, pack, file, &schemas)).collect();
    json!({
        "stamps": stamps,
        "expansion": expansion_pack(game, pack),
        "tables": tables,
        "names": names(game),
        "lua": lua_files(pack),
    })
}
