-- The JRPG's words for what the tests ask of a game.

return {
  party = { level = 30 },
  attack_stat = "atk",
  poison = "poison",
  item = "potion",
  spell_name = "Flame",

  attack = function(target) return { attack = true, target = target } end,
  combo = function(target) return { skill = "flurry", target = target } end,
  monster_attack = function(target) return { attack = true, target = target } end,
  monster_combo = function(target) return { attack = true, hits = 2, target = target } end,
  spell = function(target) return { skill = "flame", target = target } end,
  area_spell = function() return { skill = "quake" } end,
  heal = function(target) return { skill = "mend", target = target } end,
  healing_item = function(target) return { item = "potion", target = target } end,
  revival = function(target) return { item = "feather", target = target } end,
  guard = function() return { guard = true } end,
}
