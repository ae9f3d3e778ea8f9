-- Enough JSON for the session: it reads the lines that Bosswright writes, and writes requests.
local json = {}

local ARRAY = {}
local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
-- A `null` is read as `false`, so that a field which is cleared differs from one that is left out.
local WORDS = { ["true"] = true, ["false"] = false, null = false }
-- By table, the keys whose `false` was read as `null`. They are written as `null` again.
local null_keys = setmetatable({}, { __mode = "k" })

---@param text string
---@param at integer just after the opening quote
---@return string, integer
local function read_string(text, at)
  local parts = {}
  while true do
    local plain, mark, after = text:match('^([^"\\]*)(.)()', at)
    parts[#parts + 1] = plain
    if mark == '"' then return table.concat(parts), after end
    local letter = text:sub(after, after)
    if letter == "u" then
      -- Bosswright escapes only control characters in this way.
      parts[#parts + 1], at = string.char(tonumber(text:sub(after + 1, after + 4), 16)), after + 5
    else
      parts[#parts + 1], at = ESCAPES[letter] or letter, after + 1
    end
  end
end

---@param text string with no space between its tokens
---@param at integer
---@return any value
---@return integer after
local function read(text, at)
  local first = text:sub(at, at)
  if first == '"' then return read_string(text, at + 1) end
  if first ~= "{" and first ~= "[" then
    local word, after = text:match("^([%w.+-]+)()", at)
    return tonumber(word) or WORDS[word], after
  end
  local found = first == "[" and setmetatable({}, ARRAY) or {}
  if text:find("^[]}]", at + 1) then return found, at + 2 end
  repeat
    local key = #found + 1
    if first == "{" then key, at = read(text, at + 1) end
    if text:sub(at + 1, at + 4) == "null" then
      null_keys[found] = null_keys[found] or {}
      null_keys[found][key] = true
    end
    found[key], at = read(text, at + 1)
  until text:sub(at, at) ~= ","
  return found, at + 1
end

---@param line string
---@return any
function json.decode(line)
  return (read(line, 1))
end

---@param container table
---@param key string|integer
---@return string
local function encode_item(container, key)
  local was_null = null_keys[container] and null_keys[container][key]
  if was_null and container[key] == false then return "null" end
  return json.encode(container[key])
end

---@param value any
---@return string
function json.encode(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(mark) return ("\\u%04x"):format(mark:byte()) end) .. '"'
  elseif type(value) ~= "table" then
    return type(value) == "number" and ("%.17g"):format(value) or tostring(value)
  end
  local parts = {}
  if value[1] ~= nil or getmetatable(value) == ARRAY then
    for place in ipairs(value) do parts[place] = encode_item(value, place) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key in pairs(value) do parts[#parts + 1] = json.encode(key) .. ":" .. encode_item(value, key) end
  return "{" .. table.concat(parts, ",") .. "}"
end

return json
