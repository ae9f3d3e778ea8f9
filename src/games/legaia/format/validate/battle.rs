//! The rules of `battle.toml`.

use std::collections::BTreeMap;

use super::{Cursor, check_weights, script, versions};
use crate::games::legaia::format::limits::{ARRIVALS, DROP_CHANCE, ELEMENTS, MONSTER_SPELLS, SCENE_LENGTH, SEATS};
use crate::games::legaia::format::schema::{
    Arrival, Boss, Encounter, Formation, Kind, Monster, MonsterRef, Stage, Wave,
};
use crate::pack::limits::LATER_WAVES;

pub(super) fn check(root: &Cursor<'_>) {
    let battle = &root.contents().battle;
    for (at, _, entry) in root.entries(Kind::Monster, &battle.monsters) {
        check_monster(&at, entry);
    }
    for (at, _, entry) in root.entries(Kind::Formation, &battle.formations) {
        check_formation(&at, entry);
        versions::check_one_version_of_each_base(root, &at, entry);
    }
    let mut scenes = BTreeMap::new();
    for (at, entry) in root.list_items("encounters", &battle.encounters) {
        check_encounter(&at, entry);
        if let Some(earlier) = scenes.insert(&entry.scene, at.clone()) {
            let complaint = format_args!("is never used, because `{}` names the same scene", at.path());
            earlier.key("scene").warn(complaint, "merge the two tables");
        }
    }
    for (at, _, entry) in root.entries(Kind::Boss, &battle.bosses) {
        check_boss(&at, entry);
    }
}

fn check_monster(at: &Cursor<'_>, monster: &Monster) {
    at.key("base").check_retail_monster(&monster.base);
    if monster.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
        at.key("name")
            .warn("is empty, so the monster fights with no name", "write one, or remove the key for the base's");
    }
    for (key, figure) in monster.figures() {
        script::check_multiplier(at, key, figure);
    }
    for (key, loot) in [("drop", &monster.drop), ("steal", &monster.steal)] {
        if let Some(loot) = loot {
            at.key(key).key("item").check_item(&loot.item);
            at.key(key).key("chance_pct").check_range(loot.chance_pct, DROP_CHANCE);
        }
    }
    at.key("element").check_range(monster.element, ELEMENTS);
    at.key("spells").check_count(monster.spells.as_ref().map_or(0, Vec::len), "spells", MONSTER_SPELLS);
    if let Some(script) = &monster.script {
        script::check(&at.key("script"), script);
    }
}

fn check_formation(at: &Cursor<'_>, formation: &Formation) {
    at.check_monsters("monsters", &formation.monsters);
    check_seated_together(at, &formation.monsters);
    at.key("waves").check_count(formation.waves.len(), "waves", LATER_WAVES);
    for (at, entry) in at.list_items("waves", &formation.waves) {
        check_wave(&at, entry);
    }
    check_stage(&at.key("stage"), formation.stage.as_ref());
}

fn check_seated_together(at: &Cursor<'_>, monsters: &[MonsterRef]) {
    at.key("monsters").check_count(monsters.len(), "monsters to stand at once", SEATS);
}

fn check_wave(at: &Cursor<'_>, wave: &Wave) {
    at.check_monsters("monsters", &wave.monsters);
    if !at.is_intact() {
        return;
    }
    match wave.arrival {
        Arrival::Wipe => {
            check_seated_together(at, &wave.monsters);
            for key in ["count", "max_standing"] {
                if at.key(key).is_written() {
                    at.key(key).error("has no meaning in a `wipe` wave", "add `arrival = \"refill\"`, or remove it");
                }
            }
        }
        Arrival::Refill => {
            if wave.count.is_none() || wave.monsters.is_empty() {
                at.key("monsters").check_count(wave.monsters.len(), "monsters", ARRIVALS);
            }
            at.key("count").check_range(wave.count, ARRIVALS);
            at.key("max_standing").check_range(wave.max_standing, SEATS);
        }
    }
}

fn check_encounter(at: &Cursor<'_>, encounter: &Encounter) {
    for (at, entry) in at.list_items("formations", &encounter.formations) {
        at.key("formation").check_local_reference(Kind::Formation, &entry.formation);
    }
    let entries = at.list_items("formations", &encounter.formations);
    let mut weights: Vec<_> = entries.map(|(at, entry)| (i64::from(entry.weight), at)).collect();
    if encounter.steps.is_none() {
        weights.push((encounter.retail_weight.into(), at.key("retail_weight")));
    }
    check_weights(weights);
    if at.is_intact() && encounter.formations.iter().all(|entry| entry.weight == 0) {
        let complaint = "has nothing to draw";
        let help = "list a formation with a `weight` above 0";
        if encounter.retail_weight == 0 {
            at.key("formations").error(complaint, help);
        } else if encounter.steps.is_some() {
            at.key("formations").warn(format_args!("{complaint}, as `steps` ignores `retail_weight`"), help);
        }
    }
    if encounter.steps.is_some_and(|[fewest, most]| fewest == 0 || fewest > most) {
        at.key("steps").error("is not a range of steps", "write `[fewest, most]`, with the fewest at least 1");
    }
}

fn check_boss(at: &Cursor<'_>, boss: &Boss) {
    at.key("formation").check_local_reference(Kind::Formation, &boss.formation);
    at.check_grants("reward_items", &boss.reward_items);
    at.key("music").check_music(boss.music.as_ref());
    check_stage(&at.key("stage"), boss.stage.as_ref());
    at.key("intro").check_unplayed_reference("cutscenes.toml", boss.intro.as_deref());
    at.key("outro").check_unplayed_reference("cutscenes.toml", boss.outro.as_deref());
}

fn check_stage(at: &Cursor<'_>, stage: Option<&Stage>) {
    let Some(Stage { scene, .. }) = stage else { return };
    if !SCENE_LENGTH.contains(&scene.len()) || !scene.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_')) {
        let help = format!("use up to {} small letters, digits and `_`", SCENE_LENGTH.end());
        at.key("scene").error("is not a scene name", help);
    }
}
