use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{At, script};
use crate::pack::Reference;
use crate::pack::document::excerpt;
use crate::pack::limits::{
    ARRIVALS, DROP_CHANCE, ELEMENTS, LATER_WAVES, MAX_PHASES, MAX_SUMMONS, MONSTER_IDS, MONSTER_SPELLS, SCENE_LENGTH,
    SEATS,
};
use crate::pack::schema::{Arrival, Boss, Encounter, Formation, Kind, Monster, MonsterRef, Stage, Wave};

pub(super) fn check(root: &At<'_>) {
    let battle = &root.pack().battle;
    for (at, _, entry) in root.entries(Kind::Monster, &battle.monsters) {
        monster(&at, entry);
    }
    for (at, _, entry) in root.entries(Kind::Formation, &battle.formations) {
        formation(&at, entry);
        one_version_of_each_base(root, &at, entry);
    }
    let mut scenes = BTreeMap::new();
    for (at, entry) in root.each("encounters", &battle.encounters) {
        encounter(&at, entry);
        if let Some(earlier) = scenes.insert(&entry.scene, at.clone()) {
            let complaint = format_args!("is never used, because `{}` names the same scene", at.path());
            earlier.key("scene").warn(complaint, "merge the two tables");
        }
    }
    for (at, _, entry) in root.entries(Kind::Boss, &battle.bosses) {
        boss(&at, entry);
    }
}

fn monster(at: &At<'_>, monster: &Monster) {
    at.key("base").retail_monster(&monster.base);
    if monster.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
        at.key("name")
            .warn("is empty, so the monster fights with no name", "write one, or remove the key for the base's");
    }
    let Monster { hp, mp, exp, gold, attack, defence, agility, speed, intelligence, .. } = *monster;
    script::multipliers(at, ["hp", "mp", "exp", "gold"], [hp, mp, exp, gold]);
    script::multipliers(at, script::BATTLE_STATS, [attack, defence, agility, speed, intelligence]);
    for (key, loot) in [("drop", &monster.drop), ("steal", &monster.steal)] {
        if let Some(loot) = loot {
            at.key(key).key("item").item(&loot.item);
            at.key(key).key("chance_pct").within(loot.chance_pct, DROP_CHANCE);
        }
    }
    at.key("element").within(monster.element, ELEMENTS);
    at.key("spells").counts(monster.spells.as_ref().map_or(0, Vec::len), "spells", MONSTER_SPELLS);
    if let Some(script) = &monster.script {
        script::check(&at.key("script"), script);
    }
}

fn formation(at: &At<'_>, formation: &Formation) {
    at.monsters("monsters", &formation.monsters);
    seated_together(at, &formation.monsters);
    at.key("waves").counts(formation.waves.len(), "waves", LATER_WAVES);
    at.each("waves", &formation.waves).for_each(|(at, entry)| wave(&at, entry));
    stage(&at.key("stage"), formation.stage.as_ref());
}

fn seated_together(at: &At<'_>, monsters: &[MonsterRef]) {
    at.key("monsters").counts(monsters.len(), "monsters to stand at once", SEATS);
}

fn wave(at: &At<'_>, wave: &Wave) {
    at.monsters("monsters", &wave.monsters);
    match wave.arrival {
        _ if !at.is_intact() => {}
        Arrival::Wipe => {
            seated_together(at, &wave.monsters);
            for at in ["count", "max_standing"].map(|key| at.key(key)).iter().filter(|at| at.is_written()) {
                at.error("has no meaning in a `wipe` wave", "add `arrival = \"refill\"`, or remove it");
            }
        }
        Arrival::Refill => {
            if wave.count.is_none() || wave.monsters.is_empty() {
                at.key("monsters").counts(wave.monsters.len(), "monsters", ARRIVALS);
            }
            at.key("count").within(wave.count, ARRIVALS);
            at.key("max_standing").within(wave.max_standing, SEATS);
        }
    }
}

