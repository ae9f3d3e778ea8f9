//! Legend of Legaia as a game system: the retail catalog, with what the packs' TOML adds to it.
//!
//! ```text
//! battle.toml   [bosses.twins]   format/    reads and checks the TOML
//!                                compile/   adds monsters to the catalog's `Content`, and makes a line-up
//! fight ember twins --level 12   party.rs   makes Vahn, Noa and Gala from a sheet
//!                                lineup.rs  sets that party against the line-up
//!                                rules/     plays each turn, draw for draw as the original does
//! ```

pub(super) mod catalog;
pub(super) mod compile;
mod extras;
mod figures;
pub(super) mod format;
pub(crate) mod import;
mod journal;
mod learning;
mod lineup;
mod list;
pub(super) mod load;
mod party;
pub(crate) mod player_save;
pub(crate) mod rules;
mod saves;
mod scenes;
mod scripting;
pub(super) mod shipping;
mod show;

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::battle::Template;
use crate::engine::kept_party::KeptParty;
use crate::engine::listing::{JournalEntry, Listed};
use crate::engine::sheet::SheetFault;
use crate::engine::system::{
    ExpCurves, Extra, FightKey, FightName, Figure, GameFacts, GameSystem, LevelReward, Lineup, MonsterKey, Ware,
};
use crate::engine::{Error, Game, Kind, PartySheet, Progress, Scene, World};
use crate::games::legaia::compile::{EarnedReward, EncounterTable, Lesson, LineupKind, Scaling};
use crate::games::legaia::rules::{Content, Named, Rankings, Status, Who, monster_script, retail_curve};
use crate::pack::Override;
use crate::script::Program;
use crate::text::Unknown;

pub(super) struct Legaia {
    pub(super) content: Arc<Content>,
    pub(super) rankings: Arc<Rankings>,
    pub(super) lineups: Vec<compile::Lineup>,
    /// By scene.
    pub(super) encounters: BTreeMap<String, EncounterTable>,
    pub(super) lessons: Vec<Lesson>,
    pub(super) scalings: Vec<Scaling>,
    pub(super) level_rewards: Vec<EarnedReward>,
    /// Each pack's `battle.toml` as it was written, by the pack's id.
    pub(super) battle_files: BTreeMap<String, format::schema::Battle>,
    pub(super) program: Arc<Program>,
    /// The id of the pack that the user named.
    pub(super) main: Option<String>,
}

impl Legaia {
    /// Legaia with the packs of `game`.
    fn of(game: &Game) -> Result<&Legaia, Error> {
        let legaia = game.world().systems.iter().find_map(|system| (&**system as &dyn Any).downcast_ref());
        legaia.ok_or_else(|| Error::usage("this is for Legend of Legaia, which is not loaded"))
    }
}

fn kind_of(lineup: &compile::Lineup) -> Kind {
    if lineup.kind == LineupKind::Boss { Kind::Boss } else { Kind::Formation }
}

