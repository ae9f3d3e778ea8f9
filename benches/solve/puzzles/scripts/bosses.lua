local LAST_ROUND = 20

hooks {
  on_action = function(self, battle, action)
    self.state.did, self.state.round = action.kind, battle.round
  end,
  on_round_start = function(battle)
    if battle.round > LAST_ROUND then battle:finish("defeat") end
  end,
}

---@param hero Actor?
---@param battle Battle
---@param kind string
---@return boolean
local function did(hero, battle, kind)
  return hero ~= nil and hero.state.did == kind and hero.state.round == battle.round
end

-- As a round ends, whoever was due a blow and did not guard falls.
hooks {
  on_round_end = function(battle)
    for _, hero in ipairs(battle.party) do
      if (battle.state.blast == battle.round or hero:has_status("marked")) and not did(hero, battle, "spirit") then
        hero:damage(hero.hp)
      end
      hero:remove_status("marked")
    end
  end,
}

---@param self Actor
---@param hit Hit
---@return false
local function reflect(self, hit)
  if hit.source then hit.source:damage(hit.amount * 2, { source = self }) end
  return false
end

-- One trick each.

monster "herald" {
  on_action = function(_, battle)
    if battle.state.blast ~= battle.round and battle:roll(3) == 0 then
      battle:say { text = "The bell tolls." }
      battle.state.blast = battle.round + 1
    end
  end,
}

monster "idol" {
  before_damage = function(_, battle) return not battle:actor("totem").alive and nil end,
}

monster "totem" { before_damage = function(_, _, hit) return hit.kind ~= "spell" and nil end }

status "marked" {}
monster "hunter" {
  on_round = function(_, battle) battle:pick("random"):add_status("marked") end,
}

hooks {
  on_round_start = function(battle)
    local doubles = battle:actors { key = "double", alive = true }
    local real = #doubles > 0 and doubles[battle:roll(#doubles) + 1]
    for _, double in ipairs(doubles) do
      double:label("shadow", double == real and "cast" or nil)
    end
  end,
}
monster "double" {
  before_damage = function(self, _, hit)
    if not self.labels.shadow then return reflect(self, hit) end
  end,
  on_down = function(_, battle) battle:finish("victory") end,
}

monster "moss" {
  before_damage = function(_, _, hit)
    return hit.kind == "spell" and hit.action.name == "Gimard" and hit.amount * 3 or 1
  end,
}

move "inhale" { run = function(_, battle) battle.state.blast = battle.round + 1 end }
monster "bellows" {
  phases = { { moves = { { attack = 0, weight = 2 }, { move = "inhale", cooldown = 2 } } } },
}

monster "metronome" {
  on_round = function(_, battle) battle.state.blast = battle.round % 3 == 0 and battle.round or nil end,
}

-- Several rules, or the heroes in concert.

monster "prism" {
  on_round = function(self, battle) self:label("ward", battle:roll(2) == 0 and "attack" or "spell") end,
  before_damage = function(self, _, hit)
    if hit.kind == self.labels.ward then return reflect(self, hit) end
  end,
}

monster "trinity" { before_damage = function(_, _, hit) return hit.kind == "script" and nil end }
hooks {
  on_round_end = function(battle)
    local lock = battle:actor("trinity")
    if lock and did(battle:actor("vahn"), battle, "spirit") and did(battle:actor("noa"), battle, "attack")
      and did(battle:actor("gala"), battle, "spell") then
      lock:damage(2000, { raw = true })
    end
  end,
}

local STANCES = { "attack", "spell", "storm" }
monster "dancer" {
  on_round = function(self, battle)
    self:label("stance", STANCES[battle:roll(#STANCES) + 1])
    battle.state.blast = self.labels.stance == "storm" and battle.round or nil
  end,
  before_damage = function(self, _, hit)
    if hit.kind == self.labels.stance then return reflect(self, hit) end
  end,
}

status "swelling" { rounds = 1 }
monster "queen" {
  on_round = function(self, battle)
    if battle:actor("drone").alive then self:heal(self.max_hp) end
    if battle:roll(4) == 0 then
      self:add_status("swelling")
      battle.state.blast = battle.round
    end
  end,
  before_damage = function(self, _, hit)
    if hit.kind == "spell" then return reflect(self, hit) end
  end,
}
