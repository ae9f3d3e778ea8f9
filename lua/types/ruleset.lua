---@meta
-- Another game's rules.
--
-- Actors, the battle and actions are `any` here, so that each function can name its own classes with `@param`.

---@class RulesetBlock: Hooks
---@field stats? string[] The names that fields, `set` and phases then accept.
---@field fractional? string[] The stats that keep thousandths.
---@field pools? string[] The stats that a display shows beside HP and MP.
---@field defaults? table<string, number> The stats of a creature that does not give its own.
---@field elements? string[]
---@field seats? integer How many monsters can stand at once.
---@field round_ms? integer
---@field orders_at? "turn"|"round_start" When heroes are asked.
---@field actions? ActionEntry[] Every action that the game has.
---@field strict? boolean Only what `orders` lists is legal.
---@field target_rules? { highest_attack: string?, healer: string|string[]|nil } A stat; a stat or the healing skills.
---@field guard? string The status that makes `actor.guarding` true.
---@field fallen? string The status that a hero has while it is down.
---@field party? Entrant[] The heroes of a new campaign.
---@field bag? table<string, integer>
---@field items? string[] The names that the bag accepts.
---@field skills? string[] The names that can be learned.
---@field gear? table<string, { slot: string?, stats: table<string, number>? }>
---@field prices? table<string, integer> What each item or piece of gear costs in a route's `buy`.
---@field exp_curve? number[] The total EXP that reaches each level from 2 on.
---@field next_actor fun(battle: any): Actor?, number? Who acts next, if anyone, and when in milliseconds.
---@field orders fun(actor: any, battle: any): table[] The legal actions.
---@field perform fun(actor: any, battle: any, action: any): any `"failed"` if the actor could not take the action.
---@field auto fun(actor: any, battle: any): table? The monsters' AI and the heroes' auto-play.
---@field can? fun(actor: any, battle: any, action: any): boolean, string?
---@field check? fun(action: any): string? What is wrong with a phase's move, asked at load.
---@field describe? fun(battle: any): string[]|string Extra lines for a status display.
---@field describe_order? fun(actor: any, battle: any, action: any): OrderDetails? What a menu shows beside an order.
---@field describe_map? fun(battle: any): MapDetails? What a map shows beside the actors.
---@field strike? fun(actor: any, battle: any, blow: Blow): number Deals `actor:strike`, and gives the HP lost.
---@field upcoming? fun(battle: any): Actor[] Whose turns are to come, in order.

---@class OrderDetails
---@field cost? string With its unit, such as `"2 rage"`.
---@field count? integer How many more times the order can be given.
---@field note? string A warning.
---@field area? { takes_point: boolean?, radius: number?, width: number?, overshoot: number? } The ground covered.

---@class MapDetails
---@field margin? number How much ground to show around the actors.
---@field marks? { name: string, x: number, y: number, radius: number? }[] The things on the ground.

---An entry also has the key that says what to do, such as `skill = "fire"`.
---@class ActionEntry
---@field kind? string
---@field name? string
---@field reach? "one_enemy"|"all_enemies"|"one_ally"|"all_allies"|"self"
---@field fallen? boolean The action reaches the fallen, and not those who stand.
---@field either_side? boolean An order may aim the action at the other side too.
---@field field? boolean `false`: the action cannot be taken between fights.
---@field options? string[] The other keys that its action table may have.
---@field [string] any

---@class Blow
---@field target Actor
---@field kind "attack"|"spell"
---@field power? integer
---@field element? string

---Declares the rules of a game.
---@param name string
---@return fun(block: RulesetBlock)
function ruleset(name) end

---A creature also takes each of the ruleset's stats.
---@class CreatureBlock
---@field ruleset string
---@field hp number
---@field mp? number
---@field name? string
---@field level? integer
---@field element? string
---@field targetable? boolean
---@field state? table
---@field data? table What the actor's `data` starts as.
---@field growth? table<string, number|number[]> What each level from 2 on adds to `hp`, `mp` or a stat.
---@field skills? string[]|table<string, integer> A list of skills, or the level at which each is learned.
---@field gear? string[]|table<string, integer> What it wears, or the level from which a new hero wears each piece.
---@field wears? string[] The types and keys of the gear that it may wear; any by default.

---Declares a hero or a monster of a ruleset.
---@param key string
---@return fun(block: CreatureBlock)
function creature(key) end

---@alias Entrant string|{ creature: string, [string]: any } A creature, perhaps altered for this fight.

---@class FightBlock
---@field ruleset string
---@field name? string
---@field party? Entrant[] The ruleset's by default.
---@field monsters Entrant[]
---@field waves? Entrant[][] Each comes once the field is clear.
---@field state? table What `battle.state` starts as.

---Declares a fight under a ruleset.
---@param key string
---@return fun(block: FightBlock)
function fight(key) end

---@class SceneBlock
---@field ruleset string
---@field steps integer[] The fewest and the most steps between two fights.
---@field encounters { fight: string, weight: integer? }[] Each is a fight's key, or creatures' keys joined by commas.
---@field level? integer The level of a new party.

---Declares a place where fights come at random.
---@param key string
---@return fun(block: SceneBlock)
function scene(key) end

---Reports a fault where a table's key was written.
---@alias Refuse fun(subject: table, key: string?, message: string)
---Gives the message for a name that is not among `known`, with the nearest one.
---@alias Unknown fun(noun: string, name: any, known: string[]): string

---Runs `body` as the pack loads, and not again for each fight. It may declare creatures, fights and scenes.
---@param body fun(refuse: Refuse, unknown: Unknown)
function at_load(body) end
