hooks {
  on_arrive = function(self)
    if storage.hard and self.side == "monsters" then
      self:set { max_hp = { mul = 2 }, hp = { mul = 2 }, attack = { mul = 1.5 } }
    end
  end,
  before_damage = function(self, battle, hit)
    if storage.hard and self.side == "party" then
      return hit.amount * 2
    end
  end,
  on_spoils = function(battle, spoils)
    if storage.hard then
      spoils.gold, spoils.exp = 777, 5
      table.insert(spoils.items, "Healing Leaf")
    end
  end,
}
