local game = require "lib/game"

-- Each hook here does nothing unless the test has put its key in `storage`.

local function note(name)
  return function(battle, detail)
    if storage.log then
      table.insert(storage.log, name .. " " .. tostring(detail or battle.round))
    end
  end
end

hooks {
  on_battle_start = note("battle_start"),
  on_round_start = note("round_start"),
  on_round_end = note("round_end"),
  on_wave = note("wave"),
  on_battle_end = note("battle_end"),
}

hooks {
  on_round_start = function()
    if storage.prints_rounds then
      print("round_start")
    end
  end,
  on_round_end = function(battle)
    if storage.prints_rounds then
      print("round_end")
    end
    if storage.fells_party then
      for _, hero in ipairs(battle.party) do
        hero:damage(hero.hp)
      end
    end
  end,
  on_arrive = function(self)
    if storage.is_hard and self.side == "monsters" then
      self:set { max_hp = { mul = 2 }, hp = { mul = 2 } }
    end
  end,
  before_damage = function(self, battle, hit)
    if storage.is_hard then
      return hit.amount * 2
    end
  end,
  on_spoils = function(battle, spoils)
    if storage.exp then
      spoils.exp = storage.exp
      spoils.gold = 777
      table.insert(spoils.items, game.item)
    end
  end,
  on_level_up = function(hero, battle, level)
    if storage.exp and level == 2 then
      print(hero.id)
    end
  end,
}

monster "newcomer" {
  on_arrive = function(self, battle) print("arrive", battle.round, #battle.monsters) end,
  on_round = function(self, battle) print("round", battle.round) end,
}

monster "bomber" {
  on_turn = function() return { wait = true } end,
  on_lethal = function(self)
    if self.state.reacts_in == "on_lethal" then
      self:react(game.area_spell())
    end
  end,
  on_down = function(self)
    if self.state.reacts_in == "on_down" then
      self:react(game.area_spell())
    end
  end,
  on_damage = function(self) self.state.has_countered = self:react { wait = true } end,
}

status "doom" { rounds = 1, on_expire = function(self) self:damage(self.hp) end }

move "Surrender" {
  reach = "all_enemies",
  run = function(self, battle, target)
    battle:finish("escape")
    print(target.id)
  end,
}
