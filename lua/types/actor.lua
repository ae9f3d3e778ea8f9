---@meta

---@alias Side "party"|"monsters"
---@alias Element "earth"|"water"|"fire"|"wind"|"thunder"|"light"|"dark"|"neutral"|string
---@alias StatusName "venom"|"toxic"|"numb"|"sleep"|"confuse"|"rot"|"curse"|"stone"|string
---@alias HitKind "attack"|"spell"|"item"|"status"|"script"
---@alias Name string|integer A pack's key, a retail name or a retail id.
---@alias Stat number|{ mul: number } A new value, or a factor on the present one.

---A hero or a monster. Its fields are read-only and always current; change it with its methods.
---
---For a ruleset's own stats, extend it: `@class Soldier: Actor`, with a `@field` for each.
---@class (exact) Actor
---@field id string Unique in the fight: `vahn`, `imp`, `imp#2`.
---@field key string The id without its `#2`.
---@field name string
---@field side Side
---@field fights_for Side Equal to `side`, unless the actor is charmed.
---@field gear string[] The names of what the actor wears.
---@field guarding boolean Whether the actor guards, which in Legaia is the Spirit stance.
---@field level integer
---@field hp integer
---@field max_hp integer
---@field mp integer
---@field max_mp integer
---@field alive boolean Still standing in the fight.
---@field targetable boolean Whether foes may aim at the actor.
---@field element Element?
---@field phase integer From 1, or 0 before the first phase begins.
---@field phase_name string?
---@field charging boolean Whether the actor spent its last turn announcing an action.
---@field last_action string? The name of its last action, reactions aside.
---@field labels table<string, string> A copy of what `label` has put on the actor.
---@field statuses StatusName[]
---@field state table Yours to fill, for this fight.
---@field order table? The action that the actor has been ordered to take.
---@field skills string[] Under a Lua ruleset: the skills that the actor knows.
---@field data table Under a Lua ruleset: yours to fill, and saved with a hero.
---@field ap integer Arts points.
---@field attack integer
---@field udf integer Defence against high blows.
---@field ldf integer Defence against low blows.
---@field agility integer
---@field speed integer
---@field intelligence integer
local Actor = {}

---@class HealOptions
---@field source? Actor
---@field element? Element A label for hooks; it does not scale the amount.
---@field kind? HitKind `script` by default.
---@field status? string The status that `sim` counts as the cause. A status's own hooks may leave this out.

---@class DamageOptions: HealOptions
---@field raw? boolean Skip `before_damage`.

---Takes HP, with no roll and no defence.
---@param amount number Rounded down.
---@param options? DamageOptions
---@return integer lost
function Actor:damage(amount, options) end

---@class StrikeOptions
---@field kind? "attack"|"spell" `attack` by default.
---@field power? number An attack's multiplier in sixteenths, 20 by default; or a spell's power, 48 by default.
---@field element? Element The striker's own by default.

---Deals a blow by the game's own formula: stats, defences, guards and affinity all count.
---@param target Actor
---@param options? StrikeOptions
---@return integer lost
function Actor:strike(target, options) end

---Restores a standing actor's HP.
---@param amount number Rounded down.
---@param options? HealOptions
---@return integer gained
function Actor:heal(amount, options) end

---Stands a fallen actor up.
---@param hp? number|{ hp: number } Full HP by default.
---@return boolean revived False if the actor is not down, or no seat is free.
function Actor:revive(hp) end

---Adds a line to what `:why` shows of the next hit on this actor. The parts are joined.
---@param ... string|number
function Actor:explain(...) end

---Leaves the fight without falling.
---@return boolean left
function Actor:flee() end

---@class StatChanges
---@field hp? Stat
---@field max_hp? Stat
---@field mp? Stat
---@field max_mp? Stat
---@field ap? Stat
---@field attack? Stat
---@field defence? Stat Both `udf` and `ldf`.
---@field udf? Stat
---@field ldf? Stat
---@field agility? Stat
---@field speed? Stat
---@field intelligence? Stat
---@field element? Element|integer
---@field targetable? boolean

---@class Changes: StatChanges
---@field name? string
---@field fights_for? Side Charms the actor, or ends the charm.
---@field state? table Keys to write into `state`.

---Changes the actor for this fight.
---@param changes Changes
---@return false? refused False if `changes` sets `hp` on an actor that is out of the fight.
function Actor:set(changes) end

---Shows a lasting note beside the actor, such as a countdown.
---@param key string
---@param text? string|number Nil removes the note.
function Actor:label(key, text) end

---@param name StatusName
---@return boolean
function Actor:has_status(name) end

---@param name StatusName
---@return { name: string, rounds: integer?, stacks: integer? }? status Nil if the actor lacks the status.
function Actor:status(name) end

---Gives a status, or renews its rounds.
---@param name StatusName
---@param rounds? integer|{ rounds: integer } The status's own by default.
---@return boolean holds
function Actor:add_status(name, rounds) end

---@param name StatusName
---@return boolean held
function Actor:remove_status(name) end

---Takes an action when the one in progress ends, without spending a turn.
---In `on_lethal` or `on_down`, the action is a last attack.
---@param action Action
---@return boolean will_act False if the actor is in no state to act.
function Actor:react(action) end

---Spends a turn, and returns on the next. Legal only in the actor's own `timeline`.
---@param action Action
function Actor:act(action) end

---Gives the actor an extra turn, before anyone else's next.
---@return boolean added
function Actor:add_turn() end

---Breaks the actor's charge and drops its order.
---@return boolean stopped
function Actor:interrupt() end

---Begins a phase at once, even an earlier one.
---@param phase string|integer A name, or a number from 1.
---@return boolean entered False if the actor is out of the fight.
function Actor:enter_phase(phase) end

---@return Order[] orders What the actor may legally do now.
function Actor:orders() end

---@param action Action
---@return boolean ok
---@return string? why
function Actor:can(action) end

---Whether a person could choose this action now: the action is legal, and the game lists it.
---@param action Action
---@return boolean
function Actor:is_offered(action) end

---Whether another hero has been ordered to take this action, at any target.
---@param action Action
---@return boolean
function Actor:is_claimed(action) end

---@param options? { without: string[]? } The names or kinds of orders that auto-play is to do without.
---@return Action order What auto-play would have this hero do now.
function Actor:auto(options) end

---@param options? { without: string[]? } As for `auto`.
---@return Action? order How auto-play would have this hero revive, heal or cure now, if it sees a need.
function Actor:care(options) end

---Whether a banner with this text, or a cue of this kind, has been shown since this hero's last order.
---@param cue string
---@return boolean
function Actor:saw(cue) end

---Teaches a hero an art or a spell, for good.
---@param name Name
---@return boolean learnt False if the hero knew it already.
function Actor:learn(name) end

---Raises a hero's stats, for good.
---@param gains table<string, number>
---@overload fun(self: Actor, stat: string, amount: number)
function Actor:grow(gains) end
