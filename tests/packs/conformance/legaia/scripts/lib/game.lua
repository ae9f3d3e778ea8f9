-- Legaia's words for what the tests ask of a game.

local SPELLS = { { name = "Gimard" }, { name = "Viguro" }, { name = "Vera" } }

local function hero(name)
  return { name = name, spells = SPELLS, stats = { hp = 5000, mp = 500 } }
end

return {
  party = {
    level = 30,
    bag = { ["Healing Leaf"] = 5, Phoenix = 5 },
    heroes = { hero("vahn"), hero("noa"), hero("gala") },
  },
  attack_stat = "attack",
  poison = "venom",
  item = "Healing Leaf",
  spell_name = "Gimard",

  attack = function(target) return { arts = "U", target = target } end,
  combo = function(target) return { arts = "UU", target = target } end,
  monster_attack = function(target) return { attack = 0, target = target } end,
  monster_combo = function(target) return { attack = 0, hits = 2, target = target } end,
  spell = function(target) return { spell = "Gimard", target = target } end,
  area_spell = function() return { spell = "Viguro" } end,
  heal = function(target) return { spell = "Vera", target = target } end,
  healing_item = function(target) return { item = "Healing Leaf", target = target } end,
  revival = function(target) return { item = "Phoenix", target = target } end,
  guard = function() return { spirit = true } end,
}
