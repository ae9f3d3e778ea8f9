---@meta
-- A chapter, for `bosswright playtest`.

---A stop has one of `walk`, `fight`, `rest`, `buy`, `join`, `leave` and `run`.
---@class RouteStop
---@field name? string What reports call the stop.
---@field walk? string A scene.
---@field steps? integer How far to walk.
---@field fight? string A boss, a formation, or monsters joined by commas.
---@field policy? string Who gives the orders in that fight; the boss's `intended_policy` by default.
---@field rest? true Fills HP and MP. A party that is wiped out later tries again from here.
---@field buy? table<string, integer> How many of each item or piece of gear, in this order, while the gold lasts.
---@field join? string A hero.
---@field level? integer The level at which that hero joins; the party's highest by default.
---@field leave? string A hero.
---@field run? fun(party: RouteParty) Changes the party, as a chest or a scene of the story would.

---The keys of a party file, and the campaign's `progress`.
---@class RouteParty
---@field gold integer
---@field bag table<string, integer>
---@field heroes table[]
---@field progress table

---@class RouteBlock
---@field level? integer The level at which the party sets out.
---@field party? table A list of heroes, or the keys of a party file.
---@field stops RouteStop[]

---Declares the stops of a chapter, in order.
---@param key string
---@return fun(block: RouteBlock)
function route(key) end
