-- Values written for a person to read, and compared by content.

local iterate = require "runtime/iterate"
local globals = require "runtime/sandbox"

local show = {}

local LINE_WIDTH = 100
local DEEPEST = 8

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
---@param open table<table, boolean> The tables that hold this one.
---@return string
local function write(value, indent, open)
  if type(value) == "string" then
    return (string.gsub(string.format("%q", value), "\\\n", "\\n"))
  end
  local plain = globals.tostring(value)
  if type(value) ~= "table" or plain ~= "table" then
    return plain
  elseif open[value] or #indent >= 2 * DEEPEST then
    return "{...}"
  end
  open[value] = true
  local parts, width = {}, #indent
  for key, item in iterate.pairs(value) do
    local part = (key == #parts + 1 and "" or key_text(key)) .. write(item, indent .. "  ", open)
    parts[#parts + 1] = part
    width = width + #part + 2
  end
  open[value] = nil
  if #parts == 0 then
    return "{}"
  elseif width <= LINE_WIDTH then
    return "{ " .. table.concat(parts, ", ") .. " }"
  end
  return "{\n  " .. indent .. table.concat(parts, ",\n  " .. indent) .. ",\n" .. indent .. "}"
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
  local lines, line = {}, " "
  for _, part in ipairs(parts) do
    if line ~= " " and #line + #part + 2 > LINE_WIDTH then
      lines[#lines + 1], line = line, " "
    end
    line = line .. " " .. part .. ","
  end
  lines[#lines + 1] = line
  return "{\n" .. table.concat(lines, "\n") .. "\n}"
end

-- Where two values first differ, and what each holds there; nothing if they are the same.
---@param actual any
---@param wanted any
---@param path string
---@return string?, any, any
function show.difference(actual, wanted, path)
  if actual == wanted then
    return nil
  elseif type(actual) ~= "table" or type(wanted) ~= "table" then
    return path, actual, wanted
  end
  for _, keys_of in ipairs { wanted, actual } do
    for key in iterate.pairs(keys_of) do
      if keys_of == wanted or rawget(wanted, key) == nil then
        local step = type(key) == "string" and "." .. key or "[" .. show.text(key) .. "]"
        local where, found, expected = show.difference(rawget(actual, key), rawget(wanted, key), path .. step)
        if where then
          return where, found, expected
        end
      end
    end
  end
  return nil
end

return show
