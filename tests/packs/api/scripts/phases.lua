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
  phases = {
    { name = "calm", moves = WAIT },
    { name = "hidden", when = false, line = "hello", attack = 5, on_enter = function(self) print(self.phase_name) end },
    { name = "cued", when = function(self) return self.state.cue end, line = { text = "Now!" }, summon = { "squire" } },
  },
}

monster "chooser" {
  target = function(self, battle) return self.state.mark and battle:actor(self.state.mark) end,
  phases = {
    {
      moves = {
        { attack = 0, weight = function(self) return self.state.mark and 1 or 0 end },
        { wait = true, weight = function(self) return self.state.mark and 0 or 1 end },
      },
    },
  },
}

monster "zealot" { phases = { {} }, last_stand = {}, enrage = { when = { round = 2 }, attack = 1 } }

monster "layered" {
  immune = { "venom" },
  on_action = function() print("acted") end,
}
