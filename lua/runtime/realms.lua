-- A realm is one run of the packs' files. The fight has one. Whatever only reads the fight (a policy, a status display)
-- has another, and so shares no file locals with the fight.

---@class Realm
---@field has_run boolean Whether any file has run since the realm was emptied.
---@field results table<integer, any> By unit, what the file returned.
---@field declared table<integer|false, Declarations> By unit.
---@field callbacks table<integer, function> By id, the callbacks that have been looked up.
---@field stand_ins table<integer, table<string, table>> By pack.

---@return Realm
local function new_realm()
  return { has_run = false, results = {}, declared = {}, callbacks = {}, stand_ins = {} }
end

local realms = { playing = new_realm(), read_only = new_realm() }
realms.current = realms.playing

-- The tables are cleared rather than replaced, so that the next fight need not grow them again.
---@param realm Realm
local function empty(realm)
  if realm.has_run then
    realm.has_run = false
    table.clear(realm.results)
    table.clear(realm.declared)
    table.clear(realm.callbacks)
  end
  table.clear(realm.stand_ins)
end

function realms.reset()
  empty(realms.playing)
  empty(realms.read_only)
  realms.current = realms.playing
end

return realms
