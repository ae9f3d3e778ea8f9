//! The expert's order at one moment of a fight, and why.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::Expert;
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
    /// The strategy is the one for the fight from its start, so it knows nothing of edits made since.
    pub(crate) fn hint(&self, fight: &mut Fight, hero: &str) -> Result<Hint, Error> {
        let strategy = self.strategy(fight.game(), fight.arena.opening(), fight.arena.options())?;
        let (actor, rules) = (fight.battle.require(hero).map_err(Error::usage)?, strategy.words());
        fight.read_only_as_player(actor, |battle| {
            let decision = strategy.decide(battle, actor)?;
            let action = decision.map_or_else(|| battle.usual_order(actor), |(action, _)| Ok(action))?;
            let target =
                if let Aim::At(target) = action.aim { format!(" on {}", battle.title(target)) } else { String::new() };
            Ok(Hint {
                actor: hero.to_owned(),
                action: with_plain_ids(battle.write_action(&action).into()),
                name: battle.rules.pending_name(battle, actor, action) + &target,
                rule: decision.map(|(_, place)| rules[place].clone()),
                rules,
            })
        })
    }
}
