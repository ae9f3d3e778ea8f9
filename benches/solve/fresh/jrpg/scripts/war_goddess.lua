-- After Asura (Final Fantasy IV). Trick: she heals herself faster than the party can hurt her. Cast Reflect on her,
-- so that her healing goes to the party, and fight with steel.
monster "war_goddess" {
  intended_level = 20,
  phases = { { moves = { { attack = true, weight = 2 }, { skill = "six_blades" } } } },
  enrage = { when = { round = 20 }, atk = { mul = 2.5 } },
  on_action = function(self, battle, action)
    if not action.reaction then
      self:react { skill = "renewal", target = self }
    end
  end,
}

fight "war_goddess" { ruleset = "fresh", monsters = { "war_goddess" } }
