//! Writing the bosses, arts and spells that were gained here into a copy of a player's file.

use std::collections::BTreeSet;
use std::path::Path;

use super::expansion::Expansion;
use super::{Home, PlayerFile, Reading, card, engine_file};
use crate::engine::save::Thing;
use crate::engine::{Error, FileKind, Game, Output, Save};
use crate::games::legaia::Legaia;
use crate::games::legaia::rules::{MAX_SPELL_LEVEL, Named, Who};
use crate::pack::Diagnostic;
use crate::text::listed;

/// Nothing is ever replaced, so neither the player's file nor another card can be lost.
const NEW_FILE: FileKind = FileKind { noun: "empty", recognises: |_| false };
const TOO_MUCH: &str = "cannot hold so many entries, or so long a key";

/// Writes `file` to `out`, with the progress of `save` added to one slot. Returns notes for the user.
pub(crate) fn export(
    game: &Game,
    save: &Path,
    file: &PlayerFile,
    slot: Option<u8>,
    out: &Path,
) -> Result<Vec<String>, Error> {
    let output = Output::claim(out, NEW_FILE, || {})?;
    let save = Save::read_only(save)?;
    let (home, reading) = file.slot(slot)?;
    let refusal =
        |cause: &str| Diagnostic::error(format!("nothing was written: the save in `{}` {cause}", file.shown_path));

    let mut expansion = expansion_of(reading, game).map_err(|cause| refusal(&cause))?;
    let new_bosses = add_bosses(&mut expansion, &save);
    let new_skills = add_skills(&mut expansion, &save, Legaia::of(game)?);
    let mut bytes = file.bytes.clone();
    let mut notes = Vec::new();
    let mut other_packs = packs_with_progress(&save, Legaia::of(game)?);
    other_packs.remove(&expansion.pack);
    if !other_packs.is_empty() {
        let other_packs = listed(other_packs.iter().map(|pack| format!("`{pack}`")), "and");
        if new_bosses.is_empty() && new_skills.is_empty() {
            let cause = format!("would hold the pack `{}`, and the progress is that of {other_packs}", expansion.pack);
            return Err(refusal(&cause).help("name that pack with --with, and a slot that holds no other").into());
        }
        notes.push(format!("the progress of {other_packs} is left out, since a slot holds one pack's"));
    }
    if new_bosses.is_empty() && new_skills.is_empty() {
        notes.push(format!("nothing of the pack `{}` is new, so the copy equals the file", expansion.pack));
    } else {
        let block = expansion.to_bytes().ok_or_else(|| refusal(TOO_MUCH))?;
        let written = match home {
            Home::Block(offset) => card::write_expansion(&mut bytes, offset, block),
            Home::EngineFile => engine_file::write_expansion(&mut bytes, &block),
        };
        written.map_err(|cause| refusal(&cause))?;
        notes.push(format!("added {}", listed(new_bosses.iter().chain(&new_skills), "and")));
    }
    if !new_bosses.is_empty() {
        notes.push(format!(
            "the game will not offer {} again: its rewards are not in the copy, and a quest that waits for that win may never end",
            listed(&new_bosses, "or"),
        ));
    }
    output.write_bytes(&bytes)?;
    Ok(notes)
}

/// The slot's expansion block, or else an empty one for the first pack of `game`.
fn expansion_of(reading: &Reading, game: &Game) -> Result<Expansion, String> {
    let world = game.world();
    let Some(bytes) = &reading.expansion else {
        let pack = world.main_pack().ok_or("has no pack's progress yet; name the pack's folder with --with")?;
        return Ok(Expansion::new(pack.id(), &pack.manifest.version).ok_or(TOO_MUCH)?);
    };
    let expansion = Expansion::parse(bytes).ok_or("has a damaged block of a pack's progress")?;
    match &world.main {
        Some(named) if world.pack(&expansion.pack).is_none() => {
            Err(format!("holds the progress of the pack `{}`, and has no room for that of `{named}`", expansion.pack))
        }
        _ => Ok(expansion),
    }
}

/// The packs whose bosses `save` has beaten, or whose arts or spells its heroes know.
fn packs_with_progress(save: &Save, legaia: &Legaia) -> BTreeSet<String> {
    let mut names: Vec<String> = save.progress().cleared.iter().cloned().collect();
    for hero in save.party_of(legaia).iter().flat_map(|party| &party.heroes) {
        names.extend(hero.arts.iter().flatten().cloned());
        names.extend(hero.spells.iter().flatten().map(|spell| spell.name.clone()));
    }
    names.iter().filter_map(|name| name.split_once(':')).map(|(pack, _)| pack.to_owned()).collect()
}

/// Returns the keys of those that are new.
fn add_bosses(expansion: &mut Expansion, save: &Save) -> Vec<String> {
    let prefix = format!("{}:", expansion.pack);
    let keys = save.progress().cleared.iter().filter_map(|boss| boss.strip_prefix(&prefix));
    keys.map(str::to_owned).filter(|key| expansion.cleared.insert(key.clone())).collect()
}

/// Returns, in words, those that are new or better known.
fn add_skills(expansion: &mut Expansion, save: &Save, legaia: &Legaia) -> Vec<String> {
    let prefix = format!("{}:", expansion.pack);
    // A save that has been edited may name a thing otherwise than as `pack:key`.
    let key_in_pack = |thing: Thing, name: &str| {
        let lasting_name = legaia.lasting_name(thing, name).unwrap_or_else(|| name.to_owned());
        lasting_name.strip_prefix(&prefix).map(str::to_owned)
    };
    let mut gains = Vec::new();
    for hero in save.party_of(legaia).iter().flat_map(|party| &party.heroes) {
        let Ok(who) = Who::find(&hero.name) else { continue };
        let arts = hero.arts.iter().flatten().filter_map(|art| key_in_pack(Thing::Art { hero: &hero.name }, art));
        gains.extend(arts.filter(|key| expansion.arts.insert(key.clone())));
        for spell in hero.spells.iter().flatten() {
            let Some(key) = key_in_pack(Thing::Spell, &spell.name) else { continue };
            let level = spell.level.unwrap_or(1).clamp(1, MAX_SPELL_LEVEL.into()) as u8;
            let xp = spell.xp.unwrap_or(0).clamp(0, u32::MAX.into()) as u32;
            if expansion.add_spell(who as u8, key.clone(), (level, xp)) {
                gains.push(format!("{}'s {key} at level {level}", who.title()));
            }
        }
    }
    gains
}