impl GameSystem for Legaia {
    fn facts(&self) -> GameFacts<'_> {
        GameFacts {
            hero_keys: Who::NAMES,
            built_in_statuses: Status::NAMES,
            main_figures: &["hp", "attack", "defence", "speed", "intelligence"],
            reads_catalog: true,
            guard_kind: Some("spirit"),
            saved_defeat_note: Some("the fallen are saved with 1 HP"),
            ..GameFacts::new(&self.program)
        }
    }

    fn fights(&self) -> Vec<FightKey<'_>> {
        let mut fights = Vec::new();
        for (order, lineup) in self.lineups.iter().enumerate() {
            fights.push(FightKey { kind: kind_of(lineup), pack: lineup.pack.as_deref(), key: &lineup.key, order });
        }
        fights
    }

    fn find_fight(self: Arc<Self>, name: FightName, from: Option<&str>) -> Option<Result<Arc<Lineup>, String>> {
        Some(self.find_lineup(name, from)?.map(|lineup| self.engine_lineup(lineup.clone(), "")))
    }

    fn monsters(&self) -> Vec<MonsterKey<'_>> {
        let mut monsters = Vec::new();
        for (template, monster) in self.content.monsters() {
            monsters.push(MonsterKey { template, pack: monster.label.pack.as_deref(), key: &monster.label.key });
        }
        monsters
    }

    fn find_monster(&self, name: &str, from: Option<&str>) -> Option<Result<Template, Unknown>> {
        Some(self.content.find_monster(name, from))
    }

    fn fight_against(self: Arc<Self>, name: &str, monsters: Vec<Template>) -> Result<Arc<Lineup>, String> {
        Ok(self.engine_lineup(self.lineup_of(name, monsters)?, ""))
    }

    fn read_party(
        &self,
        written: &PartySheet,
        level: u8,
        progress: Option<&Progress>,
    ) -> Result<Option<KeptParty>, SheetFault> {
        Ok(Some(self.keep(self.party_of(written, level, progress)?)))
    }

    fn hero_name<'a>(&'a self, key: &'a str) -> &'a str {
        Who::find(key).map_or(key, |who| &self.content.catalog.heroes[who].name)
    }

    fn camp(self: Arc<Self>) -> Arc<Lineup> {
        self.engine_lineup(compile::Lineup::default(), "")
    }

    fn find_ware(&self, name: &str, from: Option<&str>) -> Result<Ware, String> {
        let items = &self.content.items;
        let id = items.find(name, from)?;
        let price = items.get(id).map(|item| item.price).filter(|price| *price > 0);
        Ok(Ware { key: items.lasting_name(id), name: items.name(id).to_owned(), price })
    }

    fn level_rewards(&self, party: &KeptParty) -> Vec<LevelReward> {
        self.kept_party(party, 1, None).map(|party| self.rewards_of(&party)).unwrap_or_default()
    }

    fn journal(&self, party: &KeptParty, progress: &Progress) -> Vec<JournalEntry> {
        let party = self.kept_party(party, 1, Some(progress));
        party.map(|party| self.journal_of(&party, progress)).unwrap_or_default()
    }

    /// The packs' scenes, then retail's.
    fn scene_names(&self) -> Vec<&str> {
        let retail = self.content.catalog.scenes.keys().filter(|scene| !self.encounters.contains_key(*scene));
        self.encounters.keys().chain(retail).map(String::as_str).collect()
    }

    fn written_scene_names(&self) -> Vec<&str> {
        self.encounters.keys().map(String::as_str).collect()
    }

    fn find_scene(self: Arc<Self>, name: &str) -> Option<Result<Scene, Error>> {
        if self.scene_names().contains(&name) { Some(self.scene(name)) } else { None }
    }

    fn steps_between_fights(&self, party: &KeptParty, steps: u64) -> u64 {
        let Ok(party) = self.kept_party(party, 1, None) else { return steps };
        party.passives(&self.content).steps_between_fights(steps)
    }

    fn built_in_script(&self, template: Template) -> Option<String> {
        let monster = self.content.monster(template)?;
        let label = &monster.label;
        let name = if label.pack.is_some() { label.key.clone() } else { self.content.monster_spelling(template) };
        monster_script::as_lua(&self.content, monster.base, &name)
    }

    fn listed<'a>(&'a self, world: &'a World, kind: Kind) -> Vec<Listed<'a>> {
        list::listed(self, world, kind)
    }

    fn find_figure(&self, path: &Override, owner: Option<&str>) -> Option<Result<Figure, String>> {
        figures::find(&self.content, path, owner)
    }

    fn action_names(&self) -> Vec<&str> {
        let content = &self.content;
        let spells = content.spells.iter().map(|(_, spell)| &spell.label.name);
        let items = content.items.iter().map(|(_, item)| &item.label.name);
        let arts = Who::ALL.into_iter().flat_map(|who| content.arts[who].arts()).map(|art| &art.label.name);
        spells.chain(items).chain(arts).map(String::as_str).chain(self.program.move_names()).collect()
    }

    fn tactics(&self, mut offered: Vec<Value>) -> Vec<Value> {
        // The first order is the best run of arrows. That changes from turn to turn, so `attack` stands for it.
        if let Some(best) = offered.first_mut()
            && best.get("arts").is_some()
        {
            *best = json!({ "attack": true, "kind": "attack", "name": "Attack", "targets": best["targets"] });
        }
        offered.retain(|order| {
            let is_escape = order.get("escape").is_some();
            let is_arrows_without_art = order.get("arts").is_some() && order["name"] == "Attack";
            !is_escape && !is_arrows_without_art
        });
        offered
    }

    /// Retail's arts are learned by trying their arrows, so no party can be kept from them.
    fn is_optional(&self, order: &Value) -> bool {
        if order.get("arts").is_some() {
            return order["name"].as_str().is_some_and(|name| self.is_pack_art(name));
        }
        ["spell", "item", "move"].into_iter().any(|verb| order.get(verb).is_some())
    }

    fn extras(&self, party: &PartySheet) -> Vec<Extra> {
        self.extras_of(party)
    }

    fn give(&self, party: &PartySheet, name: &str) -> Result<PartySheet, String> {
        self.with_gift(party, name)
    }

    fn exp_curves(&self) -> Option<ExpCurves> {
        Some(ExpCurves {
            loaded: self.content.exp_curve.to_vec(),
            original: retail_curve().to_vec(),
            most: format::limits::MAX_XP.into(),
        })
    }
}
