monster "post" { on_turn = function() return { wait = true } end }
monster "duelist" { on_turn = function() return { attack = 0 } end }

monster "layered" {
  immune = { "venom" },
  on_action = function() print("acted") end,
}

move "Bite" { run = function(self, battle, target) print(target.id) end }

status "noted" { on_action = function(self, battle, action) self.state.arts_used = action.arts_used end }
status "weak" { stats = { defence = { add = -10 } } }
status "wakeful" { before_status = function(self, battle, name) return name ~= "sleep" end }
status "traitor" {
  can_use = function(self, battle, action)
    if action.kind == "attack" then
      return true
    end
  end,
}
