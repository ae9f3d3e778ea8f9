-- Two games with no luck in them: nothing varies, misses or is critical unless a test says so.

local jrpg = require "bosswright/jrpg"

local SURE = { hit = 100, eva = 0, crit = 0 }

local skills = {
  flame = { name = "Flame", magic = true, mp = 5, element = "fire", damage = { base = 40, user = { mat = 2 } } },
  quake = { magic = true, mp = 9, reach = "all_enemies", damage = 30 },
  mend = { magic = true, mp = 3, heal = 60 },
  raise = { magic = true, mp = 10, revive = 25 },
  flurry = { tp = 20, hits = 3, damage = function(user, target) return user.atk - target.def / 2 end },
  leech = { damage = 500, drain = 50 },
  jab = { damage = 1, priority = 1 },
  lull = { inflict = { asleep = 100 } },
  sting = { damage = 1, inflict = { poison = 100 } },
  purge = { cure = { "poison" } },
  wild = { damage = 1000, variance = 10, accuracy = 50, magic = true },
  mark = { run = function(user, battle, target) target:label("mark", user.id) end },
}

jrpg.game "rounds" {
  elements = { "plain", "fire" },
  variance = 0,
  defaults = SURE,
  tp_gain = 10,
  party = { "ann", "bo" },
  bag = { tonic = 1, ether = 1, pelt = 1 },
  skills = skills,
  items = { tonic = { name = "Tonic", heal = 100 }, ether = { restore_mp = 7 }, pelt = {} },
  gear = { blade = { slot = "hand", stats = { atk = 5 } }, cloak = { rates = { fire = 0.5 } } },
  statuses = {
    asleep = { cannot_act = true, ends_on_damage = true },
    poison = { damage_pct = 10 },
    regen = { heal_pct = 5 },
    mute = { silences = true },
    rage = { stats = { atk = { mul = 2 } } },
  },
  heroes = {
    ann = {
      hp = 200, mp = 30, atk = 20, mat = 10, agi = 900, growth = { hp = 10 },
      skills = { "flame", "quake", "flurry", "leech", "lull", "sting", "wild", "mark" },
    },
    bo = { hp = 200, mp = 30, atk = 10, agi = 1, skills = { mend = 1, raise = 1, purge = 1, jab = 1, flame = 2 } },
  },
  monsters = {
    post = { hp = 100000, def = 10, agi = 50 },
    ogre = { hp = 100000, atk = 10, agi = 50, boss = true },
    straw = { hp = 100000, rates = { fire = 2, asleep = 0 } },
    cinder = { hp = 100000, rates = { fire = -1 } },
    rat = { hp = 8, exp = 25, gold = 3, drops = { pelt = 100, blade = 0 } },
    witch = { hp = 100, mp = 99, agi = 50, skills = { "mend", "flame" } },
    thief = { hp = 100000, mp = 10, atk = 10, agi = 50 },
  },
}

jrpg.game "gauges" {
  turns = "gauge",
  variance = 0,
  defaults = SURE,
  heroes = { hare = { hp = 100000, atk = 1, agi = 30 } },
  monsters = { tortoise = { hp = 100000, atk = 10, agi = 10 } },
}

move "Sweep" {
  reach = "all_enemies", mp = 6, users = "monsters",
  run = function(self, battle, target) self:strike(target, { power = 200 }) end,
}

move "Shove" {
  reach = "one_enemy", mp = 25, users = "party", menu = true,
  run = function(self, battle, target) self:strike(target, { kind = "spell", element = "fire" }) end,
}

monster "thief" { phases = { { moves = { { move = "Sweep" } } } } }

status "sealed" {
  can_use = function(self, battle, action)
    if action.kind == "spell" then
      return false, "sealed"
    end
  end,
}

status "mirror" {
  before_affected = function(self, battle, action)
    return action.kind == "spell" and action.actor or nil
  end,
}
