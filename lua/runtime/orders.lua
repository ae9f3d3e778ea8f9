-- `actor:orders()`. A Lua ruleset's list stays in Lua where it can, since an auto-player may ask for it on every turn.

local host = require "host"
local units = require "runtime/units"

local BATTLE, from_kernel, describe = host.BATTLE, host.actor_methods.orders, host.describe_order
local DETAILS = { kind = true, name = true, cost = true, target = true, targets = true }
local KERNEL_KEYS = { move = true, wait = true, charge = true, actor = true, reaction = true, arts_used = true }

-- A completed copy of an order with one key of its own, or false if it can reach nobody. Nil for any other order.
---@param actor Actor
---@param order table
---@param labels table What orders with no reach are called, by verb and subject.
---@return table|false|nil
local function completed(actor, order, labels)
  local copy, verb = { kind = nil, name = nil, targets = nil, cost = nil, target = nil }, nil
  for key, value in next, order do
    local kind = type(value)
    if key == "targets" and kind == "table" and not getmetatable(value) then
      value = table.clone(value)
    elseif kind == "table" or kind == "function" or kind == "thread" then
      return nil
    elseif not DETAILS[key] then
      if verb or type(key) ~= "string" or KERNEL_KEYS[key] or kind ~= "string" and value ~= true then
        return nil
      end
      verb = key
    end
    copy[key] = value
  end
  if not verb or copy.targets ~= nil and type(copy.targets) ~= "table" then
    return nil
  end
  local subject = copy[verb] --[[@as string|true]]
  local label, reached = labels[verb] and labels[verb][subject], nil
  if not label then
    label = {}
    label.kind, label.name, label.is_declared, reached = describe(actor, verb, subject ~= true and subject or nil)
    local of_verb = labels[verb] or {}
    labels[verb], of_verb[subject] = of_verb, not reached and label or nil
  end
  copy.kind = not label.is_declared and copy.kind or label.kind
  copy.name = not label.is_declared and copy.name or label.name
  copy.targets = copy.targets or reached
  return (not reached or copy.target ~= nil or copy.targets[1] ~= nil) and copy
end

---@param actor Actor
---@return table[]
return function(actor)
  local lister = host.sole_lister(actor)
  if not lister then
    return from_kernel(actor)
  end
  local listed = units.call(lister, actor, BATTLE)
  if type(listed) ~= "table" or next(listed, rawlen(listed) > 0 and rawlen(listed) or nil) ~= nil then
    return host.complete_orders(actor, listed)
  end
  local orders, labels = {}, units.order_labels()
  for index = 1, rawlen(listed) do
    local order = rawget(listed, index)
    if type(order) ~= "table" then
      return host.complete_orders(actor, listed)
    end
    local copy = completed(actor, order, labels)
    if copy == nil then
      copy = host.complete_orders(actor, { order })[1]
    end
    orders[#orders + 1] = copy or nil
  end
  return orders
end
