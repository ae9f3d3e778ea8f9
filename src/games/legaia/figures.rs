//! A monster's figures, as `--set` and `tune` name them.

use crate::engine::system::Figure;
use crate::games::legaia::compile;
use crate::games::legaia::rules::{Content, MAX_RECORD_POOL, MAX_RECORD_STAT, Monster};
use crate::pack::Override;

/// Applies a `--set monsters.KEY.FIGURE`, or says why no monster can take the change.
pub(super) fn apply_set(content: &mut Content, change: &Override) -> Result<(), String> {
    let template = content.find_monster(change.key(1).unwrap_or_default(), None)?;
    let monster = content.monster_mut(template).ok_or("no such monster")?;
    compile::alter_retail_monster(monster, change)
}

/// Under an `owner`, whatever is not in a monster's record is left to that pack's TOML.
pub(super) fn find(content: &Content, path: &Override, owner: Option<&str>) -> Option<Result<Figure, String>> {
    if path.key(0) != Some("monsters") {
        return None;
    }
    let name = path.key(2).filter(|_| path.segments().len() == 3);
    let monster = content.find_monster(path.key(1).unwrap_or_default(), owner);
    let figure = monster.map(|template| record_figure(content.monster(template)?, name?));
    match owner {
        Some(_) => figure.ok().flatten().map(Ok),
        None => Some(figure.map(Option::unwrap_or_default).map_err(String::from)),
    }
}

/// The value and bounds of one of a monster's figures, by its key in the format.
fn record_figure(monster: &Monster, figure: &str) -> Option<Figure> {
    let stats = &monster.stats;
    let (value, least, most) = match figure {
        "hp" => (stats.hp, 1, MAX_RECORD_POOL),
        "mp" => (stats.mp, 0, MAX_RECORD_POOL),
        "attack" => (stats.attack, 0, MAX_RECORD_STAT),
        "defence" => (stats.udf, 0, MAX_RECORD_STAT),
        "agility" => (stats.agility, 0, MAX_RECORD_STAT),
        "speed" => (stats.speed, 0, MAX_RECORD_STAT),
        "intelligence" => (stats.intelligence, 0, MAX_RECORD_STAT),
        _ => return None,
    };
    Some(Figure { value: Some(value as f64), bounds: Some(f64::from(least)..=most as f64), ..Figure::default() })
}
