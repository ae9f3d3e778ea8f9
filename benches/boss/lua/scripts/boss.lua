-- The benchmark boss with a function wherever a rule may be one.

---@param percent integer
---@return fun(self: Actor): boolean
local function below(percent)
  return function(self) return self.hp * 100 < self.max_hp * percent end
end

---@param battle Battle
---@return Actor
local function weakest(_, battle)
  local found
  for _, hero in ipairs(battle.party) do
    if not found or hero.hp < found.hp then
      found = hero
    end
  end
  return found
end

monster "boss" {
  phases = {
    { moves = { { attack = 0, weight = 3 }, { spell = 0x5A, cooldown = 2 } } },
    {
      when = below(66),
      line = "calls",
      attack = { mul = 1.2 },
      summon = { "minion", "minion" },
      moves = { { attack = 1, hits = 2, weight = 2, target = weakest }, { spell = 0x5A } },
    },
    {
      when = below(33),
      line = "rages",
      speed = { mul = 1.25 },
      moves = { { attack = 2, hits = 2, weight = function(self) return self.phase end }, { spell = 0x4A } },
    },
  },
}
