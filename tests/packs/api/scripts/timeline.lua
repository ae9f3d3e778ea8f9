monster "dancer" {
  on_turn = function(self) return self.state.distracted and { move = "leech" } end,
  timeline = function(self, battle)
    for _ = 1, 2 do
      self:act { wait = true }
      print(battle.round)
    end
    self:act { attack = 0, charge = true }
  end,
  phases = { { moves = { { spell = 0x81 } } } },
}

move "misplaced_act" { run = function(self) self:act { wait = true } end }
