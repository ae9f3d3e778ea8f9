//! A strategy in words, and as a Lua policy that plays the same.

use super::{Advice, Banned, Condition, Order, Preference, Question, Rule, Strategy, Target};
use crate::pack::lua_text::{literal, quoted};
use crate::text::{listed, printable};

/// Goes before a policy whose rules test actors.
const MATCHING_FUNCTION: &str = "\
---@param actors Actor[]
---@param test fun(actor: Actor): any
---@return Actor[]
local function matching(actors, test)
  local found = {}
  for _, actor in ipairs(actors) do
    if test(actor) then table.insert(found, actor) end
  end
  return found
end

";

/// Goes before a policy whose rules pick a target, once for each [`Preference`] that they use.
const PREFERENCE_FUNCTION: &str = "\
---@param actors Actor[]
---@return Actor?
local function NAME(actors)
  local found, lowest
  for _, actor in ipairs(actors) do
    local rank = RANK
    if not found or rank < lowest then
      found, lowest = actor, rank
    end
  end
  return found
end

";

impl Strategy {
    /// A line for each rule.
    pub(crate) fn words(&self) -> Vec<String> {
        self.rules.iter().map(Rule::words).collect()
    }

    /// A script that declares the strategy as a policy.
    pub(crate) fn lua(&self, policy_name: &str) -> String {
        let has_bans = self.ban_count() > 0;
        let auto_options = if has_bans { "{ without = avoided }" } else { "" };
        let mut blocks: Vec<String> = self.rules.iter().map(|rule| rule.lua(auto_options)).collect();
        if has_bans {
            blocks.insert(0, "    -- The orders that auto-play is to do without.\n    local avoided = {}\n".to_owned());
            blocks.push(format!("    return hero:auto({auto_options})\n"));
        }

        // An unused function or parameter would earn the script a warning from `check`.
        let mut lua = String::new();
        if self.rules.iter().any(Rule::tests_actors) {
            lua += MATCHING_FUNCTION;
        }
        for preference in [Preference::LeastHp, Preference::MostHp, Preference::MostHurt] {
            if self.targets().any(|target| matches!(target, Target::Pick(_, used) if *used == preference)) {
                let (name, rank) = preference.lua();
                lua += &PREFERENCE_FUNCTION.replace("NAME", name).replace("RANK", rank);
            }
        }
        let parameters = if self.rules.iter().any(Rule::reads_battle) {
            "hero, battle"
        } else if self.has_rules() {
            "hero"
        } else {
            ""
        };
        lua += "-- The first rule that applies gives the order, and auto-play gives the rest.\n";
        lua + &format!(
            "policy {} {{\n  on_turn = function({parameters})\n{}  end,\n}}\n",
            quoted(policy_name),
            blocks.join("\n")
        )
    }

    fn targets(&self) -> impl Iterator<Item = &Target> {
        self.rules.iter().filter_map(Rule::order).map(|order| &order.target)
    }
}

impl Banned {
    pub(crate) fn words(&self) -> String {
        match self {
            Banned::Name(name) => name.to_string(),
            Banned::Kind(kind) => format!("any {kind}"),
        }
    }
}

impl Order {
    fn words(&self) -> String {
        let tactic = self.tactic.as_ref().map_or("the usual attack or spell", |tactic| &tactic.name);
        let by_one = if self.is_for_one_hero { ", by one hero a round" } else { "" };
        let exception = if self.heal_first { ", unless auto-play would heal" } else { "" };
        format!("{tactic}{}{by_one}{exception}", self.target.words())
    }

    /// Statements that return the order if it can be given. `auto_options` is the argument of auto-play's methods.
    fn lua(&self, auto_options: &str) -> Vec<String> {
        let mut statements = Vec::new();
        let mut tests = Vec::new();
        if let Some(tactic) = &self.tactic {
            statements.push(format!("local order = {}", literal(&tactic.fields.clone().into())));
        } else {
            statements.push(format!("local order = hero:auto({auto_options})"));
            statements.push(
                r#"local is_at_an_enemy = type(order.target) == "userdata" and order.target.side == "monsters""#
                    .to_owned(),
            );
            tests.push("is_at_an_enemy".to_owned());
        }
        if let Some(target) = self.target.lua() {
            statements.push(format!("order.target = {target}"));
            tests.push("order.target".to_owned());
        }
        if self.is_for_one_hero {
            tests.push("not hero:is_claimed(order)".to_owned());
        }
        if self.heal_first {
            tests.push(format!("not hero:care({auto_options})"));
        }
        tests.push("hero:is_offered(order)".to_owned());
        statements.push(format!("if {} then return order end", tests.join(" and ")));
        statements
    }
}

impl Rule {
    /// Such as `while Mist Wyrm is misted: Spirit`.
    fn words(&self) -> String {
        let when = self.when.iter().map(Condition::words).collect::<Vec<_>>().join(", ");
        match &self.advice {
            Advice::Give(order) if when.is_empty() => format!("always: {}", order.words()),
            Advice::Give(order) => format!("{when}: {}", order.words()),
            Advice::Avoid(banned) => {
                let orders = listed(banned.iter().map(Banned::words), "or");
                if when.is_empty() { format!("never use {orders}") } else { format!("{when}: do not use {orders}") }
            }
        }
    }

    fn tests_actors(&self) -> bool {
        let asked = self.when.iter().filter_map(|condition| match &condition.question {
            Question::Someone(filter) | Question::Several(filter) => Some(filter.lua(false)),
            _ => None,
        });
        let aimed_at = self.order().and_then(|order| order.target.filter()).map(|filter| filter.lua(true));
        asked.chain(aimed_at).any(|actors| actors.starts_with("matching"))
    }

    fn reads_battle(&self) -> bool {
        let is_about_hero = |condition: &Condition| {
            matches!(condition.question, Question::Hero(_) | Question::Own(_) | Question::Saw(_))
        };
        let picks_a_target = self.order().is_some_and(|order| !matches!(order.target, Target::None | Target::Own));
        picks_a_target || !self.when.iter().all(is_about_hero)
    }

    /// A block of `on_turn` that follows the rule.
    fn lua(&self, auto_options: &str) -> String {
        // A line break in a banner or a name would end the comment.
        let comment = printable(&self.words()).replace('\n', " ");
        let tests: Vec<String> = self.when.iter().map(Condition::lua).collect();
        let opening =
            if tests.is_empty() { "do".to_owned() } else { format!("if {} then", tests.join("\n      and ")) };
        let statements = match &self.advice {
            Advice::Give(order) => order.lua(auto_options),
            Advice::Avoid(banned) => {
                banned.iter().map(|ban| format!("table.insert(avoided, {})", quoted(ban.word()))).collect()
            }
        };
        format!("    -- {comment}\n    {opening}\n      {}\n    end\n", statements.join("\n      "))
    }
}
