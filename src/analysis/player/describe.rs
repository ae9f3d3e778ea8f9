//! A strategy in words, and as a Lua policy that plays the same.

use super::condition::{Condition, Question};
use super::strategy::{Rule, Strategy, Target};
use crate::pack::lua_text::{literal, quoted};
use crate::text::printable;

/// Goes before a policy whose rules pick out an actor.
const WEAKEST_FUNCTION: &str = "\
--- The actor with the least HP, of those that pass `test`.
---@param actors Actor[]
---@param test? fun(it: Actor): any
---@return Actor?
local function weakest(actors, test)
  local found
  for _, actor in ipairs(actors) do
    if (not test or test(actor)) and (not found or actor.hp < found.hp) then
      found = actor
    end
  end
  return found
end

";

/// Opens `on_turn` if a rule asks what auto-play would do.
const USUAL_SIDE_LINES: &str = r#"    -- Whom auto-play would aim at: the party, if it would heal.
    local usual_target = hero:auto().target
    local usual_side = type(usual_target) == "userdata" and usual_target.side

"#;

impl Strategy {
    /// A line for each rule.
    pub(crate) fn words(&self) -> Vec<String> {
        self.rules.iter().map(Rule::words).collect()
    }

    /// A script that declares the strategy as a policy.
    pub(super) fn lua(&self, policy_name: &str) -> String {
        let needs_weakest = self.rules.iter().any(Rule::needs_weakest);
        // An unused parameter would earn the script a warning from `check`.
        let parameters = if needs_weakest || self.rules.iter().any(Rule::needs_round) {
            "hero, battle"
        } else if self.has_rules() {
            "hero"
        } else {
            ""
        };

        let mut lua = String::new();
        if needs_weakest {
            lua += WEAKEST_FUNCTION;
        }
        lua += "-- The first rule that applies gives the order, and auto-play gives the rest.\n";
        lua += &format!("policy {} {{\n  on_turn = function({parameters})\n", quoted(policy_name));
        if self.rules.iter().any(Rule::needs_usual_side) {
            lua += USUAL_SIDE_LINES;
        }
        let rules: Vec<String> = self.rules.iter().map(Rule::lua).collect();
        lua += &rules.join("\n");
        lua += "  end,\n}\n";
        lua
    }
}

impl Rule {
    /// Such as `while Mist Wyrm is misted: Spirit`.
    fn words(&self) -> String {
        let conditions: Vec<String> = self.when.iter().map(Condition::words).collect();
        let when = if conditions.is_empty() { "always".to_owned() } else { conditions.join(", ") };
        let tactic = self.order.tactic.as_ref().map_or("the usual attack or spell", |tactic| &tactic.name);
        let target = match &self.order.target {
            Target::None => String::new(),
            Target::Own => " on oneself".to_owned(),
            Target::Weakest(filter) => format!(" on {}", filter.words()),
        };
        let exception = if self.heal_first { ", unless the party needs healing" } else { "" };
        format!("{when}: {tactic}{target}{exception}")
    }

    fn needs_usual_side(&self) -> bool {
        self.heal_first || self.order.tactic.is_none()
    }

    fn needs_weakest(&self) -> bool {
        matches!(self.order.target, Target::Weakest(_))
            || self.when.iter().any(|condition| matches!(condition.question, Question::Someone(_)))
    }

    fn needs_round(&self) -> bool {
        self.when.iter().any(|condition| matches!(condition.question, Question::Cycle { .. } | Question::UpToRound(_)))
    }

    /// A block of `on_turn` that returns the rule's order if the rule applies.
    fn lua(&self) -> String {
        // A line break in a banner or a name would end the comment.
        let comment = printable(&self.words()).replace('\n', " ");
        let tests = self.lua_tests();
        let opening =
            if tests.is_empty() { "do".to_owned() } else { format!("if {} then", tests.join("\n      and ")) };
        let body = self.lua_statements().join("\n      ");
        format!("    -- {comment}\n    {opening}\n      {body}\n    end\n")
    }

    fn lua_tests(&self) -> Vec<String> {
        let mut tests: Vec<String> = self.when.iter().map(Condition::lua).collect();
        if self.heal_first {
            tests.push(r#"usual_side ~= "party""#.to_owned());
        }
        if self.order.tactic.is_none() {
            tests.push(r#"usual_side == "monsters""#.to_owned());
        }
        tests
    }

    fn lua_statements(&self) -> Vec<String> {
        let order = match &self.order.tactic {
            Some(tactic) => literal(&tactic.fields.clone().into()),
            None => "hero:auto()".to_owned(),
        };
        let mut statements = vec![format!("local order = {order}")];
        let mut can_be_given = "hero:is_offered(order)";
        match &self.order.target {
            Target::None => {}
            Target::Own => statements.push("order.target = hero".to_owned()),
            Target::Weakest(filter) => {
                statements.push(format!("order.target = {}", filter.lua(true)));
                can_be_given = "order.target and hero:is_offered(order)";
            }
        }
        statements.push(format!("if {can_be_given} then return order end"));
        statements
    }
}
