local game = require "lib/game"

status "fuse" {
  rounds = 2,
  on_apply = function() print("apply") end,
  on_round = function(self) print("round", self:status("fuse").rounds) end,
  on_remove = function() print("remove") end,
  on_expire = function() print("expire") end,
}

status "wakeful" { before_status = function(self, battle, name) return name ~= "frozen" end }
status "rage" { stats = { [game.attack_stat] = { mul = 1.5 } } }
status "weak" { stats = { [game.attack_stat] = { add = -20 } } }
status "fury" { stacks = 3, stats = { [game.attack_stat] = { add = 10 } } }
status "napping" { ends_on_damage = true }
status "staggered" { rounds = 1, cannot_act = true }

-- It staggers its holder just after the holder's first action, when no turn of that round is left to lose.
status "clumsy" {
  on_action = function(self)
    self:remove_status("clumsy")
    self:add_status("staggered")
  end,
}
