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

return stand_ins
