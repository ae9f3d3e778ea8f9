-- Table iteration in sorted key order, so that neither addresses nor a table's history can show through.

local host = require "host"

local raw_next, type, sort = next, type, table.sort

local iterate = {}

-- An object is a table, a function or a coroutine.
local NUMBER, TEXT, BOOLEAN, HANDLE, OBJECT = 1, 2, 3, 4, 5
local RANKS = { number = NUMBER, string = TEXT, boolean = BOOLEAN, userdata = HANDLE }
-- The loader's and the runtime's own marks.
local HIDDEN = { __site = true, __deed = true }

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

---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  local rank, other = RANKS[type(a)] or OBJECT, RANKS[type(b)] or OBJECT
  if rank ~= other then
    return rank < other
  elseif rank == OBJECT then
    return not rawequal(a, b) and creation_rank(a) < creation_rank(b)
  elseif rank == HANDLE then
    return host.rank(a) < host.rank(b)
  elseif rank == BOOLEAN then
    return b and not a
  end
  return a < b
end

-- With an object among them, all keys arrive in an order that depends on addresses. A sort by `precedes` would take a
-- number of steps that showed it, so each kind is sorted by plain values.
---@param keys any[]
---@return any[]
local function sorted_with_objects(keys)
  local kinds, sorted = { {}, {}, {}, {}, {} }, {}
  for _, key in ipairs(keys) do
    table.insert(kinds[RANKS[type(key)] or OBJECT], key)
  end
  host.charge(#keys * 8)
  for rank, kind in ipairs(kinds) do
    local values, by_value = {}, {}
    for index, key in ipairs(kind) do
      if rank == OBJECT then
        values[index] = #kind == 1 and 0 or creation_rank(key)
      elseif rank == BOOLEAN then
        values[index] = key and 1 or 0
      else
        values[index] = rank == HANDLE and host.rank(key) or key
      end
      by_value[values[index]] = key
    end
    sort(values)
    for _, value in ipairs(values) do
      sorted[#sorted + 1] = by_value[value]
    end
  end
  return sorted
end

---@param subject table
---@return boolean
function iterate.has_object_key(subject)
  local found = false
  for key in raw_next, subject do
    found = found or not RANKS[type(key)]
  end
  return found
end

---@param subject table
---@return any[]
local function sorted_keys(subject)
  if type(subject) ~= "table" then
    error("expected a table to iterate over, got " .. type(subject), 0)
  end
  local keys, count, shared_kind, is_sequence, has_object = {}, 0, nil, true, false
  for key in raw_next, subject do
    local kind = type(key)
    if not RANKS[kind] then
      has_object = true
    end
    if not HIDDEN[key] then
      count = count + 1
      keys[count] = key
      is_sequence = is_sequence and key == count
      shared_kind = (count == 1 or shared_kind == kind) and kind or nil
    end
  end
  if is_sequence then
    return keys
  elseif has_object then
    return sorted_with_objects(keys)
  elseif shared_kind == "string" or shared_kind == "number" then
    if count > 8 then
      host.charge(count * 8)
    end
    sort(keys)
  else
    sort(keys, precedes)
  end
  return keys
end

local function ended() return nil end

---@param subject table
---@return fun(): any, any
local function walker(subject)
  if type(subject) == "table" and raw_next(subject) == nil then
    return ended
  end
  local keys, position = sorted_keys(subject), 0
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

-- The walk that `next` last advanced, so that a plain loop over it sorts only once.
local last_subject, last_key, last_walker

function iterate.forget()
  last_subject, last_key, last_walker = nil, nil, nil
end

---@param subject table
---@param key any
---@return any, any
function iterate.next(subject, key)
  local resumes = key ~= nil and rawequal(subject, last_subject) and rawequal(key, last_key)
  if not resumes then
    last_subject, last_walker = subject, walker(subject)
  end
  local following, value = last_walker()
  while not resumes and key ~= nil and following ~= nil and not precedes(key, following) do
    following, value = last_walker()
  end
  last_key = following
  if following == nil then
    return nil
  end
  return following, value
end

---@param subject table
---@return function, table
function iterate.pairs(subject)
  return walker(subject), subject
end

-- The loader passes the list of every `for ... in` through this, because Luau iterates a bare table natively.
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
  local meta = getmetatable(source)
  if type(meta) == "table" and rawget(meta, "__iter") then
    return iterate.loop(rawget(meta, "__iter")(source))
  elseif type(meta) == "table" and rawget(meta, "__call") then
    return function(...) return source(...) end, state, control
  end
  return walker(source)
end

return iterate
