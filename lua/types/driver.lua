---@meta
-- For files in tests/, set-up files and the prompt.

---A fight, driven from outside.
---@class (exact) Fight
---@field battle Battle
---@field outcome Outcome? Nil until the fight ends.
---@field round integer
---@field seed integer
---@field storage table A read-only copy of the pack's `storage`.
local Fight = {}

---@param id string
---@return Actor actor Nil if no such actor has arrived.
function Fight:actor(id) end

---@param filter? table Fields that must match, such as `{ event = "damage", actor = "vahn" }`.
---@return table[] events
function Fight:events(filter) end

---Gives a hero its order for this round. Heroes with none are auto-played.
---@param hero Actor|string
---@param action Action
function Fight:order(hero, action) end

---Plays `rounds` rounds and then `steps` turns. With neither, plays to the end.
---@param length? { rounds: integer?, steps: integer? }
---@return Outcome?
function Fight:play(length) end

---@class StartOptions
---@field level? integer By default, a level that suits the fight.
---@field seed? integer 1 by default.
---@field round? integer The round to stop at: 1 by default, and 0 for before the first, where a set-up file runs.
---@field party? string[]|table Heroes' names, or the keys of a party file.
---@field policy? string
---@field storage? table What the pack's `storage` starts as.

---Opens a fight, and stops where the first orders are due.
---@param name string A boss, a formation, or monsters joined by commas.
---@param options? StartOptions
---@return Fight
function start(name, options) end

---@param name string
---@param body fun()
function test(name, body) end

---Fails unless the two are equal. Tables compare by content.
---@param actual any
---@param wanted any
---@param note? string Begins the failure's message.
function expect(actual, wanted, note) end
