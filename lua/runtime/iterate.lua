-- Table iteration in sorted key order, so that neither addresses nor a table's history can show through.

local host = require "host"

local raw_next = next

local iterate = {}

-- Keys sort by kind first, in this order. An object is a table, a function or a coroutine.
local NUMBER = 1
local TEXT = 2
local BOOLEAN = 3
local HANDLE = 4
local OBJECT = 5
-- By the name of a type. Objects are left out.
local KINDS = { number = NUMBER, string = TEXT, boolean = BOOLEAN, userdata = HANDLE }

-- The loader's mark on a table, and the runtime's on a hit.
local HIDDEN_KEYS = { __site = true, __action_id = true }

-- A sort takes no steps of its own, so it is charged for, unless it is short.
local STEPS_PER_SORTED_KEY = 8
local KEYS_SORTED_FREE = 8

-- In a table with more keys than this, `next(subject)` searches for the first key and does not sort.
local MOST_KEYS_SORTED_FOR_NEXT = 64
local KEYS_SEARCHED_PER_STEP = 32

local NO_ORDER = "a table with a table, function or coroutine as a key has no stable order to iterate in; "
  .. "use strings, numbers or actors as keys"

---@param object table|function|thread
---@return number
local function creation_rank(object)
  local rank = host.creation_rank(object)
  if not rank then
    error(NO_ORDER, 0)
  end
  return rank
end

---@param left any
---@param right any
---@return boolean
local function precedes(left, right)
  local kind = KINDS[type(left)] or OBJECT
  local right_kind = KINDS[type(right)] or OBJECT
  if kind ~= right_kind then
    return kind < right_kind
  elseif kind == OBJECT then
    return not rawequal(left, right) and creation_rank(left) < creation_rank(right)
  elseif kind == HANDLE then
    return host.handle_rank(left) < host.handle_rank(right)
  elseif kind == BOOLEAN then
    return right and not left
  end
  return left < right
end

-- A number or a text that sorts among its kind as `key` does.
---@param key any
---@param kind integer
---@return number|string
local function sort_value(key, kind)
  if kind == OBJECT then
    return creation_rank(key)
  elseif kind == HANDLE then
    return host.handle_rank(key)
  elseif kind == BOOLEAN then
    return key and 1 or 0
  end
  return key
end

-- With an object among them, all keys arrive in an order that depends on addresses. A sort by `precedes` would take a
-- number of steps that showed that order, so each kind is sorted by plain values.
---@param keys any[]
---@return any[]
local function sorted_with_objects(keys)
  local keys_by_kind = { {}, {}, {}, {}, {} }
  for _, key in ipairs(keys) do
    table.insert(keys_by_kind[KINDS[type(key)] or OBJECT], key)
  end
  host.charge(#keys * STEPS_PER_SORTED_KEY)
  local sorted = {}
  for kind, keys_of_kind in ipairs(keys_by_kind) do
    local values = {}
    local keys_by_value = {}
    for index, key in ipairs(keys_of_kind) do
      -- A lone key needs no rank, and a lone object may have none.
      local value = #keys_of_kind == 1 and 0 or sort_value(key, kind)
      values[index] = value
      keys_by_value[value] = key
    end
    table.sort(values)
    for _, value in ipairs(values) do
      table.insert(sorted, keys_by_value[value])
    end
  end
  return sorted
end

-- The loop has no early end, or its number of steps would show where an object's address had put the key.
---@param subject table
---@return boolean
function iterate.has_object_key(subject)
  local found = false
  for key in raw_next, subject do
    if not KINDS[type(key)] then
      found = true
    end
  end
  return found
end

---@param subject table
---@return any[]
local function sorted_keys(subject)
  if type(subject) ~= "table" then
    error("expected a table to iterate over, got " .. type(subject), 0)
  end
  local keys = {}
  local count = 0
  local is_list = true
  -- The kind that all the keys so far have, or `false` if they differ.
  local only_kind = nil
  local has_object = false
  for key in raw_next, subject do
    if not HIDDEN_KEYS[key] then
      local kind = KINDS[type(key)] or OBJECT
      count = count + 1
      keys[count] = key
      is_list = is_list and key == count
      has_object = has_object or kind == OBJECT
      if count == 1 then
        only_kind = kind
      elseif kind ~= only_kind then
        only_kind = false
      end
    end
  end
  if is_list then
    return keys
  elseif has_object then
    return sorted_with_objects(keys)
  elseif only_kind == TEXT or only_kind == NUMBER then
    if count > KEYS_SORTED_FREE then
      host.charge(count * STEPS_PER_SORTED_KEY)
    end
    table.sort(keys)
  else
    table.sort(keys, precedes)
  end
  return keys
end

local function walk_nothing()
  return nil
end

-- A function that gives the next key and value of `subject` on each call. It passes over keys that have been removed.
---@param subject table
---@return fun(): any, any
local function walker(subject)
  if type(subject) == "table" and raw_next(subject) == nil then
    return walk_nothing
  end
  local keys = sorted_keys(subject)
  local position = 0
  return function()
    while position < #keys do
      position = position + 1
      local value = rawget(subject, keys[position])
      if value ~= nil then
        return keys[position], value
      end
    end
    return nil
  end
end

iterate.walker = walker

-- The walk that `next` last advanced, so that a plain loop of `next` sorts only once.
local last_subject
local last_key
local last_walker

function iterate.forget()
  last_subject = nil
  last_key = nil
  last_walker = nil
end

---@param subject table
---@param key any
---@return any, any
function iterate.next(subject, key)
  if key == nil and type(subject) == "table" then
    local least, count = host.least_key(subject)
    if count > MOST_KEYS_SORTED_FOR_NEXT and least ~= nil and not HIDDEN_KEYS[least] then
      host.charge(math.floor(count / KEYS_SEARCHED_PER_STEP))
      iterate.forget()
      return least, rawget(subject, least)
    end
  end
  local continues_walk = key ~= nil and rawequal(subject, last_subject) and rawequal(key, last_key)
  if not continues_walk then
    last_walker = walker(subject)
    last_subject = subject
  end
  local next_key, value = last_walker()
  if not continues_walk and key ~= nil then
    -- The walk has begun again, so it passes every key up to `key`.
    while next_key ~= nil and not precedes(key, next_key) do
      next_key, value = last_walker()
    end
  end
  last_key = next_key
  if next_key == nil then
    return nil
  end
  return next_key, value
end

---@param subject table
---@return function, table
function iterate.pairs(subject)
  return walker(subject), subject
end

-- The compiler passes what follows `in` in every `for` loop through this, because Luau would iterate a bare table
-- in the order of addresses.
---@param source any
---@param state any
---@param control any
---@return any, any, any
function iterate.loop(source, state, control)
  if source == iterate.next and control == nil then
    return walker(state)
  elseif type(source) ~= "table" then
    return source, state, control
  end
  local metatable = getmetatable(source)
  if type(metatable) == "table" then
    local custom_iterator = rawget(metatable, "__iter")
    if custom_iterator then
      return iterate.loop(custom_iterator(source))
    elseif rawget(metatable, "__call") then
      return function(...) return source(...) end, state, control
    end
  end
  return walker(source)
end

return iterate
