-- What a module finds under the names that the sandbox withholds, so that a library can look for features as it loads.

local stand_ins = {}

-- The usual separators and marks of a module path.
local PACKAGE_CONFIG = "/\n;\n?\n!\n-\n"

-- By name, the stand-ins for one pack. The tables are new, so a library may write to them.
---@param globals table<string, any>
---@return table<string, table>
function stand_ins.new(globals)
  local made = { io = {}, os = {}, debug = {}, package = { config = PACKAGE_CONFIG }, _G = {} }
  for name, value in pairs(globals) do
    if string.sub(name, 1, 2) ~= "__" then
      made._G[name] = value
    end
  end
  made._G._G = made._G
  made._G.package = made.package
  return made
end

local LIBRARIES = { io = true, os = true, debug = true }

---@param name string
---@return function
local function refusing_function(name)
  -- Libraries write `loadstring or load`, so the author may know the function by either name.
  local subject = (name == "load" or name == "loadstring") and "`loadstring` and `load` are" or "`" .. name .. "` is"
  return function()
    error(subject .. " not available: scripts run in a sandbox", 2)
  end
end

-- What a module keeps in a local that it calls without a test, as in `local now = os.time`. With nil there, the error
-- of the call would not say what is missing.
---@param name string
---@return function|table
function stand_ins.refusing(name)
  if not LIBRARIES[name] then
    return refusing_function(name)
  end
  return setmetatable({}, { __index = function(_, member) return refusing_function(name .. "." .. member) end })
end

return stand_ins
