-- Captain Malakor as a boss with phases. His stats and two attacks are his data record's; the phases, the ward and the
-- party are stand-ins.

local d20 = require "bosswright/d20"

creature "malakor" {
  ruleset = "d20", name = "Captain Malakor", hp = 58, ac = 16, attack_bonus = 6, damage_min = 5, damage_max = 14,
  speed = 45, dex = 12, wis = 14, dex_save = 1, con_save = 3, wis_save = 2, x = 560, y = 540,
  state = { type = "humanoid" },
}

local WARD = param("ward", 15)

local function grave_bolt(weight)
  return { attack = "grave bolt", bonus = 5, damage = "2d6+2", element = "necrotic", range = 270, weight = weight }
end

status "bone_ward" {
  on_apply = function(self) self.state.ward = WARD end,
  before_damage = function(self, battle, hit)
    local absorbed = math.min(hit.amount, self.state.ward)
    self.state.ward = self.state.ward - absorbed
    battle:emit("ward", { absorbed = absorbed, left = self.state.ward })
    if self.state.ward <= 0 then
      self:remove_status("bone_ward")
    end
    return hit.amount - absorbed
  end,
}

monster "malakor" {
  target = d20.target,
  immune = { "frightened" },
  phases = {
    { name = "captain", moves = { { attack = "greatsword", weight = 3 }, grave_bolt(1) } },
    {
      name = "necromancer",
      when = { hp_below_pct = 65 },
      line = { text = "Malakor calls the dead garrison to its feet!" },
      summon = { "skeleton", "skeleton" },
      on_enter = function(self) self:add_status("bone_ward") end,
      moves = {
        { attack = "greatsword", weight = 2 },
        grave_bolt(2),
        { spell = "shield", cooldown = 6, target = function(self) return self end },
      },
    },
    {
      name = "cornered",
      when = { hp_below_pct = 30 },
      line = { text = "Malakor throws his guard away!" },
      ac = 14,
      attack_bonus = 8,
      moves = {
        { attack = "greatsword", weight = 2 },
        { spell = "crushing-cleave", cooldown = 2, charge = true, charge_line = { text = "He raises his blade..." } },
      },
    },
  },
}

-- The scenes' heroes would fell him in two blows, so here they carry ordinary weapons and all of them roll.
fight "malakor" {
  ruleset = "d20", name = "Malakor: the showdown",
  party = {
    { creature = "vance", level = 3, hp = 28, attack_bonus = 5, damage_min = 4, damage_max = 11,
      state = { martial_uses = 1 } },
    { creature = "elora", attack_bonus = 5, damage_min = 4, damage_max = 11, state = { always_hits = false } },
    { creature = "thrumbar", attack_bonus = 4, damage_min = 3, damage_max = 8, x = 440, y = 600,
      state = { always_hits = false, spells = { "healing-word", "cure-wounds", "bless" } } },
  },
  monsters = { "malakor" },
  state = { initiative = true, victory_flags = { malakor_slain = true, quest_stage = 5 } },
}
