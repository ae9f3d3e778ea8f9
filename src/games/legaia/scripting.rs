//! What scripts are told of Legaia: its names, and its checks of the moves that a `monster` block lists.

use std::sync::Arc;

use super::compile::LineupKind;
use super::load::CompiledLegaia;
use super::rules::{Content, Status, VOCABULARY, Who};
use crate::battle::{Action, ActionKind, Fields, Template, Vocabulary};
use crate::script::{BuiltInGame, MonsterIdentity, MoveReview, MoveWarning, RenameSection};
use crate::text::Unknown;

const ACTION_KEYS: [&str; 10] =
    ["attack", "hits", "spell", "ignore_mp", "move", "wait", "arts", "item", "spirit", "escape"];

struct LegaiaScripting {
    content: Arc<Content>,
    /// The pack and the key of each boss fight.
    bosses: Vec<(Option<String>, String)>,
}

impl CompiledLegaia {
    /// Legaia as the scripts see it.
    pub(in crate::games) fn scripting(&self) -> Box<dyn BuiltInGame> {
        let boss_fights = self.lineups.iter().filter(|lineup| lineup.kind == LineupKind::Boss);
        let bosses = boss_fights.map(|lineup| (lineup.pack.clone(), lineup.key.clone())).collect();
        Box::new(LegaiaScripting { content: Arc::clone(&self.content), bosses })
    }
}

impl LegaiaScripting {
    fn review_attack(&self, monster: Template, action: &Action) -> MoveReview {
        let swing = action.subject;
        let label =
            if action.hits > 1 { format!("attack {swing} x{}", action.hits) } else { format!("attack {swing}") };
        let mut review = MoveReview { label: Some(label), ..MoveReview::default() };
        let swing_count = self.content.monster(monster).map_or(0, |monster| monster.swings.len());
        if swing as usize >= swing_count {
            review.warning =
                Some(left_to_retail_ai(format!("the base monster has {swing_count} swings, numbered from 0")));
        }
        review
    }

    fn review_spell(&self, id: u16) -> MoveReview {
        let Some(spell) = self.content.spells.get(id) else {
            return MoveReview {
                label: Some(format!("spell {id:#04X}")),
                shape: None,
                warning: Some(left_to_retail_ai(format!("the catalog has no spell {id:#04X}"))),
            };
        };
        let help = "choose another spell, or write the effect as a `move`";
        MoveReview {
            label: Some(spell.label.name.clone()),
            shape: Some(spell.target),
            warning: spell.idle_warning().map(|message| MoveWarning { message, help }),
        }
    }
}

/// The warning for a move that the monster cannot perform.
fn left_to_retail_ai(message: String) -> MoveWarning {
    MoveWarning { message, help: "whenever this move is picked, the retail AI takes the turn instead" }
}

impl BuiltInGame for LegaiaScripting {
    fn vocabulary(&self) -> &Vocabulary {
        &VOCABULARY
    }

    fn status_names(&self) -> &'static [&'static str] {
        Status::NAMES
    }

    fn action_keys(&self) -> &'static [&'static str] {
        &ACTION_KEYS
    }

    fn action_texts(&self, field: &str) -> Option<Vec<String>> {
        let content = &self.content;
        match field {
            "kind" => Some(["attack", "spell", "item", "spirit", "escape"].map(str::to_owned).into()),
            "spell" => Some(content.spells.iter().map(|(id, _)| content.spells.lasting_name(id)).collect()),
            "item" => Some(content.items.iter().map(|(id, _)| content.items.lasting_name(id)).collect()),
            "name" => {
                let spells = content.spells.iter().map(|(_, spell)| &spell.label.name);
                let items = content.items.iter().map(|(_, item)| &item.label.name);
                let arts = Who::ALL.into_iter().flat_map(|who| content.arts[who].arts()).map(|art| &art.label.name);
                let commands = ["Attack", "Spirit", "Run"].map(str::to_owned);
                Some(spells.chain(items).chain(arts).cloned().chain(commands).collect())
            }
            _ => None,
        }
    }

    fn find_monster(&self, name: &str, from_pack: Option<&str>) -> Result<Template, Unknown> {
        self.content.find_monster(name, from_pack)
    }

    fn find_monster_by_id(&self, id: i64) -> Result<Template, String> {
        self.content.retail_monster(id)
    }

    fn identify_monster(&self, template: Template) -> Option<MonsterIdentity<'_>> {
        let label = &self.content.monster(template)?.label;
        Some(MonsterIdentity { pack: label.pack.as_deref(), key: &label.key })
    }

    fn check_spell(&self, name: &str, from_pack: Option<&str>) -> Result<(), String> {
        self.content.spells.find(name, from_pack)?;
        Ok(())
    }

    fn check_item(&self, name: &str, from_pack: Option<&str>) -> Result<(), String> {
        self.content.items.find(name, from_pack)?;
        Ok(())
    }

    fn read_monster_action(&self, fields: &Fields, from_pack: Option<&str>) -> Result<Action, String> {
        self.content.read_action(None, fields, from_pack)
    }

    fn review_move(&self, monster: Template, action: &Action) -> MoveReview {
        match action.kind {
            ActionKind::Attack => self.review_attack(monster, action),
            ActionKind::Spell => self.review_spell(action.subject as u16),
            _ => MoveReview::default(),
        }
    }

    fn saved_keys(&self, section: RenameSection, pack: &str) -> Vec<&str> {
        let content = &self.content;
        let labels: Vec<_> = match section {
            RenameSection::Heroes => return Who::ALL.map(Who::name).into(),
            RenameSection::Bosses => {
                let own_bosses = self.bosses.iter().filter(|(owner, _)| owner.as_deref() == Some(pack));
                return own_bosses.map(|(_, key)| key.as_str()).collect();
            }
            // Gear is a kind of item.
            RenameSection::Items | RenameSection::Gear => content.items.iter().map(|(_, item)| &item.label).collect(),
            RenameSection::Skills => {
                let spells = content.spells.iter().map(|(_, spell)| &spell.label);
                let arts = Who::ALL.into_iter().flat_map(|hero| content.arts[hero].arts());
                spells.chain(arts.map(|art| &art.label)).collect()
            }
        };
        let own_labels = labels.into_iter().filter(|label| label.pack.as_deref() == Some(pack));
        own_labels.map(|label| label.key.as_str()).collect()
    }
}
