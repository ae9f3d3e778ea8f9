status "meek" { before_action = function() return { spirit = true } end }
status "frozen" { before_action = function() return false end }
status "contrary" {
  before_action = function(self, battle, action)
    action.target = battle:actor("squire")
    return action
  end,
}
status "noted" {
  on_action = function(self, battle, action)
    self.state.seen = { action.kind, action.targets[1].id, action.reaction, action.arts_used }
  end,
}

move "leech" {
  run = function(self, battle, target) self:heal(target:damage(25, { source = self })) end,
}
