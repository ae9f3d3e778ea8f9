-- After Yunalesca (Final Fantasy X). Trick: Mega Death spares only zombies, so neither cure nor heal the party
-- between Hell Biter and the end of her chant.
monster "pale_queen" {
  intended_level = 20,
  enrage = { when = { round = 17 }, atk = { mul = 2.5 }, mat = { mul = 3 } },
  timeline = function(self, battle)
    while true do
      for _ = 1, 2 + battle:roll(2) do
        self:act { attack = true }
      end
      self:act { skill = "hell_biter" }
      self:act { attack = true }
      self:act { attack = true }
      self:act { skill = "mega_death" }
    end
  end,
  on_action = function(self, battle, action)
    if action.skill == "hell_biter" then
      self:label("chant", "Mega Death")
      battle:say { text = "Death comes for all who still live." }
    elseif action.skill == "mega_death" then
      self:label("chant", nil)
    end
  end,
}

fight "pale_queen" { ruleset = "fresh", monsters = { "pale_queen" } }
