//! Which unpublished figures a fight leans on.

use super::PreparedFight;
use crate::battle::Template;
use crate::games::legaia::rules::terms::{SpellId, Stat};

/// The marked fields of a monster that any fight with it reads.
const MONSTER_FIELDS: [(&str, &str); 3] =
    [("swings", "monster swings"), ("spells", "monster spell lists"), ("blocks", "monster blocking")];

impl PreparedFight {
    /// Short labels for the stand-ins behind the party, these monsters, their spells and the `scripted` spells.
    pub(crate) fn stand_ins(
        &self,
        monsters: impl IntoIterator<Item = Template>,
        scripted: impl IntoIterator<Item = SpellId>,
    ) -> Vec<String> {
        let content = &self.content;
        let monsters: Vec<_> = monsters.into_iter().filter_map(|template| content.monster(template)).collect();
        let is_marked = |field: &str| monsters.iter().any(|monster| monster.stand_in.iter().any(|mark| mark == field));
        let mut labels = Vec::new();
        for (field, label) in MONSTER_FIELDS {
            if is_marked(field) {
                labels.push(label.to_owned());
            }
        }

        let spells = monsters.iter().flat_map(|monster| monster.spells.iter().copied()).chain(scripted);
        for spell in spells.filter_map(|id| content.spells.get(id)).filter(|spell| !spell.stand_in.is_empty()) {
            let label = format!("{} ({})", spell.label.name, spell.stand_in.join(", "));
            if !labels.contains(&label) {
                labels.push(label);
            }
        }

        let has_stand_in_growth = |who| {
            let growth = &content.catalog.heroes[who].growth;
            Stat::ALL.iter().any(|stat| !growth[*stat].stand_in.is_empty())
        };
        if self.party.heroes.iter().any(|hero| hero.level > 1 && has_stand_in_growth(hero.who)) {
            labels.push("hero growth".to_owned());
        }
        labels
    }
}
