//! The first pack's data as it is written, beside what an editor of it must offer.

use serde_json::{Value, json};

use super::stamps;
use crate::battle::TargetRule;
use crate::engine::{Game, Kind};
use crate::games::{ARTS, BATTLE, PROGRESSION};
use crate::pack::Pack;

fn written(pack: &Pack, file: &str) -> Value {
    let table = pack.files.files.get(file).and_then(|text| text.parse::<toml::Table>().ok());
    serde_json::to_value(table.unwrap_or_default()).unwrap_or_default()
}

fn entries<'a>(document: &'a Value, section: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    document[section].as_object().into_iter().flatten()
}

fn monster(game: &Game, key: &str, entry: &Value) -> Value {
    let card = json!(game.show(&format!("monster:{key}"), None).unwrap_or_default().first());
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
    let warnings = game.world().warnings.iter().filter(|warning| warning.place.as_deref() == Some(&arrows));
    json!({ "key": key, "written": entry, "collisions": Vec::from_iter(warnings.map(|warning| &warning.message)) })
}

pub(crate) fn editable_data(game: &Game) -> Value {
    let Some(pack) = game.world().main_pack() else { return Value::Null };
    let (battle, arts) = (written(pack, BATTLE), written(pack, ARTS));
    let lua = pack.files.files.iter().filter(|(file, _)| file.ends_with(".lua"));
    let built_in = |kind| Vec::from_iter(game.every(kind).into_iter().filter(|row| row.id.is_some()));
    json!({
        "stamps": stamps(game),
        "monsters": Vec::from_iter(entries(&battle, "monsters").map(|(key, entry)| monster(game, key, entry))),
        "spells": built_in(Kind::Spell),
        "target_rules": Vec::from_iter(TargetRule::names()),
        "statuses": game.built_in_statuses(),
        "heroes": game.every(Kind::Hero),
        "lines": Vec::from_iter(pack.banners.keys()),
        "xp_curve": written(pack, PROGRESSION)["xp_curve"],
        "exp": game.exp_curves().map(|curves| json!({ "loaded": curves.loaded, "original": curves.original })),
        "arts": Vec::from_iter(entries(&arts, "arts").map(|(key, entry)| art(game, pack, key, entry))),
        "built_in_arts": built_in(Kind::Art),
        "lua": Vec::from_iter(lua.map(|(file, text)| json!({ "file": file, "text": text }))),
    })
}
