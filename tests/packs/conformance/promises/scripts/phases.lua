local game = require "lib/game"

local WAIT = { { wait = true } }

monster "climber" {
  phases = {
    { moves = WAIT },
    { when = { hp_below_pct = 75 } },
    { when = { hp_below_pct = 50 }, heal_pct = 90 },
    { when = { hp_below_pct = 25 } },
  },
}

monster "stager" {
  on_round = function(self) self.state.phase_on_round = self.phase end,
  phases = {
    { name = "calm", moves = WAIT },
    {
      name = "hidden", when = false, line = "hello", [game.attack_stat] = 5,
      on_enter = function(self) print(self.phase_name, self[game.attack_stat]) end,
    },
    { name = "cued", when = function(self) return self.state.is_cued end, summon = { "squire" } },
  },
}

monster "shifter" {
  phases = {
    { moves = WAIT },
    { name = "small", when = false, max_hp = 900, hp = 800, max_mp = 70, mp = 60, element = "thunder" },
    { name = "moody", when = false, state = { mood = "grim" } },
    { name = "alone", when = { allies_down = 1 }, moves = { { move = "Bite" } } },
  },
}

monster "zealot" {
  immune = { "dazed" },
  last_stand = { line = { text = "Not yet." } },
  phases = { {}, { when = { round = 3 }, moves = WAIT } },
  enrage = { when = { round = 2 }, moves = { { move = "Bite" } } },
}

-- It charges at once. Its second phase summons, and then fells it.
monster "caller" {
  phases = {
    { moves = { { move = "Bite", charge = true } } },
    { when = { hp_below_pct = 50 }, summon = { "squire" }, on_enter = function(self) self:damage(self.hp) end },
  },
}
