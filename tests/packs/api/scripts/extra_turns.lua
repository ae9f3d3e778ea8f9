monster "duelist" {
  on_turn = function() return { attack = 0 } end,
  on_action = function(self, battle)
    if self.state.doubled ~= battle.round then
      self.state.doubled = battle.round
      self:add_turn()
    end
  end,
}

status "riposte" {
  on_damage = function(self, battle, hit)
    self:react { attack = 0, target = function() return hit.source end }
    print("queued")
  end,
  on_action = function(self, battle, action) print(action.kind, action.reaction) end,
}
