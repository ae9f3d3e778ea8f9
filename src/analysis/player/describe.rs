//! A strategy in words, and as a Lua policy that plays the same.

use std::fmt::Write;

use super::condition::{Condition, Question};
use super::strategy::{Rule, Strategy, Target};
use crate::pack::lua_text::{literal, quoted};
use crate::text::printable;

const WEAKEST: &str = "\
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

impl Rule {
    pub(super) fn words(&self) -> String {
        let when = Vec::from_iter(self.when.iter().map(Condition::words)).join(", ");
        let target = match &self.order.target {
            Target::None => String::new(),
            Target::Own => " on oneself".to_owned(),
            Target::Weakest(filter) => format!(" on {}", filter.words()),
        };
        let name = self.order.tactic.as_ref().map_or("the usual attack or spell", |tactic| &tactic.name);
        let care = if self.heal_first { ", unless the party needs healing" } else { "" };
        format!("{}: {name}{target}{care}", if when.is_empty() { "always" } else { &when })
    }

    fn needs_usual(&self) -> bool {
        self.heal_first || self.order.tactic.is_none()
    }

    fn needs_weakest(&self) -> bool {
        matches!(self.order.target, Target::Weakest(_))
            || self.when.iter().any(|condition| matches!(condition.question, Question::Someone(_)))
    }

    fn lua(&self) -> String {
        let mut tests = Vec::from_iter(self.when.iter().map(Condition::lua));
        tests.extend(self.heal_first.then(|| "usual_side ~= \"party\"".to_owned()));
        tests.extend(self.order.tactic.is_none().then(|| "usual_side == \"monsters\"".to_owned()));
        let table = self.order.tactic.as_ref().map(|tactic| literal(&tactic.fields.clone().into()));
        let mut body = vec![format!("local order = {}", table.as_deref().unwrap_or("hero:auto()"))];
        let aimed = match &self.order.target {
            Target::None => None,
            Target::Own => Some("hero".to_owned()),
            Target::Weakest(filter) => Some(filter.lua(true)),
        };
        body.extend(aimed.iter().map(|target| format!("order.target = {target}")));
        let found = if matches!(self.order.target, Target::Weakest(_)) { "order.target and " } else { "" };
        body.push(format!("if {found}hero:is_offered(order) then return order end"));
        let head = if tests.is_empty() { "do".to_owned() } else { format!("if {} then", tests.join("\n      and ")) };
        // A line break in a banner or a name would end the comment.
        let comment = printable(&self.words()).replace('\n', " ");
        format!("    -- {comment}\n    {head}\n      {}\n    end\n", body.join("\n      "))
    }
}

impl Strategy {
    pub(crate) fn words(&self) -> Vec<String> {
        self.rules.iter().map(Rule::words).collect()
    }

    /// A script that declares the strategy as a policy.
    pub(super) fn lua(&self, policy_name: &str) -> String {
        let mut lua = if self.rules.iter().any(Rule::needs_weakest) { WEAKEST.to_owned() } else { String::new() };
        let rules = Vec::from_iter(self.rules.iter().map(Rule::lua)).join("\n");
        let parameters = match self.rules.iter().any(|rule| rule.needs_weakest() || rule.when.iter().any(is_on_rounds))
        {
            true => "hero, battle",
            false if self.rules.is_empty() => "",
            false => "hero",
        };
        lua += "-- The first rule that applies gives the order, and auto-play gives the rest.\n";
        _ = writeln!(lua, "policy {} {{\n  on_turn = function({parameters})", quoted(policy_name));
        if self.rules.iter().any(Rule::needs_usual) {
            lua += "    -- Whom auto-play would aim at: the party, if it would heal.\n";
            lua += "    local usual_target = hero:auto().target\n";
            lua += "    local usual_side = type(usual_target) == \"userdata\" and usual_target.side\n\n";
        }
        lua + &rules + "  end,\n}\n"
    }
}

fn is_on_rounds(condition: &Condition) -> bool {
    matches!(condition.question, Question::Cycle { .. } | Question::UpToRound(_))
}
