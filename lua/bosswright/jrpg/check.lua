-- At load only: reports what is wrong with a game's data, and takes it out so that the rest can be read.
-- The keys that go on to a `ruleset`, a `creature` or a `status` are checked there.

local actions = require "bosswright/jrpg/actions"
local effects = require "bosswright/jrpg/effects"
local stats = require "bosswright/jrpg/stats"

-- Gives what is wrong with the value of `key`, if anything is.
---@alias JrpgCheck fun(value: any, key: any): string?

local REACHES = { "one_enemy", "all_enemies", "one_ally", "all_allies", "self" }
local POOLS = { "level", "hp", "max_hp", "mp", "max_mp" }
-- The keys of a `ruleset` that this module fills.
local TAKEN = {
  "next_actor", "upcoming", "orders", "can", "check", "perform", "strike", "actions", "target_rules", "orders_at",
  "pools", "guard", "strict",
}
local LARGEST = 1e9

---@type function, function
local refuse, unknown
local refusals = 0

---@param key any
---@param wanted string
---@return string
local function must_be(key, wanted)
  return "`" .. tostring(key) .. "` must be " .. wanted
end

---@param kind string
---@param wanted string
---@return JrpgCheck
local function of_type(kind, wanted)
  return function(value, key) return type(value) ~= kind and must_be(key, wanted) or nil end
end

local text, flag = of_type("string", "text"), of_type("boolean", "true or false")
local callback, any_table = of_type("function", "a function"), of_type("table", "a table")

---@param least number
---@param most number
---@param is_whole boolean?
---@return JrpgCheck
local function number(least, most, is_whole)
  return function(value, key)
    if not (type(value) == "number" and value >= least and value <= most and (not is_whole or value % 1 == 0)) then
      return must_be(key, string.format("a %snumber from %d to %d", is_whole and "whole " or "", least, most))
    end
  end
end

local percent, amount, factor = number(0, 100), number(0, LARGEST, true), number(-LARGEST, LARGEST)

---@param noun string
---@param names string[]
---@return JrpgCheck
local function one_of(noun, names)
  return function(value) return not table.find(names, value) and unknown(noun, value, names) or nil end
end

-- A table, each of whose entries must pass `check`.
---@param check JrpgCheck
---@return JrpgCheck
local function each(check)
  return function(subject, own_key)
    for key, value in pairs(type(subject) == "table" and subject or {}) do
      local complaint = check(value, key)
      if complaint and type(key) ~= "string" then
        return complaint
      elseif complaint then
        refuse(subject, key, complaint)
        subject[key], refusals = nil, refusals + 1
      end
    end
    return any_table(subject, own_key)
  end
end

---@param check_key JrpgCheck?
---@param check_value JrpgCheck
---@return JrpgCheck
local function map(check_key, check_value)
  return each(function(value, key)
    return type(key) ~= "string" and "write `name = value` here, not a list"
      or check_key and check_key(key, key) or check_value(value, key)
  end)
end

---@param check JrpgCheck
---@return JrpgCheck
local function list(check)
  return function(items, key)
    local check_items = each(function(item, index) return check(item, key .. "[" .. tostring(index) .. "]") end)
    local is_record = type(items) == "table" and type(next(items)) == "string"
    return is_record and must_be(key, "a list") or check_items(items, key)
  end
end

---@vararg any
---@return string[]
local function names_in(...)
  local names = {}
  for index = 1, select("#", ...) do
    local group = select(index, ...)
    for key, value in pairs(type(group) == "table" and group or {}) do
      local name = type(key) == "string" and key or value
      names[#names + 1] = type(name) == "string" and name or nil
    end
  end
  return names
end

-- With `is_open`, other keys are someone else's to check.
---@param fields table<string, JrpgCheck>
---@param is_open boolean?
---@return JrpgCheck
local function record(fields, is_open)
  return map(not is_open and one_of("key", names_in(fields)) or nil, function(value, key)
    return fields[key] and fields[key](value, key)
  end)
end

---@param spec JrpgBlock
---@return JrpgCheck
local function formula_check(spec)
  local factors = map(one_of("stat", names_in(stats.NAMES, POOLS, spec.stats)), factor)
  local sum, fixed = record { base = factor, user = factors, target = factors }, number(0, LARGEST)
  return function(value, key)
    if type(value) == "table" then
      return sum(value, key)
    elseif type(value) == "number" then
      return fixed(value, key)
    end
    return callback(value, key) and must_be(key, "a number, a function, or a table of `base`, `user` and `target`")
  end
end

---@param spec JrpgBlock
---@param is_item boolean
---@return JrpgCheck
local function skill_check(spec, is_item)
  local formula, status = formula_check(spec), one_of("status", names_in(spec.statuses))
  local fields = record {
    name = text, reach = one_of("reach", REACHES), mp = amount, tp = amount, magic = flag, damage = formula,
    heal = formula, restore_mp = formula, element = one_of("element", names_in(spec.elements)),
    hits = number(1, actions.MAX_HITS, true), accuracy = percent, variance = percent, drain = number(0, 1000),
    revive = percent, inflict = map(status, percent), cure = list(status), priority = number(-99, 99, true),
    run = callback,
  }
  return function(skill, key)
    local before, complaint = refusals, fields(skill, key)
    if complaint or refusals > before then
      return complaint
    elseif not is_item and key == "attack" and not skill.damage or skill.drain and not skill.damage then
      refuse(skill, "drain", "`" .. key .. "` needs `damage`")
    elseif not is_item and not actions.is_usable(skill) then
      refuse(skill, nil, "`" .. key .. "` has no effect; give it `damage`, `heal`, `inflict` or the like")
    elseif skill.revive and not string.find(effects.reach(skill), "_all") then
      refuse(skill, "revive", "`revive` needs the reach `one_ally` or `all_allies`")
    end
  end
end

---@param spec JrpgBlock
---@param refuse_key function
---@param unknown_name function
return function(spec, refuse_key, unknown_name)
  refuse, unknown = refuse_key, unknown_name
  local rates = map(one_of("element or status", names_in(spec.elements, spec.statuses)), factor)
  local loot = map(one_of("item", names_in(spec.items, spec.gear)), percent)
  local creatures =
    map(nil, record({ rates = rates, boss = flag, exp = amount, gold = amount, drops = loot, state = any_table }, true))
  local status = { damage_pct = percent, heal_pct = percent, silences = flag, ends_on_damage = flag }
  local fields = {
    turns = one_of("order of turns", { "round", "gauge" }), heroes = creatures, monsters = creatures,
    skills = map(nil, skill_check(spec, false)), items = map(nil, skill_check(spec, true)),
    statuses = map(nil, record(status, true)), gear = map(nil, record({ rates = rates }, true)), stats = list(text),
    defaults = any_table, exp_for = callback, variance = percent, critical = number(1, 100),
    tp_gain = number(0, 100, true), on_spoils = callback,
  }
  for _, key in ipairs(TAKEN) do
    fields[key] = function() return "`jrpg.game` sets `" .. key .. "` itself" end
  end
  if spec.exp_curve then
    fields.exp_for = function() return "give `exp_for` or `exp_curve`, not both" end
  end
  if spec.turns ~= "gauge" then
    fields.round_ms = function() return '`round_ms` goes with `turns = "gauge"`' end
  end
  local complaint = record(fields, true)(spec, "jrpg.game")
  assert(not complaint, complaint)
end
