-- The game that the five bosses share. Its figures are in data/, but for the two statuses that need hooks.
local jrpg = require "bosswright/jrpg"

local statuses = table.clone(require "data/statuses")

statuses.reflect = {
  name = "Reflect",
  kind = "good",
  rounds = 4,
  before_targeted = function(self, battle, action)
    if action.kind == "spell" then
      return battle:pick("random", self.side == "party" and "monsters" or "party")
    end
  end,
}

statuses.zombie = {
  name = "Zombie",
  kind = "bad",
  before_heal = function(self, battle, hit)
    local factor = self.side == "monsters" and 3 or 1
    self:damage(hit.amount * factor, { source = hit.source })
    return false
  end,
  before_affected = function(self, battle, action)
    if action.skill == "mega_death" then
      battle:say { text = self.name .. " is dead already." }
      self:remove_status("zombie")
      return false
    end
  end,
}

jrpg.game "fresh" {
  elements = { "physical", "fire", "ice", "thunder", "light" },
  party = { "knight", "rogue", "mage", "cleric" },
  critical = 2,
  bag = { potion = 6, hi_potion = 4, ether = 3, elixir = 1, feather = 3, remedy = 4, fire_bomb = 2 },
  heroes = require "data/heroes",
  monsters = require "data/monsters",
  skills = require "data/skills",
  items = require "data/items",
  statuses = statuses,
}
