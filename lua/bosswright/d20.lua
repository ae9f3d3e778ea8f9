-- A real-time d20 ruleset. Requiring this file declares it, under the name "d20".
--
-- The rules and figures are those of crpg-realm (https://github.com/nddipiazza/robos), which follows D&D 5e.

local conditions = require "bosswright/d20/conditions"
local known = require "bosswright/d20/known"
local record = require "bosswright/d20/record"
local spells = require "bosswright/d20/spells"
local units = require "bosswright/d20/units"

local STATE, SIDE = known.state, known.side

-- A module's function, whose file is run on its first call. Files run afresh in each fight, and again for its looks,
-- and neither needs them all.
---@param module string
---@param name string
---@return function
local function from(module, name)
  local body
  return function(a, b, c, d, e)
    if not body then
      body = require("bosswright/d20/" .. module)[name]
    end
    return body(a, b, c, d, e)
  end
end

local audit_actor, on_monster_hurt = from("audit", "actor"), from("enemies", "on_damage")

---@class Actor
---@field ac integer d20: armour class.
---@field attack_bonus integer d20: added to its attack rolls.
---@field damage_min integer d20: the least damage of a hit.
---@field damage_max integer d20: the most damage of a hit.
---@field range integer d20: the pixels that it shoots from; 0 for melee.
---@field cadence integer d20: milliseconds from one turn to the next.
---@field dex integer d20: dexterity score.
---@field wis integer d20: wisdom score.
---@field dex_save integer d20: added to its DEX saves.
---@field con_save integer d20: added to its CON saves.
---@field wis_save integer d20: added to its WIS saves.
---@field save_dc integer d20: what a save against its spells must reach.
---@field aggro_radius integer d20: it notices a hero this near.
---@field rally_radius integer d20: allies this near join in when it does.
---@field alert_radius integer d20: allies this near join in when it is hurt.
---@field x number d20: pixels from the left.
---@field y number d20: pixels from the top.

ruleset "d20" {
  stats = {
    "ac", "attack_bonus", "damage_min", "damage_max", "range", "cadence", "speed", "dex", "wis",
    "dex_save", "con_save", "wis_save", "save_dc", "aggro_radius", "rally_radius", "alert_radius", "x", "y",
  },
  fractional = { "x", "y" },
  defaults = {
    ac = 13, attack_bonus = 4, damage_min = 4, damage_max = 10, cadence = 2400, dex = 10, wis = 10,
    dex_save = 2, con_save = 1, wis_save = 1, save_dc = units.SAVE_DC,
    aggro_radius = 280, rally_radius = 480, alert_radius = 950,
    speed = 180, -- stand-in
  },
  elements = units.ELEMENTS,
  seats = 12,
  round_ms = units.ROUND,

  next_actor = from("clock", "next_actor"),
  orders = from("menu", "orders"),
  can = from("actions", "can"),
  check = from("actions", "check"),
  perform = from("actions", "perform"),
  auto = from("tactics", "auto"),
  describe = from("map", "describe"),

  before_action = from("actions", "before_action"),
  before_damage = conditions.before_damage,
  before_status = conditions.before_status,
  on_spoils = record.on_victory,

  on_battle_start = function(battle)
    require("bosswright/d20/audit").fight(battle)
    if battle.state.initiative then
      require("bosswright/d20/clock").roll_initiative(battle)
    end
  end,
  -- Not at the start of the battle, when a pack's own spells may be yet to come.
  on_round_start = function(battle)
    for _, hero in ipairs(battle.round == 1 and battle.party or {}) do
      for _, id in ipairs(hero.state.spells or {}) do
        if spells.fault(id, battle) then
          error("the spells of " .. hero.id .. ": " .. spells.fault(id, battle), 0)
        end
      end
    end
  end,
  on_arrive = function(self, battle)
    if not record.of(battle) then
      record.open(battle)
    end
    STATE[self] = self.state
    audit_actor(self, battle)
    if SIDE[self] == "monsters" then
      STATE[self].mode = "patrol"
      if battle.round > 0 then
        require("bosswright/d20/enemies").join(self, battle)
      end
    end
  end,
  on_damage = function(self, battle, hit)
    if known.conditions[self][1] then
      self:remove_status("asleep")
    end
    if STATE[self].concentrating_on then
      require("bosswright/d20/concentration").on_damage(self, battle, hit)
    end
    if SIDE[self] == "monsters" then
      on_monster_hurt(self, battle, hit)
    end
  end,
  on_down = function(self, battle)
    local state = STATE[self]
    state.goal = nil
    if SIDE[self] == "monsters" then
      local kept = record.of(battle)
      state.mode, kept.kills = "dead", kept.kills + 1
    end
    if state.walking_to then
      require("bosswright/d20/walks").halt(self, battle)
    end
    if state.concentrating_on then
      require("bosswright/d20/concentration").drop(self, battle, "down")
    end
  end,
}

return {
  spell = spells.add,
  inflict = conditions.inflict,
  record = record.of,
  ---@type fun(self: Actor): Actor?
  target = from("enemies", "target"),
  ---@type fun(actor: Actor, battle: Battle, ability: "dex"|"con"|"wis", dc: integer?, source: Actor?): boolean
  save = from("rolls", "save"),
  ---@type fun(a: Point, b: Point): number
  distance = from("space", "distance"),
  ---@type fun(battle: Battle, tree: table<string, D20Node>)
  dialogue = from("dialogue", "open"),
}
