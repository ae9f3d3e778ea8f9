-- What the tests of the recipes need to know of Legaia.
return {
  party = { level = 30, heroes = { { name = "vahn", spells = { { name = "Gimard" } } }, { name = "noa" } } },
  caster = "vahn",
  fire_spell = { spell = "Gimard" },
  reviving_item = "Phoenix",
}
