local function tell(hook)
  return function(self, battle, hit)
    print(string.format("%s %s>%s %s %s", hook, hit.source, hit.target, hit.kind, hit.element))
    self.state[hook] = hit.amount
    self.state.action = hit.action and hit.action.kind
  end
end

status "watched" {
  before_damage = tell("before_damage"),
  on_lethal = tell("on_lethal"),
  on_damage = tell("on_damage"),
  on_dealt = tell("on_dealt"),
  before_heal = tell("before_heal"),
  on_heal = tell("on_heal"),
  on_down = function() print("on_down") end,
}

status "halved" {
  before_damage = function(self, battle, hit) return hit.amount / 2 end,
  before_heal = function(self, battle, hit) return hit.amount / 2 end,
}
status "sealed" { before_damage = function() return false end }
status "flat" { before_damage = function() return 7 end }
status "undying" { on_lethal = function() return true end }
status "late" { before_damage = function(self, battle, hit) print(hit.amount) end }
