-- Values written for a person to read, and compared by content.

local iterate = require "runtime/iterate"
local globals = require "runtime/sandbox"

local show = {}

local LINE_WIDTH = 100
local INDENT = "  "
-- A table that is nested deeper than this is written as `{...}`.
local MAX_DEPTH = 8

-- What stands before a value in a table: `name = ` or `[key] = `.
---@param key any
---@return string
local function key_text(key)
  if type(key) == "string" and string.match(key, "^[%a_][%w_]*$") then
    return key .. " = "
  end
  return "[" .. show.text(key) .. "] = "
end

---@param value any
---@param indent string
---@param ancestors table<table, boolean> The tables that hold `value`.
---@return string
local function write(value, indent, ancestors)
  if type(value) == "string" then
    -- `%q` writes a line break as a backslash and a real line break.
    return (string.gsub(string.format("%q", value), "\\\n", "\\n"))
  end
  local own_text = globals.tostring(value)
  if type(value) ~= "table" or own_text ~= "table" then
    return own_text
  end
  if ancestors[value] or #indent >= #INDENT * MAX_DEPTH then
    return "{...}"
  end

  local inner_indent = indent .. INDENT
  local parts = {}
  local width = #indent
  ancestors[value] = true
  for key, item in iterate.pairs(value) do
    local part = write(item, inner_indent, ancestors)
    if key ~= #parts + 1 then
      part = key_text(key) .. part
    end
    table.insert(parts, part)
    width = width + #part + #", "
  end
  ancestors[value] = nil

  if #parts == 0 then
    return "{}"
  elseif width <= LINE_WIDTH then
    return "{ " .. table.concat(parts, ", ") .. " }"
  end
  return "{\n" .. inner_indent .. table.concat(parts, ",\n" .. inner_indent) .. ",\n" .. indent .. "}"
end

---@param value any
---@return string
function show.text(value)
  return write(value, "", {})
end

-- A table of these parts, as many to a line as fit.
---@param parts string[]
---@return string
function show.wrapped(parts)
  local lines = {}
  local line = " "
  for _, part in ipairs(parts) do
    if line ~= " " and #line + #part + 2 > LINE_WIDTH then
      table.insert(lines, line)
      line = " "
    end
    line = line .. " " .. part .. ","
  end
  table.insert(lines, line)
  return "{\n" .. table.concat(lines, "\n") .. "\n}"
end

-- The keys of `wanted`, and then those that only `actual` has.
---@param actual table
---@param wanted table
---@return any[]
local function keys_to_compare(actual, wanted)
  local keys = {}
  for key in iterate.pairs(wanted) do
    table.insert(keys, key)
  end
  for key in iterate.pairs(actual) do
    if rawget(wanted, key) == nil then
      table.insert(keys, key)
    end
  end
  return keys
end

-- The path at which two values first differ, and what each holds there. Nil if they have the same content.
---@param actual any
---@param wanted any
---@param path string The path to the two values.
---@return string?, any, any
function show.difference(actual, wanted, path)
  if actual == wanted then
    return nil
  elseif type(actual) ~= "table" or type(wanted) ~= "table" then
    return path, actual, wanted
  end
  for _, key in ipairs(keys_to_compare(actual, wanted)) do
    local step = type(key) == "string" and "." .. key or "[" .. show.text(key) .. "]"
    local where, found, expected = show.difference(rawget(actual, key), rawget(wanted, key), path .. step)
    if where then
      return where, found, expected
    end
  end
  return nil
end

return show
