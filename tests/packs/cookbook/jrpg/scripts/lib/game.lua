-- What the tests of the recipes need to know of the JRPG starter.
return {
  party = { level = 5, heroes = { { name = "mage" }, { name = "cleric" } } },
  caster = "mage",
  fire_spell = { skill = "fire" },
  reviving_item = "feather",
}
