-- A boss that learns. The mimic throws the hardest hit since its last turn back at whoever dealt it, and from then on
-- takes half from that same art or spell. Vary your attacks.

---@param action AimedAction
---@return Action
local function imitation(action)
  if action.kind == "spell" then
    return { spell = action.spell, ignore_mp = true, target = action.actor }
  end
  -- Monsters have no arts, so it swings once, and once more for each art in the combo.
  return { attack = 0, hits = math.min(1 + #action.arts_used, 8), target = action.actor }
end

monster "glass_mimic" {
  intended_policy = "nothing_to_copy",

  -- These moves serve whenever `on_turn` returns nothing.
  phases = { { moves = { { attack = 0, hits = 2 } } } },

  on_arrive = function(self, battle)
    self.state.known = {}
  end,

  before_damage = function(self, battle, hit)
    if hit.action and self.state.known[hit.action.name] then
      return hit.amount / 2
    end
  end,

  on_damage = function(self, battle, hit)
    local hardest = self.state.hardest
    if (hit.kind == "attack" or hit.kind == "spell") and (not hardest or hit.amount > hardest.amount) then
      self.state.hardest = { amount = hit.amount, action = hit.action }
    end
  end,

  on_turn = function(self, battle)
    local action = self.state.hardest and self.state.hardest.action
    self.state.hardest = nil
    if action and action.actor.alive then
      self.state.known[action.name] = true
      battle:say { text = "It mirrors " .. action.name .. "!" }
      return imitation(action)
    end
  end,
}

-- Show it no spell that it could turn on the whole party.
policy "nothing_to_copy" {
  on_turn = function(hero)
    return hero:care() or hero:auto { without = { "Viguro", "Freed", "Gizam" } }
  end,
}
