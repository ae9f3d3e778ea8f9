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

/// The figure at a `path` such as `monsters.KEY.hp`, or `None` if the path is left for someone else to look up.
///
/// `owner` is the pack that defines the monster. Whatever is not in such a monster's record is left to the pack's TOML.
pub(super) fn find(content: &Content, path: &Override, owner: Option<&str>) -> Option<Result<Figure, String>> {
    if path.key(0) != Some("monsters") {
        return None;
    }
    let template = match content.find_monster(path.key(1).unwrap_or_default(), owner) {
        Ok(template) => template,
        Err(_) if owner.is_some() => return None,
        Err(unknown) => return Some(Err(unknown.message)),
    };
    if path.segments().len() == 3
        && let Some(name) = path.key(2)
        && let Some(monster) = content.monster(template)
        && let Some(figure) = record_figure(monster, name)
    {
        return Some(Ok(figure));
    }
    // For a retail monster any other path has no known value, and loading the `--set` judges the path.
    if owner.is_some() { None } else { Some(Ok(Figure::default())) }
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
