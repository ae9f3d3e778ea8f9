---@meta

---@alias Outcome "victory"|"defeat"|"escape"|"stalemate"
---@alias TargetRule "random"|"lowest_hp"|"highest_attack"|"healer"
---@alias Target Actor|TargetRule|fun(self: Actor, battle: Battle): Actor|TargetRule|nil
---@alias Line string|{ text: string } A key of `dialog.toml`, or the words themselves.

---The fight in progress. For a ruleset's own stats, extend it and narrow `party` and `monsters`.
---@class (exact) Battle
---@field round integer From 1; 0 while the line-up arrives.
---@field wave integer
---@field time integer Milliseconds, under a ruleset that keeps a clock.
---@field outcome Outcome? Nil until the fight ends.
---@field party Actor[] The standing heroes, in seat order.
---@field monsters Actor[] The standing monsters, in seat order.
---@field bag { item: string, count: integer }[] What the party holds.
---@field state table Shared by all scripts, for this fight.
local Battle = {}

---@param id string
---@return Actor? actor Standing or not; nil if no such actor has arrived.
function Battle:actor(id) end

---Everyone who has arrived and matches, the fallen too.
---@param filter? { side: Side?, key: string?, alive: boolean? }
---@return Actor[]
function Battle:actors(filter) end

---@param rule TargetRule
---@param side? Side `party` by default.
---@return Actor? actor Nil if nobody there can be targeted.
function Battle:pick(rule, side) end

---@class Spell
---@field id Name
---@field name string
---@field mp integer
---@field target "one_enemy"|"all_enemies"|"one_ally"|"all_allies"|"self"
---@field element Element?
---@field power integer

---@param name Name
---@return Spell
function Battle:spell(name) end

---Draws from the fight's own dice, which moves every later roll. `math.random` does not.
---@param n integer
---@return integer face From 0 to n - 1.
function Battle:roll(n) end

---Seats a monster at once.
---@param monster Name
---@return Actor? arrival Nil if no seat is free.
function Battle:summon(monster) end

---Shows a banner.
---@param line Line
function Battle:say(line) end

---Puts items in the party's bag.
---@param item Name
---@param count? integer 1 by default.
---@return integer|false added False if none fitted.
function Battle:give(item, count) end

---Takes items out of the party's bag.
---@param item Name
---@param count? integer At most this many; 1 by default.
---@return integer|false taken False if there was none.
function Battle:take(item, count) end

---@param item Name
---@return integer held
function Battle:count(item) end

---@return Actor[] waiting Those whose turn this round is still to come, the next first.
function Battle:upcoming() end

---How many rounds ago a cue was last shown, or a monster last took an action.
---@param name string A banner's text, a cue's kind, or an action's name.
---@return integer? rounds 0 for this round, and nil for never.
function Battle:rounds_since(name) end

---Ends the fight when the action in progress has ended.
---@param outcome Outcome
---@return boolean holds False if the fight was already decided otherwise.
function Battle:finish(outcome) end

---Records an event: a cue for the host, or a kind of your own.
---@param kind "flash"|"tint"|"music"|"sound"|string
---@param fields? table
function Battle:emit(kind, fields) end

---Something to spend a turn on. Write one of `attack`, `spell`, `move`, `wait`, `arts`, `item`, `spirit` and `escape`.
---@class Action
---@field attack? integer|true|string A monster's swing, from 0; `true` lets the rules choose.
---@field hits? integer With `attack`: 1 to 8.
---@field spell? Name
---@field ignore_mp? boolean With `spell`: a monster casts for free.
---@field move? string The name of a `move` block.
---@field wait? boolean
---@field arts? string A hero's arrows, such as `"UDU"`, or the name of an art.
---@field item? Name
---@field skill? string In a JRPG, a skill's key.
---@field guard? boolean In a JRPG.
---@field spirit? boolean
---@field escape? boolean
---@field target? Target
---@field charge? boolean Spend a turn announcing it first.
---@field charge_line? Line

---An action as a hook is shown it.
---@class AimedAction: Action
---@field kind "attack"|"spell"|"item"|"spirit"|"escape"|"move"|"wait"|"charge"|string
---@field name string
---@field actor Actor
---@field target Actor? Set when the action is aimed at one actor.
---@field targets Actor[]
---@field arts_used string[]
---@field reaction boolean Whether the action came from `react`.

---A legal action, as `orders` lists it.
---@class Order: Action
---@field kind string
---@field name string
---@field cost integer AP for arts, MP for spells.
---@field targets Actor[] Whom the action may be aimed at.

---HP on its way to or from an actor.
---@class (exact) Hit
---@field source Actor? Nil for poison.
---@field target Actor
---@field amount integer
---@field lost integer? The HP really lost, without overkill. Only `on_damage` and `on_dealt` have it.
---@field element Element?
---@field kind HitKind
---@field action AimedAction? The action in progress, if there is one.

---@class Spoils
---@field exp number Each survivor's share.
---@field gold number
---@field items Name[] One entry for each piece.
