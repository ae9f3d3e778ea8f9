-- The d20 game's words for what the tests ask of a game. It has no combo and no guard.

return {
  party = { level = 30, bag = { potion = 5 } },
  attack_stat = "attack_bonus",
  poison = "poisoned",
  item = "potion",
  spell_name = "magic-missile",

  attack = function(target) return { attack = true, target = target } end,
  monster_attack = function(target) return { attack = true, target = target } end,
  spell = function(target) return { spell = "magic-missile", target = target } end,
  area_spell = function() return { spell = "burning-hands" } end,
  heal = function(target) return { spell = "cure-wounds", target = target } end,
  healing_item = function(target) return { item = "potion", target = target } end,
  revival = function(target) return { spell = "cure-wounds", target = target } end,
}
