status "stun" { on_turn = function() return { wait = true } end }
status "bleed" { on_turn = function(self) self:damage(1) end }
status "frozen" { cannot_act = true }
status "doom" { rounds = 1, on_expire = function(self) self:damage(self.hp) end }
status "rage" { stats = { attack = { mul = 1.5 } } }
status "weak" { stats = { attack = { mul = 0.7 }, defence = { add = -10 } } }
status "gagged" { before_action = function() return false end }
status "silence" {
  can_use = function(self, battle, action)
    if action.kind == "spell" then return false, "silenced" end
  end,
}
status "pacifist" { can_use = function(self, battle, action) if action.kind == "attack" then return false end end }
status "traitor" { can_use = function(self, battle, action) if action.kind == "attack" then return true end end }
status "meddler" { can_use = function(self) self:damage(1) end }
status "shy" { before_affected = function() return false end }
status "mirror" { before_affected = function(self, battle, action) return action.actor end }
status "doubled" { before_damage = function(self, battle, hit) return hit.amount * 2 end }
status "trained" {}

local is_sealed = false
status "sealable" {
  on_round = function() is_sealed = true end,
  can_use = function() if is_sealed then return false, "sealed" end end,
}

hooks {
  on_round_end = function(battle)
    for _, hero in ipairs(battle.state.burns and battle.party or {}) do hero:damage(hero.hp) end
  end,
}
status "arson" { on_apply = function(self, battle) battle.state.burns = true end }
