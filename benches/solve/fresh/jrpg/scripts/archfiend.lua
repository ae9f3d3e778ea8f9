-- After Baramos (Dragon Quest III). No trick: he acts twice a round once he is hurt, and sound play beats him.
monster "archfiend" {
  intended_level = 20,
  phases = {
    { moves = { { attack = true, weight = 3 }, { skill = "blaze", cooldown = 1 }, { skill = "crush", cooldown = 2 } } },
    { when = { hp_below_pct = 50 }, line = { text = "I will feast on your souls!" } },
  },
  on_round = function(self)
    if self.phase == 2 then
      self:add_turn()
    end
  end,
}

fight "archfiend" { ruleset = "fresh", monsters = { "archfiend" } }
