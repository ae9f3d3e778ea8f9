-- The spells and martial abilities, as data. `casting.lua` carries out their effects.

local units = require "bosswright/d20/units"

local FOOT = units.FOOT
local ROUND = units.ROUND
local STEP = units.STEP
local TOUCH = 5 * FOOT

---@class D20Spell
---@field level integer|"martial" The slot that the spell spends.
---@field aim "foe"|"ally"|"anyone"|"self"|"party"|"area"
---@field range number? In pixels. An area with none is centred on the caster.
---@field radius number? The area is a circle.
---@field line { width: number, overshoot: number }? The area is a line from the caster.
---@field damage string? Dice, rolled once for all targets.
---@field element string? The type of the damage.
---@field heal string? Dice. It wakes a hero at 0 HP.
---@field wisdom boolean? Adds the caster's WIS modifier, at least 1, to the dice.
---@field save "dex"|"con"|"wis"? A pass halves the damage and avoids the rest.
---@field save_dc integer? In place of the caster's own.
---@field gives string[]? The statuses that each target gets.
---@field lasts integer? How long the statuses last, in milliseconds.
---@field concentration boolean? The statuses end early if the caster's concentration does.
---@field push number? The pixels that a target is thrown away from the caster.
---@field pool string? Dice: the HP that it can affect, spent on the weakest first.
---@field only string? The one `state.type` that it affects.
---@field blocked_by string? A status that stops it.
---@field dispels boolean? Ends every status.
---@field leaves string? What stays on the ground.
---@field reveals_traps boolean? Finds the fight's `traps`.
---@field says string? A banner.
---@field quick boolean? A bonus action.
---@field passes_sanctuary boolean? The spell may target an actor under sanctuary.

---@type table<string, D20Spell>
return {
  ["magic-missile"] = {
    level = 1, aim = "foe", range = 120 * FOOT, damage = "3d4+3", element = "force", blocked_by = "shielded",
  },
  ["cure-wounds"] = { level = 1, aim = "ally", range = TOUCH, heal = "1d8", wisdom = true, passes_sanctuary = true },
  ["healing-word"] = {
    level = 1, aim = "ally", range = 60 * FOOT, heal = "1d4", wisdom = true, quick = true, passes_sanctuary = true,
  },
  ["shield"] = { level = 1, aim = "self", gives = { "shielded" }, lasts = 5 * STEP },
  ["sleep"] = {
    level = 1, aim = "area", range = 90 * FOOT, radius = 180, pool = "5d8", gives = { "asleep" }, lasts = 10 * ROUND,
  },
  ["mage-armor"] = { level = 1, aim = "ally", range = TOUCH, gives = { "mage_armor" }, lasts = 10 * STEP },
  ["burning-hands"] = { level = 1, aim = "area", radius = 150, damage = "3d6", element = "fire", save = "dex" },
  ["thunderwave"] = {
    level = 1, aim = "area", radius = 150, damage = "2d8", element = "thunder", save = "con", push = 70,
  },
  ["bless"] = { level = 1, aim = "party", gives = { "blessed" }, lasts = 10 * ROUND, concentration = true },
  ["sanctuary"] = {
    level = 1, aim = "ally", range = 30 * FOOT, gives = { "sanctuary" }, lasts = 10 * ROUND, passes_sanctuary = true,
  },

  ["hold-person"] = {
    level = 2, aim = "foe", range = 60 * FOOT, only = "humanoid", save = "wis", gives = { "paralyzed" },
    lasts = 3 * STEP, concentration = true,
  },
  ["invisibility"] = {
    level = 2, aim = "ally", range = TOUCH, gives = { "invisible" }, lasts = 60000, concentration = true,
  },
  ["see-invisibility"] = { level = 2, aim = "self", gives = { "see_invisible" }, lasts = 10 * STEP },
  ["spiritual-weapon"] = {
    level = 2, aim = "foe", range = 60 * FOOT, damage = "1d8", wisdom = true, element = "force", quick = true,
  },
  ["find-traps"] = { level = 2, aim = "self", reveals_traps = true },
  ["knock"] = { level = 2, aim = "self", says = "A loud knock echoes, and no lock answers." },

  ["fireball"] = {
    level = 3, aim = "area", range = 150 * FOOT, radius = 180, damage = "8d6", element = "fire", save = "dex",
  },
  ["lightning-bolt"] = {
    level = 3, aim = "area", range = 450, line = { width = 65, overshoot = 50 }, damage = "8d6",
    element = "lightning", save = "dex",
  },
  ["blizzard"] = {
    level = 3, aim = "area", range = 150 * FOOT, radius = 180, damage = "6d6", element = "cold", save = "dex",
    leaves = "ice",
  },
  ["stinking-cloud"] = {
    level = 3, aim = "area", range = 90 * FOOT, radius = 180, damage = "4d6", element = "poison", save = "con",
    gives = { "poisoned" }, lasts = 2 * ROUND, leaves = "cloud",
  },
  ["haste"] = {
    level = 3, aim = "ally", range = 30 * FOOT, gives = { "hasted" }, lasts = 10 * ROUND, concentration = true,
  },
  ["counterspell"] = { level = 3, aim = "foe", range = 60 * FOOT, says = "A counterspell crackles through the air." },
  ["dispel-magic"] = { level = 3, aim = "anyone", range = 120 * FOOT, dispels = true },

  ["tremor-stomp"] = {
    level = "martial", aim = "foe", range = TOUCH, damage = "2d8+4", element = "bludgeoning",
    gives = { "prone", "knocked_down" }, lasts = 3500,
  },
  ["crushing-cleave"] = { level = "martial", aim = "foe", range = TOUCH, damage = "2d10+6", element = "slashing" },
  ["rallying-stomp"] = { level = "martial", aim = "party", heal = "2d6+4" },
}
