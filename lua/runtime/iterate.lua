-- Table iteration in sorted key order, so that neither addresses nor a table's history can show through.

local host = require "host"

local raw_next, type, sort = next, type, table.sort

local iterate = {}

local RANKS = { number = 1, string = 2, boolean = 3, userdata = 4 }
-- The loader's and the runtime's own marks.
local HIDDEN = { __site = true, __deed = true }

---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  local kind = type(a)
  if kind ~= type(b) then
    return RANKS[kind] < RANKS[type(b)]
  elseif kind == "userdata" then
    return host.rank(a) < host.rank(b)
  elseif kind == "boolean" then
    return b and not a
  end
  return a < b
end

---@param subject table
---@return any[]
local function sorted_keys(subject)
  if type(subject) ~= "table" then
    error("expected a table to iterate over, got " .. type(subject), 0)
  end
  local keys, count, shared_kind, is_sequence = {}, 0, nil, true
  for key in raw_next, subject do
    local kind = type(key)
    if not RANKS[kind] then
      error("a table with a table, function or coroutine as a key has no stable order to iterate in; "
        .. "use strings, numbers or actors as keys", 0)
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

---@param subject table
---@return fun(): any, any
local function walker(subject)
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
