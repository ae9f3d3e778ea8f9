//! Writing the level that a fight is meant for, as a monster's `intended_level`.

use super::Draft;
use crate::engine::{Error, Game, Setup};
use crate::pack::Diagnostic;
use crate::pack::lua_text::quoted;
use crate::script::with_field;

const FIELD: &str = "intended_level";

/// A draft in which `fight` states `level`. Each candidate is loaded, and is given only if it has that effect.
pub(crate) fn set_level(game: &Game, fight: &str, level: u8) -> Result<Draft, Error> {
    let pack = game.world().main_pack().ok_or_else(|| Error::usage("no pack is loaded"))?;
    let key = leader_of(game, fight)?;
    let mut candidates = Vec::new();
    for (file, text) in pack.files.files.iter().filter(|(file, _)| file.starts_with("scripts/")) {
        let texts = with_field(text, key, FIELD, &level.to_string());
        candidates.extend(texts.into_iter().map(|text| (file.clone(), text)));
    }
    // A monster with no block gets one, in the file where its script would go.
    let stem: String = key.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
    let file = format!("scripts/{}.lua", stem.to_lowercase());
    let earlier_text = pack.files.files.get(&file).map(|text| format!("{}\n\n", text.trim_end())).unwrap_or_default();
    candidates.push((file, format!("{earlier_text}monster {} {{\n  {FIELD} = {level},\n}}\n", quoted(key))));

    for (file, text) in candidates {
        if let Ok(draft) = Draft::new(game, &file, text)
            && draft.game.opening(&Setup::new(fight)).is_ok_and(|opening| opening.lineup.stated_level() == Some(level))
        {
            return Ok(draft);
        }
    }
    let refusal = Diagnostic::error(format!("no one plain `{FIELD}` in this pack's scripts decides the fight's level"));
    Err(refusal.help("set it in your editor").into())
}

/// The key of the monster that states the fight's level, or else of its first scripted monster, or else of its first.
fn leader_of<'a>(game: &'a Game, fight: &str) -> Result<&'a str, Error> {
    let program = game.program();
    let monsters = game.opening(&Setup::new(fight))?.lineup.waves().concat();
    let rank = |monster: &_| (program.intended_level([*monster].into_iter()), program.boss(*monster).is_some());
    // Of equals, `max_by_key` gives the last.
    let leader =
        monsters.into_iter().rev().max_by_key(rank).ok_or_else(|| Error::usage("this fight has no monster"))?;
    Ok(program.key_of(leader))
}
