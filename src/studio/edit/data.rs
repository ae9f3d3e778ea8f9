//! The first pack's data as it is written, beside what an editor of it must offer.

use serde_json::{Map, Value, json};

use super::stamps;
use crate::battle::TargetRule;
use crate::engine::{Game, Kind, Row};
use crate::games::{ARTS, BATTLE, PROGRESSION};
use crate::pack::{Pack, lua_stem};

/// A TOML file of the pack as JSON. A file that is missing gives an empty object.
fn toml_as_json(pack: &Pack, file: &str) -> Value {
    let text = pack.files.files.get(file).map_or("", String::as_str);
    let table: toml::Table = text.parse().unwrap_or_default();
    serde_json::to_value(table).unwrap_or_default()
}

/// The key and value of each entry in a section of a TOML file, such as `[monsters]`.
fn section_entries(pack: &Pack, file: &str, section: &str) -> Map<String, Value> {
    match toml_as_json(pack, file)[section].take() {
        Value::Object(entries) => entries,
        _ => Map::new(),
    }
}

/// The things of one kind that the game itself has. Only those have an id.
fn built_in(game: &Game, kind: Kind) -> Vec<Row> {
    game.every(kind).into_iter().filter(|row| row.id.is_some()).collect()
}

fn monster(game: &Game, key: &str, entry: &Value) -> Value {
    let cards = game.show(&format!("monster:{key}"), None).unwrap_or_default();
    let card = json!(cards.first());
    let is_scripted = game.monster(key).is_ok_and(|template| game.program().boss(template).is_some());
    json!({
        "key": key,
        "name": card["name"],
        "base": card["facts"]["base"]["value"],
        "swings": card["facts"]["swings"]["value"],
        "swings_are_stand_ins": card["facts"]["swings"]["stand_in"],
        "script": entry["script"],
        "is_scripted_in_lua": is_scripted && entry["script"].is_null(),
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

/// Everything that the page's editors show, or null if no pack is loaded.
pub(crate) fn editable_data(game: &Game) -> Value {
    let Some(pack) = game.world().main_pack() else { return Value::Null };
    let monsters: Vec<Value> =
        section_entries(pack, BATTLE, "monsters").iter().map(|(key, entry)| monster(game, key, entry)).collect();
    let arts: Vec<Value> =
        section_entries(pack, ARTS, "arts").iter().map(|(key, entry)| art(game, pack, key, entry)).collect();
    let target_rules: Vec<_> = TargetRule::names().collect();
    let line_keys: Vec<_> = pack.banners.keys().collect();
    json!({
        "stamps": stamps(game),
        "monsters": monsters,
        "spells": built_in(game, Kind::Spell),
        "target_rules": target_rules,
        "statuses": game.built_in_statuses(),
        "heroes": game.every(Kind::Hero),
        "lines": line_keys,
        "xp_curve": toml_as_json(pack, PROGRESSION)["xp_curve"],
        "exp": game.exp_curves().map(|curves| json!({ "loaded": curves.loaded, "original": curves.original })),
        "arts": arts,
        "built_in_arts": built_in(game, Kind::Art),
        "lua": lua_files(pack),
    })
}
