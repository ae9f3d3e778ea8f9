//! A loaded game: the packs, their scripts and their game systems, checked and ready for any number of fights.

use std::sync::Arc;

use indexmap::IndexSet;

use super::system::{FightKey, FightName, Figure, GameSystem, Lineup};
use super::{Error, Kind, Scene, Sources};
use crate::battle::Template;
use crate::pack::{Diagnostic, Override, Pack};
use crate::script::Program;
use crate::text::{self, Unknown};

/// The loaded packs. It never changes, is cheap to clone and can be shared between threads.
#[derive(Clone)]
pub struct Game {
    pub(crate) world: Arc<World>,
}

pub(crate) struct World {
    pub(crate) sources: Sources,
    /// In load order.
    pub(crate) packs: Vec<Pack>,
    /// The id of the pack that the user named.
    pub(crate) main: Option<String>,
    /// If two games have a fight of one name, the first game's is meant.
    pub(crate) systems: Vec<Arc<dyn GameSystem>>,
    pub(crate) program: Arc<Program>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Game {
    /// The monster with this key, name or numeric id, for [`crate::native::Battle::summon_later`].
    ///
    /// # Errors
    /// When no monster, or more than one, goes by it.
    pub fn monster(&self, name: &str) -> Result<Template, Error> {
        let (_, monster) = self.world.find_monster(name, self.world.main.as_deref()).map_err(Error::usage)?;
        Ok(monster)
    }

    pub(crate) fn is_same(&self, other: &Game) -> bool {
        std::ptr::eq(self.world(), other.world())
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    /// What the packs' scripts declare.
    pub(crate) fn program(&self) -> &Arc<Program> {
        &self.world.program
    }
}

impl World {
    pub(crate) fn pack(&self, id: &str) -> Option<&Pack> {
        self.packs.iter().find(|pack| pack.id() == id)
    }

    pub(crate) fn main_pack(&self) -> Option<&Pack> {
        self.pack(self.main.as_ref()?)
    }

    /// The last `--set` that `is_wanted`.
    pub(crate) fn last_set(&self, is_wanted: impl Fn(&Override) -> bool) -> Option<Override> {
        self.sources.sets.iter().filter_map(|set| Override::parse(set).ok()).rfind(is_wanted)
    }

    /// Reads `KIND:KEY`. A pack's id wins over a kind.
    pub(crate) fn split_kind<'a>(&self, written: &'a str) -> Option<(Kind, &'a str)> {
        let (prefix, key) = written.split_once(':')?;
        if self.pack(prefix).is_some() {
            return None;
        }
        Some((prefix.parse().ok()?, key))
    }

    fn fight_name<'a>(&self, written: &'a str) -> FightName<'a> {
        // A script's fight may have any key, such as `Act 1: Bats`.
        let is_script_key = |key: &str| self.program.fights.iter().any(|fight| fight.key == key);
        if is_script_key(written) {
            return FightName { kind: None, pack: None, key: written };
        }
        // `formation:` is a kind even if a pack has that id.
        let (kind, rest) = match (written.strip_prefix("formation:"), self.split_kind(written)) {
            (Some(rest), _) => (Some(Kind::Formation), rest),
            (None, Some((kind @ (Kind::Boss | Kind::Formation), rest))) => (Some(kind), rest),
            _ => (None, written),
        };
        match rest.split_once(':') {
            Some((pack, key)) if !is_script_key(rest) => FightName { kind, pack: Some(pack), key },
            _ => FightName { kind, pack: None, key: rest },
        }
    }

    /// The fight that `written` means to the pack `from`: a fight's key, or else monsters joined by commas.
    pub(crate) fn find_fight(&self, written: &str, from: Option<&str>) -> Result<Arc<Lineup>, String> {
        let name = self.fight_name(written);
        if let Some(found) = self.systems.iter().find_map(|system| Arc::clone(system).find_fight(name, from)) {
            return found;
        }
        let mut systems = Vec::new();
        let mut monsters = Vec::new();
        for monster_name in written.split(',') {
            let found = self.find_monster(monster_name, from);
            let (system, monster) = found.map_err(|unknown| self.unknown_fight(written, name.key, from, unknown))?;
            systems.push(system);
            monsters.push(monster);
        }
        systems.dedup_by(|system, other| Arc::ptr_eq(system, other));
        match systems[..] {
            [system] => Arc::clone(system).fight_against(written, monsters),
            _ => Err(format!("the monsters of `{written}` belong to different games")),
        }
    }

    /// Why `written` is no fight. `key` is `written` without its prefixes.
    fn unknown_fight(&self, written: &str, key: &str, from: Option<&str>, no_monster: Unknown) -> String {
        let fights = self.fight_names();
        if written.contains(',') || no_monster.is_ambiguous() {
            no_monster.message
        } else if fights.contains(&key) || self.find_monster(key, from).is_ok() {
            // Only the prefix is wrong.
            format!("unknown fight `{written}`; did you mean `{key}`?")
        } else if fights.is_empty() || (text::nearest(key, &fights).is_none() && no_monster.has_near_name()) {
            no_monster.message
        } else {
            text::unknown("fight", key, fights)
        }
    }

    fn find_monster(&self, name: &str, from: Option<&str>) -> Result<(&Arc<dyn GameSystem>, Template), Unknown> {
        let mut refusals = Vec::new();
        // The games of scripts come last, and a script's fighter wins over a built-in one.
        for system in self.systems.iter().rev() {
            match system.find_monster(name, from) {
                Some(Ok(monster)) => return Ok((system, monster)),
                Some(Err(refusal)) => refusals.push(refusal),
                None => {}
            }
        }
        // The most helpful refusal lists the monsters that share the name, and the next best suggests a near name.
        let most_helpful =
            refusals.into_iter().min_by_key(|refusal| (!refusal.is_ambiguous(), !refusal.has_near_name()));
        Err(most_helpful.unwrap_or_else(|| Unknown::new("monster", name, self.fighter_keys())))
    }

    /// Every fight that has a key: bosses first and formations last, each in load order.
    pub(crate) fn fights(&self) -> Vec<FightKey<'_>> {
        let mut fights: Vec<FightKey> = self.systems.iter().flat_map(|system| system.fights()).collect();
        fights.sort_by_key(|fight| (fight.kind != Kind::Boss, fight.kind == Kind::Formation, fight.order));
        fights
    }

    /// The keys of [`World::fights`], each once.
    pub(crate) fn fight_names(&self) -> Vec<&str> {
        let keys: IndexSet<&str> = self.fights().iter().map(|fight| fight.key).collect();
        keys.into_iter().collect()
    }

    /// The games, with the one that the packs are mainly about first: that of their first fight, or first scene.
    pub(crate) fn systems_by_prominence(&self) -> Vec<&Arc<dyn GameSystem>> {
        let mut systems: Vec<&Arc<dyn GameSystem>> = self.systems.iter().collect();
        systems.sort_by_key(|system| (system.fights().is_empty(), system.written_scene_names().is_empty()));
        systems
    }

    /// The name of each fight that the packs have written for a scene.
    pub(crate) fn encounter_names(&self) -> Vec<String> {
        let mut names = IndexSet::new();
        for name in self.systems.iter().flat_map(|system| system.written_scene_names()) {
            // A scene that cannot be walked has no encounters.
            let Ok(scene) = self.find_scene(name) else { continue };
            names.extend(scene.written_fights().into_iter().map(|lineup| self.name_of(lineup)));
        }
        names.into_iter().collect()
    }

    /// The name that opens this line-up. A formation needs its prefix if a boss has its key.
    pub(crate) fn name_of(&self, lineup: &Lineup) -> String {
        let is_boss_key = self.fights().iter().any(|fight| fight.kind == Kind::Boss && fight.key == lineup.key);
        let as_formation = format!("formation:{}", lineup.key);
        match self.find_fight(&as_formation, self.main.as_deref()) {
            Ok(formation) if is_boss_key && formation.waves == lineup.waves => as_formation,
            _ => lineup.key.clone(),
        }
    }

    /// The keys of the monsters that can be fought by name.
    pub(crate) fn fighter_keys(&self) -> Vec<&str> {
        self.systems.iter().flat_map(|system| system.monsters()).map(|monster| monster.key).collect()
    }

    /// See [`GameSystem::built_in_script`].
    pub(crate) fn built_in_script(&self, monster: Template) -> Option<String> {
        self.systems.iter().find_map(|system| system.built_in_script(monster))
    }

    /// The id of the pack that defines a monster.
    pub(crate) fn pack_of(&self, monster: Template) -> Option<&str> {
        let mut monsters = self.systems.iter().flat_map(|system| system.monsters());
        monsters.find(|known| known.template == monster)?.pack
    }

    pub(crate) fn find_scene(&self, name: &str) -> Result<Scene, Error> {
        if let Some(found) = self.systems.iter().rev().find_map(|system| Arc::clone(system).find_scene(name)) {
            return found;
        }
        let known = self.systems_by_prominence().into_iter().flat_map(|system| system.scene_names());
        Err(Error::usage(text::unknown("scene", name, known)))
    }

    /// As [`GameSystem::find_figure`]. A script's fighter wins over a built-in one with its key.
    pub(crate) fn find_figure(&self, path: &Override, owner: Option<&str>) -> Result<Option<Figure>, String> {
        if path.key(0) == Some("creatures") {
            self.program.find_creature(path.key(1).unwrap_or_default())?;
        }
        self.systems.iter().rev().find_map(|system| system.find_figure(path, owner)).transpose()
    }
}
