local function tell(hook)
  return function(self, battle, hit)
    print(hook)
    self.state[hook] = {
      source = hit.source,
      target = hit.target,
      amount = hit.amount,
      kind = hit.kind,
      element = hit.element,
      action = hit.action and hit.action.kind,
    }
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
status "doubled" { before_damage = function(self, battle, hit) return hit.amount * 2 end }
status "sealed" { before_damage = function() return false end }
status "late" { before_damage = function(self, battle, hit) print(hit.amount) end }
status "undying" { on_lethal = function() return true end }
status "thirsty" { on_dealt = function(self, battle, hit) print(hit.amount, hit.lost) end }
status "incurable" { before_heal = function() return false end }
status "stunning" { before_damage = function(self, battle, hit) hit.source:add_status("frozen") end }
status "fatal" { before_damage = function(self, battle, hit) hit.source:set { hp = 0 } end }
status "spiteful" { on_damage = function(self, battle, hit) hit.source:set { hp = 0 } end }
