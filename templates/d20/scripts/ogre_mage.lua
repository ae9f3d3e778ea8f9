-- Once hurt, the Ogre Mage wraps itself in flame for a few seconds, and whoever strikes it then is burned. Auto-play
-- strikes anyway; `solve` finds that it is better to hold back.

local d20 = require "bosswright/d20"

local BURN = param("burn", 25)
local MANTLE_MS = 5000

creature "ogre_mage" {
  ruleset = "d20", name = "Ogre Mage", hp = 40, ac = 10, attack_bonus = 4, damage_min = 2, damage_max = 7,
  element = "bludgeoning", x = 100, y = 0,
  state = { resists = { "fire" } },
}

status "flame_mantle" {
  on_damage = function(self, battle, hit)
    if hit.source and hit.kind == "attack" then
      hit.source:damage(BURN, { source = self, element = "fire" })
    end
  end,
}

monster "ogre_mage" {
  target = d20.target,
  phases = {
    { name = "calm", moves = { { attack = "club" } } },
    {
      name = "seething",
      when = { hp_below_pct = 75 },
      line = { text = "Flames run over the ogre's hide!" },
      on_enter = function(self, battle) d20.inflict(self, battle, "flame_mantle", MANTLE_MS) end,
      moves = {
        { attack = "club", weight = 3 },
        { spell = "burning-hands", cooldown = 4 },
      },
    },
  },
}

fight "ogre_mage" {
  ruleset = "d20", name = "The Ogre Mage", party = { "fighter", "cleric" }, monsters = { "ogre_mage" },
}
