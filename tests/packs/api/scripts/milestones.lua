local function note(name)
  return function(battle, extra)
    if storage.log then
      table.insert(storage.log, name .. " " .. tostring(extra or battle.round))
    end
  end
end

hooks {
  on_battle_start = note("battle_start"),
  on_round_start = note("round_start"),
  on_round_end = note("round_end"),
  on_wave = note("wave"),
  on_battle_end = note("battle_end"),
  on_spoils = function(battle, spoils) spoils.exp = storage.exp or spoils.exp end,
  on_level_up = function(hero, battle, level)
    if storage.exp and level == 2 then
      battle:give("Healing Leaf", 3)
      hero:grow("attack", 1)
    end
  end,
}

monster "newcomer" {
  on_arrive = function(self, battle) print("arrive", #battle.monsters) end,
  on_round = function(self, battle) print("round", battle.round) end,
}
