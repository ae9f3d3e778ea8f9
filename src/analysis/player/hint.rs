//! The expert's order at one moment of a fight, and why.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::Expert;
use super::strategy::Decision;
use crate::battle::Aim;
use crate::engine::{Error, Fight};
use crate::script::with_plain_ids;

/// The order that the expert would give now.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hint {
    /// The id of the awaited hero.
    pub actor: String,
    /// The action table, ready to be given as an order.
    pub action: Value,
    /// The action's name, and its target's.
    pub name: String,
    /// The rule that gives it. With none, it is auto-play's order.
    pub rule: Option<String>,
    /// All the expert's rules for this fight, in order of priority.
    pub rules: Vec<String>,
}

impl Expert {
    /// The expert's strategy is the one for the fight as it began, and takes no account of edits made since.
    pub(crate) fn hint(&self, fight: &mut Fight, hero_id: &str) -> Result<Hint, Error> {
        let expertise = self.expertise(fight.game(), fight.arena.opening(), fight.arena.options())?;
        let strategy = &expertise.found.strategy;
        let hero = fight.battle.require(hero_id).map_err(Error::usage)?;
        let rules = strategy.words();
        fight.read_only_as_player(hero, |battle| {
            let Decision { action, rule_index } = strategy.decide(battle, hero)?;
            let rule = rule_index.map(|index| rules[index].clone());
            let mut name = battle.rules.pending_name(battle, hero, action);
            if let Aim::At(target) = action.aim {
                name += &format!(" on {}", battle.title(target));
            }
            let action = with_plain_ids(battle.write_action(&action).into());
            Ok(Hint { actor: hero_id.to_owned(), action, name, rule, rules })
        })
    }
}
