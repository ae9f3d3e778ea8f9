-- Helpers for policies. They use only what a player sees.
local play = {}

---The first of these orders that the hero may give.
---@param hero Actor
---@param orders table[]
---@return table?
function play.first(hero, orders)
  for _, order in ipairs(orders) do
    if hero:is_offered(order) then
      return order
    end
  end
end

---Whether a hero has fallen, or is below this share of its HP.
---@param battle Battle
---@param share number
---@return boolean
function play.hurt(battle, share)
  for _, hero in ipairs(battle:actors { side = "party" }) do
    if hero.hp < hero.max_hp * share then
      return true
    end
  end
  return false
end

---The hero's best physical blow.
---@param hero Actor
---@param foe Actor
---@return table?
function play.steel(hero, foe)
  return play.first(hero, {
    { skill = "flurry", target = foe },
    { skill = "power_strike", target = foe },
    { skill = "twin_cut", target = foe },
    { attack = true, target = foe },
  })
end

return play
