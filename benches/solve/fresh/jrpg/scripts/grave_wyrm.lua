-- After Evrae Altana (Final Fantasy X). Trick: it shrugs off blows and spells, but it is a zombie, so heal it to death.
-- Cheat: an Elixir heals by the target's maximum HP, so one kills it.
monster "grave_wyrm" {
  intended_level = 20,
  phases = { { moves = { { attack = true, weight = 2 }, { skill = "grave_breath", cooldown = 1 } } } },
  enrage = { when = { round = 16 }, atk = { mul = 2 }, mat = { mul = 2 } },
  on_arrive = function(self, battle)
    self:add_status("zombie")
    battle:say { text = "It flinches from the cleric's light." }
  end,
}

fight "grave_wyrm" { ruleset = "fresh", monsters = { "grave_wyrm" } }