/// The game fights a pack monster under its base's id, so a fight has room for one set of numbers for each base.
fn one_version_of_each_base<'a>(root: &At<'a>, at: &At<'a>, formation: &'a Formation) {
    let pack = root.pack();
    let waves = at.each("waves", &formation.waves).flat_map(|(at, wave)| at.each("monsters", &wave.monsters));
    let mut arrivals: VecDeque<_> = at.each("monsters", &formation.monsters).chain(waves).collect();
    let mut versions = BTreeMap::new();
    let mut clashed = BTreeSet::new();
    while let Some((slot, arrival)) = arrivals.pop_front() {
        let (base, own) = match arrival {
            MonsterRef::Retail(retail) => (retail.id, None),
            MonsterRef::Pack(text) => {
                let own =
                    Reference::parse(text).local(pack.id()).and_then(|key| pack.battle.monsters.get_key_value(key));
                let Some((_, monster)) = own else { continue };
                (monster.base.id, own)
            }
        };
        let key = own.map(|(key, _)| key.as_str());
        match versions.get(&base) {
            // Only a base's first version is followed, so the retail roster bounds the search.
            None if MONSTER_IDS.contains(&base) => {
                versions.insert(base, (key, slot));
                arrivals.extend(own.into_iter().flat_map(|(key, monster)| summons(root, key, monster)));
            }
            Some((first, earlier)) if *first != key && clashed.insert(base) => {
                let name = |key: Option<&str>| key.map_or("the retail one".into(), |key| format!("`{}`", excerpt(key)));
                let complaint = format!(
                    "brings a second version of retail monster {base} into `{}`: {} beside {}",
                    at.path(),
                    name(key),
                    name(*first)
                );
                slot.clash(
                    complaint,
                    "a fight holds one version of each base monster: give one another `base`",
                    earlier,
                );
            }
            _ => {}
        }
    }
}

fn summons<'a>(root: &At<'a>, key: &str, monster: &'a Monster) -> Vec<(At<'a>, &'a MonsterRef)> {
    let Some(script) = &monster.script else { return Vec::new() };
    let at = root.key(Kind::Monster.section()).key(key).key("script");
    let enrage = script.enrage.iter().map(|enrage| (at.key("enrage"), enrage));
    let phases = at.each("phases", &script.phases).take(MAX_PHASES).chain(enrage);
    phases.flat_map(|(at, phase)| at.each("summon", &phase.summon).take(MAX_SUMMONS)).collect()
}

fn encounter(at: &At<'_>, encounter: &Encounter) {
    for (at, entry) in at.each("formations", &encounter.formations) {
        at.key("formation").refers_locally(Kind::Formation, &entry.formation);
    }
    let retail = encounter.steps.is_none().then(|| (at.key("retail_weight"), encounter.retail_weight));
    At::weights(at.each("formations", &encounter.formations).map(|(at, entry)| (at, entry.weight)).chain(retail));
    if at.is_intact() && encounter.formations.iter().all(|entry| entry.weight == 0) {
        let (complaint, help) = ("has nothing to draw", "list a formation with a `weight` above 0");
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

fn boss(at: &At<'_>, boss: &Boss) {
    at.key("formation").refers_locally(Kind::Formation, &boss.formation);
    at.grants("reward_items", &boss.reward_items);
    at.key("music").music(boss.music.as_ref());
    stage(&at.key("stage"), boss.stage.as_ref());
    at.key("intro").refers_unplayed("cutscenes.toml", boss.intro.as_deref());
    at.key("outro").refers_unplayed("cutscenes.toml", boss.outro.as_deref());
}

fn stage(at: &At<'_>, stage: Option<&Stage>) {
    let Some(Stage { scene, .. }) = stage else { return };
    if !SCENE_LENGTH.contains(&scene.len()) || !scene.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_')) {
        let help = format!("use up to {} small letters, digits and `_`", SCENE_LENGTH.end());
        at.key("scene").error("is not a scene name", help);
    }
}
