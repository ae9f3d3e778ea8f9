---@meta
-- Another game's rules. Experimental.
--
-- Actors, the battle and actions are `any` here, so that each function can name its own classes with `@param`.

---@class RulesetBlock: Hooks
---@field stats? string[] The names that fields, `set` and phases then accept.
---@field fractional? string[] The stats that keep thousandths.
---@field defaults? table<string, number> The stats of a creature that does not give its own.
---@field elements? string[]
---@field seats? integer How many monsters can stand at once.
---@field round_ms? integer
---@field next_actor fun(battle: any): Actor?, number? Who acts next, if anyone, and when in milliseconds.
---@field orders fun(actor: any, battle: any): table[] The legal actions.
---@field perform fun(actor: any, battle: any, action: any)
---@field auto fun(actor: any, battle: any): table? Its AI and its auto-play.
---@field can? fun(actor: any, battle: any, action: any): boolean, string?
---@field check? fun(action: any): string? What is wrong with a phase's move, asked at load.
---@field describe? fun(battle: any): string[]|string Extra lines for a status display.

---@param name string
---@return fun(block: RulesetBlock)
function ruleset(name) end

---It also takes each of the ruleset's stats.
---@class CreatureBlock
---@field ruleset string
---@field hp number
---@field mp? number
---@field name? string
---@field level? integer
---@field element? string
---@field targetable? boolean
---@field state? table

---@param key string
---@return fun(block: CreatureBlock)
function creature(key) end

---@alias Entrant string|{ creature: string, [string]: any } A creature, perhaps altered for this fight.

---@class FightBlock
---@field ruleset string
---@field name? string
---@field party Entrant[]
---@field monsters Entrant[]
---@field state? table What `battle.state` starts as.

---@param key string
---@return fun(block: FightBlock)
function fight(key) end
