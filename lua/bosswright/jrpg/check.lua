-- At load only: reports what is wrong with a game's data, and takes it out so that the rest can be read.
-- The checks are built from small parts: `list(text)` checks a list of strings, and `record { hits = number(1, 16) }`
-- a table with that key. The keys that go on to a `ruleset`, a `creature` or a `status` are checked there.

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

-- The two functions that `at_load` hands over.
---@type function, function
local refuse, unknown
-- How many keys have been reported and taken out.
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
  return function(value, key)
    if type(value) ~= kind then
      return must_be(key, wanted)
    end
  end
end

local text = of_type("string", "text")
local flag = of_type("boolean", "true or false")
local callback = of_type("function", "a function")
local any_table = of_type("table", "a table")

---@param least number
---@param most number
---@param is_whole boolean?
---@return JrpgCheck
local function number(least, most, is_whole)
  return function(value, key)
    if not (type(value) == "number" and value >= least and value <= most and (not is_whole or value % 1 == 0)) then
      local noun = "a number"
      if is_whole then
        noun = "a whole number"
      end
      return must_be(key, string.format("%s from %d to %d", noun, least, most))
    end
  end
end

local percent = number(0, 100)
local amount = number(0, LARGEST, true)
local factor = number(-LARGEST, LARGEST)

---@param noun string
---@param names string[]
---@return JrpgCheck
local function one_of(noun, names)
  return function(value)
    if not table.find(names, value) then
      return unknown(noun, value, names)
    end
  end
end

-- A table, each of whose entries must pass `check`.
---@param check JrpgCheck
---@return JrpgCheck
local function each(check)
  return function(subject, own_key)
    if type(subject) ~= "table" then
      return any_table(subject, own_key)
    end
    for key, value in pairs(subject) do
      local complaint = check(value, key)
      if complaint and type(key) ~= "string" then
        return complaint
      elseif complaint then
        refuse(subject, key, complaint)
        subject[key] = nil
        refusals = refusals + 1
      end
    end
  end
end

---@param check_key JrpgCheck?
---@param check_value JrpgCheck
---@return JrpgCheck
local function map(check_key, check_value)
  return each(function(value, key)
    if type(key) ~= "string" then
      return "write `name = value` here, not a list"
    end
    local key_complaint = check_key and check_key(key, key)
    return key_complaint or check_value(value, key)
  end)
end

---@param check JrpgCheck
---@return JrpgCheck
local function list(check)
  return function(items, key)
    local check_items = each(function(item, index) return check(item, key .. "[" .. tostring(index) .. "]") end)
    local is_record = type(items) == "table" and type(next(items)) == "string"
    if is_record then
      return must_be(key, "a list")
    end
    return check_items(items, key)
  end
end

-- The names in these tables: the keys of a map, or the items of a list. Anything else is skipped.
---@vararg any
---@return string[]
local function names_in(...)
  local names = {}
  for index = 1, select("#", ...) do
    local group = select(index, ...)
    if type(group) == "table" then
      for key, value in pairs(group) do
        if type(key) == "string" then
          names[#names + 1] = key
        elseif type(value) == "string" then
          names[#names + 1] = value
        end
      end
    end
  end
  return names
end

-- A table with these keys. With `is_open`, other keys are let through unchecked.
---@param fields table<string, JrpgCheck>
---@param is_open boolean?
---@return JrpgCheck
local function record(fields, is_open)
  local check_key = nil
  if not is_open then
    check_key = one_of("key", names_in(fields))
  end
  return map(check_key, function(value, key)
    return fields[key] and fields[key](value, key)
  end)
end

---@param spec JrpgBlock
---@return JrpgCheck
local function formula_check(spec)
  local factors = map(one_of("stat", names_in(stats.NAMES, POOLS, spec.stats)), factor)
  local sum = record { base = factor, user = factors, target = factors }
  local fixed = number(0, LARGEST)
  return function(value, key)
    if type(value) == "table" then
      return sum(value, key)
    elseif type(value) == "number" then
      return fixed(value, key)
    elseif type(value) ~= "function" then
      return must_be(key, "a number, a function, or a table of `base`, `user` and `target`")
    end
  end
end

---@param spec JrpgBlock
---@param is_item boolean
---@return JrpgCheck
local function skill_check(spec, is_item)
  local formula = formula_check(spec)
  local status = one_of("status", names_in(spec.statuses))
  local fields = record {
    name = text, reach = one_of("reach", REACHES), mp = amount, tp = amount, magic = flag, damage = formula,
    heal = formula, restore_mp = formula, element = one_of("element", names_in(spec.elements)),
    hits = number(1, actions.MAX_HITS, true), accuracy = percent, variance = percent, drain = number(0, 1000),
    revive = percent, inflict = map(status, percent), cure = list(status), priority = number(-99, 99, true),
    run = callback,
  }
  return function(skill, key)
    local before = refusals
    local complaint = fields(skill, key)
    if complaint or refusals > before then
      return complaint
    elseif not skill.damage and (skill.drain or (key == "attack" and not is_item)) then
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
  refuse = refuse_key
  unknown = unknown_name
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
