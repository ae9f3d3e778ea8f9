-- A fight whose ogre has just raised its mantle.
local function seething()
  local fight = start("ogre_mage")
  local ogre = fight:actor("ogre_mage")
  ogre:set { max_hp = 1000, hp = 500 }
  ogre:enter_phase("seething")
  return fight, ogre, fight:actor("fighter")
end

test("a calm ogre burns nobody", function()
  local fight = start("ogre_mage")
  local fighter = fight:actor("fighter")
  fight:actor("ogre_mage"):damage(1, { source = fighter, kind = "attack" })
  expect(fighter.hp, fighter.max_hp)
end)

test("the mantle burns whoever strikes it", function()
  local _, ogre, fighter = seething()
  ogre:damage(1, { source = fighter, kind = "attack" })
  expect(fighter.hp < fighter.max_hp, true)
end)

test("the mantle runs out", function()
  local fight, ogre = seething()
  expect(ogre:has_status("flame_mantle"), true)
  fight:actor("cleric"):set { max_hp = 1000, hp = 1000 }
  fight:play { rounds = 1 }
  expect(ogre:has_status("flame_mantle"), false)
end)
