-- A real-time d20 ruleset. Requiring this file declares it, under the name "d20".
--
--   require "bosswright/d20"
--   creature "knight" { ruleset = "d20", hp = 30, ac = 16, attack_bonus = 6 }
--   creature "wolf" { ruleset = "d20", hp = 11, x = 200 }
--   fight "road" { ruleset = "d20", party = { "knight" }, monsters = { "wolf" } }
--
-- `bosswright fight . road` then goes through these files of `d20/`:
--
--   enemies   The wolf notices the knight, 200 px away, and chases him.
--   clock     The knight's turn is due.
--   tactics   Auto-play orders `{ attack = true }`.
--   actions   The wolf is out of reach, so the order becomes an `approach`.
--   walks     Both walk until they are 50 px apart.
--   verbs     The knight's next `attack` is in reach, and runs.
--   rolls     It hits if d20 + 6 reaches the wolf's armour class.
--
-- The rules and figures are those of crpg-realm (https://github.com/nddipiazza/robos), which follows D&D 5e. Comments
-- call that project "the source", and call a rule or figure that it does not publish a "stand-in".

local actions = require "bosswright/d20/actions"
local audit = require "bosswright/d20/audit"
local cache = require "bosswright/d20/cache"
local clock = require "bosswright/d20/clock"
local concentration = require "bosswright/d20/concentration"
local conditions = require "bosswright/d20/conditions"
local dialogue = require "bosswright/d20/dialogue"
local enemies = require "bosswright/d20/enemies"
local map = require "bosswright/d20/map"
local menu = require "bosswright/d20/menu"
local record = require "bosswright/d20/record"
local rolls = require "bosswright/d20/rolls"
local space = require "bosswright/d20/space"
local spells = require "bosswright/d20/spells"
local tactics = require "bosswright/d20/tactics"
local units = require "bosswright/d20/units"
local walks = require "bosswright/d20/walks"

local STATE = cache.state
local SIDE = cache.side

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
  fallen = "unconscious",

  next_actor = clock.next_actor,
  orders = menu.orders,
  can = actions.can,
  check = actions.check,
  perform = actions.perform,
  auto = tactics.auto,
  describe = map.describe,
  describe_order = menu.describe_order,
  describe_map = map.describe_map,

  before_action = actions.before_action,
  before_damage = conditions.before_damage,
  before_status = conditions.before_status,
  on_spoils = record.on_victory,

  on_battle_start = function(battle)
    audit.fight(battle)
    if battle.state.initiative then
      clock.roll_initiative(battle)
    end
  end,
  -- The heroes' spells are checked in round 1, because a pack's own spells are added in `on_battle_start`.
  on_round_start = function(battle)
    if battle.round ~= 1 then
      return
    end
    for _, hero in ipairs(battle.party) do
      for _, id in ipairs(hero.state.spells or {}) do
        local fault = spells.fault(id, battle)
        if fault then
          error("the spells of " .. hero.id .. ": " .. fault, 0)
        end
      end
    end
  end,
  on_arrive = function(self, battle)
    if not record.of(battle) then
      record.open(battle)
    end
    STATE[self] = self.state
    audit.actor(self, battle)
    if SIDE[self] == "monsters" then
      STATE[self].mode = "patrol"
      local is_summoned = battle.round > 0
      if is_summoned then
        enemies.join(self, battle)
      end
    end
  end,
  on_damage = function(self, battle, hit)
    if cache.conditions[self][1] then
      self:remove_status("asleep")
    end
    if STATE[self].concentrating_on then
      concentration.on_damage(self, battle, hit)
    end
    if SIDE[self] == "monsters" then
      enemies.on_damage(self, battle, hit)
    end
  end,
  on_down = function(self, battle)
    local state = STATE[self]
    state.goal = nil
    if SIDE[self] == "monsters" then
      state.mode = "dead"
      local totals = record.of(battle)
      totals.kills = totals.kills + 1
    end
    if state.walking_to then
      walks.halt(self, battle)
    end
    if state.concentrating_on then
      concentration.drop(self, battle, "down")
    end
  end,
}

return {
  spell = spells.add,
  inflict = conditions.inflict,
  record = record.of,
  ---@type fun(self: Actor): Actor?
  target = enemies.target,
  ---@type fun(actor: Actor, battle: Battle, ability: "dex"|"con"|"wis", dc: integer?, source: Actor?): boolean
  save = rolls.save,
  ---@type fun(from: Point, to: Point): number
  distance = space.distance,
  ---@type fun(battle: Battle, tree: table<string, D20Node>)
  dialogue = dialogue.open,
}
