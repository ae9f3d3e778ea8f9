local game = require "lib/game"

monster "cannon" {
  on_turn = function()
    local action = game.monster_attack()
    action.charge = true
    action.charge_line = { text = "Cannon takes aim." }
    return action
  end,
}

monster "dancer" {
  on_turn = function(self) return self.state.is_distracted and { move = "Leech" } end,
  timeline = function(self, battle)
    for _ = 1, 2 do
      self:act { wait = true }
      print(battle.round)
    end
    self:act { move = "Leech", charge = true }
  end,
  phases = { { moves = { game.spell() } } },
}

monster "gambler" {
  phases = { { moves = { { move = "Bite", weight = function() return 0.9 end }, { wait = true, weight = 0.1 } } } },
}

monster "cooler" {
  phases = { { moves = { { move = "Bite", weight = 60000, cooldown = 2 }, { wait = true } } } },
}

monster "chooser" {
  target = function(self) return self.state.mark end,
  phases = {
    {
      moves = {
        { move = "Bite", weight = function(self) return self.state.mark and 1 or 0 end },
        { wait = true, weight = function(self) return self.state.mark and 0 or 1 end },
      },
    },
  },
}

-- These are declared after the monsters above, whose `on_turn` they must still outrank.
status "dazed" { on_turn = function() return { wait = true } end }
status "bleeding" { on_turn = function(self) self:damage(1) end }
status "rabid" { on_turn = function() return { move = "Bite" } end }

move "Misplaced Act" { run = function(self) self:act { wait = true } end }

policy "noa_bites" {
  on_turn = function(hero)
    if hero.id == "noa" then
      return { move = "Bite" }
    end
  end,
}
policy "wordy" { on_turn = function() return "wait" end }
policy "meddling" { on_turn = function(hero) hero:heal(1) end }
policy "forgetful" { on_turn = function(hero) hero.state.seen = true end }
policy "gambling" {
  on_turn = function(hero, battle)
    math.random(battle:roll(6) + 1)
    battle:pick("random")
  end,
}
